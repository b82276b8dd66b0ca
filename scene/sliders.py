"""Between a head's properties and its Recipe.

The head stores the exact recipe that its mesh was made from. Properties hold only float32, so a
slider counts as moved when it differs from that recipe by more than rounding.
"""

import json
from typing import Any

import bpy

from ..inference.controls import CONTROLS, Kind
from ..inference.errors import HeadwrightError
from ..inference.recipe import LAST_MODEL, MODEL, Recipe
from ..inference.recipe_file import FORMAT, from_json, to_json
from ..inference.values import Mix
from .animation import animated_properties
from .captures import digest_of, find_capture, has_lost_photo, has_photo, holder_for
from .properties import FOLLOWS, SHARES, require_head, write

_NUMBERS = [name for name, control in CONTROLS.items() if control.kind is Kind.NUMBER]
_SEEDS = [name for name, control in CONTROLS.items() if control.kind is Kind.SEED]
_CHOICES = [name for name, control in CONTROLS.items() if control.kind is Kind.CHOICE]
_ROUNDING = 1e-5  # above float32's step at the oldest age
_REMEMBERED = 256
_recipes: dict[str, Recipe] = {}  # parsing would take a good part of a slider's tick


def as_text(recipe: Recipe) -> str:
    text = to_json(recipe, with_capture=False)
    _remember(text, recipe)
    return text


def from_text(text: str) -> Recipe:
    return _recipes.get(text) or _remember(text, from_json(text, find_capture))


def built_recipe(head: bpy.types.Object) -> Recipe:
    """The recipe that the mesh was made from."""
    require_head(head)
    if head.headwright.model != MODEL:
        raise HeadwrightError(
            f"{head.name!r} was made with the model {head.headwright.model}; press Update Head to edit it with {MODEL}"
        )
    return from_text(head.headwright.recipe_json)


def slider_recipe(head: bpy.types.Object) -> Recipe:
    """The recipe that the sliders ask for."""
    return _as_slid(head, built_recipe(head))


def knows_every_control(head: bpy.types.Object) -> bool:
    """False for a head of an earlier release, whose newer sliders have yet to be set from its recipe."""
    return f'"format": {FORMAT},' in head.headwright.recipe_json[:20]


def with_feature(head: bpy.types.Object, name: str) -> Recipe:
    """The built recipe with one feature slider's value. Reading every slider would take a fifth of its tick."""
    return built_recipe(head).replace(**{name: round(getattr(head.headwright, name), 5)})


def store_feature(head: bpy.types.Object, recipe: Recipe) -> None:
    """`store_recipe` for what `with_feature` gave."""
    write(head.headwright, {"recipe_json": as_text(recipe)})


def _as_slid(head: bpy.types.Object, built: Recipe) -> Recipe:
    settings = head.headwright
    # A head from an earlier release has no value for a control that came later.
    moved = {name: value for name, value in _moved(settings, built).items() if not _is_unknown(settings, name)}
    if (mix := _mix(settings)) and not _same_mix(mix, built.ancestry):
        moved["ancestry"] = mix
    animated = animated_properties(head)
    for name, follow in FOLLOWS.items():
        follows = getattr(settings, follow) and name not in animated
        if follows != (name in built.following) and (name in animated or settings.is_property_set(follow)):
            moved.setdefault(name, None if follows else getattr(built, name))
    # A keyed seed would otherwise take back the keyed seed of one half.
    moved |= {name: getattr(settings, name) for name in _SEEDS if name in animated and "seed" in moved}
    return built.replace(**moved) if moved else built


def recipe_for_this_model(head: bpy.types.Object) -> Recipe:
    """The sliders' values. The last model's person is kept; an unknown model's codes are drawn again from the seeds."""
    settings = head.headwright
    if settings.model == LAST_MODEL and not has_lost_photo(head):
        return _as_slid(head, from_text(settings.recipe_json))
    following = {name for name, follow in FOLLOWS.items() if getattr(settings, follow)}
    values = {name: getattr(settings, name) for name in (*_SEEDS, *_CHOICES) if name not in following}
    values |= {name: round(getattr(settings, name), 5) for name in _NUMBERS if name not in following}
    recipe = Recipe(**values, ancestry=_mix(settings) or None)
    if not has_photo(head):
        return recipe
    from ..inference.likeness import Likeness

    # The anchor's codes are drawn again too, so the two cancel out and the photographed face stays.
    anchor = json.loads(settings.recipe_json)["photo"]["anchor"]
    kept = {name: v for name, v in anchor["controls"].items() if name in CONTROLS and name not in anchor["following"]}
    return recipe.with_likeness(Likeness(find_capture(digest_of(settings.capture)), Recipe(**kept)))


def store_recipe(head: bpy.types.Object, recipe: Recipe) -> None:
    """Records `recipe` as built, and moves the sliders that disagree with it."""
    settings = head.headwright
    last_mix = {} if settings.model != MODEL or has_lost_photo(head) else built_recipe(head).ancestry
    values = {name: getattr(recipe, name) for name in _moved(settings, recipe)}
    # With every share at 0 the head keeps its last mix, and the sliders stay where the artist put them.
    if not _same_mix(_mix(settings) or last_mix, recipe.ancestry):
        values |= {share: recipe.ancestry.get(name, 0.0) for name, share in SHARES.items()}
    for name, follow in FOLLOWS.items():
        if getattr(settings, follow) != (name in recipe.following):
            values[follow] = name in recipe.following
    if settings.model != MODEL:
        values["model"] = MODEL
    if (holder := holder_for(recipe, settings.capture)) != settings.capture:
        values |= {"capture": holder, "pins_json": "", "adjusting": False}
    write(settings, values | {"recipe_json": as_text(recipe)})


def _moved(settings: Any, recipe: Recipe) -> dict[str, Any]:
    values = recipe.controls
    chosen = {name: choice for name in _CHOICES if (choice := getattr(settings, name)) != values[name]}
    return chosen | {
        name: round(value, 5)
        for name in (*_SEEDS, *_NUMBERS)
        if abs((value := getattr(settings, name)) - values[name]) > _ROUNDING
    }


def _is_unknown(settings: Any, name: str) -> bool:
    return not settings.is_property_set(name) and f'"{name}":' not in settings.recipe_json


def _mix(settings: Any) -> Mix:
    """Empty while every share is 0."""
    shares = {name: value for name, share in SHARES.items() if (value := round(getattr(settings, share), 7))}
    total = sum(shares.values())
    return {name: value / total for name, value in shares.items()}


def _same_mix(one: Mix, other: Mix) -> bool:
    return all(abs(one.get(name, 0.0) - other.get(name, 0.0)) <= _ROUNDING for name in {*one, *other})


def _remember(text: str, recipe: Recipe) -> Recipe:
    if len(_recipes) >= _REMEMBERED:
        _recipes.clear()
    _recipes[text] = recipe
    return recipe
