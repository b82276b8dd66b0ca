"""The beard, hair by hair, and the shadow of shaved hair on the jaw and the scalp."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import Window, field, sample, stored
from .noise import mottle
from .planes import blurred, ramp, step, weighted
from .seeds import leaning, stream
from .strokes import scatter, splat

_HAIRS = 15000
_STROKES = 4000  # of them, those that a draft draws
_HAIR_AREA = 2.7  # square millimetres that a stroke covers at full length; it stands for several hairs
_MAX_LENGTH = 10.0  # millimetres


@dataclass(frozen=True)
class _Follicles:
    roots: Floats  # (2, n) shares of the map's width and height
    heading: Floats  # (n,) radians in the map
    reach: Floats  # (2, n) the map's share for one millimetre, times the hair's own length
    curl: Floats  # (n,) standard normal
    weight: Floats  # (n,)
    greys_at: Floats  # (n,) 0 to 1
    edge: Floats  # (n,) millimetres inside the beard's usual outline, scattered
    goatee: Floats  # (n,) 1 on the moustache and chin, 0 on the cheeks
    room: Floats  # (n,) 0 on the lips and in the gaps beside the tuft below them


def beard_window(size: int) -> Window:
    return slice(size * 5 // 16, size), slice(size * 3 // 16, size * 13 // 16)


def beard_hair(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """The optical depth of the pigmented hairs and of the white ones, in `beard_window`."""
    hairs, growth = _follicles(recipe.skin_seed, _HAIRS if size >= 1024 else _STROKES), recipe.facial_hair
    length = 0.4 + (_MAX_LENGTH - 0.4) * growth**2
    density = _density(recipe, hairs.edge, hairs.goatee) * hairs.room
    area = density * hairs.weight * np.float32(_HAIR_AREA * growth**1.1 * _HAIRS / len(density))
    t = np.linspace(0, 1, int(2 + size / 110 * growth**2), dtype=np.float32)
    coiled = recipe.ancestry.get("african", 0.0) + 0.5 * recipe.ancestry.get("pacific_islander", 0.0)
    heading = hairs.heading[:, None] + hairs.curl[:, None] * (0.2 + 0.5 * coiled + (0.25 + 1.2 * coiled) * t)
    
    run = hairs.reach[..., None] * ((t - 0.35) * np.float32(length * (1 - 0.35 * coiled)))
    places = hairs.roots[..., None] + run * np.stack([np.cos(heading), np.sin(heading)])
    amounts = area[:, None] * ((1.3 - 0.6 * t) / len(t))
    # A beard turns white before the brows do, and the chin first.
    white = step(recipe.graying * (0.95 + 0.3 * hairs.goatee) - hairs.greys_at, 0.0, 0.08)[:, None]
    window = beard_window(size)
    pigmented, grey = (_laid(places, amounts * share, size, window) for share in (1 - white, white))
    off_lips = step(field("lip_distance", size)[window], -1.5, 1.0)
    return pigmented * off_lips, grey * off_lips


def _laid(places: Floats, amounts: Floats, size: int, window: Window) -> Floats:
    present = amounts[:, 0] > 0
    depth = splat(places[:, present], amounts[present], size, window)
    # The hairs that are too many and too fine to draw make an even layer under the strokes.
    height, width = depth.shape
    even = cv2.resize(blurred(cv2.resize(depth, (80, 88), interpolation=cv2.INTER_AREA), 0.5), (width, height))
    drawn = 0.6 * size / 1024
    return weighted([(drawn, depth), (1 - drawn, even)])


def shaved_shadow(recipe: Recipe, size: int) -> Floats:
    """(size, size) how much the roots under shaved skin show, 0 to 1, on the scalp and on a man's jaw."""
    seed, male = recipe.skin_seed, ramp(recipe.gender, 0.45, 0.95)
    ragged = mottle(seed, 6.5, size)[1]
    line = field("hairline", size) + 1.3 * ragged + np.float32(3 * leaning(seed, "hairline") + 3 - 4 * male)
    receded = male * ramp(recipe.age, 20, 78) ** 0.8 * max(0.15, 0.75 + 0.35 * leaning(seed, "balding"))
    scalp = step(line, -7, 15) * step(field("balding", size) + 0.02 * ragged, 1.25 * receded - 0.3, 1.25 * receded)
    jaw = _density(recipe, field("beard_edge", size) + ragged, field("goatee", size)) * _room(size)
    shave = male * ramp(recipe.age, 15, 27) * np.exp(0.25 * leaning(seed, "beard shadow")) * (1 - 0.5 * _sparse(recipe))
    return scalp * np.float32(0.085 + 0.085 * male) + jaw * np.float32(0.125 * shave)


def _density(recipe: Recipe, edge: Floats, goatee: Floats) -> Floats:
    """Of the fullest beard's. Cheeks differ most between men, and fill in last."""
    cheeks = 0.8 + 0.14 * leaning(recipe.skin_seed, "beard cheeks") - 0.4 * _sparse(recipe)
    cheeks = min(1.0, cheeks) * (0.55 + 0.45 * ramp(recipe.age, 17, 30))
    on_cheeks = step(edge, 2 - 8 * cheeks, 24 - 12 * cheeks) * np.float32(cheeks)
    return on_cheeks + goatee * (step(edge, -2, 7) - on_cheeks)


def _sparse(recipe: Recipe) -> float:
    return sum(recipe.ancestry.get(name, 0.0) for name in ("east_asian", "southeast_asian", "native_american"))


@functools.cache
def _room(size: int) -> Floats:
    return step(field("lip_distance", size), 0.3, 2.5) * (1 - 0.8 * field("lip_gaps", size))


@functools.lru_cache(maxsize=4)
def _follicles(skin_seed: int, count: int) -> _Follicles:
    random = stream(skin_seed, "beard")
    roots = scatter(random, count, (stored("beard_edge") > -6).astype(np.float32))
    across, down = sample("beard_growth", roots)
    lip = sample("lip_distance", roots)
    length = random.uniform(0.6, 1.3, count).astype(np.float32) * (0.55 + 0.45 * step(lip, 1, 6))
    curl, jitter = random.standard_normal((2, count), np.float32)
    return _Follicles(
        roots=roots,
        heading=np.arctan2(down, across),
        reach=length / sample("millimetres", roots),
        curl=curl,
        weight=random.gamma(8, 1 / 8, count).astype(np.float32),
        greys_at=random.random(count, np.float32),
        edge=sample("beard_edge", roots) + 1.5 * jitter,
        goatee=sample("goatee", roots),
        room=step(lip, 0.3, 2.5) * (1 - 0.8 * sample("lip_gaps", roots)),
    )
