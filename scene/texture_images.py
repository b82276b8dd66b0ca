"""Between any Blender image and pixels at its own depth. Pixels are top row first."""

import functools
import zlib
from pathlib import Path

import bpy
import cv2
import numpy as np

from ..inference.asset import Bytes, Floats
from ..inference.errors import HeadwrightError
from ..inference.photo.colouring_eyes import to_linear
from ..inference.skin.tone import linear_to_srgb
from ..inference.texture.image_file import checked_texture, decoded, encoded, read_image
from .images import reload_in_cycles
from .paint import lifted, painted_over

_READ = (
    "PNG",
    "JPEG",
    "TIFF",
    "OPEN_EXR",
)  # the kinds that may be deeper than Blender's bytes, or that must stay exact


def file_of(image: bpy.types.Image) -> Path | None:
    """The file that it was opened from, if that is there."""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return path if image.source == "FILE" and path.is_file() else None


def own_pixels(image: bpy.types.Image) -> np.ndarray:
    if image.source not in ("FILE", "GENERATED"):
        raise HeadwrightError(f"{image.name!r} is a set of tiles or frames; give one to 'headwright edit-texture'")
    if not image.size[0]:
        raise HeadwrightError(f"the image {image.name!r} has no pixels; its file may be missing")
    if image.source == "FILE" and not image.is_dirty and image.file_format in _READ:
        if image.packed_file:
            return checked_texture(decoded(image.packed_file.data, Path(image.name)), image.name)
        if path := file_of(image):
            return checked_texture(read_image(path), image.name)
    shown = shown_pixels(image)
    shown = shown if (shown[..., 3] < 1).any() else shown[..., :3]
    return shown.copy() if image.is_float else np.rint(255 * shown).astype(np.uint8)


def shown_pixels(image: bpy.types.Image) -> Floats:
    """(H, W, 4) as Blender holds them: linear if the image is of floats."""
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels[::-1] if image.channels == 4 else cv2.cvtColor(pixels[::-1], cv2.COLOR_RGB2RGBA)


def pack_pixels(image: bpy.types.Image, pixels: np.ndarray) -> int:
    """Returns the packed file's `checksum`."""
    file = encoded(pixels, ".exr" if pixels.dtype.kind == "f" else ".png")
    image.pack(data=file, data_len=len(file))
    if image.source != "FILE":
        image.source = "FILE"
    if pixels.shape[2] == 3:
        reload_in_cycles(image)
    image.buffers_free()
    image.update_tag()
    return checksum(image)


def checksum(image: bpy.types.Image) -> int:
    return zlib.crc32(image.packed_file.data) >> 1 if image.packed_file else -1


def show_preview(image: bpy.types.Image, preview: Bytes) -> None:
    """Of sRGB with alpha. The packed file stays."""
    if tuple(image.size) != preview.shape[1::-1]:
        image.scale(*preview.shape[1::-1])
    levels = np.arange(256, dtype=np.float32) / 255
    colour = to_linear(levels) if image.is_float else levels
    image.pixels.foreach_set(cv2.LUT(cv2.flip(preview, 0), np.dstack([colour] * 3 + [levels])).ravel())
    image.update()
    image.update_tag()


def strokes_on(image: bpy.types.Image, unpainted: np.ndarray, layer: str) -> str:
    """`layer` with what the artist has painted on `image` since it showed `unpainted` under that layer."""
    shown = shown_pixels(image)
    if image.is_float:
        shown = linear_to_srgb((shown[..., :3] / np.maximum(shown[..., 3:], 1e-6)).clip(0, 1))
    below = _as_levels(unpainted)
    if unpainted.shape[2] == 4:  # what is transparent has no colour to compare
        shown = np.where(unpainted[..., 3:] > 0, shown[..., :3], below / np.float32(np.iinfo(below.dtype).max))
    return lifted(shown, below, layer)


def with_strokes(pixels: np.ndarray, layer: str) -> np.ndarray:
    if not layer:
        return pixels
    below, result = _as_levels(pixels), pixels.copy()
    above = painted_over(below, layer)
    stroked = (above != below).any(-1)
    result[stroked, :3] = to_linear(above[stroked] / 65535) if pixels.dtype.kind == "f" else above[stroked]
    return result


def _as_levels(pixels: np.ndarray) -> np.ndarray:
    colour = pixels[..., :3]
    return np.rint(65535 * linear_to_srgb(colour.clip(0, 1))).astype(np.uint16) if colour.dtype.kind == "f" else colour


@functools.lru_cache(maxsize=2)
def paint_preview(layer: str, shape: tuple[int, int], small: tuple[int, int]) -> tuple[Floats, Floats]:
    """For a draft: the levels that the paint adds, and the share of what is under it that shows."""
    on_black, on_white = (
        cv2.resize(
            painted_over(np.full((*shape, 3), level, np.uint8), layer), small[::-1], interpolation=cv2.INTER_AREA
        )
        for level in (0, 255)
    )
    return on_black.astype(np.float32), cv2.subtract(on_white, on_black) / np.float32(255)
