"""Edits that are held to a region. The skin is made with and without them, and the difference shows in the region."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from ..controls import CONTROLS, HOLDS, Kind, Stage
from ..recipe import Recipe
from .atlas import Window, looked_up
from .regions import region_mask

_STOPS = 5


@dataclass(frozen=True)
class Patch:
    """The part of some maps that lies in one region."""

    window: Window
    share: Floats
    maps: list[np.ndarray]

    @classmethod
    def of(cls, maps: Sequence[np.ndarray], region: str, mask: bytes) -> "Patch":
        share = region_mask(region, mask, len(maps[0]))
        left, top, width, height = cv2.boundingRect((share > 0).view(np.uint8))
        window = slice(top, top + height), slice(left, left + width)
        return cls(window, share[window].copy(), [one[window].copy() for one in maps])


def split_by_region(recipe: Recipe) -> tuple[Recipe, dict[str, Recipe]]:
    """The recipe without its held edits, and for each region that recipe with the region's own edits."""
    likeness, held = recipe.likeness_of("skin_seed"), {}
    unedited = {name: getattr(likeness.anchor, name) if likeness else 0.0 for name in HOLDS}
    for name, hold in HOLDS.items():
        if (region := getattr(recipe, hold.name)) != "all" and getattr(recipe, name) != unedited[name]:
            held[name] = region
    if not held:
        return recipe, {}
    rest = recipe.replace(**{name: unedited[name] for name in held})
    return rest, {
        region: rest.replace(**{name: getattr(recipe, name) for name in held if held[name] == region})
        for region in dict.fromkeys(held.values())
        if region != "mask" or recipe.mask
    }


def held_share(recipe: Recipe, edit: str, places: Floats) -> Floats:
    """How far an edit shows at places (2, ...) in the map."""
    return looked_up(region_mask(getattr(recipe, HOLDS[edit].name), recipe.mask, 256), places)


def rounded_for_drafts(recipe: Recipe) -> Recipe:
    """With every number that is not held, and changes the skin, at one of a few values across its range."""
    values = {}
    for control in CONTROLS.values():
        hold = HOLDS.get(control.name)
        if (
            control.kind is Kind.NUMBER
            and Stage.SKIN in control.stage
            and (not hold or getattr(recipe, hold.name) == "all")
        ):
            stride = (control.high - control.low) / (_STOPS if control.name in ("age", "skin_tone") else 2)
            values[control.name] = control.low + stride * round((getattr(recipe, control.name) - control.low) / stride)
    return recipe.replace(**values)


def lay_patches(maps: Sequence[np.ndarray], patches: Sequence[Patch]) -> None:
    """In place. Where regions overlap, their differences add up."""
    for number, whole in enumerate(maps):
        changes = [np.subtract(patch.maps[number], whole[patch.window], dtype=np.float32) for patch in patches]
        for patch, change in zip(patches, changes, strict=True):
            change *= patch.share.reshape(patch.share.shape + (1,) * (whole.ndim - 2))
            change += whole[patch.window]
            whole[patch.window] = np.rint(change, out=change).clip(0, np.iinfo(whole.dtype).max)
