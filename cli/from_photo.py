"""`headwright from-photo`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from ..inference.controls import COLOURING
from ..inference.errors import HeadwrightError
from ..inference.photo.types import Source
from ..inference.recipe import Recipe
from .folder import files_there, head_folder
from .generate import given_controls, named_once, person, prepare_blender, say_written, write_head
from .process import say


def from_photo(arguments: argparse.Namespace) -> None:
    edits, corrections = given_controls(arguments), named_once(arguments.corrections)
    Recipe(**edits), Recipe(**corrections)  # a mistyped value must not wait for the fit
    files = arguments.wanted.files
    _check_photos_are_safe(arguments.photos, arguments.output, (*files, *files_there(arguments.output)))
    sources = [Source(path, face) for path, face in zip(arguments.photos, arguments.faces, strict=True)]
    options = {"remove_makeup": arguments.remove_makeup, "remove_facial_hair": arguments.remove_facial_hair}
    with head_folder(arguments.output, arguments.force, files) as draft:
        prepare_blender(arguments.wanted, draft)
        from ..inference.photo.pipeline import fit_photos
        from ..inference.steps import completed

        fitted = completed(fit_photos(sources, **options, device=arguments.device))
        recipe = fitted.recipe.corrected(**corrections).replace(**edits)

        def keep_fit(head: object) -> None:
            from ..scene.fits import store_fit

            store_fit(head, fitted, options)

        _, names = write_head(recipe, arguments.wanted, draft, keep_fit)
    say(f"Estimated {person(fitted.recipe)}")
    say("Estimated " + ", ".join(f"{control.name} {getattr(fitted.recipe, control.name):.2g}" for control in COLOURING))
    say_written(arguments.output, names)


def _check_photos_are_safe(photos: Sequence[Path], folder: Path, files: Sequence[str]) -> None:
    """Such as an earlier head's preview.png, which --force would replace or delete."""
    replaced = [folder / name for name in files if os.path.isfile(folder / name)]
    for photo in filter(os.path.isfile, photos):
        if any(photo.samefile(path) for path in replaced):
            raise HeadwrightError(f"the photo {str(photo)!r} is one of the head's own files; choose another folder")
