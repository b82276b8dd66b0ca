"""Edits of what only a photo's layer has: its own brows, lines and freckles. Images are sRGB planes (3, S, S)."""

import cv2
import numpy as np

from ..asset import Floats
from .atlas import face_window, field
from .brows import brow_window
from .planes import blurred, step
from .spots import line_depth, spot_depth
from .wrinkles import MM_ACROSS
from .zones import brow_zone

_BROW_REACH = 8.0  # millimetres from a brow's middle at which the stretch is greatest
_FRECKLE = 5.0  # millimetres across the largest


def brow_stretch(hair: Floats, width: float) -> tuple[Floats, Floats]:
    """Where to read in `brow_window`, so that the brows in `hair` (S, S) become `width` times as broad."""
    size, window = len(hair), brow_window(len(hair))
    brows, texel = (hair * brow_zone(size))[window] ** 2 + np.float32(1e-6) * brow_zone(size)[window], MM_ACROSS / size
    y, x = np.indices(brows.shape, np.float32)
    mass, moment = (blurred(plane.sum(0, keepdims=True), 3 / texel) for plane in (brows, brows * y))
    below = y - moment / (mass + np.float32(1e-12))
    free = step(field("lid_distance", size)[window], 2, 9) * step(mass / (mass.max() + 1e-12), 0.0, 0.25)
    return x, y + np.float32(1 / width - 1) * below * np.exp(-((below * texel / _BROW_REACH) ** 2) / 2) * free


def stretched(plane: Floats, places: tuple[Floats, Floats]) -> Floats:
    result, window = plane.copy(), brow_window(len(plane))
    result[window] = cv2.remap(plane[window], *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return result


def marks_of(colour: Floats, detail: Floats, skin: Floats) -> tuple[Floats, Floats]:
    """The logarithm of how much wrinkles, and freckles, darken `colour`. `detail` is all of its finer darkening."""
    size, window = len(skin), face_window(len(skin))
    levels, reach = np.log(colour[:, *window] + np.float32(0.01)), max(3, round(_FRECKLE * size / MM_ACROSS) | 1)
    lines, spots = np.zeros((2, *colour.shape), np.float32)
    # Pores and noise make faint spots everywhere, and they stay.
    found = spot_depth(levels[2], reach)
    spotted = step(found, 0.012, 0.045) * skin[window]
    spots[:, *window] = np.stack([spot_depth(plane, reach) for plane in levels]) * spotted
    lined = np.maximum.reduce([line_depth(levels[1], max(0.6, mm * size / MM_ACROSS)) for mm in (0.45, 1.1)])
    usual = np.average(lined, weights=skin[window] + 1e-9) + np.float32(3e-4)
    lined = step(blurred(lined, size / 700), 0.9 * usual, 2.0 * usual)
    lines[:, *window] = -(detail[:, *window] + spots[:, *window]) * lined
    return lines, spots
