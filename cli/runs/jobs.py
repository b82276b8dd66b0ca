"""One job: its folder appears whole or not at all, with a record of what it was made from."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...inference.errors import HeadwrightError
from ...inference.files import os_errors

RECORD = "job.json"


@dataclass(frozen=True)
class Job:
    label: str  # for messages
    folder: Path  # absolute
    digest: str  # of all that decides its files
    fill: Callable[[Path], dict[str, str]]  # writes them into a folder, and returns facts for the manifest
    force: bool = False
    problem: str = ""  # why it cannot be done, if that is known beforehand

    @property
    def draft(self) -> Path:
        """Its name is fixed, so that the next run clears up after one that was killed."""
        return self.folder.with_name(f".draft-{self.folder.name}")


def digest_of(*things: object) -> str:
    return hashlib.sha256(repr(things).encode(errors="backslashreplace")).hexdigest()[:20]


def record_of(job: Job) -> dict[str, Any]:
    """Empty unless the folder was made by this very job."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        record = json.loads((job.folder / RECORD).read_bytes())
        if record["digest"] == job.digest and not job.problem:
            return dict(record)
    return {}


def is_done(job: Job) -> bool:
    record = record_of(job)
    return bool(record) and all(os.path.exists(job.folder / name) for name in record["files"])


def objection(job: Job) -> str:
    """Why the job is not to be started, or ""."""
    is_taken = os.path.lexists(job.folder) and not (job.folder.is_dir() and not os.listdir(job.folder))
    if not job.problem and is_taken and not job.force and not record_of(job):
        return f"{str(job.folder)!r} holds something else; choose another folder, or replace it with --force"
    return job.problem


def perform(job: Job) -> None:
    with os_errors("write to", job.folder):
        discard(job)
        try:
            job.draft.mkdir(parents=True)
            facts = job.fill(job.draft)
            files = sorted(path.relative_to(job.draft).as_posix() for path in job.draft.rglob("*") if path.is_file())
            (job.draft / RECORD).write_text(json.dumps({"digest": job.digest, "facts": facts, "files": files}) + "\n")
            if os.path.lexists(job.folder):
                _merge(job, files)
            else:
                job.draft.rename(job.folder)
        finally:
            discard(job)


def discard(job: Job) -> None:
    shutil.rmtree(job.draft, ignore_errors=True)


def _merge(job: Job, files: list[str]) -> None:
    """The same job only gets back the files that it has lost. Another is replaced, and files of the user's stay."""
    if cause := objection(job):
        raise HeadwrightError(cause)
    is_same, earlier = bool(record_of(job)), []
    if not is_same:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            earlier = list(json.loads((job.folder / RECORD).read_bytes())["files"])
        (job.folder / RECORD).unlink(missing_ok=True)
    for path in [path for path in job.folder.rglob("*") if path.relative_to(job.folder).as_posix() in earlier]:
        path.unlink()
    for name in (*files, RECORD):
        if not is_same or not os.path.exists(job.folder / name):
            (job.folder / name).parent.mkdir(exist_ok=True)
            (job.draft / name).replace(job.folder / name)
