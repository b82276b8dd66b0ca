"""What leaves Blender: the maps with their final size and relief, and the exports."""

from typing import Any

from ..inference.map_choices import RELIEFS
from ..inference.portable.choices import FORMATS
from ..operators.maps import SIZES
from ..scene.map_records import is_final, resolution_of
from ..scene.properties import head_of
from ..scene.relief import relief_of
from ..scene.status import job_progress
from .controls import Group
from .main import Sidebar
from .status import draw_message


class HEADWRIGHT_PT_maps(Sidebar):
    bl_label = "Finalise"
    bl_parent_id = "HEADWRIGHT_PT_main"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return head_of(context.object) is not None

    def draw(self, context: Any) -> None:
        layout, head = self.layout, head_of(context.object)
        final = str(resolution_of(head))
        row = layout.row(align=True)
        if progress := job_progress():
            row.progress(factor=progress.done, text=progress.doing)
        else:
            for size, label in SIZES.items():
                row.operator("headwright.finalise", text=label, depress=size == final).resolution = size
            if final != "1024" and not is_final(head):
                message = f"edits show at 1K. Rendering and saving make {SIZES[final]} again"
                button = draw_message(layout, context, message, "INFO")
                button.operator("headwright.finalise", text=f"Make {SIZES[final]} Now").resolution = final
        row = layout.row(align=True)
        for name in RELIEFS:
            row.operator("headwright.relief", text=name.title(), depress=name == relief_of(head)).method = name
        layout.operator("headwright.save_maps", icon="EXPORT")


class HEADWRIGHT_PT_export(Group):
    bl_label = "Export"

    def draw(self, context: Any) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind in FORMATS:
            text = "MakeHuman" if kind == "target" else kind.upper()
            grid.operator("headwright.export", text=text, icon="EXPORT").format = kind
