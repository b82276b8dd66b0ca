"""How much more melanin and blood each place has than the skin's tone says.

An amount of 0.1 takes about a tenth off the sRGB channel that the pigment absorbs most.
"""

import functools

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import field, sample, stored
from .noise import grain, mottle
from .planes import ramp, resized, step, weighted
from .seeds import leaning, stream
from .strokes import ground, scatter

# What each takes from the logarithm of sRGB.
BLOOD = np.array([0.12, 1.0, 0.82], np.float32)

_MAX_MOLES = 44


def melanin_colour(skin_tone: float) -> Floats:
    """What melanin takes from the logarithm of sRGB. A little of it is golden, and much of it nearly grey."""
    dark = ramp(skin_tone, 2, 8)
    return np.array([0.48 + 0.3 * dark, 0.86 + 0.06 * dark, 1.28 - 0.26 * dark], np.float32)


def sun_damage(recipe: Recipe) -> float:
    """From 0 in youth to about 1 at 80. An edit of the skin's age brings fewer spots, as freckles have their own."""
    return ramp(recipe.age + 0.6 * recipe.skin_age + 5 * leaning(recipe.skin_seed, "sun damage"), 30, 82)


def broad_pigments(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """Melanin and blood, each (size, size): the regions that the generator does not paint, and blotches."""
    seed, old, dark = recipe.skin_seed, sun_damage(recipe), ramp(recipe.skin_tone, 3, 7.5)

    def varied(trait: str, spread: float) -> float:
        return float(np.exp(spread * leaning(seed, trait)))

    def regions(**amounts: float) -> list[tuple[float, Floats]]:
        return [(amount, field(name, size)) for name, amount in amounts.items()]

    large, medium = resized(mottle(seed, 19.0, 96), size), mottle(seed, 6.5, size)
    uneven = varied("unevenness", 0.22) * (0.8 + 0.2 * recipe.gender + 0.7 * old)
    melanin = regions(sunlit=-0.01 - 0.02 * dark, neck=0.035 * dark)
    ruddy = varied("ruddiness", 0.38) * (1 - 0.6 * dark)
    flush = regions(cheeks=0.025 * ruddy * varied("flushed cheeks", 0.25), ears=0.085 * ruddy**0.5)
    blood = weighted(flush) * (1 + 0.16 * medium[1]) - np.float32(0.004 * ruddy)
    blood += weighted([(0.0065 * uneven * (1 - 0.5 * dark), noise[1]) for noise in (large, medium)])
    blotches = [(0.013 * uneven * (1 + 0.5 * dark), large[0]), (0.010 * uneven * (1 + 0.6 * dark), medium[0])]
    return weighted(melanin + blotches), blood


def fine_pigments(recipe: Recipe, size: int, graininess: float = 1.0) -> tuple[Floats, Floats]:
    """Melanin and blood, each (size, size): speckle, blemishes, freckles, age spots and moles."""
    seed, old, dark = recipe.skin_seed, sun_damage(recipe), ramp(recipe.skin_tone, 3, 7.5)
    speckle, spots = mottle(seed, 2.1, size // 2), mottle(seed, 4.7, size // 2)
    sunlit, rough = field("sunlit", size // 2), 0.8 + 0.4 * recipe.gender + 0.45 * old
    melanin = [((0.016 + 0.016 * dark) * rough, speckle[0])]
    if old > 0:
        # The level that the noise must pass sinks with age, so each spot appears, spreads and darkens.
        level = weighted([(1.0, spots[0]), (0.42, speckle[1]), (0.9, sunlit)])
        melanin.append((0.15 * old**0.5, step(level, 3.25 - 1.15 * old, 4.3 - 1.15 * old)))
    blood = speckle[1] * weighted(
        [(0.012 * rough, field("pores", size // 2)), (0.012 * rough, field("cheeks", size // 2))]
    )
    blood += np.float32(0.006 * rough) * speckle[1]
    level = weighted([(1.0, speckle[0]), (0.6, spots[1]), (0.7, field("pores", size // 2))])
    start = 3.2 - 0.3 * leaning(seed, "blemishes") - 0.3 * ramp(recipe.shown_age, 30, 16)
    blood += np.float32(0.11) * step(level, start, start + 1.4)
    fine = resized(weighted(melanin), size)
    if recipe.freckles > 0:
        level = weighted([(1.0, resized(mottle(seed, 1.15, size * 5 // 8)[0], size)), (1.7, field("sunlit", size))])
        start = 3.1 - 2.05 * recipe.freckles**0.5
        fine += np.float32(0.21 * recipe.freckles**0.3) * step(level, start, start + 2.2)
    fine += np.float32((0.02 + 0.02 * dark) * rough * graininess * size / 1024) * grain(seed, "pigment", size)
    _add_moles(fine, recipe)
    return fine, resized(blood * np.float32(1 - 0.5 * dark), size)


def _add_moles(melanin: Floats, recipe: Recipe) -> None:
    """The control lets the seed's moles in one after another."""
    rows, columns, darkness = _moles(recipe.skin_seed, len(melanin))
    shown = np.clip(recipe.moles * _MAX_MOLES - np.arange(_MAX_MOLES, dtype=np.float32), 0, 1)
    melanin[rows, columns] += shown[:, None, None] * darkness


@functools.lru_cache(maxsize=4)
def _moles(skin_seed: int, size: int) -> tuple[np.ndarray, np.ndarray, Floats]:
    """The rows, columns and melanin of a small square of texels for each mole."""
    random, each = stream(skin_seed, "moles"), (_MAX_MOLES, 1, 1)
    places = scatter(random, _MAX_MOLES, _mole_ground())[:, random.permutation(_MAX_MOLES)]
    radius, darkness = 0.4 + random.random(each) ** 4, random.uniform(0.2, 0.65, each)
    x, y = (places * size - 0.5).reshape(2, *each)
    width, height = sample("millimetres", places).reshape(2, *each) / size
    around = np.arange(-(size // 128), size // 128 + 1)
    rows, columns = y.round().astype(int) + around[:, None], x.round().astype(int) + around
    outside = (np.hypot((columns - x) * width, (rows - y) * height) - radius) / (0.2 + 0.5 * width)
    return rows.clip(0, size - 1), columns.clip(0, size - 1), (darkness * step(outside, 1, -1)).astype(np.float32)


@functools.cache
def _mole_ground() -> Floats:
    """Moles are spread over the face and neck, thinly on the scalp, and keep off lids and lips."""
    clear = (field("lid_distance", 256) > 6) & (field("lip_distance", 256) > 3)
    return ground(clear * np.where(stored("hairline") > 0, np.float32(0.1), 0.35 + stored("colour_trust")))
