"""The skin's vertices: the mean head, plus what the labels, the identity code and the feature sliders add."""

import functools
from dataclasses import dataclass

import numpy as np

from .asset import Floats
from .controls import ANCESTRIES, FEATURES
from .likeness import Likeness
from .recipe import Recipe
from .template import load_template
from .values import Mix
from .weights import weights_file

AGE_KNOTS = (15.0, 25.0, 45.0, 62.0, 80.0)
SLIDERS = tuple(control.name for control in FEATURES if control.name != "asymmetry")
_MOST_ASYMMETRY = 2.5  # times the person's own


@dataclass(frozen=True)
class ShapeModel:
    """Offsets from the template's mean, in metres, each flattened to N * 3."""

    labels: Floats  # a row for each entry of `label_weights`
    identity: Floats  # a row for each entry of the shape code
    sliders: Floats  # two rows for each of SLIDERS: its -1 end, then its +1 end


@functools.cache
def load_shape_model() -> ShapeModel:
    with np.load(weights_file("shape.npz")) as stored:
        return ShapeModel(**{name: rows.astype(np.float32) for name, rows in stored.items()})


def label_weights(age: float, gender: float, ancestry: Mix) -> Floats:
    """The weight of each age knot and each ancestry: first all for women, then all for men."""
    ages = [np.interp(age, AGE_KNOTS, hat) for hat in np.eye(len(AGE_KNOTS))]
    shares = [ancestry.get(name, 0.0) for name in ANCESTRIES]
    return np.outer([1 - gender, gender], ages + shares).ravel().astype(np.float32)


def skin_vertices(recipe: Recipe) -> Floats:
    """(N, 3) metres. The terms only add, so the identity stays put while a label or a slider moves."""
    likeness = recipe.likeness_of("shape_seed")
    return _modelled(recipe) + _beyond_the_model(likeness) if likeness else _modelled(recipe)


@functools.lru_cache(maxsize=64)
def _beyond_the_model(likeness: Likeness) -> Floats:
    return likeness.capture.vertices - _modelled(likeness.anchor)


def _modelled(recipe: Recipe) -> Floats:
    model, controls = load_shape_model(), recipe.controls
    values = np.array([controls[name] for name in SLIDERS], np.float32)
    ends = np.stack([-values, values], 1).clip(0).ravel()
    offsets = _blend(label_weights(recipe.age, recipe.gender, recipe.ancestry), model.labels)
    offsets += _blend(ends, model.sliders)
    even, uneven = _identity(recipe.shape_code)
    unevenness = 1 + recipe.asymmetry * (1 if recipe.asymmetry < 0 else _MOST_ASYMMETRY - 1)
    return even + np.float32(unevenness) * uneven + offsets.reshape(-1, 3)


def _blend(weights: Floats, rows: Floats) -> Floats:
    """Most weights are 0, and a threaded matrix product would stall a slider whenever a core is busy."""
    used = np.flatnonzero(weights)
    return np.einsum("k,kn->n", weights[used], rows[used])


@functools.lru_cache(maxsize=64)
def _identity(code: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The person's symmetric head, and their departure from it."""
    template = load_template()
    head = template.mean + _blend(np.array(code, np.float32), load_shape_model().identity).reshape(-1, 3)
    even = (head + head[template.mirror] * np.array([-1, 1, 1], np.float32)) / 2
    return even, head - even
