"""The Headwright tab in the 3D viewport's sidebar."""

import bpy

from . import animation, batch, controls, landmarks, main, maps, photo, skin_edits

_CLASSES = (
    main.HEADWRIGHT_PT_main,
    photo.HEADWRIGHT_PT_photo,
    *controls.PERSON_PANELS,
    skin_edits.HEADWRIGHT_PT_skin_edits,
    skin_edits.HEADWRIGHT_PT_layers,
    *controls.SHAPE_PANELS,
    *animation.PANELS,
    skin_edits.HEADWRIGHT_PT_variations,
    skin_edits.HEADWRIGHT_PT_texture,
    maps.HEADWRIGHT_PT_maps,
    maps.HEADWRIGHT_PT_export,
    main.HEADWRIGHT_PT_lookdev,
    batch.HEADWRIGHT_PT_batch,
)


def register() -> None:
    if main.HEADWRIGHT_PT_main.is_registered:
        return
    bpy.types.WindowManager.headwright_turntable = bpy.props.BoolProperty(
        name="Turntable", description="Have the lighting buttons also turn the camera once round the head"
    )
    bpy.types.WindowManager.headwright_variation = bpy.props.FloatProperty(
        name="Difference", description="From twins at 0 to strangers at 1", min=0.05, max=1.0, default=0.55
    )
    for panel in (*_CLASSES, landmarks.HEADWRIGHT_GGT_landmarks):
        bpy.utils.register_class(panel)


def unregister() -> None:
    if not main.HEADWRIGHT_PT_main.is_registered:
        return
    for panel in (landmarks.HEADWRIGHT_GGT_landmarks, *reversed(_CLASSES)):
        bpy.utils.unregister_class(panel)
    del bpy.types.WindowManager.headwright_turntable, bpy.types.WindowManager.headwright_variation
