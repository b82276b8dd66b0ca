"""The most memory that a case takes."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

_EVERY = 0.25  # seconds; more often would show in a tick's worst time


@dataclass
class Peak:
    own: int = 0
    children: int = 0

    @property
    def megabytes(self) -> float:
        """Of all the processes that the case started, or else of this one, with whatever earlier cases left in it."""
        return (self.children or self.own) / 1e6


@contextlib.contextmanager
def peak_memory() -> Iterator[Peak]:
    peak, ended, process = Peak(), threading.Event(), psutil.Process()

    def watch() -> None:
        while True:
            with contextlib.suppress(psutil.Error):
                peak.own = max(peak.own, process.memory_info().rss)
                peak.children = max(peak.children, sum(one.memory_info().rss for one in process.children(True)))
            if ended.wait(_EVERY):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        ended.set()
        watcher.join()
