"""Joins the textures of several photos of one person."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..asset import Floats
from ..skin.planes import blurred, resized
from .fit import Posed
from .types import TEXTURE_SIZE, Texture

_BROAD = 64  # texels a side of the band in which all photos are averaged
_ENOUGH_PIXELS = 2500  # in a metre: about what the map holds
_CHOOSINESS = 12


def blended(textures: Sequence[Texture], views: Sequence[Posed]) -> Texture:
    """Colour is the confident mean. Detail is the best photo's in each place, since two would show a mole twice."""
    if len(textures) == 1:
        return textures[0]
    colour, broad = np.zeros((2, *textures[0].colour.shape), np.float32)
    choices, total = np.zeros((2, TEXTURE_SIZE, TEXTURE_SIZE, 1), np.float32)
    for texture, view in zip(textures, views, strict=True):
        weight, own_broad = texture.confidence[..., None], _broad(texture)
        choice = weight**2 * (resized(_merit(texture, view), TEXTURE_SIZE)[..., None] ** _CHOOSINESS + 1e-12)
        colour += choice * (texture.colour - own_broad)
        broad += weight * own_broad
        choices += choice
        total += weight
    joined = np.where(choices > 0, colour / (choices + 1e-38) + broad / (total + 1e-20), textures[0].colour)
    confidence = np.max([texture.confidence for texture in textures], 0)
    return Texture(joined.clip(0, 1), confidence, textures[0].normals)


def _merit(texture: Texture, view: Posed) -> Floats:
    """How squarely, sharply and calmly the photo shows each part of the skin, 0 to 1."""
    facing = (-texture.normals @ view.camera.rotation[2]).clip(0)
    sharp, calm = min(1, view.pose.scale / _ENOUGH_PIXELS) ** 0.5, 1 - 0.3 * min(view.smile, 1)
    frontal = 1 - 0.3 * np.sin(view.pose.yaw) ** 2  # its landmarks are the surest, and it shows both brows alike
    return blurred(facing * resized(texture.confidence, len(facing)), 3.0) * np.float32(sharp * calm * frontal)


def _broad(texture: Texture) -> Floats:
    def smooth(image: Floats) -> Floats:
        small = cv2.resize(image, (_BROAD, _BROAD), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(small, (0, 0), 1.0))

    mean = smooth(texture.colour * texture.confidence[..., None]) / (smooth(texture.confidence)[..., None] + 1e-6)
    return np.asarray(cv2.resize(mean, (TEXTURE_SIZE, TEXTURE_SIZE)))
