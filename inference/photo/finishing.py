"""Takes out of an evenly lit photo what a render adds again, and closes the small gaps in its lips."""

import functools
from dataclasses import replace

import cv2
import numpy as np

from ..asset import Floats
from ..skin.atlas import Window, field
from ..skin.openings import mouth_window
from ..skin.planes import blurred, resized, step
from .types import TEXTURE_SIZE, Texture

_UNDERSIDE = 0.3  # of the logarithm of sRGB: how much darker skin that faces straight down is, in light from above
_SHEEN = 0.1  # the share of the skin's weakest channel that its surface reflects
_GAMMA = 2.2


def as_albedo(texture: Texture, tone: Floats) -> Texture:
    """`texture` is normalised to the sRGB `tone`. Even studio light comes from above, and leaves a grey sheen."""
    skin = tone.astype(np.float32) ** _GAMMA
    sheen, linear = _SHEEN * skin.min(), cv2.pow(texture.colour, _GAMMA)
    diffuse = cv2.pow(np.maximum(linear - sheen, 0.5 * linear) * (skin / (skin - sheen)), 1 / _GAMMA)
    shaded = np.exp(_UNDERSIDE * (-texture.normals[..., 2]).clip(0) ** 1.5)
    return replace(texture, colour=(diffuse * resized(shaded, TEXTURE_SIZE)[..., None]).clip(0, 1))


def with_whole_lips(texture: Texture) -> Texture:
    """The lips' colour goes on round to where they meet. In the photo that strip is hidden, or black with shadow."""
    window, (outer, strip) = _lip_masks()
    colour, confidence = texture.colour.copy(), texture.confidence.copy()
    weight = confidence[window] * outer

    def carried(plane: Floats) -> Floats:
        return blurred(plane * weight, 2.0) + 0.02 * blurred(plane * weight, 7.0)

    support = carried(np.ones_like(weight))
    lip = cv2.merge([carried(plane) / (support + 1e-9) for plane in cv2.split(colour[window])])
    filled = strip * step(support / (blurred(outer, 2.0) + 0.02 * blurred(outer, 7.0) + 1e-9), 0.0, 0.3) * (1 - weight)
    colour[window] += filled[..., None] * (lip - colour[window])
    confidence[window] = np.maximum(confidence[window], np.minimum(weight + filled, np.float32(1)))
    return replace(texture, colour=colour, confidence=confidence)


@functools.cache
def _lip_masks() -> tuple[Window, tuple[Floats, Floats]]:
    window = mouth_window(TEXTURE_SIZE)
    inward = field("mouth_distance", TEXTURE_SIZE)[window]
    return window, (step(inward, 0.8, 1.8), step(inward, -3.0, -1.0) * step(inward, 4.5, 3.0))
