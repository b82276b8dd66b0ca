"""`material.headwright`: the sliders of an edit of the material's own base-color image."""

from typing import Any

import bpy
from bpy import props

from ..inference.controls import CONTROLS, REGIONS
from ..inference.errors import HeadwrightError
from ..inference.texture_edits import TEXTURE_EDITS
from .status import load_failure, note_failure

_quiet: list[None] = []


class HeadwrightTextureEdit(bpy.types.PropertyGroup):
    def __setattr__(self, name: str, value: Any) -> None:
        # Only scripts come this way, and they expect the finished image when the line has run.
        write_edit(self, {name: value})
        if has_edit(self.id_data):
            from .texture_sync import show_full

            show_full(self.id_data, final=True)


def has_edit(material: bpy.types.Material | None) -> bool:
    # Merely reading `material.headwright` would store an empty group on it.
    edit = material.headwright if material is not None and material.is_property_set("headwright") else None
    return bool(edit and edit.original and edit.edited)


def edited_materials() -> list[bpy.types.Material]:
    """Those that are not linked from another file."""
    return [one for one in bpy.data.materials if has_edit(one) and not one.library and not one.override_library]


def write_edit(edit: HeadwrightTextureEdit, values: dict[str, Any]) -> None:
    """Sets properties without the image following them."""
    _quiet.append(None)
    try:
        for name, value in values.items():
            bpy.types.bpy_struct.__setattr__(edit, name, value)
    finally:
        _quiet.pop()


def _moved(edit: HeadwrightTextureEdit, context: Any) -> None:
    if not _quiet and has_edit(edit.id_data):
        try:
            from .texture_sync import show_draft

            show_draft(edit.id_data)
        except (HeadwrightError, ImportError) as error:
            note_failure(edit.id_data, load_failure(error) if isinstance(error, ImportError) else str(error))


def _properties() -> dict[str, Any]:
    declared = {
        "original": props.PointerProperty(type=bpy.types.Image, description="The image that is never changed"),
        "edited": props.PointerProperty(type=bpy.types.Image, description="The copy that shows the edit"),
        "mask": props.StringProperty(description="The painted region, as base64 of a PNG file", update=_moved),
        "region": props.EnumProperty(
            name="Region",
            description="Where the edits show",
            items=[(r, r.title(), "") for r in REGIONS],
            update=_moved,
        ),
        "hair_color": props.FloatProperty(
            name="Hair Color", description=CONTROLS["hair_color"].tooltip, min=0, max=1, update=_moved
        ),
    }
    for name, edit in TEXTURE_EDITS.items():
        wide = {"precision": 0, "step": 100} if edit.high > 1 else {"precision": 2, "step": 3}
        shown = {"name": edit.label, "description": edit.tooltip, "min": edit.low, "max": edit.high}
        declared[name] = props.FloatProperty(update=_moved, **shown, **wide)
    return declared


def register() -> None:
    if not HeadwrightTextureEdit.is_registered:
        HeadwrightTextureEdit.__annotations__ = _properties()
        bpy.utils.register_class(HeadwrightTextureEdit)
        bpy.types.Material.headwright = props.PointerProperty(type=HeadwrightTextureEdit)


def unregister() -> None:
    if HeadwrightTextureEdit.is_registered:
        del bpy.types.Material.headwright
        bpy.utils.unregister_class(HeadwrightTextureEdit)
