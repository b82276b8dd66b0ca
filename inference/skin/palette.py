"""The generator's linear part: a face's colours as a sum of the main patterns of the portraits.

A picture is the face canvas as PICTURE_GAIN * (sRGB albedo / the tone's sRGB - 1).
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from ..shape import label_weights
from ..values import Mix
from ..weights import weights_file
from .atlas import CANVAS_SIZE, field, sample
from .planes import blurred, resized, step

PALETTE_FILE, DIRECTIONS_FILE = "skin_palette.npz", "skin_directions.npz"
PALETTE_SIZE, SPREAD_SIZE = 128, 32
PICTURE_GAIN = 5.0
_LIGHTEST = np.float32(0.55)
TONE_KNOTS = (1.0, 3.5, 6.0, 8.0, 10.0)


@dataclass(frozen=True)
class Palette:
    patterns: Floats  # (K, 3, PALETTE_SIZE, PALETTE_SIZE / 2) left halves; whole, they are orthonormal
    mean: Floats  # (person weights, K)
    log_spread: Floats  # (person weights, SPREAD_SIZE, SPREAD_SIZE) how strongly the code's part shows
    code: Floats  # (skin code, K)


@functools.cache
def load_palette() -> Palette:
    with np.load(weights_file(PALETTE_FILE)) as stored:
        patterns = stored["patterns"].astype(np.float32).cumsum(-1) * stored["steps"][:, None, None, None]
        return Palette(patterns, *(stored[name].astype(np.float32) for name in ("mean", "log_spread", "code")))


@functools.cache
def face_mask(size: int) -> Floats:
    """(size, size) 1 on the canvas's face. Pictures fade to 0 around it, where the map no longer takes them."""
    used = step(blurred(sample("colour_trust", field("canvas_to_uv", CANVAS_SIZE)), 3.0), 0.0, 0.15)
    return resized(np.maximum(used, used[:, ::-1]), size)


def person_weights(recipe: Recipe) -> Floats:
    return weights_of(recipe.shown_age, recipe.gender, recipe.ancestry, recipe.skin_tone, recipe.undertone)


def weights_of(age: float, gender: float, ancestry: Mix, skin_tone: float, undertone: float) -> Floats:
    """The `label_weights`, the weight of each tone knot, and the undertone."""
    tones = [np.interp(skin_tone, TONE_KNOTS, hat) for hat in np.eye(len(TONE_KNOTS))]
    return np.r_[label_weights(age, gender, ancestry), tones, undertone].astype(np.float32)


def usual_picture(weights: Floats) -> Floats:
    """(3, PALETTE_SIZE, PALETTE_SIZE) of people with these weights."""
    return mirrored(np.einsum("k,kcyx->cyx", weights, _usual_patterns()))


def regendered(picture_for: Callable[[float], Floats], recipe: Recipe) -> Floats:
    """A picture on the canvas for the skin's gender. The middle of the face keeps the person's: it has other edits."""
    own = picture_for(recipe.gender)
    if recipe.shown_gender == recipe.gender:
        return own
    return own + resized(_around_the_middle(), own.shape[-1]) * (picture_for(recipe.shown_gender) - own)


@functools.cache
def _around_the_middle() -> Floats:
    places = field("canvas_to_uv", PALETTE_SIZE)
    middle = np.sum([sample(name, places) for name in ("cheeks", "nose", "under_eyes")], 0)
    return blurred(step(middle, 0.3, 0.02), 1.5)


def own_picture(weights: Floats, code: tuple[float, ...]) -> Floats:
    """(3, PALETTE_SIZE, PALETTE_SIZE) how this person differs from them."""
    return spread_of(weights) * _coded(code)


def spread_of(weights: Floats) -> Floats:
    """(PALETTE_SIZE, PALETTE_SIZE)"""
    return np.exp(resized(np.einsum("k,kyx->yx", weights, load_palette().log_spread), PALETTE_SIZE))


def painted(amounts: Floats) -> Floats:
    """(3, PALETTE_SIZE, PALETTE_SIZE)"""
    return mirrored(np.einsum("k,kcyx->cyx", amounts, load_palette().patterns))


@functools.cache
def step_picture(edit: str) -> Floats:
    """(3, PALETTE_SIZE, PALETTE_SIZE) what one standard deviation along an edit's direction in the code adds."""
    with np.load(weights_file(DIRECTIONS_FILE)) as stored:
        return painted(stored[edit] @ load_palette().code)


def amounts_in(picture: Floats) -> Floats:
    """(K,) of the patterns, in a picture (3, PALETTE_SIZE, PALETTE_SIZE)."""
    left, right = np.split(picture, 2, -1)
    return np.einsum("kcyx,cyx->k", load_palette().patterns, left + right[..., ::-1])


def log_ratio(picture: Floats) -> Floats:
    """The logarithm of a picture's sRGB over the tone's. Pigment only darkens, so the light end levels off."""
    lighter = np.maximum(picture.mean(0), 0)
    picture = picture - lighter + _LIGHTEST * np.tanh(lighter / _LIGHTEST)
    return np.log(np.maximum(1 + picture / np.float32(PICTURE_GAIN), 0.2))


@functools.cache
def _usual_patterns() -> Floats:
    return np.tensordot(load_palette().mean, load_palette().patterns, 1)


@functools.lru_cache(maxsize=8)
def _coded(code: tuple[float, ...]) -> Floats:
    return painted(np.array(code, np.float32) @ load_palette().code)


def mirrored(half: Floats) -> Floats:
    return np.concatenate([half, half[..., ::-1]], -1)
