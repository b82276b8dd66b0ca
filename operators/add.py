"""Add Head."""

import math
from typing import Any

import bpy
from mathutils import Euler, Vector

from ..inference.controls import MAX_SEED
from ..scene.properties import all_heads
from .base import Reporting, select_only, viewport


class HEADWRIGHT_OT_add_head(Reporting):
    bl_idname = "headwright.add_head"
    bl_label = "Add Head"
    bl_description = "Add a human head at the 3D cursor, to shape with the sliders in the Headwright tab"

    seed: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Seed",
        description="Picks the person. Left out, it is the lowest seed that no head in the file has",
        min=0,
        max=MAX_SEED,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Any) -> None:
        from ..inference.recipe import Recipe

        taken = {head.headwright.seed for head in all_heads()}
        unused = min(set(range(len(taken) + 1)) - taken)
        add_and_select(context, Recipe(seed=self.seed if self.properties.is_property_set("seed") else unused))


def add_and_select(context: Any, recipe: Any) -> bpy.types.Object:
    from ..scene.head import add_head

    head = add_head(recipe)
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    select_only(context, head)
    view = viewport(context)
    if view and view.local_view:
        for obj in (head, *head.children):
            obj.local_view_set(view, True)
    if view and len(all_heads()) == 1:
        _show_first_head(view, head)
    return head


def _show_first_head(view: bpy.types.SpaceView3D, head: bpy.types.Object) -> None:
    """In a new file a head of real size is a gray speck inside the default cube."""
    if view.region_3d.view_perspective != "CAMERA":
        view.region_3d.view_rotation = Euler((math.radians(86), 0.0, math.radians(20))).to_quaternion()
        low, high = (head.matrix_world @ Vector(head.bound_box[corner]) for corner in (0, 6))
        view.region_3d.view_location, view.region_3d.view_distance = (low + high) / 2, 1.3 * (high - low).length
    if view.shading.type == "SOLID":
        view.shading.type = "MATERIAL"


def draw_menu_item(menu: bpy.types.Menu, context: Any) -> None:
    menu.layout.operator(HEADWRIGHT_OT_add_head.bl_idname, text="Head", icon="USER")
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator("headwright.from_photo", text="Head from Photo...", icon="IMAGE_DATA")
    menu.layout.operator("headwright.from_video", text="Head from Video...", icon="FILE_MOVIE")


CLASSES = (HEADWRIGHT_OT_add_head,)
