"""How the brows move, from the picture itself. The landmark network sees half of it, and not which end rises."""

import functools

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..photo.fit_model import on_landmarks
from ..photo.geometry import Array, Index
from ..photo.raster import interpolate, rasterise
from ..photo.surface import outer_triangles, smoothed
from ..template import load_template

_WIDE, _TALL = 112, 64
_METRES = 0.00115  # in a pixel of a patch
_BELOW_THE_NASION = 0.026
_BROWS = (70, 63, 105, 66, 107, 46, 53, 52, 65, 55, 300, 293, 334, 296, 336, 276, 283, 282, 295, 285, 9)
_ANCHORS = (168, 6, 197, 133, 362, 33, 263, 243, 463)  # the bridge and the eyes' corners, which hardly move
WATCHED: Index = np.array([*_BROWS, *_ANCHORS])


def brow_patch(pixels: Bytes, linear: Array, shift: Array) -> Bytes:
    """Brows and eyes as from the front, in grey. `linear` and `shift` take (x, depth, -y) in pixels onto the head."""
    x, _, up = np.moveaxis((_surface() - shift) @ np.linalg.inv(linear), -1, 0).astype(np.float32)
    fine = int(np.clip(_METRES / np.linalg.norm(linear[0]), 1, 6))
    x, y = (cv2.resize(plane, None, fx=fine, fy=fine) for plane in (x, -up))
    grey = cv2.cvtColor(cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), cv2.COLOR_RGB2GRAY)
    levels = np.log(cv2.resize(grey, (_WIDE, _TALL), interpolation=cv2.INTER_AREA).astype(np.float32) + 10)
    levels -= cv2.GaussianBlur(levels, (0, 0), 7)  # so that neither the light nor the tone counts
    return np.asarray((128 + 45 * levels / (levels.std() + 1e-3)).clip(0, 255), np.uint8)


def brow_moves(patches: Bytes, neutral: int) -> Array:
    """(frames, len(WATCHED), 2) metres across and up, from the neutral frame."""
    x, y = _places(on_landmarks(load_template().mean)[WATCHED]).round().astype(int).T
    flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_MEDIUM)
    flow.setFinestScale(0)
    return np.array([flow.calc(patches[neutral], one, None)[y, x] for one in patches]) * (_METRES, -_METRES)  # type: ignore[call-overload]


def _places(points: Floats) -> Array:
    bottom = on_landmarks(load_template().mean)[168, 2] - _BELOW_THE_NASION
    return np.c_[points[:, 0] / _METRES + _WIDE / 2, _TALL - (points[:, 2] - bottom) / _METRES]


@functools.cache
def _surface() -> Array:
    """(_TALL, _WIDE, 3) on the mean head."""
    skin = smoothed(load_template().mean)
    nearest, weights = rasterise(np.c_[_places(skin), skin[:, 1]], outer_triangles(), _WIDE)
    points = interpolate(skin, outer_triangles(), nearest, weights)[:_TALL]
    points[..., 1] = cv2.medianBlur(points[..., 1].astype(np.float32), 5).clip(max=np.percentile(points[..., 1], 92))
    # The eyes are holes in the skin.
    points[..., 1] = cv2.GaussianBlur(cv2.morphologyEx(points[..., 1], cv2.MORPH_OPEN, np.ones((13, 1))), (0, 0), 2)
    return points
