"""What a seed draws for the controls that were left out.

Draws use `random.Random.random` alone, whose sequence Python keeps the same in every version.
"""

import functools
import hashlib
import random
from statistics import NormalDist

from .controls import ANCESTRIES, COLOURING
from .values import Mix, Value

# Mean and standard deviation of each colouring control's default.
#                    skin_tone   undertone    hair_color    iris_color
_COLOURING = {
    "african": ((7.7, 1.0), (0.0, 0.35), (1.0, 0.05), (0.98, 0.05)),
    "east_asian": ((3.5, 0.95), (0.3, 0.3), (0.97, 0.06), (0.97, 0.05)),
    "southeast_asian": ((5.4, 0.9), (0.3, 0.3), (0.98, 0.05), (0.98, 0.05)),
    "south_asian": ((6.4, 0.9), (0.2, 0.3), (0.98, 0.05), (0.94, 0.07)),
    "middle_eastern": ((4.0, 0.95), (0.1, 0.35), (0.93, 0.1), (0.85, 0.15)),
    "latin_american": ((4.7, 0.9), (0.15, 0.35), (0.92, 0.1), (0.9, 0.1)),
    "european": ((2.6, 0.95), (-0.35, 0.35), (0.45, 0.25), (0.35, 0.33)),
    "native_american": ((5.2, 0.9), (0.05, 0.3), (0.98, 0.05), (0.95, 0.06)),
    "pacific_islander": ((5.7, 0.9), (0.2, 0.3), (0.97, 0.06), (0.95, 0.06)),
}
# What a preset adds to the European means above, and to the chance of red hair. They are set by judgement.
#           skin_tone, undertone, hair_color, iris_color, red
_PRESETS = {
    "none": (0.0, 0.0, 0.0, 0.0, 0.0),
    "germanic": (-0.4, 0.0, -0.2, -0.2, 0.0),
    "celtic": (-0.9, -0.3, -0.05, -0.12, 0.6),
    "slavic": (-0.2, 0.15, -0.08, -0.1, -0.3),
    "romance": (0.9, 0.5, 0.3, 0.38, -0.6),
    "caucasian": (0.2, 0.15, 0.12, 0.15, -0.2),
    "australian": (0.5, -0.05, -0.08, -0.08, 0.15),
}
# The share of people with curly hair, and the styles of women and of men. They are set by judgement.
_CURLY = {
    "middle_eastern": 0.35,
    "latin_american": 0.25,
    "south_asian": 0.12,
    "european": 0.14,
    "pacific_islander": 0.35,
}
_STYLES = {
    "straight": (("long", "bob", "wavy", "ponytail", "bun"), ("crop", "side_part", "swept", "crop", "buzz")),
    "curly": (("curly", "wavy", "curly"), ("curls", "swept", "curls")),
    "coily": (("afro", "curly", "coils", "bun"), ("coils", "coils", "buzz", "afro")),
}


def normal_code(seed: int, purpose: str, size: int) -> tuple[float, ...]:
    """Standard normal numbers, rounded so that a recipe holds them exactly in little text."""
    stream = random.Random(f"{seed}:{purpose}")
    return tuple(round(_normal(stream), 4) for _ in range(size))


def draw_person(seed: int) -> dict[str, Value]:
    """Age, gender and ancestry, balanced over the groups."""
    stream = random.Random(f"{seed}:person")
    age = round(18 + 58 * stream.random() ** 1.4)
    pick = stream.random()
    gender = 0.0 if pick < 0.45 else 1.0 if pick < 0.9 else 0.5
    ancestry = {ANCESTRIES[int(stream.random() * len(ANCESTRIES))]: 1.0}
    return {"age": float(age), "gender": gender, "ancestry": ancestry, "european_preset": "none"}


def usual_tone(ancestry: Mix) -> float:
    return sum(share * _COLOURING[name][0][0] for name, share in ancestry.items())


def draw_colouring(skin_seed: int, age: float, gender: float, ancestry: Mix, preset: str = "none") -> dict[str, float]:
    """The colouring controls. The seed fixes a rank in each distribution, so they move smoothly with the person."""
    stream = random.Random(f"{skin_seed}:colouring")
    pigment = _normal(stream)  # shared, because fair skin, light hair and light eyes go together
    shifts = [shift * ancestry.get("european", 0.0) for shift in _PRESETS[preset]]

    def typical(column: int, with_pigment: float) -> float:
        mean, spread = (sum(share * _COLOURING[name][column][i] for name, share in ancestry.items()) for i in (0, 1))
        rank = with_pigment * pigment + (1 - with_pigment**2) ** 0.5 * _normal(stream)
        return mean + shifts[column] + spread * max(-2.3, min(2.3, rank))

    drawn = {
        "skin_tone": typical(0, 0.8) + 0.5 * (gender - 0.5),  # in every group, women are a little lighter
        "undertone": typical(1, 0.2),
        "hair_color": typical(2, 0.6),
        "iris_color": typical(3, 0.6),
    }
    fair = _ramp(drawn["skin_tone"], 5.0, 2.0)
    red = stream.random() ** (5 * (1 - shifts[4])) * ancestry.get("european", 0.0)
    beard = _ramp(stream.random(), 0.45, 1.0) ** 1.3
    sparse = sum(ancestry.get(name, 0.0) for name in ("east_asian", "southeast_asian", "native_american"))
    greys_at = 42 + 8 * _normal(stream)
    drawn |= {
        "hair_redness": 0.15 + 0.75 * red,
        "freckles": (0.15 + 0.85 * fair) * (0.7 * stream.random() ** 4 + 0.5 * red),
        "moles": 0.6 * stream.random() ** 2,
        "facial_hair": beard * _ramp(gender, 0.55, 0.9) * _ramp(age, 16, 26) * (1 - 0.55 * sparse),
        "graying": 0.9 * _ramp(age, greys_at, greys_at + 38),
    }
    return {c.name: round(max(c.low, min(c.high, drawn[c.name])), 3) for c in COLOURING}


def draw_hair(skin_seed: int, age: float, gender: float, ancestry: Mix) -> dict[str, Value]:
    """The style, which age leaves alone, and the recession."""
    stream = random.Random(f"{skin_seed}:hair")
    coily = ancestry.get("african", 0.0) + 0.35 * ancestry.get("pacific_islander", 0.0)
    curly = sum(ancestry.get(name, 0.0) * share for name, share in _CURLY.items())
    texture = stream.random()
    kind = "coily" if texture < 0.9 * coily else "curly" if texture < coily + curly else "straight"
    styles = _STYLES[kind][gender > 0.3 + 0.4 * stream.random()]
    balding = max(0.15, 0.75 + 0.35 * leaning(skin_seed, "balding"))
    recession = _ramp(gender, 0.45, 0.95) * _ramp(age, 24, 78) ** 0.9 * balding
    return {"hair": styles[int(stream.random() * len(styles))], "hair_recession": round(recession, 4)}


@functools.lru_cache(maxsize=256)
def leaning(skin_seed: int, trait: str) -> float:
    """How far the person lies from the usual in one trait: standard normal, without the tails beyond 2."""
    return NormalDist().inv_cdf(0.023 + 0.954 * hashed(skin_seed, trait) / 2**64)


def hashed(skin_seed: int, purpose: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{skin_seed}:{purpose}".encode(), digest_size=8).digest(), "little")


def _normal(stream: random.Random) -> float:
    return NormalDist().inv_cdf(0.0005 + 0.999 * stream.random())


def _ramp(x: float, zero_at: float, one_at: float) -> float:
    return max(0.0, min(1.0, (x - zero_at) / (one_at - zero_at)))
