"""Match Camera and the landmarks' handles, on cameras whose every figure is known."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from blender_helpers import pixels, reopen, vertices
from mathutils import Euler, Matrix, Vector
from PIL import Image

from headwright.inference.photo.types import Camera, PhotoHead, Source, View
from headwright.panels.photo import HEADWRIGHT_PT_photo
from headwright.scene import fits
from headwright.scene.properties import photo_cameras

OPTIONS = {"remove_makeup": False, "remove_facial_hair": False}
FRONT = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)


def view(path, size):
    """Of a photo that is stored on its side, and is red in its upright top left quarter."""
    upright = np.zeros((size[1], size[0], 3), np.uint8)
    upright[: size[1] // 2, : size[0] // 2, 0] = 255
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "The Photographer"
    Image.fromarray(np.rot90(upright)).save(path, exif=exif)
    rotation = (np.array(Euler((0.1, 0.5, -0.2)).to_matrix()) @ FRONT).astype(np.float32)
    centre = np.array(size, np.float32) * (0.4, 0.57)
    camera = Camera(rotation, np.array([0.05, 0.12, 0.8], np.float32), 900.0, centre, size)
    return View(Source(path), camera, {"chin": (0.5, 0.8), "nose_tip": (0.5, 0.5)})


@pytest.fixture
def views(photo_head, photo_recipe, tmp_path):
    """A portrait photo and a landscape one, which `photo_head` is said to be from."""
    views = (view(tmp_path / "tall é.jpg", (300, 500)), view(tmp_path / "wide.jpg", (640, 360)))
    fits.store_fit(photo_head, PhotoHead(photo_recipe, views), OPTIONS)
    return views


def rendered_places(bpy, head):
    """Where the scene's camera puts the head's vertices, in pixels."""
    from bpy_extras.object_utils import world_to_camera_view

    bpy.context.view_layer.update()
    scene = bpy.context.scene
    points = [head.matrix_world @ Vector(point) for point in vertices(head)[::50]]
    places = np.array([world_to_camera_view(scene, scene.camera, point) for point in points])
    assert scene.camera.data.clip_start < places[:, 2].min() and places[:, 2].max() < scene.camera.data.clip_end
    return (places[:, :2] * (1, -1) + (0, 1)) * (scene.render.resolution_x, scene.render.resolution_y) - 0.5


@pytest.mark.parametrize("change", ["none", "before", "after", "applied", "parent"])
def test_vertices_land_where_the_fit_projects_them(photo_head, views, bpy, change):
    points = vertices(photo_head)[::50]
    moved = Matrix.LocRotScale((1, 2, 3), Euler((0.3, 0.2, 1.0)), (2,) * 3 if change == "after" else (100,) * 3)
    if change in ("before", "applied"):
        photo_head.matrix_world = moved
    if change == "applied":
        bpy.ops.object.transform_apply()
    if change == "parent":
        photo_head.parent = bpy.data.objects.new("Rig", None)
        bpy.context.collection.objects.link(photo_head.parent)
        photo_head.parent.matrix_world = moved
    for number, one in enumerate(views, 1):
        bpy.ops.headwright.match_camera(photo=number)
        if change == "after":
            photo_head.matrix_world = moved
        np.testing.assert_allclose(rendered_places(bpy, photo_head), one.camera.project(points)[:, :2], atol=0.05)
    assert len(bpy.data.cameras) == 2


def test_the_photo_enters_the_file_only_with_its_camera_upright_and_without_exif(photo_head, views, bpy, tmp_path):
    before = len(bpy.data.images)
    bpy.ops.headwright.match_camera()
    for one in views:
        one.source.path.unlink()
    reopen(tmp_path / "matched.blend")
    image = bpy.context.scene.camera.data.background_images[0].image
    shown = pixels(image)
    assert shown.shape == (500, 300, 3) and shown[:240, :140, 0].min() > 240 and shown[260:, :, 0].max() < 15
    assert b"The Photographer" not in image.packed_file.data
    bpy.ops.headwright.remove_photo()
    assert len(bpy.data.images) == before and not bpy.data.cameras


def test_removing_the_cameras_gives_the_scene_its_own_back(photo_head, views, bpy):
    scene = bpy.context.scene
    bpy.ops.headwright.lookdev()
    own, scene.render.resolution_x, scene.render.pixel_aspect_y = scene.camera, 777, 2
    bpy.ops.headwright.match_camera(photo=1)
    bpy.ops.headwright.match_camera(photo=2)
    bpy.ops.headwright.remove_cameras()
    assert (scene.camera, scene.render.resolution_x, scene.render.pixel_aspect_y) == (own, 777, 2)
    assert not photo_cameras(photo_head) and photo_head.headwright.recipe.likeness


def test_a_copy_has_its_own_cameras_and_landmarks(photo_head, views, bpy):
    bpy.ops.headwright.match_camera()
    for child in photo_head.children:
        child.select_set(True)
    bpy.ops.object.duplicate(linked=True)
    copy = bpy.context.object
    bpy.ops.headwright.move_landmark(photo=2, landmark="chin", place=(0.25, 0.75))
    assert (fits.pins_of(copy), fits.pins_of(photo_head)) == ([{}, {"chin": (0.25, 0.75)}], [{}, {}])
    bpy.ops.headwright.remove_cameras()
    assert [camera.data.background_images[0].image.size[0] for camera in photo_cameras(photo_head).values()].count(300)


def test_moved_landmarks_are_undone_saved_and_reset(photo_head, views, bpy, tmp_path):
    bpy.ops.headwright.adjust_landmarks()
    for name in ("chin", "nose_tip"):
        bpy.ops.headwright.move_landmark(landmark=name, place=(0.25, 0.75))
        bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    reopen(tmp_path / "adjusted.blend")
    head = bpy.data.objects["Head"]
    assert head.headwright.adjusting and [s.pins for s in fits.sources_to_refit(head)] == [{"chin": (0.25, 0.75)}, {}]
    bpy.ops.headwright.reset_landmarks()
    assert fits.pins_of(head) == [{}, {}]
    with pytest.raises(RuntimeError, match="did you mean 'chin'"):
        bpy.ops.headwright.move_landmark(landmark="chinn")
    with pytest.raises(RuntimeError, match="no photo 3"):
        bpy.ops.headwright.match_camera(photo=3)


def test_a_photo_that_has_gone_is_named_and_is_found_beside_the_blend(photo_head, views, bpy, tmp_path):
    (tmp_path / "project").mkdir()
    views[1].source.path.rename(tmp_path / "project" / "wide.jpg")
    for operator in (bpy.ops.headwright.refit, bpy.ops.headwright.adjust_landmarks):
        with pytest.raises(RuntimeError, match=r"wide\.jpg' has gone; put it back"):
            operator()
    assert bpy.ops.headwright.match_camera(photo=2) == {"FINISHED"}, "the camera needs no photo"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "project" / "head.blend"))
    bpy.ops.headwright.adjust_landmarks()
    assert bpy.context.scene.camera.data.background_images[0].image.size[:] == (640, 360)


def test_a_head_from_a_recipe_file_says_that_it_has_no_photo(photo_head, bpy):
    with pytest.raises(RuntimeError, match="make it again with From Photo"):
        bpy.ops.headwright.match_camera()


def test_a_linked_head_gets_a_camera_and_no_refit(photo_head, views, bpy, tmp_path):
    points = vertices(photo_head)[::50]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=str(tmp_path / "library.blend" / "Object"), filename="Head")
    head = bpy.context.view_layer.objects.active = bpy.data.objects["Head"]
    bpy.ops.headwright.match_camera()
    np.testing.assert_allclose(rendered_places(bpy, head), views[0].camera.project(points)[:, :2], atol=0.05)
    with pytest.raises(RuntimeError, match="linked from another file"):
        bpy.ops.headwright.refit()
    bpy.ops.headwright.remove_cameras()
    assert not bpy.data.cameras


def test_the_panel_lists_the_photos_and_counts_the_moved_landmarks(photo_head, views, bpy):
    bpy.ops.headwright.adjust_landmarks()
    bpy.ops.headwright.move_landmark(photo=2, landmark="chin", place=(0.25, 0.75))
    layout = MagicMock()
    layout.column.return_value = layout.row.return_value = layout
    region = SimpleNamespace(width=280)
    context = SimpleNamespace(
        object=photo_head, scene=bpy.context.scene, region=region, preferences=bpy.context.preferences
    )
    HEADWRIGHT_PT_photo.draw(SimpleNamespace(layout=layout), context)
    buttons = layout.operator.call_args_list
    assert {"tall é.jpg", "wide.jpg", "Refit (1 moved)"} <= {button.kwargs.get("text") for button in buttons}
    assert all(getattr(bpy.ops.headwright, button.args[0].partition(".")[2]).poll() for button in buttons)
