"""The command's process: being stopped, and what it prints."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Callable, Iterator

_received: list[int] = []


class Interrupted(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


@contextlib.contextmanager
def stop_signals() -> Iterator[None]:
    """Ctrl-C and a scheduler's SIGTERM raise Interrupted, so that both clean up after themselves."""

    def stop(number: int, _frame: object) -> None:
        _received.append(number)
        raise Interrupted(number)

    _received.clear()
    try:
        with _handling(stop):
            yield
    finally:
        _received.clear()


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """For a short step that must finish once it has begun. It does not begin after a signal."""
    if _received:  # Blender swallows an exception that is raised in one of its callbacks
        raise Interrupted(_received[0])
    with _handling(lambda _number, _frame: None):
        yield


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Drops what Blender's C code prints on standard output: a line for each step of a render."""
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)


def say(line: str) -> None:
    """Prints a line, escaping what the terminal cannot show: a path's letters must not fail a finished job."""
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


@contextlib.contextmanager
def _handling(handler: Callable[[int, object], None]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, signal.SIG_DFL if restored is None else restored)
