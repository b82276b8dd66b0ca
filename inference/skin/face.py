"""Takes the generator's canvas apart and lays it into the face's window of the map."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from .atlas import CANVAS_SIZE, face_field, field
from .planes import blurred, resized

_BROAD = 64  # canvas pixels a side at which colour is told from detail
_COLOUR_GAIN = 0.6  # the rest of the generator's broad colour is a cast left over from de-lighting


@dataclass(frozen=True)
class Face:
    """Both are logarithms of sRGB over the tone's, in the face's window."""

    colour: Floats  # (3, h, w) smooth
    lines: Floats  # (h, w) the detail, in grey: negative in creases and pores


def lay_out(canvas: Floats, size: int, colour_size: int) -> Face:
    """`canvas` (3, n, n) as it lies in a map of `size` texels, with its colour for one of `colour_size`."""
    side = canvas.shape[-1]
    small, skin = resized(canvas, _BROAD), field("canvas_skin", _BROAD) ** 4
    # Blurs that skip the masked features also fill the holes that those leave.
    support = blurred(skin, 1.0) + 0.05 * blurred(skin, 4.0) + np.float32(1e-5)
    broad = np.stack([(blurred(plane * skin, 1.0) + 0.05 * blurred(plane * skin, 4.0)) / support for plane in small])
    detail = (canvas - resized(broad, side)) * field("canvas_skin", side)
    grey = detail.mean(0)
    # Bright detail is mostly a highlight that de-lighting missed.
    lines = np.minimum(grey, 0.5 * grey)
    broad -= (broad * skin).sum((1, 2), keepdims=True) / skin.sum()
    colour = resized(_COLOUR_GAIN * broad, 2 * _BROAD) + resized(detail - grey, 2 * _BROAD)
    return Face(
        np.stack([remapped(plane, colour_size) for plane in colour]) * face_field("colour_trust", colour_size),
        remapped(lines, size) * face_field("detail_trust", size),
    )


def remapped(plane: Floats, size: int) -> Floats:
    """A plane of the canvas, of any size, as it lies in the face's window of a map of `size` texels."""
    return np.asarray(cv2.remap(plane, *_places(len(plane), size), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


@functools.cache
def _places(side: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = face_field("canvas_place", size) * np.float32(side / CANVAS_SIZE) - np.float32(0.5)
    whole, fraction = cv2.convertMaps(x, y, cv2.CV_16SC2)
    return whole, fraction
