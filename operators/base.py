"""What the operators share: errors as reports, and the reason for a grey button."""

from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..scene.properties import head_of
from ..scene.status import load_failure, read_only_reason, sentence


class Reporting(bpy.types.Operator):
    """Subclasses put their work in `run`."""

    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.run(context)
        except (HeadwrightError, ImportError) as error:
            self.report({"ERROR"}, sentence(load_failure(error) if isinstance(error, ImportError) else str(error)))
            return {"CANCELLED"}
        return {"FINISHED"}


class OnHead(Reporting):
    """For the active head, or the head of the active part."""

    edits = True

    @classmethod
    def poll(cls, context: Any) -> bool:
        head = head_of(context.object)
        reason = "select a head" if head is None else read_only_reason(head) if cls.edits else ""
        if reason:
            cls.poll_message_set(sentence(reason))
        return not reason


def active_head(context: Any) -> bpy.types.Object:
    return head_of(context.object)
