"""Finalise, Save Maps, and the choice between bump and displacement."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..inference.map_choices import EXTRAS, MapChoices
from ..inference.steps import Progress
from ..scene.relief import set_relief
from .base import OnEditableHead, OnHead, active_head
from .stepped import Stepped

SIZES = {"1024": "1K", "2048": "2K", "4096": "4K"}
_RELIEFS = {
    "bump": "Shade the relief with the normal map. Quick, and the outline stays smooth",
    "displacement": "Move the surface by the displacement map, so that folds change the outline and cast shadows",
}


class HEADWRIGHT_OT_finalise(OnEditableHead, Stepped):
    bl_idname = "headwright.finalise"
    bl_label = "Finalise"

    resolution: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Resolution", items=[(size, label, "") for size, label in SIZES.items()], default="4096"
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.resolution == "1024":
            return "Go back to 1K maps, also for rendering and saving"
        label = SIZES[properties.resolution]
        return f"Make {label} maps with pores and single hairs. Later edits show at 1K, and render and save at {label}"

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..scene.sync import finalising

        return finalising(active_head(context), int(self.resolution))


class HEADWRIGHT_OT_save_maps(OnEditableHead, Stepped):
    bl_idname = "headwright.save_maps"
    bl_label = "Save Maps"
    bl_description = "Write the skin's maps to a folder without losses, at the head's final size and with your paint"
    bl_options: set[str] = set()
    edits = False

    directory: bpy.props.StringProperty(subtype="DIR_PATH")  # type: ignore[valid-type]
    normal: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Normals",
        items=(
            ("opengl", "OpenGL", "Green points up: Blender, Unity"),
            ("directx", "DirectX", "Green points down: Unreal"),
        ),
    )
    displacement: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Displacement",
        items=(
            ("png", "PNG", "16 bits over 2 mm, with the surface at mid-gray"),
            ("exr", "EXR", "Meters above the surface"),
        ),
    )
    cavity: bpy.props.BoolProperty(name="Cavity", description="Dark in pores and creases")  # type: ignore[valid-type]
    subsurface: bpy.props.BoolProperty(name="Subsurface", description="How far light scatters")  # type: ignore[valid-type]
    masks: bpy.props.BoolProperty(name="Region Masks", description="Lips, ears, T-zone and more")  # type: ignore[valid-type]
    force: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Replace Files", description="Write over maps that are in the folder already", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..inference.files import write_all
        from ..inference.map_files import check_free, map_files
        from ..scene.skin_sync import exporting

        if not self.directory:
            raise HeadwrightError("choose a folder for the maps")
        head, folder = active_head(context), Path(bpy.path.abspath(self.directory))
        choices = MapChoices.of([name for name in EXTRAS if getattr(self, name)], self.normal, self.displacement)
        if not self.force:
            check_free(folder, choices)
        recipe = head.headwright.recipe
        maps = yield from exporting(head, recipe)
        yield Progress(1.0, "Writing the maps")
        paths = write_all(folder, map_files(recipe, maps, choices))
        self.report({"INFO"}, f"Saved {len(paths)} maps of {len(maps.albedo)} pixels")


class HEADWRIGHT_OT_relief(OnHead):
    bl_idname = "headwright.relief"
    bl_label = "Relief"

    method: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Method", items=[(name, name.title(), tooltip) for name, tooltip in _RELIEFS.items()]
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return _RELIEFS[properties.method]

    def run(self, context: Any) -> None:
        set_relief(active_head(context), self.method)


CLASSES = (HEADWRIGHT_OT_finalise, HEADWRIGHT_OT_save_maps, HEADWRIGHT_OT_relief)
