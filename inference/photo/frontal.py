"""Maps in the UV layout as they lie on the generator's canvas: the face from the front, in a fixed place."""

import functools

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..skin.atlas import CANVAS_SIZE, canvas_to_uv, field
from .types import Texture

_FINE = 256  # maps are sampled at this size or more, and then averaged down


def frontal(image: Floats | Bytes, size: int) -> Floats:
    """A square map (S, S) or (S, S, 3) as (size, size[, 3]) on the canvas. Bytes become 0 to 1."""
    fine = max(size, _FINE)
    if len(image) >= 4 * fine:
        image = cv2.resize(image, (2 * fine, 2 * fine), interpolation=cv2.INTER_AREA)
    picture = cv2.remap(image, *_places(fine) * len(image) - 0.5, cv2.INTER_LINEAR).astype(np.float32)
    picture = cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)
    return np.asarray(picture / np.float32(255) if image.dtype == np.uint8 else picture)


def frontal_texture(texture: Texture, size: int) -> tuple[Floats, Floats]:
    """The colour (size, size, 3), black where it was not seen, and the confidence (size, size)."""
    seen = frontal(texture.confidence, size)
    weighted = cv2.multiply(texture.colour, cv2.merge([texture.confidence] * 3))
    return frontal(weighted, size) / (seen[..., None] + np.float32(1e-6)), seen


@functools.cache
def frontal_field(name: str, size: int) -> Floats:
    """A field of the skin's atlas on the canvas."""
    return frontal(field(name, CANVAS_SIZE), size)


@functools.cache
def _places(size: int) -> Floats:
    steps = (np.arange(size, dtype=np.float32) + 0.5) * (CANVAS_SIZE / size)
    return canvas_to_uv(np.stack(np.meshgrid(steps, steps)))
