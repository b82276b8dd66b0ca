"""Where anybody's brows, beard and plain skin may be, as (size, size) from 0 to 1."""

import functools

import numpy as np

from ..asset import Floats
from .atlas import CANVAS_SIZE, field
from .planes import step


@functools.cache
def plain_skin(size: int) -> Floats:
    """Away from brows, lashes, lips and nostrils."""
    lids, lips = step(field("lid_distance", size), 3, 6), step(field("lip_distance", size), 0.5, 3)
    return lids * lips * step(field("nostril_distance", size), 1, 4) * (1 - brow_zone(size))


@functools.cache
def brow_zone(size: int) -> Floats:
    x, y = field("canvas_place", size)
    across = np.abs(x - CANVAS_SIZE / 2)
    band = step(y, 78, 92) * step(y - 0.1 * across, 165, 150) * step(across, 12, 28) * step(across, 228, 212)
    return band * step(field("lid_distance", size), 6, 10) * step(field("colour_trust", size), 0.0, 0.1)


@functools.cache
def beard_zone(size: int) -> Floats:
    return step(field("beard_edge", size), -16, -4) * step(field("lip_distance", size), -1.0, 1.0)
