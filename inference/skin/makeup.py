"""Lipstick, liner, shadow and blush, over generated and photographed skin alike."""

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import CANVAS_SIZE, face_field, face_window
from .openings import lip_mask, mouth_window
from .planes import paint, step
from .tone import skin_srgb
from .zones import brow_zone

# sRGB along the colour controls: nude, pink, red, berry, plum; and champagne, bronze, mauve, blue, charcoal.
_LIPSTICKS = np.array([(176, 108, 92), (204, 84, 108), (168, 22, 34), (122, 24, 54), (70, 24, 48)]) / 255
_SHADOWS = np.array([(196, 158, 128), (122, 72, 42), (112, 68, 92), (48, 78, 118), (40, 36, 38)]) / 255
_LINER = (0.05, 0.04, 0.04)
_BLUSH = np.array([0.0, 0.2, 0.11], np.float32)[:, None, None]  # what it takes from the logarithm of sRGB


def with_makeup(image: Floats, recipe: Recipe) -> Floats:
    """sRGB planes (3, size, size), in place."""
    size = image.shape[-1]
    face = image[:, *face_window(size)]
    if recipe.blush or recipe.eye_shadow or recipe.eyeliner:
        x, y = face_field("canvas_place", size)
        across, lid, upper = (
            np.abs(x - CANVAS_SIZE / 2),
            face_field("lid_distance", size),
            face_field("upper_lid", size),
        )
    if recipe.blush:
        apple = np.exp(-(((across - 160) / 58) ** 2) - ((y - 268 + 0.35 * (across - 160)) / 34) ** 2)
        face *= np.exp(-_BLUSH * np.float32(recipe.blush) * apple * step(face_field("colour_trust", size), 0, 0.4))
    if recipe.eye_shadow:
        above = step(y + 0.25 * (across - 150).clip(0), 200, 182) * step(lid, 11.9, 4.5) * step(across, 52, 90)
        cover = np.maximum(above, 0.45 * step(lid, 5, 2) * step(across, 90, 140)) * step(lid, 0.2, 1.2)
        cover *= 1 - brow_zone(size)[face_window(size)]
        _stain(face, _along(_SHADOWS, recipe.eye_shadow_color), 0.8 * recipe.eye_shadow * cover, recipe)
    if recipe.eyeliner:
        wide = 1.6 + 2.2 * recipe.eyeliner * step(across, 65, 150)
        line = step(lid - wide * (0.5 + 0.5 * upper), 0.5, -0.3) * np.maximum(upper, 0.7 * step(across, 85, 140))
        flick = (across - 148).clip(0) / (14 + 24 * recipe.eyeliner)
        wing = step(np.abs(y - 187 + 0.42 * (across - 148)) - 4.2 * (1 - flick), 1.2, -1.2) * step(across, 140, 150)
        cover = np.maximum(
            line * step(lid, 0.0, 0.9), wing * (flick < 1.2) * step(np.float32(recipe.eyeliner) + 0 * lid, 0.4, 0.7)
        )
        paint(face, _LINER, cover * np.float32(0.93 * min(3 * recipe.eyeliner, 1)))
    if recipe.lipstick:
        lips, cover = image[:, *mouth_window(size)], lipstick_cover(recipe, size)
        detail = lips[1] / np.average(lips[1], weights=cover + 1e-9)
        lips += cover * (_along(_LIPSTICKS, recipe.lipstick_color)[:, None, None] * detail.clip(0, 1.15) ** 0.6 - lips)
    return image


def lipstick_cover(recipe: Recipe, size: int) -> Floats:
    """In `mouth_window`."""
    return np.float32(0.92 * recipe.lipstick) * step(lip_mask(recipe, size), 0.25, 0.7)


def _stain(image: Floats, colour: Floats, cover: Floats, recipe: Recipe) -> None:
    """The skin's own lines show through."""
    image += cover * (colour[:, None, None] * (image[1] / skin_srgb(recipe)[1]).clip(0.4, 1.2) ** 0.7 - image)


def _along(colours: np.ndarray, share: float) -> Floats:
    return np.array([np.interp(share, np.linspace(0, 1, len(colours)), channel) for channel in colours.T], np.float32)
