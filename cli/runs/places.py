"""Doing jobs in local processes, or on a Dask cluster. Each yields a job and why it failed, as it ends."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent import futures
from typing import Any

from ...inference.errors import HeadwrightError
from ...inference.steps import cores
from .jobs import Job
from .worker import Worker

Ends = Generator[tuple[Job, str], None, None]
_MOST_BY_DEFAULT = 8  # each takes about a gigabyte
_CONNECT_SECONDS, _WITHOUT_WORKERS_SECONDS = 15, 600
_own = threading.local()


def locally(jobs: Iterable[Job], count: int, processes: int | None) -> Ends:
    processes = min(processes or min(cores(), _MOST_BY_DEFAULT), count)
    workers = [Worker(max(1, cores() // processes)) for _ in range(processes)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def do(job: Job) -> str:
        worker = idle.get()
        try:
            return worker.do(job)
        finally:
            idle.put(worker)

    with futures.ThreadPoolExecutor(processes) as pool:
        try:
            yield from _as_they_end(jobs, lambda job: pool.submit(do, job), lambda: processes)
        finally:
            for worker in workers:
                worker.close()


def on_cluster(jobs: Iterable[Job], address: str) -> Ends:
    """Dask gives the jobs of a worker that dies to the others."""
    try:
        from distributed import Client
    except ImportError as error:
        raise HeadwrightError("--scheduler needs Dask; install the 'cluster' extra") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HeadwrightError(f"no Dask scheduler answers at {address!r}: {error}") from error
    last_seen = time.monotonic()

    def room() -> int:
        nonlocal last_seen
        if client.status != "running":
            raise HeadwrightError(f"the scheduler at {address!r} has gone; run again to go on")
        threads = sum(client.nthreads().values())
        last_seen = time.monotonic() if threads else last_seen
        if time.monotonic() - last_seen > _WITHOUT_WORKERS_SECONDS:
            raise HeadwrightError("the cluster has had no workers for ten minutes; run again to go on")
        return 2 * threads + 2

    with client:
        pool = client.get_executor(pure=False)
        try:
            yield from _as_they_end(jobs, lambda job: pool.submit(_in_own_process, job), room)
        finally:
            pool.shutdown(wait=False)


def _in_own_process(job: Job) -> str:
    """Blender needs a process's main thread, and a crash of it must not take Dask's worker along."""
    if not hasattr(_own, "worker"):
        _own.worker = Worker(1)
    return str(_own.worker.do(job))


def _as_they_end(jobs: Iterable[Job], submit: Callable[[Job], Any], room: Callable[[], int]) -> Ends:
    """Only so many are under way at once, so that memory does not grow with the run."""
    waiting = iter(jobs)
    running: dict[Any, Job] = {}
    while True:
        running |= {submit(job): job for job in itertools.islice(waiting, max(room() - len(running), 0))}
        if not running:
            return
        for future in futures.wait(running, timeout=1.0, return_when=futures.FIRST_COMPLETED).done:
            error = futures.CancelledError("it was cancelled") if future.cancelled() else future.exception()
            yield (
                running.pop(future),
                f"its worker failed: {' '.join(str(error).split())}" if error else future.result(),
            )
