"""A process that does one job after another, and the handle on it. Jobs come pickled, from its parent alone."""

import base64
import contextlib
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from typing import NoReturn

from ...inference.errors import HeadwrightError
from ...inference.steps import CORES
from ..process import WORKER, own_command
from .jobs import Job, discard, perform

_ANSWER = b"headwright answers "  # Blender prints lines of its own
_THREAD_VARIABLES = (CORES, "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
# glibc would hand each freed map back to the system, and fault its pages in again for the next head.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**29)}


class Worker:
    """It starts with its first job, and again after it has died."""

    def __init__(self, cores: int) -> None:
        self._environment = os.environ | dict.fromkeys(_THREAD_VARIABLES, str(cores)) | _KEEP_MEMORY
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def do(self, job: Job) -> str:
        """Why the job failed, or ""."""
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [*own_command(), WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=self._environment,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        process, last = self._process, b""
        assert process.stdin and process.stdout
        if self._is_closed:
            process.kill()
        with contextlib.suppress(OSError):
            process.stdin.write(base64.b64encode(pickle.dumps(job)) + b"\n")
            process.stdin.flush()
        for line in process.stdout:
            if _ANSWER in line:
                return str(json.loads(line.partition(_ANSWER)[2]))
            last = line.strip() or last
        status = process.wait()
        discard(job)
        cause = f"signal {-status}" if status < 0 else f"status {status}: {last.decode(errors='replace')[-200:]}"
        return f"its worker died ({cause})" + "; it may have run out of memory, so try fewer --jobs" * (status == -9)

    def close(self) -> None:
        """From any thread."""
        self._is_closed = True
        if self._process:
            self._process.kill()
            self._process.wait()


def serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    # On Windows, a library cannot load while a thread waits on standard input itself.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in requests:
            lines.put(line)
        os._exit(0)  # the parent has gone

    threading.Thread(target=listen, daemon=True).start()
    while True:
        line, failure = lines.get(), ""
        try:
            perform(pickle.loads(base64.b64decode(line)))
        except HeadwrightError as error:
            failure = str(error)
        except Exception as error:  # one head's fault must not end the run
            failure = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
        sys.stdout.flush()
        answers.write(b"\n" + _ANSWER + json.dumps(failure).encode() + b"\n")
