"""The parts of the face that an edit can be held to. They are soft, and share the face out between them."""

import functools

import numpy as np

from ..asset import Floats
from ..mask_file import mask_in
from .atlas import CANVAS_SIZE, field
from .planes import blurred, resized, step

_SIZE = 256


def region_mask(name: str, mask: bytes, size: int) -> Floats:
    """(size, size) from 0 to 1, for one of REGIONS. `mask` is a recipe's."""
    if name == "all":
        return np.ones((size, size), np.float32)
    return resized(mask_in(mask) if name == "mask" else _regions()[name], size)


@functools.cache
def whole_face() -> Floats:
    """From the hairline to under the jaw, and as far as the ears."""
    skin = step(field("hairline", _SIZE), 6, -10)
    ahead = step(field("position", _SIZE)[1], -18, -38) * step(field("neck", _SIZE), 0.6, 0.1)
    bearded = step(field("beard_edge", _SIZE), -14, -5)
    off_the_ears = step(blurred(field("ears", _SIZE), 2.0), 0.3, 0.06)
    return np.maximum(skin * ahead, bearded) * off_the_ears * step(blurred(field("outer_skin", _SIZE), 2.0), 0.2, 0.5)


@functools.cache
def _regions() -> dict[str, Floats]:
    (x, down), (_, _, height) = field("canvas_place", _SIZE), field("position", _SIZE)
    across = np.abs(x - CANVAS_SIZE / 2)
    # Each takes its share of what those before it have left.
    claims = {
        "nose": step(across - 0.33 * (down - 190).clip(0), 52, 16) * step(down, 150, 185) * step(down, 326, 312),
        "mouth": step(np.hypot(across / 112, (down - 388) / 72), 1.2, 0.8),
        "forehead": step(down - 30 * step(across, 40, 10), 108, 88),
        "eyes": step(down + 0.002 * (across - 115) ** 2, 268, 228) * step(across, 246, 205),
        "jaw": step(height - 0.004 * field("position", _SIZE)[0] ** 2, 120, 92),
        "cheeks": np.ones_like(x),
    }
    left, regions = whole_face(), {}
    for name, claim in claims.items():
        regions[name], left = left * claim, left * (1 - claim)
    return regions
