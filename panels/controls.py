"""A sub-panel for each group of controls, made from their declaration."""

from typing import Any

import bpy

from ..inference.controls import CONTROLS, FEATURES, Control, Kind
from ..scene.properties import FOLLOWS, LOCKS, SHARES, head_of
from ..scene.status import is_editable
from .main import Sidebar, draw_lock

_IN_ANCESTRY = ("ancestry", "european_preset")


class Group(Sidebar):
    bl_parent_id = "HEADWRIGHT_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return head_of(context.object) is not None

    def draw(self, context: Any) -> None:
        head = head_of(context.object)
        column = self.layout.column(align=True)
        column.enabled = is_editable(head)
        self.draw_controls(column, head)

    def draw_controls(self, column: bpy.types.UILayout, head: bpy.types.Object) -> None:
        for control in sorted(CONTROLS.values(), key=lambda control: control.name != "hair"):
            if control.group == self.bl_label and control.name not in _IN_ANCESTRY:
                draw_slider(column.row(align=True), head, control)


class _FeatureGroup(Group):
    bl_parent_id = "HEADWRIGHT_PT_features"

    def draw_header_preset(self, context: Any) -> None:
        """The reset button also shows, on a closed panel, that something in it has been moved."""
        head = head_of(context.object)
        if head and any(getattr(head.headwright, c.name) for c in FEATURES if c.group == self.bl_label):
            self.layout.operator(
                "headwright.reset_features", text="", icon="LOOP_BACK", emboss=False
            ).group = self.bl_label


class HEADWRIGHT_PT_ancestry(Group):
    bl_label = CONTROLS["ancestry"].label

    def draw_header_preset(self, context: Any) -> None:
        head = head_of(context.object)
        self.layout.enabled = is_editable(head)
        draw_lock(self.layout, head, "ancestry")

    def draw_controls(self, column: bpy.types.UILayout, head: bpy.types.Object) -> None:
        for share in SHARES.values():
            column.prop(head.headwright, share, slider=True)
        column.separator()
        row = column.row()
        row.active = head.headwright.ancestry_european > 0
        row.prop(head.headwright, "european_preset", text=CONTROLS["european_preset"].label)


class HEADWRIGHT_PT_accessories(Group):
    bl_label = "Accessories"

    def draw_controls(self, column: bpy.types.UILayout, head: bpy.types.Object) -> None:
        Group.draw_controls(self, column, head)
        column.separator()
        column.operator("headwright.add_asset", icon="IMPORT")


class HEADWRIGHT_PT_features(Group):
    bl_label = "Features"

    def draw_controls(self, column: bpy.types.UILayout, head: bpy.types.Object) -> None:
        column.operator("headwright.reset_features", icon="LOOP_BACK")


def draw_slider(row: bpy.types.UILayout, head: bpy.types.Object, control: Control) -> None:
    row.prop(head.headwright, control.name, text=control.label, slider=control.kind is Kind.NUMBER)
    if control.name in LOCKS:
        draw_lock(row, head, control.name)
    if follow := FOLLOWS.get(control.name):
        row.prop(head.headwright, follow, text="", icon="LINKED" if getattr(head.headwright, follow) else "UNLINKED")


def group_panel(base: type, group: str, **attributes: Any) -> type:
    return type(
        f"HEADWRIGHT_PT_{group.lower().replace(' ', '_').replace('-', '')}", (base,), {"bl_label": group, **attributes}
    )


PERSON_PANELS = (
    group_panel(Group, "Person", bl_options=set()),
    HEADWRIGHT_PT_ancestry,
    *(group_panel(Group, group) for group in ("Skin", "Hair", "Eyes and Teeth", "Make-up")),
    HEADWRIGHT_PT_accessories,
)
SHAPE_PANELS = (
    HEADWRIGHT_PT_features,
    *(group_panel(_FeatureGroup, group) for group in dict.fromkeys(control.group for control in FEATURES)),
    group_panel(Group, "Seeds"),
)
