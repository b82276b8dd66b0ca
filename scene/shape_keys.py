"""The ARKit shape keys on a head's meshes. The skin's values drive the parts'."""

import json

import bpy
import numpy as np

from ..inference.asset import Floats, Geometry
from ..inference.expressions.keys import shape_keys
from ..inference.recipe import Recipe
from .meshes import (
    KEYED,
    applied_transform,
    generated_mark,
    own_mesh,
    read_points,
    settle_keys,
    track_keys,
    write_points,
)

_SAME = 2e-5  # metres by which a key's mark may drift through rounding


def has_keys(head: bpy.types.Object) -> bool:
    return KEYED in head.data and head.data.shape_keys is not None


def add_keys(head: bpy.types.Object, parts: dict[str, bpy.types.Object], shape: Geometry, recipe: Recipe) -> None:
    """To those of the meshes that have none yet. A key of the artist's own that has one of the names stays."""
    keys = shape_keys(shape, recipe)
    for name, obj in {"skin": head, **parts}.items():
        if name not in keys or (KEYED in obj.data and obj.data.shape_keys):
            continue
        mesh, marks = own_mesh(obj), {}
        if mesh.shape_keys is None:
            obj.shape_key_add(name="Basis", from_mix=False)
        basis, linear = read_points(mesh.shape_keys.reference_key.points), applied_transform(mesh)[:3, :3].T
        for key, offsets in keys[name].items():
            if key not in mesh.shape_keys.key_blocks:
                block = obj.shape_key_add(name=key, from_mix=False)
                block.value, marks[key] = 0.0, _mark(offsets)
                write_points(block.points, basis + offsets @ linear)
        track_keys(mesh, marks)


def refresh_keys(head: bpy.types.Object, parts: dict[str, bpy.types.Object], shape: Geometry, recipe: Recipe) -> None:
    """Makes the keys those of this shape. One that the artist has sculpted only rides along."""
    keys = None
    for name, obj in {"skin": head, **parts}.items():
        if not is_stale(obj):
            continue
        mesh, keys = own_mesh(obj), keys or shape_keys(shape, recipe)
        settle_keys(mesh)
        blocks, marks = mesh.shape_keys.key_blocks, mesh[KEYED]["marks"].to_dict()
        basis, linear = read_points(mesh.shape_keys.reference_key.points), applied_transform(mesh)[:3, :3].T
        unturned = np.linalg.inv(linear)
        for key in marks.keys() & set(blocks.keys()):
            if abs(_mark((read_points(blocks[key].points) - basis) @ unturned) - marks[key]) < _SAME:
                write_points(blocks[key].points, basis + keys[name][key] @ linear)
                marks[key] = _mark(keys[name][key])
        track_keys(mesh, marks)
        mesh.update()


def is_stale(obj: bpy.types.Object) -> bool:
    mesh = obj.data
    return KEYED in mesh and mesh.shape_keys is not None and mesh[KEYED]["for"] != generated_mark(mesh)


def active_keys(head: bpy.types.Object) -> frozenset[str]:
    if head.data.shape_keys is None:
        return frozenset()
    blocks = head.data.shape_keys.key_blocks
    values = np.zeros(len(blocks), np.float32)
    blocks.foreach_get("value", values)
    return frozenset(blocks[int(number)].name for number in np.flatnonzero(values[1:]) + 1)


def drive_keys(head: bpy.types.Object, part: bpy.types.Object) -> None:
    """Also for a copy, whose drivers still read the original."""
    keys = part.data.shape_keys
    if keys is None or KEYED not in part.data or not has_keys(head):
        return
    drivers = keys.animation_data.drivers if keys.animation_data else ()
    if drivers and drivers[0].driver.variables[0].targets[0].id == head:
        return
    keys = own_mesh(part).shape_keys
    for name in (name for name in part.data[KEYED]["marks"] if name in keys.key_blocks):
        keys.key_blocks[name].driver_remove("value")
        drive(keys.key_blocks[name].driver_add("value"), head, {name: 1.0})


def drive(curve: bpy.types.FCurve, head: bpy.types.Object, shares: dict[str, float]) -> None:
    """By a sum of the head's keys. It is plain arithmetic, which Blender evaluates with scripts turned off."""
    for name in shares:
        variable = curve.driver.variables.new()
        variable.name, target = name, variable.targets[0]
        target.id, target.data_path = head, f"data.shape_keys.key_blocks[{json.dumps(name)}].value"
        target.use_fallback_value = True
    curve.driver.type = "SUM" if set(shares.values()) == {1.0} else "SCRIPTED"
    curve.driver.expression = " + ".join(f"{share} * {name}" for name, share in shares.items())


def _mark(offsets: Floats) -> float:
    """One number that any sculpting changes."""
    return float(np.dot(offsets.ravel(), np.cos(np.arange(offsets.size, dtype=np.float32))))
