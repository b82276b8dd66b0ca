"""Wrinkles as depth below the skin, in millimetres. Tone has no part in them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from ..controls import CONTROLS
from ..recipe import Recipe
from .atlas import canvas_to_uv, face_window, field, sample, stored, whole_window
from .creases import Creases, creases
from .noise import mottle
from .planes import blurred, ramp, resized, step, weighted
from .seeds import leaning, stream
from .strokes import ground, scatter, splat

_WIDTHS = (0.3, 0.95, 2.8)  # millimetres: the sigma of a crease's bottom, its shoulders and the broad fold
MM_ACROSS = 370  # the map's width in millimetres, at the scale of the face
_CANVAS_MM = 0.32
_YEARS_TO_DEEPEN = 36
_MORE_YEARS, _FEWER_YEARS = 30, 10  # at the ends of the `wrinkles` edit


@dataclass(frozen=True)
class Wrinkles:
    sharp: Floats  # (size, size)
    soft: Floats  # (size / 2, size / 2)
    broad: Floats  # (size / 4, size / 4)


@dataclass(frozen=True)
class _Grooves:
    places: Floats  # (2, grooves, points) shares of the map
    section: Floats  # (grooves, points) square millimetres
    step: Floats  # (grooves,) millimetres from point to point


def wrinkle_age(recipe: Recipe) -> float:
    """The age that the skin's relief shows."""
    lined = recipe.wrinkles * (_MORE_YEARS if recipe.wrinkles > 0 else _FEWER_YEARS)
    return recipe.shown_age + lined + 2.5 * leaning(recipe.skin_seed, "wrinkling") - 3 * (1 - recipe.gender)


def wrinkles(recipe: Recipe, size: int, draft: bool) -> Wrinkles:
    age, lines = wrinkle_age(recipe), creases(recipe.skin_seed, size // 7)
    grown = _grown(recipe, lines)
    places = canvas_to_uv(lines.places)
    spacing = _CANVAS_MM * np.linalg.norm(np.gradient(lines.places, axis=2), axis=0)
    layers = []
    for level, (depth, width) in enumerate(zip(lines.depth, _WIDTHS, strict=True)):
        side = size >> level
        layer, window = np.zeros((side, side), np.float32), face_window(side)
        volume = depth * spacing * (grown[:, None] * np.float32(width * (2 * np.pi) ** 0.5))
        layer[window] = blurred(splat(places, volume, side, window), width * side / MM_ACROSS)
        layers.append(layer)
    sharp, soft, broad = layers
    soft += np.float32(0.03 + 0.2 * ramp(age, 30, 80)) * _neck_lines(recipe.skin_seed, size // 2)
    if age > 35 and not draft:
        cv2.scaleAdd(_laid(_crinkles, recipe.skin_seed, size), _crinkling(age), sharp, dst=sharp)
        soft += np.float32(ramp(age, 50, 80)) * _laid(_furrows, recipe.skin_seed, size // 2)
    slackened = np.float32(slackness(recipe))
    return Wrinkles(sharp * slackened, soft * slackened, broad * slackened)


def sharp_lines(recipe: Recipe) -> list[tuple[Floats, Floats]]:
    """The same wrinkles' bottoms as lines: places (2, lines, points) in the map, and depths (lines, points)."""
    age, lines, slackened = wrinkle_age(recipe), creases(recipe.skin_seed, 48), np.float32(slackness(recipe))
    found = [(canvas_to_uv(lines.places), lines.depth[0] * _grown(recipe, lines)[:, None] * slackened)]
    # A furrow is mostly shoulders, which are in `Wrinkles.soft`.
    for kind, amount, every in (_crinkles, 0.65 * _crinkling(age), 2), (_furrows, 0.12 * ramp(age, 50, 80), 3):
        if amount > 0:
            grooves = kind(recipe.skin_seed)
            found.append((grooves.places[..., ::every], grooves.section[:, ::every] * (amount * slackened)))
    return found


def slackness(recipe: Recipe) -> float:
    """A factor on all depths: old skin has lost its spring, and every line deepens."""
    old = ramp(wrinkle_age(recipe), 44 - 10 * recipe.gender, 70 + 3 * recipe.gender)
    # Edits take the skin past the oldest age, where no more lines are left to appear.
    older = recipe.shown_age + _MORE_YEARS * max(recipe.wrinkles, 0.0) - CONTROLS["age"].high
    return (1 + 0.75 * old + 0.02 * min(max(older, 0.0), 40)) * depth_factor(recipe)


def depth_factor(recipe: Recipe) -> float:
    """What the artist's controls make of every line's depth."""
    return recipe.wrinkle_depth * (1 + min(recipe.wrinkles, 0.0))


def _grown(recipe: Recipe, lines: Creases) -> Floats:
    age = wrinkle_age(recipe)
    grown = np.clip((age - lines.onset) / _YEARS_TO_DEEPEN, 0, 1.25)
    on_forehead = lines.places[1].mean(1) < 140
    return grown * (1 - np.float32(0.4 * (1 - recipe.gender) * ramp(age, 70, 52)) * on_forehead)  # men fold it earlier


def _crinkling(age: float) -> float:
    return 1.25 * ramp(age, 35, 80) ** 1.5


@functools.lru_cache(maxsize=4)
def _neck_lines(skin_seed: int, size: int) -> Floats:
    """Rings around the neck that wander and break off, 0 to about 1."""
    wander, strength = resized(mottle(skin_seed, 34.0, 96), size)
    turns = weighted([(1 / 13, field("neck_level", size)), (0.09, wander)]) + np.float32(leaning(skin_seed, "neck"))
    from_line = np.abs(turns - np.round(turns))
    return np.exp(from_line * -11) * step(strength, -1.3, 1.2) * _throat(size)


@functools.cache
def _throat(size: int) -> Floats:
    return field("neck", size) * step(field("hairline", size), 0, -15) * step(field("neck_level", size), 85, 60)


@functools.lru_cache(maxsize=2)
def _crinkles(skin_seed: int) -> _Grooves:
    """The fine criss-cross of old skin."""
    thick = 0.5 + stored("colour_trust") + stored("muzzle") + stored("cheeks") - 0.5 * stored("forehead")
    return _grooves(stream(skin_seed, "crinkles"), _bare() * thick, count=8000, length=6, section=0.03, cross=0.3)


@functools.lru_cache(maxsize=2)
def _furrows(skin_seed: int) -> _Grooves:
    """The longer lines of slack skin on the sides of the face and on the throat, beyond the canvas's creases."""
    slack = _bare() * np.square(1 - stored("t_zone")) * (1 - stored("sockets")) * (1 - 0.6 * stored("neck"))
    return _grooves(stream(skin_seed, "furrows"), slack, count=800, length=20, section=0.135, cross=0.15)


@functools.cache
def _bare() -> Floats:
    return step(stored("hairline"), 5, -15) * (1 - stored("ears")) * step(stored("nose"), 0.45, 0.1)


def _grooves(
    random: np.random.Generator, where: Floats, *, count: int, length: float, section: float, cross: float
) -> _Grooves:
    """Grooves that run `cross` radians to either side of the skin's tension lines.

    `length` is in millimetres, and `section` is a groove's cross-section in square millimetres.
    """
    roots = scatter(random, count, ground(where))
    cosine, sine = sample("wrinkle_lines", roots)
    heading = np.arctan2(sine, cosine) / 2 + cross * (random.choice((-1, 1), count) + random.normal(0, 0.4, count))
    lengths, t = length * random.uniform(0.5, 1.5, count), np.linspace(-0.5, 0.5, int(2.3 * length), dtype=np.float32)
    run = (lengths * np.stack([np.cos(heading), np.sin(heading)]) / sample("millimetres", roots)).astype(np.float32)
    bow = np.stack([-run[1], run[0]]) * (0.25 * random.standard_normal(count, np.float32))
    places = roots[..., None] + run[..., None] * t + bow[..., None] * t * t
    sections = np.outer(section * random.gamma(4, 0.25, count), np.cos(3 * t) * 2.1)
    return _Grooves(places, sections.astype(np.float32), (lengths / len(t)).astype(np.float32))


@functools.lru_cache(maxsize=4)
def _laid(kind: Callable[[int], _Grooves], skin_seed: int, size: int) -> Floats:
    """Their depth, with a mean of 0."""
    grooves = kind(skin_seed)
    depth = blurred(splat(grooves.places, grooves.section * grooves.step[:, None], size, whole_window(size)), 0.8)
    return depth - resized(blurred(resized(depth, size // 8), 1.0), size)
