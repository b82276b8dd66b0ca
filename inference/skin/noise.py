"""Seeded noise over the head, with a mean of 0 and a standard deviation near 1."""

import functools

import cv2
import numpy as np

from ..asset import Floats
from .atlas import field
from .planes import blurred, resized
from .seeds import stream

_LATTICE = 256
_SLICE_SHIFT = (37, 17)  # where in the flat lattice the next slice of the volume lies


@functools.lru_cache(maxsize=16)
def mottle(skin_seed: int, cell: float, size: int) -> Floats:
    """(2, size, size) two noises with blotches `cell` millimetres across. They fill space, so they have no seam."""
    lattice = stream(skin_seed, f"mottle {cell}").standard_normal((_LATTICE, _LATTICE, 2), np.float32)
    below, above, upward = _lookup(cell, size)
    lower, upper = (
        cv2.remap(lattice, *place, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP) for place in (below, above)
    )
    return np.stack([(lower[..., i] + upward * (upper[..., i] - lower[..., i])) * np.float32(1.7) for i in range(2)])


@functools.lru_cache(maxsize=8)
def grain(skin_seed: int, purpose: str, size: int) -> Floats:
    """(size, size) noise one texel across: too fine for the layout's seam or stretch to show."""
    speckle = np.frombuffer(stream(skin_seed, purpose).bytes(size * size), np.uint8).reshape(size, size)
    return blurred(speckle.astype(np.float32), 0.55) * np.float32(1 / 40) - np.float32(127.5 / 40)


@functools.cache
def _lookup(cell: float, size: int) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray], Floats]:
    """Each texel's place in the two slices of the lattice around it, and the weight of the upper slice."""
    # A lattice that is turned against the head's axes shows no rows, and no symmetry between the cheeks.
    turn = cv2.Rodrigues(np.array([0.9, 0.5, 0.3]) + cell)[0]
    place = np.tensordot(turn / cell, resized(field("position", 256), size), 1).astype(np.float32)
    corner = np.floor(place)
    within = place - corner
    within += 0.5 * (within * within * (3 - 2 * within) - within)

    def in_slice(level: Floats) -> tuple[np.ndarray, np.ndarray]:
        x, y = ((corner[i] + within[i] + _SLICE_SHIFT[i] * level) % _LATTICE for i in range(2))
        whole, fraction = cv2.convertMaps(x, y, cv2.CV_16SC2)
        return whole, fraction

    return in_slice(corner[2]), in_slice(corner[2] + 1), within[2]
