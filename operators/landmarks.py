"""Putting a fit right: dragging its landmarks on the photo, and fitting again."""

from collections.abc import Mapping, Sequence
from typing import Any

from bpy import props

from ..inference.errors import HeadwrightError
from ..inference.photo.handles import HANDLES
from ..scene.properties import PHOTO_NUMBER, all_heads, photo_cameras
from .base import OnPhotoHead, active_head, viewport
from .fitting import Fitting
from .photo import look_at_photo

_FINE = 0.2  # of the pointer's movement, while Shift is held


class HEADWRIGHT_OT_adjust_landmarks(OnPhotoHead):
    bl_idname = "headwright.adjust_landmarks"
    bl_label = "Adjust Landmarks"
    bl_description = "Show or hide the fit's landmarks on the photo. Drag those that have missed, then press Refit"

    def run(self, context: Any) -> None:
        from ..scene.fits import sources_to_refit
        from ..scene.photo_cameras import set_adjusting

        head = active_head(context)
        if head.headwright.adjusting:
            return set_adjusting(head, False)
        count = len(sources_to_refit(head))  # a photo that has gone is named before any work is done on it
        camera = context.scene.camera
        number = camera[PHOTO_NUMBER] if camera in photo_cameras(head).values() else 1
        set_adjusting(head, True)
        for problem in look_at_photo(context, head, min(number, count)):
            self.report({"WARNING"}, problem)
        if space := viewport(context):
            space.show_gizmo = True


class HEADWRIGHT_OT_move_landmark(OnPhotoHead):
    bl_idname = "headwright.move_landmark"
    bl_label = "Move Landmark"
    bl_options = {"UNDO", "INTERNAL"}

    photo: props.IntProperty(name="Photo", min=1, default=1)  # type: ignore[valid-type]
    landmark: props.StringProperty(name="Landmark")  # type: ignore[valid-type]
    place: props.FloatVectorProperty(  # type: ignore[valid-type]
        name="Place", description="Shares of the upright photo, from its top left corner", size=2, min=0.0, max=1.0
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{HANDLES.get(properties.landmark, '')}. Drag it to where it is in the photo; Shift for fine moves"

    def run(self, context: Any) -> None:
        from ..scene.fits import move_handle

        move_handle(active_head(context), self.photo, self.landmark, tuple(self.place))

    def invoke(self, context: Any, event: Any) -> set[str]:
        from ..scene.fits import pins_of, view_of

        head = active_head(context)
        self._pins, self._pointer = pins_of(head), (event.mouse_x, event.mouse_y)
        self.place = self._pins[self.photo - 1].get(self.landmark, view_of(head, self.photo).handles[self.landmark])
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        from ..scene.fits import pins_of, set_pins, view_of
        from ..scene.photo_frame import photo_frame

        head = active_head(context)
        context.area.tag_redraw()
        if event.type in ("ESC", "RIGHTMOUSE"):
            set_pins(head, self._pins)
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            return {"CANCELLED"} if pins_of(head) == self._pins else {"FINISHED"}
        if event.type == "MOUSEMOVE" and (pointer := (event.mouse_x, event.mouse_y)) != self._pointer:
            size = photo_frame(context, view_of(head, self.photo))[1] / (_FINE if event.shift else 1)
            self.place = [self.place[axis] + (pointer[axis] - self._pointer[axis]) / size[axis] for axis in (0, 1)]
            self._pointer = pointer
            self.run(context)
        return {"RUNNING_MODAL"}


class HEADWRIGHT_OT_reset_landmarks(OnPhotoHead):
    bl_idname = "headwright.reset_landmarks"
    bl_label = "Reset Landmarks"
    bl_description = "Forget every landmark that you have moved. Refit then gives the automatic fit again"

    def run(self, context: Any) -> None:
        from ..scene.fits import pins_of, set_pins

        head = active_head(context)
        set_pins(head, [{} for _ in pins_of(head)])


class HEADWRIGHT_OT_refit(OnPhotoHead, Fitting):
    bl_idname = "headwright.refit"
    bl_label = "Refit"
    bl_description = "Fit the photos again with the landmarks that you have moved. Your edits, sculpting and paint stay"

    def job(self, context: Any) -> tuple[Sequence[Any], Mapping[str, bool]]:
        from ..scene.fits import require_fit, sources_to_refit

        head = active_head(context)
        self._head, self._fit = head.session_uid, require_fit(head)
        return sources_to_refit(head), self._fit.options

    def finish(self, context: Any, fitted: Any, options: Mapping[str, bool]) -> None:
        from ..inference.photo.edits import refitted
        from ..scene.fits import store_fit
        from ..scene.photo_cameras import match_cameras, set_adjusting

        head = next((head for head in all_heads() if head.session_uid == self._head), None)
        if head is None:  # from another window
            raise HeadwrightError("the head was deleted during the fit")
        head.headwright.recipe = refitted(head.headwright.recipe, self._fit.estimates, fitted.recipe)
        store_fit(head, fitted, options)
        if photo_cameras(head):
            match_cameras(head)
        set_adjusting(head, False)


CLASSES = (
    HEADWRIGHT_OT_adjust_landmarks,
    HEADWRIGHT_OT_move_landmark,
    HEADWRIGHT_OT_reset_landmarks,
    HEADWRIGHT_OT_refit,
)
