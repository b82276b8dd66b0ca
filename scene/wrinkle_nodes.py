"""The nodes of the skin's material that deepen its wrinkles with the expression."""

import bpy

from ..inference.expressions.names import KEYS
from ..inference.expressions.wrinkles import DEPTH, FOLDED_BY, expression_wrinkles
from ..inference.png import encode_png
from .map_records import nodes_reading
from .nodes import PREFIX, attribute, maths, node, vector
from .ownership import own_maps
from .shape_keys import drive

_SEED = f"{PREFIX}wrinkles_of"
_SIDES = {"Left": "folds_left", "Right": "folds_right"}


def add_wrinkles(head: bpy.types.Object, skin_seed: int) -> None:
    """Between the normal map and the shader. A material that has been rebuilt by hand is left alone."""
    own_maps(head)
    readers = [link.to_node for one in nodes_reading(head, "normal") for link in one.outputs[0].links]
    normal = next((one for one in readers if one.type == "NORMAL_MAP" and one.outputs[0].links), None)
    if normal is None or _texture(head):
        return
    tree, link = normal.id_data, normal.outputs[0].links[0]
    shader, is_muted, before = link.to_socket, link.is_muted, set(tree.nodes)
    is_left = maths(
        tree,
        "MULTIPLY_ADD",
        node(tree, "SeparateXYZ", {0: node(tree, "TexCoord").outputs["UV"]}).outputs[0],
        25,
        -12,
        clamp=True,
    )
    left, right = (attribute(tree, name) for name in _SIDES.values())
    amounts = vector(tree, "MULTIPLY_ADD", vector(tree, "SUBTRACT", left, right), is_left, right)
    texture = node(tree, "TexImage", image=_image(skin_seed), label="Expression Wrinkles", interpolation="Cubic")
    height = vector(tree, "DOT_PRODUCT", texture.outputs[0], amounts)
    size = vector(
        tree,
        "LENGTH",
        node(tree, "VectorTransform", {0: (DEPTH / 3**0.5,) * 3}, convert_from="OBJECT", convert_to="WORLD").outputs[0],
    )
    bump = node(tree, "Bump", {"Height": height, "Distance": size, "Normal": normal.outputs[0]}, invert=True)
    bump.inputs["Normal"].links[0].is_muted = is_muted
    tree.links.new(bump.outputs[0], shader)
    for added in set(tree.nodes) - before:
        added.location, added.select = (added.location.x - 2000, added.location.y - 1100), False


def drive_wrinkles(head: bpy.types.Object) -> None:
    """Also for a copy, whose drivers may still read the original."""
    for side, name in _SIDES.items():
        curves = [c for c in getattr(head.animation_data, "drivers", ()) if c.data_path == f'["{PREFIX}{name}"]']
        if curves and curves[0].driver.variables[0].targets[0].id == head:
            continue
        head[PREFIX + name] = 0.0, 0.0, 0.0
        head.driver_remove(f'["{PREFIX}{name}"]')
        for curve, keys in zip(head.driver_add(f'["{PREFIX}{name}"]'), FOLDED_BY, strict=True):
            drive(curve, head, {key if key in KEYS else key + side: share for key, share in keys.items()})


def refresh_wrinkles(head: bpy.types.Object, skin_seed: int) -> None:
    if (texture := _texture(head)) and texture.image[_SEED] != skin_seed:
        own_maps(head)
        texture = _texture(head)
        old, texture.image = texture.image, _image(skin_seed)
        if not old.users:
            bpy.data.images.remove(old)


def _texture(head: bpy.types.Object) -> bpy.types.Node:
    trees = {one.id_data for one in nodes_reading(head, "normal")}
    return next(
        (n for tree in trees for n in tree.nodes if n.type == "TEX_IMAGE" and n.image and _SEED in n.image), None
    )


def _image(skin_seed: int) -> bpy.types.Image:
    if found := next((one for one in bpy.data.images if one.get(_SEED) == skin_seed and not one.library), None):
        return found
    image, file = (
        bpy.data.images.new("Headwright Wrinkles", 1, 1, is_data=True),
        encode_png(expression_wrinkles(skin_seed)),
    )
    image.pack(data=file, data_len=len(file))
    image.source, image[_SEED] = "FILE", skin_seed
    return image
