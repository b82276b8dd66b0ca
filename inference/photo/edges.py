"""Searches a photo for an edge along a curve of the fitted head."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes, Floats
from .fit_model import PIVOT
from .fit_solver import Pose
from .geometry import Array, Index
from .landmarks import Region

STEPS = np.linspace(-1, 1, 41)  # of a search's reach, outward
_CROP, _SPAN = 600, 0.24  # pixels and metres across the part of the photo that is searched


@dataclass(frozen=True)
class Edge:
    """P points of the mesh, and where the photo has them."""

    corners: Index  # (P, 3)
    weights: Array  # (P, 3)
    outward: Array  # (P, 2) unit vectors in the picture: the only direction in which the place is known
    places: Array  # (P, 2) pixels
    clarity: Array  # (P,) 0 to 1
    moves_shape: bool = True
    holds_texture: bool = True  # true of a rim or a crease; the texture may show an edge of colour anywhere


@dataclass(frozen=True)
class Picture:
    """The part of a photo around the face."""

    lab: Floats
    region: Region

    @classmethod
    def of(cls, pixels: Bytes, pose: Pose) -> "Picture":
        region = Region(pose.project(PIVOT[None])[0, :2], _SPAN * pose.scale, 0.0)
        lab = cv2.cvtColor(region.crop(pixels, _CROP).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        return cls(np.asarray(cv2.GaussianBlur(lab, (0, 0), 0.9)), region)

    def profiles(self, places: Array, outward: Array, reach: float) -> Array:
        """(P, len(STEPS), 3) Lab across the curve, over `reach` metres either way, averaged a little along it."""
        along = outward[:, None, None, ::-1] * [1, -1] * np.linspace(-0.25, 0.25, 5)[:, None, None]
        moves = (outward[:, None, None] * STEPS[:, None] + along) * (reach / _SPAN)
        at = ((places[:, None, None] - self.region.centre) / self.region.side + moves) * _CROP + (_CROP - 1) / 2
        x, y = np.moveaxis(at.reshape(-1, len(STEPS), 2), -1, 0).astype(np.float32, order="C")
        return cv2.remap(self.lab, x, y, cv2.INTER_LINEAR).reshape(len(places), -1, len(STEPS), 3).mean(1)


def best_steps(clarity: Array, gaps: Array) -> tuple[Array, Array]:
    """The step for each point of a curve, and its clarity, from (P, len(STEPS)) and the P - 1 gaps between points.

    Dynamic programming finds the path that is clear, near the fit, and smooth.
    """
    scores, bending = np.log(clarity + 0.03) - 2 * STEPS**2, -64 * (STEPS[:, None] - STEPS) ** 2
    best, came_from = scores[0], []
    for score, gap in zip(scores[1:], gaps, strict=True):
        ways = best + bending / gap**2
        came_from.append(ways.argmax(1))
        best = ways.max(1) + score
    path = [best.argmax()]
    for choices in reversed(came_from):
        path.insert(0, choices[path[0]])
    return STEPS[path], clarity[np.arange(len(path)), path]
