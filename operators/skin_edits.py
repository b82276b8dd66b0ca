"""The buttons of Skin Edits: the painted mask, steps as images, and the artist's layers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..inference.controls import CONTROLS, EDITS, HOLDS, STEPS
from ..inference.errors import HeadwrightError
from ..inference.steps import Progress
from ..scene import paint_layers
from ..scene.mask_records import canvas_of
from ..scene.properties import head_of
from ..scene.status import is_linked, needs_update, sentence
from ..scene.texture_properties import has_edit
from .base import OnEditableHead, Reporting, active_head, viewport
from .stepped import Stepped

_SWEPT = [CONTROLS["age"], CONTROLS["gender"], *EDITS]


class HEADWRIGHT_OT_reset_edits(OnEditableHead):
    bl_idname = "headwright.reset_edits"
    bl_label = "Reset"
    bl_description = "Put the skin's edits back to 0, and every region to All. Facial hair, freckles and the mask stay"

    def run(self, context: Any) -> None:
        active_head(context).headwright.set(**{one.name: one.initial for one in (*STEPS, *HOLDS.values())})


class HEADWRIGHT_OT_paint_mask(Reporting):
    bl_idname = "headwright.paint_mask"
    bl_label = "Paint Mask"
    bl_description = "Paint in white where the edits whose region is Mask shall show. Black takes it away again"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj, head = context.object, head_of(context.object)
        is_own = head and not is_linked(head) and not needs_update(head)
        if not is_own and not (obj and has_edit(obj.active_material) and not obj.active_material.library):
            cls.poll_message_set("Select a head, or an object whose texture is being edited")
            return False
        return True

    def run(self, context: Any) -> None:
        from ..scene.masks import start_painting

        if not has_edit(context.object.active_material):
            context.view_layer.objects.active = active_head(context)
        start_painting(context.object, viewport(context))


class HEADWRIGHT_OT_finish_mask(Reporting):
    bl_idname = "headwright.finish_mask"
    bl_label = "Use Mask"

    keep: bpy.props.BoolProperty(default=True, options={"SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Stop painting, and " + ("use the mask" if properties.keep else "keep the mask as it was before")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return canvas_of(context.object) is not None

    def run(self, context: Any) -> None:
        from ..scene.masks import stop_painting

        stop_painting(context.object, viewport(context), self.keep)


def _take_range(operator: Any, context: Any) -> None:
    if control := CONTROLS.get(operator.slider):
        operator.start, operator.end = (-20, 20) if control.name == "skin_age" else (control.low, control.high)


class HEADWRIGHT_OT_export_steps(OnEditableHead, Stepped):
    bl_idname = "headwright.export_steps"
    bl_label = "Export Steps"
    bl_description = "Write an edit in even steps, as numbered maps at the head's final size and with your paint"
    bl_options: set[str] = set()
    edits = False

    directory: bpy.props.StringProperty(subtype="DIR_PATH")  # type: ignore[valid-type]
    count: bpy.props.IntProperty(name="Steps", min=2, max=999, default=5)  # type: ignore[valid-type]
    slider: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Slider",
        items=[
            ("edits", "All Skin Edits", "From 0 to where the sliders are now"),
            *((control.name, control.name.replace("_", " ").title(), control.tooltip) for control in _SWEPT),
        ],
        update=_take_range,
    )
    start: bpy.props.FloatProperty(name="From")  # type: ignore[valid-type]
    end: bpy.props.FloatProperty(name="To", default=1.0)  # type: ignore[valid-type]
    all_maps: bpy.props.BoolProperty(name="All Five Maps", description="Or the albedo alone")  # type: ignore[valid-type]
    force: bpy.props.BoolProperty(name="Replace Files", options={"SKIP_SAVE"})  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        for name in ("count", "slider", *(() if self.slider == "edits" else ("start", "end")), "all_maps", "force"):
            self.layout.prop(self, name)

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..inference.map_choices import MAP_NAMES
        from ..inference.png import encode_png
        from ..inference.sequences import Files, writing_steps
        from ..scene.skin_sync import exporting

        if not self.directory:
            raise HeadwrightError("choose a folder for the steps")
        head, names = active_head(context), MAP_NAMES if self.all_maps else ("albedo",)
        recipes, folder = self._recipes(head.headwright.recipe), Path(bpy.path.abspath(self.directory))

        def files_for(number: int) -> Files:
            maps = yield from exporting(head, recipes[number])
            return [encode_png(getattr(maps, name)) for name in names]

        paths = yield from writing_steps(folder, [f"{name}.png" for name in names], self.count, files_for, self.force)
        self.report({"INFO"}, f"Saved {len(paths)} images")

    def _recipes(self, recipe: Any) -> list[Any]:
        from ..inference.sequences import in_steps

        if self.slider != "edits":
            given, control = self.properties.is_property_set, CONTROLS[self.slider]
            start = round(self.start, 5) if given("start") else control.low
            end = round(self.end, 5) if given("end") else control.high
            return in_steps(recipe.replace(**{self.slider: start}), self.count, **{self.slider: end})
        own = recipe.likeness.anchor if recipe.likeness_of("skin_seed") else None
        moved = {e.name: getattr(own, e.name) if own else 0.0 for e in EDITS if e.name not in recipe.following}
        if all(getattr(recipe, name) == value for name, value in moved.items()):
            raise HeadwrightError("every skin edit is at 0; move one, or choose a slider")
        return in_steps(recipe.replace(**moved), self.count, **{name: getattr(recipe, name) for name in moved})


class HEADWRIGHT_OT_add_layer(OnEditableHead):
    bl_idname = "headwright.add_layer"
    bl_label = "Add Layer"

    blend: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Blend",
        items=(("paint", "Paint", "Covers the skin, as make-up does"), ("ink", "Ink", "Stains it, as a tattoo does")),
    )
    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})  # type: ignore[valid-type]
    from_file: bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})  # type: ignore[valid-type]
    filter_image: bpy.props.BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]
    filter_folder: bpy.props.BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.from_file:
            return "Lay an image in the head's UV layout over the skin. It stays on top through every edit"
        kind = "make-up or paint" if properties.blend == "paint" else "a tattoo"
        return sentence(f"add a clear layer for {kind}, for Texture Paint. It stays on top through every edit")

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not self.from_file:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        paint_layers.add_layer(active_head(context), self.blend, self.filepath)


class HEADWRIGHT_OT_remove_layer(OnEditableHead):
    bl_idname = "headwright.remove_layer"
    bl_label = "Remove Layer"
    bl_description = "Take this layer off the skin"

    number: bpy.props.IntProperty(description="Counted from 1, the lowest", min=1, default=1)  # type: ignore[valid-type]

    def run(self, context: Any) -> None:
        paint_layers.remove_layer(active_head(context), self.number - 1)


CLASSES = (
    HEADWRIGHT_OT_reset_edits,
    HEADWRIGHT_OT_paint_mask,
    HEADWRIGHT_OT_finish_mask,
    HEADWRIGHT_OT_export_steps,
    HEADWRIGHT_OT_add_layer,
    HEADWRIGHT_OT_remove_layer,
)
