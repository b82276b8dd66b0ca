"""Replacing drafts by full maps: when the sliders rest, or at once before a save or a render."""

import bpy

from .properties import all_heads
from .status import editing, is_live
from .texture_properties import edited_materials

REST_SECONDS = 0.35


def finish_heads(final: bool = False) -> None:
    """Brings every head and edited texture up to date. Linked ones, and heads of another model, stay as saved."""
    for head in all_heads():
        if is_live(head):
            from . import sync

            with editing(not final):
                sync.catch_up(head)
    for material in edited_materials():
        from . import texture_sync

        texture_sync.catch_up(material, draft=False, final=final)


def finish_soon() -> None:
    """Starts the wait again, so that a drag is not interrupted."""
    _cancel()
    # Without a window no timer runs or is ever freed, and bpy as a module then hangs on exit.
    if not bpy.app.background:
        bpy.app.timers.register(_when_rested, first_interval=REST_SECONDS)


def stop() -> None:
    """For an add-on that is being disabled: it must leave no draft behind."""
    if _cancel():
        finish_heads()


def _cancel() -> bool:
    waiting = bpy.app.timers.is_registered(_when_rested)
    if waiting:
        bpy.app.timers.unregister(_when_rested)
    return waiting


def is_playing() -> bool:
    return any(w.screen.is_animation_playing or w.screen.is_scrubbing for w in bpy.context.window_manager.windows)


def _when_rested() -> float | None:
    if is_playing() or bpy.app.is_job_running("RENDER"):
        return REST_SECONDS
    finish_heads()
    return None
