"""Writing an edited texture, or its steps, to files that are never the original."""

import os
from collections.abc import Callable, Generator, Sequence
from pathlib import Path

import numpy as np

from ..errors import HeadwrightError
from ..files import write_whole
from ..sequences import Files, numbered, shares, writing_steps
from ..steps import Progress
from .image_file import check_holds, encoded

Edited = Callable[[float], Generator[Progress, None, np.ndarray]]  # for a share of the whole edit


def check_output(path: Path, pixels: np.ndarray, steps: int | None, originals: Sequence[Path], force: bool) -> None:
    check_holds(path, pixels)
    paths = [path] if steps is None else [path.with_name(numbered(path.name, k)) for k in range(len(shares(steps)))]
    for one in filter(os.path.lexists, paths):
        if os.path.isdir(one):
            raise HeadwrightError(f"{str(one)!r} is a folder; name a file")
        if os.path.exists(one) and any(os.path.exists(other) and one.samefile(other) for other in originals):
            raise HeadwrightError(f"{str(one)!r} is an original, and is never written over; choose another name")
        if not force:
            raise HeadwrightError(f"{str(one)!r} already exists; choose another name, or ask to replace it")


def saving(
    path: Path, pixels: np.ndarray, edited: Edited, steps: int | None, original: Path | None
) -> Generator[Progress, None, list[Path]]:
    """After `check_output`. `pixels` are those of the file `original`, if there is one."""

    def file_for(share: float) -> Files:
        result = yield from edited(share)
        if original and original.suffix.lower() == path.suffix.lower() and np.array_equal(result, pixels):
            return [original.read_bytes()]  # a JPEG would lose a little by being encoded again
        return [encoded(result, path.suffix)]

    if steps is None:
        write_whole(path, (yield from file_for(1.0))[0])
        return [path]
    return (yield from writing_steps(path.parent, [path.name], steps, lambda k: file_for(shares(steps)[k]), True))
