"""A head as pieces at a level of detail, at real size about the base of its neck."""

from dataclasses import replace

import bpy
import numpy as np

from ...inference.asset import Floats, SkinMaps
from ...inference.parts import part_topologies
from ...inference.parts.loops import eye_loops, mouth_loops
from ...inference.portable.cards import hair_cards
from ...inference.portable.looks import Look, part_look, skin_look
from ...inference.recipe import Recipe
from ...inference.rig import PARENTS, bone_weights
from ...inference.template import load_template
from .. import hair_objects
from ..map_records import RECORD
from ..meshes import applied_transform, has_topology
from ..part_objects import parts_of
from ..rig import deforming
from ..textured_mesh import base_colour_node
from .materials import look_of, pixels_of
from .pieces import Piece, decimated, joined, of_mesh, of_quads, subdivided, transformed, weights_of

# The share of its triangles that the low level keeps. What is at 0 is left out.
_LOW = {"skin": 0.35, "eye": 0.25, "teeth": 0.15, "gums": 0.15, "tongue": 0.25, "lashes": 0, "tear": 0, "hat": 0.15}
_POINTS = 32  # along each strand


def pieces_of(head: bpy.types.Object, recipe: Recipe, maps: SkinMaps, lod: str) -> dict[str, Piece]:
    """By the name of their object. "Face" holds all that has shape keys."""
    back, others = np.linalg.inv(applied_transform(head.data)), {}
    face: list[Piece] = []
    for name, obj in {"skin": head, **parts_of(head)}.items():
        ratio = _LOW.get(name.split("_")[0], 1.0) if lod == "low" else 1.0
        if obj != head and (obj.hide_render or not obj.users_collection or not ratio):
            continue
        own = obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent == head else np.eye(4)
        matrix = back if obj == head else back @ np.array(own)
        if name == "hair" and obj.type == "CURVES" and len(obj.data.curves):
            strands = hair_objects.evenly(obj.data, _POINTS) @ matrix[:3, :3].T + matrix[:3, 3]
            cards = hair_cards(strands.astype(np.float32), _middle(face[0].vertices), recipe, lod)
            others["Hair"] = _on_the_skull(of_quads(cards.vertices, cards.topology, cards.look, cards.normals))
        elif obj.type == "MESH" and len(obj.data.polygons):
            piece = _weighted(transformed(of_mesh(obj.data, _looks(name, obj, recipe, maps)), matrix), name, obj)
            if ratio < 1:
                is_intact = obj == head and has_topology(head.data, load_template().topology)
                piece = decimated(piece, ratio, _openings() if is_intact else None)
            elif obj == head and lod == "high":
                piece = subdivided(piece)
            if obj == head or piece.keys or name in part_topologies():
                face.append(piece)
            else:
                others[obj.name.removeprefix(f"{head.name} ")] = piece
    return {"Face": joined(face)} | others


def _looks(name: str, obj: bpy.types.Object, recipe: Recipe, maps: SkinMaps) -> list[Look]:
    if name in part_topologies():
        return [part_look(name, recipe)]
    if name != "skin":
        return [look_of(slot.material) for slot in obj.material_slots] or [look_of(None)]
    skin, texture = skin_look(maps), base_colour_node(obj.material_slots[0].material if obj.material_slots else None)
    if texture and RECORD not in texture.image and texture.image.size[0]:  # the artist's own albedo
        skin = replace(skin, colour=pixels_of(texture.image)[..., :3])
    return [skin, *(look_of(slot.material) for slot in obj.material_slots[1:])]


def _weighted(piece: Piece, name: str, obj: bpy.types.Object) -> Piece:
    if name not in bone_weights():
        return _on_the_skull(piece)
    groups = weights_of(obj)
    weights = {bone: groups[deforming(bone)] for bone in PARENTS if deforming(bone) in groups}
    return replace(piece, weights=weights) if weights else _on_the_skull(piece)


def _on_the_skull(piece: Piece) -> Piece:
    return replace(piece, weights={"head": np.ones(len(piece.vertices), np.float32)})


def _middle(skin: Floats) -> Floats:
    top = skin[skin[:, 2] > skin[:, 2].max() - 0.08]
    return np.array([*(top.min(0) + top.max(0))[:2] / 2, top[:, 2].max() - 0.1], np.float32)


def _openings() -> np.ndarray:
    """The margins of the lids and the lips, which must go on meeting."""
    eyes, mouth = eye_loops(), mouth_loops()
    return np.concatenate([rows.ravel() for rows in (eyes.outside[:, :5:2], eyes.inside[:, :1], mouth.outside[:3:2])])
