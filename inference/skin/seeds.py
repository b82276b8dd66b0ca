"""Random numbers from the skin seed. Each purpose has its own, so a change to one layer leaves the rest alone."""

import functools
import hashlib
import math
from statistics import NormalDist

import numpy as np

from ..asset import Floats

_POOL = 2**21


def stream(skin_seed: int, purpose: str) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(_hashed(skin_seed, purpose)))


def leaning(skin_seed: int, trait: str) -> float:
    """How far the person lies from the usual in one trait: standard normal, without the tails beyond 2."""
    return NormalDist().inv_cdf(0.023 + 0.954 * _hashed(skin_seed, trait) / 2**64)


def white_noise(skin_seed: int, purpose: str, *shape: int) -> Floats:
    """Standard normal numbers, not to be written to. They are cut from a fixed pool, as drawing them is slow."""
    count = math.prod(shape)
    start = _hashed(skin_seed, purpose) % (_POOL - count)
    return _pool()[start : start + count].reshape(shape)


@functools.cache
def _pool() -> Floats:
    return stream(0, "pool").standard_normal(_POOL, np.float32)


def _hashed(skin_seed: int, purpose: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{skin_seed}:{purpose}".encode(), digest_size=8).digest(), "little")
