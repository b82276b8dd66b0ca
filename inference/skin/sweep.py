"""Drafts during a drag. Most ticks lie between two drafts that are made already, and are mixed from them."""

from collections.abc import Callable

import cv2
import numpy as np

from ..asset import Bytes
from ..controls import CONTROLS, Kind
from ..recipe import Recipe

_STRIDE = 1 / 14  # of a slider's range: the widest gap that is bridged
_MOST_KEPT = 48


class Sweep:
    """The drafts along the slider that is moving. No tick makes more than one."""

    def __init__(self) -> None:
        self._last: tuple[Recipe, Bytes] | None = None
        self._name = ""
        self._drafts: dict[float, Bytes] = {}

    def draft(self, recipe: Recipe, make: Callable[[Recipe], Bytes]) -> Bytes:
        name = self._only_change(recipe)
        if name != self._name or len(self._drafts) > _MOST_KEPT:
            self._name, self._drafts = name, {}
            if name and self._last:
                self._drafts[getattr(self._last[0], name)] = self._last[1]
        albedo = self._along(recipe, make) if name else make(recipe)
        self._last = recipe, albedo
        return albedo

    def _only_change(self, recipe: Recipe) -> str:
        """The one number that takes the last recipe to this one, or ""."""
        if self._last is None:
            return ""
        last = self._last[0]
        names = [name for name in recipe.differences(last) if name not in recipe.following]
        is_number = len(names) == 1 and names[0] in CONTROLS and CONTROLS[names[0]].kind is Kind.NUMBER
        return names[0] if is_number and last.replace(**{names[0]: getattr(recipe, names[0])}) == recipe else ""

    def _along(self, recipe: Recipe, make: Callable[[Recipe], Bytes]) -> Bytes:
        control, value, drafts = CONTROLS[self._name], getattr(recipe, self._name), self._drafts
        stride = _STRIDE * (control.high - control.low)
        below = max((at for at in drafts if at <= value), default=-np.inf)
        above = min((at for at in drafts if at >= value), default=np.inf)
        if above - below > 1.001 * stride:
            if value - below < stride:  # a drag goes on, so the new draft is made ahead of it
                above = made_at = min(below + stride, control.high)
            elif above - value < stride:
                below = made_at = max(above - stride, control.low)
            else:
                below = above = made_at = value
            drafts[made_at] = make(recipe.replace(**{self._name: made_at}))
        share = (value - below) / (above - below) if above > below else 0.0
        return np.asarray(cv2.addWeighted(drafts[below], 1 - share, drafts[above], share, 0), np.uint8)
