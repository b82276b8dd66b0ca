"""The skin's vertices: the mean head, plus what the labels, the identity code and the feature sliders add."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .asset import Floats
from .controls import ANCESTRIES, CONTROLS, FEATURES
from .likeness import Likeness
from .recipe import Recipe
from .template import load_template
from .values import Mix
from .weights import weights_file

AGE_KNOTS = (15.0, 25.0, 45.0, 62.0, 80.0)
SLIDERS = tuple(control.name for control in FEATURES if control.name != "asymmetry")
_MOST_ASYMMETRY = 2.5  # times the person's own
_TOGETHER = 8  # sliders whose offsets are kept as one sum, so that a tick adds up few
_FURTHEST = 2.0  # standard deviations
_RIDGE = 1e-5  # square metres of error that a standard deviation of the code is worth
SHAPE_HEAD_FILE = "shape_head.npz"
# The scans' modes are smooth around eyes, nose and lips, so the sliders there get more room.
_SLIDER_SPREAD = {"Eyes": 0.45, "Nose": 0.4, "Mouth": 0.5}
_OTHER_SLIDERS = 0.2
_LABEL_SPREAD = 0.25  # of the gap between genders or ancestries: the scans' modes leave those directions out


@dataclass(frozen=True)
class ShapeModel:
    """Offsets from the template's mean, in metres, each flattened to N * 3."""

    labels: Floats  # a row for each entry of `label_weights`
    identity: Floats  # the scans' modes
    sliders: Floats  # two rows for each of SLIDERS: its -1 end, then its +1 end


@functools.cache
def load_shape_model() -> ShapeModel:
    with np.load(weights_file("shape.npz")) as stored:
        return ShapeModel(**{name: rows.astype(np.float32) for name, rows in stored.items()})


@dataclass(frozen=True)
class ShapeHead:
    """The generator's head for shape. Its rows are amounts of the `identity_modes`."""

    labels: Floats  # a row for each entry of `label_weights`: how the portraits differ from the shape model
    shared: Floats  # a row for each entry of the skin code
    own: Floats  # square: the spread that the skin code leaves


@functools.cache
def load_shape_head() -> ShapeHead:
    with np.load(weights_file(SHAPE_HEAD_FILE)) as stored:
        return ShapeHead(**{name: rows.astype(np.float32) for name, rows in stored.items()})


@functools.cache
def identity_modes() -> Floats:
    """A row for each entry of the shape code: the scans' modes, then the sliders', then the labels'."""
    model = load_shape_model()
    women, men = model.labels.reshape(2, len(AGE_KNOTS) + len(ANCESTRIES), -1)
    ages, ancestries = np.split((women + men) / 2, [len(AGE_KNOTS)])
    gender = (men - women)[2] + (men - women)[len(AGE_KNOTS) :].mean(0)
    labels = np.r_[[gender, (ages[3] - ages[1]) / 2], ancestries - ancestries.mean(0)]
    sliders = (model.sliders[1::2] - model.sliders[::2]) / 2
    spread = np.array([_SLIDER_SPREAD.get(CONTROLS[name].group, _OTHER_SLIDERS) for name in SLIDERS], np.float32)
    return np.r_[model.identity, spread[:, None] * sliders, _LABEL_SPREAD * labels]


def drawn_shape_code(shared: Sequence[float], own: Sequence[float]) -> tuple[float, ...]:
    """From two standard normal codes. The skin of the same seed has `shared` as its code, so the two go together."""
    head = load_shape_head()
    code = np.array(shared) @ head.shared + np.array(own) @ head.own
    # A normal distribution has tails that faces have not.
    limit = _FURTHEST * np.sqrt(np.square(head.shared).sum(0) + np.square(head.own).sum(0)) + 1e-6
    return tuple((limit * np.tanh(code / limit)).round(4).tolist())


def code_for(amounts: np.ndarray, age: float, gender: float, ancestry: Mix) -> np.ndarray:
    """The shape code of a head that has these amounts of the `identity_modes`, beyond the shape model's labels."""
    return amounts - label_weights(age, gender, ancestry) @ load_shape_head().labels


def code_between(first: Recipe, second: Recipe, share: float, labelled: Recipe) -> np.ndarray:
    """The shape code that, under the labels of `labelled`, comes nearest to `share` of the way between two heads."""
    labels, codes = (
        np.array([1 - share, share]) @ [of(first), of(second)]
        for of in (lambda one: label_weights(one.age, one.gender, one.ancestry), lambda one: one.shape_code)
    )
    return codes + (labels - label_weights(labelled.age, labelled.gender, labelled.ancestry)) @ _labels_as_codes()


@functools.cache
def _labels_as_codes() -> np.ndarray:
    modes = identity_modes().astype(float)
    return np.linalg.solve(modes @ modes.T + _RIDGE * np.eye(len(modes)), modes @ _label_rows().T).T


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
    head = _unslid(
        recipe.shape_code, recipe.age, recipe.gender, tuple(recipe.ancestry.items()), recipe.asymmetry
    ).copy()
    values = recipe.values_of(SLIDERS)
    for first in range(0, len(values), _TOGETHER):
        if any(own := values[first : first + _TOGETHER]):
            head += _slid(first, own)
    return head


@functools.lru_cache(maxsize=4)
def _unslid(code: tuple[float, ...], age: float, gender: float, mix: tuple[Any, ...], asymmetry: float) -> Floats:
    even, uneven = _identity(code)
    unevenness = 1 + asymmetry * (1 if asymmetry < 0 else _MOST_ASYMMETRY - 1)
    labelled = _blend(label_weights(age, gender, dict(mix)), _label_rows())
    return even + np.float32(unevenness) * uneven + labelled.reshape(-1, 3)


@functools.lru_cache(maxsize=32)
def _slid(first: int, values: tuple[float, ...]) -> Floats:
    ends = np.maximum(np.outer(values, (-1, 1)), 0).ravel().astype(np.float32)
    return _blend(ends, load_shape_model().sliders[2 * first :]).reshape(-1, 3)


@functools.cache
def _label_rows() -> Floats:
    rows = load_shape_model().labels + load_shape_head().labels @ identity_modes()
    return _even(rows.reshape(len(rows), -1, 3)).reshape(rows.shape)


def _blend(weights: Floats, rows: Floats) -> Floats:
    """Most weights are 0, and a threaded matrix product would stall a slider whenever a core is busy."""
    used = np.flatnonzero(weights)
    return np.einsum("k,kn->n", weights[used], rows[used])


@functools.lru_cache(maxsize=64)
def _identity(code: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The person's symmetric head, and their departure from it."""
    head = load_template().mean + _blend(np.array(code, np.float32), identity_modes()).reshape(-1, 3)
    return _even(head), head - _even(head)


def _even(vertices: Floats) -> Floats:
    return (vertices + vertices[..., load_template().mirror, :] * np.array([-1, 1, 1], np.float32)) / 2
