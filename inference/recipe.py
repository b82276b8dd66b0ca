"""A head's whole description: every control's value and the identity codes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from . import population
from .controls import COLOURING, CONTROLS, FEATURES, Stage
from .errors import HeadwrightError, quoted, unknown_name
from .values import control_named, parse, to_number

MODEL = "headwright-1"  # names the files in weights/ that give the codes their meaning
CODE_SIZES = {"shape_code": 96, "skin_code": 64}
MAX_CODE = 10.0  # in standard deviations
_CODE_SEEDS = {"shape_code": "shape_seed", "skin_code": "skin_seed"}
_CODE_STAGES = {"shape_code": Stage.SHAPE, "skin_code": Stage.SKIN}
_FOLLOWERS = frozenset(control.name for control in COLOURING)


class Recipe:
    """An immutable description of one head. Every control is a keyword and an attribute.

    A control that is left out, or None, is drawn from the seed; feature sliders are offsets from the
    seed's face and start at 0. Colouring that was left out is listed in `following`: it keeps
    following age, gender, ancestry and the skin seed through `replace` until it is given a value.
    """

    __slots__ = ("_values", "_following")
    _values: dict[str, Any]
    _following: frozenset[str]

    def __init__(self, /, **controls: Any) -> None:
        given = {name: value for name, value in _checked(controls).items() if value is not None}
        self._values = {control.name: 0.0 for control in FEATURES}
        self._following = _FOLLOWERS
        self._apply({"seed": 0} | dict.fromkeys(("age", "gender", "ancestry")) | given)

    def replace(self, /, **controls: Any) -> Recipe:
        """A copy with these controls changed. None hands a control back to the seed.

        A new `seed` is a new person of the same age, gender and ancestry. A new `shape_seed` or
        `skin_seed` re-rolls that half alone.
        """
        changed = self._copy()
        changed._apply(_checked(controls))
        return changed

    def follow(self, names: Iterable[str]) -> Recipe:
        """A copy in which those of `names` that still hold their drawn value follow again."""
        drawn = self._drawn_colouring()
        changed = self._copy()
        changed._following |= {name for name in names if name in drawn and drawn[name] == self._values[name]}
        return changed

    def stale_since(self, earlier: Recipe) -> Stage:
        """The stages whose result differs from `earlier`'s."""
        stale = Stage(0)
        for name, value in self._values.items():
            if value != earlier._values[name]:
                stale |= _CODE_STAGES[name] if name in _CODE_STAGES else CONTROLS[name].stage
        return stale

    @property
    def controls(self) -> Mapping[str, Any]:
        """Every control's value, in the order of their declaration."""
        return {name: self._values[name] for name in CONTROLS} | {"ancestry": self.ancestry}

    @property
    def following(self) -> frozenset[str]:
        """The colouring controls that follow the person, because nobody has set them."""
        return self._following

    def _copy(self) -> Recipe:
        twin = object.__new__(Recipe)
        twin._values, twin._following = dict(self._values), self._following
        return twin

    def _apply(self, changes: dict[str, Any]) -> None:
        values = self._values
        if "seed" in changes:
            changes["seed"] = changes["seed"] or 0
            if changes["seed"] != values.get("seed"):
                changes = dict.fromkeys(_CODE_SEEDS.values()) | changes
            values["seed"] = changes["seed"]
        for name in [name for name, value in changes.items() if value is None and name in CONTROLS]:
            if name in _CODE_SEEDS.values():
                changes[name] = values["seed"]
            elif name not in _FOLLOWERS:
                changes[name] = population.draw_person(values["seed"]).get(name, 0.0)
        for code, seed_name in _CODE_SEEDS.items():
            seed = changes[seed_name] if seed_name in changes else values[seed_name]
            if changes.get(code) is None and (code in changes or seed != values.get(seed_name)):
                changes[code] = population.normal_code(seed, code, CODE_SIZES[code])
        released = {name for name, value in changes.items() if value is None}
        self._following = self._following - changes.keys() | released
        values.update(changes)
        drawn = self._drawn_colouring()
        values.update({name: drawn[name] for name in self._following})

    def _drawn_colouring(self) -> dict[str, float]:
        return population.draw_colouring(self.skin_seed, self.age, self.gender, self.ancestry)

    def __getattr__(self, name: str) -> Any:
        if name in CONTROLS or name in CODE_SIZES:
            value = self._values[name]
            return MappingProxyType(value) if isinstance(value, dict) else value
        raise AttributeError(str(unknown_name("control", name, CONTROLS)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and (self._values, self._following) == (other._values, other._following)

    def __hash__(self) -> int:
        return hash((self.shape_code, self.skin_code, self.age, self.gender))

    def __repr__(self) -> str:
        return f"<Recipe seed={self.seed} age={self.age:g} gender={self.gender:g} ancestry={dict(self.ancestry)}>"


def _checked(controls: Mapping[str, object]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for name, value in controls.items():
        if name in CODE_SIZES:
            checked[name] = None if value is None else _code(name, value)
            continue
        control = control_named(name)
        if control.name in checked:
            raise HeadwrightError(f"{control.name} is given twice")
        checked[control.name] = None if value is None else parse(control, value)
    return checked


def _code(name: str, value: Any) -> tuple[float, ...]:
    numbers = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(numbers, str) or not isinstance(numbers, Sequence) or len(numbers) != CODE_SIZES[name]:
        raise HeadwrightError(f"{name} must be a list of {CODE_SIZES[name]} numbers, not {quoted(value)}")
    code = tuple(to_number(f"each entry of {name}", number) for number in numbers)
    if max(map(abs, code)) > MAX_CODE:
        raise HeadwrightError(f"each entry of {name} must be from {-MAX_CODE:g} to {MAX_CODE:g}")
    return code
