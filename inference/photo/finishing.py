"""Takes out of an evenly lit photo what a render adds again, and leaves no broken lip or brow."""

import functools
from dataclasses import replace

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..skin.atlas import Window, field
from ..skin.openings import mouth_window
from ..skin.planes import blurred, ramp, resized, step
from ..skin.zones import brow_zone
from ..weights import weights_file
from .types import TEXTURE_SIZE, Camera, Texture

SHADING_FILE = "photo_shading.npz"
_RIM_SHEEN = 0.85
_BROW_ROW = 135  # of the face canvas
_ENOUGH_BROW = 0.6
_MOST_BROW = 0.5  # of the zone; the heaviest brows darken about 0.4


def as_albedo(texture: Texture, smile: float) -> Texture:
    """Even studio light shades the eye sockets and the undersides of nose and lips, and a render shades them again."""
    colour, window = texture.colour * load_lift(), mouth_window(TEXTURE_SIZE)
    # A smile pulls the lips flat, into the light.
    lit = np.float32(ramp(smile, 0.15, 0.7)) * step(field("lip_distance", TEXTURE_SIZE)[window], 5.5, 0.0)[..., None]
    colour[window] += lit * (texture.colour[window] - colour[window])
    return replace(texture, colour=np.minimum(colour, np.float32(1)))


def without_rim_sheen(texture: Texture, tone: Floats, camera: Camera) -> Texture:
    """Cheeks that turn away mirror the room, which shows as a grey band in profile. They get the tone's hue."""
    facing = -texture.normals @ camera.rotation[2]
    sides = step(np.abs(field("position", len(facing))[0]), 42, 54) * (1 - brow_zone(len(facing)))
    share = resized(_RIM_SHEEN * sides * step(facing, 0.7, 0.4), TEXTURE_SIZE)
    brightness = cv2.cvtColor(texture.colour, cv2.COLOR_RGB2GRAY) / cv2.cvtColor(tone[None, None], cv2.COLOR_RGB2GRAY)
    return replace(texture, colour=texture.colour + share[..., None] * (brightness[..., None] * tone - texture.colour))


def coloured(texture: Texture, generated: Bytes) -> Texture:
    """For a black-and-white photo: its lights and darks, in the hues of a generated sRGB albedo."""
    hues = cv2.resize(cv2.GaussianBlur(generated, (0, 0), 1.0), (TEXTURE_SIZE, TEXTURE_SIZE)).astype(np.float32) + 1
    brightness, own = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (texture.colour, hues))
    return replace(texture, colour=np.minimum(hues * (brightness / own)[..., None], np.float32(1)))


@functools.cache
def load_lift() -> Floats:
    """(S, S, 3) the factor on sRGB that undoes it, as fitted by training/photo/shading.py."""
    with np.load(weights_file(SHADING_FILE)) as stored:
        return np.asarray(cv2.resize(np.exp(stored["lift"].astype(np.float32)), (TEXTURE_SIZE, TEXTURE_SIZE)))


def with_whole_brows(texture: Texture, tone: Floats) -> Texture:
    """A brow that is mostly hidden, or lost in a hat's shadow, is left to the generator. Its scraps would not join."""
    zone, confidence = brow_zone(TEXTURE_SIZE), texture.confidence.copy()
    usual = zone * step(np.abs(field("canvas_place", TEXTURE_SIZE)[1] - _BROW_ROW), 24, 14)
    in_shadow = (zone * confidence)[texture.colour[..., 1] < 0.7 * tone[1]].sum() > _MOST_BROW * (
        zone * confidence
    ).sum()
    for side in np.s_[:, : TEXTURE_SIZE // 2], np.s_[:, TEXTURE_SIZE // 2 :]:
        if in_shadow or (usual[side] * confidence[side]).sum() < _ENOUGH_BROW * usual[side].sum():
            confidence[side] *= 1 - step(blurred(zone[side], 4.0), 0.0, 0.6)
    return replace(texture, confidence=confidence)


def with_whole_lips(texture: Texture, smiling: bool) -> Texture:
    """The lips' colour goes on round to where they meet. In the photo that strip is hidden, or black with shadow."""
    window, (outer, strip) = _lip_masks()
    colour, confidence = texture.colour.copy(), texture.confidence.copy()
    if smiling:
        confidence[window] *= 1 - _teeth(colour[window], confidence[window])
    weight = confidence[window] * outer

    def carried(plane: Floats) -> Floats:
        return blurred(plane * weight, 2.0) + 0.02 * blurred(plane * weight, 7.0)

    support = carried(np.ones_like(weight))
    lip = cv2.merge([carried(plane) / (support + 1e-9) for plane in cv2.split(colour[window])])
    filled = strip * step(support / (blurred(outer, 2.0) + 0.02 * blurred(outer, 7.0) + 1e-9), 0.0, 0.3) * (1 - weight)
    colour[window] += filled[..., None] * (lip - colour[window])
    confidence[window] = np.maximum(confidence[window], np.minimum(weight + filled, np.float32(1)))
    return replace(texture, colour=colour, confidence=confidence)


def _teeth(colour: Floats, confidence: Floats) -> Floats:
    """1 where the lips are far less red than the rest of them, and not dark: the fit has put them on the teeth."""
    lips = step(field("lip_distance", TEXTURE_SIZE)[mouth_window(TEXTURE_SIZE)], 0.0, -1.5)
    lightness, redness, _ = (blurred(plane, 1.0) for plane in cv2.split(cv2.cvtColor(colour, cv2.COLOR_RGB2Lab)))
    if not (seen := lips * confidence > 0.5).any():
        return np.zeros_like(lips)
    red, light = np.percentile(redness[seen], 70), np.median(lightness[seen])
    pale = step(redness, 0.6 * red + 0.1, 0.45 * red) * step(lightness, 0.75 * light, 0.9 * light + 0.1) * (red > 8)
    return lips * blurred(cv2.dilate(pale * lips * confidence, np.ones((7, 7), np.uint8)), 1.5)


@functools.cache
def _lip_masks() -> tuple[Window, tuple[Floats, Floats]]:
    window = mouth_window(TEXTURE_SIZE)
    inward = field("mouth_distance", TEXTURE_SIZE)[window]
    return window, (step(inward, 0.8, 1.8), step(inward, -3.0, -1.0) * step(inward, 4.5, 3.0))
