"""The armature of a head, with a target for the eyes.

A bone's rest position can change only in Edit Mode, which a render cannot enter. So each eye's control hangs between
two hidden bones, whose poses carry it to the ball's centre and the ball back again.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping

import bpy
import numpy as np

from ..inference.asset import Floats, Geometry
from ..inference.rig import BALLS, PARENTS, Weights, ball_centre, bone_weights, joints
from .meshes import own_mesh

LOOK = "look_at"  # the target's bone, and the rig's property that says how far the eyes follow it
_LOOK_DISTANCE, _WIDEST_GAZE = 0.35, 0.6  # metres, radians
_PAUSED = "headwright_paused"  # on a head: the modifiers that a drag has turned off
_WEIGHT_STEPS = 128
Bones = Mapping[str, tuple[Floats, Floats, str | None]]  # head, tail and parent


def new_armature(name: str, bones: Bones) -> bpy.types.Object:
    """In no collection. Parents come before their children."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    with _edit_mode(rig):
        for bone, (head, tail, parent) in bones.items():
            edited = rig.data.edit_bones.new(bone)
            edited.head, edited.tail, edited.parent = head, tail, parent and rig.data.edit_bones[parent]
    rig.data.display_type = "STICK"
    return rig


def new_rig(name: str, shape: Geometry) -> bpy.types.Object:
    places = joints(shape)
    bones = {bone: (*places[bone], parent) for bone, parent in PARENTS.items() if bone not in BALLS}

    def marker(at: Floats, parent: str, size: float = 0.01) -> tuple[Floats, Floats, str]:
        return at, at + np.array([0, size, 0], np.float32), parent  # along +Y, so that its axes are the head's

    ahead = np.array([0, -_LOOK_DISTANCE, 0], np.float32)
    bones[LOOK] = marker((places["eye.L"][0] + places["eye.R"][0]) / 2 + ahead, "root", 0.03)
    for eye in BALLS:
        centre = places[eye][0]
        bones |= {_helper(eye, "socket"): marker(centre, "head"), eye: (*places[eye], _helper(eye, "socket"))}
        bones |= {_helper(eye, "ball"): marker(centre, eye), _helper(eye, "target"): marker(centre + ahead, LOOK)}
    rig = new_armature(name, bones)
    helpers = rig.data.collections.new("Mechanism")
    helpers.is_visible, rig[LOOK], rig.show_in_front = False, 1.0, False
    rig.id_properties_ui(LOOK).update(min=0.0, max=1.0, description="How far the eyes follow their target")
    moving = set(map(deforming, PARENTS))
    for bone in rig.data.bones:
        bone.use_deform = bone.name in moving
        if bone.name not in (*PARENTS, LOOK):
            helpers.assign(bone)
            rig.pose.bones[bone.name].lock_location = True, True, True
    for eye in BALLS:
        _aim(rig, eye)
    return rig


def place_eyes(rig: bpy.types.Object, shape: Geometry) -> None:
    for eye, ball in BALLS.items():
        helpers = [rig.pose.bones.get(_helper(eye, kind)) for kind in ("socket", "target", "ball")]
        if all(helpers):
            offset = ball_centre(shape.parts[ball]) - helpers[0].bone.head_local
            for bone, sign in zip(helpers, (1, 1, -1), strict=True):
                if np.abs(sign * offset - bone.location).max() > 1e-7:
                    bone.location = sign * offset


def bind(obj: bpy.types.Object, name: str, rig: bpy.types.Object, earlier: set[bpy.types.Object]) -> None:
    """`name` is "skin", a part, or something that is worn. What follows one of the `earlier` rigs changes over."""
    if name == "facial_hair":  # it follows the skin
        return
    if name not in bone_weights():
        own = next((one for one in obj.constraints if one.type == "ARMATURE"), None) or obj.constraints.new("ARMATURE")
        target = own.targets[0] if own.targets else own.targets.new()
        if target.target is None or target.target in earlier:
            target.target, target.subtarget = rig, "head"
        return
    own = next((one for one in obj.modifiers if one.type == "ARMATURE" and one.object in (None, rig, *earlier)), None)
    if own is None:
        if any(one.type == "ARMATURE" for one in obj.modifiers):  # the artist's own rig has taken over
            return
        own_mesh(obj)
        set_weights(obj, {deforming(bone): weights for bone, weights in bone_weights()[name].items()})
        own = obj.modifiers.new("Armature", "ARMATURE")
        obj.modifiers.move(len(obj.modifiers) - 1, 0)
    if own.object != rig:
        own.object = rig


def pause(head: bpy.types.Object, meshes: Iterable[bpy.types.Object], rig: bpy.types.Object) -> None:
    """For a drag. A rig at rest changes nothing, and would still take a fifth of each tick."""
    if _PAUSED in head or (rig.animation_data and rig.animation_data.action):
        return
    moves = (bone.matrix @ bone.bone.matrix_local.inverted() for bone in rig.pose.bones if bone.bone.use_deform)
    is_at_rest = all(np.allclose(move, np.eye(4), atol=1e-4) for move in moves)
    own = [(obj, one) for obj in meshes for one in obj.modifiers if one.type == "ARMATURE" and one.object == rig]
    head[_PAUSED] = {obj.headwright.part or "skin": one.name for obj, one in own if one.show_viewport and is_at_rest}
    for _, modifier in own if is_at_rest else ():
        modifier.show_viewport = False


def resume(head: bpy.types.Object, parts: Mapping[str, bpy.types.Object]) -> None:
    if _PAUSED in head:
        for name, label in head.pop(_PAUSED).items():
            if (obj := {"skin": head, **parts}.get(name)) and label in obj.modifiers:
                obj.modifiers[label].show_viewport = True


def set_weights(obj: bpy.types.Object, weights: Weights) -> None:
    for bone, values in weights.items():
        group = obj.vertex_groups.get(bone) or obj.vertex_groups.new(name=bone)
        levels = np.rint(values * _WEIGHT_STEPS)
        for level in np.unique(levels[levels > 0]):
            group.add(np.flatnonzero(levels == level).tolist(), level / _WEIGHT_STEPS, "REPLACE")


def _helper(eye: str, kind: str) -> str:
    return eye.replace(".", f"_{kind}.")


def deforming(bone: str) -> str:
    """The bone whose vertex group does the work of this one."""
    return _helper(bone, "ball") if bone in BALLS else bone


def _aim(rig: bpy.types.Object, eye: str) -> None:
    track, limit = map(rig.pose.bones[eye].constraints.new, ("DAMPED_TRACK", "LIMIT_ROTATION"))
    track.target, track.subtarget, limit.owner_space = rig, _helper(eye, "target"), "LOCAL"
    for axis in "xz":
        for setting, value in ("use_limit", True), ("min", -_WIDEST_GAZE), ("max", _WIDEST_GAZE):
            setattr(limit, f"{setting}_{axis}", value)
    driver = track.driver_add("influence").driver
    target = driver.variables.new().targets[0]
    driver.type, target.id, target.data_path = "SUM", rig, f'["{LOOK}"]'


@contextlib.contextmanager
def _edit_mode(rig: bpy.types.Object) -> Iterator[None]:
    """In a scene of its own, so that the artist's mode and selection stay."""
    scene = bpy.data.scenes.new("Headwright Rig")
    try:
        scene.collection.objects.link(rig)
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = rig
        with bpy.context.temp_override(scene=scene, view_layer=layer, active_object=rig, object=rig, edit_object=None):
            bpy.ops.object.mode_set(mode="EDIT")
        try:
            yield
        finally:
            with bpy.context.temp_override(
                scene=scene, view_layer=layer, active_object=rig, object=rig, edit_object=rig
            ):
                bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.scenes.remove(scene)
