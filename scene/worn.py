"""What a head wears: its hair, brows and beard, glasses and hat.

Each is made again when what it was made from has changed. During a drag, and once the artist has reshaped it, it is
only moved and stretched with the head.
"""

import functools
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..inference.accessories.glasses import glasses
from ..inference.accessories.hats import hat
from ..inference.accessories.pieces import Accessory, Finish
from ..inference.asset import Floats, Strands
from ..inference.hair.facial import facial_hair
from ..inference.hair.scalp import scalp_hair
from ..inference.parts.loops import eye_loops
from ..inference.recipe import Recipe
from ..inference.skull import Skull, scalp_vertices
from ..inference.template import load_template
from . import hair_objects
from .meshes import applied_transform, is_reshaped, new_mesh, own_vertices
from .nodes import new_material, node
from .part_materials import tint_part
from .part_objects import hold_part, release_part

_RECORD = "headwright_worn"
_FINISH = "headwright_finish"
_FACIAL = ("skin_code", "age", "gender", "ancestry", "skin_gender", "graying", "brow_thickness", "brow_darkness")


@dataclass(frozen=True)
class _Kind:
    control: str  # its first choice, or "off", takes it away
    made_from: tuple[str, ...]  # the other values that shape it
    make: Callable[[Recipe, Skull], Strands | Accessory | None]


_KINDS = {
    "hair": _Kind("hair", ("skin_seed", "gender", "hair_recession", "hair_length", "hat"), scalp_hair),
    "facial_hair": _Kind(
        "strands", (*_FACIAL, "skin_seed", "facial_hair", "facial_hair_region", "mask", "photo_detail"), facial_hair
    ),
    "glasses": _Kind("glasses", (), lambda recipe, skull: glasses(recipe.glasses, skull)),
    "hat": _Kind("hat", (), lambda recipe, skull: hat(recipe.hat, skull)),
}
WORN = tuple(_KINDS)


def dress(head: bpy.types.Object, own: dict[str, bpy.types.Object], recipe: Recipe, deleted: set[str]) -> bool:
    """Brings all of it up to date, and says whether an object was added. What the artist has `deleted` stays away."""
    skin = own_vertices(head)
    skull, added = functools.cache(lambda: Skull.of(skin)), False
    for name, kind in _KINDS.items():
        obj, style = own.get(name), getattr(recipe, kind.control)
        is_same_style = name in head.headwright.parts and head.headwright.parts[name].style == style
        if name in deleted:
            if is_same_style:
                continue
            obj = None
        if obj and _is_artists(obj):
            if is_same_style:
                _show_in_place(obj, name, skin)
                continue
            release_part(head, name, keep=True)
            obj = None
        if style in ("none", "off"):
            release_part(head, name, keep=False)
            continue
        source = _source(name, recipe, skin)
        if obj is None or obj[_RECORD]["source"] != source:
            if (made := kind.make(recipe, skull())) is None:
                release_part(head, name, keep=False)
                continue
            added |= obj is None
            obj = _built(head, name, made, obj)
            obj[_RECORD].update({"source": source, "box": _box(name, skin).ravel().tolist()})
            head.headwright.parts[name].style = style
            if isinstance(made, Strands):
                tint_part(obj, name, recipe)
        _show_in_place(obj, name, skin)
    return added


def follow_draft(own: dict[str, bpy.types.Object], skin: Floats | None) -> None:
    """`skin` is the new shape, if that has changed."""
    for name in own.keys() & _KINDS.keys():
        obj = own[name]
        if name == "facial_hair":
            # Following the skin costs more than a whole tick, and the painted hair under it looks the same.
            if not obj.hide_viewport:
                obj.hide_viewport = obj[_RECORD]["hidden"] = True
        elif skin is not None:
            _stretch(obj, name, skin)


def finish_material(finish: Finish) -> bpy.types.Material:
    if found := next((one for one in bpy.data.materials if one.get(_FINISH) == finish.name and not one.library), None):
        return found
    material = new_material(f"Headwright {finish.name}")
    material[_FINISH], material.diffuse_color = finish.name, (*finish.colour, finish.opacity)
    values = {"Base Color": (*finish.colour, 1), "Roughness": finish.roughness, "Metallic": finish.metallic}
    values |= {"Alpha": finish.opacity, "Sheen Weight": finish.sheen}
    surface = node(material.node_tree, "BsdfPrincipled", values | {"Specular IOR Level": 0.15 if finish.sheen else 0.5})
    node(material.node_tree, "OutputMaterial", {0: surface.outputs[0]})
    material.surface_render_method = "BLENDED" if finish.opacity < 1 else "DITHERED"
    return material


def _built(
    head: bpy.types.Object, name: str, made: Strands | Accessory, obj: bpy.types.Object | None
) -> bpy.types.Object:
    label = f"{head.name} {name.replace('_', ' ').title()}"
    old: Any = obj and obj.data
    if isinstance(made, Strands):
        data = hair_objects.new_curves(label, made)
        data.surface, data.surface_uv_map = head, head.data.uv_layers[0].name if head.data.uv_layers else ""
        materials = [hair_objects.hair_material()]
    else:
        data, materials = new_mesh(label, made.vertices, made.topology), list(map(finish_material, made.finishes))
        data.polygons.foreach_set("material_index", made.finish_of)
    is_artists = (
        old and len(old.materials) == len(materials) and any(one and _FINISH not in one for one in old.materials)
    )
    for material in old.materials if is_artists else materials:
        data.materials.append(material)
    if obj:
        obj.data = data
        if not old.users:
            bpy.data.batch_remove([old])
        data.name = label
        return obj
    obj = bpy.data.objects.new(label, data)
    obj[_RECORD] = {}
    hold_part(head, name, obj)
    obj.matrix_parent_inverse = Matrix(applied_transform(head.data).tolist())
    if isinstance(made, Strands):
        hair_objects.draw_at_true_width(head)
    if name == "facial_hair":
        head.add_rest_position_attribute = True
        hair_objects.follow_the_skin(obj)
    return obj


def _is_artists(obj: bpy.types.Object) -> bool:
    return hair_objects.is_groomed(obj.data) if obj.type == "CURVES" else is_reshaped(obj.data)


def _show_in_place(obj: bpy.types.Object, name: str, skin: Floats) -> None:
    _stretch(obj, name, skin)
    if obj[_RECORD].get("hidden"):
        obj.hide_viewport = obj[_RECORD]["hidden"] = False


def _stretch(obj: bpy.types.Object, name: str, skin: Floats) -> None:
    (low, high), (was_low, was_high) = _box(name, skin), np.reshape(obj[_RECORD]["box"], (2, 3))
    scale = (high - low) / (was_high - was_low)
    if name == "glasses":
        scale[1:] = 1
    shift = (low + high - scale * (was_low + was_high)) / 2
    if max(map(abs, (*(scale - obj.delta_scale), *(shift - obj.delta_location)))) > 1e-6:
        obj.delta_scale, obj.delta_location = scale, shift


def _box(name: str, skin: Floats) -> Floats:
    points = skin.take(_holding(name), axis=0).T.copy()
    return np.array([points.min(1), points.max(1)])


@functools.cache
def _holding(name: str) -> np.ndarray:
    """The vertices that it goes with."""
    return scalp_vertices() if name in ("hair", "hat") else eye_loops().outside[:, -1].ravel()


def _source(name: str, recipe: Recipe, skin: Floats) -> str:
    kind = _KINDS[name]
    values = [getattr(recipe, one) for one in (kind.control, *kind.made_from)]
    photo = recipe.likeness.capture.digest if recipe.likeness and name == "facial_hair" else ""
    # Scalp hair and hats do not feel a change of the nose.
    points = skin[load_template().mean[:, 1] > -0.085] if name in ("hair", "hat") else skin
    described = repr([*map(str, values), photo]).encode() + np.rint(points * 2e4).astype(np.int32).tobytes()
    return f"{zlib.crc32(described):08x}"
