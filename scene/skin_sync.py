"""Bringing a head's maps to a recipe: a draft of the albedo, or all of them, at the working size or the final one."""

import functools
from collections.abc import Callable, Generator

import bpy

from ..inference import skin
from ..inference.asset import SkinMaps
from ..inference.controls import Stage
from ..inference.errors import HeadwrightError
from ..inference.recipe import Recipe
from ..inference.skin.network import check_body
from ..inference.skin.sweep import Sweep
from ..inference.steps import Progress
from ..preferences import preferred_device
from . import images
from .map_records import WORKING_SIZE, final_size, is_draft, map_name, map_size, maps_of, recipe_text, resolution_of
from .ownership import own_maps
from .paint import painted_over
from .paint_layers import under_layers
from .sliders import from_text

Sizes = Callable[[bpy.types.Image], int]

_sweep = Sweep()


def show_draft(head: bpy.types.Object, recipe: Recipe) -> None:
    check_body(preferred_device())  # or the draft would take the place of maps that cannot be made again
    albedo = _sweep.draft(recipe, functools.partial(skin.draft_albedo, device=preferred_device()))
    for image in _without_paint(_writable([image for image in own_maps(head) if map_name(image) == "albedo"])):
        images.write_draft(image, albedo)


def show_full(head: bpy.types.Object, recipe: Recipe, final: bool) -> None:
    """Maps that are not `final` are made at the working size, unless they are right already.

    The networks run before anything changes, so a failure leaves the head as it was.
    """

    def size_for(image: bpy.types.Image) -> int:
        return final_size(image) if final else WORKING_SIZE if _is_stale(image, recipe) else map_size(image)

    sizes = {size_for(image) for image in _due(maps_of(head), recipe, size_for)}
    if made := {size: skin.skin_maps(recipe, size, preferred_device()) for size in sizes}:
        _write(_without_paint(_due(own_maps(head), recipe, size_for)), made, recipe, size_for)


def finalising(head: bpy.types.Object, recipe: Recipe, size: int) -> Generator[Progress, None, None]:
    """Gives the head maps of `size`, and keeps that as its final size. Only the last step changes anything."""
    if not _writable(maps_of(head)):
        raise HeadwrightError(f"{head.name!r} has none of its own maps left to make; they were replaced or resized")

    def due(maps: list[bpy.types.Image]) -> list[bpy.types.Image]:
        return _writable(maps) if any(map(images.is_earlier, maps)) else _due(maps, recipe, lambda _: size)

    made = {}
    if due(maps_of(head)):
        made[size] = yield from skin.painting(recipe, size, preferred_device())
        yield Progress(1.0, "Packing the maps")
    maps = own_maps(head)
    _write(_without_paint(due(maps)), made, recipe, lambda _: size)
    for image in _writable(maps):
        images.set_final_size(image, size)


def exporting(head: bpy.types.Object, recipe: Recipe) -> Generator[Progress, None, SkinMaps]:
    """The head's maps at its final size with the artist's paint, made anew: packed ones may have losses."""
    made = vars((yield from skin.painting(recipe, resolution_of(head), preferred_device()))).copy()
    generated = _generator()
    for image in _writable(maps_of(head)):
        made[map_name(image)] = painted_over(made[map_name(image)], images.all_paint(image, generated))
    made["albedo"] = under_layers(made["albedo"], head)
    return SkinMaps(**made)


def replace_other_models(head: bpy.types.Object, recipe: Recipe) -> None:
    """As `show_full` for maps of another model, whose newest strokes cannot be told from its skin."""
    made = {size: skin.skin_maps(recipe, size, preferred_device()) for size in set(map(final_size, maps_of(head)))}
    maps = _writable(own_maps(head))
    for image in filter(images.is_edited, maps):
        images.keep_copy(image)
    for image in set(maps_of(head)) - set(maps):  # resized, and their recipe can no longer be read
        images.release(image)
    _write(maps, made, recipe, final_size)


def _is_stale(image: bpy.types.Image, recipe: Recipe) -> bool:
    return is_draft(image) or Stage.SKIN in recipe.stale_since(from_text(recipe_text(image)))


def _due(maps: list[bpy.types.Image], recipe: Recipe, size_for: Sizes) -> list[bpy.types.Image]:
    return _writable([image for image in maps if _is_stale(image, recipe) or map_size(image) != size_for(image)])


def _writable(maps: list[bpy.types.Image]) -> list[bpy.types.Image]:
    return [image for image in maps if not images.is_resized(image)]


def _generator() -> images.Generated:
    return functools.cache(lambda text, size: skin.skin_maps(from_text(text), size, preferred_device()))


def _without_paint(maps: list[bpy.types.Image]) -> list[bpy.types.Image]:
    """`maps`, safe to overwrite: the artist's strokes on them have gone into their paint layers."""
    generated = _generator()
    for image in filter(images.is_edited, maps):
        images.keep_paint(image, generated)
    return maps


def _write(maps: list[bpy.types.Image], made: dict[int, SkinMaps], recipe: Recipe, size_for: Sizes) -> None:
    images.write_maps({image: getattr(made[size_for(image)], map_name(image)) for image in maps}, recipe)
