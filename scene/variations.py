"""The grid of a head's relatives. It lasts until Blender closes, and is not saved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import bpy
import bpy.utils.previews

if TYPE_CHECKING:
    from ..inference.recipe import Recipe

COUNT = 9
_SIZE, _YAW = 160, 12.0
_DRAWN, _FACE = 208, (slice(36, 36 + _SIZE), slice(20, 20 + _SIZE))


@dataclass(frozen=True)
class Grid:
    head: int  # its session_uid
    changes: list[dict[str, Any]]  # what makes the head each relative
    pictures: Any  # Blender's previews, by number


_grids: list[Grid] = []


def grid_of(head: bpy.types.Object) -> Grid | None:
    return next((grid for grid in _grids if grid.head == head.session_uid), None)


def show_relatives(head: bpy.types.Object, amount: float, seed: int) -> None:
    from functools import partial

    import cv2

    from ..inference.mixing import variations
    from ..inference.steps import together
    from ..inference.thumbnail import thumbnail

    settings = head.headwright
    recipe = settings.recipe
    relatives = variations(recipe, COUNT, amount, seed, not settings.lock_shape, not settings.lock_skin)
    pictures = together([partial(thumbnail, one, _DRAWN, _YAW) for one in relatives])
    close_grid()
    _grids.append(Grid(head.session_uid, [_changes(recipe, one) for one in relatives], bpy.utils.previews.new()))
    for number, picture in enumerate(pictures):
        preview = _grids[0].pictures.new(str(number))
        preview.image_size = (_SIZE, _SIZE)
        preview.image_pixels.foreach_set(cv2.cvtColor(picture[_FACE][::-1], cv2.COLOR_RGB2RGBA).view("<i4").ravel())


def close_grid() -> None:
    while _grids:
        bpy.utils.previews.remove(_grids.pop().pictures)


def _changes(recipe: Recipe, relative: Recipe) -> dict[str, Any]:
    """Only these are applied, so a slider that has moved since the grid was drawn stays."""
    names = (*relative.controls, "shape_code", "skin_code")
    return {name: getattr(relative, name) for name in names if getattr(relative, name) != getattr(recipe, name)}
