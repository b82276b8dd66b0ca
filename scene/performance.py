"""Keyframes on a head's shape keys and its rig, from a Live Link Face take or a clip."""

import os
from collections.abc import Mapping
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler

from ..inference.errors import HeadwrightError
from ..inference.expressions.live_link import HEAD_TURNS, Take, read_take
from .expression import set_expression, shape_keys_of
from .outfit import RIG
from .part_objects import parts_of
from .rig import LOOK


def import_live_link(
    head: bpy.types.Object, path: str | os.PathLike[str], start: int | None = None, head_motion: bool = True
) -> bpy.types.Action:
    """Gives the head a new action from a Live Link Face CSV, in real time from frame `start`, or the scene's first.

    An action that it had is kept in the file. The scene's range grows to hold the take.
    """
    return perform(head, read_take(path), Path(path).stem, start, head_motion)


def perform(
    head: bpy.types.Object, take: Take, label: str = "Performance", start: int | None = None, head_motion: bool = True
) -> bpy.types.Action:
    """The same for any take, such as a clip's."""
    scene = bpy.context.scene
    set_expression(head)
    frames = (scene.frame_start if start is None else start) + take.seconds * scene.render.fps / scene.render.fps_base
    if frames[-1] > 1_000_000:
        raise HeadwrightError(f"the take lasts {take.seconds[-1] / 3600:.1f} hours, which is more than a scene holds")
    action, keys = bpy.data.actions.new(label), shape_keys_of(head)
    curves = {
        (keys[name].path_from_id("value"), 0): take.values[name].clip(0, 1) for name in keys if name in take.values
    }
    animate(head.data.shape_keys, action, frames, curves)
    if rig := parts_of(head).get(RIG):
        rig[LOOK] = 0.0  # the take's own keys turn the eyes
        rig.update_tag()
        if head_motion and all(name in take.values for name in HEAD_TURNS):
            animate(rig, action, frames, _turns(rig, *(take.values[name] for name in HEAD_TURNS)))
    scene.frame_end = max(scene.frame_end, int(np.ceil(frames[-1])))
    return action


def _turns(
    rig: bpy.types.Object, yaw: np.ndarray, pitch: np.ndarray, roll: np.ndarray
) -> dict[tuple[str, int], np.ndarray]:
    """Radians, shared between neck and head. Both bones have X to the side, Y up and Z ahead."""
    curves: dict[tuple[str, int], np.ndarray] = {}
    for name, share in ("neck", 0.35), ("head", 0.65):
        if bone := rig.pose.bones.get(name):
            bone.rotation_mode = "QUATERNION"
            turns = np.array([Euler(angles, "ZXY").to_quaternion() for angles in share * np.c_[-pitch, yaw, -roll]])
            curves |= {(bone.path_from_id("rotation_quaternion"), k): turns[:, k] for k in range(4)}
    return curves


def animate(
    owner: bpy.types.ID, action: bpy.types.Action, frames: np.ndarray, curves: Mapping[tuple[str, int], np.ndarray]
) -> None:
    data = owner.animation_data_create()
    if data.action:
        data.action.use_fake_user = True
    data.action = action
    data.action_slot = action.slots.new(owner.id_type, owner.name)
    for (path, index), values in curves.items():
        points = action.fcurve_ensure_for_datablock(owner, path, index=index).keyframe_points
        points.add(len(frames))
        points.foreach_set("co", np.c_[frames, values].astype(np.float32).ravel())
        points.foreach_set("interpolation", np.ones(len(frames), np.int32))  # linear
        points.handles_recalc()
