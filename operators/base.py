"""What the operators share: errors as reports, and the reason for a grey button."""

from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..scene.captures import has_photo
from ..scene.properties import head_of
from ..scene.status import editing, load_failure, needs_update, read_only_reason, sentence


class Reporting(bpy.types.Operator):
    """Subclasses put their work in `run`."""

    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            with editing(self.options.is_invoke):  # a button, not a script
                self.run(context)
        except (HeadwrightError, ImportError) as error:
            return self.fail(error)
        return {"FINISHED"}

    def fail(self, error: Exception) -> set[str]:
        self.report({"ERROR"}, sentence(load_failure(error) if isinstance(error, ImportError) else str(error)))
        return {"CANCELLED"}


class OnHead(Reporting):
    """For the active head, or the head of the active part."""

    edits = True

    @classmethod
    def poll(cls, context: Any) -> bool:
        head = head_of(context.object)
        reason = "select a head" if head is None else cls.objection(head)
        if reason:
            cls.poll_message_set(sentence(reason))
        return not reason

    @classmethod
    def objection(cls, head: bpy.types.Object) -> str:
        return read_only_reason(head) if cls.edits else ""


class OnEditableHead(OnHead):
    @classmethod
    def objection(cls, head: bpy.types.Object) -> str:
        return super().objection(head) or ("press Update Head first" if needs_update(head) else "")


class OnPhotoHead(OnHead):
    @classmethod
    def objection(cls, head: bpy.types.Object) -> str:
        if not has_photo(head):
            return f"{head.name!r} is not from a photo"
        return super().objection(head) or ("press Update Head first" if cls.edits and needs_update(head) else "")


def active_head(context: Any) -> bpy.types.Object:
    return head_of(context.object)


def select_only(context: Any, obj: bpy.types.Object) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def viewport(context: Any) -> bpy.types.SpaceView3D | None:
    space = context.space_data
    return space if space and space.type == "VIEW_3D" else None
