"""An edit in even steps, as numbered images."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path

from .controls import CONTROLS, Kind
from .errors import HeadwrightError, quoted
from .files import all_or_none
from .recipe import Recipe
from .steps import Progress, part_of
from .values import to_whole

MAX_STEPS = 999
Files = Generator[Progress, None, Sequence[bytes]]


def shares(count: object) -> list[float]:
    """From 0 to 1, both included."""
    number = to_whole("steps", count, 2, MAX_STEPS)
    return [k / (number - 1) for k in range(number)]


def in_steps(start: Recipe, count: int, /, **goals: object) -> list[Recipe]:
    """`count` recipes that go evenly from `start` to `start.replace(**goals)`."""
    if not isinstance(start, Recipe):
        raise HeadwrightError(f"in_steps needs a Recipe, not {quoted(start)}")
    end = start.replace(**goals)
    moved = [name for name in CONTROLS if name not in end.following and getattr(end, name) != getattr(start, name)]
    for name in moved:
        if CONTROLS[name].kind is not Kind.NUMBER:
            raise HeadwrightError(f"{name} has no steps between two values; set it on the first recipe")

    def at(share: float) -> Mapping[str, float]:
        return {name: round((1 - share) * getattr(start, name) + share * getattr(end, name), 9) for name in moved}

    return [end.replace(**at(share)) for share in shares(count)]


def numbered(name: str, number: int) -> str:
    """For a step that is counted from 0."""
    return f"{Path(name).stem}_{number + 1:03}{Path(name).suffix}"


def writing_steps(
    folder: Path, names: Sequence[str], count: int, files_for: Callable[[int], Files], force: bool
) -> Generator[Progress, None, list[Path]]:
    """Each step has a file for each of `names`. All of them arrive, or none."""
    paths = [[folder / numbered(name, number) for name in names] for number in range(count)]
    for path in (path for step in paths for path in step if os.path.lexists(path) and not force):
        raise HeadwrightError(f"{str(path)!r} already exists; choose another name, or ask to replace it")
    with all_or_none(folder) as draft:
        for number, step in enumerate(paths):
            for path, content in zip(step, (yield from part_of(files_for(number), number, count)), strict=True):
                (draft / path.name).write_bytes(content)
    return [path for step in paths for path in step]
