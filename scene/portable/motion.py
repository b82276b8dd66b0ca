"""A head's expression and pose, now or over the scene's frames, for a plain armature that has no constraints."""

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from ...inference.rig import PARENTS
from ..animation import animated_paths, animated_properties
from ..performance import animate
from ..rig import deforming

_STILL = 1e-5


@dataclass(frozen=True)
class Motion:
    frames: np.ndarray
    keys: dict[str, np.ndarray]  # (frames,)
    moves: dict[str, list[Matrix]]  # what each bone does to a point of the head at rest


def motion_of(head: bpy.types.Object, rig: bpy.types.Object | None, animation: bool) -> Motion:
    scene, keys = bpy.context.scene, head.data.shape_keys
    is_animated = any(animated_paths(owner) for owner in (keys,) if owner) or bool(rig and _has_action(rig))
    is_animated |= any(name.startswith("expression.") for name in animated_properties(head))
    now, subframe = scene.frame_current, scene.frame_subframe
    frames = np.arange(scene.frame_start, scene.frame_end + 1) if animation and is_animated else np.array([now])
    blocks, values = keys.key_blocks[1:] if keys else [], []
    bones = {name: bone for name in PARENTS if rig and (bone := rig.pose.bones.get(deforming(name)))}
    moves: dict[str, list[Matrix]] = {name: [] for name in bones}
    for frame in frames.tolist():
        if len(frames) > 1:
            scene.frame_set(frame)
        bpy.context.view_layer.update()
        values.append([0.0 if block.mute else block.value for block in blocks])
        for name, bone in bones.items():
            moves[name].append(bone.matrix @ bone.bone.matrix_local.inverted())
    if len(frames) > 1:
        scene.frame_set(now, subframe=subframe)
    return Motion(frames, dict(zip((block.name for block in blocks), np.array(values).T, strict=True)), moves)


def play_on(motion: Motion, face: bpy.types.Object, armature: bpy.types.Object, posed: bool) -> None:
    """A still head keeps its expression as the keys' values, and its pose only if `posed`."""
    keys, is_still = face.data.shape_keys, len(motion.frames) == 1
    values = {(keys.key_blocks[name].path_from_id("value"), 0): own for name, own in motion.keys.items()}
    for name, own in motion.keys.items():
        keys.key_blocks[name].value = own[0]
    curves: dict[tuple[str, int], np.ndarray] = {}
    for name, moves in motion.moves.items() if posed or not is_still else ():
        bone = armature.pose.bones[name]
        rest, above = bone.bone.matrix_local, motion.moves.get(PARENTS[name] or "", [Matrix()] * len(moves))
        poses = [
            (rest.inverted() @ parent.inverted_safe() @ own @ rest).decompose() for parent, own in zip(above, moves)
        ]
        for (_, before, _), (_, turn, _) in zip(poses, poses[1:]):  # noqa: RUF007
            turn.make_compatible(before)
        for path, track in zip(("location", "rotation_quaternion", "scale"), zip(*poses), strict=True):
            setattr(bone, path, track[0])
            curves |= {(bone.path_from_id(path), k): column for k, column in enumerate(np.array(track).T)}
    if not is_still:
        action = bpy.data.actions.new("Performance")
        for owner, own_curves in (keys, values), (armature, curves):
            if any(np.ptp(track) > _STILL for track in own_curves.values()):
                animate(owner, action, motion.frames, own_curves)


def _has_action(rig: bpy.types.Object) -> bool:
    return bool(rig.animation_data and (rig.animation_data.action or rig.animation_data.nla_tracks))
