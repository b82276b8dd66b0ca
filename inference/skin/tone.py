"""Skin and lip colour for a place on the Monk scale."""

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .planes import ramp
from .seeds import leaning

Lab = tuple[float, float, float]

# CIE L*a*b* of the diffuse albedo for Monk 1 to 10. The scale's swatches are not albedos: its first four
# (L* 88 to 94) reflect nearly twice the light that the fairest skin does.
_SKIN = np.array(
    [
        (72.5, 69.5, 66.0, 62.0, 57.0, 50.5, 42.5, 34.5, 27.5, 21.5),
        (10.0, 11.2, 12.0, 12.7, 13.4, 14.0, 13.8, 12.5, 10.0, 7.2),
        (12.5, 14.3, 16.2, 18.0, 19.5, 20.0, 18.6, 15.3, 11.0, 7.0),
    ]
)
_LOWER_LIP = np.array(
    [
        (56.5, 54.0, 51.5, 49.0, 45.5, 42.0, 38.0, 33.5, 28.5, 23.5),
        (22.5, 22.5, 22.0, 21.0, 19.5, 18.5, 16.0, 13.5, 11.0, 8.5),
        (10.0, 11.0, 12.0, 12.5, 12.8, 12.2, 10.7, 8.6, 6.4, 4.3),
    ]
)
_HUE_SWING = np.radians(7)  # from a neutral undertone to either end


def tone_lab(skin_tone: float, undertone: float) -> Lab:
    """CIE L*a*b* (D65) of the skin's albedo, for the controls of those names."""
    lightness, a, b = _at(_SKIN, skin_tone)
    chroma, hue = np.hypot(a, b) * (1 + 0.06 * undertone), np.arctan2(b, a) + _HUE_SWING * undertone
    return float(lightness), float(chroma * np.cos(hue)), float(chroma * np.sin(hue))


def skin_srgb(recipe: Recipe) -> Floats:
    return lab_to_srgb(tone_lab(recipe.skin_tone, recipe.undertone))


def lip_colours(recipe: Recipe) -> tuple[Floats, Floats, Floats]:
    """sRGB of the upper lip, the lower lip, and the moist part where they meet."""
    seed, dark = recipe.skin_seed, ramp(recipe.skin_tone, 4.5, 8)
    skin, lower = np.array(tone_lab(recipe.skin_tone, recipe.undertone)), _at(_LOWER_LIP, recipe.skin_tone)
    lower += (1.8 * leaning(seed, "lip lightness"), 0, 1.5 * recipe.undertone + leaning(seed, "lip warmth"))
    # Lips stand out most on young women, and fade towards the skin, and towards mauve, with age.
    old = ramp(recipe.shown_age, 30, 80)
    contrast = 1.12 - 0.37 * recipe.shown_gender + 0.12 * leaning(seed, "lip colour")
    contrast *= 1 - (0.15 + 0.25 * recipe.shown_gender) * old
    lower = skin + contrast * (lower - skin) - old * np.array([5.0, 0, 2.5]) - (2 * recipe.shown_gender, 0, 0)
    lower += (
        (1 - recipe.shown_gender) * (0.5 * dark + 0.5 * old) * np.array([1.5, 5.0, 1.5])
    )  # or hers would fade to a man's
    # On dark skin melanin reaches over the upper lip and the rim of the lower.
    two_toned = dark * (1 + 0.3 * leaning(seed, "two-toned lips"))
    upper = lower - np.array([-0.5, 1.0, -0.5]) - two_toned * np.array([4.5, 3.5, 1.0])
    moist = lower + np.array([-2.0, 4.5, 0]) + two_toned * np.array([7.0, 2.0, 0.0])
    return lab_to_srgb(upper), lab_to_srgb(lower), lab_to_srgb(moist)


def lab_to_srgb(lab: Lab | np.ndarray) -> Floats:
    return np.asarray(cv2.cvtColor(np.array([[lab]], np.float32), cv2.COLOR_Lab2RGB))[0, 0]


def linear_to_srgb(linear: Floats) -> Floats:
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055).astype(np.float32)


def _at(table: np.ndarray, skin_tone: float) -> np.ndarray:
    return np.array([np.interp(skin_tone, np.arange(1, 11), row) for row in table])
