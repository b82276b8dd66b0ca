"""Replacing drafts by full maps: when the sliders rest, or at once before a save or a render."""

import bpy

from .properties import all_heads
from .status import is_editable

REST_SECONDS = 0.35


def finish_heads() -> None:
    """Gives every head its final mesh and maps. Linked heads and those of another model stay as saved."""
    for head in filter(is_editable, all_heads()):
        from . import sync

        if sync.is_behind(head):
            sync.follow_sliders(head)


def finish_soon() -> None:
    """Starts the wait again, so that a drag is not interrupted."""
    cancel()
    bpy.app.timers.register(_when_rested, first_interval=REST_SECONDS)


def cancel() -> None:
    if bpy.app.timers.is_registered(_when_rested):
        bpy.app.timers.unregister(_when_rested)


def is_playing() -> bool:
    return any(w.screen.is_animation_playing or w.screen.is_scrubbing for w in bpy.context.window_manager.windows)


def _when_rested() -> float | None:
    if is_playing() or bpy.app.is_job_running("RENDER"):
        return REST_SECONDS
    finish_heads()
    return None
