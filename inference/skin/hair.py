"""The beard, hair by hair, and the shadow of shaved hair on the jaw and the scalp."""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import Window, field, sample, stored
from .noise import mottle
from .planes import ramp, resized, step
from .seeds import leaning, stream
from .strokes import Hairs, ground, scatter, splat

STROKES = 14000  # in a map of 1024 texels
_FULL_DEPTH = 1.75  # the optical depth of the fullest beard
_EVEN_SIZE = 192
_MAX_LENGTH = 10.0  # millimetres


@dataclass(frozen=True)
class _Follicles:
    roots: Floats  # (2, n) shares of the map's width and height
    heading: Floats  # (n,) radians in the map
    reach: Floats  # (2, n) the map's share for one millimetre, times the hair's own length
    curl: Floats  # (n,) standard normal
    area: Floats  # (n,) square millimetres of skin that the stroke stands for
    greys_at: Floats  # (n,) 0 to 1
    edge: Floats  # (n,) millimetres inside the beard's usual outline, scattered
    goatee: Floats  # (n,) 1 on the moustache and chin, 0 on the cheeks
    room: Floats  # (n,) 0 on the lips and in the gaps beside the tuft below them


def beard_window(size: int) -> Window:
    return slice(size * 5 // 16, size), slice(size * 5 // 32, size * 27 // 32)


def beard_hair(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """The optical depth of the pigmented hairs and of the white ones, in `beard_window`."""
    window, depth = beard_window(size), _depth(recipe)
    drawn = (0.35 + 0.3 * recipe.facial_hair) * (size / 1024) ** 0.6
    hairs = beard_strokes(recipe, STROKES * size**2 // 1024**2, int(3 + size / 110 * recipe.facial_hair**2), drawn)
    places, white = hairs.places, hairs.white
    amounts = np.outer(hairs.area, np.linspace(1.3, 0.7, places.shape[-1], dtype=np.float32) / places.shape[-1])
    even = _jaw(recipe, _EVEN_SIZE) ** 1.5 * np.float32(depth * (1 - drawn))
    even_white = _whiteness(recipe, field("goatee", _EVEN_SIZE)).clip(0, 1)

    def laid(share: Floats, even_share: Floats) -> Floats:
        some = share > 0
        strokes = splat(places[:, some], amounts[some] * share[some, None], size, window)
        strokes += resized(even * even_share, size)[window]
        return strokes * _off_the_lips(size)

    return laid(1 - white, 1 - even_white), laid(white, even_white)


def beard_strokes(recipe: Recipe, count: int, points: int, drawn: float = 1.0) -> Hairs:
    """Of `count` follicles, those that grow. They stand for the share `drawn` of the beard's middle."""
    hairs = _follicles(recipe.skin_seed, count)
    density = _density(recipe, hairs.edge, hairs.goatee) * hairs.room
    # Strokes alone make the outline, so that it is ragged; inside it an even layer stands for the finer hairs.
    area = density * (1 - (1 - drawn) * density**0.5) * hairs.area * np.float32(_depth(recipe))
    white, growing = step(_whiteness(recipe, hairs.goatee) - hairs.greys_at, 0.0, 0.08), density > 0
    return Hairs(_paths(recipe, hairs, points)[:, growing], area[growing], white[growing])


def beard_length(recipe: Recipe) -> float:
    """Millimetres."""
    return 0.4 + (_MAX_LENGTH - 0.4) * recipe.facial_hair**2


def _depth(recipe: Recipe) -> float:
    return _FULL_DEPTH * recipe.facial_hair**1.15


def _paths(recipe: Recipe, hairs: _Follicles, points: int) -> Floats:
    """(2, hairs, points) each hair's path over the map."""
    coiled = recipe.ancestry.get("african", 0.0) + 0.5 * recipe.ancestry.get("pacific_islander", 0.0)
    length = beard_length(recipe) * (1 - 0.35 * coiled)
    t = np.linspace(0, 1, points, dtype=np.float32)
    heading = hairs.heading[:, None] + hairs.curl[:, None] * (0.18 + 0.5 * coiled + (0.25 + 1.2 * coiled) * t)
    run = hairs.reach[..., None] * ((t - 0.35) * np.float32(length))
    return hairs.roots[..., None] + run * np.stack([np.cos(heading), np.sin(heading)])


def _whiteness(recipe: Recipe, goatee: Floats) -> Floats:
    """A beard turns white before the brows do, and the chin first."""
    return np.float32(recipe.graying) * (0.95 + 0.3 * goatee)


def _jaw(recipe: Recipe, size: int) -> Floats:
    """(size, size) the beard's density."""
    edge = field("beard_edge", size) + mottle(recipe.skin_seed, 6.5, size)[1]
    return _density(recipe, edge, field("goatee", size)) * _room(size)


@functools.cache
def _off_the_lips(size: int) -> Floats:
    return step(field("lip_distance", size)[beard_window(size)], -2.2, 0.2)


def shaved_shadow(recipe: Recipe, size: int) -> Floats:
    """(size, size) how much the roots under shaved skin show, 0 to 1, on the scalp and on a man's jaw."""
    seed, male, receded = recipe.skin_seed, ramp(recipe.gender, 0.45, 0.95), recipe.hair_recession
    line, kept = _scalp(recipe, size)
    scalp = step(line, -7, 15) * kept * np.float32(1 - 0.35 * min(receded, 1))

    shaving = ramp(recipe.shown_gender, 0.45, 0.95) + 2 * max(recipe.shown_gender - 1, 0.0)
    shave = (
        shaving
        * ramp(recipe.age, 17, 32)
        * np.exp(0.25 * leaning(seed, "beard shadow"))
        * (1 - 0.4 * sparseness(recipe))
    ) * (1 + 0.3 * thickness(recipe))
    return scalp * np.float32((0.5 + 0.15 * male) * recipe.scalp_stubble) + _jaw(recipe, size) * np.float32(
        0.13 * shave
    )


def scalp_density(recipe: Recipe, size: int) -> Floats:
    """(size, size) of the hair that grows, 0 to 1. It thins out over a few millimetres at its edges."""
    line, kept = _scalp(recipe, size)
    return step(line, -1, 9) * kept**2


def scalp_shade(recipe: Recipe, size: int) -> Floats:
    """(size, size) how far the scalp under a hairstyle has the hair's colour, as the depths of real hair do."""
    line, kept = _scalp(recipe, size)
    depth = {"buzz": 0.25, "coils": 0.6}.get(recipe.hair, 0.72) * (1 - 0.3 * min(recipe.hair_recession, 1))
    return np.float32(depth) * step(line, 1, 20) * step(kept, 0.45, 1.0)


def _scalp(recipe: Recipe, size: int) -> tuple[Floats, Floats]:
    """Millimetres inside this person's hairline, and how far balding has left the hair."""
    seed, male, receded = recipe.skin_seed, ramp(recipe.gender, 0.45, 0.95), recipe.hair_recession
    ragged = mottle(seed, 6.5, size)[1]
    line = field("hairline", size) + 1.3 * ragged + np.float32(3 * leaning(seed, "hairline") + 3 - 4 * male)
    limits = 1.4 * receded - 0.6, 1.4 * receded + 0.3 * min(receded, 0.5)
    return line, step(field("balding", size) + 0.03 * ragged, *limits)


def _density(recipe: Recipe, edge: Floats, goatee: Floats) -> Floats:
    """Of the fullest beard's. Cheeks differ most between men, and fill in last."""
    cheeks = 0.8 + 0.14 * leaning(recipe.skin_seed, "beard cheeks") - 0.4 * sparseness(recipe)
    cheeks = min(1.0, cheeks) * (0.55 + 0.45 * ramp(recipe.age, 17, 30))
    on_cheeks = step(edge, 3 - 8 * cheeks, 32 - 12 * cheeks) * np.float32(cheeks)
    return on_cheeks + goatee * (step(edge, -2, 7) - on_cheeks)


def sparseness(recipe: Recipe) -> float:
    """The share of ancestries whose facial hair tends to be thinner, and whose brows straighter."""
    return sum(recipe.ancestry.get(name, 0.0) for name in ("east_asian", "southeast_asian", "native_american"))


def thickness(recipe: Recipe) -> float:
    """How far the ancestry tends to dense brows and beard, 0 to 1."""
    shares = {"middle_eastern": 1.0, "south_asian": 0.9, "latin_american": 0.35}
    return sum(recipe.ancestry.get(name, 0.0) * share for name, share in shares.items())


@functools.cache
def _room(size: int) -> Floats:
    return step(field("lip_distance", size), -0.3, 1.5) * (1 - 0.8 * field("lip_gaps", size))


@functools.cache
def _beard_ground() -> Floats:
    return ground((stored("beard_edge") > -6).astype(np.float32))


@functools.lru_cache(maxsize=4)
def _follicles(skin_seed: int, count: int) -> _Follicles:
    random = stream(skin_seed, "beard")
    roots = scatter(random, count, _beard_ground())
    # Neighbours lean the same way, in tufts.
    tufts = np.sin(roots[0] * 260 + 3 * np.sin(roots[1] * 130 + random.uniform(0, 7)))
    across, down = sample("beard_growth", roots)
    lip = sample("lip_distance", roots)
    length = random.uniform(0.6, 1.3, count).astype(np.float32) * (0.55 + 0.45 * step(lip, 1, 6))
    curl, jitter = random.standard_normal((2, count), np.float32)
    return _Follicles(
        roots=roots,
        heading=np.arctan2(down, across) + 0.18 * tufts,
        reach=length / sample("millimetres", roots),
        curl=curl,
        area=random.gamma(4, _beard_ground()[-1] / count / 4, count).astype(np.float32),
        greys_at=random.random(count, np.float32),
        edge=sample("beard_edge", roots) + 1.5 * jitter,
        goatee=sample("goatee", roots),
        room=step(lip, -0.3, 1.5) * (1 - 0.8 * sample("lip_gaps", roots)),
    )
