"""The panel's messages: why a head cannot be edited, what failed, and the device in use."""

import textwrap
from typing import Any

import bpy

from ..scene.captures import has_lost_photo
from ..scene.properties import deleted_parts
from ..scene.status import is_from_other_model, last_failure, read_only_reason, sentence

_PIXELS_PER_LETTER, _MARGIN = 6.0, 85


def draw_head_status(layout: bpy.types.UILayout, context: Any, head: bpy.types.Object) -> None:
    if reason := read_only_reason(head):
        draw_message(layout, context, reason, "LOCKED")
    elif is_from_other_model(head):
        message = f"made with the model {head.headwright.model}. It stays as it is until you update it"
        draw_message(layout, context, message, "INFO").operator("headwright.update_head")
    elif has_lost_photo(head):
        message = "its photo layer was deleted from this file. It stays as it is until you update it, without the photo"
        draw_message(layout, context, message, "ERROR").operator("headwright.update_head")
    else:
        from ..inference.sessions import device_problem

        if last_failure(head) not in ("", device_problem()):
            draw_message(layout, context, last_failure(head), "ERROR")
        if deleted_parts(head):
            layout.operator("headwright.restore_parts")


def draw_device(layout: bpy.types.UILayout, context: Any) -> None:
    from ..inference.sessions import device_in_use, device_problem

    if device_problem():
        draw_message(layout, context, device_problem(), "ERROR")
    row = layout.row()
    row.active = False
    row.label(text=f"Device: {device_in_use() or 'not used yet'}")


def draw_message(layout: bpy.types.UILayout, context: Any, message: str, icon: str) -> bpy.types.UILayout:
    """A box of text, wrapped here because Blender would cut a long label short."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1.0)
    box = layout.box()
    column = box.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(
        textwrap.wrap(sentence(message), max(12, int((pixels - _MARGIN) / _PIXELS_PER_LETTER)))
    ):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
    return box
