"""Where a photo lies in a viewport that looks through its camera."""

import math
from typing import Any

import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ..inference.asset import Floats
from ..inference.photo.types import View

_FILL = 0.5  # the share of the viewport that the landmarks span once zoomed to


def photo_frame(context: Any, view: View) -> tuple[Floats, Floats]:
    """The photo's top left corner in the viewport's pixels, and the way from there to its opposite corner."""
    space, region = context.space_data, _main_region(context)
    matrix = space.camera.matrix_world.normalized()
    frame = [matrix @ (corner * _depth(space.camera)) for corner in space.camera.data.view_frame(scene=context.scene)]
    corners = np.array([location_3d_to_region_2d(region, space.region_3d, point, default=(0, 0)) for point in frame])
    size = np.array(view.camera.size) * (np.ptp(corners, axis=0) / view.camera.size).min() * (1, -1)
    return corners.mean(axis=0) - size / 2, size


def zoom_to(context: Any, view: View) -> None:
    """Fills the viewport with the face, from the camera view's default zoom and offset."""
    region, seen = _main_region(context), context.space_data.region_3d
    seen.update()
    corner, size = photo_frame(context, view)
    points, room = corner + size * list(view.handles.values()), np.array([region.width, region.height])
    closer = _FILL * (room / np.maximum(np.ptp(points, axis=0), 1)).min()
    # Blender magnifies by (sqrt(2) + zoom / 50)^2 / 4, and counts the offset in regions at the default zoom.
    seen.view_camera_zoom = 50 * math.sqrt(2) * (math.sqrt(closer) - 1)
    seen.view_camera_offset = (points.min(axis=0) + points.max(axis=0) - room) / 2 / room


def _depth(camera: Any) -> float:
    """Far enough ahead for float32 to tell the frame's corners apart, whatever the scene's scale."""
    return 20 * camera.data.clip_start


def _main_region(context: Any) -> Any:
    if context.region and context.region.type == "WINDOW":
        return context.region
    return [region for region in context.area.regions if region.type == "WINDOW"][-1]
