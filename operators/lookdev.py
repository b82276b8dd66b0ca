"""Set Up Lookdev and Remove Lookdev."""

from typing import Any

import bpy

from ..scene.lookdev_presets import LIGHTING
from .base import OnHead, Reporting, active_head, viewport


class HEADWRIGHT_OT_lookdev(OnHead):
    bl_idname = "headwright.lookdev"
    bl_label = "Set Up Lookdev"
    bl_options = {"REGISTER", "UNDO"}
    edits = False

    lighting: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Lighting", items=[(name, preset.label, preset.tooltip) for name, preset in LIGHTING.items()]
    )
    turntable: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Turntable", description="Go once round the head over the scene's frames"
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Put a portrait camera and lights around the head. {LIGHTING[properties.lighting].tooltip}"

    def run(self, context: Any) -> None:
        from ..scene.lookdev import set_up_lookdev

        set_up_lookdev(context.scene, active_head(context), self.lighting, self.turntable)
        if view := viewport(context):
            view.region_3d.view_perspective = "CAMERA"
            view.shading.use_scene_lights = view.shading.use_scene_world = True
            if view.shading.type != "RENDERED":
                view.shading.type = "MATERIAL"


class HEADWRIGHT_OT_remove_lookdev(Reporting):
    bl_idname = "headwright.remove_lookdev"
    bl_label = "Remove Lookdev"
    bl_description = "Take the portrait camera and lights away, and give the scene back its own camera and world"

    @classmethod
    def poll(cls, context: Any) -> bool:
        from ..scene.lookdev import has_lookdev

        cls.poll_message_set("This scene has no lookdev")
        return has_lookdev(context.scene)

    def run(self, context: Any) -> None:
        from ..scene.lookdev import remove_lookdev

        remove_lookdev(context.scene)
        if view := viewport(context):
            view.region_3d.view_perspective = "PERSP"
            view.shading.use_scene_lights = view.shading.use_scene_world = False


CLASSES = (HEADWRIGHT_OT_lookdev, HEADWRIGHT_OT_remove_lookdev)
