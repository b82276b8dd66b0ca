"""Meshes that follow the sliders and keep what the artist has sculpted.

Each mesh holds the generated vertices in a hidden attribute. Whatever the artist has made of them
is the difference from that attribute, and it rides along, on the mesh and on every shape key.
"""

from typing import Any

import bpy
import numpy as np

from ..inference.asset import Floats, Ints, Topology

_GENERATED = ".headwright_generated"


def new_mesh(name: str, vertices: Floats, topology: Topology) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(topology.faces.size)
    mesh.polygons.add(len(topology.faces))
    mesh.polygons.foreach_set("loop_start", np.arange(0, topology.faces.size, 4, dtype=np.int32))
    mesh.attributes[".corner_vert"].data.foreach_set("value", topology.faces.astype(np.int32).ravel())
    _write(mesh.attributes["position"].data, "vector", vertices)
    _write(mesh.attributes.new(_GENERATED, "FLOAT_VECTOR", "POINT").data, "vector", vertices)
    mesh.update(calc_edges=True)
    _write(mesh.uv_layers.new(name="UVMap").uv, "vector", topology.uv)
    mesh.shade_smooth()
    return mesh


def has_topology(mesh: bpy.types.Mesh, topology: Topology) -> bool:
    """Whether the vertices still mean what they did, so that the mesh can follow."""
    attributes = mesh.attributes
    if len(mesh.loops) != topology.faces.size or _GENERATED not in attributes:
        return False
    corners = np.empty(topology.faces.size, np.int32)
    attributes[".corner_vert"].data.foreach_get("value", corners)
    return len(mesh.vertices) == corners.max() + 1 and _same(corners, topology.faces.astype(np.int32, copy=False))


def move_vertices(obj: bpy.types.Object, vertices: Floats) -> None:
    """Takes the mesh to newly generated (N, 3) `vertices`, with the artist's offsets on top."""
    old = _read(obj.data.attributes[_GENERATED].data, "vector")
    if _same(old, vertices):
        return
    mesh = own_mesh(obj)
    attributes = mesh.attributes
    positions = attributes["position"].data
    current = _read(positions, "vector")
    if mesh.shape_keys is None and _same(current, old):
        _write(positions, "vector", vertices)
    else:
        applied = _linear_part(old, current) if _is_transformed(old, current) else None
        before, after = (old, vertices) if applied is None else (old @ applied, vertices @ applied)
        _write(positions, "vector", current - before + after)
        for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
            _write(key.points, "co", _read(key.points, "co") - before + after)
    _write(attributes[_GENERATED].data, "vector", vertices)
    mesh.update()


def applied_transform(mesh: bpy.types.Mesh) -> Floats:
    """The (4, 4) matrix that takes generated positions to the mesh's own."""
    matrix, attributes = np.eye(4, dtype=np.float32), mesh.attributes
    if _GENERATED in attributes and not mesh.is_editmode:
        generated, current = (_read(attributes[name].data, "vector") for name in (_GENERATED, "position"))
        if _is_transformed(generated, current):
            linear = _linear_part(generated, current)
            matrix[:3, :3], matrix[:3, 3] = linear.T, (current - generated @ linear).mean(axis=0, dtype=np.float64)
    return matrix


def own_mesh(obj: bpy.types.Object) -> bpy.types.Mesh:
    """The object's mesh, copied first if a linked duplicate shares it."""
    if is_shared(obj.data):
        obj.data = obj.data.copy()
    return obj.data


def is_shared(data: bpy.types.ID) -> bool:
    return data.users - data.use_fake_user - data.use_extra_user > 1


def _is_transformed(generated: Floats, current: Floats) -> bool:
    """With no vertex left in place, the artist has applied a transform or moved the origin."""
    return not (current == generated).all(axis=1).any()


def _linear_part(source: Floats, target: Floats) -> Floats:
    """The (3, 3) matrix that best takes row vectors between points of `source` to those of `target`."""
    centred = [points - points.mean(axis=0, dtype=np.float64) for points in (source, target)]
    return np.linalg.lstsq(centred[0], centred[1], rcond=None)[0].astype(np.float32)


def _same(one: Floats | Ints, other: Floats | Ints) -> bool:
    return one.tobytes() == other.tobytes()  # quicker than numpy's comparison, and this runs 30 times a tick


def _read(collection: Any, name: str) -> Floats:
    values = np.empty((len(collection), 3), np.float32)
    collection.foreach_get(name, values.ravel())
    return values


def _write(collection: Any, name: str, values: Any) -> None:
    collection.foreach_set(name, np.asarray(values, np.float32).ravel())
