"""A head's folder. Its files arrive together or not at all, and nothing else in it is touched."""

import contextlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from ..inference.errors import HeadwrightError
from ..inference.files import os_errors
from ..inference.map_choices import MapChoices
from .process import uninterrupted

RECIPE, BLEND, PREVIEW = "recipe.json", "head.blend", "preview.png"
CHOICES = "maps.json"  # there only if they are not the defaults
MORE = "files.json"  # there only if the head has yet other files: it lists them
# The recipe is the last to arrive and the first to go, so a folder that has one holds a whole head.
HEAD_FILES = (*MapChoices().files.values(), BLEND, PREVIEW, RECIPE)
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


def head_files(maps: MapChoices) -> tuple[str, ...]:
    """The names that a head with these maps takes."""
    own = (*maps.files.values(), CHOICES) if maps != MapChoices() else ()
    return (*(name for name in own if name not in HEAD_FILES), *HEAD_FILES)


def choices_file(maps: MapChoices) -> dict[str, bytes]:
    return {CHOICES: json.dumps(asdict(maps)).encode()} if maps != MapChoices() else {}


def files_there(folder: Path) -> tuple[str, ...]:
    """The names that the head in `folder` took. A cavity.png that it did not write is somebody's own."""
    names = HEAD_FILES
    with contextlib.suppress(OSError, ValueError, TypeError, RecursionError, HeadwrightError):
        names = head_files(MapChoices.of(**json.loads((folder / CHOICES).read_bytes())))
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        listed = json.loads((folder / MORE).read_bytes())["headwright"]
        names = (*(name for name in listed if re.fullmatch(r"(\w+/)?\w[\w.]*", name)), MORE, *names)
    return names


@contextlib.contextmanager
def head_folder(folder: Path, force: bool, names: tuple[str, ...] = HEAD_FILES) -> Iterator[Draft]:
    """Gives an empty draft to write a head into, whose files move to `folder` if all goes well."""
    with os_errors("write to", folder):
        _check_free(folder, force, names)
        missing = tuple(path for path in (folder, *folder.parents) if not os.path.lexists(path))
        # Inside the folder, so that moving is a rename on any mount and needs no other permission.
        draft = Draft(folder.absolute() / f".headwright-{secrets.token_hex(6)}", missing)
        try:
            (draft.path / _REPLACED).mkdir(parents=True)
            yield draft
            names = (*(name for name in _list_more(draft.path) if name not in names), *names)
            with uninterrupted():
                _check_free(folder, force, names)  # another run may have finished meanwhile
                _swap(folder, draft.path, draft.path / _REPLACED, names)
        finally:
            with uninterrupted():
                draft.discard()


def _list_more(draft: Path) -> list[str]:
    written = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file())
    if not (more := [name for name in written if name not in files_there(draft)]):
        return []
    (draft / MORE).write_text(json.dumps({"headwright": more}))
    return [*more, MORE]


def _check_free(folder: Path, force: bool, names: tuple[str, ...]) -> None:
    if folder.exists() and not folder.is_dir():
        raise HeadwrightError(f"{str(folder)!r} is a file; -o takes a folder")
    for path in (folder / name for name in reversed(names)):
        if path.is_dir():
            raise HeadwrightError(f"{str(path)!r} is a folder, and a head's file needs that name")
        if os.path.lexists(path) and not force:
            raise HeadwrightError(f"{str(path)!r} already exists; choose another folder, or replace it with --force")


def _swap(folder: Path, new: Path, old: Path, names: tuple[str, ...]) -> None:
    arriving = [name for name in names if (new / name).exists()]
    # An earlier head's preview would show another person. Without a recipe there is no earlier head.
    leaving = (
        [*(name for name in files_there(folder) if name not in names), *names]
        if (folder / RECIPE).exists()
        else arriving
    )
    moves = [(folder / name, old / name) for name in reversed(leaving) if os.path.lexists(folder / name)]
    moves += [(new / name, folder / name) for name in arriving]
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except OSError:  # on Windows, a file that another program has open
        for source, target in reversed(done):
            target.replace(source)
        raise
