"""Eyebrows, hair by hair, in the shape that the generator gives."""

import functools

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import CANVAS_SIZE, Window, canvas_to_uv
from .brow_shape import ACROSS, BrowShape, edited_brow
from .planes import blurred, ramp, step
from .seeds import stream
from .strokes import Hairs, splat

_HAIRS = 1200  # in one brow
_FROM, _TO = 22, 212  # canvas pixels from the midline
_MM = 0.29  # in a canvas pixel


def brow_window(size: int) -> Window:
    return slice(size * 3 // 16, size * 7 // 16), slice(size * 4 // 16, size * 12 // 16)


def brow_hair(recipe: Recipe, shape: BrowShape, size: int) -> tuple[Floats, Floats]:
    """The optical depth of the pigmented hairs and of the white ones, in `brow_window`."""
    hairs, window = brow_strokes(recipe, shape, max(4, size // 56)), brow_window(size)
    taper = np.linspace(1.55, 0.45, hairs.places.shape[-1], dtype=np.float32) / hairs.places.shape[-1]
    pigmented, white = (
        splat(hairs.places, np.outer(hairs.area * share, taper), size, window)
        for share in (1 - hairs.white, hairs.white)
    )
    # Down and the hairs' shadows fill in between the strokes.
    return 0.8 * pigmented + 0.25 * blurred(pigmented, size / 400), white


def brow_strokes(recipe: Recipe, shape: BrowShape, points: int) -> Hairs:
    shape = edited_brow(shape, recipe)
    seed, male, old = recipe.skin_seed, recipe.shown_gender, ramp(recipe.age, 42, 82)
    spacing, off, stray, reach, weight, greys_at, falls_at = _hairs(seed)
    across = _FROM + (_TO - _FROM) * spacing
    slopes = np.gradient(shape.middle, ACROSS)
    along_the_brow = (shape.middle, shape.half_width, shape.density, np.arctan(slopes), _along(shape))
    down, half_width, density, slope, along = (np.interp(across, ACROSS, values) for values in along_the_brow)
    down = down + off * half_width * (1 + 0.05 * old * male)

    # Hairs stand up at the inner end. Further out the lower ones rise and the upper ones fall, to meet in a ridge.
    rise = 0.95 * step(along, 0.18, -0.02) + (0.1 + 0.26 * off.clip(-1, 1)) * step(along, 1.15, 0.3)
    angle = slope - rise + stray * (0.10 + 0.06 * male + (0.06 + 0.14 * male) * old)
    length = reach * (14 + 4 * male + 5 * male * old) * (0.6 + 0.4 * step(along, 0, 0.25))
    t = np.linspace(-0.5, 0.5, points, dtype=np.float32)
    heading = angle[..., None] + 0.35 * t * (0.4 + rise[..., None])
    side = np.array([-1, 1], np.float32)[:, None, None]
    x = CANVAS_SIZE / 2 + side * (across[..., None] + length[..., None] * t * np.cos(heading))
    y = down[..., None] + length[..., None] * t * np.sin(heading)

    kept = step(falls_at - old * (0.28 + 0.4 * along) * (1 - 0.1 * male), -0.1, 0.0)
    # Hairs are spread evenly along the brow, so each stands for fewer where it is narrow.
    area = 0.0095 * half_width * density * weight * kept * length * _MM
    white = step((0.25 + 0.47 * male) * recipe.graying**1.3 - greys_at, 0.0, 0.08)
    return Hairs(canvas_to_uv(np.stack([x, y])).reshape(2, -1, points), area.astype(np.float32).ravel(), white.ravel())


def _along(shape: BrowShape) -> Floats:
    """0 at the brow's inner end and 1 at its tail."""
    inner, tail = np.interp((0.03, 0.98), np.cumsum(shape.density) / shape.density.sum(), ACROSS)
    return ((ACROSS - inner) / (tail - inner)).clip(-0.1, 1.1)


@functools.lru_cache(maxsize=4)
def _hairs(skin_seed: int) -> Floats:
    """(7, 2, hairs) what sets each hair of the two brows apart."""
    random, shape = stream(skin_seed, "brows"), (2, _HAIRS)
    along = (np.arange(_HAIRS) + random.random(shape)) / _HAIRS
    off = random.uniform(-0.8, 0.8, shape) + 0.3 * random.standard_normal(shape)
    reach, weight = random.uniform(0.65, 1.35, shape), random.gamma(1.5, 1 / 1.5, shape).clip(0, 3)
    return np.array([along, off, random.standard_normal(shape), reach, weight, *random.random((2, *shape))], np.float32)
