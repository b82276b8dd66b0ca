"""Strands as Blender hair curves, and their material."""

import itertools
import zlib

import bpy
import numpy as np

from ..inference.asset import Floats, Strands
from .nodes import PREFIX, attribute, maths, new_material, node, vector

_WHITENS = f"{PREFIX}whitens_at"
_SHADE = f"{PREFIX}shade"
_MARK = f"{PREFIX}groom"
_KIND = f"{PREFIX}part"


def new_curves(name: str, strands: Strands) -> bpy.types.Curves:
    curves, (count, points, _) = bpy.data.hair_curves.new(name), strands.points.shape
    curves.add_curves([points] * count)
    taper = np.interp(np.linspace(0, 1, points), (0, 0.7, 1), (1, 0.85, 0.3)).astype(np.float32)
    curves.attributes["position"].data.foreach_set("vector", strands.points.ravel())
    for label, kind, domain, field, values in (
        ("radius", "FLOAT", "POINT", "value", np.outer(strands.radius, taper)),
        ("surface_uv_coordinate", "FLOAT2", "CURVE", "vector", strands.roots * (1, -1) + (0, 1)),
        (_WHITENS, "FLOAT", "CURVE", "value", strands.whitens_at),
        (_SHADE, "FLOAT", "CURVE", "value", strands.shade - 1),  # a strand that the artist adds has 0
    ):
        curves.attributes.new(label, kind, domain).data.foreach_set(field, values.astype(np.float32).ravel())
    curves[_MARK] = _mark(curves)
    return curves


def is_groomed(curves: bpy.types.Curves) -> bool:
    """Whether the artist has combed, cut or added to it."""
    return curves.get(_MARK) != _mark(curves)


def points_of(curves: bpy.types.Curves) -> Floats:
    """(all points, 3)"""
    points = np.empty((len(curves.points), 3), np.float32)
    if len(points):
        curves.attributes["position"].data.foreach_get("vector", points.ravel())
    return points


def evenly(curves: bpy.types.Curves, count: int) -> Floats:
    """(strands, count, 3), whatever number of points each has. The fine hairs of the hairline are left out."""
    ends, points = np.empty(len(curves.curves) + 1, np.int32), points_of(curves)
    curves.curve_offset_data.foreach_get("value", ends)
    radius = np.ones(len(points), np.float32)
    if "radius" in curves.attributes:
        curves.attributes["radius"].data.foreach_get("value", radius)
    kept = radius[ends[:-1]] >= 0.55 * np.median(radius[ends[:-1]])
    at = ends[:-1, None][kept] + (np.diff(ends) - 1)[kept, None] * np.linspace(0, 1, count)
    before = at.astype(np.int32)
    start, end = points.take(before, 0), points.take(before + 1, 0, mode="clip")
    return start + (at - before).astype(np.float32)[..., None] * (end - start)


def thin_out(curves: bpy.types.Curves, step: int) -> None:
    """Keeps one strand in `step`, and widens it to cover nearly as much."""
    curves.remove_curves(indices=np.flatnonzero(np.arange(len(curves.curves)) % step).tolist())
    radius = np.empty(len(curves.points), np.float32)
    curves.attributes["radius"].data.foreach_get("value", radius)
    curves.attributes["radius"].data.foreach_set("value", radius * np.float32(0.85 * step))


def draw_at_true_width(head: bpy.types.Object) -> None:
    """EEVEE's default draws each strand a pixel wide. A scene with hair of the artist's own keeps its setting."""
    for scene in (scene for scene in head.users_scene if scene.is_editable and scene.render.hair_type == "STRAND"):
        if not any(obj.particle_systems or (obj.type == "CURVES" and _MARK not in obj.data) for obj in scene.objects):
            scene.render.hair_type = "STRIP"


def follow_the_skin(obj: bpy.types.Object) -> None:
    """Through expressions and poses."""
    tree = next((one for one in bpy.data.node_groups if one.get(_KIND) == "on skin" and not one.library), None)
    if tree is None:
        tree = bpy.data.node_groups.new("Headwright On Skin", "GeometryNodeTree")
        tree[_KIND], tree.is_modifier = "on skin", True
        for way in "INPUT", "OUTPUT":
            tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        chain = [
            tree.nodes.new(kind) for kind in ("NodeGroupInput", "GeometryNodeDeformCurvesOnSurface", "NodeGroupOutput")
        ]
        for column, (source, target) in enumerate(itertools.pairwise(chain), 1):
            target.location.x = 220 * column
            tree.links.new(source.outputs[0], target.inputs[0])
    obj.modifiers.new("On Skin", "NODES").node_group = tree


def hair_material() -> bpy.types.Material:
    """All heads share it: the colours are properties of the object."""
    if found := next((one for one in bpy.data.materials if one.get(_KIND) == "hair" and not one.library), None):
        return found
    material = new_material("Headwright Hair")
    material[_KIND], material.diffuse_color, material.roughness = "hair", (0.06, 0.04, 0.03, 1.0), 0.6
    tree = material.node_tree
    graying = node(tree, "SeparateXYZ", {0: attribute(tree, "graying")}).outputs[0]
    white = maths(tree, "LESS_THAN", node(tree, "Attribute", attribute_name=_WHITENS).outputs[2], graying)
    own = attribute(tree, "red")
    to_white = vector(tree, "SUBTRACT", attribute(tree, "green"), own)
    shade = maths(tree, "MULTIPLY_ADD", node(tree, "HairInfo").outputs["Random"], 0.7, 0.65)
    shade = maths(tree, "MULTIPLY_ADD", shade, node(tree, "Attribute", attribute_name=_SHADE).outputs[2], shade)
    # With few samples, single white hairs sparkle, so the plain shader spreads most of their white over all.
    spread = maths(tree, "MULTIPLY_ADD", white, 0.2, maths(tree, "MULTIPLY", graying, 0.55))
    colour, even = (
        vector(tree, "MULTIPLY", vector(tree, "MULTIPLY_ADD", to_white, w, own), shade) for w in (white, spread)
    )
    fibre = node(
        tree,
        "BsdfHairPrincipled",
        {"Color": colour, "Roughness": 0.3, "Radial Roughness": 0.5, "IOR": 1.42},
        parametrization="COLOR",
    )
    fibre.inputs["Random Roughness"].default_value = 0.25
    node(tree, "OutputMaterial", {0: fibre.outputs[0]}, target="CYCLES")
    plain = node(tree, "BsdfPrincipled", {"Base Color": even, "Roughness": 0.42, "Specular IOR Level": 0.3})
    node(tree, "OutputMaterial", {0: plain.outputs[0]}, target="EEVEE")
    return material


def _mark(curves: bpy.types.Curves) -> str:
    return f"{zlib.crc32(points_of(curves).data):08x}"
