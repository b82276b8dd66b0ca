"""Meshes as arrays with their shape keys and weights, so that they can be joined, subdivided and decimated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np

from ...inference.asset import Floats, Ints, Topology
from ...inference.portable.looks import Look
from ..meshes import read_points, write_points
from ..rig import set_weights


@dataclass(frozen=True)
class Piece:
    vertices: Floats  # (n, 3)
    sizes: Ints  # (faces,) their numbers of corners
    corners: Ints
    uv: Floats  # (corners, 2)
    look_of: Ints  # (faces,)
    looks: tuple[Look, ...]
    keys: dict[str, Floats] = field(default_factory=dict)  # offsets (n, 3)
    weights: dict[str, Floats] = field(default_factory=dict)  # (n,) by bone
    normals: Floats | None = None


def of_quads(vertices: Floats, topology: Topology, look: Look, normals: Floats) -> Piece:
    count = len(topology.faces)
    arrays = np.full(count, 4), topology.faces.ravel(), topology.uv.reshape(-1, 2), np.zeros(count, np.int32)
    return Piece(vertices, *arrays, (look,), normals=normals)


def of_mesh(mesh: bpy.types.Mesh, looks: Sequence[Look]) -> Piece:
    layer = next((one for one in mesh.uv_layers if one.active_render), None)
    uv = _read(layer.uv, "vector", np.float32, 2) if layer else np.zeros((len(mesh.loops), 2), np.float32)
    sizes, look_of = (_read(mesh.polygons, name, np.int32) for name in ("loop_total", "material_index"))
    corners, look_of = _read(mesh.loops, "vertex_index", np.int32), look_of.clip(0, len(looks) - 1)
    piece = Piece(read_points(mesh.attributes["position"].data, "vector"), sizes, corners, uv, look_of, tuple(looks))
    for block in mesh.shape_keys.key_blocks[1:] if mesh.shape_keys else ():
        piece.keys[block.name] = read_points(block.points) - read_points(block.relative_key.points)
    return piece


def weights_of(obj: bpy.types.Object) -> dict[str, Floats]:
    weights = np.zeros((len(obj.vertex_groups), len(obj.data.vertices)), np.float32)
    for vertex in obj.data.vertices if len(weights) else ():
        for member in vertex.groups:
            weights[member.group, vertex.index] = member.weight
    return {group.name: weights[group.index] for group in obj.vertex_groups}


def transformed(piece: Piece, matrix: Floats) -> Piece:
    linear = matrix[:3, :3].T.astype(np.float32)
    keys = {name: offsets @ linear for name, offsets in piece.keys.items()}
    return replace(piece, vertices=(piece.vertices @ linear + matrix[:3, 3]).astype(np.float32), keys=keys)


def joined(pieces: Sequence[Piece]) -> Piece:
    looks = {look.name: look for piece in pieces for look in piece.looks}
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])

    def merged(kind: str, *shape: int) -> dict[str, Floats]:
        whole: dict[str, Floats] = {}
        for piece, start in zip(pieces, starts):
            for name, values in getattr(piece, kind).items():
                whole.setdefault(name, np.zeros((starts[-1], *shape), np.float32))[start : start + len(values)] = values
        return whole

    return Piece(
        np.concatenate([piece.vertices for piece in pieces]),
        np.concatenate([piece.sizes for piece in pieces]),
        np.concatenate([piece.corners + start for piece, start in zip(pieces, starts)]),
        np.concatenate([piece.uv for piece in pieces]),
        np.concatenate([np.take([list(looks).index(one.name) for one in p.looks], p.look_of) for p in pieces]),
        tuple(looks.values()),
        merged("keys", 3),
        merged("weights"),
    )


def new_object(name: str, piece: Piece) -> bpy.types.Object:
    """In the context's scene, without materials."""
    mesh = bpy.data.meshes.new(name)
    for elements, values in (mesh.vertices, piece.vertices), (mesh.loops, piece.corners), (mesh.polygons, piece.sizes):
        elements.add(len(values))
    mesh.polygons.foreach_set("loop_start", (piece.sizes.cumsum() - piece.sizes).astype(np.int32))
    mesh.polygons.foreach_set("material_index", piece.look_of.astype(np.int32))
    mesh.attributes[".corner_vert"].data.foreach_set("value", piece.corners.astype(np.int32))
    write_points(mesh.attributes["position"].data, piece.vertices, "vector")
    mesh.update(calc_edges=True)
    write_points(mesh.uv_layers.new(name="UVMap").uv, piece.uv, "vector")
    mesh.shade_smooth()
    if piece.normals is not None:
        mesh.normals_split_custom_set_from_vertices(piece.normals)
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    set_weights(obj, piece.weights)
    for key, offsets in ({"Basis": 0} | piece.keys).items() if piece.keys else ():
        block = obj.shape_key_add(name=key, from_mix=False)
        block.value = 0.0
        write_points(block.points, piece.vertices + offsets)
    return obj


def subdivided(piece: Piece) -> Piece:
    """Each key is subdivided as a shape of its own, or a blink would no longer close."""
    obj = _carrier(replace(piece, keys={}))
    obj.modifiers.new("Subdivision", "SUBSURF").levels = 1
    finer = _carried(obj, replace(piece, keys={}))
    for name, offsets in piece.keys.items():
        write_points(obj.data.attributes["position"].data, piece.vertices + offsets, "vector")
        obj.data.update()
        finer.keys[name] = read_points(_evaluated(obj).attributes["position"].data, "vector") - finer.vertices
    bpy.data.objects.remove(obj)
    return finer


def decimated(piece: Piece, ratio: float, kept: Ints | None = None) -> Piece:
    """To this share of its triangles. The vertices in `kept` stay."""
    obj = _carrier(piece)
    modifier = obj.modifiers.new("Decimate", "DECIMATE")
    modifier.ratio, modifier.use_collapse_triangulate = ratio, True
    if kept is not None:
        obj.vertex_groups.new(name="Kept").add(kept.tolist(), 1.0, "REPLACE")
        modifier.vertex_group, modifier.invert_vertex_group = "Kept", True
    coarser = _carried(obj, piece)
    bpy.data.objects.remove(obj)
    return coarser


def _carrier(piece: Piece) -> bpy.types.Object:
    """A modifier drops shape keys, and interpolates attributes."""
    obj = new_object("Carrier", replace(piece, keys={}, weights={}))
    columns = [*piece.keys.values(), *(values[:, None].repeat(3, 1) for values in piece.weights.values())]
    for number, values in enumerate(columns):
        write_points(obj.data.attributes.new(str(number), "FLOAT_VECTOR", "POINT").data, values, "vector")
    return obj


def _carried(obj: bpy.types.Object, piece: Piece) -> Piece:
    mesh = _evaluated(obj)
    columns = (read_points(mesh.attributes[str(n)].data, "vector") for n in range(len(piece.keys) + len(piece.weights)))
    keys = {name: next(columns) for name in piece.keys}
    return replace(of_mesh(mesh, piece.looks), keys=keys, weights={name: next(columns)[:, 0] for name in piece.weights})


def _evaluated(obj: bpy.types.Object) -> bpy.types.Mesh:
    # Not through the context: reading an overridden one can crash Blender while any other Python thread runs.
    layer = obj.users_scene[0].view_layers[0]
    layer.update()
    return obj.evaluated_get(layer.depsgraph).data


def _read(collection: Any, name: str, kind: type, *width: int) -> Any:
    values: np.ndarray = np.empty((len(collection), *width), kind)
    collection.foreach_get(name, values.ravel())
    return values
