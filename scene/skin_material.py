"""The skin's subsurface Principled material.

Nodes are made by type and sockets found by identifier, because Blender may translate their names.
"""

from collections.abc import Mapping
from typing import Any

import bpy

from ..inference.asset import DISPLACEMENT_RANGE
from ..inference.errors import HeadwrightError
from ..inference.skin.scattering import DARK, FAIR, SCATTER_METRES, SCATTER_RADIUS
from .map_records import map_name, maps_of
from .nodes import new_material


def new_skin_material(name: str, maps: Mapping[str, bpy.types.Image]) -> bpy.types.Material:
    material = new_material(name)
    tree = material.node_tree
    texture = {}
    for row, (label, image) in enumerate(maps.items()):
        node = texture[label] = _node(tree, "ShaderNodeTexImage", -700, 400 - 290 * row)
        node.image, node.label, node.extension = image, label.title(), "EXTEND"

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
        Subsurface_Weight=0.75,  # the rest turns back in the outermost layer, and shows the pores
        Subsurface_Radius=SCATTER_RADIUS,
        Subsurface_Scale=_scatter_distance(tree, texture["albedo"].outputs[0]),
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
    material.max_vertex_displacement = DISPLACEMENT_RANGE / 2
    tree.nodes.active = texture["albedo"]  # what Solid view shows and Texture Paint paints on
    return material


def new_map_material(head: bpy.types.Object, name: str) -> bpy.types.Material:
    """Shows one of the head's maps without light, as an image viewer would."""
    image = next((image for image in maps_of(head) if map_name(image) == name), None)
    if image is None:
        raise HeadwrightError(f"the material of {head.name!r} no longer has its {name} map")
    material = new_material(f"{head.name} {name.title()}")
    tree = material.node_tree
    texture = _node(tree, "ShaderNodeTexImage", -600, 0)
    texture.image = image
    seen = _node(tree, "ShaderNodeGamma", -300, 0, Color=texture.outputs[0], Gamma=1.0 if name == "albedo" else 2.2)
    _node(tree, "ShaderNodeOutputMaterial", 0, 0, Surface=seen.outputs[0])
    return material


def _scatter_distance(tree: bpy.types.NodeTree, albedo: bpy.types.NodeSocket) -> bpy.types.NodeSocket:
    """It follows the albedo, so a change of tone, a brow and paint all get theirs."""
    red = _node(tree, "ShaderNodeSeparateColor", -600, 900, Color=albedo)
    ends = {"From_Min": DARK[0], "From_Max": FAIR[0], "To_Min": DARK[1], "To_Max": FAIR[1]}
    share = _node(tree, "ShaderNodeMapRange", -350, 900, Value=red.outputs[0], **ends)
    share.label = "Scatter by Tone"
    # Subsurface takes world units, however the head is scaled.
    step = _node(tree, "ShaderNodeVectorTransform", -600, 660, Vector=(SCATTER_METRES / 3**0.5,) * 3)
    step.vector_type, step.convert_from, step.convert_to = "VECTOR", "OBJECT", "WORLD"
    step.label = "Scatter Distance"
    measured = _node(tree, "ShaderNodeVectorMath", -350, 600, Vector=step.outputs[0])
    measured.operation = "LENGTH"
    length = next(socket for socket in measured.outputs if socket.identifier == "Value")
    distance = _node(tree, "ShaderNodeMath", -80, 660, Value=length, Value_001=share.outputs[0])
    distance.operation = "MULTIPLY"
    return distance.outputs[0]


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
