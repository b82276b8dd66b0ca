"""How much more melanin and blood each place has than the skin's tone says.

An amount of 0.1 takes about a tenth off the sRGB channel that the pigment absorbs most.
"""

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import field, sample, stored
from .noise import grain, mottle
from .planes import ramp, resized, step, weighted
from .seeds import leaning, stream
from .strokes import scatter

# What each takes from the logarithm of sRGB.
MELANIN = np.array([0.62, 0.88, 1.15], np.float32)
BLOOD = np.array([0.12, 1.0, 0.82], np.float32)
VEINS = np.array([1.0, 1.0, 0.68], np.float32)

_MAX_MOLES = 44


def sun_damage(recipe: Recipe) -> float:
    """From 0 in youth to about 1 at 80."""
    return ramp(recipe.age + 5 * leaning(recipe.skin_seed, "sun damage"), 30, 82)


def broad_pigments(recipe: Recipe, size: int) -> tuple[Floats, Floats, Floats]:
    """Melanin, blood and veins, each (size, size): the regions of the head, and blotches."""
    seed, old, dark = recipe.skin_seed, sun_damage(recipe), ramp(recipe.skin_tone, 3, 7.5)

    def varied(trait: str, spread: float) -> float:
        return float(np.exp(spread * leaning(seed, trait)))

    def regions(**amounts: float) -> list[tuple[float, Floats]]:
        return [(amount, field(name, size)) for name, amount in amounts.items()]

    large, medium = resized(mottle(seed, 19.0, 96), size), mottle(seed, 6.5, size)
    uneven = varied("unevenness", 0.22) * (0.8 + 0.2 * recipe.gender + 0.7 * old)
    lids = varied("dark lids", 0.25) * (1.15 - 0.25 * recipe.gender + 0.3 * old)
    tired =  varied("tired eyes", 0.4) * (0.85 + 0.5 * old)
    melanin = regions(
        sockets=(0.085 + 0.04 * dark) * lids,
        under_eyes=(0.025 + 0.06 * dark) * tired,
        mouth_corners=0.05 + 0.06 * dark,
muzzle=(0.012 + 0.11 * dark) * varied("dark muzzle", 0.4),
        forehead=0.005 + 0.04 * dark + 0.02 * leaning(seed, "tanned forehead"),
        cheeks=-0.05 * dark,
        sunlit=-0.02 - 0.04 * dark,
        neck=0.035 * dark,
    )
    ruddy = varied("ruddiness", 0.38) * (1 - 0.6 * dark)
    flush = regions(
        nose_wings=0.04 * ruddy,
cheeks=0.045 * ruddy * varied("flushed cheeks", 0.25),
        nose=(0.035 + 0.015 * recipe.gender + 0.015 * old) * ruddy,
        chin=0.03 * ruddy,
        ears=0.085 * ruddy**0.5,
    )
    blood = weighted(flush) * (1 + 0.16 * medium[1]) - np.float32(0.012 * ruddy)
    blood += weighted([(0.0065 * uneven * (1 - 0.5 * dark), noise[1]) for noise in (large, medium)])
    veins = regions(under_eyes=0.06 * tired, sockets=0.085 * lids)
    blotches = [(0.013 * uneven * (1 + 0.5 * dark), large[0]), (0.010 * uneven, medium[0])]
    return weighted(melanin + blotches), blood, weighted(veins)


def fine_pigments(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """Melanin and blood, each (size, size): speckle, freckles, age spots and moles."""
    seed, old, dark = recipe.skin_seed, sun_damage(recipe), ramp(recipe.skin_tone, 3, 7.5)
    speckle, spots = mottle(seed, 2.1, size // 2), mottle(seed, 4.7, size // 2)
    sunlit, rough = field("sunlit", size // 2), 0.8 + 0.3 * recipe.gender + 0.6 * old
    melanin = [(0.013 * rough, speckle[0])]
    if old > 0:
        # The level that the noise must pass sinks with age, so each spot appears, spreads and darkens.
        level = weighted([(1.0, spots[0]), (0.42, speckle[1]), (0.9, sunlit)])
        melanin.append((0.15 * old**0.5, step(level, 3.25 - 1.15 * old, 4.3 - 1.15 * old)))
    blood = speckle[1] * weighted(
        [(0.012 * rough, field("pores", size // 2)), (0.012 * rough, field("cheeks", size // 2))]
    )
    blood += np.float32(0.006 * rough) * speckle[1]
    fine = resized(weighted(melanin), size)
    if recipe.freckles > 0:
        level = weighted([(1.0, resized(mottle(seed, 1.6, size // 2)[0], size)), (1.5, field("sunlit", size))])
        start = 3.1 - 2.1 * recipe.freckles**0.5
        fine += np.float32(0.21 * recipe.freckles**0.3) * step(level, start, start + 2.2)
    fine += np.float32(0.015 * rough * size / 1024) * grain(seed, "pigment", size)
    _add_moles(fine, recipe)
    return fine, resized(blood * np.float32(1 - 0.5 * dark), size)


def _add_moles(melanin: Floats, recipe: Recipe) -> None:
    size, random = len(melanin), stream(recipe.skin_seed, "moles")
    places = scatter(random, _MAX_MOLES, _mole_ground())
    radii, darkness = 0.4 + 1.0 * random.random(_MAX_MOLES) ** 4, random.uniform(0.2, 0.65, _MAX_MOLES)
    shown = np.clip(recipe.moles * _MAX_MOLES - random.permutation(_MAX_MOLES), 0, 1)
    texel_mm = sample("millimetres", places) / size
    for i in np.flatnonzero(shown):
        x, y = places[:, i] * size - 0.5
        rows, columns = (slice(max(0, int(at) - 10), min(size, int(at) + 11)) for at in (y, x))
        down, across = np.ogrid[rows, columns]
        distance = np.hypot((across - x) * texel_mm[0, i], (down - y) * texel_mm[1, i])
        edge = 0.2 + 0.5 * texel_mm[0, i]
        melanin[rows, columns] += shown[i] * darkness[i] * step(distance, radii[i] + edge, radii[i] - edge)


def _mole_ground() -> Floats:
    """Moles are spread over the face and neck, thinly on the scalp, and keep off lids and lips."""
    clear = (field("lid_distance", 256) > 6) & (field("lip_distance", 256) > 3)
    return clear * np.where(stored("hairline") > 0, np.float32(0.1), 0.35 + stored("colour_trust"))
