"""Running a job that is written as steps, for callers that show no progress."""

from collections.abc import Generator
from typing import Any, TypeVar

Result = TypeVar("Result")


def completed(steps: Generator[Any, None, Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value
