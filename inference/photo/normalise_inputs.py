"""What the normaliser's networks read. Training prepares its examples with the same functions.

Colours here are *levels*: the logarithm of sRGB plus its offset. Light multiplies, so in levels it adds, and
equal steps are about equally visible on light and on dark skin.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from ..skin.atlas import field
from ..skin.planes import blurred, resized, step
from .types import TEXTURE_SIZE, Texture

STRIDE = 4
SIZE = TEXTURE_SIZE // STRIDE
READ_SIZE = SIZE // 2  # of the map that the estimator reads
GRID_SIZE = SIZE // 4  # of the parameters
MARGINS = ((4, 8), (12, 12))  # cells of the grid above, below, left and right of all that photos give of a head
GAMMA = 2.4  # a level of 1 is this much in the logarithm of light
_OFFSET = np.float32(0.055)
_USUAL_LEVEL = np.float32(-0.7)
_TRIMMED = (0.3, 0.85)  # the shares of cheeks and forehead, from the darkest, between which the skin is plain


@dataclass(frozen=True)
class Reduced:
    """A texture at SIZE texels a side."""

    mean: Floats  # (3, SIZE, SIZE) levels, over each block of texels
    picked: Floats  # (3, SIZE, SIZE) levels of one texel in each block, which keeps the finest detail
    seen: Floats  # (SIZE, SIZE) 0 to 1
    normals: Floats  # (3, SIZE, SIZE)


def to_levels(srgb: Floats) -> Floats:
    return np.log(srgb + _OFFSET)


def to_srgb(levels: Floats) -> Floats:
    return (np.exp(levels) - _OFFSET).clip(0, 1)


def reduced(texture: Texture) -> Reduced:
    # Sides of the face that the camera only grazes have little confidence, but they still tell of the light.
    weight = step(texture.confidence, 0.0, 0.1)
    colour = np.where(weight[..., None] > 0, texture.colour, np.float32(0)).clip(0, 1)
    seen = resized(weight, SIZE)
    mean = resized(colour.transpose(2, 0, 1) * weight, SIZE) / np.maximum(seen, np.float32(1e-6))
    picks = (slice(1, None, STRIDE),) * 2
    picked = np.where(weight[picks] > 0, colour[picks].transpose(2, 0, 1), mean)
    return Reduced(to_levels(mean), to_levels(picked), seen, np.ascontiguousarray(texture.normals.transpose(2, 0, 1)))


def smoothed(planes: Floats, weight: Floats, sigma: float) -> Floats:
    """Planes (C, H, W) blurred over the texels that have `weight` (H, W); 0 far from any."""
    support = blurred(weight, sigma) + np.float32(1e-6)
    return np.stack([blurred(plane * weight, sigma) / support for plane in planes])


def surroundings(maps: Reduced) -> Floats:
    """(3, SIZE, SIZE) the level around each texel. Against it the pixel network tells detail from shading."""
    return smoothed(maps.mean, maps.seen, 1.0)


def skin_level(mean: Floats, seen: Floats) -> Floats:
    """(3,) the mean of `mean` (3, SIZE, SIZE) over cheeks and forehead, less their darkest and brightest parts."""
    mean, seen = mean[:, ::2, ::2], seen[::2, ::2]
    weight = plain_skin()[::2, ::2] * seen
    if weight.sum() < 1:  # with cheeks and forehead hidden, any skin must do
        weight = seen + np.float32(1e-12)
    y, x = np.nonzero(weight > 0)
    levels, weight = mean[:, y, x], weight[y, x]
    order = np.argsort(levels.sum(0))
    shares = np.cumsum(weight[order], dtype=np.float64)
    kept = np.diff((shares / shares[-1]).clip(*_TRIMMED), prepend=_TRIMMED[0])
    return (levels[:, order] @ kept / kept.sum()).astype(np.float32)


def estimator_input(maps: Reduced, own: Floats, target: Floats) -> Floats:
    """(17, h, w) inside MARGINS, for a texture whose skin has the level `own` (3,) and is to have `target` (3,)."""
    detail = np.abs(maps.picked[1] - maps.mean[1])  # hair is rough, and shadow is not
    planes = [*_opponent(maps.mean - own[:, None, None]), 6 * np.sqrt(detail + 0.01) - 1, *maps.normals]
    planes = [resized(plane * maps.seen, READ_SIZE) for plane in planes]
    seen = resized(maps.seen, READ_SIZE)
    colours = np.concatenate([tone_features(own), tone_features(target)])
    inside = (slice(2 * before, -2 * after) for before, after in MARGINS)
    return np.concatenate([[seen], planes, _places(), colours[:, None, None] * seen])[:, *inside].copy()


def pixel_input(levels: Floats, around: Floats, own: Floats) -> Floats:
    """(n, 9), for texels (3, n) with their `surroundings` (3, n)."""
    tone = np.broadcast_to(tone_features(own)[:, None], levels.shape)
    return np.stack([*_opponent(levels - own[:, None]), *_opponent(2 * (levels - around)), *tone], 1)


def tone_features(level: Floats) -> Floats:
    return np.array(_opponent(level - _USUAL_LEVEL), np.float32) * np.float32(0.5)


def _opponent(levels: Floats) -> list[Floats]:
    """Brightness and two differences of colour, which are far smaller and so are magnified."""
    red, green, blue = levels
    return [3 * green, 8 * (red - green), 8 * (blue - green)]


@functools.cache
def plain_skin() -> Floats:
    """(SIZE, SIZE) the weight of the parts of cheeks and forehead that no beard or brow reaches."""
    cheeks = field("cheeks", SIZE) * step(field("beard_edge", SIZE), 4, -6)
    forehead = field("forehead", SIZE) * step(field("hairline", SIZE), -8, -25)
    return step(cheeks, 0.25, 0.7) + 0.7 * step(forehead, 0.45, 0.8)


@functools.cache
def _places() -> Floats:
    """(3, READ_SIZE, READ_SIZE) across the map, down it, and how near to an eye or the mouth."""
    down, across = (np.mgrid[:READ_SIZE, :READ_SIZE].astype(np.float32) + 0.5) * (5 / READ_SIZE) - 2.5
    openings = step(field("lid_distance", READ_SIZE), 12, 0) - step(field("lip_distance", READ_SIZE), 5, -3)
    return np.stack([across, down, openings * field("outer_skin", READ_SIZE)])
