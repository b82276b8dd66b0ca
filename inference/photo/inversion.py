"""Finds the skin seed, code and age whose generated skin is nearest to a photographed one.

The seed comes from a table of how each one looks. An encoder then guesses the code, and Gauss-Newton steps improve it.
Their misses are those of the real generator, and their slopes those of a small network that imitates it.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Bytes, Floats
from ..controls import CONTROLS
from ..recipe import CODE_SIZES, Recipe
from ..skin import draft_albedo
from ..skin.network import labels
from ..skin.planes import blurred, step
from ..weights import weights_file
from .frontal import frontal, frontal_field, frontal_texture
from .types import Texture

INVERSION_FILE = "photo_invert.npz"
SIZE = 64  # canvas pixels a side at which skins are compared
_CODE = CODE_SIZES["skin_code"]
_BLACK = np.float32(0.02)
_SHORT_LIST = 8
_STEPS = 2
_PATCH = 4.0  # misses are far from independent: about this many values share one
_LEAST_MISS = 0.004  # of the logarithm of sRGB
_CODE_LIMIT = 3.0
_AGE_PROBE, _AGE_SPREAD, _AGE_LIMIT = 6.0, 1.0, 2.0  # years


@dataclass(frozen=True)
class Perceptron:
    """A linear map plus one hidden layer. The last row of each matrix is its bias."""

    direct: Floats
    inner: Floats
    outer: Floats

    def __call__(self, x: Floats) -> Floats:
        x = np.append(x, np.float32(1))
        return x @ self.direct + np.tanh(x @ self.inner) @ self.outer

    def slopes(self, x: Floats) -> Floats:
        """(inputs, outputs)"""
        return self.direct[:-1] + self.inner[:-1] / np.cosh(np.append(x, np.float32(1)) @ self.inner) ** 2 @ self.outer


@dataclass(frozen=True)
class _Tables:
    """Patterns (k, SIZE * SIZE * 3) are changes of `log_face`, scaled so that their amounts are standard normal."""

    seed_patterns: Floats
    seed_amounts: Floats  # (seeds, k)
    code_patterns: Floats
    imitator: Perceptron  # code and labels -> amounts of the code's patterns
    encoder: Perceptron  # how far those are from the mean code's, and labels -> code


@dataclass(frozen=True)
class Target:
    face: Floats  # (SIZE, SIZE, 3) as `log_face`
    weight: Floats  # (SIZE, SIZE, 1)

    @classmethod
    def of(cls, texture: Texture) -> "Target":
        colour, seen = frontal_texture(texture, SIZE)
        return cls(np.log(colour.clip(0, 1) + _BLACK), (step(seen, 0.3, 0.9) * face_weight())[..., None])

    def miss(self, recipe: Recipe, device: str) -> Floats:
        """What the recipe's draft lacks, less the mean colour, which is the tone's business."""
        miss = self.face - log_face(draft_albedo(recipe, device))
        return miss - (miss * self.weight).sum((0, 1)) / (self.weight.sum() + np.float32(1e-6))

    def trust(self, miss: Floats) -> Floats:
        """(SIZE * SIZE * 3,) each value's inverse variance, which is that of the misses around it.

        So brows, lips and marks that no code can paint count for little.
        """
        squares, weight = (miss**2).mean(2), self.weight[..., 0]
        variance = blurred(squares * weight, 2.0) / (blurred(weight, 2.0) + 1e-6) + 0.3 * squares + _LEAST_MISS**2
        return (weight / (_PATCH * variance)).repeat(3)


def invert(texture: Texture, recipe: Recipe, device: str = "auto") -> Recipe:
    """`recipe` with the skin seed and code that are nearest to a normalised texture, and an age within two years."""
    target = Target.of(texture)
    recipe = nearest_seed(target, recipe, device)
    return refined(target, encoded(target, recipe, device), device)


def nearest_seed(target: Target, recipe: Recipe, device: str) -> Recipe:
    """With the mean code, and the seed whose brows, lips, lids and flush fit best."""
    tables, mean_code = _tables(), [0.0] * _CODE
    miss = target.miss(recipe.replace(skin_seed=0, skin_code=mean_code), device)
    weighted = tables.seed_patterns * np.broadcast_to(target.weight, miss.shape).ravel()
    changes = tables.seed_amounts - tables.seed_amounts[0]
    costs = (changes * (changes @ (weighted @ tables.seed_patterns.T) - 2 * weighted @ miss.ravel())).sum(1)
    best = (recipe.replace(skin_seed=int(seed), skin_code=mean_code) for seed in np.argsort(costs)[:_SHORT_LIST])
    # Greying is left to the seed only where the photo shows little of it.
    return min(best, key=lambda one: round(3 * one.graying))


def encoded(target: Target, recipe: Recipe, device: str) -> Recipe:
    """The encoder's code, for a recipe that has the mean one."""
    tables, miss = _tables(), target.miss(recipe, device)
    amounts = _most_probable(tables.code_patterns, target.trust(miss), miss, np.zeros(len(tables.code_patterns)))
    return _with_code(recipe, tables.encoder(np.r_[amounts, labels(recipe)[0]]))


def refined(target: Target, recipe: Recipe, device: str) -> Recipe:
    """The most probable code and age near the recipe's."""
    tables, estimate, ages = _tables(), recipe.age, CONTROLS["age"]
    miss = target.miss(recipe, device)
    probe = _AGE_PROBE if estimate + _AGE_PROBE <= ages.high else -_AGE_PROBE
    ageing = (miss - target.miss(recipe.replace(age=estimate + probe), device)).ravel() * np.float32(
        _AGE_SPREAD / probe
    )
    trust = target.trust(miss)

    def unknowns(one: Recipe) -> Floats:
        return np.array([*one.skin_code, (one.age - estimate) / _AGE_SPREAD], np.float32)

    def cost(one: Recipe, its_miss: Floats) -> float:
        return float(trust @ its_miss.ravel() ** 2 + (unknowns(one) ** 2).sum())

    reach = 1.0
    for _ in range(_STEPS):
        now = unknowns(recipe)
        slopes = tables.imitator.slopes(np.r_[now[:_CODE], labels(recipe)[0]])[:_CODE] @ tables.code_patterns
        moved = now + reach * (_most_probable(np.r_[slopes, [ageing]], trust, miss, now) - now)
        age = estimate + round(float(np.clip(moved[-1] * _AGE_SPREAD, -_AGE_LIMIT, _AGE_LIMIT)))
        tried = _with_code(recipe.replace(age=min(max(age, ages.low), ages.high)), moved[:_CODE])
        tried_miss = target.miss(tried, device)
        if cost(tried, tried_miss) < cost(recipe, miss):
            recipe, miss = tried, tried_miss
        else:
            reach /= 2
    return recipe


def log_face(albedo: Bytes) -> Floats:
    """(SIZE, SIZE, 3) the logarithm of an sRGB map, on the canvas."""
    return np.log(frontal(albedo, SIZE) + _BLACK)


def face_weight() -> Floats:
    """(SIZE, SIZE) 1 on the face, and 0 in its openings and around it."""
    openings = step(frontal_field("lid_distance", SIZE), 1, 3) * step(frontal_field("mouth_distance", SIZE), 0.5, 2)
    return openings * step(frontal_field("colour_trust", SIZE), 0.05, 0.5)


def _most_probable(patterns: Floats, trust: Floats, miss: Floats, now: np.ndarray) -> Floats:
    """Standard normal amounts of the patterns, given the miss at the amounts `now`."""
    weighted = patterns * trust
    curvature = weighted @ patterns.T
    return np.linalg.solve(curvature + np.eye(len(now)), weighted @ miss.ravel() + curvature @ now).astype(np.float32)


def _with_code(recipe: Recipe, code: Floats) -> Recipe:
    return recipe.replace(skin_code=code.astype(float).clip(-_CODE_LIMIT, _CODE_LIMIT).round(4))


@functools.cache
def _tables() -> _Tables:
    with np.load(weights_file(INVERSION_FILE)) as stored:

        def read(name: str) -> Floats:
            return stored[name].astype(np.float32) * stored[f"{name}.step"]

        imitator, encoder = (
            Perceptron(*(read(f"{network}.{part}") for part in ("direct", "inner", "outer")))
            for network in ("imitator", "encoder")
        )
        return _Tables(read("seed_patterns"), read("seed_amounts"), read("code_patterns"), imitator, encoder)
