"""Mix Heads, and the grid of variations."""

from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..scene import variations
from ..scene.properties import head_of
from .add import add_and_select
from .base import OnEditableHead, OnHead, active_head
from .edit import new_seed

_APART = 0.3  # metres between neighbouring heads


def _share(half: str) -> Any:
    about = f"From the active head's {half} at 0 to the other's at 1"
    return bpy.props.FloatProperty(name=half.title(), description=about, min=0, max=1, default=0.5, subtype="FACTOR")


class HEADWRIGHT_OT_mix_heads(OnHead):
    bl_idname = "headwright.mix_heads"
    bl_label = "Mix Two Heads"
    bl_description = "Add a head between the two selected ones. Set its shape and skin in Adjust Last Operation"
    bl_options = {"REGISTER", "UNDO"}
    edits = False

    shape: _share("shape")  # type: ignore[valid-type]
    skin: _share("skin")  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Any) -> bool:
        if len(_other_heads(context)) != 1 or head_of(context.object) is None:
            cls.poll_message_set("Select two heads")
            return False
        return True

    def run(self, context: Any) -> None:
        from ..inference.mixing import mix

        parents = active_head(context), *_other_heads(context)
        first, second = (one.headwright.recipe for one in parents)
        mixed = add_and_select(context, mix(first, second, self.shape, self.skin))
        mixed.location = max((one.matrix_world.translation for one in parents), key=lambda place: place.x)
        mixed.location.x += _APART * mixed.scale.x


def _other_heads(context: Any) -> list[bpy.types.Object]:
    return list({head_of(obj) for obj in context.selected_objects} - {None, head_of(context.object)})


class HEADWRIGHT_OT_variations(OnEditableHead):
    bl_idname = "headwright.variations"
    bl_label = "Show Variations"
    bl_description = "Show nine relatives of this head. A locked shape or skin stays the same in all of them"
    bl_options: set[str] = set()

    def run(self, context: Any) -> None:
        variations.show_relatives(active_head(context), context.window_manager.headwright_variation, new_seed())


class HEADWRIGHT_OT_pick_variation(OnEditableHead):
    bl_idname = "headwright.pick_variation"
    bl_label = "Pick"
    bl_description = "Make the head this relative. The grid stays, so that you can try another"

    number: bpy.props.IntProperty(min=1, max=variations.COUNT, default=1)  # type: ignore[valid-type]

    def run(self, context: Any) -> None:
        head = active_head(context)
        if not (grid := variations.grid_of(head)):
            raise HeadwrightError("press Show Variations first")
        head.headwright.set(**grid.changes[self.number - 1])


CLASSES = (HEADWRIGHT_OT_mix_heads, HEADWRIGHT_OT_variations, HEADWRIGHT_OT_pick_variation)
