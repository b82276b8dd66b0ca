"""Meshes that follow the sliders and keep what the artist has sculpted.

Each mesh holds the generated vertices in a hidden attribute. Whatever the artist has made of them
is the difference from that attribute, and it rides along, on the mesh and on every shape key.
"""

import zlib
from typing import Any

import bpy
import numpy as np

from ..inference.asset import Floats, Ints, Topology

KEYED = "headwright_keys"  # on a mesh: which of its shape keys are ours, and whether they are up to date
_GENERATED = ".headwright_generated"
_WAITING = ".headwright_waiting"  # the generated vertices that the waiting keys belong to


def new_mesh(name: str, vertices: Floats, topology: Topology) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(topology.faces.size)
    mesh.polygons.add(len(topology.faces))
    mesh.polygons.foreach_set("loop_start", np.arange(0, topology.faces.size, 4, dtype=np.int32))
    mesh.attributes[".corner_vert"].data.foreach_set("value", topology.faces.astype(np.int32).ravel())
    write_points(mesh.attributes["position"].data, vertices, "vector")
    mark_generated(mesh)
    mesh.update(calc_edges=True)
    write_points(mesh.uv_layers.new(name="UVMap").uv, topology.uv, "vector")
    mesh.shade_smooth()
    return mesh


def mark_generated(mesh: bpy.types.Mesh) -> None:
    vertices = read_points(mesh.attributes["position"].data, "vector")
    write_points(mesh.attributes.new(_GENERATED, "FLOAT_VECTOR", "POINT").data, vertices, "vector")


def own_vertices(obj: bpy.types.Object) -> Floats:
    """With the artist's sculpting, and without a transform that has been applied."""
    back = np.linalg.inv(applied_transform(obj.data))
    return read_points(obj.data.attributes["position"].data, "vector") @ back[:3, :3].T + back[:3, 3]


def has_topology(mesh: bpy.types.Mesh, topology: Topology) -> bool:
    """Whether the vertices still mean what they did, so that the mesh can follow."""
    attributes = mesh.attributes
    if len(mesh.loops) != topology.faces.size or _GENERATED not in attributes:
        return False
    corners = np.empty(topology.faces.size, np.int32)
    attributes[".corner_vert"].data.foreach_get("value", corners)
    return len(mesh.vertices) == corners.max() + 1 and _same(corners, topology.faces.astype(np.int32, copy=False))


def move_vertices(obj: bpy.types.Object, vertices: Floats, active: frozenset[str] = frozenset()) -> None:
    """Takes the mesh to newly generated (N, 3) `vertices`, with the artist's offsets on top.

    Tracked shape keys that are not `active` do not show, so they wait for `settle_keys`.
    """
    old = read_points(obj.data.attributes[_GENERATED].data, "vector")
    if _same(old, vertices):
        return
    mesh = own_mesh(obj)
    attributes, keys = mesh.attributes, _keys_to_move(mesh, active)
    positions = attributes["position"].data
    current = read_points(positions, "vector")
    if _same(current, old):
        change, moved = vertices - old, vertices
    else:
        change = (vertices - old) @ _linear_part(old, current) if _is_transformed(old, current) else vertices - old
        moved = current + change
    write_points(positions, moved, "vector")
    for key in keys:
        points = read_points(key.points)
        write_points(key.points, moved if _same(points, current) else points + change)
    write_points(attributes[_GENERATED].data, vertices, "vector")
    mesh.update()


def track_keys(mesh: bpy.types.Mesh, marks: dict[str, float]) -> None:
    """Records that the shape keys with these names are right for the mesh as it is."""
    generated = read_points(mesh.attributes[_GENERATED].data, "vector")
    write_points(
        (mesh.attributes.get(_WAITING) or mesh.attributes.new(_WAITING, "FLOAT_VECTOR", "POINT")).data,
        generated,
        "vector",
    )
    mesh[KEYED] = {"marks": marks, "for": generated_mark(mesh), "active": ""}


def settle_keys(mesh: bpy.types.Mesh) -> None:
    """Moves the keys that have waited as far as the mesh has moved."""
    then, now = (read_points(mesh.attributes[name].data, "vector") for name in (_WAITING, _GENERATED))
    if not _same(then, now):
        change, record = (now - then) @ applied_transform(mesh)[:3, :3].T, mesh[KEYED]
        for key in mesh.shape_keys.key_blocks:
            if key.name in record["marks"] and key.name not in record["active"].split():
                write_points(key.points, read_points(key.points) + change)
        write_points(mesh.attributes[_WAITING].data, now, "vector")


def generated_mark(mesh: bpy.types.Mesh) -> str:
    return f"{zlib.crc32(read_points(mesh.attributes[_GENERATED].data, 'vector').data):08x}"


def is_reshaped(mesh: bpy.types.Mesh) -> bool:
    attributes = mesh.attributes
    return _GENERATED not in attributes or not _same(
        *(read_points(attributes[name].data, "vector") for name in (_GENERATED, "position"))
    )


def _keys_to_move(mesh: bpy.types.Mesh, active: frozenset[str]) -> list[bpy.types.ShapeKey]:
    if mesh.shape_keys is None:
        return []
    blocks, record = mesh.shape_keys.key_blocks, mesh.get(KEYED)
    if record is None:
        return list(blocks)
    if record["active"] != (names := " ".join(sorted(active))):
        settle_keys(mesh)
        record["active"] = names
    record["for"] = ""
    waiting = set(record["marks"].keys()) - active
    return [blocks[name] for name in blocks.keys() if name not in waiting]  # noqa: SIM118


def applied_transform(mesh: bpy.types.Mesh) -> Floats:
    """The (4, 4) matrix that takes generated positions to the mesh's own."""
    matrix, attributes = np.eye(4, dtype=np.float32), mesh.attributes
    if _GENERATED in attributes and not mesh.is_editmode:
        generated, current = (read_points(attributes[name].data, "vector") for name in (_GENERATED, "position"))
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


def read_points(collection: Any, name: str = "co") -> Floats:
    values = np.empty((len(collection), 3), np.float32)
    collection.foreach_get(name, values.ravel())
    return values


def write_points(collection: Any, values: Any, name: str = "co") -> None:
    collection.foreach_set(name, np.asarray(values, np.float32).ravel())
