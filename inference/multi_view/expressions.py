"""A dataset's expressions: twenty standard ones, or those of a clip."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..errors import HeadwrightError, quoted
from ..expressions.names import checked_expression
from ..files import read_limited
from ..values import to_whole

Expressions = dict[str, dict[str, float]]  # by name: amounts of shape keys and their mixes
_MOST, _MAX_BYTES = 1000, 5_000_000
# The kinds of expression that FaceScape records, on which such models are usually trained.
_STANDARD: Mapping[str, Mapping[str, float]] = {
    "neutral": {},
    "smile": {"au12": 0.8, "au6": 0.4},
    "mouth_stretch": {"jawOpen": 0.85},
    "anger": {"angry": 1},
    "jaw_left": {"jawLeft": 0.8},
    "jaw_right": {"jawRight": 0.8},
    "jaw_forward": {"jawForward": 0.9},
    "mouth_left": {"mouthLeft": 0.8},
    "mouth_right": {"mouthRight": 0.8},
    "dimpler": {"au14": 1},
    "chin_raiser": {"au17": 1},
    "lip_puckerer": {"au18": 1},
    "lip_funneler": {"au22": 0.9, "au26": 0.2},
    "sadness": {"sad": 1},
    "lip_roll": {"au28": 0.9},
    "grin": {"happy": 1},
    "cheek_blowing": {"cheekPuff": 1},
    "eye_closed": {"au43": 1},
    "brow_raiser": {"au1": 1, "au2": 1},
    "brow_lower": {"au4": 1},
}


def expressions_of(wanted: int | str | os.PathLike[str]) -> Expressions:
    """The first so many standard ones, or those in a file such as `from-video` writes."""
    if isinstance(wanted, int) or re.fullmatch(r"\s*-?[\d.]+\s*", str(wanted)):
        names = list(_STANDARD)[: to_whole("expressions", wanted, 1, len(_STANDARD))]
        return {name: checked_expression(_STANDARD[name]) for name in names}
    content = read_limited(Path(wanted), _MAX_BYTES)
    try:
        listed = json.loads(content)["expressions"]
        if not 1 <= len(listed) <= _MOST:
            raise HeadwrightError(f"it needs from 1 to {_MOST} expressions")
        names = [str(one["name"]) for one in listed]
        for name in (name for name in names if not re.fullmatch(r"\w{1,40}", name) or names.count(name) > 1):
            raise HeadwrightError(f"the name {quoted(name)} must be unique, and of up to 40 letters, digits and _")
        return {name: checked_expression(one["action_units"]) for name, one in zip(names, listed, strict=True)}
    except HeadwrightError as error:
        raise HeadwrightError(f"{os.fspath(wanted)!r}: {error}") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise HeadwrightError(
            f'{os.fspath(wanted)!r} must be JSON with "expressions": a list, each with a "name" and "action_units"'
        ) from error
