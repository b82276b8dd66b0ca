"""New people from given ones: a mix of two, and the neighbours of one."""

import math
import random
from collections.abc import Iterable
from typing import Any

import numpy as np

from .controls import ANCESTRIES, CONTROLS, FEATURES, FINISH, FOLLOWING, HOLDS, PHOTO, SCALP, STEPS, SURFACE, Kind
from .errors import HeadwrightError, quoted
from .likeness import Capture, Likeness
from .population import normal_code
from .recipe import MAX_CODE, Recipe
from .shape import code_between, skin_vertices
from .skin.planes import resized
from .skin.tone import skin_srgb
from .values import to_number, to_whole

MAX_VARIATIONS = 100
_SHAPE_NUMBERS = ("age", "gender", *(control.name for control in FEATURES))
_SKIN = (*FOLLOWING, *SCALP, *FINISH, *SURFACE, *STEPS, *HOLDS.values())
_SKIN_NUMBERS = tuple(control.name for control in _SKIN if control.kind is Kind.NUMBER)
# The nearer head gives what has no in-between.
_SKIN_CHOICES = ("skin_seed", "european_preset", "mask", *(control.name for control in _SKIN if control.choices))
_VARIED_COLOURING = {"skin_tone": 0.9, "undertone": 0.5, "hair_color": 0.2, "iris_color": 0.25}  # standard deviations
_LAYER_SIZE = 1024


def mix(first: Recipe, second: Recipe, shape: float = 0.5, skin: float = 0.5) -> Recipe:
    """The person between two. `shape` and `skin` are each from 0, the first's, to 1, the second's."""
    _check_recipes("mix", first, second)
    shape, skin = _share("shape", shape), _share("skin", skin)
    if shape == skin and shape in (0, 1):
        return second if shape else first
    mixed = _between([first, second], [first, second], shape, skin)
    photographed = [one.likeness_of(f"{half}_seed") for half in ("shape", "skin") for one in (first, second)]
    if not any(likeness and share for likeness, share in zip(photographed, (1 - shape, shape, 1 - skin, skin))):
        return mixed
    # The photographed people are mixed as well, so that each head's edits stay edits.
    shaped, painted = (
        [likeness.anchor if likeness else one for likeness, one in zip(half, (first, second))]
        for half in (photographed[:2], photographed[2:])
    )
    anchor = _between(shaped, painted, shape, skin)
    own = [skin_vertices(one.with_likeness(likeness)) for one, likeness in zip(shaped, photographed)]
    shares = (1 - skin) * first.photo_detail, skin * second.photo_detail
    capture = Capture.of(_blend(own, shape), *_photo_layers(photographed[2:], shares, anchor))
    return mixed.with_likeness(Likeness(capture, anchor))


def variations(
    recipe: Recipe, count: int = 9, amount: float = 0.5, seed: int = 0, shape: bool = True, skin: bool = True
) -> list[Recipe]:
    """Relatives of a person. At an `amount` of 1 their codes owe nothing to the person's."""
    _check_recipes("variations", recipe)
    amount, count = _share("amount", amount), to_whole("count", count, 1, MAX_VARIATIONS)
    if not shape and not skin:
        raise HeadwrightError("with both shape and skin kept there is nothing to vary")
    stream, found = random.Random(f"{seed}:variations"), []
    for _ in range(count):
        stranger, changes = Recipe(seed=int(stream.random() * 2**31)), dict[str, Any]()
        for name in ("shape_code",) * bool(shape) + ("skin_code",) * bool(skin):
            # The code keeps its length, so picking one relative after another leads to no extreme and no average.
            code = math.sqrt(1 - amount**2) * np.array(getattr(recipe, name)) + amount * np.array(
                getattr(stranger, name)
            )
            changes[name] = _as_code(code)
        ranks = normal_code(stranger.seed, "varied colouring", len(_VARIED_COLOURING) * bool(skin))
        for (name, spread), rank in zip(_VARIED_COLOURING.items(), ranks):
            changes[name] = _within(name, getattr(recipe, name) + 0.6 * amount * spread * rank)
        found.append(recipe.replace(**changes))
    return found


def _between(shapes: list[Recipe], skins: list[Recipe], shape: float, skin: float) -> Recipe:
    """Age and gender go with the shape and ancestry with the skin. The other half makes up for each."""
    first, second = shapes
    values: dict[str, Any] = {name: _blend((getattr(one, name) for one in shapes), shape) for name in _SHAPE_NUMBERS}
    values |= {name: _blend((getattr(one, name) for one in skins), skin) for name in _SKIN_NUMBERS}
    values |= {name: getattr(skins[skin > 0.5], name) for name in _SKIN_CHOICES}
    for name in "age", "gender":
        values[f"skin_{name}"] += _blend((getattr(one, name) for one in skins), skin) - values[name]
    values |= {name: _within(name, values[name]) for name in (*_SHAPE_NUMBERS, *_SKIN_NUMBERS)}
    values |= {control.name: control.default for control in PHOTO}
    values["ancestry"] = {name: _blend((one.ancestry.get(name, 0.0) for one in skins), skin) for name in ANCESTRIES}
    values["skin_code"] = _as_code(_blend((np.array(one.skin_code) for one in skins), skin))
    mixed = Recipe(seed=first.seed, shape_seed=(second if shape > 0.5 else first).shape_seed, **values)
    return mixed.replace(shape_code=_as_code(code_between(first, second, shape, mixed))).follow(skins[0].following)


def _photo_layers(
    likenesses: list[Likeness | None], shares: tuple[float, float], anchor: Recipe
) -> tuple[np.ndarray, np.ndarray]:
    """The albedo and `seen` of the photos' layers together, in the mixed tone."""
    seen = np.full((_LAYER_SIZE, _LAYER_SIZE), 1e-4, np.float32)
    total = 255 * seen[..., None] * skin_srgb(anchor)
    for likeness, share in zip(likenesses, shares, strict=True):
        if likeness:
            weight = resized(likeness.capture.seen, _LAYER_SIZE) * np.float32(share / 255)
            albedo = resized(likeness.capture.albedo.transpose(2, 0, 1), _LAYER_SIZE).transpose(1, 2, 0)
            total += weight[..., None] * albedo * (skin_srgb(anchor) / skin_srgb(likeness.anchor))
            seen += weight
    albedo, seen = total / seen[..., None], 255 * resized(seen, _LAYER_SIZE // 2)
    return np.rint(albedo).clip(0, 255).astype(np.uint8), np.rint(seen).clip(0, 255).astype(np.uint8)


def _blend(pair: Iterable[Any], share: float) -> Any:
    first, second = pair
    return (1 - share) * first + share * second


def _within(name: str, value: float) -> float:
    return round(min(max(value, CONTROLS[name].low), CONTROLS[name].high), 5)


def _as_code(code: np.ndarray) -> np.ndarray:
    return code.astype(float).clip(-MAX_CODE, MAX_CODE).round(4)


def _share(name: str, value: object) -> float:
    if not 0 <= (share := to_number(name, value)) <= 1:
        raise HeadwrightError(f"{name} must be from 0 to 1, not {share:.10g}")
    return share


def _check_recipes(function: str, *recipes: object) -> None:
    for recipe in recipes:
        if not isinstance(recipe, Recipe):
            raise HeadwrightError(f"{function} needs a Recipe, not {quoted(recipe)}")
