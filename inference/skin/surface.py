"""Relief and shine: the displacement, normal, specular and roughness maps.

None of them looks at the skin's tone or its spots, so dark and light skin get the same relief, and no mole is a dent.
"""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ..asset import DISPLACEMENT_RANGE, Bytes, Floats
from ..recipe import Recipe
from .albedo import cavities
from .atlas import face_window, field
from .layers import Layers
from .makeup import lipstick_cover
from .metric import frames
from .micro_relief import coarseness
from .noise import grain, mottle
from .openings import eye_window, lip_lines, lip_mask, mouth_window, nose_window, nostril_mask
from .planes import blurred, paint, ramp, resized, step, weighted
from .pore_regions import regional
from .seeds import leaning
from .translation import Translated
from .wrinkles import wrinkle_age

HALF_RANGE = 500 * DISPLACEMENT_RANGE  # millimetres either side of the mesh
_FOLD_LIMIT = 1.25 * HALF_RANGE
_RESOLVED = 0.04  # the share of the roughness that moves into the normal map with each doubling of the size
_HAIR = (0.06, 0.65)  # its specular level and roughness


class Ground(NamedTuple):
    """What is smooth enough to be worked out at 1024 texels, whatever the maps' size."""

    height: Floats  # millimetres above the mesh
    specular: Floats
    roughness: Floats
    free: Floats  # 0 where the skin must stay on the mesh
    run: Floats  # these three turn slopes over the map into slopes over the skin
    lean: Floats
    fall: Floats


def ground_of(recipe: Recipe, layers: Layers, pictured: Translated) -> Ground:
    """`pictured` is the relief and shine of what the generator or a photo shows, in the face's window."""
    size, seed, wrinkles = layers.size, recipe.skin_seed, layers.wrinkles
    old = ramp(wrinkle_age(recipe), 20, 80)
    lumps = weighted([(-1.0, wrinkles.broad), (0.018 + 0.05 * old, mottle(seed, 6.5, size // 4)[0])])
    soft = weighted([(-1.0, wrinkles.soft), (0.016 * coarseness(recipe), mottle(seed, 2.1, size // 2)[1])])
    soft += resized(lumps, size // 2, smooth=True) + 1.25 * field("ear_relief", size // 2)
    height = resized(soft, size, smooth=True)
    height[face_window(size)] += blurred(pictured.height, 0.7)
    # Folds level off before the map's range ends, which leaves room for the creases in them.
    height /= np.sqrt(1 + np.square(height / np.float32(_FOLD_LIMIT)))
    specular, roughness = _shine(recipe, layers)
    specular[face_window(size)] *= cv2.exp(pictured.shine.clip(-0.7, 0.15))
    return Ground(height * _free(size), specular, roughness, _free(size), *_slope_factors(size))


def fine_relief(recipe: Recipe, layers: Layers) -> Floats:
    """Millimetres. At 1024 texels a pore is smaller than a texel, so noise of the same depth stands for them."""
    size, seed = layers.size, recipe.skin_seed
    depth = regional("depth").clip(0, 0.016) * (1.9 + 1.1 * field("pores", 256)) * np.float32(coarseness(recipe))
    fine = np.minimum(grain(seed, "pores", size), np.float32(0.6)) * resized(depth, size) - layers.wrinkles.sharp
    mouth, creased = mouth_window(size), (0.03 + 0.015 * ramp(wrinkle_age(recipe), 20, 80)) * recipe.pore_strength**0.5
    fine[mouth] += lip_mask(recipe, size) * (np.float32(creased) * lip_lines(seed, size) - 0.7 * fine[mouth])
    return fine


def surface_maps(
    ground: Ground, fine: Floats, hair: Floats | None, size: int
) -> tuple[Bytes, Bytes, Bytes, NDArray[np.uint16]]:
    """Specular, roughness, normal and displacement for any part of a map of `size` texels.

    `fine` is the finest relief in millimetres, and `hair` the optical depth of brows and beard.
    """
    fine = fine * ground.free
    # Pores and creases catch less light, and hold no film of oil.
    pits = np.clip(fine * np.float32(5), -0.6, 0.25)
    shine = np.stack([ground.specular * (1 + pits), cv2.scaleAdd(pits, -0.12, ground.roughness)])
    shine[1] *= 1 - _RESOLVED * np.log2(size / 1024)
    height = ground.height + fine
    if hair is not None:
        height += np.minimum(hair, np.float32(2)) * ground.free * np.float32(0.035)
        paint(shine, _HAIR, 1 - cv2.exp(-1.5 * blurred(hair, 1.0)))
    # The range ends softly: a clipped fold would have a flat floor.
    height /= np.sqrt(np.sqrt(1 + np.square(np.square(height / np.float32(HALF_RANGE)))))
    specular, roughness = (np.asarray(cv2.convertScaleAbs(plane, alpha=255)) for plane in shine)
    displacement = (height * np.float32(32767 / HALF_RANGE) + np.float32(32768)).astype(np.uint16)
    return specular, roughness, _normal_map(height, ground, size), displacement


def _normal_map(height: Floats, ground: Ground, size: int) -> Bytes:
    across, down = (cv2.Sobel(height, -1, *axis, ksize=1, scale=size / 2) for axis in ((1, 0), (0, 1)))
    # Rows run down and V runs up, so the two slopes take opposite signs.
    x, y = across * ground.run, down * ground.fall + across * ground.lean
    z = 1 / np.sqrt(1 + x * x + y * y)
    return np.asarray(cv2.merge([cv2.convertScaleAbs(part, alpha=127.5, beta=127.5) for part in (x * z, y * z, z)]))


def _shine(recipe: Recipe, layers: Layers) -> Floats:
    """(2, size, size) specular level and roughness."""
    size, small, seed = layers.size, layers.broad_size, recipe.skin_seed
    oily = leaning(seed, "oiliness") + 3 * recipe.oiliness
    oil = max(0.0, 1 + 0.25 * oily) * (1 - 0.35 * ramp(recipe.shown_age, 35, 80))
    t_zone, scalp = field("t_zone", small), step(field("hairline", small), -5, 15) * np.float32(recipe.scalp_stubble)
    roughness = [
        (-0.085 * oil, t_zone),
        (-0.04, field("ears", small)),
        (0.07, scalp),
        (0.01, mottle(seed, 6.5, small)[1]),
    ]
    specular = (0.42 + np.float32(0.1 * oil) * t_zone) * (1 - step(field("hollow", small), 0.2, 0.8))
    maps = np.stack([resized(specular, size), resized(weighted(roughness) + np.float32(0.48 - 0.022 * oily), size)])
    mouth, eyes = mouth_window(size), eye_window(size)
    inward, lips = field("mouth_distance", size)[mouth], lip_mask(recipe, size)
    paint(maps[:, *mouth], (0.45, 0.33), 0.85 * lips)
    if recipe.lipstick:
        paint(maps[:, *mouth], (0.5, 0.26), lipstick_cover(recipe, size))
    paint(maps[:, *mouth], (0.5, 0.22), lips * step(inward, 6.0, 2.0))  # where the lips are moist
    paint(maps[:, *mouth], (0.15, 0.3), step(inward, 2.0, 0.0))
    paint(maps[:, *eyes], (0.15, 0.6), 0.7 * step(field("lid_distance", size)[eyes], 3.5, 1.5))
    paint(
        maps[:, *eyes], (0.65, 0.17), step(field("lid_distance", size)[eyes] + field("upper_lid", size)[eyes], 1.3, 0.4)
    )
    paint(maps[:, *nose_window(size)], (0.0, 0.7), nostril_mask(size))
    maps[0] *= layers.openness
    for texels in cavities(size):
        np.copyto(maps, np.array([0.4, 0.2], np.float32)[:, None, None], where=texels)
    return maps


@functools.cache
def _free(size: int) -> Floats:
    """The lid rims and the lips' line of contact stay on the mesh, so that they keep touching."""
    free, eyes, mouth = np.ones((size, size), np.float32), eye_window(size), mouth_window(size)
    free[eyes] *= step(field("lid_distance", size)[eyes], 0.0, 3.0)
    free[mouth] *= step(field("mouth_distance", size)[mouth], 0.0, 2.0)
    free[nose_window(size)] *= 1 - nostril_mask(size)
    return free * ~np.logical_or(*cavities(size))


@functools.cache
def _slope_factors(size: int) -> Floats:
    across, slant, down = frames()
    return resized(np.stack([-1 / across, -slant / (across * down), 1 / down]), size)
