"""The parts' materials. All heads share them: a head's own colours are properties of its part objects."""

import bpy
from mathutils import Color

from ..inference.parts.colours import part_colours
from ..inference.portable.looks import FINISHES
from ..inference.recipe import Recipe
from .nodes import PREFIX, new_material
from .part_materials_nodes import build_eye, build_surface, build_tear_lines, set_solid_texture

_KIND = f"{PREFIX}part"  # marks a material as ours, whatever the artist calls it
_MARKS = {"eye": "turning eye"}
_NOT_COLOURS = ("iris_tile", "iris_turn", "pupil", "graying")
# Its name, and its colour in the solid viewport.
_LOOKS = {
    "eye": ("Eye", (0.75, 0.73, 0.7, 1.0)),
    "tear_lines": ("Tear Lines", (0.45, 0.2, 0.18, 0.25)),
    "lashes": ("Lashes", (0.03, 0.022, 0.018, 1.0)),
    "teeth": ("Teeth", (0.75, 0.7, 0.58, 1.0)),
    "gums": ("Gums", (0.58, 0.22, 0.21, 1.0)),
    "tongue": ("Tongue", (0.5, 0.17, 0.17, 1.0)),
}


def dress_part(obj: bpy.types.Object, name: str) -> None:
    """Gives the newly built part `name` its material. `tint_part` then colours it."""
    kind = next(kind for kind in _LOOKS if name.startswith(kind))
    obj.data.materials.append(_material(kind))
    if kind == "tear_lines":
        obj.visible_shadow = False  # it is a shadow itself


def tint_part(obj: bpy.types.Object, name: str, recipe: Recipe) -> None:
    """Sets the recipe's colours on this object alone."""
    changed = False
    if recipe.pupil_size and name.startswith("eye"):
        renew_eye(obj)
    for key, value in part_colours(name, recipe).items():
        stored = value if key in _NOT_COLOURS else Color(value).from_rec709_linear_to_scene_linear()[:]
        if tuple(obj.get(PREFIX + key, ())) != stored:
            obj[PREFIX + key] = stored
            changed = True
    if changed:
        obj.update_tag(refresh={"OBJECT"})


def renew_eye(obj: bpy.types.Object) -> None:
    """The material of release 0.4.0 and before has a fixed pupil, and takes the gaze to be the object's."""
    for slot in obj.material_slots:
        if slot.material and slot.material.get(_KIND) == "eye":
            slot.material = _material("eye")


def _material(kind: str) -> bpy.types.Material:
    ours = (one for one in bpy.data.materials if one.get(_KIND) == _MARKS.get(kind, kind) and not one.library)
    return next(ours, None) or _new_material(kind)


def _new_material(kind: str) -> bpy.types.Material:
    label, solid_colour = _LOOKS[kind]
    material = new_material(f"Headwright {label}")
    material.diffuse_color = solid_colour
    if kind == "eye":
        build_eye(material.node_tree)
        material.roughness = 0.1
    elif kind == "tear_lines":
        build_tear_lines(material.node_tree)
        material.surface_render_method = "BLENDED"
        material.use_backface_culling = True
    else:
        build_surface(material.node_tree, kind, *FINISHES[kind])
    set_solid_texture(material.node_tree, "plain_eye" if kind == "eye" else None)
    material[_KIND] = _MARKS.get(kind, kind)
    return material
