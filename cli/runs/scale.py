"""Where a run's jobs are done, and which of them."""

import re
from dataclasses import dataclass

from ...inference.errors import HeadwrightError, quoted
from ...inference.values import to_whole

MAX_COUNT, MAX_JOBS = 1_000_000, 512


@dataclass(frozen=True)
class Scale:
    jobs: int | None
    shard: tuple[int, int]  # its number from 1, and how many there are
    scheduler: str | None

    @classmethod
    def of(cls, jobs: int | None, shard: str | None, scheduler: str | None) -> "Scale":
        if jobs is not None and scheduler:
            raise HeadwrightError("give either jobs or a scheduler: a cluster's own workers set its size")
        first, count = map(int, checked_shard(shard or "1/1").split("/"))
        return cls(None if jobs is None else to_whole("jobs", jobs, 1, MAX_JOBS), (first, count), scheduler)

    def takes(self, number: int) -> bool:
        """Whether the job of this number, from 0, is this shard's."""
        return number % self.shard[1] == self.shard[0] - 1


def checked_shard(text: str) -> str:
    found = re.fullmatch(r" *([0-9]{1,7}) */ *([0-9]{1,7}) *", str(text))
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise HeadwrightError(f"a shard is I/N with I from 1 to N, as in 3/8, not {quoted(text)}")
    return f"{found[1]}/{found[2]}"
