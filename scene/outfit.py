"""All that is too slow to follow a drag: shape keys, the eyes' bones, wrinkles and what the head wears."""

import bpy
from mathutils import Matrix

from ..inference.asset import Geometry
from ..inference.parts import part_topologies
from ..inference.pipeline import geometry
from ..inference.recipe import Recipe
from ..inference.template import load_template
from . import assets, rig, shape_keys, worn, wrinkle_nodes
from .meshes import applied_transform, has_topology, own_vertices
from .part_objects import hold_part, parts_of
from .properties import all_heads, deleted_parts

RIG = "rig"
WANTS_CONTROLS = "headwright_wants_controls"  # on a new head. One of an earlier release gets them only when asked.


def add_controls(head: bpy.types.Object, shape: Geometry, recipe: Recipe) -> None:
    """The shape keys, the wrinkles and the rig, as far as the head lacks them."""
    own = parts_of(head)
    head.pop(WANTS_CONTROLS, None)
    shape_keys.add_keys(head, {name: obj for name, obj in own.items() if name in shape.parts}, shape, recipe)
    wrinkle_nodes.add_wrinkles(head, recipe.skin_seed)
    if RIG not in own or RIG in deleted_parts(head):
        armature = rig.new_rig(f"{head.name} Rig", shape)
        hold_part(head, RIG, armature)
        armature.matrix_parent_inverse = Matrix(applied_transform(head.data).tolist())
    connect(head)


def refresh(head: bpy.types.Object, recipe: Recipe, shape: Geometry | None = None) -> bool:
    """False if it has to wait for Object Mode."""
    own = parts_of(head)
    rig.resume(head, own)
    if not all(obj.mode == "OBJECT" or obj.type == "ARMATURE" for obj in (head, *own.values())):
        return False
    if not has_topology(head.data, load_template().topology):
        return True
    shape = shape or geometry(recipe)
    if WANTS_CONTROLS in head:
        add_controls(head, shape, recipe)
        own = parts_of(head)
    meshes = {name: obj for name, obj in own.items() if name in part_topologies()}
    shape_keys.refresh_keys(head, meshes, shape, recipe)
    if RIG in own:
        rig.place_eyes(own[RIG], shape)
    for obj in assets.assets_among(own):
        assets.refit(obj, Geometry(own_vertices(head), shape.parts))
    wrinkle_nodes.refresh_wrinkles(head, recipe.skin_seed)
    if worn.dress(head, own, recipe, set(deleted_parts(head))):
        connect(head)
    return True


def follow_draft(head: bpy.types.Object, own: dict[str, bpy.types.Object], shape: Geometry | None) -> None:
    """`shape` is the new one, if that has changed."""
    worn.follow_draft(own, shape.skin if shape else None)
    if shape and RIG in own:
        rig.pause(head, (head, *own.values()), own[RIG])


def connect(head: bpy.types.Object) -> None:
    """Makes everything follow this head and its own rig. A copy's still follows the original."""
    own = parts_of(head)
    others = {hold.object for other in all_heads() if other != head for hold in other.headwright.parts} - {None}
    if shape_keys.has_keys(head):
        wrinkle_nodes.drive_wrinkles(head)
    for name, obj in {"skin": head, **own}.items():
        if name == RIG:
            _own_targets(obj, others)
            continue
        if RIG in own:
            rig.bind(obj, name, own[RIG], others)
        if obj.type == "MESH" and obj != head:
            shape_keys.drive_keys(head, obj)
        elif obj.type == "CURVES" and obj.data.surface != head:
            obj.data = obj.data.copy() if obj.data.users > 1 else obj.data
            obj.data.surface = head


def _own_targets(armature: bpy.types.Object, others: set[bpy.types.Object]) -> None:
    for constraint in (one for bone in armature.pose.bones for one in bone.constraints):
        if getattr(constraint, "target", None) in others:
            constraint.target = armature
    for curve in getattr(armature.animation_data, "drivers", ()):
        for target in (one for variable in curve.driver.variables for one in variable.targets if one.id in others):
            target.id = armature
