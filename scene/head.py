"""A new head in the current scene."""

import bpy

from .. import register
from ..inference.asset import Asset, Geometry
from ..inference.errors import HeadwrightError, quoted
from ..inference.parts import part_topologies
from ..inference.pipeline import generate, geometry
from ..inference.recipe import Recipe
from ..inference.skin import draft_albedo
from ..inference.skin.network import check_body
from ..inference.template import load_template
from ..preferences import preferred_device
from . import outfit, timer
from .images import new_drafts, new_maps
from .map_records import WORKING_SIZE
from .meshes import new_mesh
from .part_objects import add_part
from .relief import RENDER_LEVELS, checked_relief, set_relief
from .skin_material import new_skin_material
from .sliders import store_recipe
from .status import is_editing


def add_head(
    recipe: Recipe | None = None,
    asset: Asset | None = None,
    device: str | None = None,
    resolution: int = 1024,
    relief: str = "bump",
) -> bpy.types.Object:
    """Adds a head at the 3D cursor, at real size, and returns its skin. The parts are its children.

    `asset` is the result of `generate(recipe)`, for callers that have it already. Without `device`,
    the one in the preferences is used.
    """
    recipe = Recipe() if recipe is None else recipe
    if not isinstance(recipe, Recipe):
        raise HeadwrightError(f"add_head needs a Recipe, not {quoted(recipe)}")
    if asset is not None and asset.recipe != recipe:
        raise HeadwrightError("the asset was generated from another recipe")
    checked_relief(relief)
    register()
    collection = _visible_collection()
    device = device or preferred_device()
    # After a button, the head shows at once; its maps, keys, rig and hair follow as they do after a drag.
    is_draft = is_editing() and asset is None and resolution == WORKING_SIZE
    if is_draft:
        check_body(device)
        shape, albedo = geometry(recipe), draft_albedo(recipe, device)
    else:
        asset = asset or generate(recipe, resolution, device)
        shape = Geometry(asset.vertices, {name: part.vertices for name, part in asset.parts.items()})

    head = bpy.data.objects.new("Head", new_mesh("Head", shape.skin, load_template().topology))
    maps = new_maps(head.name, asset, recipe) if asset else new_drafts(head.name, albedo, recipe)
    head.data.materials.append(new_skin_material(f"{head.name} Skin", maps))
    subdivision = head.modifiers.new("Subdivision", "SUBSURF")
    subdivision.show_viewport, subdivision.render_levels = False, RENDER_LEVELS["bump"]
    store_recipe(head, recipe)
    if relief != "bump":
        set_relief(head, relief)

    scene = bpy.context.scene
    head.location = scene.cursor.location
    if scene.unit_settings.system != "NONE":
        head.scale = (1 / scene.unit_settings.scale_length,) * 3
    collection.objects.link(head)
    for name, topology in part_topologies().items():
        add_part(head, name, shape.parts[name], topology, recipe)
    head[outfit.WANTS_CONTROLS] = True
    if is_draft:
        timer.finish_soon()
    else:
        outfit.refresh(head, recipe, shape)
    bpy.context.view_layer.update()  # so that a script can read matrix_world and dimensions
    return head


def _visible_collection() -> bpy.types.Collection:
    """The active collection, or the scene's own where a head would not show in it or cannot be put there."""
    scene, active = bpy.context.scene, bpy.context.view_layer.active_layer_collection
    if not scene.is_editable:
        raise HeadwrightError(f"the scene {scene.name!r} is linked from another file; add the head to a local one")
    collection = active.collection
    usable = active.is_visible and collection.is_editable and not collection.override_library
    return collection if usable and not (collection.hide_render or collection.hide_select) else scene.collection
