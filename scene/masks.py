"""Painting the region that edits can be held to, on a head or on any object whose texture is being edited."""

import base64
from typing import Any

import bpy
import cv2
import numpy as np

from ..inference.asset import Floats
from ..inference.mask_file import mask_file, mask_in
from .mask_records import CANVAS, canvas_of
from .status import is_editing
from .texture_images import shown_pixels
from .texture_properties import has_edit, write_edit
from .texture_sync import show_full
from .textured_mesh import base_colour_node

_SIZE = 1024
_EARLIER = "headwright_earlier"


def start_painting(obj: bpy.types.Object, view: bpy.types.SpaceView3D | None) -> None:
    """Red holds the mask. Green and blue show the skin dimly, so that the artist sees where the features are."""
    mask, skin = cv2.resize(mask_in(_stored(obj)), (_SIZE, _SIZE)), _backdrop(obj)
    shown = skin + mask * (1 - skin)
    canvas = canvas_of(obj) or bpy.data.images.new("Headwright Mask", _SIZE, _SIZE)
    if canvas != canvas_of(obj):
        canvas.pixels.foreach_set(np.dstack([mask, shown, shown, np.ones_like(mask)])[::-1].ravel())
        canvas.pack()
        paint = bpy.context.scene.tool_settings.image_paint
        canvas[_EARLIER] = {"mode": paint.mode, "canvas": paint.canvas, "shading": view.shading.type if view else ""}
        obj[CANVAS] = canvas
    bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    paint = bpy.context.scene.tool_settings.image_paint
    paint.mode, paint.canvas = "IMAGE", canvas
    if brush := _brush_colours():
        canvas[_EARLIER]["colours"] = list(canvas[_EARLIER].get("colours", (*brush.color, *brush.secondary_color)))
        brush.color, brush.secondary_color = (1, 1, 1), (0, 0, 0)
    if view:
        view.shading.type = "SOLID"  # the other kinds show the material, and not the canvas


def stop_painting(obj: bpy.types.Object, view: bpy.types.SpaceView3D | None, keep: bool) -> None:
    canvas, paint = canvas_of(obj), bpy.context.scene.tool_settings.image_paint
    assert canvas
    if obj.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if keep:
        _store(obj, mask_file(cv2.resize(shown_pixels(canvas)[..., 0], (_SIZE, _SIZE))))
    earlier = canvas[_EARLIER]
    paint.mode, paint.canvas = earlier["mode"], earlier.get("canvas")
    if (brush := _brush_colours()) and "colours" in earlier:
        brush.color, brush.secondary_color = earlier["colours"][:3], earlier["colours"][3:]
    if view and earlier["shading"]:
        view.shading.type = earlier["shading"]
    del obj[CANVAS]
    if not any(canvas_of(other) == canvas for other in bpy.data.objects):
        bpy.data.images.remove(canvas)


def _brush_colours() -> Any:
    """What holds the colours that Texture Paint uses."""
    tools = bpy.context.scene.tool_settings
    shared = getattr(tools.image_paint, "unified_paint_settings", None) or tools.unified_paint_settings  # before 5.0
    return shared if shared.use_unified_color else tools.image_paint.brush


def _stored(obj: bpy.types.Object) -> bytes:
    if has_edit(obj.active_material):
        return base64.b64decode(obj.active_material.headwright.mask)
    return obj.headwright.recipe.mask


def _store(obj: bpy.types.Object, mask: bytes) -> None:
    if has_edit(obj.active_material):
        write_edit(obj.active_material.headwright, {"mask": base64.b64encode(mask).decode(), "region": "mask"})
        show_full(obj.active_material, final=not is_editing())
    else:
        obj.headwright.set(mask=mask)


def _backdrop(obj: bpy.types.Object) -> Floats:
    node = base_colour_node(obj.active_material)
    if node is None or not node.image.size[0]:
        return np.full((_SIZE, _SIZE), 0.35, np.float32)
    green = cv2.resize(shown_pixels(node.image)[..., 1], (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
    return (0.35 * green / (np.median(green) + np.float32(1e-3))).clip(0, 0.6).astype(np.float32)
