"""Cameras that see a head as its photos did, each with its photo as the background."""

import os

import bpy
import cv2
import numpy as np
from mathutils import Matrix

from ..inference.errors import HeadwrightError
from ..inference.photo.types import Camera, Source
from .fits import photo_file, photo_name, require_fit, view_of
from .meshes import applied_transform, is_shared
from .properties import PHOTO_NUMBER, photo_cameras, write

_BEFORE = "headwright_before_photo"  # on the scene: its own camera and render size
_SHOWN = "headwright_photo_path"  # on a background image
_RENDER_SIZE = ("resolution_x", "resolution_y", "pixel_aspect_x", "pixel_aspect_y")
_SENSOR = 36.0  # millimetres, along the photo's longer side
_LONGEST_SIDE = 2048  # of a background, which is packed
_OPACITY = 0.5


def match_cameras(head: bpy.types.Object) -> list[str]:
    """Makes or updates a camera for each photo. Returns why any of them has no background."""
    cameras, problems = photo_cameras(head), []
    for number, view in enumerate(require_fit(head).views, 1):
        camera = cameras.get(number) or _new_camera(head, number)
        if is_shared(camera.data):
            camera.data = camera.data.copy()
        _aim(camera, head, view.camera)
        try:
            _show_photo(camera.data, view.source)
        except HeadwrightError as error:
            problems.append(str(error))
    return problems


def look_through(scene: bpy.types.Scene, head: bpy.types.Object, number: int) -> bpy.types.Object:
    """Gives `scene` the camera and the size of that photo, and keeps its own for `remove_cameras`."""
    size, camera = view_of(head, number).camera.size, photo_cameras(head)[number]
    if _BEFORE not in scene:
        scene[_BEFORE] = {"size": {name: getattr(scene.render, name) for name in _RENDER_SIZE}}
    if scene.camera and PHOTO_NUMBER not in scene.camera:
        scene[_BEFORE]["camera"] = scene.camera
    scene.camera, scene[_BEFORE]["photo_size"] = camera, size
    for name, value in zip(_RENDER_SIZE, (*size, 1, 1), strict=True):
        setattr(scene.render, name, value)
    return camera


def set_adjusting(head: bpy.types.Object, adjusting: bool) -> None:
    """While its landmarks are adjusted, the photo hides the head, whose features would mislead."""
    write(head.headwright, {"adjusting": adjusting})
    for camera in photo_cameras(head).values():
        for background in _backgrounds(camera.data):
            background.alpha = 1.0 if adjusting else _OPACITY


def remove_cameras(head: bpy.types.Object) -> None:
    """Takes the cameras and their packed photos out of the file, and gives scenes back their camera and size."""
    cameras = [camera for camera in photo_cameras(head).values() if not camera.library]
    write(head.headwright, {"adjusting": False})
    for scene in (scene for scene in head.users_scene if _BEFORE in scene and scene.is_editable):
        if scene.camera in cameras or not (scene.camera and PHOTO_NUMBER in scene.camera):
            _give_back(scene, cameras)
    for camera in cameras:
        data, photos = camera.data, [background.image for background in _backgrounds(camera.data)]
        bpy.data.objects.remove(camera)
        for block in (data, *photos):
            if not block.users:
                bpy.data.batch_remove([block])


def _give_back(scene: bpy.types.Scene, cameras: list[bpy.types.Object]) -> None:
    """What the artist has chosen since stays."""
    before = scene[_BEFORE].to_dict()
    del scene[_BEFORE]
    if scene.camera in (None, *cameras):
        scene.camera = before.get("camera")
    if [scene.render.resolution_x, scene.render.resolution_y] == list(before["photo_size"]):
        for name, value in before["size"].items():
            setattr(scene.render, name, value)


def _new_camera(head: bpy.types.Object, number: int) -> bpy.types.Object:
    name = f"{head.name} Photo {number}"
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    camera.parent, camera[PHOTO_NUMBER] = head, number
    camera.data.display_size = 0.1
    usable = (c for c in head.users_collection if c.is_editable and not c.override_library)
    next(usable, bpy.context.scene.collection).objects.link(camera)
    return camera


def _aim(camera: bpy.types.Object, head: bpy.types.Object, fitted: Camera) -> None:
    pose = np.eye(4)
    pose[:3, :3] = fitted.rotation.T * (1, -1, -1)  # Blender's camera has y up and looks along -z
    pose[:3, 3] = -fitted.rotation.T @ fitted.translation
    camera.matrix_parent_inverse = Matrix(applied_transform(head.data).tolist())
    camera.matrix_basis = Matrix(pose.tolist())
    (width, height), longer, data = fitted.size, max(fitted.size), camera.data
    data.type, data.sensor_fit, data.sensor_width = "PERSP", "AUTO", _SENSOR
    data.lens = fitted.focal * _SENSOR / longer
    data.shift_x = ((width - 1) / 2 - fitted.centre[0]) / longer
    data.shift_y = (fitted.centre[1] - (height - 1) / 2) / longer
    bpy.context.view_layer.update()
    metre = max(camera.matrix_world.to_scale(), key=abs)
    distance = abs(metre) * float(np.linalg.norm(fitted.translation))
    data.clip_start, data.clip_end = 0.05 * distance, 200 * distance


def _show_photo(data: bpy.types.Camera, source: Source) -> None:
    backgrounds = _backgrounds(data)
    if any(background.image[_SHOWN] == os.fspath(source.path) for background in backgrounds):
        return
    for background in backgrounds:  # another person's, from before the head was given this photo
        data.background_images.remove(background)
    image = _upright_copy(source)
    background = data.background_images.new()
    background.image, background.frame_method = image, "FIT"
    background.display_depth, background.alpha = "FRONT", _OPACITY
    data.show_background_images = True


def _upright_copy(source: Source) -> bpy.types.Image:
    """Blender ignores EXIF orientation, so it cannot show the file itself. The copy also carries no EXIF."""
    from ..inference.photo.reading import read_photo

    pixels = read_photo(photo_file(source)).pixels
    if (scale := _LONGEST_SIDE / max(pixels.shape)) < 1:
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    file = cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes()
    # Unpacking writes a file of this name, which must not be the original's.
    image = bpy.data.images.new(f"Photo of {os.path.splitext(photo_name(source))[0]}", 1, 1)
    image.pack(data=file, data_len=len(file))
    image.source, image[_SHOWN] = "FILE", os.fspath(source.path)
    return image


def _backgrounds(data: bpy.types.Camera) -> list[bpy.types.CameraBackgroundImage]:
    """Ours, without any that the artist has added."""
    return [background for background in data.background_images if background.image and _SHOWN in background.image]
