"""Takes make-up and facial hair off a normalised texture.

Each part of the face has a range of colour that bare skin keeps to, given its tone. What lies outside that range is
taken back to the middle of it, and the texel's own detail stays.
"""

from dataclasses import replace

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from ..skin.atlas import face_field, face_window, field
from ..skin.planes import blurred, ramp, resized, step
from ..skin.tone import lip_colours
from . import normalise_inputs as inputs
from .colouring import tone_controls
from .normalise import skin_colour
from .types import TEXTURE_SIZE, Texture

# The least L*, over the skin's, of bare lids so many millimetres from their rims. From men without make-up.
_FROM_THE_RIM = (0.0, 1.0, 2.5, 4.0, 6.0, 9.0, 12.0)
_UPPER_LID = (0.2, 0.3, 0.58, 0.68, 0.69, 0.72, 0.72)
_LOWER_LID = (0.5, 0.6, 0.71, 0.74, 0.78, 0.83, 0.85)
_LID_CHROMA = np.array([1.15, 0.95], np.float32)[:, None, None]  # a* and b* over the skin's
_STUBBLE = (0.55, 0.8)  # the signs of hair on the roughest bare skin, and on stubble
_LIP_RANGE = np.array([11.0, 6.0, 6.5], np.float32)  # how far bare lips stray from the usual, in L*a*b*


def without_makeup(texture: Texture, device: str = "auto") -> Texture:
    """Lipstick, eye shadow, liner and blush go. No network runs, so `device` makes no difference."""
    window, colour = face_window(TEXTURE_SIZE), skin_colour(texture)
    lab, weight, skin = _to_lab(texture.colour[window]), texture.confidence[window], _to_lab(colour[None, None])
    skin[0] = skin[0].clip(1)  # lightness is measured as a share of it
    _wipe_lips(lab, weight, skin, colour)
    _wipe_lids(lab, weight, skin)
    _wipe_tints(lab, weight, skin)
    bare = texture.colour.copy()
    bare[window] = cv2.cvtColor(cv2.merge(list(lab)), cv2.COLOR_Lab2RGB)
    return replace(texture, colour=bare)


def without_facial_hair(texture: Texture, device: str = "auto") -> Texture:
    """Beard and stubble go. The photo does not show the skin under them, so the confidence falls there."""
    hair = resized(_facial_hair(texture), TEXTURE_SIZE) * step(field("lip_distance", TEXTURE_SIZE), -1.5, 0.3)
    colour = texture.colour + hair[..., None] * (skin_colour(texture) - texture.colour)
    return replace(texture, colour=colour, confidence=texture.confidence * (1 - hair))


def _facial_hair(texture: Texture) -> Floats:
    """(SIZE, SIZE) 0 to 1. Hair is rougher and greyer than the cheeks, and often darker."""
    size, maps = inputs.SIZE, inputs.reduced(texture)
    ground = step(field("beard_edge", size) - 16 * field("nose", size), -14, -5)
    ground *= step(field("nostril_distance", size), 1, 3.5)
    weight = cv2.erode(maps.seen * step(field("nostril_distance", size), 2, 3.9), np.ones((7, 7)))
    weight *= resized(texture.confidence, size) * step(field("lip_distance", size), 1.5, 3.5)
    rough = _roughness(texture)
    rough -= np.average(rough, weights=inputs.plain_skin() * weight + np.float32(1e-9))
    ratio = maps.mean - inputs.skin_level(maps.mean, maps.seen)[:, None, None]
    red, green, blue, rough = inputs.smoothed(np.concatenate([ratio, rough[None]]), weight, 2.5)
    grey = 0.25 * green + 0.5 * blue - red
    signs = rough.clip(0) / 1.2 + grey.clip(0) / 0.2 + (-0.1 - green).clip(0) / 0.5
    found = step(inputs.smoothed(signs[None], weight * ground, 3.0)[0], *_STUBBLE) * ground
    return blurred(cv2.dilate(found, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))), 2.0) * ground


def _roughness(texture: Texture) -> Floats:
    """(SIZE, SIZE) the logarithm of the finest detail's slope in its smoothest direction: a wrinkle has none."""
    green = resized(inputs.to_levels(texture.colour[..., 1].clip(0, 1)), 2 * inputs.SIZE)
    least = cv2.cornerMinEigenVal(green - blurred(green, 1.5), 7)
    return np.log(np.sqrt(resized(least, inputs.SIZE).clip(0)) + np.float32(0.002))


def _wipe_lips(lab: Floats, weight: Floats, skin: Floats, colour: Floats) -> None:
    distance = face_field("lip_distance", TEXTURE_SIZE)
    inside = (distance < -1.5) & (weight > 0.5)
    if not inside.any():
        return
    upper, lower, _ = lip_colours(Recipe(age=35, gender=0.4, **tone_controls(colour)))
    natural, worn = _to_lab((0.48 * (upper + lower))[None, None]), np.median(lab[:, inside], axis=1)[:, None, None]
    painted = ramp(float(np.linalg.norm((worn - natural).ravel() / _LIP_RANGE)), 0.9, 1.5)
    # Lipstick strays from the mesh's lips, so a texel's own colour says how much it wears.
    way = (worn - skin) * np.array([0.15, 1, 1], np.float32)[:, None, None]
    cover = (((lab - skin) * way).sum(0) / max(float(((worn - skin) * way).sum()), 1.0)).clip(0, 1)
    lips = skin + cover * (natural - skin)
    rest = lab - (skin + cover * (worn - skin))
    gloss = step(distance, 0.5, -1.0)
    lips += gloss * (natural - lips) + rest * np.array([0.6, 0.12, 0.12], np.float32)[:, None, None] * (1 - 0.4 * gloss)
    lab += np.float32(painted) * np.maximum(gloss, step(cover, 0.05, 0.3) * step(distance, 5.5, 3.5)) * (lips - lab)


def _wipe_lids(lab: Floats, weight: Floats, skin: Floats) -> None:
    distance, upper = (face_field(name, TEXTURE_SIZE) for name in ("lid_distance", "upper_lid"))
    above, below = (np.interp(distance, _FROM_THE_RIM, lid).astype(np.float32) for lid in (_UPPER_LID, _LOWER_LID))
    around = inputs.smoothed(lab[:1], weight, 1.5)[0]
    lacking = below + upper * (above - below) - around / skin[0]
    lift = (lacking + 0.05) * step(lacking, -0.02, 0.1) * step(distance, 11.9, 9.0)
    lab[0] += lift * skin[0] - step(lift, 0, 0.3) * 0.5 * (lab[0] - around)
    lab[1:] += step(lift, 0, 0.2) * (skin[1:] * _LID_CHROMA - lab[1:])


def _wipe_tints(lab: Floats, weight: Floats, skin: Floats) -> None:
    """Colours around the eyes and on the cheeks that blood and melanin do not make."""
    eyes = step(blurred(step(face_field("lid_distance", TEXTURE_SIZE), 11.9, 10), 14.0), 0.02, 0.2)
    cheeks = step(face_field("cheeks", TEXTURE_SIZE) + face_field("under_eyes", TEXTURE_SIZE), 0.03, 0.25)
    around = inputs.smoothed(lab, weight, 2.0)
    # Dark hair has little colour, so it is measured against as dark a skin.
    tint = around[1:] - skin[1:] * (around[0] / skin[0]).clip(0.3, 1)
    strange = eyes * step(np.hypot(*tint), 6.5, 12.0) * step(face_field("lid_distance", TEXTURE_SIZE), 0.3, 1.5)
    lab[1:] -= strange * tint
    lab[0] += strange * step(np.hypot(*tint), 10, 18) * (0.82 * skin[0] - around[0])
    blush = inputs.smoothed(lab[1:2] - skin[1], weight * cheeks, 10.0)[0] - np.float32(2.0)
    lab[1] -= blush.clip(0) * cheeks * step(face_field("lip_distance", TEXTURE_SIZE), 0, 5)


def _to_lab(srgb: Floats) -> Floats:
    """(3, H, W) CIE L*a*b* of an image (H, W, 3)."""
    return np.stack(cv2.split(cv2.cvtColor(np.ascontiguousarray(srgb, np.float32), cv2.COLOR_RGB2Lab)))
