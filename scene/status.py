"""Why a head cannot be edited now, why its last edit failed, and how far a long job has come."""

import contextlib
from collections.abc import Iterator

import bpy

from ..inference.errors import HeadwrightError
from ..inference.steps import Progress
from .captures import has_lost_photo

_failures: dict[int, str] = {}
_job: dict[str, Progress | None] = {}
_editing: list[bool] = [False]
_held: list[None] = []


def is_linked(head: bpy.types.Object) -> bool:
    materials = [slot.material for slot in head.material_slots if slot.material]
    return bool(head.override_library) or any(data.library for data in (head, head.data, *materials))


def read_only_reason(head: bpy.types.Object) -> str:
    """Empty for a head that can be edited."""
    parts = [hold.object for hold in head.headwright.parts if hold.object and hold.name != "rig"]
    if is_linked(head):
        return f"{head.name!r} is linked from another file and is read-only; make it local, or edit it there"
    if any(obj.mode != "OBJECT" for obj in (head, *parts)) or head.data.is_editmode:
        return f"switch to Object Mode to edit {head.name!r}"
    return ""


def is_from_other_model(head: bpy.types.Object) -> bool:
    from ..inference.recipe import MODEL

    return head.headwright.model != MODEL


def needs_update(head: bpy.types.Object) -> bool:
    """Whether its maps and mesh cannot be made again, so that only Update Head can change it."""
    return is_from_other_model(head) or has_lost_photo(head)


def is_live(head: bpy.types.Object) -> bool:
    """Whether the head follows its sliders at all. Any other stays exactly as it was saved."""
    return not is_linked(head) and not needs_update(head)


def is_editable(head: bpy.types.Object) -> bool:
    return not read_only_reason(head) and not needs_update(head)


def check_writable(head: bpy.types.Object) -> None:
    if reason := read_only_reason(head):
        raise HeadwrightError(reason)


def note_failure(head: bpy.types.ID, message: str) -> None:
    """Keeps `message` for the panel; an empty one clears it. A render farm has only the console."""
    if message and message != last_failure(head):
        print(f"Headwright: {message}")
    _failures[head.session_uid] = message


def last_failure(head: bpy.types.ID) -> str:
    return _failures.get(head.session_uid, "")


@contextlib.contextmanager
def editing(is_on: bool = True) -> Iterator[None]:
    """While it is on, a changed skin gets maps of the working size. Otherwise it gets them at its final size."""
    _editing.append(is_on)
    try:
        yield
    finally:
        _editing.pop()


def is_editing() -> bool:
    return _editing[-1]


@contextlib.contextmanager
def identities_held() -> Iterator[None]:
    """While frames are stepped through for their expressions, keyframed people and skins stay as they are."""
    _held.append(None)
    try:
        yield
    finally:
        _held.pop()


def are_identities_held() -> bool:
    return bool(_held)


def note_job_progress(progress: Progress | None) -> None:
    """None once no job runs."""
    _job["progress"] = progress


def job_progress() -> Progress | None:
    return _job.get("progress")


def note_batch_progress(done: float | None, doing: str = "") -> None:
    _job["batch"] = None if done is None else Progress(done, doing)


def batch_progress() -> Progress | None:
    return _job.get("batch")


def load_failure(error: ImportError) -> str:
    return f"a library did not load ({' '.join(str(error).split())[:200]}); install Headwright again"


def sentence(message: str) -> str:
    """A message as Blender's interface writes them."""
    return message[:1].upper() + message[1:]
