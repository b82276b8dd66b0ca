"""A head's folder. Its files arrive together or not at all, and nothing else in it is touched."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..inference.errors import HeadwrightError
from ..inference.files import os_errors
from .process import uninterrupted

RECIPE, BLEND, PREVIEW = "recipe.json", "head.blend", "preview.png"
MAPS = {name: f"{name}.png" for name in ("albedo", "specular", "roughness", "normal", "displacement")}
# The recipe is the last to arrive and the first to go, so a folder that has one holds a whole head.
HEAD_FILES = (*MAPS.values(), BLEND, PREVIEW, RECIPE)
_REPLACED = "replaced"  # in the draft: the old head's files, until the new ones are all in


@dataclass(frozen=True)
class Draft:
    """Where a head is written until it is whole."""

    path: Path
    made_for_it: tuple[Path, ...]  # the folders around it that were not there before, innermost first

    def discard(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        for folder in self.made_for_it:
            with contextlib.suppress(OSError):  # it holds a finished head, or someone else's files
                folder.rmdir()


@contextlib.contextmanager
def head_folder(folder: Path, force: bool) -> Iterator[Draft]:
    """Gives an empty draft to write a head into, whose files move to `folder` if all goes well."""
    with os_errors("write to", folder):
        _check_free(folder, force)
        missing = tuple(path for path in (folder, *folder.parents) if not os.path.lexists(path))
        # Inside the folder, so that moving is a rename on any mount and needs no other permission.
        draft = Draft(folder.absolute() / f".headwright-{secrets.token_hex(6)}", missing)
        try:
            (draft.path / _REPLACED).mkdir(parents=True)
            yield draft
            with uninterrupted():
                _check_free(folder, force)  # another run may have finished meanwhile
                _swap(folder, draft.path, draft.path / _REPLACED)
        finally:
            with uninterrupted():
                draft.discard()


def _check_free(folder: Path, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise HeadwrightError(f"{str(folder)!r} is a file; -o takes a folder")
    for path in (folder / name for name in reversed(HEAD_FILES)):
        if path.is_dir():
            raise HeadwrightError(f"{str(path)!r} is a folder, and a head's file needs that name")
        if os.path.lexists(path) and not force:
            raise HeadwrightError(f"{str(path)!r} already exists; choose another folder, or replace it with --force")


def _swap(folder: Path, new: Path, old: Path) -> None:
    arriving = [name for name in HEAD_FILES if (new / name).exists()]
    # An earlier head's preview would show another person. Without a recipe there is no earlier head.
    leaving = HEAD_FILES if (folder / RECIPE).exists() else arriving
    moves = [(folder / name, old / name) for name in reversed(leaving) if os.path.lexists(folder / name)]
    moves += [(new / name, folder / name) for name in arriving]
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except OSError:  # on Windows, a file that another program has open
        for source, target in reversed(done):
            target.replace(source)
        raise
