"""The most memory that a case takes. Another process watches, since a thread would show in the ticks."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

_EVERY = 0.25  # seconds


@dataclass
class Peak:
    # Of all the processes that the case started, or else of this one, with whatever earlier cases left in it.
    megabytes: float = 0.0


@contextlib.contextmanager
def peak_memory() -> Iterator[Peak]:
    peak, pipe = Peak(), subprocess.PIPE
    with subprocess.Popen([sys.executable, __file__, str(os.getpid())], stdin=pipe, stdout=pipe) as watcher:
        assert watcher.stdout
        watcher.stdout.readline()
        yield peak
        peak.megabytes = int(watcher.communicate()[0]) / 1e6


def _watch(process: psutil.Process) -> int:
    """Until standard input closes."""
    own, children, waiting = 0, 0, threading.Thread(target=sys.stdin.read)
    waiting.start()
    print(flush=True)
    while waiting.is_alive():
        with contextlib.suppress(psutil.Error):
            own = max(own, process.memory_info().rss)
            started = (one for one in process.children(recursive=True) if one.pid != os.getpid())
            children = max(children, sum(one.memory_info().rss for one in started))
        waiting.join(_EVERY)
    return children or own


if __name__ == "__main__":
    print(_watch(psutil.Process(int(sys.argv[1]))))
