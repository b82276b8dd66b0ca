"""How much of each attribute a face's picture shows. Pictures are sRGB on the canvas, (n, n, 3) from 0 to 1."""

import functools

import cv2
import numpy as np

from ...inference.asset import DISPLACEMENT_RANGE, Floats, SkinMaps
from ...inference.photo.frontal import frontal, frontal_field
from ...inference.skin.atlas import CANVAS_SIZE
from ...inference.skin.planes import step
from ...inference.skin.spots import line_depth, spot_depth

_MM = 0.29  # in a canvas pixel


def scores(picture: Floats) -> dict[str, float]:
    """By the name of the edit that should move it."""
    size = len(picture)
    _, redness, _ = cv2.split(cv2.cvtColor(picture.clip(0, 1), cv2.COLOR_RGB2Lab))
    red, green, blue = cv2.split(np.log(picture.clip(0.01)))

    def mean(plane: Floats, area: str) -> float:
        return float(np.vdot(plane, _areas(size)[area]))

    thickness, darkness = _brows(green)
    return {
        "facial_hair": 100 * (mean(red, "bare") - mean(red, "beard")),
        "wrinkles": 100 * mean(line_depth(green, max(0.7, 1.5 * size / CANVAS_SIZE)), "lined"),
        "brow_thickness": thickness,
        "brow_darkness": 100 * darkness,
        "lip_color": mean(redness, "lips"),
        "under_eye_darkness": 100 * (mean(red, "below_the_rings") - mean(red, "under_eyes")),
        "redness": mean(redness, "flush"),
        "freckles": 100 * mean(spot_depth(blue, max(3, round(15 * size / CANVAS_SIZE) | 1)), "sunlit"),
    }


def map_scores(maps: SkinMaps) -> dict[str, float]:
    """`scores` of an albedo, in which dense freckles and fine lines pass for each other, but for those two.

    Wrinkles are micrometres in the displacement map, and freckles are spots in the ratio of blue to red.
    """
    picture, areas = frontal(maps.albedo, CANVAS_SIZE), _areas(CANVAS_SIZE)
    height = frontal(maps.displacement * np.float32(1e6 * DISPLACEMENT_RANGE / 65535), CANVAS_SIZE)
    red, _, blue = cv2.split(np.log(picture.clip(0.01)))
    return scores(picture) | {
        "wrinkles": float(np.vdot(line_depth(height, 3.0), areas["lined"])),
        "freckles": 100 * float(np.vdot(spot_depth(blue - red, 15), areas["sunlit"])),
    }


def _brows(green: Floats) -> tuple[float, float]:
    """Across the body of both brows: the millimetres at over half the peak's darkness, and that peak."""
    zoom, found = len(green) / CANVAS_SIZE, []
    smooth = cv2.GaussianBlur(green, (0, 0), 8 * zoom, sigmaY=2 * zoom)[round(80 * zoom) : round(166 * zoom)]
    for across in (-150, -125, -100, -75, 75, 100, 125, 150):
        column = cv2.resize(smooth[:, [round((CANVAS_SIZE / 2 + across) * zoom)]], (1, 86))[:, 0]
        middle = 20 + int(column[20:70].argmin())
        ends = column[:middle].max(), column[middle:].max()
        darkness = (
            np.interp(np.arange(86), (column[:middle].argmax(), middle + column[middle:].argmax()), ends) - column
        )
        peak = max(float(darkness[middle]), 1e-3)
        found.append((_MM * step(darkness / peak, 0.3, 0.7).sum(), peak))
    thickness, peak = np.mean(found, 0)
    return float(thickness), float(peak)


@functools.cache
def _areas(size: int) -> dict[str, Floats]:
    """Weights that add up to 1."""

    def inside(name: str, zero_at: float, one_at: float) -> Floats:
        return step(frontal_field(name, size), zero_at, one_at)

    down = np.linspace(0, CANVAS_SIZE, size, dtype=np.float32)[:, None]
    across = np.abs(down.T - CANVAS_SIZE / 2)
    plain = inside("colour_trust", 0.2, 0.6) * inside("lid_distance", 3, 5) * inside("lip_distance", 3, 5)
    plain *= inside("nostril_distance", 3, 3.9) * np.maximum(step(down, 95, 80), step(down, 175, 190))
    bare = plain * inside("beard_edge", -4, -10)
    areas = {
        "bare": bare * inside("under_eyes", 0.2, 0.05) * inside("sockets", 0.2, 0.05),
        "below_the_rings": plain * step(down, 252, 260) * step(down, 290, 280) * step(np.abs(across - 112), 40, 30),
        "beard": plain * inside("beard_edge", 4, 10),
        "lined": bare * inside("nose", 0.3, 0.1),
        "lips": inside("lip_distance", -1, -2.5) * inside("mouth_distance", 1, 2.5),
        "under_eyes": inside("under_eyes", 0.4, 0.7) * inside("lid_distance", 2, 4),
        "flush": bare * np.maximum(inside("cheeks", 0.4, 0.7), inside("nose", 0.4, 0.7)),
        "sunlit": bare * inside("sunlit", 0.4, 0.7),
    }
    return {name: (area / area.sum()).astype(np.float32) for name, area in areas.items()}
