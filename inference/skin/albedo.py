"""Puts the albedo together: pigments multiply the tone, and lips, lids and hair are laid over it."""

import functools

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..hair_color import hair_albedo
from ..recipe import Recipe
from . import openings
from .atlas import Window, face_field, face_window, field
from .brows import brow_window
from .hair import beard_window, scalp_shade, shaved_shadow
from .layers import Layers
from .noise import grain
from .pigment import BLOOD, broad_pigments, fine_pigments, melanin_colour
from .planes import blurred, ramp, resized, step, weighted
from .tone import linear_to_srgb, skin_srgb

# A crease is darker than its banks even in flat light, and warm, as light reaches it through the skin.
CREASE = np.array([0.78, 1.07, 1.12], np.float32)
SHARP_SHADE = 0.42  # times CREASE, for a millimetre of a wrinkle's sharp bottom
_ROOTS = np.array([1.1, 0.95, 0.8], np.float32)  # dark hair seen through skin is cooler than the skin
_GRAINIEST = np.float32(0.3)  # beyond this the roots merge
_MOUTH, _CONJUNCTIVA = (92, 36, 38), (176, 98, 94)  # sRGB


def bare_skin(recipe: Recipe, layers: Layers) -> Floats:
    """(3, size, size) sRGB, without hair."""
    image = _skin(recipe, layers)
    openings.paint_openings(image, recipe)
    image[:, *face_window(layers.size)] *= layers.complexion
    return image


def with_hair(image: Floats, recipe: Recipe, layers: Layers) -> Floats:
    """`bare_skin` with brows and beard, in place."""
    size = layers.size
    face = image[:, *face_window(size)]
    face /= layers.hair_tint
    lay_hair(image, recipe, layers.brows, brow_window(size))
    if layers.beard:
        lay_hair(image, recipe, layers.beard, beard_window(size))
    face *= layers.hair_tint
    return image


def line_cavities(image: Floats) -> Floats:
    """Gives sRGB planes the linings of the mouth and the eyes, in place."""
    for texels, colour in zip(cavities(image.shape[-1]), (_MOUTH, _CONJUNCTIVA), strict=True):
        for plane, value in zip(image, colour, strict=True):
            np.copyto(plane, np.float32(value / 255), where=texels)
    return image


def in_bytes(image: Floats) -> Bytes:
    """(h, w, 3) for planes (3, h, w)."""
    return np.asarray(cv2.merge([cv2.convertScaleAbs(plane, alpha=255) for plane in image]))


@functools.cache
def cavities(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the mouth's and the eye pouches' islands, with their padding."""
    return field("mouth_cavity", size) > 0.5, field("eye_pouches", size) > 0.5


def crease_depth(layers: Layers) -> Floats:
    """(size, size) how many times CREASE each texel is darkened by."""
    size, wrinkles = layers.size, layers.wrinkles
    folds = weighted([(0.22, wrinkles.soft), (0.07, resized(wrinkles.broad, size // 2))])
    crease = weighted([(SHARP_SHADE, wrinkles.sharp), (1.0, resized(folds, size))])
    crease[face_window(size)] -= layers.face.lines * (0.65 + 0.7 * face_field("sockets", size))
    return crease


def _skin(recipe: Recipe, layers: Layers) -> Floats:
    """(3, size, size) sRGB of the bare skin."""
    size, small = layers.size, layers.broad_size
    tone = np.log(skin_srgb(recipe))
    melanin, blood = broad_pigments(recipe, small)
    fine_melanin, fine_blood = fine_pigments(recipe, size, layers.graininess)
    absorbs = melanin_colour(recipe.skin_tone)

    shadow, roots = resized(root_shadow(recipe, small), size), roots_colour(recipe)
    if layers.graininess:
        shadow += np.minimum(shadow, _GRAINIEST) * _follicle_contrast(size) * grain(recipe.skin_seed, "roots", size)

    crease = crease_depth(layers)
    shade, hair = scalp_shade(recipe, small) if recipe.hair != "none" else None, _under_the_hair(recipe) - tone
    image = np.empty((3, size, size), np.float32)
    for c in range(3):
        broad = weighted([(-absorbs[c], melanin), (-BLOOD[c], blood)])
        broad += _fixed_colour(small)[c] + tone[c]
        if shade is not None:
            broad += shade * min(hair[c], 0)
        plane = resized(broad, size)
        plane[face_window(size)] += layers.face.colour[c]
        for weight, amount in (absorbs, fine_melanin), (BLOOD, fine_blood), (CREASE, crease), (roots, shadow):
            cv2.scaleAdd(amount, -float(weight[c]), plane, dst=plane)
        cv2.exp(plane, dst=image[c])
    return image


def _under_the_hair(recipe: Recipe) -> Floats:
    """The logarithm of sRGB."""
    return np.log(linear_to_srgb(1.5 * hair_albedo(recipe.hair_color, recipe.hair_redness, 0.6 * recipe.graying**1.5)))


def root_shadow(recipe: Recipe, size: int) -> Floats:
    """(size, size) how many times `roots_colour` shaved hair darkens each texel by."""
    showing = (0.3 + 0.7 * ramp(recipe.hair_color, 0.0, 0.7)) * (1 - 0.75 * recipe.graying)
    return shaved_shadow(recipe, size) * np.float32(showing)


def roots_colour(recipe: Recipe) -> Floats:
    return _ROOTS + (1 - _ROOTS) * np.float32(0.7 * ramp(recipe.skin_tone, 4, 8))


@functools.cache
def _follicle_contrast(size: int) -> Floats:
    """A large texel holds many follicles, so they average out in it."""
    return np.minimum(0.23 * size / np.hypot(*field("millimetres", size)), 0.55).astype(np.float32)


@functools.cache
def _fixed_colour(size: int) -> Floats:
    """What all heads share: the colour pattern of ears and neck, and the depth of the ears' and the nose's folds."""
    folds = step(field("hollow", size), 0.08, 0.5) * np.maximum(
        0.5 * field("nose_wings", size), 1.1 * field("ears", size)
    )
    folds += np.maximum(-1.1 * field("ear_relief", size), -0.25 * field("ear_relief", size)) + 3.0 * field(
        "ear_canal", size
    )
    return 0.6 * field("completion", size) - 0.2 * CREASE[:, None, None] * folds


def lay_hair(
    image: Floats, recipe: Recipe, depths: tuple[Floats, Floats], window: Window, bunching: float = 0.0
) -> None:
    """Hairs of both colours lie through each other, so their cover is shared out by their optical depths.

    `bunching` is the sigma of a tuft in texels, for an image that is only a part of the map.
    """
    pigmented, white = depths
    colours = (linear_to_srgb(hair_albedo(recipe.hair_color, recipe.hair_redness, graying)) for graying in (0, 1))
    # Light passes through pale hair, so it hides less.
    pigmented, white = pigmented * np.float32(0.72 + 0.28 * ramp(recipe.hair_color, 0.1, 0.7)), white * np.float32(0.7)
    total = pigmented + white + np.float32(1e-6)
    clear = cv2.exp(-total)
    cover = (1 - clear) / total
    # Where hairs bunch, pigmented ones look deeper and white ones brighter. Without this, pale hair is flat paint.
    bunched = np.minimum(total / blurred(total, bunching or len(image[0]) / 500), np.float32(1.6))
    pigmented, white = pigmented * cover * (1.3 - 0.48 * bunched), white * cover * (0.45 + 0.5 * bunched)
    clear *= 0.7 + 0.3 * clear  # hair shades the skin under it
    for plane, dark, light in zip(image[:, *window], *colours, strict=True):
        plane *= clear
        plane += weighted([(dark, pigmented), (light, white)])
