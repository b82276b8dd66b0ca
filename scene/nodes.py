"""Short ways to build shader nodes. Sockets are found by index or identifier, because names may be translated."""

from typing import Any, TypeAlias

import bpy

PREFIX = "headwright_"

Tree: TypeAlias = bpy.types.NodeTree
Socket: TypeAlias = bpy.types.NodeSocket


def new_material(name: str) -> bpy.types.Material:
    """With no nodes."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5.0
        material.use_nodes = True
    material.node_tree.nodes.clear()
    return material


def attribute(tree: Tree, name: str) -> Socket:
    """A property of the object."""
    return node(tree, "Attribute", attribute_type="OBJECT", attribute_name=PREFIX + name).outputs[1]


def vector(tree: Tree, operation: str, *operands: Any, scale: float | None = None) -> Socket:
    inputs: dict[Any, Any] = dict(enumerate(operands)) | ({} if scale is None else {"Scale": scale})
    return node(tree, "VectorMath", inputs, operation=operation).outputs[operation in ("LENGTH", "DOT_PRODUCT")]


def maths(tree: Tree, operation: str, *operands: Any, clamp: bool = False) -> Socket:
    return node(tree, "Math", dict(enumerate(operands)), operation=operation, use_clamp=clamp).outputs[0]


def node(tree: Tree, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> bpy.types.Node:
    """A new node, one column right of what feeds it. `inputs` maps an index or identifier to a value or socket."""
    made = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(made, name, value)
    x = 0.0
    for key, value in (inputs or {}).items():
        socket = made.inputs[key] if isinstance(key, int) else socket_of(made.inputs, key)
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
            x = max(x, value.node.location.x + 280)
        else:
            socket.default_value = value
    made.location = x, -290 * sum(other.location.x == x for other in tree.nodes if other != made)
    return made


def socket_of(sockets: Any, identifier: str) -> Socket:
    return next(socket for socket in sockets if socket.identifier == identifier)
