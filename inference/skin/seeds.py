"""Random numbers from the skin seed. Each purpose has its own, so a change to one layer leaves the rest alone."""

import functools
import math

import numpy as np

from ..asset import Floats
from ..population import hashed, leaning

__all__ = ["leaning", "stream", "white_noise"]

_POOL = 2**21


def stream(skin_seed: int, purpose: str) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(hashed(skin_seed, purpose)))


def white_noise(skin_seed: int, purpose: str, *shape: int) -> Floats:
    """Standard normal numbers, not to be written to. They are cut from a fixed pool, as drawing them is slow."""
    count = math.prod(shape)
    start = hashed(skin_seed, purpose) % (_POOL - count)
    return _pool()[start : start + count].reshape(shape)


@functools.cache
def _pool() -> Floats:
    return stream(0, "pool").standard_normal(_POOL, np.float32)
