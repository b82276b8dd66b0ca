"""The Expression panel, and a sub-panel for action units and for visemes."""

from typing import Any

import bpy

from ..inference.expressions.names import MIXES
from ..operators.base import active_head
from ..scene.expression import shape_keys_of
from ..scene.status import is_linked
from .controls import Group, group_panel


class _Mixes(Group):
    bl_parent_id = "HEADWRIGHT_PT_expression"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and active_head(context).data.shape_keys is not None

    def draw(self, context: Any) -> None:
        _draw_mixes(self.layout, active_head(context), self.bl_label)


class HEADWRIGHT_PT_expression(Group):
    bl_label = "Expression"

    def draw(self, context: Any) -> None:
        layout, head = self.layout, active_head(context)
        rig = head.headwright.parts.get("rig")
        if not shape_keys_of(head):
            layout.operator("headwright.add_controls", icon="ARMATURE_DATA")
            return
        _draw_mixes(layout, head, "Emotions")
        row = layout.row(align=True)
        row.operator("headwright.reset_expression", icon="LOOP_BACK")
        row.operator("headwright.key_expression", icon="KEY_HLT")
        if rig and rig.object and "look_at" in rig.object:
            layout.operator("headwright.pose", icon="POSE_HLT", depress=rig.object.mode == "POSE")
            layout.prop(rig.object, '["look_at"]', text="Eyes Follow Target", slider=True)
        layout.operator("headwright.import_live_link", icon="IMPORT")


def _draw_mixes(layout: bpy.types.UILayout, head: bpy.types.Object, group: str) -> None:
    grid = layout.grid_flow(row_major=True, columns=1 + (group == "Visemes"), even_columns=True, align=True)
    grid.enabled = not is_linked(head)
    for name, mix in MIXES.items():
        if mix.group == group:
            grid.prop(head.headwright.expression, name, slider=True)


PANELS = (HEADWRIGHT_PT_expression, *(group_panel(_Mixes, group) for group in ("Action Units", "Visemes")))
