"""A head as what lies on it needs to know it: its middle, and how far its surface is in each direction. Metres."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from .asset import Floats
from .parts.loops import eye_loops
from .photo.geometry import Array, Index, vertex_normals
from .photo.raster import interpolate, rasterise
from .photo.surface import at_vertices, on_texels, outer_triangles, smoothed
from .skin.atlas import looked_up, stored
from .skin.planes import blurred

_SIZE = 160


@dataclass(frozen=True)
class Skull:
    surface: Floats  # (N, 3) the subdivided skin's vertices
    centre: Floats  # (3,)
    eyes: float  # their height
    bare: Floats  # (_SIZE, _SIZE) the distance to the skin over `_chart`, without the ears
    draped: Floats  # the same with a cloth laid over the ears

    @classmethod
    def of(cls, skin: Floats) -> "Skull":
        surface = smoothed(skin)
        scalp, eyes = surface[scalp_vertices()], float(skin[eye_loops().outside[:, 0], 2].mean())
        centre = np.array([*(scalp.min(0) + scalp.max(0))[:2] / 2, eyes + 0.012], np.float32)
        is_ear = (at_vertices(stored("ears")) > 0.25)[outer_triangles()].any(1)
        bare, whole = (_distances(surface - centre, outer_triangles()[kept]) for kept in (~is_ear, slice(None)))
        ears = blurred(cv2.dilate(np.maximum(whole - bare, 0), np.ones((7, 7))), 3.5)
        return cls(surface, centre, eyes, bare, bare + 1.15 * ears)

    def reach(self, directions: Floats, draped: bool = False) -> Floats:
        """(...) the distance from the centre to the skin along unit vectors (3, ...)."""
        return looked_up(self.draped if draped else self.bare, _chart(directions))

    def on_skin(self, places: Floats) -> tuple[Floats, Floats]:
        """The points and the normals, each (3, ...), at places (2, ...) in the map."""
        found = looked_up(self._planes, places)
        return found[:3], unit(found[3:])

    @functools.cached_property
    def _planes(self) -> Floats:
        planes = on_texels(np.c_[self.surface, vertex_normals(self.surface, outer_triangles())])
        # Texels off the skin take their neighbours' values, so that a place on the seam is not drawn to the origin.
        filled = planes[..., 3:].any(-1)
        near = cv2.distanceTransformWithLabels((~filled).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
        return np.ascontiguousarray(np.moveaxis(planes[filled][near[1] - 1], -1, 0))


def length(vectors: Floats) -> Floats:
    """Of (3, ...)."""
    return np.sqrt(dot(vectors, vectors))


def dot(one: Array, other: Array) -> Floats:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def unit(vectors: Array) -> Floats:
    return vectors / (length(vectors) + np.float32(1e-9))


def cross(one: Array, other: Array) -> Floats:
    return np.stack([one[a] * other[b] - one[b] * other[a] for a, b in ((1, 2), (2, 0), (0, 1))])


@functools.cache
def scalp_vertices() -> Index:
    return np.flatnonzero(at_vertices(stored("hairline") + 100) > 95)


def _chart(directions: Array) -> Floats:
    """(2, ...) with the crown in the middle, and no seam."""
    x, y, z = directions
    away = np.arccos(z.clip(-1, 1)) / (np.float32(2 * np.pi) * np.sqrt(x * x + y * y) + np.float32(1e-9))
    return np.stack([x * away, y * away]) + np.float32(0.5)


def _distances(points: Floats, triangles: Index) -> Floats:
    distance = length(points.T)
    places = _chart(points.T / distance).T * _SIZE
    triangles = triangles[np.ptp(places[triangles], axis=1).max(1) < _SIZE / 4]
    nearest, weights = rasterise(np.c_[places, -distance], triangles, _SIZE)
    found = interpolate(distance[:, None], triangles, nearest, weights)[..., 0].astype(np.float32)
    known = (nearest >= 0).astype(np.float32)
    around = blurred(found, 4.0) / (blurred(known, 4.0) + np.float32(1e-6))
    return blurred(np.where(nearest >= 0, found, around), 0.6)
