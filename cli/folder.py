"""A head's folder. Its files arrive together or not at all, and nothing else in it is touched."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..inference.errors import HeadwrightError
from ..inference.files import os_errors
from .process import uninterrupted

RECIPE, BLEND, PREVIEW = "recipe.json", "head.blend", "preview.png"
MAPS = {name: f"{name}.png" for name in ("albedo", "specular", "roughness", "normal", "displacement")}
# The recipe is the last to arrive and the first to go, so a folder that has one holds a whole head.
HEAD_FILES = (*MAPS.values(), BLEND, PREVIEW, RECIPE)


@contextlib.contextmanager
def head_folder(folder: Path, force: bool) -> Iterator[Path]:
    """Gives an empty folder to write a head into, whose files move to `folder` if all goes well."""
    with os_errors("write to", folder):
        _check_free(folder, force)
        missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Inside the folder, so that moving is a rename on any mount and needs no other permission.
            with tempfile.TemporaryDirectory(prefix=".headwright-", dir=folder) as staging:
                new, old = Path(staging, "new"), Path(staging, "old")
                new.mkdir()
                old.mkdir()
                yield new
                with uninterrupted():
                    _check_free(folder, force)  # another run may have finished meanwhile
                    _swap(folder, new, old)
        except BaseException:
            for path in missing:
                with contextlib.suppress(OSError):
                    path.rmdir()
            raise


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
