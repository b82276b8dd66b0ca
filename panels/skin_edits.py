"""The panels for Skin Edits, Layers, Variations and Edit Texture."""

from typing import Any

import bpy

from ..inference.controls import EDITS, HOLDS
from ..inference.texture_edits import TEXTURE_EDITS
from ..scene import variations
from ..scene.mask_records import canvas_of
from ..scene.paint_layers import layers_of
from ..scene.properties import head_of
from ..scene.status import is_editable, job_progress, last_failure
from ..scene.texture_properties import has_edit
from .controls import Group, draw_slider
from .main import Sidebar
from .status import draw_message


class HEADWRIGHT_PT_skin_edits(Group):
    bl_label = "Skin Edits"

    def draw(self, context: Any) -> None:
        layout, head = self.layout, head_of(context.object)
        if head is None or _draw_painting(layout, context):
            return
        layout.enabled, settings = is_editable(head), head.headwright
        column = layout.column(align=True)
        for edit in EDITS:
            row, hold = column.split(factor=0.7, align=True), HOLDS[edit.name].name
            draw_slider(row.row(align=True), head, edit)
            row.prop(settings, hold, text="")
        uses_mask = any(getattr(settings, hold.name) == "mask" for hold in HOLDS.values())
        if uses_mask and '"mask":' not in settings.recipe_json:
            draw_message(layout, context, "the mask is empty, so an edit that is held to it shows nowhere", "INFO")
        row = layout.row(align=True)
        row.operator("headwright.paint_mask", icon="BRUSH_DATA")
        row.operator("headwright.reset_edits", icon="LOOP_BACK")
        layout.operator("headwright.export_steps", icon="EXPORT")


class HEADWRIGHT_PT_layers(Group):
    bl_label = "Paint Layers"

    def draw_controls(self, column: bpy.types.UILayout, head: bpy.types.Object) -> None:
        for number, (texture, opacity, _) in reversed(list(enumerate(layers_of(head), 1))):
            row = column.row(align=True)
            row.prop(opacity.inputs[1], "default_value", text=texture.image.name, translate=False)
            row.operator("headwright.remove_layer", text="", icon="X").number = number
        row = column.row(align=True)
        row.operator("headwright.add_layer", text="Make-up", icon="ADD").blend = "paint"
        row.operator("headwright.add_layer", text="Tattoo", icon="ADD").blend = "ink"
        row.operator("headwright.add_layer", text="", icon="FILEBROWSER").from_file = True


class HEADWRIGHT_PT_variations(Group):
    bl_label = "Variations and Mixing"

    def draw(self, context: Any) -> None:
        layout, head = self.layout, head_of(context.object)
        column = layout.column(align=True)
        column.prop(context.window_manager, "headwright_variation", slider=True)
        column.operator("headwright.variations", icon="IMGDISPLAY")
        if grid := variations.grid_of(head):
            cells = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
            side = (context.region.width / (context.preferences.system.ui_scale or 1.0) - 60) / 60
            for number in range(variations.COUNT):
                cell = cells.column(align=True)
                cell.template_icon(grid.pictures[str(number)].icon_id, scale=max(side, 2.0))
                cell.operator("headwright.pick_variation").number = number + 1
        layout.operator("headwright.mix_heads", icon="COMMUNITY")


class HEADWRIGHT_PT_texture(Sidebar):
    bl_label = "Any Texture"
    bl_parent_id = "HEADWRIGHT_PT_main"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return obj is not None and obj.type == "MESH" and (head_of(obj) is None or has_edit(obj.active_material))

    def draw(self, context: Any) -> None:
        layout, material = self.layout, context.object.active_material
        if not has_edit(material):
            layout.enabled = not job_progress()
            layout.operator("headwright.edit_texture", icon="TEXTURE")
            return
        if _draw_painting(layout, context):
            return
        if last_failure(material):
            draw_message(layout, context, last_failure(material), "ERROR")
        column = layout.column(align=True)
        for name in (*TEXTURE_EDITS, "hair_color"):
            column.prop(material.headwright, name, slider=True)
        row = layout.row(align=True)
        row.prop(material.headwright, "region", text="")
        row.operator("headwright.paint_mask", icon="BRUSH_DATA")
        layout.operator("headwright.save_texture", icon="EXPORT")
        row = layout.row(align=True)
        row.operator("headwright.finish_texture", icon="CHECKMARK")
        row.operator("headwright.finish_texture", text="Revert", icon="X").keep = False


def _draw_painting(layout: bpy.types.UILayout, context: Any) -> bool:
    """Whether a mask is being painted."""
    if canvas_of(context.object) is None:
        return False
    draw_message(layout, context, "paint where the edits shall show. Hold Ctrl to erase", "BRUSH_DATA")
    row = layout.row(align=True)
    row.operator("headwright.finish_mask", icon="CHECKMARK")
    row.operator("headwright.finish_mask", text="Cancel", icon="X").keep = False
    return True
