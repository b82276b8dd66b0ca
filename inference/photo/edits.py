"""Telling the artist's edits and corrections of a photo head from what the fit estimated."""

from collections.abc import Mapping
from typing import Any

from ..controls import COLOURING, CORRECTABLE, FOLLOWING, PERSON, SEEDS
from ..errors import HeadwrightError
from ..recipe import CODE_SIZES, Recipe

_WHO = (*(control.name for control in (*SEEDS, *PERSON, *FOLLOWING)), *CODE_SIZES)


def anchor_of(recipe: Recipe) -> Recipe:
    if recipe.likeness is None:
        raise HeadwrightError("this head is not from a photo")
    return recipe.likeness.anchor


def estimates(recipe: Recipe) -> dict[str, Any]:
    """What the photographed person is taken to be. None stands for colouring that follows the rest."""
    stated = _stated(anchor_of(recipe))
    return {name: stated[name] for name in CORRECTABLE}


def corrected_under_edits(recipe: Recipe, corrections: Mapping[str, Any]) -> Recipe:
    """As `Recipe.corrected`, but a control that the artist has moved stays: she who was made 70 is still 70."""
    return recipe.corrected(**corrections).replace(**_edits(recipe))


def refitted(recipe: Recipe, first_estimates: Mapping[str, Any], fitted: Recipe) -> Recipe:
    """`fitted`, with the corrections that `recipe` has had since `first_estimates`, and with its edits."""
    corrections = {name: v for name, v in estimates(recipe).items() if v not in (None, first_estimates.get(name))}
    edits = _edits(recipe)
    if "seed" in edits:  # which would take along a half that was locked
        edits = {"shape_seed": fitted.shape_seed, "skin_seed": fitted.skin_seed} | edits
    return fitted.corrected(**corrections).replace(**edits)


def as_photographed(recipe: Recipe) -> Recipe:
    """The photographed person again, at their own age and in their own colouring. Feature sliders stay."""
    stated = _stated(anchor_of(recipe))
    return recipe.replace(**{name: stated[name] for name in _WHO})


def estimated_colouring(recipe: Recipe) -> list[str]:
    """The colouring controls that hold a value only because the photo gave it."""
    edits = _edits(recipe)
    return [control.name for control in COLOURING if control.name not in edits]


def _edits(recipe: Recipe) -> dict[str, Any]:
    before = _stated(anchor_of(recipe))
    return {name: value for name, value in _stated(recipe).items() if value != before[name]}


def _stated(recipe: Recipe) -> dict[str, Any]:
    """The keywords that give `recipe`."""
    values = {**recipe.controls, "ancestry": dict(recipe.ancestry)} | dict.fromkeys(recipe.following)
    return values | {name: getattr(recipe, name) for name in (*CODE_SIZES, "mask")}
