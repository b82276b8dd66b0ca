"""A control's value as people type it, checked and brought to one form."""

import math
import numbers
import re
from collections.abc import Mapping

from .controls import ANCESTRIES, CONTROLS, Control, Kind
from .errors import HeadwrightError, quoted, unknown_name

Mix = Mapping[str, float]  # ancestry name -> share; shares are positive and add up to 1
Value = float | Mix


def control_named(name: str) -> Control:
    """The control of that name, in any letter case and with spaces or hyphens for underscores."""
    if _word(name) not in CONTROLS:
        raise unknown_name("control", name, CONTROLS)
    return CONTROLS[_word(name)]


def parse(control: Control, value: object) -> Value:
    """`value`, a number, text or mix, as the control stores it."""
    if control.kind is Kind.MIX:
        return _mix(value)
    if isinstance(value, str) and control.named and value.strip()[:1].isalpha():
        if _word(value) not in control.named:
            raise unknown_name(control.name, value, control.named)
        return control.named[_word(value)]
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


def _word(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _mix(value: object) -> Mix:
    if isinstance(value, str):
        if re.search(r"\d,\d", value):
            raise HeadwrightError(f"ancestry {quoted(value)} has a decimal comma; write shares with a point")
        items = [item.partition("=") for item in value.split(",") if item.strip()]
        pairs = [(name, share if equals else None) for name, equals, share in items]
    elif isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        raise HeadwrightError(f"ancestry must be a name, or names with shares, not {quoted(value)}")

    given: dict[str, float | None] = {}
    for name, share in pairs:
        word = _word(str(name))
        if word not in ANCESTRIES:
            raise unknown_name("ancestry", name, ANCESTRIES)
        if word in given:
            raise HeadwrightError(f"ancestry names {word} twice")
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
