"""Relief and shine: the displacement, normal, specular and roughness maps.

None of them looks at the albedo, so dark and light skin get the same relief, and no mole is a dent.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..asset import DISPLACEMENT_RANGE, Bytes, Floats
from ..recipe import Recipe
from .albedo import cavities
from .atlas import face_window, field
from .brows import brow_window
from .hair import beard_window
from .layers import Layers
from .noise import grain, mottle
from .openings import eye_window, lip_lines, lip_mask, mouth_window, nose_window, nostril_mask
from .planes import blurred, paint, ramp, resized, step, weighted
from .seeds import leaning
from .wrinkles import skin_age

_HALF_RANGE = 500 * DISPLACEMENT_RANGE  # millimetres either side of the mesh


_FOLD_LIMIT = 0.9 * _HALF_RANGE


def relief(recipe: Recipe, layers: Layers) -> tuple[Floats, Floats]:
    """Height above the mesh in millimetres, and the finest part of it alone; each (size, size)."""
    size, seed, wrinkles = layers.size, recipe.skin_seed, layers.wrinkles
    old = ramp(skin_age(recipe), 20, 80)
    coarse = (0.7 + 0.4 * recipe.gender + 0.5 * old) * np.exp(0.18 * leaning(seed, "pores"))
    pores = np.minimum(grain(seed, "pores", size), np.float32(0.6))
    fine = pores * resized(coarse * (0.026 + 0.02 * field("pores", size // 4)), size) - wrinkles.sharp
    lines = layers.face.lines
    fine[face_window(size)] += weighted([(0.3, lines), (0.9 + 0.5 * old, blurred(lines, 1.4))])
    mouth, lips = mouth_window(size), lip_mask(recipe, size)
    fine[mouth] += lips * (np.float32(0.035 + 0.015 * old) * lip_lines(seed, size) - 0.7 * fine[mouth])

    lumps = weighted([(-1.0, wrinkles.broad), (0.018 + 0.05 * old, mottle(seed, 6.5, size // 4)[0])])
    soft = weighted([(-1.0, wrinkles.soft), (0.02 * coarse, mottle(seed, 2.1, size // 2)[1])])
    # Folds level off before the map's range ends, which leaves room for the creases in them.
    soft = np.tanh((soft + resized(lumps, size // 2, smooth=True)) / np.float32(_FOLD_LIMIT)) * np.float32(_FOLD_LIMIT)
    height = resized(soft, size, smooth=True) + fine
    for window, hair in (brow_window(size), layers.brows), (beard_window(size), layers.beard):
        if hair:
            height[window] += 0.05 * np.minimum(hair[0] + hair[1], np.float32(2))
    # The lid rims and the lips' line of contact stay on the mesh, so that they keep touching.
    height[eye_window(size)] *= step(field("lid_distance", size)[eye_window(size)], 0.0, 3.0)
    height[mouth] *= step(field("mouth_distance", size)[mouth], 0.0, 2.0)
    height[nose_window(size)] *= 1 - nostril_mask(size)
    for texels in cavities(size):
        np.copyto(height, 0, where=texels)
    return np.clip(height, -_HALF_RANGE, _HALF_RANGE, out=height), fine


def displacement_map(height: Floats) -> NDArray[np.uint16]:
    return (height * np.float32(32767 / _HALF_RANGE) + np.float32(32768)).astype(np.uint16)


def normal_map(height: Floats) -> Bytes:
    size = len(height)
    across, down = field("millimetres", size)
    # Rows run down and V runs up, so the two slopes take opposite signs.
    x = cv2.Sobel(height, -1, 1, 0, ksize=1, scale=-size / 2) / across
    y = cv2.Sobel(height, -1, 0, 1, ksize=1, scale=size / 2) / down
    z = 1 / np.sqrt(1 + x * x + y * y)
    return np.asarray(cv2.merge([cv2.convertScaleAbs(part, alpha=127.5, beta=127.5) for part in (x * z, y * z, z)]))


def shine_maps(recipe: Recipe, layers: Layers, fine: Floats) -> tuple[Bytes, Bytes]:
    """Specular level and roughness. `fine` is the finest relief: pores and creases catch less light."""
    size, small, seed = layers.size, layers.broad_size, recipe.skin_seed
    oil = (1 + 0.25 * leaning(seed, "oiliness")) * (1 - 0.35 * ramp(recipe.age, 35, 80))
    t_zone, blotches = field("t_zone", small), mottle(seed, 6.5, small)[1]
    base = 0.48 - 0.015 * leaning(seed, "oiliness")
    roughness = weighted([(-0.085 * oil, t_zone), (-0.04, field("ears", small)), (0.01, blotches)]) + np.float32(base)
    specular = (0.42 + np.float32(0.1 * oil) * t_zone) * (1 - step(field("hollow", small), 0.2, 0.8))
    maps = np.stack([resized(specular, size), resized(roughness, size)])
    pits = np.clip(fine * np.float32(5), -0.6, 0.25)
    maps[0] *= 1 + pits
    maps[1] -= 0.12 * pits

    mouth, eyes = mouth_window(size), eye_window(size)
    paint(maps[:, *mouth], (0.42, 0.33), 0.85 * lip_mask(recipe, size))
    paint(maps[:, *mouth], (0.15, 0.3), step(field("mouth_distance", size)[mouth], 2.0, 0.0))
    paint(maps[:, *eyes], (0.15, 0.6), 0.7 * step(field("lid_distance", size)[eyes], 3.5, 1.5))
    paint(maps[:, *eyes], (0.4, 0.2), step(field("lid_distance", size)[eyes], 0.4, -0.6))
    paint(maps[:, *nose_window(size)], (0.0, 0.7), nostril_mask(size))
    for window, hair in (brow_window(size), layers.brows), (beard_window(size), layers.beard):
        if hair:
            paint(maps[:, *window], (0.06, 0.65), 1 - np.exp(-1.5 * blurred(hair[0] + hair[1], 1.0)))
    maps[0] *= layers.openness
    for texels in cavities(size):
        np.copyto(maps, np.array([0.4, 0.2], np.float32)[:, None, None], where=texels)
    return np.asarray(cv2.convertScaleAbs(maps[0], alpha=255)), np.asarray(cv2.convertScaleAbs(maps[1], alpha=255))
