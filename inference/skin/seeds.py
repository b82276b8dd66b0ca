"""Random streams, one for each purpose, so that a change to one layer leaves the others alone."""

import functools
import zlib

import numpy as np


def stream(skin_seed: int, purpose: str) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64([skin_seed, zlib.crc32(purpose.encode())]))


@functools.lru_cache(maxsize=512)
def leaning(skin_seed: int, trait: str) -> float:
    """How far the person lies from the usual in one trait: standard normal, cut off at 2."""
    return max(-2.0, min(2.0, float(stream(skin_seed, trait).standard_normal())))
