"""The Batch panel."""

from typing import Any

from ..scene.status import batch_progress
from .main import Sidebar


class HEADWRIGHT_PT_batch(Sidebar):
    bl_label = "Batch"
    bl_parent_id = "HEADWRIGHT_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.headwright_batch
        layout.row().prop(settings, "source", expand=True)
        column = layout.column(align=True)
        if settings.source == "count":
            column.prop(settings, "count")
            column.prop(settings, "seed")
        else:
            column.prop(settings, settings.source, text="", placeholder=f"The {settings.source}")
        layout.prop(settings, "controls", text="", placeholder="age=20..60 hair=bob/long")
        row = layout.row(align=True)
        row.prop(settings, "format", text="")
        row.prop(settings, "resolution", text="")
        layout.prop(settings, "render")
        layout.prop(settings, "folder", text="", placeholder="Output folder")
        if progress := batch_progress():
            row = layout.row(align=True)
            row.progress(factor=progress.done, text=progress.doing)
            row.operator("headwright.stop_batch", text="", icon="X")
        else:
            layout.operator("headwright.batch", icon="COMMUNITY")
