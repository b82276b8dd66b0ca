"""Where each point of the head lies on the generator's canvas, and which parts of the canvas are skin."""

import cv2
import numpy as np
from scipy import ndimage
from scipy.interpolate import RBFInterpolator

from ...inference.photo import raster
from .. import mesh
from ..head import topology
from ..mesh import Array, Index
from .surface import Surface, nearest_set, ramp

SIZE = 512

# MediaPipe's numbers. Lids are the left eye's, from the inner corner; lips run from the head's right.
_UPPER_LID = [362, 398, 384, 385, 386, 387, 388, 466, 263]
_LOWER_LID = [362, 382, 381, 380, 374, 373, 390, 249, 263]
_UPPER_LIP = [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291]
_LOWER_LIP = [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291]
_LEFT_BROW = [336, 296, 334, 293, 300, 276, 283, 282, 295, 285]
_NOSE_BASE = [129, 49, 220, 1, 440, 279, 358, 327, 2, 98]
_LOOP_CLEARANCE = 16  # canvas pixels around an edge loop in which the loop overrules the landmarks


def canvas_places(surface: Surface, landmarks: Array) -> Array:
    """(n, 2) canvas pixels: the view from the front, bent so that landmarks, lids and lips meet."""
    head = topology.cut_head()
    lids, lips = topology.lid_arcs(head), topology.lip_arcs(head, topology.LIP_BORDER)
    front = surface.points[:, ::2]
    contours = zip((*lids, *lips), (_UPPER_LID, _LOWER_LID, _UPPER_LIP, _LOWER_LIP), strict=True)
    pairs = [(_evenly(front[arc]), _evenly(landmarks[contour])) for arc, contour in contours]
    source, goal = (np.concatenate(side) for side in zip(*pairs, strict=True))
    source, goal = np.r_[source, source * [-1, 1]], np.r_[goal, goal * [-1, 1] + [SIZE, 0]]
    free = np.linalg.norm(landmarks[:, None] - goal, axis=-1).min(1) > _LOOP_CLEARANCE
    free &= _inside(landmarks[_UPPER_LIP + _LOWER_LIP[::-1]])[tuple(landmarks.astype(int).T[::-1])] < 0
    # Landmarks are loose, and would tear the picture where they crowd; the loops are exact.
    slack = np.r_[np.full(len(goal), 2.0), np.full(free.sum(), 400.0)]
    warp = RBFInterpolator(np.r_[source, surface.landmarks[free, ::2]], np.r_[goal, landmarks[free]], smoothing=slack)
    return warp(front)


def canvas_to_uv(surface: Surface, places: Array, size: int) -> Array:
    """(2, size, size) over the canvas: the UV (V down) of the skin that is in front there."""
    outer = topology.cut_head().island.repeat(len(surface.corner_uv) // len(surface.quads[0])) == 0
    # Through the eye openings one would see the back of the head.
    outer &= surface.points[surface.quads[-1][:, 0], 1] < surface.landmarks[234, 1]
    corners, uv = surface.quads[-1][outer].ravel(), surface.corner_uv[outer].reshape(-1, 2)
    triangles = mesh.triangulate(np.arange(len(corners)).reshape(-1, 4))
    nearest, weights = raster.rasterise(np.c_[places * size / SIZE, surface.points[:, 1]][corners], triangles, size)
    return raster.interpolate(uv, triangles, nearest, weights)[nearest_set(nearest >= 0)].transpose(2, 0, 1)


def skin_mask(landmarks: Array, valid: Array) -> Array:
    """(512, 512) 1 on plain skin. Brows, eyes, nostrils and lips are left out: they follow the mesh instead."""
    left = ramp(-_inside(landmarks[_LEFT_BROW]), 7, 15) * ramp(-_inside(landmarks[_UPPER_LID + _LOWER_LID[::-1]]), 3, 7)
    middle = ramp(-_inside(landmarks[_NOSE_BASE]), 3, 11)
    middle *= ramp(-_inside(landmarks[_UPPER_LIP + _LOWER_LIP[::-1]]), 9, 16)
    return left * left[:, ::-1] * middle * ramp(ndimage.distance_transform_edt(valid > 0.5), 2, 10)


def trust(surface: Surface, places: Array, valid: Array) -> tuple[Array, Array]:
    """(n,) twice: how much of the canvas's broad colour, and of its detail, each point takes."""
    depth = ndimage.map_coordinates(ndimage.distance_transform_edt(valid > 0.5), places.T[::-1], order=1)
    seen = np.flatnonzero(surface.seen_from(np.array([0.0, -1.0, 0.0])) & (surface.normals[:, 1] < -0.3))
    seen = seen[surface.points[seen, 1] < surface.landmarks[234, 1] - 15]
    near = ramp(surface.distance(seen), 12, 3)
    # The canvas is a frontal picture, so its detail is stretched on skin that faces sideways.
    facing = surface.smoothed(ramp(np.abs(surface.normals[:, 0]), 0.98, 0.8), 12)
    return near * ramp(depth, 0, 60), near * facing * ramp(depth, 3, 22)


def _evenly(line: Array, count: int = 9) -> Array:
    """Points at even steps along a line, less its ends, at which two lines of a loop meet."""
    arc: Index = np.arange(len(line))
    corners, weights = topology.along(arc, line, np.linspace(0.03, 0.97, count))
    return np.einsum("pk,pkc->pc", weights, line[corners])


def _inside(polygon: Array) -> Array:
    """(512, 512) pixels to the polygon's edge; negative outside."""
    filled = cv2.fillPoly(np.zeros((SIZE, SIZE), np.uint8), [polygon.astype(np.int32)], (1,))
    return ndimage.distance_transform_edt(filled) - ndimage.distance_transform_edt(1 - filled)
