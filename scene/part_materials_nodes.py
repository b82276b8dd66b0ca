"""The parts' shader nodes. A pattern image's three channels weigh three colours that the object holds."""

from typing import Any, TypeAlias

import bpy

from ..inference.parts.colours import IRIS_TILES
from ..inference.parts.eyeball import IRIS_FILL, LIMBUS_UV
from ..inference.weights import weights_file

PREFIX = "headwright_"
_PATTERN = f"{PREFIX}pattern"
_CORNEA_IOR = 1.376
_CATCHLIGHT_IOR = 1.55  # renders lack the glare that makes a real cornea's small reflection so bright
_IRIS_DEPTH = 0.48  # from the front of the cornea, in iris radii
_IRIS_DISH = 0.55  # how far its normal tips inward at the limbus

Tree: TypeAlias = bpy.types.NodeTree
Socket: TypeAlias = bpy.types.NodeSocket


def build_surface(tree: Tree, pattern: str, roughness: float, specular: float, relief: float) -> None:
    tree.nodes.clear()
    weights = _pattern(tree, pattern)
    inputs = {"Base Color": _painted(tree, weights), "Roughness": roughness, "Specular IOR Level": specular}
    if relief:
        height = _vector(tree, "DOT_PRODUCT", weights, (0, 0, 1))
        inputs["Normal"] = _node(tree, "Bump", {"Height": height, "Distance": relief}).outputs[0]
    _finish(tree, inputs)


def build_tear_lines(tree: Tree) -> None:
    tree.nodes.clear()
    opacity, wetness, _ = _node(tree, "SeparateXYZ", {0: _pattern(tree, "tear_film")}).outputs
    colour = _painted(tree, _pattern(tree, "tear_lines"))
    _finish(tree, {"Base Color": colour, "Alpha": opacity, "Specular IOR Level": wetness, "Roughness": 0.14})


def build_eye(tree: Tree) -> None:
    """One opaque surface. The view is bent in the shader, so the iris lies deep without refraction or caustics."""
    tree.nodes.clear()
    uv = _node(tree, "TexCoord").outputs[2]
    place = _vector(tree, "MULTIPLY_ADD", uv, (1 / LIMBUS_UV,) * 3, (-0.5 / LIMBUS_UV, -0.5 / LIMBUS_UV, 0))
    radius = _vector(tree, "LENGTH", place)
    geometry = _node(tree, "NewGeometry")
    normal, incoming = (_turned(tree, _socket(geometry.outputs, name), "WORLD") for name in ("Normal", "Incoming"))

    ray = _vector(tree, "REFRACT", _vector(tree, "SCALE", incoming, scale=-1), normal, scale=1 / _CORNEA_IOR)
    x, inward, z = _node(tree, "SeparateXYZ", {0: ray}).outputs
    dome = _math(tree, "MULTIPLY_ADD", _math(tree, "POWER", radius, 2), -_IRIS_DEPTH, _IRIS_DEPTH, clamp=True)
    travel = _math(tree, "DIVIDE", dome, _math(tree, "MAXIMUM", inward, 0.3))
    seen = _vector(tree, "MULTIPLY_ADD", _node(tree, "CombineXYZ", {0: x, 1: z}).outputs[0], travel, place)
    within = _vector(tree, "DIVIDE", seen, _math(tree, "MAXIMUM", _vector(tree, "LENGTH", seen), 1))
    tile = {"Location": _property(tree, "iris_tile"), "Rotation": _property(tree, "iris_turn")}
    mapping = _node(tree, "Mapping", {0: within, "Scale": (IRIS_FILL / 2 / IRIS_TILES,) * 3, **tile})
    fibres = _pattern(tree, "iris", mapping.outputs[0])
    fibres.node.interpolation = "Closest"  # with Mesa's software driver, EEVEE's filtering loses the pupil
    iris = _painted(tree, fibres, "iris_")

    cornea = _node(tree, "MapRange", {0: radius, 1: 1.08, 2: 0.92}).outputs[0]
    sclera = _painted(tree, _pattern(tree, "sclera"))
    # The iris image holds half its weights, to leave room for bright fibres.
    colour = _vector(tree, "MULTIPLY_ADD", iris, _math(tree, "MULTIPLY", cornea, 2), sclera)

    # The cornea gathers light on the side of the iris away from the lamp, as a dish would catch it.
    dish = _vector(tree, "MULTIPLY_ADD", normal, (-_IRIS_DISH, 0, -_IRIS_DISH), (0, -1, 0))
    blend = _vector(tree, "MULTIPLY_ADD", _vector(tree, "SUBTRACT", dish, normal), cornea, normal)
    _finish(
        tree,
        {
            "Base Color": colour,
            "Normal": _turned(tree, blend, "OBJECT"),
            "Specular IOR Level": 0.0,
            "Coat Weight": 1.0,
            "Coat IOR": _math(tree, "MULTIPLY_ADD", cornea, _CATCHLIGHT_IOR - _CORNEA_IOR, _CORNEA_IOR),
            "Coat Roughness": _math(tree, "MULTIPLY_ADD", cornea, -0.07, 0.1),
            "Coat Normal": _socket(geometry.outputs, "Normal"),
        },
    )


def set_solid_texture(tree: Tree, pattern: str | None) -> None:
    """The solid viewport's Texture mode shows the active image node; an empty one gives the material's plain colour."""
    node = _pattern(tree, pattern).node if pattern else _node(tree, "TexImage")
    node.label = "Solid Viewport"
    tree.nodes.active = node


def _painted(tree: Tree, weights: Socket, layer: str = "") -> Socket:
    colour: Any = (0, 0, 0)
    for name, weight in zip(("red", "green", "blue"), _node(tree, "SeparateXYZ", {0: weights}).outputs):
        colour = _vector(tree, "MULTIPLY_ADD", _property(tree, layer + name), weight, colour)
    return colour


def _property(tree: Tree, name: str) -> Socket:
    return _node(tree, "Attribute", attribute_type="OBJECT", attribute_name=PREFIX + name).outputs[1]


def _pattern(tree: Tree, name: str, uv: Socket | None = None) -> Socket:
    image = next((image for image in bpy.data.images if image.get(_PATTERN) == name and not image.library), None)
    if image is None:
        png = weights_file(f"parts_{name}.png").read_bytes()
        image = bpy.data.images.new(f"Headwright {name.replace('_', ' ').title()}", 1, 1, is_data=True)
        image.pack(data=png, data_len=len(png))
        image.source = "FILE"
        image.filepath_raw = f"//textures/headwright_{name}.png"  # where Unpack puts it
        image[_PATTERN] = name
    return _node(tree, "TexImage", {0: uv} if uv else {}, image=image, extension="EXTEND").outputs[0]


def _turned(tree: Tree, direction: Socket, space: str) -> Socket:
    """A unit direction taken out of `space`, the world's or the object's, into the other."""
    other = "OBJECT" if space == "WORLD" else "WORLD"
    turned = _node(tree, "VectorTransform", {0: direction}, convert_from=space, convert_to=other)
    return _vector(tree, "NORMALIZE", turned.outputs[0])


def _vector(tree: Tree, operation: str, *operands: Any, scale: float | None = None) -> Socket:
    inputs: dict[Any, Any] = dict(enumerate(operands)) | ({} if scale is None else {"Scale": scale})
    return _node(tree, "VectorMath", inputs, operation=operation).outputs[operation in ("LENGTH", "DOT_PRODUCT")]


def _math(tree: Tree, operation: str, *operands: Any, clamp: bool = False) -> Socket:
    return _node(tree, "Math", dict(enumerate(operands)), operation=operation, use_clamp=clamp).outputs[0]


def _node(tree: Tree, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> bpy.types.Node:
    """A new node, one column right of what feeds it. `inputs` maps an index or identifier to a value or socket."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(node, name, value)
    x = 0.0
    for key, value in (inputs or {}).items():
        socket = node.inputs[key] if isinstance(key, int) else _socket(node.inputs, key)
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
            x = max(x, value.node.location.x + 280)
        else:
            socket.default_value = value
    node.location = x, -290 * sum(other.location.x == x for other in tree.nodes if other != node)
    return node


def _socket(sockets: Any, identifier: str) -> Socket:
    return next(socket for socket in sockets if socket.identifier == identifier)


def _finish(tree: Tree, inputs: dict[str, Any]) -> None:
    _node(tree, "OutputMaterial", {0: _node(tree, "BsdfPrincipled", inputs).outputs[0]})
