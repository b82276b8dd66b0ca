"""The Photo sub-panel."""

from typing import Any

import bpy

from ..inference.controls import PHOTO
from ..inference.errors import HeadwrightError
from ..scene.captures import has_photo
from ..scene.properties import head_of, photo_cameras
from ..scene.status import is_editable
from .controls import draw_slider
from .main import Sidebar
from .status import draw_message


class HEADWRIGHT_PT_photo(Sidebar):
    bl_label = "Photo"
    bl_parent_id = "HEADWRIGHT_PT_main"

    @classmethod
    def poll(cls, context: Any) -> bool:
        head = head_of(context.object)
        return head is not None and has_photo(head)

    def draw(self, context: Any) -> None:
        from ..scene.fits import fit_of

        layout, head = self.layout, head_of(context.object)
        if is_editable(head):
            _draw_who_is_shown(layout, context, head)
        column = layout.column(align=True)
        column.enabled = is_editable(head)
        for control in PHOTO:
            draw_slider(column.row(align=True), head, control)
        column.operator("headwright.correct_estimates", text="Correct Estimates...")
        if fit := fit_of(head):
            _draw_cameras(layout.column(align=True), context, head, fit)
            _draw_landmarks(layout, context, head)
        elif photo_cameras(head):  # of the photo that it had before a recipe was loaded
            layout.operator("headwright.remove_cameras", icon="X")
        row = layout.row(align=True)
        row.operator("headwright.back_to_photo")
        row.operator("headwright.remove_photo")


def _draw_who_is_shown(layout: bpy.types.UILayout, context: Any, head: bpy.types.Object) -> None:
    from ..scene.sliders import built_recipe

    try:
        recipe = built_recipe(head)
    except (HeadwrightError, ImportError):  # the top panel names it once a slider moves
        return
    others = [half for half in ("shape", "skin") if not recipe.likeness_of(f"{half}_seed")]
    if others:
        subject = f"the {others[0]} is" if len(others) == 1 else "the shape and skin are"
        draw_message(layout, context, f"{subject} another person's until you go Back to Photo", "INFO")


def _draw_cameras(column: bpy.types.UILayout, context: Any, head: bpy.types.Object, fit: Any) -> None:
    from ..scene.fits import photo_name

    cameras = photo_cameras(head)
    row = column.row(align=True)
    row.operator("headwright.match_camera", icon="CAMERA_DATA")
    if cameras:
        row.operator("headwright.remove_cameras", text="", icon="X")
    for number, view in enumerate(fit.views if cameras and len(fit.views) > 1 else (), 1):
        is_shown = number in cameras and context.scene.camera == cameras[number]
        button = column.operator("headwright.match_camera", text=photo_name(view.source), depress=is_shown)
        button.photo = number


def _draw_landmarks(layout: bpy.types.UILayout, context: Any, head: bpy.types.Object) -> None:
    from ..scene.fits import pins_of

    column, adjusting = layout.column(align=True), head.headwright.adjusting
    column.operator("headwright.adjust_landmarks", icon="STICKY_UVS_DISABLE", depress=adjusting)
    moved = sum(map(len, pins_of(head)))
    if adjusting or head.headwright.pins_json:
        row = column.row(align=True)
        row.operator("headwright.refit", text=f"Refit ({moved} moved)" if moved else "Refit", icon="FILE_REFRESH")
        if moved:
            row.operator("headwright.reset_landmarks", text="", icon="LOOP_BACK")
    if adjusting:
        draw_message(layout, context, "drag the dots that have missed, then press Refit", "INFO")
