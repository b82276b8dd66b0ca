"""Reading a file, and writing one whole or not at all."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from .errors import HeadwrightError


@contextlib.contextmanager
def os_errors(action: str, path: Path) -> Iterator[None]:
    """Turns what the system refuses into a message such as "cannot write 'a.json': Permission denied"."""
    try:
        yield
    except OSError as error:
        raise HeadwrightError(f"cannot {action} {str(path)!r}: {error.strerror or error}") from error


def read_limited(path: Path, limit: int) -> bytes:
    """A file of over `limit` bytes is refused."""
    with os_errors("read", path), open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise HeadwrightError(f"{str(path)!r} is over the limit of {limit // 10**6} MB")
        return file.read(limit)


@contextlib.contextmanager
def all_or_none(folder: Path) -> Iterator[Path]:
    """A draft folder whose files move into `folder` once all are written, so that no mix of old and new is left."""
    with os_errors("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".headwright-", dir=folder) as draft:
            yield Path(draft)
            names = os.listdir(draft)
            for path in (folder / name for name in names if (folder / name).is_dir()):
                raise HeadwrightError(f"{str(path)!r} is a folder, and a file needs that name")
            for name in names:
                Path(draft, name).replace(folder / name)


def write_all(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    with all_or_none(folder) as draft:
        write_files(draft, files)
    return [folder / name for name in sorted(files)]


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """A name may begin with one folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def write_whole(path: Path, content: bytes) -> None:
    """Replaces `path` in one step, so that a full disk or a crash leaves the old file as it was."""
    with os_errors("write", path):
        target = Path(os.path.realpath(path))  # write through a link, as opening it would
        draft = target.parent / f".headwright-{secrets.token_hex(6)}.tmp"
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
