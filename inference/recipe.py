"""A head's whole description: every control's value and the identity codes."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from . import population
from .controls import CONTROLS, CORRECTABLE, FOLLOWING, PERSON, UNDRAWN, Stage
from .errors import HeadwrightError, unknown_name
from .values import control_named, parse, preset_in, to_code

if TYPE_CHECKING:
    from .likeness import Likeness

MODEL = "headwright-2"  # names the files in weights/ that give the codes their meaning
LAST_MODEL = "headwright-1"  # migration.py carries its people over
CODE_SIZES = {"shape_code": 165, "skin_code": 128}
MAX_CODE = 10.0  # in standard deviations
_CODE_SEEDS = {"shape_code": "shape_seed", "skin_code": "skin_seed"}
_STAGES = {"shape_code": Stage.SHAPE, "skin_code": Stage.SKIN, "mask": Stage.SKIN} | {
    name: control.stage for name, control in CONTROLS.items()
}
_BEYOND_THE_GENDERS = 0.55  # how much of a step past a woman's or a man's skin shows
_FOLLOWERS = frozenset(control.name for control in FOLLOWING)


class Recipe:
    """An immutable description of one head. Every control is a keyword and an attribute.

    A control that is left out, or None, is drawn from the seed; feature sliders are offsets from the
    seed's face and start at 0. Colouring that was left out is listed in `following`: it keeps
    following age, gender, ancestry and the skin seed through `replace` until it is given a value.

    `mask` is the painted region that edits can be held to: a grey image in the head's UV layout, kept as a PNG file.

    A head from a photo also has a `likeness`. It belongs to the seeds that it was made under: another shape or
    skin seed is another person in that half, and going back to the seed brings the photographed one back.
    """

    __slots__ = ("_values", "_following", "_likeness")
    _likeness: Likeness | None
    _values: dict[str, Any]
    _following: frozenset[str]

    def __init__(self, /, **controls: Any) -> None:
        given = {name: value for name, value in _checked(controls).items() if value is not None}
        self._values = {control.name: control.initial for control in UNDRAWN} | {"mask": b""}
        self._likeness = None
        self._following = _FOLLOWERS
        self._apply({"seed": 0} | dict.fromkeys(control.name for control in PERSON) | given)

    def replace(self, /, **controls: Any) -> Recipe:
        """A copy with these controls changed. None hands a control back to the seed.

        A new `seed` is a new person of the same age, gender and ancestry. A new `shape_seed` or
        `skin_seed` re-rolls that half alone.
        """
        changed = self._copy()
        changed._apply(_checked(controls))
        return changed

    def with_likeness(self, likeness: Likeness | None) -> Recipe:
        """A copy that has this likeness, or none."""
        changed = self._copy()
        changed._likeness = likeness
        return changed

    def corrected(self, /, **controls: Any) -> Recipe:
        """A copy in which the photographed person is said to have had these values all along.

        The face stays as it is, and later edits start from the new values.
        """
        if self._likeness is None:
            raise HeadwrightError("only a head from a photo has estimates to correct")
        checked = _checked(controls)
        if "ancestry" in checked:  # a preset's name stands for european here: the photo has given the colours
            checked.pop("european_preset", None)
        for name, value in checked.items():
            if name not in CORRECTABLE:
                raise HeadwrightError(f"{name} is not an estimate; correct {', '.join(CORRECTABLE)}")
            if value is None:
                raise HeadwrightError(f"the corrected {name} needs a value")
        anchor = self._likeness.anchor.replace(**checked)
        return self.replace(**checked).with_likeness(dataclasses.replace(self._likeness, anchor=anchor))

    def follow(self, names: Iterable[str]) -> Recipe:
        """A copy in which those of `names` that still hold their drawn value follow again."""
        drawn = self._drawn_colouring()
        changed = self._copy()
        changed._following |= {name for name in names if name in drawn and drawn[name] == self._values[name]}
        return changed

    def stale_since(self, earlier: Recipe) -> Stage:
        """The stages whose result differs from `earlier`'s."""
        stale = Stage(0) if self._likeness == earlier._likeness else Stage.SHAPE | Stage.SKIN
        for name in self.differences(earlier):
            stale |= _STAGES[name]
        return stale

    def differences(self, other: Recipe) -> list[str]:
        """The controls, codes and mask that differ."""
        theirs = other._values
        return [name for name, value in self._values.items() if value is not theirs[name] and value != theirs[name]]

    @property
    def controls(self) -> Mapping[str, Any]:
        """Every control's value, in the order of their declaration."""
        return dict(zip(CONTROLS, self.values_of(CONTROLS), strict=True), ancestry=self.ancestry)

    def values_of(self, names: Iterable[str]) -> tuple[Any, ...]:
        return tuple(map(self._values.__getitem__, names))

    @property
    def following(self) -> frozenset[str]:
        """The colouring controls that follow the person, because nobody has set them."""
        return self._following

    @property
    def shown_age(self) -> float:
        """The age that the skin is painted for. It may lie beyond the range of `age`."""
        return self._values["age"] + self._values["skin_age"]

    @property
    def shown_gender(self) -> float:
        """The gender that the skin is painted for. It may lie a little beyond 0 and 1."""
        wanted = self._values["gender"] + self._values["skin_gender"]
        return wanted + (1 - _BEYOND_THE_GENDERS) * (max(0.0, min(1.0, wanted)) - wanted)

    @property
    def likeness(self) -> Likeness | None:
        """What photographs gave this head."""
        return self._likeness

    def likeness_of(self, seed_name: str) -> Likeness | None:
        """The likeness, if the half that "shape_seed" or "skin_seed" picks is the photographed person's."""
        likeness = self._likeness
        return likeness if likeness and likeness.anchor._values[seed_name] == self._values[seed_name] else None

    def _copy(self) -> Recipe:
        twin = object.__new__(Recipe)
        twin._values, twin._following, twin._likeness = dict(self._values), self._following, self._likeness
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
                changes[name] = population.draw_person(values["seed"]).get(name, CONTROLS[name].initial)
        for code, seed_name in _CODE_SEEDS.items():
            seed = changes[seed_name] if seed_name in changes else values[seed_name]
            if changes.get(code) is None and (code in changes or seed != values.get(seed_name)):
                anchor = self._likeness.anchor._values if self._likeness else {}
                is_photographed = anchor.get(seed_name) == seed
                changes[code] = anchor[code] if is_photographed else _drawn_code(code, seed)
        released = {name for name, value in changes.items() if value is None}
        self._following = self._following - changes.keys() | released
        values.update(changes)
        drawn = self._drawn_colouring()
        values.update({name: drawn[name] for name in self._following})

    def _drawn_colouring(self) -> Mapping[str, Any]:
        return _drawn_colouring(
            self.skin_seed, self.age, self.gender, tuple(self.ancestry.items()), self.european_preset
        )

    def __getattr__(self, name: str) -> Any:
        if name in _STAGES:
            value = self._values[name]
            return MappingProxyType(value) if isinstance(value, dict) else value
        raise AttributeError(str(unknown_name("control", name, CONTROLS)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and all(getattr(self, name) == getattr(other, name) for name in self.__slots__)

    def __hash__(self) -> int:
        return hash((self.shape_code, self.skin_code, self.age, self.gender))

    def __repr__(self) -> str:
        return f"<Recipe seed={self.seed} age={self.age:g} gender={self.gender:g} ancestry={dict(self.ancestry)}>"


@functools.lru_cache(maxsize=16)  # every tick of a shape slider asks for the same
def _drawn_colouring(
    seed: int, age: float, gender: float, mix: tuple[tuple[str, float], ...], preset: str
) -> Mapping[str, Any]:
    return population.draw_colouring(seed, age, gender, dict(mix), preset) | population.draw_hair(
        seed, age, gender, dict(mix)
    )


def _drawn_code(name: str, seed: int) -> tuple[float, ...]:
    shared = population.normal_code(seed, "skin_code", CODE_SIZES["skin_code"])
    if name == "skin_code":
        return shared
    from .shape import drawn_shape_code  # it loads numpy, which enabling the add-on does not need

    return drawn_shape_code(shared, population.normal_code(seed, name, CODE_SIZES[name]))


def _checked(controls: Mapping[str, object]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    preset = None
    for name, value in controls.items():
        if name in CODE_SIZES:
            checked[name] = None if value is None else to_code(name, value, CODE_SIZES[name], MAX_CODE)
            continue
        if name == "mask":
            checked[name] = b"" if value is None else _mask_file(value)
            continue
        control = control_named(name)
        if control.name in checked:
            raise HeadwrightError(f"{control.name} is given twice")
        checked[control.name] = None if value is None else parse(control, value)
        if control.name == "ancestry" and value is not None:
            preset = preset_in(value)
    if preset and checked.setdefault("european_preset", preset) != preset:
        raise HeadwrightError(
            f"ancestry names the preset {preset}, and european_preset is {checked['european_preset']}"
        )
    return checked


def _mask_file(value: object) -> bytes:
    from .mask_file import mask_file  # it loads OpenCV

    return mask_file(value)
