"""Editing the base-color image of any object."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..inference.steps import Progress
from ..inference.texture_edits import TEXTURE_EDITS
from ..scene.texture_properties import has_edit, write_edit
from .base import Reporting
from .stepped import Stepped


class _OnMaterial(Reporting):
    is_started = True

    @classmethod
    def poll(cls, context: Any) -> bool:
        material = context.object and context.object.active_material
        if not material:
            reason = "Select an object that has a material"
        elif material.library or material.override_library:
            reason = f"{material.name!r} is linked from another file; make it local, or edit it there"
        else:
            started = "Its texture is being edited already" if has_edit(material) else "Press Edit Texture first"
            reason = "" if has_edit(material) == cls.is_started else started
        if reason:
            cls.poll_message_set(reason)
        return not reason


class HEADWRIGHT_OT_edit_texture(_OnMaterial, Stepped):
    bl_idname = "headwright.edit_texture"
    bl_label = "Edit Texture"
    bl_description = "Find the face in the active material's base color, and give a copy of that image sliders"
    is_started = False

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..scene.texture_sync import show_full, starting

        material = context.object.active_material
        found = yield from starting(context.object, material)
        write_edit(material.headwright, {name: getattr(self, name) for name in TEXTURE_EDITS})
        show_full(material, final=True)
        self.report({"INFO"}, f"Found the face {found}")


HEADWRIGHT_OT_edit_texture.__annotations__ = {
    name: bpy.props.FloatProperty(name=edit.label, min=edit.low, max=edit.high, options={"SKIP_SAVE"})
    for name, edit in TEXTURE_EDITS.items()
}


class HEADWRIGHT_OT_finish_texture(_OnMaterial):
    bl_idname = "headwright.finish_texture"
    bl_label = "Apply"

    keep: bpy.props.BoolProperty(default=True, options={"SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.keep:
            return "Keep the edited copy as an ordinary packed image. The original's file stays as it is"
        return "Give the material its original image back"

    def run(self, context: Any) -> None:
        from ..scene.texture_sync import stop

        stop(context.object.active_material, self.keep)


class HEADWRIGHT_OT_save_texture(_OnMaterial, Stepped):
    bl_idname = "headwright.save_texture"
    bl_label = "Save Image"
    bl_description = "Write the edited texture, or its edit in steps, at the original's size and bit depth"
    bl_options: set[str] = set()

    filepath: bpy.props.StringProperty(subtype="FILE_PATH")  # type: ignore[valid-type]
    count: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Steps",
        description="Above 1, numbered images from the original to the whole edit",
        min=1,
        max=999,
        default=1,
    )
    force: bpy.props.BoolProperty(name="Replace Files", options={"SKIP_SAVE"})  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> set[str]:
        original = context.object.active_material.headwright.original
        suffix = ".exr" if original.file_format in ("OPEN_EXR", "HDR") else ".png"
        self.filepath = f"{bpy.path.clean_name(Path(original.name).stem)}_edited{suffix}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..inference.texture.saving import check_output, saving
        from ..scene.texture_images import file_of
        from ..scene.texture_sync import exporting, original_pixels

        if not self.filepath:
            raise HeadwrightError("choose a file for the image")
        material, path = context.object.active_material, Path(bpy.path.abspath(self.filepath))
        pixels, steps = original_pixels(material), self.count if self.count > 1 else None
        check_output(
            path, pixels, steps, [file for file in [file_of(material.headwright.original)] if file], self.force
        )
        paths = yield from saving(path, pixels, lambda share: exporting(material, share), steps, None)
        self.report({"INFO"}, f"Saved {path.name if steps is None else f'{len(paths)} images'}")


CLASSES = (HEADWRIGHT_OT_edit_texture, HEADWRIGHT_OT_finish_texture, HEADWRIGHT_OT_save_texture)
