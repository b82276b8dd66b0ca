"""Which of a head's or a material's controls are keyframed or driven."""

from collections.abc import Iterator
from typing import Any

import bpy

_PREFIX = "headwright."


def animated_properties(owner: bpy.types.ID) -> set[str]:
    """The names in `owner.headwright` that an action, an NLA strip or a driver sets."""
    return {path.removeprefix(_PREFIX) for path in animated_paths(owner) if path.startswith(_PREFIX)}


def animated_paths(owner: bpy.types.ID) -> set[str]:
    data = owner.animation_data
    if data is None:
        return set()
    users = [data, *(strip for track in data.nla_tracks for strip in _leaves(track.strips))]
    curves = [*data.drivers, *(curve for user in users for curve in _curves(user.action, user.action_slot))]
    return {curve.data_path for curve in curves if not curve.mute}


def _leaves(strips: Any) -> Iterator[bpy.types.NlaStrip]:
    for strip in strips:
        yield from _leaves(strip.strips) if strip.type == "META" else (strip,)


def _curves(action: bpy.types.Action | None, slot: Any) -> list[bpy.types.FCurve]:
    if action is None or slot is None:
        return []
    bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips)
    return [curve for bag in bags if bag for curve in bag.fcurves]
