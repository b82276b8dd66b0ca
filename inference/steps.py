"""Long jobs are written as generators of steps, so that a panel can show their progress and stop them."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")
CORES = "HEADWRIGHT_CORES"  # in the environment: how many this process may use
_MOST_THREADS = 8


@dataclass(frozen=True)
class Progress:
    done: float  # 0 to 1
    doing: str  # such as "Fitting the shape"


def completed(steps: Generator[Any, None, Result]) -> Result:
    """For callers that show no progress."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def part_of(steps: Generator[Progress, None, Result], number: int, count: int) -> Generator[Progress, None, Result]:
    """`steps` as one of `count` equal parts of a job, counted from 0."""
    while True:
        try:
            progress = next(steps)
        except StopIteration as end:
            return end.value
        yield Progress((number + progress.done) / count, progress.doing)


def cores() -> int:
    if os.environ.get(CORES, "").isdecimal():
        return max(1, int(os.environ[CORES]))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def together(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    """The jobs' results, made side by side. No thread outlives the call, as Blender requires."""
    if cores() == 1:
        return [job() for job in jobs]
    # The caller works too: each further thread keeps memory of its own.
    with ThreadPoolExecutor(min(cores(), _MOST_THREADS) - 1) as pool:
        futures = [pool.submit(job) for job in jobs]
        own = {future: job() for job, future in zip(jobs, futures, strict=True) if future.cancel()}
        return [own[future] if future in own else future.result() for future in futures]
