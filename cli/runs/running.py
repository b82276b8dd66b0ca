"""A whole run: what is done already is skipped, and what fails does not stop the rest."""

import contextlib
import datetime
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ...inference.errors import HeadwrightError
from ..process import fail, say
from .jobs import Job, is_done, objection
from .places import locally, on_cluster
from .scale import Scale

_LOG_SECONDS = 2.0


@dataclass
class Report:
    total: int = 0
    kept: int = 0  # finished by an earlier run
    made: int = 0
    failures: dict[str, str] = field(default_factory=dict)  # the cause, by the job's label
    seconds_left: float | None = None

    @property
    def ended(self) -> int:
        return self.kept + self.made + len(self.failures)


Watcher = Callable[[Report], None]


def run(jobs: Callable[[], Iterable[Job]], scale: Scale, watch: Watcher | None) -> Report:
    """`jobs` gives this shard's, anew at each call."""
    report, due, watch = Report(), set(), watch or (lambda _: None)
    for number, job in enumerate(jobs()):
        report.total += 1
        if is_done(job):
            report.kept += 1
        elif cause := objection(job):
            report.failures[job.label] = cause
        else:
            due.add(number)
    watch(report)
    if not due:
        return report
    start, wanted = time.monotonic(), (job for number, job in enumerate(jobs()) if number in due)
    ends = on_cluster(wanted, scale.scheduler) if scale.scheduler else locally(wanted, len(due), scale.jobs)
    with contextlib.closing(ends):
        for count, (job, failure) in enumerate(ends, 1):
            report.made += not failure
            if failure:
                report.failures[job.label] = failure
            report.seconds_left = (time.monotonic() - start) / count * (len(due) - count)
            watch(report)
    return report


def printer(things: str) -> Watcher:
    """A terminal gets one line that changes, and a log a new line now and then."""
    told, last = 0, 0.0

    def watch(report: Report) -> None:
        nonlocal told, last
        in_place, is_over = sys.stderr.isatty(), report.ended == report.total
        for label in list(report.failures)[told:] if len(report.failures) > told else ():
            print("\r" * in_place, end="", file=sys.stderr)
            fail(f"{label}: {report.failures[label]}", 0)
        told = len(report.failures)
        if in_place or is_over or time.monotonic() - last > _LOG_SECONDS:
            left = f", {datetime.timedelta(seconds=round(report.seconds_left))} left" if report.seconds_left else ""
            line, last = f"{report.ended} of {report.total} {things}{left}", time.monotonic()
            print(
                f"\r{line:<60}" if in_place else line, end="\n" * (is_over or not in_place), file=sys.stderr, flush=True
            )

    return watch


def conclude(report: Report, things: str, where: object) -> None:
    say(f"Made {report.made} {things} in {where}" + f"; {report.kept} were there already" * bool(report.kept))
    if report.failures:
        raise HeadwrightError(f"{len(report.failures)} of {report.total} {things} failed; run again to retry them")
