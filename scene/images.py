"""The skin's maps as packed images.

Undo restores an image's properties and packed file but not its pixels, so each image records
what it holds, and this module remembers what its pixels show.
"""

import zlib
from collections.abc import Callable, Mapping
from functools import partial

import bpy
import cv2
import numpy as np

from ..inference.asset import Bytes, Floats, SkinMaps
from ..inference.map_choices import MAP_NAMES
from ..inference.recipe import Recipe
from ..inference.steps import together
from .captures import holder_for
from .earlier_maps import as_earlier, is_repainted, repainted_tolerance
from .map_records import RECORD, WORKING_SIZE, final_size, is_draft, map_name, map_size, recipe_text
from .packing import packed, unpacked
from .paint import Pixels, lifted, painted_over, with_size
from .sliders import as_text, from_text

Generated = Callable[[str, int], SkinMaps]  # for a recipe's text and a size

_EDITION = 3  # goes up whenever a release makes other pixels from the same recipe
_PLAIN = (160, 107, 122, (128, 128, 255))  # albedo, specular, roughness and normal
_UNSAVED_BYTES = 600_000_000  # two maps of 4096 texels
_ALPHA_MODES = ("NONE", "CHANNEL_PACKED", "PREMUL")  # all the same to an opaque image, and to EEVEE's shader

_shown: dict[int, str] = {}  # image -> the checksum of the file that its pixels came from, or "" for a draft
_rendered: dict[int, str] = {}  # image -> its alpha mode in the last render
_unsaved: dict[tuple[int, str], Floats] = {}  # strokes that existed only as pixels when a slider replaced them


def new_maps(label: str, maps: SkinMaps, recipe: Recipe) -> dict[str, bpy.types.Image]:
    """A packed image for each map. Colour spaces come from the configuration's roles, whatever it calls them."""
    made = {name: bpy.data.images.new(f"{label} {name.title()}", 1, 1, is_data=name != "albedo") for name in MAP_NAMES}
    for name, image in made.items():
        image[RECORD] = {"map": name, "paint": "", "size": len(maps.albedo)}
    write_maps({image: getattr(maps, name) for name, image in made.items()}, recipe)
    return made


def new_drafts(label: str, albedo: Bytes, recipe: Recipe) -> dict[str, bpy.types.Image]:
    """As `new_maps`, with a draft albedo and plain stand-ins, all of which count as drafts."""
    colour, specular, roughness, normal = (np.full((1, 1, 3), level, np.uint8) for level in _PLAIN)
    made = new_maps(label, SkinMaps(colour, specular, roughness, normal, np.full((1, 1), 2**15, np.uint16)), recipe)
    for image in made.values():
        image[RECORD].update({"size": WORKING_SIZE, "final": WORKING_SIZE, "draft": True})
    write_draft(made["albedo"], albedo)
    return made


def write_maps(maps: Mapping[bpy.types.Image, Pixels], recipe: Recipe) -> None:
    jobs = [partial(_painted_file, map_name(image), pixels, _layer(image)) for image, pixels in maps.items()]
    for (image, pixels), file in zip(maps.items(), together(jobs), strict=True):
        record = image[RECORD]
        image.pack(data=file, data_len=len(file))
        if image.source != "FILE":
            image.source = "FILE"
        record.update({"final": final_size(image), "paint": _layer(image), "edition": _EDITION})
        record.update({"recipe": as_text(recipe), "size": len(pixels), "checksum": _checksum(file), "draft": False})
        # Lifting paint makes this map again, perhaps after its head has been given another photo or none.
        record["capture"] = holder_for(recipe, record.get("capture"))
        _show_packed(image)


def set_final_size(image: bpy.types.Image, size: int) -> None:
    image[RECORD]["final"] = size


def write_draft(image: bpy.types.Image, albedo: Bytes) -> None:
    """Shows a small (S, S, 3) sRGB albedo. The packed file stays, so a draft is never saved."""
    record = image[RECORD]
    shown = painted_over(cv2.resize(albedo, (WORKING_SIZE,) * 2), _layer(image)) if record["paint"] else albedo
    pixels = cv2.cvtColor(cv2.flip(shown, 0), cv2.COLOR_RGB2RGBA)
    if tuple(image.size) != pixels.shape[:2]:
        image.scale(*pixels.shape[:2])
    image.pixels.foreach_set(pixels.ravel() * np.float32(1 / 255))
    record["draft"], _shown[image.session_uid] = True, ""
    image.update()
    image.update_tag()


def is_edited(image: bpy.types.Image) -> bool:
    """Whether the artist may have changed the image since it was written: painted, saved or unpacked."""
    if is_draft(image):
        return False
    return image.is_dirty or not _holds_our_file(image)


def is_earlier(image: bpy.types.Image) -> bool:
    """Whether a release that made other pixels wrote it."""
    edition = image[RECORD].get("edition")
    return edition != _EDITION and (edition != 2 or is_repainted(from_text(recipe_text(image))))


def is_resized(image: bpy.types.Image) -> bool:
    """Strokes cannot be told from resampling, so an image of another size is the artist's and is left alone."""
    return is_edited(image) and tuple(image.size) not in ((0, 0), (map_size(image),) * 2)


def keep_paint(image: bpy.types.Image, generated: Generated) -> None:
    """Lifts the artist's strokes off an edited map, for every later map to wear."""
    record = image[RECORD]
    if not image.size[0]:  # unpacked to a file that has since gone
        return
    if image.is_dirty:
        _unsaved[image.session_uid, record["checksum"]] = _pixels(image)
        while sum(pixels.nbytes for pixels in _unsaved.values()) > _UNSAVED_BYTES:
            del _unsaved[next(iter(_unsaved))]
    layer = all_paint(image, generated)
    if is_earlier(image) and not _holds_our_file(image) and layer != _layer(image):
        keep_copy(image)  # its faintest strokes may have been missed
    record["paint"] = layer


def all_paint(image: bpy.types.Image, generated: Generated) -> str:
    """Its paint layer, with the strokes that have been made since it was written."""
    name, size, layer = map_name(image), map_size(image), _layer(image)
    if not is_edited(image) or not image.size[0]:
        return layer
    shown = _pixels(image)[::-1]
    if _holds_our_file(image):
        before = unpacked(image.packed_file.data)
        return lifted(shown, getattr(generated(recipe_text(image), size), name) if layer else before, layer, before)
    if is_earlier(image) and image[RECORD].get("edition") == 2:
        below = getattr(generated(recipe_text(image), size), name)
        return lifted(shown, below, layer, tolerance=repainted_tolerance(size))
    if is_earlier(image):
        below, tolerance = as_earlier(name, getattr(generated(recipe_text(image), WORKING_SIZE), name), size)
        return lifted(shown, below, layer, tolerance=tolerance)
    below = getattr(generated(recipe_text(image), size), name)
    return lifted(shown, below, layer, unpacked(_painted_file(name, below, layer)))


def keep_copy(image: bpy.types.Image) -> None:
    pack_strokes(image)
    backup = image.copy()
    backup.name, backup.use_fake_user = f"{image.name} Before Update", True


def pack_strokes(image: bpy.types.Image) -> None:
    """Blender leaves unsaved strokes out of a saved file and out of an image's copy."""
    if image.is_dirty and image.packed_file and not is_draft(image):
        image.pack()


def after_undo(image: bpy.types.Image) -> None:
    """Makes the pixels agree with what undo has restored."""
    checksum = image[RECORD]["checksum"]
    if _shown.get(image.session_uid, checksum) == checksum:
        return
    _show_packed(image)
    strokes = _unsaved.get((image.session_uid, checksum))
    if strokes is not None and not is_draft(image):
        image.pixels.foreach_set(strokes.ravel())
        image.update()


def release(image: bpy.types.Image) -> None:
    """Makes it an ordinary image."""
    del image[RECORD]


def note_rendered(image: bpy.types.Image) -> None:
    _rendered[image.session_uid] = image.alpha_mode


def _layer(image: bpy.types.Image) -> str:
    return with_size(image[RECORD]["paint"], map_size(image))


def _painted_file(name: str, pixels: Pixels, layer: str) -> bytes:
    return packed(name, painted_over(pixels, layer))


def _pixels(image: bpy.types.Image) -> Floats:
    """(S, S, 4), bottom row first."""
    pixels = np.empty((*image.size[:][::-1], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels


def _holds_our_file(image: bpy.types.Image) -> bool:
    return image.packed_file is not None and _checksum(image.packed_file.data) == image[RECORD]["checksum"]


def reload_in_cycles(image: bpy.types.Image) -> None:
    """Cycles, in the viewport or with Persistent Data, reads an image again only when one of its settings changes."""
    cached = (image.alpha_mode, _rendered.get(image.session_uid))
    image.alpha_mode = next(mode for mode in _ALPHA_MODES if mode not in cached)


def _show_packed(image: bpy.types.Image) -> None:
    reload_in_cycles(image)
    image.buffers_free()
    image.update_tag()
    _shown[image.session_uid] = image[RECORD]["checksum"]


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
