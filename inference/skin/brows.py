"""Eyebrows, hair by hair, in a shape drawn from the seed."""

import functools

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import CANVAS_SIZE, Window, canvas_to_uv
from .hair import sparseness, thickness
from .planes import blurred, ramp, step
from .seeds import leaning, stream
from .strokes import splat

_HAIRS = 1000  # in one brow
_MM = 0.29  # in a canvas pixel


def brow_window(size: int) -> Window:
    return slice(size * 3 // 16, size * 7 // 16), slice(size * 4 // 16, size * 12 // 16)


def brow_hair(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """The optical depth of the pigmented hairs and of the white ones, in `brow_window`."""
    seed, male, old = recipe.skin_seed, recipe.gender, ramp(recipe.age, 42, 82)
    along, off, stray, reach, weight, greys_at, falls_at = _hairs(seed)
    across, down, slope, half_width = _outline(recipe, along)
    down = down + off * half_width * (1 + 0.05 * old * male)

    # Hairs stand up at the inner end. Further out the lower ones rise and the upper ones fall, to meet in a ridge.
    rise = 0.95 * step(along, 0.18, -0.02) + (0.1 + 0.26 * off.clip(-1, 1)) * step(along, 1.15, 0.3)
    angle = slope - rise + stray * (0.10 + 0.06 * male + (0.06 + 0.14 * male) * old)
    length = reach * (14 + 4 * male + 5 * male * old) * (0.6 + 0.4 * step(along, 0, 0.25))
    t = np.linspace(-0.5, 0.5, max(4, size // 56), dtype=np.float32)
    heading = angle[..., None] + 0.35 * t * (0.4 + rise[..., None])
    side = np.array([-1, 1], np.float32)[:, None, None]
    x = CANVAS_SIZE / 2 + side * (across[..., None] + length[..., None] * t * np.cos(heading))
    y = down[..., None] + length[..., None] * t * np.sin(heading)

    fullness = (0.85 - 0.02 * male) * np.exp(0.17 * leaning(seed, "brow fullness")) * (1 - 0.15 * sparseness(recipe))
    fullness *= 1 + 0.55 * thickness(recipe)
    kept = step(falls_at - old * (0.28 + 0.4 * along) * (1 - 0.1 * male), -0.1, 0.0)
    fade = (0.18 + 0.82 * step(along, -0.03, 0.24)) * (1 - 0.45 * step(along, 0.65, 1.05))
    # Hairs are spread evenly along the brow, so each stands for fewer where it is narrow.
    area = 0.0085 * half_width * fullness * weight * kept * fade * length * _MM / len(t)
    amounts = (area[..., None] * (1 - 1.1 * t)).astype(np.float32)
    white = step((0.4 + 0.32 * male) * recipe.graying**1.3 - greys_at, 0.0, 0.08)[..., None]
    places, window = canvas_to_uv(np.stack([x, y])), brow_window(size)
    pigmented = splat(places, amounts * (1 - white), size, window)
    # Down and the hairs' shadows fill in between the strokes.
    return 0.8 * pigmented + 0.25 * blurred(pigmented, size / 400), splat(places, amounts * white, size, window)


def _outline(recipe: Recipe, along: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """In canvas pixels: the middle line's distance from the nose and from the top, its slope, and the half width."""
    seed, male = recipe.skin_seed, recipe.gender
    inner = 46 - 5 * male + 4.5 * leaning(seed, "brow gap") + 4 * sparseness(recipe) - 6 * thickness(recipe)
    span = 197 + 2 * male + 4 * leaning(seed, "brow length") - inner
    arch = 15.5 - 4.5 * male + 2.6 * leaning(seed, "brow arch") - 2 * sparseness(recipe)
    peak = 0.6 + 0.04 * leaning(seed, "brow peak")
    drop = 22 - 2 * male + 3.5 * leaning(seed, "brow tail") - 4 * sparseness(recipe)
    start = 138 + 3 * male + 1.5 * leaning(seed, "brow start") - 3 * sparseness(recipe)
    inward = along < peak
    bend = np.where(inward, arch / peak**2, drop / (1 - peak) ** 2)
    down = start - arch + bend * (along - peak) ** 2
    width = (8.3 + 4.0 * male) * np.exp(0.14 * leaning(seed, "brow thickness"))
    taper = np.interp(along, (0, 0.15, 0.55, 0.8, 1), (0.8, 1.0, 0.98, 0.65 + 0.15 * male, 0.28 + 0.22 * male))
    return inner + span * along, down, np.arctan(2 * bend * (along - peak) / span), width * taper


@functools.lru_cache(maxsize=4)
def _hairs(skin_seed: int) -> Floats:
    """(7, 2, hairs) what sets each hair of the two brows apart."""
    random, shape = stream(skin_seed, "brows"), (2, _HAIRS)
    along = (np.arange(_HAIRS) + random.random(shape)) / _HAIRS
    off = random.uniform(-0.8, 0.8, shape) + 0.3 * random.standard_normal(shape)
    reach, weight = random.uniform(0.65, 1.35, shape), random.gamma(1.5, 1 / 1.5, shape).clip(0, 3)
    return np.array([along, off, random.standard_normal(shape), reach, weight, *random.random((2, *shape))], np.float32)
