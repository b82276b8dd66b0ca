"""Expressions, their keyframes, and a Live Link Face take."""

from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from ..inference.expressions.names import MIXES
from ..scene.expression import set_expression, shape_keys_of
from ..scene.status import is_linked
from .base import OnEditableHead, OnHead, active_head, select_only


class OnFace(OnHead):
    """These work in any mode, Pose Mode above all."""

    @classmethod
    def objection(cls, head: bpy.types.Object) -> str:
        if is_linked(head):
            return super().objection(head)
        return "" if shape_keys_of(head) else "press Add Expressions and Rig first"


class HEADWRIGHT_OT_add_controls(OnEditableHead):
    bl_idname = "headwright.add_controls"
    bl_label = "Add Expressions and Rig"
    bl_description = "Give this head the 52 ARKit shape keys and bones for neck, head, jaw and eyes"

    def run(self, context: Any) -> None:
        from ..scene.sync import add_controls

        add_controls(active_head(context))


class HEADWRIGHT_OT_reset_expression(OnFace):
    bl_idname = "headwright.reset_expression"
    bl_label = "Neutral"
    bl_description = "Put every expression slider and ARKit shape key back to 0. Keyframes stay"

    def run(self, context: Any) -> None:
        set_expression(active_head(context))


class HEADWRIGHT_OT_key_expression(OnFace):
    bl_idname = "headwright.key_expression"
    bl_label = "Keyframe"
    bl_description = "Keyframe the emotions, action units and visemes on this frame"

    def run(self, context: Any) -> None:
        head = active_head(context)
        for name, mix in MIXES.items():
            head.keyframe_insert(f"headwright.expression.{name}", group=mix.group)


class HEADWRIGHT_OT_pose(OnFace):
    bl_idname = "headwright.pose"
    bl_label = "Pose"
    bl_description = "Show the bones of neck, head and jaw and the eyes' target in Pose Mode, or go back to the head"

    @classmethod
    def objection(cls, head: bpy.types.Object) -> str:
        rig = getattr(head.headwright.parts.get("rig"), "object", None)
        return super().objection(head) or ("" if rig and rig.visible_get() else "its rig is hidden or deleted")

    def run(self, context: Any) -> None:
        head = active_head(context)
        rig = head.headwright.parts["rig"].object
        rig.show_in_front = is_entering = rig.mode != "POSE"
        bpy.ops.object.mode_set(mode="OBJECT")
        select_only(context, rig if is_entering else head)
        if is_entering:
            bpy.ops.object.mode_set(mode="POSE")


class HEADWRIGHT_OT_import_live_link(OnFace, ImportHelper):
    bl_idname = "headwright.import_live_link"
    bl_label = "Import Live Link Face"
    bl_description = "Animate the head with a take that the Live Link Face app has saved as a CSV file"

    filter_glob: bpy.props.StringProperty(default="*.csv", options={"HIDDEN"})  # type: ignore[valid-type]
    head_motion: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Head Motion", description="Also turn the neck and the head", default=True
    )

    def run(self, context: Any) -> None:
        from ..scene.performance import import_live_link

        action = import_live_link(active_head(context), bpy.path.abspath(self.filepath), head_motion=self.head_motion)
        self.report({"INFO"}, f"Made the action {action.name}, to frame {action.frame_range[1]:.0f}")


CLASSES = (
    HEADWRIGHT_OT_add_controls,
    HEADWRIGHT_OT_reset_expression,
    HEADWRIGHT_OT_key_expression,
    HEADWRIGHT_OT_pose,
    HEADWRIGHT_OT_import_live_link,
)
