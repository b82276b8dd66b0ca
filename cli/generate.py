"""`headwright generate`, and the writing of a head that `from-photo` shares."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..inference import sessions
from ..inference.asset import Asset
from ..inference.errors import HeadwrightError
from ..inference.recipe import Recipe
from ..inference.recipe_file import load_recipe, to_json
from ..inference.values import control_named
from .folder import BLEND, PREVIEW, RECIPE, Draft, choices_file, head_files, head_folder
from .process import exiting_on_signal, quiet, say

_PREVIEW_SIZE, _PREVIEW_SAMPLES = 512, 16
_NOISY_SAMPLES = 64  # for a build without the denoiser


def generate(arguments: argparse.Namespace) -> None:
    controls = given_controls(arguments)
    recipe = load_recipe(arguments.recipe).replace(**controls) if arguments.recipe else Recipe(**controls)
    with head_folder(arguments.output, arguments.force, head_files(arguments.maps)) as draft:
        prepare_blender(arguments, draft)
        names = write_head(recipe, arguments, draft)
    is_photographed = recipe.likeness_of("shape_seed") or recipe.likeness_of("skin_seed")
    say(f"{'From a photo' if is_photographed else f'Seed {recipe.seed}'}, {person(recipe)}")
    say_written(arguments.output, names)


def given_controls(arguments: argparse.Namespace) -> dict[str, Any]:
    controls: dict[str, Any] = named_once(arguments.controls)
    if arguments.mask:
        from ..inference.texture.editing import mask_shares

        controls["mask"] = mask_shares(arguments.mask)
    return controls


def named_once(given: list[tuple[str, str]]) -> dict[str, str]:
    controls: dict[str, str] = {}
    for typed, value in given:
        name = control_named(typed).name
        if name in controls:
            hint = "; write a mix as in --ancestry african,european" if name == "ancestry" else ""
            raise HeadwrightError(f"{name} is given twice{hint}")
        controls[name] = value
    return controls


def prepare_blender(arguments: argparse.Namespace, draft: Draft) -> None:
    """Loads Blender if the output needs it, so that its absence is known before the work."""
    if arguments.formats or arguments.render:
        try:
            with exiting_on_signal(draft.discard):
                import bpy  # noqa: F401
        except ImportError as error:
            raise HeadwrightError(
                f"{BLEND} and --render need Blender ({error}); install the 'blender' extra, or use --format none"
            ) from error


def write_head(
    recipe: Recipe, arguments: argparse.Namespace, draft: Draft, when_added: Callable[[Any], None] | None = None
) -> list[str]:
    """Returns the files' names. `when_added` gets the head's object, if the output needs one."""
    folder = draft.path
    asset = _write_maps(recipe, arguments, folder)
    if arguments.formats or arguments.render:
        with exiting_on_signal(draft.discard), quiet():
            _write_scene(asset, arguments, folder, when_added)
    (folder / RECIPE).write_bytes(to_json(recipe).encode())
    return [name for name in head_files(arguments.maps) if (folder / name).exists()]


def person(recipe: Recipe) -> str:
    ancestry = ",".join(f"{name}={share:.3g}" for name, share in recipe.ancestry.items())
    return f"age {recipe.age:g}, gender {recipe.gender:g}, ancestry {ancestry}"


def say_written(folder: Path, names: list[str]) -> None:
    say(f"Device: {sessions.device_in_use()}" + (f" ({problem})" if (problem := sessions.device_problem()) else ""))
    say(f"Wrote {folder}: {', '.join(names)}")


def _write_maps(recipe: Recipe, arguments: argparse.Namespace, folder: Path) -> Asset:
    from ..inference import pipeline
    from ..inference.map_files import map_files

    asset = pipeline.generate(recipe, arguments.resolution, arguments.device)
    for name, content in (map_files(recipe, asset, arguments.maps) | choices_file(arguments.maps)).items():
        (folder / name).write_bytes(content)
    return asset


def _write_scene(
    asset: Asset, arguments: argparse.Namespace, folder: Path, when_added: Callable[[Any], None] | None
) -> None:
    from .. import add_head
    from ..scene.export import save_blend, start_empty_file
    from ..scene.render import has_denoiser, render

    start_empty_file()
    head = add_head(asset.recipe, asset=asset, relief=arguments.relief)
    if when_added:
        when_added(head)
    if arguments.render:
        render(head, folder / PREVIEW, _PREVIEW_SIZE, _PREVIEW_SAMPLES if has_denoiser() else _NOISY_SAMPLES)
    if "blend" in arguments.formats:
        save_blend(head, folder / BLEND)
