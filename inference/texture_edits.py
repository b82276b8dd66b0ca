"""The edits as they are offered on the artist's own texture, where every one is relative to what is there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .controls import EDITS, Control
from .errors import HeadwrightError, unknown_name
from .values import as_name, parse

_RELATIVE = {
    "facial_hair": "From shaved at -1, through the texture's own, to a short full beard at 1",
    "freckles": "From none at -1, through the texture's own, to many at 1",
}
# By the name that a texture's edit has: there is no mesh to tell the skin's age from.
TEXTURE_EDITS: Mapping[str, Control] = {
    edit.name.removeprefix("skin_"): replace(
        edit, low=-edit.high, tooltip=_RELATIVE.get(edit.name, edit.tooltip), named={}, follows=False
    )
    for edit in EDITS
}


def checked_edits(edits: Mapping[str, Any]) -> dict[str, float]:
    """By the controls' own names."""
    checked: dict[str, float] = {}
    for typed, value in edits.items():
        name = as_name(typed).removeprefix("skin_")
        if name not in TEXTURE_EDITS:
            raise unknown_name("edit", typed, TEXTURE_EDITS)
        if TEXTURE_EDITS[name].name in checked:
            raise HeadwrightError(f"{name} is given twice")
        checked[TEXTURE_EDITS[name].name] = float(parse(replace(TEXTURE_EDITS[name], name=name), value))  # type: ignore[arg-type]
    return checked
