"""Takes a photo into the head's UV layout."""

import functools

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..skin.atlas import field
from ..skin.planes import blurred, resized, step
from .fit import Posed
from .geometry import vertex_normals
from .occlusion import Mask
from .raster import interpolate, rasterise
from .surface import GRID, on_texels, outer_triangles
from .types import TEXTURE_SIZE, Texture

_DEPTH_SIZE = 320
_DEPTH_SLACK = 0.003  # metres behind the nearest surface that still count as seen
_TEXELS_IN_A_METRE = 3300  # on the face; a sharper photo is reduced first, or it would alias


def unwrap(pixels: Bytes, posed: Posed, mask: Mask) -> Texture:
    normals = vertex_normals(posed.surface, outer_triangles())
    rays = posed.camera.view(posed.surface)
    facing = -(normals @ posed.camera.rotation.T * rays).sum(1) / np.linalg.norm(rays, axis=1)
    maps = on_texels(np.c_[posed.places, facing, normals])
    x, y, depth, facing = (np.ascontiguousarray(maps[..., k]) for k in range(4))

    height, width = pixels.shape[:2]
    margin = 0.002 * posed.pose.scale
    inside = step(np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)), 0, margin)
    confidence = step(facing, 0.12, 0.45) * inside * _unhidden(posed, x, y, depth) * _well_placed()
    confidence *= _unoccluded(mask, x, y)
    # Under the jaw the skin has the colour of the clothes that light it.
    confidence *= 1 - step(field("position", GRID)[2], 100, 88) * step(maps[..., 6], -0.5, -0.75)
    confidence = np.minimum(confidence, blurred(cv2.erode(confidence, np.ones((3, 3))), 1.0))
    colour = _sampled(pixels, resized(x, TEXTURE_SIZE), resized(y, TEXTURE_SIZE), posed)
    small = cv2.resize(maps[..., 4:], (TEXTURE_SIZE // 4,) * 2, interpolation=cv2.INTER_AREA)
    return Texture(colour, resized(confidence, TEXTURE_SIZE), np.asarray(small))


def _sampled(pixels: Bytes, x: Floats, y: Floats, posed: Posed) -> Floats:
    zoom = _TEXELS_IN_A_METRE / posed.pose.scale
    if zoom < 0.8:
        size = np.array(pixels.shape[1::-1])
        reduced = np.ceil(size * zoom).astype(int)
        pixels = np.asarray(cv2.resize(pixels, reduced, interpolation=cv2.INTER_AREA))
        x, y = ((place + 0.5) * np.float32(ratio) - 0.5 for place, ratio in zip((x, y), reduced / size, strict=True))
    return cv2.remap(pixels, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE).astype(np.float32) / 255


def _unoccluded(mask: Mask, x: Floats, y: Floats) -> Floats:
    to_mask = cv2.invertAffineTransform(mask.region.to_image(len(mask.probability))).astype(np.float32)
    across, down = (row[0] * x + row[1] * y + row[2] for row in to_mask)
    clear = step(cv2.remap(mask.probability, across, down, cv2.INTER_LINEAR), 0.5, 0.9)
    # Near the hairline there are stray hairs and the hair's shadow, and nothing of the likeness, so a margin goes too.
    well_clear = cv2.remap(blurred(mask.probability, len(mask.probability) / 45), across, down, cv2.INTER_LINEAR)
    return clear * (1 - _near_the_hair() * step(well_clear, 0.97, 0.7))


@functools.cache
def _near_the_hair() -> Floats:
    above_the_brows = step(field("position", GRID)[2], 198, 210)
    return np.maximum(
        above_the_brows, step(np.abs(field("position", GRID)[0]), 60, 68) * step(field("beard_edge", GRID), 0, -10)
    )


def _unhidden(posed: Posed, x: Floats, y: Floats, depth: Floats) -> Floats:
    """0 where another part of the head is in front of a texel, or just beside it, since the fit is not exact."""
    low, span = posed.places[:, :2].min(0), np.ptp(posed.places[:, :2], axis=0).max()
    zoom = np.float32(_DEPTH_SIZE / span)
    points = np.c_[(posed.places[:, :2] - low) * zoom, posed.places[:, 2]]
    nearest, weights = rasterise(points, outer_triangles(), _DEPTH_SIZE)
    front = np.where(
        nearest < 0, points[:, 2].max(), interpolate(points[:, 2:], outer_triangles(), nearest, weights)[..., 0]
    )
    front = cv2.erode(front.astype(np.float32), np.ones((3, 3)))
    front = cv2.remap(front, (x - low[0]) * zoom - 0.5, (y - low[1]) * zoom - 0.5, cv2.INTER_LINEAR)
    return step(depth - front, 3 * _DEPTH_SLACK, 1.5 * _DEPTH_SLACK)


@functools.cache
def _well_placed() -> Floats:
    """Not the wet rims of lids and lips, where a photo has eyeball or teeth, nor what no landmark holds in place."""
    lids, lips = step(field("lid_distance", GRID), 0.0, 0.8), step(field("mouth_distance", GRID), -0.2, 0.6)
    ears = step(blurred(field("ears", GRID), 3.0), 0.3, 0.05)
    neck = step(blurred(field("neck", GRID), 6.0), 0.12, 0.02)
    in_front = step(field("position", GRID)[1], -25, -35)
    return lids * lips * ears * neck * in_front * step(field("hairline", GRID), 25, 5)
