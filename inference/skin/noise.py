"""Seeded noise over the head, with a mean of 0 and a standard deviation near 1."""

import functools

import cv2
import numpy as np

from ..asset import Floats
from .atlas import field
from .planes import blurred
from .seeds import white_noise

_LATTICE = 256
_SLICE_SHIFT = (37, 17)  # where in the flat lattice the next slice of the volume lies


@functools.lru_cache(maxsize=12)
def mottle(skin_seed: int, cell: float, size: int) -> Floats:
    """(2, size, size) two noises with blotches `cell` millimetres across. They fill space, so they have no seam."""
    lattice = white_noise(skin_seed, f"mottle {cell}", _LATTICE, _LATTICE, 2)
    across, down = _SLICE_SHIFT
    tiled = cv2.copyMakeBorder(lattice, 0, down + 1, 0, across + 1, cv2.BORDER_WRAP)
    slices = cv2.merge([tiled[:-down, :-across], tiled[down:, across:]])
    x, y, weights = _lookup(cell, size)
    values = np.stack(cv2.split(cv2.remap(slices, x, y, cv2.INTER_LINEAR)))
    return values[:2] * weights[0] + values[2:] * weights[1]


@functools.lru_cache(maxsize=4)
def grain(skin_seed: int, purpose: str, size: int) -> Floats:
    """(size, size) noise one texel across: too fine for the layout's seam or stretch to show."""
    return blurred(white_noise(skin_seed, purpose, size, size), 0.55) * np.float32(1.85)


@functools.cache
def _lookup(cell: float, size: int) -> tuple[Floats, Floats, Floats]:
    """Each texel's place in the lattice, and the weights of the slices below and above it."""
    # A lattice that is turned against the head's axes shows no rows, and no symmetry between the cheeks.
    turn = cv2.Rodrigues(np.array([0.9, 0.5, 0.3]) + cell)[0]
    place = np.einsum("ij,jyx->iyx", (turn / cell).astype(np.float32), field("position", size))
    corner = np.floor(place)
    within = place - corner
    within += 0.5 * (within * within * (3 - 2 * within) - within)
    x, y = ((corner[i] + _SLICE_SHIFT[i] * corner[2]) % _LATTICE + within[i] for i in range(2))
    return x, y, np.float32(1.7) * np.stack([1 - within[2], within[2]])
