"""Lips, lid margins and nostrils. They are painted by distance from the mesh's own edge loops, so they fit any head."""

import functools

import cv2
import numpy as np

from ..asset import Floats
from ..hair_color import hair_albedo
from ..recipe import Recipe
from .atlas import Window, field
from .planes import paint, ramp, resized, step, weighted
from .seeds import leaning, stream
from .tone import linear_to_srgb, lip_colours, skin_srgb

_WET = np.array([0.72, 0.42, 0.40], np.float32)  # sRGB of the lid's inner rim and the inside of the lips
_LIP_COVER = np.float32(0.75)  # the generator's own lips show through the rest
_SHADE = np.array([0.85, 1.05, 1.05], np.float32)[:, None, None]


def mouth_window(size: int) -> Window:
    return slice(size * 16 // 32, size * 24 // 32), slice(size * 12 // 32, size * 20 // 32)


def eye_window(size: int) -> Window:
    return slice(size * 9 // 32, size * 14 // 32), slice(size * 10 // 32, size * 22 // 32)


def nose_window(size: int) -> Window:
    return slice(size * 14 // 32, size * 19 // 32), slice(size * 13 // 32, size * 19 // 32)


def paint_openings(image: Floats, recipe: Recipe) -> None:
    """Onto sRGB planes (3, size, size), in place."""
    size = image.shape[-1]
    _paint_lips(image[:, *mouth_window(size)], recipe, size)
    _paint_lids(image[:, *eye_window(size)], recipe, size)
    nose = image[:, *nose_window(size)]
    nose *= 1 - np.array([0.42, 0.6, 0.6], np.float32)[:, None, None] * nostril_mask(size)


def nostril_mask(size: int) -> Floats:
    """0 to 1, in `nose_window`."""
    return step(field("nostril_distance", size)[nose_window(size)], 1.6, -3.6)


def lip_mask(recipe: Recipe, size: int) -> Floats:
    """The vermilion, 0 to 1, in `mouth_window`. Its border blurs and draws in with age."""
    old, window = ramp(recipe.shown_age, 35, 80), mouth_window(size)
    border = (
        0.1
        - 0.9 * recipe.shown_gender
        - (1.0 + 0.6 * recipe.shown_gender) * old
        + 0.2 * leaning(recipe.skin_seed, "lip border")
    )
    soft = 1.1 + 0.45 * recipe.shown_gender + 0.6 * old
    edge = field("lip_distance", size)[window] + 0.16 * lip_lines(recipe.skin_seed, size)
    # The lower lip fades into the skin more gently than the upper, and both pale towards the corners.
    edge = (edge - np.float32(border)) * (0.7 + 0.3 * field("upper_lip", size)[window])
    return step(edge, soft, -soft) * (1 - 0.5 * field("mouth_corners", size)[window])


@functools.lru_cache(maxsize=4)
def lip_lines(skin_seed: int, size: int) -> Floats:
    """Noise that runs up and down the lips, in `mouth_window`."""
    height, width = field("lip_distance", size)[mouth_window(size)].shape
    random = stream(skin_seed, "lip lines")
    coarse, fine = (random.standard_normal(shape, np.float32) for shape in ((18, 72), (40, 130)))
    return weighted((0.75, cv2.resize(n, (width, height), interpolation=cv2.INTER_CUBIC)) for n in (coarse, fine))


def _paint_lips(image: Floats, recipe: Recipe, size: int) -> None:
    window = mouth_window(size)
    upper, lower, moist = lip_colours(recipe)
    inward, mask = field("mouth_distance", size)[window], lip_mask(recipe, size)
    # The rim of the lower lip shares the upper lip's colour, which shows on dark skin.
    rim = step(field("lip_distance", size)[window], -4.0, 0.0)
    lips = np.empty_like(image)
    lips[:] = lower[:, None, None]
    paint(lips, upper, np.maximum(field("upper_lip", size)[window], 0.6 * rim))
    paint(lips, moist, step(inward, 5.5, 0.5) * (1 - 0.5 * field("upper_lip", size)[window]) * (1 - rim))
    paint(lips, 0.7 * _WET, step(inward, -0.3, -3.5))
    lips *= 1 + 0.035 * lip_lines(recipe.skin_seed, size)
    image += (_LIP_COVER * mask + (1 - _LIP_COVER) * step(inward, 0.0, -2.0)) * (lips - image)
    corners = field("mouth_corners", size)[window]
    image *= 1 - _SHADE * (0.3 + 0.35 * corners) * step(np.abs(inward) - 1.5 * corners, 1.7, 0.0)


def _paint_lids(image: Floats, recipe: Recipe, size: int) -> None:
    window = eye_window(size)
    distance, upper = field("lid_distance", size)[window], field("upper_lid", size)[window]
    tone = skin_srgb(recipe)
    dark = ramp(recipe.skin_tone, 4, 9)
    paint(image, 0.88 * (_WET + (0.5 + 0.4 * dark) * (tone - _WET)), 0.8 * step(distance, 1.2, 0.1))
    paint(image, (0.92 - 0.3 * dark) * _WET, step(distance, -1.0, -3.0))
    # The roots of the lashes and the shadow among them: a line on the upper lid, a trace on the lower.
    lashes = linear_to_srgb(hair_albedo(0.5 + 0.5 * recipe.hair_color, recipe.hair_redness))
    strength = (1 - 0.42 * recipe.shown_gender) * (1 - 0.25 * recipe.shown_gender * ramp(recipe.shown_age, 40, 80))
    above = step(distance, 4.2 - 1.1 * recipe.shown_gender, 0.7) * step(distance, -1.2, -0.2) * upper
    below = step(distance, 4.2, 1.6) * step(distance, 0.5, 1.5) * (1 - upper)
    lashed = 0.3 + 0.7 * step(np.abs(field("position", 256)[0]), 17, 25)  # none grow by the tear duct
    paint(
        image,
        lashes,
        np.float32(strength)
        * resized(lashed, size)[window]
        * (0.9 * above + (0.25 - 0.04 * recipe.shown_gender) * below),
    )
