"""Buttons that change the active head."""

from typing import Any

import bpy

from ..inference.controls import FEATURES
from ..inference.errors import unknown_name
from ..scene.captures import has_lost_photo, has_photo
from .base import OnHead, active_head


def new_seed() -> int:
    import random

    # Short enough to read in the sidebar, and untouched by a script's `random.seed`.
    return random.SystemRandom().randrange(10**6)


class HEADWRIGHT_OT_randomize(OnHead):
    bl_idname = "headwright.randomize"
    bl_label = "Randomize"
    bl_description = "Draw another person. What is locked stays, as do feature sliders and coloring that you have set"

    def run(self, context: Any) -> None:
        settings = active_head(context).headwright
        recipe = settings.recipe
        changes: dict[str, Any] = {"seed": new_seed()}
        changes |= {name: None for name in ("age", "gender", "ancestry") if not getattr(settings, f"lock_{name}")}
        for half in ("shape", "skin"):
            if getattr(settings, f"lock_{half}"):
                changes |= {name: getattr(recipe, name) for name in (f"{half}_seed", f"{half}_code")}
        if recipe.likeness and not settings.lock_skin:
            from ..inference.photo.edits import estimated_colouring

            changes |= dict.fromkeys(estimated_colouring(recipe))
        settings.set(**changes)


class HEADWRIGHT_OT_reroll(OnHead):
    bl_idname = "headwright.reroll"
    bl_label = "Re-roll"

    half: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Half", items=(("shape", "Shape", ""), ("skin", "Skin", ""))
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Draw another {properties.half} and leave the {'skin' if properties.half == 'shape' else 'shape'}"

    def run(self, context: Any) -> None:
        active_head(context).headwright.set(**{f"{self.half}_seed": new_seed()})


class HEADWRIGHT_OT_reset_features(OnHead):
    bl_idname = "headwright.reset_features"
    bl_label = "Reset Features"

    group: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Group", description="Such as Nose; empty for every group", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Put every {properties.group.lower() or 'feature'} slider back to 0, the person as drawn"

    def run(self, context: Any) -> None:
        names = [control.name for control in FEATURES if self.group.lower() in ("", control.group.lower())]
        if not names:
            raise unknown_name("group", self.group, {control.group: None for control in FEATURES})
        active_head(context).headwright.set(**dict.fromkeys(names, 0.0))


class HEADWRIGHT_OT_restore_parts(OnHead):
    bl_idname = "headwright.restore_parts"
    bl_label = "Restore Deleted Parts"
    bl_description = "Build again the eyes, teeth and other parts that were deleted from this head"

    def run(self, context: Any) -> None:
        from ..scene.sync import restore_parts

        restore_parts(active_head(context))


class HEADWRIGHT_OT_update_head(OnHead):
    bl_idname = "headwright.update_head"
    bl_label = "Update Head"
    bl_description = "Remake this head with the installed model. The person stays, and the skin is painted anew"

    def invoke(self, context: Any, event: Any) -> set[str]:
        from ..inference.recipe import LAST_MODEL

        head, message = active_head(context), "The face will change."
        if has_photo(head):
            message = "The photographed face stays."
        elif head.headwright.model == LAST_MODEL and not has_lost_photo(head):
            message = "The shape stays, and the skin is painted anew to match."
        return context.window_manager.invoke_confirm(self, event, message=message)

    def run(self, context: Any) -> None:
        from ..scene.sync import update_to_this_model

        update_to_this_model(active_head(context))


CLASSES = (
    HEADWRIGHT_OT_randomize,
    HEADWRIGHT_OT_reroll,
    HEADWRIGHT_OT_reset_features,
    HEADWRIGHT_OT_restore_parts,
    HEADWRIGHT_OT_update_head,
)
