"""The skin's subsurface Principled material.

Nodes are made by type and sockets found by identifier, because Blender may translate their names.
"""

from collections.abc import Mapping
from typing import Any

import bpy

from ..inference.asset import DISPLACEMENT_RANGE

_SCATTER_METRES = 0.003
_SCATTER_RADIUS = (1.0, 0.42, 0.25)  # red light travels furthest under the skin


def new_skin_material(name: str, maps: Mapping[str, bpy.types.Image]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    tree = material.node_tree
    tree.nodes.clear()
    texture = {}
    for row, (map_name, image) in enumerate(maps.items()):
        node = texture[map_name] = _node(tree, "ShaderNodeTexImage", -700, 400 - 290 * row)
        node.image, node.label, node.extension = image, map_name.title(), "EXTEND"

    normal = _node(tree, "ShaderNodeNormalMap", -350, -470, Color=texture["normal"].outputs[0])
    surface = _node(
        tree,
        "ShaderNodeBsdfPrincipled",
        -80,
        300,
        Base_Color=texture["albedo"].outputs[0],
        Specular_IOR_Level=texture["specular"].outputs[0],
        Roughness=texture["roughness"].outputs[0],
        Normal=normal.outputs[0],
        IOR=1.4,  # skin's own; the default 1.5 lays a grey sheen over dark skin
        Subsurface_Weight=1.0,
        Subsurface_Radius=_SCATTER_RADIUS,
        Subsurface_Scale=_metres(tree, _SCATTER_METRES),
    )
    # A random walk needs a closed mesh: it would leak out at the neck and darken the lids and lips.
    surface.subsurface_method = "BURLEY"
    displacement = _node(
        tree, "ShaderNodeDisplacement", -350, -760, Height=texture["displacement"].outputs[0], Scale=DISPLACEMENT_RANGE
    )
    _node(tree, "ShaderNodeOutputMaterial", 250, 300, Surface=surface.outputs[0], Displacement=displacement.outputs[0])
    # The two maps hold the same relief, and EEVEE would add them up.
    displacement.outputs[0].links[0].is_muted = True
    displacement.label = "Instead of the Normal Map"
    tree.nodes.active = texture["albedo"]  # what Solid view shows and Texture Paint paints on
    return material


def _metres(tree: bpy.types.NodeTree, length: float) -> bpy.types.NodeSocket:
    """`length` on the head in world units, which is what subsurface takes however the head is scaled."""
    step = _node(tree, "ShaderNodeVectorTransform", -600, 660, Vector=(length / 3**0.5,) * 3)
    step.vector_type, step.convert_from, step.convert_to = "VECTOR", "OBJECT", "WORLD"
    step.label = "Scatter Distance"
    measured = _node(tree, "ShaderNodeVectorMath", -350, 560, Vector=step.outputs[0])
    measured.operation = "LENGTH"
    return next(socket for socket in measured.outputs if socket.identifier == "Value")


def _node(tree: bpy.types.NodeTree, kind: str, x: int, y: int, **inputs: Any) -> bpy.types.Node:
    node = tree.nodes.new(kind)
    node.location, node.select = (x, y), False
    sockets = {socket.identifier.replace(" ", "_"): socket for socket in node.inputs}
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, sockets[name])
        else:
            sockets[name].default_value = value
    return node
