"""Layers of paint, make-up or tattoo: images of the artist's own that the material lays over the albedo."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import bpy

from ..inference.errors import HeadwrightError
from .map_records import nodes_reading

if TYPE_CHECKING:
    from ..inference.asset import Bytes

_LAYER = "headwright_layer"  # marks the node that mixes one in
BLENDS = {"paint": "MIX", "ink": "MULTIPLY"}
_SIZE = 2048


def layers_of(head: bpy.types.Object) -> list[tuple[bpy.types.Node, bpy.types.Node, bpy.types.Node]]:
    """From the lowest: each layer's image node, the node that holds its opacity, and the one that mixes it in."""
    return [layer for node in nodes_reading(head, "albedo")[:1] for layer in _after(node.outputs[0])]


def add_layer(head: bpy.types.Object, blend: str, path: str = "") -> bpy.types.Image:
    """On top of the others: the image at `path`, or a clear one. It becomes what Texture Paint paints on."""
    from .ownership import own_maps

    if not nodes_reading(head, "albedo"):
        raise HeadwrightError(f"the material of {head.name!r} no longer has its albedo map")
    image = packed_image(path) if path else _clear(f"{head.name} {blend.title()}")
    own_maps(head)
    layers, albedo = layers_of(head), nodes_reading(head, "albedo")[0]
    tree, below = albedo.id_data, _socket(layers[-1][2].outputs, "Result_Color") if layers else albedo.outputs[0]
    readers = [link.to_socket for link in below.links]
    texture, opacity, mix = map(tree.nodes.new, ("ShaderNodeTexImage", "ShaderNodeMath", "ShaderNodeMix"))
    for column, node in enumerate((texture, opacity, mix)):
        node.location, node.select = (albedo.location.x - 700 + (0, 300, 480)[column], 1300 + 320 * len(layers)), False
    texture.image, opacity.operation, opacity.label, opacity.inputs[1].default_value = image, "MULTIPLY", "Opacity", 1.0
    mix.data_type, mix.blend_type, mix[_LAYER] = "RGBA", BLENDS[blend], True
    tree.links.new(texture.outputs[1], opacity.inputs[0])
    for source, name in (opacity.outputs[0], "Factor_Float"), (below, "A_Color"), (texture.outputs[0], "B_Color"):
        tree.links.new(source, _socket(mix.inputs, name))
    for reader in readers:
        tree.links.new(_socket(mix.outputs, "Result_Color"), reader)
    tree.nodes.active = texture
    return image


def remove_layer(head: bpy.types.Object, number: int) -> None:
    from .ownership import own_maps

    own_maps(head)
    if not 0 <= number < len(layers := layers_of(head)):
        raise HeadwrightError(f"{head.name!r} has no layer {number + 1}")
    mix = layers[number][2]
    tree, below = mix.id_data, _socket(mix.inputs, "A_Color").links[0].from_socket
    for reader in [link.to_socket for link in _socket(mix.outputs, "Result_Color").links]:
        tree.links.new(below, reader)
    for node in layers[number]:
        tree.nodes.remove(node)
    tree.nodes.active = nodes_reading(head, "albedo")[0]


def under_layers(albedo: Bytes, head: bpy.types.Object) -> Bytes:
    """The sRGB albedo as the material shows it."""
    import cv2
    import numpy as np

    from ..inference.photo.colouring_eyes import to_linear
    from ..inference.skin.tone import linear_to_srgb
    from .texture_images import shown_pixels

    albedo = albedo.copy()
    for texture, opacity, mix in layers_of(head):
        if mix.mute or not texture.image.size[0]:
            continue
        layer = shown_pixels(texture.image)
        if not texture.image.is_float:  # floats are linear and premultiplied already
            layer[..., :3] = to_linear(layer[..., :3]) * layer[..., 3:]
        layer = cv2.resize(layer, albedo.shape[:2], interpolation=cv2.INTER_AREA) * opacity.inputs[1].default_value
        covered = layer[..., 3] > 0
        below, above = to_linear(albedo[covered] / 255), layer[covered]
        below = below * (1 - above[:, 3:]) + above[:, :3] * (below if mix.blend_type == "MULTIPLY" else 1)
        albedo[covered] = np.rint(255 * linear_to_srgb(below.clip(0, 1)))
    return albedo


def _after(socket: bpy.types.NodeSocket) -> Iterator[tuple[bpy.types.Node, bpy.types.Node, bpy.types.Node]]:
    for mix in (link.to_node for link in socket.links if _LAYER in link.to_node):
        opacity, texture = (
            next((link.from_node for link in _socket(mix.inputs, name).links), None)
            for name in ("Factor_Float", "B_Color")
        )
        if opacity and texture and (opacity.type, texture.type) == ("MATH", "TEX_IMAGE") and texture.image:
            yield texture, opacity, mix
        yield from _after(_socket(mix.outputs, "Result_Color"))
        return


def _socket(sockets: bpy.types.bpy_prop_collection, identifier: str) -> bpy.types.NodeSocket:
    return next(socket for socket in sockets if socket.identifier == identifier)


def packed_image(path: str) -> bpy.types.Image:
    try:
        image = bpy.data.images.load(bpy.path.abspath(path))
    except RuntimeError as error:
        raise HeadwrightError(f"cannot read {path!r}: there is no such image") from error
    if not image.size[0]:
        bpy.data.images.remove(image)
        raise HeadwrightError(f"cannot read {path!r}: it is damaged, or not an image")
    image.pack()
    return image


def _clear(name: str) -> bpy.types.Image:
    import numpy as np

    from .texture_images import pack_pixels

    image = bpy.data.images.new(name, 1, 1, alpha=True)
    pack_pixels(image, np.zeros((_SIZE, _SIZE, 4), np.uint8))
    return image
