"""Keeping a head's mesh, parts and maps in step with its sliders."""

from collections.abc import Callable, Iterator

import bpy

from ..inference.asset import Geometry
from ..inference.controls import Stage
from ..inference.errors import HeadwrightError, quoted
from ..inference.parts import part_topologies
from ..inference.pipeline import geometry
from ..inference.recipe import Recipe
from ..inference.rig import BALLS
from ..inference.skin import checked_resolution
from ..inference.steps import Progress
from ..inference.template import load_template
from . import images, map_records, outfit, skin_sync, timer
from .meshes import has_topology, move_vertices
from .part_materials import renew_eye, tint_part
from .part_objects import add_part, parts_of, release_part, show_parts
from .properties import deleted_parts, require_head
from .shape_keys import active_keys
from .sliders import (
    built_recipe,
    knows_every_control,
    recipe_for_this_model,
    slider_recipe,
    store_feature,
    store_recipe,
    with_feature,
)
from .status import check_writable, is_editing, note_failure


def apply_recipe(head: bpy.types.Object, recipe: Recipe, draft: bool = False) -> None:
    """Makes `head` the person in `recipe`, or raises and changes nothing.

    With `draft`, a changed skin gets a quick albedo now and its full maps when the sliders rest.
    """
    if not isinstance(recipe, Recipe):
        raise HeadwrightError(f"a Recipe is needed, not {quoted(recipe)}")
    _apply(head, recipe, draft, store_recipe)


def _apply(
    head: bpy.types.Object, recipe: Recipe, draft: bool, store: Callable[[bpy.types.Object, Recipe], None]
) -> None:
    stale = recipe.stale_since(built_recipe(head))
    check_writable(head)
    parts = parts_of(head)
    if Stage.SHAPE in stale:
        _check_topology(head, parts)
    if not draft:
        skin_sync.show_full(head, recipe, final=not is_editing())
    elif Stage.SKIN in stale:
        skin_sync.show_draft(head, recipe)
    store(head, recipe)
    _update_objects(head, parts, recipe, stale, draft)
    if draft and stale:
        timer.finish_soon()


def apply_sliders(head: bpy.types.Object, draft: bool = False, feature: str = "") -> None:
    """Makes `head` what its sliders say. If it cannot be done, they go back to what the head is.

    `feature` names the slider that has moved, if it is one of the features.
    """
    try:
        if feature and knows_every_control(head):
            _apply(head, with_feature(head, feature), draft, store_feature)
        else:
            _apply(head, slider_recipe(head), draft, store_recipe)
    except HeadwrightError:
        store_recipe(head, built_recipe(head))
        raise


def follow_drag(head: bpy.types.Object, feature: str = "") -> None:
    """A slider's callback has nobody to raise to, so the panel shows the cause of a failure."""
    try:
        apply_sliders(head, draft=True, feature=feature)
    except HeadwrightError as error:
        note_failure(head, str(error))


def catch_up(head: bpy.types.Object, draft: bool = False) -> None:
    """Follows sliders that have moved without a word, as animated ones do. Unless `draft`, the maps end up full."""
    try:
        recipe = slider_recipe(head)
        if recipe != built_recipe(head):
            apply_recipe(head, recipe, draft)
        elif not draft:
            # In any mode: the artist may have left Object Mode since the drag.
            skin_sync.show_full(head, recipe, final=not is_editing())
            _finish_outfit(head, recipe)
    except HeadwrightError as error:
        note_failure(head, str(error))


def finalising(head: bpy.types.Object, resolution: int) -> Iterator[Progress]:
    """Makes maps of `resolution` texels, which renders and saved files then keep to. It can be stopped at any step."""
    require_head(head)
    check_writable(head)
    return skin_sync.finalising(head, built_recipe(head), checked_resolution(resolution))


def update_to_this_model(head: bpy.types.Object) -> None:
    """Remakes a head of another model from its sliders. Sculpting, shape keys and nodes stay."""
    require_head(head)
    check_writable(head)
    recipe, parts = recipe_for_this_model(head), parts_of(head)
    _check_topology(head, parts)
    skin_sync.replace_other_models(head, recipe)
    store_recipe(head, recipe)
    _update_objects(head, parts, recipe, Stage.ALL, draft=False)


def restore_parts(head: bpy.types.Object) -> None:
    """Builds again the parts that were deleted."""
    recipe = built_recipe(head)
    check_writable(head)
    shape = geometry(recipe)
    show_parts(head)
    for name in deleted_parts(head):
        if name in shape.parts:
            add_part(head, name, shape.parts[name], part_topologies()[name], recipe)
        elif name != outfit.RIG:
            release_part(head, name, keep=False)
    if outfit.RIG in head.headwright.parts:
        outfit.add_controls(head, shape, recipe)
    outfit.refresh(head, recipe, shape)


def add_controls(head: bpy.types.Object) -> None:
    """Gives a head of an earlier release its shape keys and rig."""
    recipe, parts = built_recipe(head), parts_of(head)
    check_writable(head)
    _check_topology(head, parts)
    for name in BALLS.values():
        if name in parts:
            renew_eye(parts[name])
    outfit.add_controls(head, geometry(recipe), recipe)


def _finish_outfit(head: bpy.types.Object, recipe: Recipe, shape: Geometry | None = None) -> None:
    if not outfit.refresh(head, recipe, shape):
        timer.finish_soon()  # in another mode its meshes are not ours to change


def after_undo(head: bpy.types.Object) -> None:
    note_failure(head, "")
    for image in map_records.maps_of(head):
        images.after_undo(image)


def _check_topology(head: bpy.types.Object, parts: dict[str, bpy.types.Object]) -> None:
    topologies = part_topologies()
    meshes = [
        (head, load_template().topology),
        *((obj, topologies[name]) for name, obj in parts.items() if name in topologies),
    ]
    for obj, topology in meshes:
        if not has_topology(obj.data, topology):
            raise HeadwrightError(
                f"the shape cannot change, because vertices or faces of {obj.name!r} were added, removed or reordered;"
                " undo that, or make the change with a modifier"
            )


def _update_objects(
    head: bpy.types.Object, parts: dict[str, bpy.types.Object], recipe: Recipe, stale: Stage, draft: bool
) -> None:
    shape = geometry(recipe) if Stage.SHAPE in stale else None
    if shape:
        active = active_keys(head)
        move_vertices(head, shape.skin, active)
        for name in parts.keys() & shape.parts.keys():
            move_vertices(parts[name], shape.parts[name], active)
    if Stage.PARTS in stale:
        for name in parts.keys() & {*part_topologies(), "hair", "facial_hair"}:
            tint_part(parts[name], name, recipe)
    note_failure(head, "")
    if not draft:
        _finish_outfit(head, recipe, shape)
    elif stale:
        outfit.follow_draft(head, parts, shape)
