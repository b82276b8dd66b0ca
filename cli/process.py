"""The command's process: being stopped, and what it prints."""

import contextlib
import ctypes
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator

WORKER = "--worker"  # as the only argument, it makes the process serve a batch or a dataset
_SIGNALLED = 128  # shells add the signal's number to this


class Interrupted(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        super().__init__("interrupted")
        self.status = _SIGNALLED + signal_number


def stop_signals() -> contextlib.AbstractContextManager[None]:
    """Ctrl-C and a scheduler's SIGTERM raise Interrupted, so that both clean up after themselves."""

    def stop(number: int, _frame: object) -> None:
        raise Interrupted(number)

    return _handling(stop)


def uninterrupted() -> contextlib.AbstractContextManager[None]:
    """For a short step that must finish once it has begun."""
    return _handling(lambda _number, _frame: None)


@contextlib.contextmanager
def exiting_on_signal(clean_up: Callable[[], None]) -> Iterator[None]:
    """For calls into Blender: a second thread cleans up and ends the process.

    An exception would not do. Python raises none until a render has finished, and Blender then swallows it.
    """
    reader, writer = socket.socketpair()  # Windows takes only a socket for the wake-up
    writer.setblocking(False)

    def watch() -> None:
        while received := reader.recv(1):
            if received[0] in (signal.SIGINT, signal.SIGTERM):
                clean_up()
                stop = Interrupted(received[0])
                os._exit(fail(stop, stop.status))

    watcher = threading.Thread(target=watch)
    earlier = signal.set_wakeup_fd(writer.fileno())
    with reader, uninterrupted():
        watcher.start()
        try:
            yield
        finally:
            signal.set_wakeup_fd(earlier)
            writer.close()
            watcher.join()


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


def own_command() -> list[str]:
    """What starts another `headwright` like this one."""
    package = __package__.rpartition(".")[0]
    program = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules and not sys.modules["bpy"].app.module else ""
    code = f"import sys; from {package}.cli.main import main; "
    if not package.startswith("bl_ext."):  # installed with pip
        return [sys.executable, "-P", "-c", f"{code}sys.exit(main(sys.argv[1:]))"]
    # Enabled by name, since the preferences may not have been saved since it was installed.
    code = f"import bpy, addon_utils; addon_utils.enable({package!r}, default_set=True); {code}"
    code += "sys.exit(main(sys.argv[sys.argv.index('--') + 1 :]))"
    start = [program, "--background", "--quiet", "--python-exit-code", "1", "--python-expr"]
    return [*(start if program else [sys.executable, "-P", "-c"]), code, "--"]


def say(line: str) -> None:
    """Prints a line, escaping what the terminal cannot show: a path's letters must not fail a finished job."""
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def fail(cause: object, status: int) -> int:
    """Prints `cause` as one line, and returns `status`."""
    print("headwright: error:", *str(cause).splitlines(), file=sys.stderr, flush=True)
    return status


@contextlib.contextmanager
def _handling(handler: Callable[[int, object], None]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, signal.SIG_DFL if restored is None else restored)
