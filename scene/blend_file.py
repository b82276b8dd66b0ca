"""A head as a file of its own."""

from pathlib import Path

import bpy

from ..inference.errors import HeadwrightError
from .lookdev import set_up_lookdev
from .render import use_cycles

_SIZE, _SAMPLES = 1024, 64
_FILLS_VIEW = 22  # the zoom at which the camera's frame takes most of the viewport


def start_empty_file() -> None:
    """Discards the open file for an empty one. The user's startup file is not read; preferences are not saved."""
    if "cycles" not in bpy.context.preferences.addons:
        bpy.ops.preferences.addon_enable(module="cycles")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def save_blend(head: bpy.types.Object, path: Path) -> None:
    """Lights and frames `head` in the open file, and saves a copy that opens on the portrait, ready to render."""
    scene = bpy.context.scene
    use_cycles(scene, _SIZE, _SAMPLES)
    scene.render.filepath = "//render"
    camera = set_up_lookdev(scene, head)
    bpy.context.view_layer.objects.active = head  # the panel shows the active head
    for screen in bpy.data.screens:
        for space in (area.spaces.active for area in screen.areas if area.type == "VIEW_3D"):
            # The default view is set for a two-metre cube.
            space.region_3d.view_location = camera.parent.location
            space.region_3d.view_distance = camera.location.length
            if screen.name == "Layout":
                space.region_3d.view_perspective, space.region_3d.view_camera_zoom = "CAMERA", _FILLS_VIEW
                # The lamps' lines would cross the face.
                space.overlay.show_extras = space.overlay.show_relationship_lines = False
                space.shading.type = "MATERIAL"
                space.shading.use_scene_lights = space.shading.use_scene_world = True
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True, relative_remap=False)
    except RuntimeError as error:
        raise HeadwrightError(f"cannot write {path.name}: {str(error).strip().rpartition(': ')[2]}") from error
