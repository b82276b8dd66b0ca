"""A control's value as people type it, checked and brought to one form."""

import difflib
import math
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any

from .controls import ANCESTRIES, CONTROLS, PRESETS, Control, Kind
from .errors import HeadwrightError, quoted, unknown_name

Mix = Mapping[str, float]  # ancestry name -> share; shares are positive and add up to 1
Value = float | str | Mix


def control_named(name: str) -> Control:
    """The control of that name, in any letter case and with spaces or hyphens for underscores."""
    if as_name(name) not in CONTROLS:
        raise unknown_name("control", name, CONTROLS)
    return CONTROLS[as_name(name)]


def parse(control: Control, value: object) -> Value:
    """`value`, a number, text or mix, as the control stores it."""
    if control.kind is Kind.MIX:
        return _mix(value)
    if control.kind is Kind.CHOICE:
        if not isinstance(value, str) or as_name(value) not in control.choices:
            raise unknown_name(control.name, value, control.choices)
        return as_name(value)
    if isinstance(value, str) and control.named and value.strip()[:1].isalpha():
        if as_name(value) not in control.named:
            raise unknown_name(control.name, value, control.named)
        return control.named[as_name(value)]
    number = to_number(control.name, value)
    if not control.low <= number <= control.high:
        raise HeadwrightError(
            f"{control.name} must be from {control.low:.10g} to {control.high:.10g}, not {number:.10g}"
        )
    if control.kind is Kind.SEED:
        if not number.is_integer():
            raise HeadwrightError(f"{control.name} must be a whole number, not {number:.10g}")
        return int(number)
    return number


def to_number(name: str, value: object) -> float:
    """A finite number from a number or its text. `name` says in the error what it was for."""
    try:
        is_numeric = isinstance(value, str | numbers.Real) and not isinstance(value, bool)
        number = float(value) if is_numeric else math.nan  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        hint = " (write decimals with a point)" if isinstance(value, str) and "," in value else ""
        raise HeadwrightError(f"{name} must be a number, not {quoted(value)}{hint}")
    return number


def to_whole(name: str, value: object, low: int, high: int) -> int:
    number = to_number(name, value)
    if not number.is_integer() or not low <= number <= high:
        raise HeadwrightError(f"{name} must be a whole number from {low} to {high}, not {quoted(value)}")
    return int(number)


def to_code(name: str, value: Any, size: int, limit: float) -> tuple[float, ...]:
    entries = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(entries, str) or not isinstance(entries, Sequence) or len(entries) != size:
        raise HeadwrightError(f"{name} must be a list of {size} numbers, not {quoted(value)}")
    code = tuple(to_number(f"each entry of {name}", entry) for entry in entries)
    if max(map(abs, code)) > limit:
        raise HeadwrightError(f"each entry of {name} must be from {-limit:g} to {limit:g}")
    return code


def preset_in(ancestry: object) -> str | None:
    """The preset that a valid ancestry names in place of `european`."""
    return next((word for name, _ in _pairs(ancestry) if (word := as_name(str(name))) in PRESETS), None)


def as_name(text: str) -> str:
    """In lower case, with underscores for spaces and hyphens."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _pairs(value: object) -> list[tuple[object, object]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if not isinstance(value, str):
        raise HeadwrightError(f"ancestry must be a name, or names with shares, not {quoted(value)}")
    if re.search(r"\d,\d", value):
        raise HeadwrightError(f"ancestry {quoted(value)} has a decimal comma; write shares with a point")
    items = [item.partition("=") for item in value.split(",") if item.strip()]
    return [(name, share if equals else None) for name, equals, share in items]


def _mix(value: object) -> Mix:
    given: dict[str, float | None] = {}
    for name, share in _pairs(value):
        word = "european" if as_name(str(name)) in PRESETS else as_name(str(name))
        if word not in ANCESTRIES:
            hint = difflib.get_close_matches(word[:80], PRESETS, cutoff=0.75)
            raise unknown_name("ancestry", name, hint or ANCESTRIES)
        if word in given:
            hint_text = f"; {preset_in(value)} is a preset of it" if word == "european" and preset_in(value) else ""
            raise HeadwrightError(f"ancestry names {word} twice{hint_text}")
        given[word] = None if share is None else _share(word, share)

    stated = sum(share for share in given.values() if share is not None)
    bare = [name for name, share in given.items() if share is None]
    if bare and stated >= 1:
        raise HeadwrightError(f"ancestry leaves no share for {bare[0]}; give it one, as in {bare[0]}=0.5")
    shares = {name: (1 - stated) / len(bare) if share is None else share for name, share in given.items()}
    total = sum(shares.values())
    if not 0 < total < math.inf:
        raise HeadwrightError("ancestry needs at least one share above 0")
    # A mix that already adds up is kept to the bit, so that saving and loading changes nothing.
    total = 1.0 if abs(total - 1) < 1e-9 else total
    return {name: shares[name] / total for name in ANCESTRIES if shares.get(name, 0) / total > 0}


def _share(name: str, share: object) -> float:
    text = share.strip() if isinstance(share, str) else ""
    scale, share = (0.01, text[:-1]) if text.endswith("%") else (1.0, share)
    number = to_number(f"the share of {name}", share) * scale
    if number < 0:
        raise HeadwrightError(f"the share of {name} cannot be negative")
    return number
