"""Ranges and choices in place of a control's value: 20..60, 35~8, bob/long, african:3/european:1."""

import functools
import random
from statistics import NormalDist
from typing import Any

from .controls import ANCESTRIES, CONTROLS, Kind
from .errors import HeadwrightError, quoted
from .values import parse, to_number, to_whole

BALANCED = {"ancestry": "/".join(ANCESTRIES), "gender": "female/male"}
_MOST_WEIGHT = 1000


def drawn(name: str, wanted: Any, seed: int) -> Any:
    """The value for the head of this seed. Over consecutive seeds, choices come in their exact proportions."""
    control = CONTROLS[name]
    if not isinstance(wanted, str):
        return wanted
    if "/" in wanted:
        deck = _deck(name, wanted)
        wanted = _shuffled(name, deck, seed // len(deck))[seed % len(deck)]
    if control.kind not in (Kind.NUMBER, Kind.SEED) or not (".." in wanted or "~" in wanted):
        return wanted
    rank = random.Random(f"{seed}:{name}").random()
    if ".." in wanted:
        low, high = _range(name, wanted)
        value = low + rank * (high - low)
    else:
        curve = _normal(name, wanted)
        low, high = curve.cdf(control.low), curve.cdf(control.high)
        value = curve.inv_cdf(min(max(low + rank * (high - low), 1e-12), 1 - 1e-12))
    return round(min(max(value, control.low), control.high), 0 if control.kind is Kind.SEED else 4)


def check_draw(name: str, wanted: Any) -> None:
    """Raises if any value that could be drawn is wrong."""
    for one in set(_deck(name, wanted)) if isinstance(wanted, str) and "/" in wanted else [wanted]:
        if one is not None:
            parse(CONTROLS[name], drawn(name, one, 0))


@functools.lru_cache(maxsize=256)
def _deck(name: str, text: str) -> tuple[str, ...]:
    cards: list[str] = []
    for choice in text.split("/"):
        value, colon, weight = choice.partition(":")
        cards += [value.strip()] * (to_whole(f"a weight in {name}", weight, 1, _MOST_WEIGHT) if colon else 1)
        if len(cards) > 10 * _MOST_WEIGHT:
            raise HeadwrightError(f"the weights in {name} add up to over {10 * _MOST_WEIGHT}")
    return tuple(cards)


@functools.lru_cache(maxsize=64)
def _shuffled(name: str, deck: tuple[str, ...], deal: int) -> list[str]:
    stream = random.Random(f"{deal}:{name}:deck")
    return sorted(deck, key=lambda _: stream.random())


def _range(name: str, text: str) -> tuple[float, float]:
    low, high = (to_number(name, parse(CONTROLS[name], end)) for end in text.split("..", 1))
    if low > high:
        raise HeadwrightError(f"the range {quoted(text)} of {name} runs backwards")
    return low, high


def _normal(name: str, text: str) -> NormalDist:
    mean, spread = text.split("~", 1)
    if not (deviation := to_number(f"the spread of {name}", spread)) > 0:
        raise HeadwrightError(f"the spread in {quoted(text)} of {name} must be above 0")
    return NormalDist(to_number(name, parse(CONTROLS[name], mean)), deviation)
