"""The top panel and the Lookdev panel."""

from typing import Any

import bpy

from ..scene.lookdev_presets import LIGHTING
from ..scene.properties import head_of
from ..scene.status import is_editable, job_progress
from .status import draw_device, draw_head_status


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Headwright"


class HEADWRIGHT_PT_main(Sidebar):
    bl_label = "Headwright"

    def draw(self, context: Any) -> None:
        layout, head = self.layout, head_of(context.object)
        column = layout.column(align=True)
        if progress := job_progress():
            column.progress(factor=progress.done, text=progress.doing)
        else:
            column.operator("headwright.add_head", icon="USER")
            row = column.row(align=True)
            row.operator("headwright.from_photo", text="From Photo", icon="IMAGE_DATA")
            row.operator("headwright.from_video", text="From Video", icon="FILE_MOVIE")
        row = column.row(align=True)
        row.operator("headwright.load_recipe")
        row.operator("headwright.save_recipe")
        draw_device(layout, context)
        if head is None:
            return
        draw_head_status(layout, context, head)
        column = layout.column()
        column.enabled = is_editable(head)
        column.operator("headwright.randomize", icon="FILE_REFRESH")
        halves = column.row()
        for half in ("shape", "skin"):
            row = halves.row(align=True)
            row.operator("headwright.reroll", text=f"New {half.title()}").half = half
            draw_lock(row, head, half)


class HEADWRIGHT_PT_lookdev(Sidebar):
    bl_label = "Lookdev"
    bl_parent_id = "HEADWRIGHT_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return head_of(context.object) is not None or bpy.ops.headwright.remove_lookdev.poll()

    def draw(self, context: Any) -> None:
        self.layout.prop(context.window_manager, "headwright_turntable")
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name, preset in LIGHTING.items():
            button = grid.operator("headwright.lookdev", text=preset.label, icon="LIGHT")
            button.lighting, button.turntable = name, context.window_manager.headwright_turntable
        self.layout.operator("headwright.remove_lookdev", icon="X")
        self.layout.operator_menu_enum("headwright.view_map", "map", icon="TEXTURE")
        self.layout.operator("headwright.contact_sheet", icon="RENDER_STILL")


def draw_lock(layout: bpy.types.UILayout, head: bpy.types.Object, name: str) -> None:
    locked = getattr(head.headwright, f"lock_{name}")
    layout.prop(head.headwright, f"lock_{name}", text="", icon="LOCKED" if locked else "UNLOCKED")
