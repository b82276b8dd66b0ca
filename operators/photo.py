"""Buttons for a head that came from a photo."""

from typing import Any

import bpy

from ..inference.controls import CONTROLS, CORRECTABLE, Kind
from ..scene.properties import PHOTO_NUMBER, SHARES, control_properties, head_of, photo_cameras
from ..scene.status import sentence
from .base import OnHead, OnPhotoHead, active_head, viewport

_NUMBERS = [name for name in CORRECTABLE if CONTROLS[name].kind is Kind.NUMBER]
_ROUNDING = 1e-5  # of a float32 property


class HEADWRIGHT_OT_correct_estimates(OnPhotoHead):
    bl_idname = "headwright.correct_estimates"
    bl_label = "Correct Estimates"
    bl_description = "Say how old the person in the photo really is, and so on. The face stays; edits start from there"

    def invoke(self, context: Any, event: Any) -> set[str]:
        for name, value in _shown_estimates(active_head(context)).items():
            setattr(self, name, value)
        return context.window_manager.invoke_props_dialog(self, confirm_text="Correct")

    def draw(self, context: Any) -> None:
        self.layout.label(text="The person in the photo. The face does not change.")
        for heading, names in (("", _NUMBERS), (CONTROLS["ancestry"].label, SHARES.values())):
            column = self.layout.column(align=True)
            if heading:
                column.label(text=heading)
            for name in names:
                column.prop(self, name, slider=True)

    def run(self, context: Any) -> None:
        from ..inference.photo.edits import corrected_under_edits

        head = active_head(context)
        shown = _shown_estimates(head)
        given = {name: getattr(self, name) for name in shown if self.properties.is_property_set(name)}
        moved = {name: round(value, 5) for name, value in given.items() if abs(value - shown[name]) > _ROUNDING}
        corrections: dict[str, Any] = {name: moved[name] for name in _NUMBERS if name in moved}
        if moved.keys() - corrections:
            corrections["ancestry"] = {name: (shown | moved)[share] for name, share in SHARES.items()}
        head.headwright.recipe = corrected_under_edits(head.headwright.recipe, corrections)


for _name in CORRECTABLE:
    HEADWRIGHT_OT_correct_estimates.__annotations__ |= control_properties(CONTROLS[_name], options={"SKIP_SAVE"})


def _shown_estimates(head: bpy.types.Object) -> dict[str, float]:
    from ..inference.photo.edits import anchor_of

    anchor = anchor_of(head.headwright.recipe)
    shares = {share: anchor.ancestry.get(name, 0.0) for name, share in SHARES.items()}
    return {name: getattr(anchor, name) for name in _NUMBERS} | shares


class HEADWRIGHT_OT_back_to_photo(OnPhotoHead):
    bl_idname = "headwright.back_to_photo"
    bl_label = "Back to Photo"
    bl_description = "Show the photographed person again, at their own age and in their own coloring. Features stay"

    def run(self, context: Any) -> None:
        from ..inference.photo.edits import as_photographed

        settings = active_head(context).headwright
        settings.recipe = as_photographed(settings.recipe)


class HEADWRIGHT_OT_remove_photo(OnPhotoHead):
    bl_idname = "headwright.remove_photo"
    bl_label = "Remove Photo"
    bl_description = "Take the photographed shape and skin, and the photo's cameras, off. A generated look-alike stays"

    def invoke(self, context: Any, event: Any) -> set[str]:
        message = "The head becomes a generated look-alike."
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Remove")

    def run(self, context: Any) -> None:
        head = active_head(context)
        head.headwright.recipe = head.headwright.recipe.with_likeness(None).replace(photo_detail=None)
        _remove_cameras(context, head)


class HEADWRIGHT_OT_match_camera(OnPhotoHead):
    bl_idname = "headwright.match_camera"
    bl_label = "Match Camera"
    bl_description = (
        "Look at the head as the photo did, and set the render size to the photo's."
        " A copy of each photo is packed into the file as its camera's background"
    )
    edits = False

    photo: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Photo", description="Which of the head's photos", min=1, default=1, options={"SKIP_SAVE"}
    )

    def run(self, context: Any) -> None:
        for problem in look_at_photo(context, active_head(context), self.photo):
            self.report({"WARNING"}, sentence(problem))


def look_at_photo(context: Any, head: bpy.types.Object, number: int) -> list[str]:
    """Returns why any camera has no background."""
    from ..scene import fits, photo_cameras, photo_frame

    view = fits.view_of(head, number)
    problems = photo_cameras.match_cameras(head)
    camera = photo_cameras.look_through(context.scene, head, number)
    photo_cameras.set_adjusting(head, head.headwright.adjusting)
    if space := viewport(context):
        shown = context.view_layer.objects
        for other in (child for child in head.children if PHOTO_NUMBER in child and child.name in shown):
            other.hide_set(other != camera)  # its frame could cross the face
        space.camera, space.region_3d.view_perspective = camera, "CAMERA"
        space.overlay.show_overlays = True  # a background is one
        space.region_3d.view_camera_zoom, space.region_3d.view_camera_offset = 0, (0, 0)
        if head.headwright.adjusting:
            photo_frame.zoom_to(context, view)
    return problems


class HEADWRIGHT_OT_remove_cameras(OnHead):
    bl_idname = "headwright.remove_cameras"
    bl_label = "Remove Cameras"
    bl_description = "Delete the photos' cameras and packed copies, and give the scene back its camera and render size"
    edits = False

    @classmethod
    def poll(cls, context: Any) -> bool:
        head = head_of(context.object)
        cls.poll_message_set("The active head has no photo camera of this file")
        return bool(head) and any(not camera.library for camera in photo_cameras(head).values())

    def run(self, context: Any) -> None:
        _remove_cameras(context, active_head(context))


def _remove_cameras(context: Any, head: bpy.types.Object) -> None:
    from ..scene.photo_cameras import remove_cameras

    space, cameras = viewport(context), photo_cameras(head).values()
    if space and space.region_3d.view_perspective == "CAMERA" and space.camera in cameras:
        space.region_3d.view_perspective = "PERSP"
    if context.object in cameras:
        context.view_layer.objects.active = head
    remove_cameras(head)


CLASSES = (
    HEADWRIGHT_OT_correct_estimates,
    HEADWRIGHT_OT_back_to_photo,
    HEADWRIGHT_OT_remove_photo,
    HEADWRIGHT_OT_match_camera,
    HEADWRIGHT_OT_remove_cameras,
)
