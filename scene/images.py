"""The skin's maps as packed images.

Undo restores an image's properties and packed file but not its pixels, so each image records
what it holds, and this module remembers what its pixels show.
"""

import zlib
from collections.abc import Iterator

import bpy
import cv2
import numpy as np

from ..inference.asset import Bytes, Floats
from ..inference.png import encode_png
from ..inference.recipe import Recipe
from .captures import holder_for
from .paint import Pixels, lifted, painted_over
from .sliders import as_text

MAP_NAMES = ("albedo", "specular", "roughness", "normal", "displacement")
_RECORD = "headwright"
_UNSAVED_KEPT = 8
_ALPHA_MODES = ("NONE", "CHANNEL_PACKED", "PREMUL")  # all the same to an opaque image, and to EEVEE's shader

_shown: dict[int, str] = {}  # image -> the checksum of the file that its pixels came from, or "" for a draft
_rendered: dict[int, str] = {}  # image -> its alpha mode in the last render
_unsaved: dict[tuple[int, str], Floats] = {}  # strokes that existed only as pixels when a slider replaced them


def new_map(label: str, name: str, pixels: Pixels, recipe: Recipe) -> bpy.types.Image:
    """A packed image for the map `name`. Colour spaces come from the configuration's roles, whatever it calls them."""
    image = bpy.data.images.new(f"{label} {name.title()}", 1, 1, is_data=name != "albedo")
    image[_RECORD] = {"map": name, "paint": ""}
    write_map(image, pixels, recipe)
    return image


def write_map(image: bpy.types.Image, pixels: Pixels, recipe: Recipe) -> None:
    record = image[_RECORD]
    png = encode_png(painted_over(pixels, record["paint"]))
    image.pack(data=png, data_len=len(png))
    if image.source != "FILE":
        image.source = "FILE"
    record.update({"recipe": as_text(recipe), "size": len(pixels), "checksum": _checksum(png), "draft": False})
    # Lifting paint makes this map again, perhaps after its head has been given another photo or none.
    record["capture"] = holder_for(recipe, record.get("capture"))
    _show_packed(image)


def write_draft(image: bpy.types.Image, albedo: Bytes) -> None:
    """Shows a small (S, S, 3) sRGB albedo. The packed file stays, so a draft is never saved."""
    record = image[_RECORD]
    shown = painted_over(cv2.resize(albedo, (record["size"],) * 2), record["paint"]) if record["paint"] else albedo
    pixels = cv2.cvtColor(cv2.flip(shown, 0), cv2.COLOR_RGB2RGBA)
    if tuple(image.size) != pixels.shape[:2]:
        image.scale(*pixels.shape[:2])
    image.pixels.foreach_set(pixels.ravel() * np.float32(1 / 255))
    record["draft"], _shown[image.session_uid] = True, ""
    image.update()
    image.update_tag()


def map_name(image: bpy.types.Image) -> str:
    return image[_RECORD]["map"]


def map_size(image: bpy.types.Image) -> int:
    return image[_RECORD]["size"]


def recipe_text(image: bpy.types.Image) -> str:
    """The recipe of the last full map."""
    return image[_RECORD]["recipe"]


def is_draft(image: bpy.types.Image) -> bool:
    return bool(image[_RECORD]["draft"])


def is_edited(image: bpy.types.Image) -> bool:
    """Whether the artist may have changed the image since it was written: painted, saved or unpacked."""
    if is_draft(image):
        return False
    packed = image.packed_file
    return image.is_dirty or packed is None or _checksum(packed.data) != image[_RECORD]["checksum"]


def is_resized(image: bpy.types.Image) -> bool:
    """Strokes cannot be told from resampling, so an image of another size is the artist's and is left alone."""
    return is_edited(image) and tuple(image.size) not in ((0, 0), (map_size(image),) * 2)


def keep_paint(image: bpy.types.Image, generated: Pixels) -> None:
    """Lifts the artist's strokes off the map `generated`, for every later map to wear."""
    record = image[_RECORD]
    if not image.size[0]:  # unpacked to a file that has since gone
        return
    pixels = np.empty((*generated.shape[:2], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.is_dirty:
        _unsaved[image.session_uid, record["checksum"]] = pixels
        if len(_unsaved) > _UNSAVED_KEPT:
            del _unsaved[next(iter(_unsaved))]
    record["paint"] = lifted(pixels[::-1], generated, record["paint"])


def pack_strokes(image: bpy.types.Image) -> None:
    """Blender leaves unsaved strokes out of a saved file and out of an image's copy."""
    if image.is_dirty and image.packed_file and not is_draft(image):
        image.pack()


def after_undo(image: bpy.types.Image) -> None:
    """Makes the pixels agree with what undo has restored."""
    checksum = image[_RECORD]["checksum"]
    if _shown.get(image.session_uid, checksum) == checksum:
        return
    _show_packed(image)
    strokes = _unsaved.get((image.session_uid, checksum))
    if strokes is not None and not is_draft(image):
        image.pixels.foreach_set(strokes.ravel())
        image.update()


def release(image: bpy.types.Image) -> None:
    """Makes it an ordinary image."""
    del image[_RECORD]


def note_rendered(image: bpy.types.Image) -> None:
    _rendered[image.session_uid] = image.alpha_mode


def map_nodes(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.Node]:
    """The nodes that read a skin map, whatever they are called and in whichever group."""
    for node in tree.nodes if tree else ():
        if node.type == "GROUP":
            yield from map_nodes(node.node_tree)
        elif node.type == "TEX_IMAGE" and node.image and _RECORD in node.image:
            yield node


def maps_of(head: bpy.types.Object) -> list[bpy.types.Image]:
    materials = [slot.material for slot in head.material_slots if slot.material]
    return list(dict.fromkeys(node.image for material in materials for node in map_nodes(material.node_tree)))


def _show_packed(image: bpy.types.Image) -> None:
    # Cycles, in the viewport or with Persistent Data, reads an image again only when one of its settings changes.
    cached = (image.alpha_mode, _rendered.get(image.session_uid))
    image.alpha_mode = next(mode for mode in _ALPHA_MODES if mode not in cached)
    image.buffers_free()
    image.update_tag()
    _shown[image.session_uid] = image[_RECORD]["checksum"]


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
