"""A portrait camera and lights around a head. All that they replace is kept, and comes back when they go."""

import contextlib
import math
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..inference.errors import HeadwrightError
from .lookdev_presets import LIGHTING, Lamp, lighting_named
from .lookdev_world import new_world

__all__ = ["LIGHTING", "has_lookdev", "remove_lookdev", "set_up_lookdev"]

_STATE = "headwright_lookdev"  # on the scene: what was made, and what was there before
_LENS, _SENSOR = 85.0, 24.0  # millimetres; the shorter side of a full-frame sensor
# Lengths are in heights of the head's mesh, so that no scale or unit changes the picture.
_FRAME = 0.97  # a little room over the crown and under a long chin; the neck runs out of the picture
_AIM_ABOVE_CENTRE = 0.065  # about eye level
_STRAY_HAIR = 0.02  # the last of which may leave the picture
_LAMP_DISTANCE = 5.0


def set_up_lookdev(
    scene: bpy.types.Scene, head: bpy.types.Object, lighting: str = "studio", turntable: bool = False, yaw: float = 0.0
) -> bpy.types.Object:
    """Frames and lights `head`, in place of an earlier lookdev, and returns the camera.

    `yaw` is in degrees; a positive one shows the head's own left side. A turntable goes round once
    over the scene's frames. The artist's lights are left as they are, and add to the preset's.
    """
    preset = lighting_named(lighting)
    location, rotation, height = _placement(head)
    remove_lookdev(scene)
    collection = bpy.data.collections.new("Headwright Lookdev")
    scene.collection.children.link(collection)

    pivot = bpy.data.objects.new("Lookdev Pivot", None)
    pivot.empty_display_size = 0.1 * height
    # The delta takes the head's own rotation, which leaves Z free to turn about the neck.
    pivot.location, pivot.delta_rotation_euler, pivot.rotation_euler.z = location, rotation, math.radians(yaw)
    if turntable:
        step = math.tau / (scene.frame_end - scene.frame_start + 1)
        # Plain arithmetic: Blender evaluates it with scripts turned off.
        expression = f"{math.radians(yaw):.6f} + (frame - {scene.frame_start}) * {step:.9f}"
        pivot.driver_add("rotation_euler", 2).driver.expression = expression
    camera = _camera(height, scene.render)
    lamps = [_lamp(lamp, height) for lamp in preset.lamps]
    collection.objects.link(pivot)
    for obj in (camera, *lamps):
        obj.parent = pivot
        collection.objects.link(obj)

    world, view = new_world(preset), scene.view_settings
    # These references also keep the artist's world in the file while no scene shows it.
    scene[_STATE] = {
        "made": {str(i): block for i, block in enumerate((camera, *lamps, pivot, world, collection))},
        "before": {name: block for name in ("camera", "world") if (block := getattr(scene, name))},
        "view": {"view_transform": view.view_transform, "look": view.look},
    }
    scene.camera, scene.world = camera, world
    # AgX, the default, drains the colour from light skin and greys dark skin.
    _set_view(scene, {"view_transform": "Standard", "look": "None"})
    return camera


def has_lookdev(scene: bpy.types.Scene) -> bool:
    return _STATE in scene


def remove_lookdev(scene: bpy.types.Scene) -> None:
    """Takes the lookdev away, and gives the scene back its own camera, world and view transform."""
    if not has_lookdev(scene):
        return
    state = scene[_STATE].to_dict()
    del scene[_STATE]
    made = [block for block in state["made"].values() if block]
    for name in ("camera", "world"):
        if getattr(scene, name) in (None, *made):  # otherwise the artist has chosen another since
            setattr(scene, name, state["before"].get(name))
    if scene.view_settings.view_transform == "Standard":
        _set_view(scene, state["view"])
    for collection in [block for block in made if isinstance(block, bpy.types.Collection)]:
        _take_out(collection, scene, made)
    for block in made:
        # What another scene or collection still uses is not ours to delete. Children come before the pivot.
        if block.users == 0 and not (isinstance(block, bpy.types.Object) and block.children):
            data = getattr(block, "data", None)
            bpy.data.batch_remove([block, data] if data and data.users == 1 else [block])


def _take_out(collection: bpy.types.Collection, scene: bpy.types.Scene, made: list[Any]) -> None:
    """Unlinks the lookdev's collection; what the artist has put into it stays in the scene."""
    for parent in (scene.collection, *scene.collection.children_recursive):
        if collection in parent.children.values():
            parent.children.unlink(collection)
    for child in collection.children:
        if child not in scene.collection.children_recursive:
            scene.collection.children.link(child)
    for obj in collection.objects.values():
        is_artists = obj not in made or any(child not in made for child in obj.children)
        if is_artists and obj not in scene.objects.values():
            scene.collection.objects.link(obj)
        if collection.users == 0:
            collection.objects.unlink(obj)


def _placement(head: bpy.types.Object) -> tuple[Vector, Euler, float]:
    """The point to aim at, the head's rotation and its height, all in world space."""
    if not isinstance(head, bpy.types.Object) or head.type != "MESH":
        raise HeadwrightError("lookdev needs a head's mesh object, as add_head returns it")
    for owner in head.users_scene:
        owner.view_layers[0].update()  # a transform that a script has just set is not in matrix_world yet
    low, high = Vector(head.bound_box[0]), Vector(head.bound_box[6])
    for worn in (
        child for child in head.children if child.get("headwright_worn") is not None and not child.hide_render
    ):
        high.z = max(
            high.z,
            *((worn.matrix_local @ Vector(corner)).z - _STRAY_HAIR * (high.z - low.z) for corner in worn.bound_box),
        )
    matrix = head.matrix_world
    height = (high.z - low.z) * max(abs(scale) for scale in matrix.to_scale())
    if not 1e-6 < height < math.inf:
        raise HeadwrightError(f"the head {head.name!r} has no size; check its scale")
    aim = (low + high) / 2 + Vector((0.0, 0.0, _AIM_ABOVE_CENTRE * (high.z - low.z)))
    # From the axes rather than by decomposing, which turns a mirrored head upside down.
    back, up = matrix.col[1].xyz.normalized(), matrix.col[2].xyz.normalized()
    right = back.cross(up).normalized()
    return matrix @ aim, Matrix((right, up.cross(right), up)).transposed().to_euler(), height


def _camera(height: float, output: bpy.types.RenderSettings) -> bpy.types.Object:
    data = bpy.data.cameras.new("Lookdev Camera")
    is_wide = output.resolution_x * output.pixel_aspect_x >= output.resolution_y * output.pixel_aspect_y
    data.sensor_fit = "VERTICAL" if is_wide else "HORIZONTAL"  # the head fits the shorter side
    data.lens, data.sensor_width, data.sensor_height = _LENS, _SENSOR, _SENSOR
    data.clip_start, data.clip_end, data.display_size = 0.3 * height, 300 * height, 0.3 * height
    return _facing_head("Lookdev Camera", data, 0.0, 0.0, _FRAME * height * data.lens / data.sensor_height)


def _lamp(lamp: Lamp, height: float) -> bpy.types.Object:
    distance = _LAMP_DISTANCE * height
    radius = distance * math.tan(math.radians(lamp.width / 2))
    data = bpy.data.lights.new(f"Lookdev {lamp.name}", "AREA")
    data.shape, data.size, data.color = "DISK", 2 * radius, lamp.colour
    data.energy = lamp.level * math.pi**2 * (distance**2 + radius**2)  # a disc's irradiance on its axis
    return _facing_head(f"Lookdev {lamp.name}", data, lamp.azimuth, lamp.elevation, distance)


def _facing_head(name: str, data: Any, azimuth: float, elevation: float, distance: float) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    obj.rotation_euler = (math.radians(90 - elevation), 0.0, math.radians(azimuth))
    obj.location = obj.rotation_euler.to_matrix() @ Vector((0.0, 0.0, distance))
    return obj


def _set_view(scene: bpy.types.Scene, settings: dict[str, str]) -> None:
    with contextlib.suppress(TypeError):  # a studio's own colour configuration has other names: keep its view
        scene.view_settings.view_transform = settings["view_transform"]
        scene.view_settings.look = settings["look"]
