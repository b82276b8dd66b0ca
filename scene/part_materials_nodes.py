"""The parts' shader nodes. A pattern image's three channels weigh three colours that the object holds."""

from typing import Any

import bpy

from ..inference.parts.colours import IRIS_TILES
from ..inference.parts.eyeball import IRIS_FILL, LIMBUS_UV, PUPIL
from ..inference.weights import weights_file
from .nodes import PREFIX, Socket, Tree, attribute, maths, node, socket_of, vector

_PATTERN = f"{PREFIX}pattern"
_CORNEA_IOR = 1.376
_CATCHLIGHT_IOR = 1.55  # renders lack the glare that makes a real cornea's small reflection so bright
_CORNEA_SLOPE = 0.75  # the sine of its tilt at the limbus
_IRIS_DEPTH = 0.48  # from the front of the cornea, in iris radii
_IRIS_DISH = 0.55  # how far its normal tips inward at the limbus


def build_surface(tree: Tree, pattern: str, roughness: float, specular: float, relief: float) -> None:
    weights = _pattern(tree, pattern)
    inputs = {"Base Color": _painted(tree, weights), "Roughness": roughness, "Specular IOR Level": specular}
    if relief:
        height = vector(tree, "DOT_PRODUCT", weights, (0, 0, 1))
        inputs["Normal"] = node(tree, "Bump", {"Height": height, "Distance": relief}).outputs[0]
    _finish(tree, inputs)


def build_tear_lines(tree: Tree) -> None:
    opacity, wetness, _ = node(tree, "SeparateXYZ", {0: _pattern(tree, "tear_film")}).outputs
    colour = _painted(tree, _pattern(tree, "tear_lines"))
    _finish(tree, {"Base Color": colour, "Alpha": opacity, "Specular IOR Level": wetness, "Roughness": 0.14})


def build_eye(tree: Tree) -> None:
    """One opaque surface. The view is bent in the shader, so the iris lies deep without refraction or caustics."""
    uv = node(tree, "TexCoord").outputs[2]
    place = vector(tree, "MULTIPLY_ADD", uv, (1 / LIMBUS_UV,) * 3, (-0.5 / LIMBUS_UV, -0.5 / LIMBUS_UV, 0))
    radius = vector(tree, "LENGTH", place)
    geometry = node(tree, "NewGeometry")
    axes = _axes_of_the_ball(tree, place, radius, socket_of(geometry.outputs, "Normal"))
    normal, incoming = (_along(tree, socket_of(geometry.outputs, name), axes) for name in ("Normal", "Incoming"))

    ray = vector(tree, "REFRACT", vector(tree, "SCALE", incoming, scale=-1), normal, scale=1 / _CORNEA_IOR)
    x, inward, z = node(tree, "SeparateXYZ", {0: ray}).outputs
    dome = maths(tree, "MULTIPLY_ADD", maths(tree, "POWER", radius, 2), -_IRIS_DEPTH, _IRIS_DEPTH, clamp=True)
    travel = maths(tree, "DIVIDE", dome, maths(tree, "MAXIMUM", inward, 0.3))
    seen = vector(tree, "MULTIPLY_ADD", node(tree, "CombineXYZ", {0: x, 1: z}).outputs[0], travel, place)
    # The pupil's edge moves, and the iris is stretched between that and the limbus.
    pupil, far = (
        maths(tree, "ADD", vector(tree, "DOT_PRODUCT", attribute(tree, "pupil"), (1, 0, 0)), PUPIL),
        vector(tree, "LENGTH", seen),
    )
    stretched = node(tree, "MapRange", {0: far, 1: pupil, 2: 1, 3: PUPIL, 4: 1}, clamp=False).outputs[0]
    within = vector(tree, "MULTIPLY", vector(tree, "NORMALIZE", seen), maths(tree, "ADD", stretched, 0, clamp=True))
    tile = {"Location": attribute(tree, "iris_tile"), "Rotation": attribute(tree, "iris_turn")}
    mapping = node(tree, "Mapping", {0: within, "Scale": (IRIS_FILL / 2 / IRIS_TILES,) * 3, **tile})
    fibres = _pattern(tree, "iris", mapping.outputs[0])
    fibres.node.interpolation = "Closest"  # with Mesa's software driver, EEVEE's filtering loses the pupil
    iris = _painted(tree, fibres, "iris_")

    cornea = node(tree, "MapRange", {0: radius, 1: 1.08, 2: 0.92}).outputs[0]
    sclera = _painted(tree, _pattern(tree, "sclera"))
    # The iris image holds half its weights, to leave room for bright fibres.
    colour = vector(tree, "MULTIPLY_ADD", iris, maths(tree, "MULTIPLY", cornea, 2), sclera)

    # The cornea gathers light on the side of the iris away from the lamp, as a dish would catch it.
    dish = vector(tree, "MULTIPLY_ADD", normal, (-_IRIS_DISH, 0, -_IRIS_DISH), (0, -1, 0))
    blend = vector(tree, "MULTIPLY_ADD", vector(tree, "SUBTRACT", dish, normal), cornea, normal)
    _finish(
        tree,
        {
            "Base Color": colour,
            "Normal": _in_the_world(tree, blend, axes),
            "Specular IOR Level": 0.0,
            "Coat Weight": 1.0,
            "Coat IOR": maths(tree, "MULTIPLY_ADD", cornea, _CATCHLIGHT_IOR - _CORNEA_IOR, _CORNEA_IOR),
            "Coat Roughness": maths(tree, "MULTIPLY_ADD", cornea, -0.07, 0.1),
            "Coat Normal": socket_of(geometry.outputs, "Normal"),
        },
    )


def set_solid_texture(tree: Tree, pattern: str | None) -> None:
    """The solid viewport's Texture mode shows the active image node; an empty one gives the material's plain colour."""
    made = _pattern(tree, pattern).node if pattern else node(tree, "TexImage")
    made.label = "Solid Viewport"
    tree.nodes.active = made


def _painted(tree: Tree, weights: Socket, layer: str = "") -> Socket:
    colour: Any = (0, 0, 0)
    for name, weight in zip(("red", "green", "blue"), node(tree, "SeparateXYZ", {0: weights}).outputs):
        colour = vector(tree, "MULTIPLY_ADD", attribute(tree, layer + name), weight, colour)
    return colour


def _pattern(tree: Tree, name: str, uv: Socket | None = None) -> Socket:
    image = next((image for image in bpy.data.images if image.get(_PATTERN) == name and not image.library), None)
    if image is None:
        png = weights_file(f"parts_{name}.png").read_bytes()
        image = bpy.data.images.new(f"Headwright {name.replace('_', ' ').title()}", 1, 1, is_data=True)
        image.pack(data=png, data_len=len(png))
        image.source = "FILE"
        image.filepath_raw = f"//textures/headwright_{name}.png"  # where Unpack puts it
        image[_PATTERN] = name
    return node(tree, "TexImage", {0: uv} if uv else {}, image=image, extension="EXTEND").outputs[0]


def _axes_of_the_ball(tree: Tree, place: Socket, radius: Socket, normal: Socket) -> tuple[Socket, Socket, Socket]:
    """Its X, Y and Z in the world, as seen from a point on the cornea. They turn with a bone or a shape key."""
    across = node(tree, "Tangent", direction_type="UV_MAP").outputs[0]
    up = vector(tree, "NORMALIZE", vector(tree, "CROSS_PRODUCT", normal, across))
    across = vector(tree, "CROSS_PRODUCT", up, normal)
    u, v, _ = node(tree, "SeparateXYZ", {0: place}).outputs
    outward = vector(tree, "MULTIPLY_ADD", across, u, vector(tree, "MULTIPLY", up, v))
    sine = maths(tree, "MULTIPLY", radius, _CORNEA_SLOPE, clamp=True)
    cosine = maths(tree, "SQRT", maths(tree, "SUBTRACT", 1, maths(tree, "POWER", sine, 2)))
    back = vector(
        tree, "SUBTRACT", vector(tree, "SCALE", outward, scale=_CORNEA_SLOPE), vector(tree, "MULTIPLY", normal, cosine)
    )
    y = vector(tree, "NORMALIZE", back)
    z = vector(tree, "NORMALIZE", vector(tree, "CROSS_PRODUCT", across, y))
    return vector(tree, "CROSS_PRODUCT", y, z), y, z


def _along(tree: Tree, direction: Socket, axes: tuple[Socket, ...]) -> Socket:
    return node(
        tree, "CombineXYZ", {k: vector(tree, "DOT_PRODUCT", direction, axis) for k, axis in enumerate(axes)}
    ).outputs[0]


def _in_the_world(tree: Tree, direction: Socket, axes: tuple[Socket, ...]) -> Socket:
    total: Any = (0, 0, 0)
    for axis, amount in zip(axes, node(tree, "SeparateXYZ", {0: direction}).outputs, strict=True):
        total = vector(tree, "MULTIPLY_ADD", axis, amount, total)
    return vector(tree, "NORMALIZE", total)


def _finish(tree: Tree, inputs: dict[str, Any]) -> None:
    node(tree, "OutputMaterial", {0: node(tree, "BsdfPrincipled", inputs).outputs[0]})
