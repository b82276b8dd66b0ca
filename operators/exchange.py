"""Export, and a MakeHuman asset."""

from typing import Any

import bpy
from bpy import props
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..inference.portable.choices import DEFAULT_LOD, FORMATS, LODS
from ..scene.status import sentence
from .base import OnEditableHead, active_head


class HEADWRIGHT_OT_export(OnEditableHead, ExportHelper):
    bl_idname = "headwright.export"
    bl_label = "Export Head"
    bl_options: set[str] = set()
    edits = False

    filter_glob: props.StringProperty(  # type: ignore[valid-type]
        default=";".join(f"*.{kind}" for kind in FORMATS), options={"HIDDEN"}
    )
    format: props.EnumProperty(  # type: ignore[valid-type]
        name="Format", items=[(kind, kind.upper().replace("TARGET", "MakeHuman"), tip) for kind, tip in FORMATS.items()]
    )
    lod: props.EnumProperty(  # type: ignore[valid-type]
        name="Detail", items=[(name, name.title(), tip) for name, tip in LODS.items()], default=DEFAULT_LOD
    )
    animation: props.BoolProperty(  # type: ignore[valid-type]
        name="Animation", description="With the keyframed expressions and poses of the scene's frames", default=True
    )
    force: props.BoolProperty(  # type: ignore[valid-type]
        name="Replace Files", description="Write over files of the same names", options={"SKIP_SAVE"}
    )

    @property
    def filename_ext(self) -> str:
        return f".{self.format}"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return FORMATS[properties.format]

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.filepath = bpy.path.clean_name(active_head(context).name) + self.filename_ext
        return ExportHelper.invoke(self, context, event)

    def run(self, context: Any) -> None:
        from ..scene.portable.writing import export

        is_named = self.filepath.rpartition(".")[2].lower() in FORMATS
        path = self.filepath if is_named else self.filepath + self.filename_ext
        paths = export(active_head(context), path, self.lod, self.animation, self.force)
        self.report(
            {"INFO"}, f"Saved {bpy.path.basename(path)}" + f" and {len(paths) - 1} more files" * (len(paths) > 1)
        )


class HEADWRIGHT_OT_add_asset(OnEditableHead, ImportHelper):
    bl_idname = "headwright.add_asset"
    bl_label = "Add MakeHuman Asset"
    bl_description = (
        "Put hair, a hat or another .mhclo asset on the head. It follows the sliders; delete it as any object"
    )

    filter_glob: props.StringProperty(default="*.mhclo", options={"HIDDEN"})  # type: ignore[valid-type]

    def run(self, context: Any) -> None:
        from ..inference.makehuman.mhclo import read_mhclo
        from ..scene.makehuman_assets import wear

        wearable = read_mhclo(bpy.path.abspath(self.filepath))
        wear(active_head(context), wearable)
        if wearable.missing:
            self.report({"WARNING"}, sentence(wearable.lack))


CLASSES = (HEADWRIGHT_OT_export, HEADWRIGHT_OT_add_asset)
