"""Save Recipe and Load Recipe."""

from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..scene.properties import head_of
from .add import add_and_select
from .base import OnHead, Reporting, active_head


class HEADWRIGHT_OT_save_recipe(OnHead, ExportHelper):
    bl_idname = "headwright.save_recipe"
    bl_label = "Save Recipe"
    bl_description = (
        "Save the sliders and identity as one file, with a photo head's face. Sculpting and paint are not in it"
    )
    bl_options: set[str] = set()
    edits = False
    filename_ext = ".json"

    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def run(self, context: Any) -> None:
        from ..inference.recipe_file import save_recipe

        save_recipe(active_head(context).headwright.recipe, bpy.path.abspath(self.filepath))
        self.report({"INFO"}, f"Saved {bpy.path.basename(self.filepath)}")


class HEADWRIGHT_OT_load_recipe(Reporting, ImportHelper):
    bl_idname = "headwright.load_recipe"
    bl_label = "Load Recipe"
    bl_description = "Make the active head the person in a recipe file, or add that person if no head is active"

    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def run(self, context: Any) -> None:
        from ..inference.recipe_file import load_recipe

        recipe = load_recipe(bpy.path.abspath(self.filepath))
        if head := head_of(context.object):
            head.headwright.recipe = recipe
        else:
            add_and_select(context, recipe)


CLASSES = (HEADWRIGHT_OT_save_recipe, HEADWRIGHT_OT_load_recipe)
