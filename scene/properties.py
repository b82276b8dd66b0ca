"""`object.headwright`: a property for each control, and what makes an object a head.

This module loads when the add-on is enabled, so it imports the heavy ones only on first use.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ..inference.controls import ANCESTRIES, CONTROLS, FEATURES, Control, Kind
from ..inference.errors import HeadwrightError, unknown_name
from . import expression
from .map_records import resolution_of
from .relief import relief_of, set_relief
from .status import check_writable, load_failure, note_failure

if TYPE_CHECKING:
    from ..inference.recipe import Recipe

SHARES = {name: f"ancestry_{name}" for name in ANCESTRIES}
FOLLOWS = {name: f"follow_{name}" for name, control in CONTROLS.items() if control.follows}
LOCKS = {name: f"lock_{name}" for name in ("age", "gender", "ancestry", "shape", "skin")}
ASSET = "asset_"  # and a number: the name under which a head holds a MakeHuman asset
PHOTO_NUMBER = "headwright_photo"  # on a camera: which of its parent's photos it matches, from 1
_quiet: list[None] = []


class HeadwrightPart(bpy.types.PropertyGroup):
    """A head's hold on one of its parts. It survives renaming, and brings the part along on Append."""


class HeadwrightSettings(bpy.types.PropertyGroup):
    def __setattr__(self, name: str, value: Any) -> None:
        # Only scripts come this way. Blender would clamp a bad value and swallow an error in `update`.
        if name in CONTROLS:
            self.set(**{name: value})
        elif name in SHARES.values() or name in FOLLOWS.values():
            from .sync import apply_sliders

            write(self, {name: value})
            apply_sliders(self.id_data)
        elif name in self.bl_rna.properties or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            raise unknown_name("control", name, CONTROLS)

    def set(self, **controls: Any) -> None:
        """Changes several controls at the cost of one. Values are those that `Recipe` takes."""
        self.recipe = self.recipe.replace(**controls)

    @property
    def recipe(self) -> Recipe:
        from .sliders import slider_recipe

        return slider_recipe(self.id_data)

    @recipe.setter
    def recipe(self, recipe: Recipe) -> None:
        from .sync import apply_recipe

        apply_recipe(self.id_data, recipe)

    @property
    def resolution(self) -> int:
        """The maps' final size. Setting it is what Finalise does."""
        return resolution_of(self.id_data)

    @resolution.setter
    def resolution(self, resolution: int) -> None:
        from .sync import finalising

        for _ in finalising(self.id_data, resolution):
            pass

    @property
    def relief(self) -> str:
        return relief_of(self.id_data)

    @relief.setter
    def relief(self, relief: str) -> None:
        check_writable(self.id_data)
        set_relief(self.id_data, relief)

    @property
    def ancestry(self) -> Mapping[str, float]:
        return self.recipe.ancestry


def is_head(obj: bpy.types.Object | None) -> bool:
    # Merely reading `obj.headwright` would store an empty group on every object in the file.
    return obj is not None and obj.is_property_set("headwright") and obj.type == "MESH" and bool(obj.headwright.model)


def head_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The head that `obj` is or belongs to."""
    while obj is not None and not is_head(obj):
        obj = obj.parent
    return obj


def all_heads() -> list[bpy.types.Object]:
    return [obj for obj in bpy.data.objects if is_head(obj)]


def deleted_parts(head: bpy.types.Object) -> list[str]:
    holds = (hold for hold in head.headwright.parts if not hold.name.startswith(ASSET))
    return [hold.name for hold in holds if hold.object is None or not hold.object.users_collection]


def photo_cameras(head: bpy.types.Object) -> dict[int, bpy.types.Object]:
    """By the number of their photo."""
    matched = [child for child in head.children if child.type == "CAMERA" and PHOTO_NUMBER in child]
    # Of a camera and the artist's copy of it, the original comes first by name.
    return {camera[PHOTO_NUMBER]: camera for camera in reversed(matched) if camera.users_collection}


def require_head(obj: bpy.types.Object) -> None:
    if not is_head(obj):
        raise HeadwrightError(f"{obj.name!r} is not a Headwright head")


def write(settings: HeadwrightSettings, values: Mapping[str, Any]) -> None:
    """Sets properties without the head following them."""
    _quiet.append(None)
    try:
        for name, value in values.items():
            bpy.types.bpy_struct.__setattr__(settings, name, value)
    finally:
        _quiet.pop()


def _moved(settings: HeadwrightSettings, feature: str = "") -> None:
    if not _quiet and is_head(settings.id_data):
        try:
            from .sync import follow_drag

            follow_drag(settings.id_data, feature)  # a photo's layer loads more libraries
        except ImportError as error:
            note_failure(settings.id_data, load_failure(error))


def _update(feature: str = "") -> Callable[[HeadwrightSettings, Any], None]:
    return lambda settings, context: _moved(settings, feature)


def control_properties(control: Control, **keywords: Any) -> dict[str, Any]:
    # The Graph Editor and the undo history show this name without the panel's heading.
    shown = {"name": control.name.replace("_", " ").title(), "description": control.tooltip, **keywords}
    if control.kind is Kind.SEED:
        return {control.name: props.IntProperty(min=int(control.low), max=int(control.high), **shown)}
    if control.kind is Kind.MIX:
        shown["description"] = f"{control.tooltip}. Shares are relative: they need not add up to 1"
        return {
            share: props.FloatProperty(min=0.0, max=1.0, **shown | {"name": name.replace("_", " ").title()})
            for name, share in SHARES.items()
        }
    if control.kind is Kind.CHOICE:
        items = [(choice, choice.replace("_", " ").title(), "") for choice in control.choices]
        return {control.name: props.EnumProperty(items=items, **shown)}
    wide = control.high - control.low > 20
    number = {"min": control.low, "max": control.high, "precision": 0 if wide else 2}
    number["default"] = max(control.low, control.default)
    return {control.name: props.FloatProperty(step=100 if wide else 3, **number, **shown)}


def _settings_properties() -> dict[str, Any]:
    declared = {
        "model": props.StringProperty(description="The model that made this head; empty on other objects"),
        "recipe_json": props.StringProperty(description="The recipe that the mesh was made from"),
        "part": props.StringProperty(description="Which part of a head this object is"),
        "parts": props.CollectionProperty(type=HeadwrightPart),
        "expression": props.PointerProperty(type=expression.HeadwrightExpression),
        "capture": props.PointerProperty(type=bpy.types.NodeTree, description="Holds what photos gave this head"),
        "pins_json": props.StringProperty(description="The moved landmarks, where they have changed since the fit"),
        "adjusting": props.BoolProperty(description="Whether the photos' landmarks can be dragged", options=set()),
    }
    for control in CONTROLS.values():
        declared |= control_properties(control, update=_update(control.name if control in FEATURES else ""))
    for name, follow in FOLLOWS.items():
        declared[follow] = props.BoolProperty(
            name=f"{CONTROLS[name].label} Follows the Person",
            description="Let age, gender, ancestry and the skin seed decide this. Moving the slider turns that off",
            options=set(),
            update=_update(),
        )
    for name, lock in LOCKS.items():
        kept = f"{name} seed" if name in ("shape", "skin") else name
        declared[lock] = props.BoolProperty(
            name=f"Lock {name.title()}", description=f"Keep the {kept} when randomizing", options=set()
        )
    return declared


def register() -> None:
    if HeadwrightSettings.is_registered:
        return
    HeadwrightPart.__annotations__ = {
        "object": props.PointerProperty(type=bpy.types.Object),
        "style": props.StringProperty(),
    }
    expression.register()
    HeadwrightSettings.__annotations__ = _settings_properties()
    bpy.utils.register_class(HeadwrightPart)
    bpy.utils.register_class(HeadwrightSettings)
    bpy.types.Object.headwright = props.PointerProperty(type=HeadwrightSettings)


def unregister() -> None:
    if HeadwrightSettings.is_registered:
        del bpy.types.Object.headwright
        bpy.utils.unregister_class(HeadwrightSettings)
        bpy.utils.unregister_class(HeadwrightPart)
        bpy.utils.unregister_class(expression.HeadwrightExpression)
