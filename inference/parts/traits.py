"""The small differences between people's parts that a seed decides and no control names."""

import functools
import math
from dataclasses import dataclass, fields

from ..population import normal_code


@dataclass(frozen=True)
class Traits:
    """Each is spread evenly from -1 to 1."""

    iris_pattern: float
    iris_turn: float
    iris_lightness: float
    iris_ring: float  # how much amber lies around the pupil
    veins: float
    lash_length: float
    lash_curl: float
    tooth_shade: float


@functools.lru_cache(maxsize=256)
def traits(seed: int) -> Traits:
    """Colours are read from the skin seed's traits, and the form of the lashes from the shape seed's."""
    return Traits(*(math.erf(x / math.sqrt(2)) for x in normal_code(seed, "parts", len(fields(Traits)))))
