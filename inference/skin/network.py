"""Runs the generator, which paints the face canvas as a ratio to the skin's tone."""

import functools

import numpy as np

from ..asset import Floats
from ..controls import ANCESTRIES
from ..recipe import Recipe
from ..sessions import open_session
from .seeds import white_noise

TRUNK_FILE, DETAIL_FILE = "skin_trunk.onnx", "skin_detail.onnx"
_NOISE_SIZES = (64, 128, 256, 512)

# The lightness label (CIE L* of the photograph) follows ancestry and not the tone control: the picture
# is relative to the tone anyway, and so moving the tone keeps the person and needs no network run.
_LIGHTNESS = (48, 66, 61, 54, 60, 60, 66, 57, 56)
# Past about 60 the generator's wrinkles curl up, so it stops there and wrinkles.py carries on.
_AGES, _LABELLED_AGES = (15, 40, 60, 80), (15, 40, 55, 62)


def labels(recipe: Recipe) -> Floats:
    """(1, 17) the generator's conditions. The beard's is 0, because hair.py grows the beard."""
    age = (np.interp(recipe.age, _AGES, _LABELLED_AGES) - 40) / 12
    shares = np.array([recipe.ancestry.get(name, 0.0) for name in ANCESTRIES])
    person = [age, 2 * recipe.gender - 1, *(1.5 * (0.85 * shares + 0.15 / len(shares)))]
    lightness, beard = (shares @ _LIGHTNESS - 58) / 15, 0.0
    sharpness, harsh_light, smile, strain = 0.65, 0.15 * age - 0.4, 0.0, 0.0
    return np.array([[*person, lightness, beard, sharpness, harsh_light, smile, strain]], np.float32)


def face_canvas(recipe: Recipe, device: str, draft: bool) -> Floats:
    """(3, n, n) the logarithm of sRGB albedo over the tone's sRGB; n is 512, or 128 for a draft."""
    person = (recipe.skin_code, tuple(labels(recipe)[0].tolist()), device)
    return _log_ratio(_trunk(*person)[2]) if draft else _detail(*person, recipe.skin_seed)


@functools.lru_cache(maxsize=4)
def _trunk(code: tuple[float, ...], conditions: tuple[float, ...], device: str) -> list[Floats]:
    feeds = {"code": np.array([code], np.float32), "labels": np.array([conditions], np.float32)}
    return open_session(TRUNK_FILE, device).run(feeds)


@functools.lru_cache(maxsize=2)
def _detail(code: tuple[float, ...], conditions: tuple[float, ...], device: str, skin_seed: int) -> Floats:
    style, features, _ = _trunk(code, conditions, device)
    noise = {f"noise{size}": white_noise(skin_seed, f"generator {size}", 1, 2, size, size) for size in _NOISE_SIZES}
    return _log_ratio(open_session(DETAIL_FILE, device).run({"style": style, "features": features} | noise)[0])


def _log_ratio(output: Floats) -> Floats:
    return np.log(np.clip(1 + output[0] / 5, 0.2, 1.5))
