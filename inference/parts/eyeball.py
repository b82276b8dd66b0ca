"""The eyeball: a sphere of sclera with the steeper dome of the cornea, looking down -Y. Millimetres."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ..asset import Floats, Ints, Topology
from .meshing import MM, Array, capped, lengths, scaled, smoothstep

CORNEA_RADIUS = 7.8  # of its curvature
LIMBUS_UV = 0.16  # the iris's radius in the UV map, which is centred on the pupil
IRIS_FILL = 0.94  # the share of its tile in the iris image that an iris spans
PUPIL = 0.295  # of the iris in its image: 3.5 mm, which the cornea magnifies to 3.9, as in a lit room
_SEGMENTS = 32
_CORNEA_ROWS = np.array([0.0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.83, 0.93, 1.0])  # in iris radii
_SCLERA_ROWS = np.array([0.02, 0.045, 0.09, 0.15, 0.21, 0.27, 0.33, 0.4, 0.48, 0.6, 0.74, 0.88, 1.0])  # limbus to back
_FRONT_ROWS = len(_CORNEA_ROWS) + 8  # up to the equator
_SULCUS = 0.13  # how far the tear film and conjunctiva fill the crease between the two spheres


@dataclass(frozen=True)
class Ball:
    """The outline of an eyeball about its centre, from the front of the cornea to the back."""

    radius: float
    across: Array  # (rows,) distance from the axis
    along: Array  # (rows,) Y
    reach: Array  # (rows,) distance from the centre

    def front(self, x: Array, z: Array) -> Array:
        """The Y of the surface that is seen from the front at X and Z; about 0 beside the ball."""
        return np.interp(np.sqrt(x * x + z * z), self.across[:_FRONT_ROWS], self.along[:_FRONT_ROWS])

    def lifted(self, points: Array, height: Array, at_least: bool = False) -> Array:
        """Points (..., 3) moved along the radius to `height` above the ball, or only up to it."""
        distance = lengths(points)
        factor = (np.interp(points[..., 1] / distance, self.along / self.reach, self.reach) + height) / distance
        return scaled(points, np.maximum(factor, 1) if at_least else factor)

    def vertices(self, centres: Floats) -> Floats:
        """(balls, n, 3) metres, for centres (balls, 3) in metres."""
        rows, directions = _lathe()
        sizes = (np.array([self.across, self.along, self.across]).T * MM).astype(np.float32)
        return sizes.take(rows, axis=0) * directions + centres[:, None].repeat(len(rows), axis=1)


def ball_for(fissure_width: float) -> Ball:
    """The ball, with its conjunctiva, that goes with lids this wide: 24 to 26.5 mm, and an iris of 11.5 to 12."""
    size = min(max((fissure_width - 23.0) / 7.0, 0.0), 1.0)
    small, large = _extremes()
    across, along = small + size * (large - small)
    return Ball(float(along[-1]), across, along, np.hypot(across, along))


def ball_of(radius: float) -> Ball:
    small, large = (outline[1, -1] for outline in _extremes())
    return ball_for(23.0 + 7.0 * (radius - small) / (large - small))


@functools.cache
def eyeball_topology() -> Topology:
    sclera = np.interp(_SCLERA_ROWS[:-1], (0.0, 0.4, 1.0), (LIMBUS_UV, 0.47, 0.5))  # the hidden half is squeezed
    radii = np.concatenate([_CORNEA_ROWS[1:] * LIMBUS_UV, sclera])
    turn = np.linspace(0, 2 * np.pi, _SEGMENTS + 1)
    uv = 0.5 + radii[:, None, None] * np.stack([np.cos(turn), np.sin(turn)], axis=-1)
    return capped(uv, (0.5, 0.5), (0.5, 0.5 + radii[-1]), flip=True)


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
def _lathe() -> tuple[Ints, Floats]:
    """Each vertex's row of the outline and its turn about the axis: rings first, then the two poles."""
    count = len(_CORNEA_ROWS) + len(_SCLERA_ROWS)
    rows = np.concatenate([np.repeat(np.arange(1, count - 1), _SEGMENTS), [0, count - 1]])
    turn = np.arange(len(rows)) * 2 * np.pi / _SEGMENTS
    return rows.astype(np.int32), np.stack([np.cos(turn), np.ones(len(rows)), np.sin(turn)], -1).astype(np.float32)
