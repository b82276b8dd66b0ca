"""The eyeball: a sphere of sclera with the steeper dome of the cornea, looking down -Y. Millimetres."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ..asset import Topology
from .meshing import Array, capped, lengths, smoothstep

CORNEA_RADIUS = 7.8  # of its curvature
LIMBUS_UV = 0.16  # the iris's radius in the UV map, which is centred on the pupil
IRIS_FILL = 0.94  # the share of its tile in the iris image that an iris spans
_SEGMENTS = 32
_CORNEA_ROWS = np.array([0.0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.83, 0.93, 1.0])  # in iris radii
_SCLERA_ROWS = np.array([0.02, 0.045, 0.09, 0.15, 0.21, 0.27, 0.33, 0.4, 0.48, 0.6, 0.74, 0.88, 1.0])  # limbus to back
_SULCUS = 0.13  # how far the tear film and conjunctiva fill the crease between the two spheres


@dataclass(frozen=True)
class Ball:
    """The outline of an eyeball about its centre, from the front of the cornea to the back."""

    radius: float
    across: Array  # (rows,) distance from the axis
    along: Array  # (rows,) Y

    def front(self, x: Array, z: Array) -> Array:
        """The Y of the surface that is seen from the front at X and Z; about 0 beside the ball."""
        widest = self.across.argmax() + 1
        return np.interp(np.hypot(x, z), self.across[:widest], self.along[:widest])

    def surface(self, points: Array) -> tuple[Array, Array]:
        """For points (..., 3): their directions from the centre, and the distance of the surface there."""
        directions = points / lengths(points)[..., None]
        reach = np.hypot(self.across, self.along)
        return directions, np.interp(directions[..., 1], self.along / reach, reach)

    def vertices(self) -> Array:
        """(n, 3) about the centre."""
        return (np.concatenate([self.across, self.along]).astype(np.float32) @ _lathe()).reshape(-1, 3)


def ball_for(fissure_width: float) -> Ball:
    """The ball, with its conjunctiva, that goes with lids this wide: 24 to 26.5 mm, and an iris of 11.5 to 12."""
    size = min(max((fissure_width - 23.0) / 7.0, 0.0), 1.0)
    small, large = _extremes()
    across, along = small + size * (large - small)
    return Ball(float(along[-1]), across, along)


@functools.cache
def eyeball_topology() -> Topology:
    radii = np.concatenate([_CORNEA_ROWS[1:] * LIMBUS_UV, sclera_uv(_SCLERA_ROWS[:-1])])
    turn = np.linspace(0, 2 * np.pi, _SEGMENTS + 1)
    uv = 0.5 + radii[:, None, None] * np.stack([np.cos(turn), np.sin(turn)], axis=-1)
    return capped(uv, (0.5, 0.5), (0.5, 0.5 + radii[-1]), flip=True)


def sclera_uv(share: Array) -> Array:
    """The UV radius at this share of the way from the limbus to the back. The hidden half is squeezed."""
    return np.interp(share, (0.0, 0.4, 1.0), (LIMBUS_UV, 0.47, 0.5))


@functools.cache
def _extremes() -> tuple[Array, Array]:
    return _outline(12.0, 5.75), _outline(13.25, 6.0)


def _outline(radius: float, iris: float) -> Array:
    limbus = math.asin(iris / radius)
    angles = limbus + _SCLERA_ROWS * (math.pi - limbus)
    across = np.concatenate([_CORNEA_ROWS * iris, radius * np.sin(angles)])
    dome = np.sqrt(CORNEA_RADIUS**2 - (_CORNEA_ROWS * iris) ** 2) - math.sqrt(CORNEA_RADIUS**2 - iris**2)
    ahead = np.concatenate([radius * math.cos(limbus) + dome, radius * np.cos(angles)])
    fill = _SULCUS * smoothstep(np.abs(across - iris), 1.3, 0.0) * (ahead > 0)
    return np.stack([across, -ahead - fill])


@functools.cache
def _lathe() -> Array:
    """The matrix that turns an outline about its axis: rings first, then the two poles."""
    rows = len(_CORNEA_ROWS) + len(_SCLERA_ROWS)
    row = np.concatenate([np.repeat(np.arange(1, rows - 1), _SEGMENTS), [0, rows - 1]])
    vertex = np.arange(len(row))
    turn = vertex * 2 * np.pi / _SEGMENTS
    matrix = np.zeros((2, rows, len(row), 3), np.float32)
    matrix[0, row, vertex, 0], matrix[0, row, vertex, 2], matrix[1, row, vertex, 1] = np.cos(turn), np.sin(turn), 1
    return matrix.reshape(2 * rows, -1)
