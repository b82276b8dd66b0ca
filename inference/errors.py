"""The error that users are meant to read."""

import difflib
from collections.abc import Collection


class HeadwrightError(Exception):
    """A problem that the user can put right. The message is one line and names the cause."""


def unknown_name(kind: str, name: object, known: Collection[str]) -> HeadwrightError:
    """The error for a name that is not in `known`, with the nearest one or the whole short list."""
    is_short = len(known) <= 12  # then the whole list helps more than a loose guess
    nearest = difflib.get_close_matches(str(name)[:80].lower(), known, n=1, cutoff=0.75 if is_short else 0.5)
    if nearest:
        hint = f"; did you mean '{nearest[0]}'?"
    elif is_short:
        hint = f"; choose from {', '.join(known)}"
    else:
        hint = ""
    return HeadwrightError(f"unknown {kind} {quoted(name)}{hint}")


def among(kind: str, name: object, known: Collection[str]) -> str:
    """`name` as it stands in `known`, from any letter case."""
    if (tidy := str(name).strip().lower()) not in known:
        raise unknown_name(kind, str(name), known)
    return tidy


def quoted(value: object) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
