"""Lookdev and render. They take any mesh, so a monkey of a head's size mostly stands in and keeps them quick."""

import math

import bpy
import cv2
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Matrix

from headwright.inference.errors import HeadwrightError
from headwright.scene import render as render_module
from headwright.scene.blend_file import start_empty_file
from headwright.scene.lookdev import LIGHTING, has_lookdev, remove_lookdev, set_up_lookdev
from headwright.scene.render import render


@pytest.fixture
def bust():
    start_empty_file()
    bpy.ops.mesh.primitive_monkey_add(size=0.3)
    bpy.context.object.data.transform(Matrix.Diagonal((0.6, 0.9, 1.0, 1.0)))
    return bpy.context.object


@pytest.fixture
def studio(bust):
    """The artist's own camera, light, world and view."""
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    scene.collection.objects.link(scene.camera)
    scene.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    scene.world = bpy.data.worlds.new("Sky")
    scene.view_settings.look = "AgX - Punchy"
    scene.frame_current = 12
    return scene


def snapshot():
    scene = bpy.context.scene
    kinds = ("objects", "lights", "cameras", "worlds", "collections", "scenes", "images", "actions")
    settings = (scene.view_settings.view_transform, scene.view_settings.look, scene.render.engine, scene.frame_current)
    shown = [(obj.name, obj.hide_render, obj.select_get()) for obj in scene.objects]
    names = {kind: getattr(bpy.data, kind).keys() for kind in kinds}
    return names, shown, settings, scene.camera.name, scene.world.name, scene.render.filepath


def picture(head, path, **options):
    return cv2.imread(str(render(head, path, size=32, samples=16, **options))).astype(float)


def seen(scene, head):
    """Each vertex's place in the frame, from 0 to 1."""
    bpy.context.view_layer.update()
    points = (head.matrix_world @ vertex.co for vertex in head.data.vertices)
    return np.array([world_to_camera_view(scene, scene.camera, point).xy for point in points])


@pytest.mark.parametrize("resolution", [(1920, 1080), (600, 1000)])
@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_a_portrait_lens_shows_the_whole_head_and_crops_the_neck(head, resolution, yaw):
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = resolution
    assert set_up_lookdev(scene, head, yaw=yaw).data.lens == 85
    points = (seen(scene, head) - 0.5) * resolution / min(resolution)  # in the frame's middle square
    heights = np.array([vertex.co.z for vertex in head.data.vertices])
    above_chin = heights > heights.max() - 0.23
    assert np.abs(points[above_chin]).max() < 0.5 and points[:, 1].max() > 0.38
    assert points[heights.argmin(), 1] < -0.5


def test_a_turntable_goes_round_once_with_scripts_off(bust):
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 11, 50
    camera = set_up_lookdev(scene, bust, turntable=True)
    assert camera.parent.animation_data.drivers[0].driver.is_simple_expression
    for frame, side in ((11, (0, -1)), (21, (1, 0)), (31, (0, 1)), (51, (0, -1))):
        scene.frame_set(frame)
        assert tuple(camera.matrix_world.translation.xy.normalized()) == pytest.approx(side, abs=0.01)


def test_the_artists_set_up_comes_back_even_after_saving(bust, studio, tmp_path):
    before = snapshot()
    for lighting in LIGHTING:
        set_up_lookdev(studio, bust, lighting, turntable=True)
    assert len(bpy.data.lights) == 1 + len(LIGHTING[lighting].lamps) and len(bpy.data.worlds) == 2
    for obj in studio.camera.users_collection[0].objects.values():
        obj.name = "renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    remove_lookdev(bpy.context.scene)
    assert snapshot() == before and not has_lookdev(bpy.context.scene)


def test_what_the_artist_adds_to_a_lookdev_outlives_it(bust, studio):
    camera = set_up_lookdev(studio, bust, "rim")
    collection = camera.users_collection[0]
    copied_lamp = next(obj for obj in collection.objects if obj.type == "LIGHT").copy()
    collection.objects.link(copied_lamp)
    collection.children.link(props := bpy.data.collections.new("Props"))
    studio.world = chosen = bpy.data.worlds.new("Chosen since")
    bpy.data.objects.remove(camera)
    bpy.context.view_layer.update()
    place = copied_lamp.matrix_world.copy()
    remove_lookdev(studio)
    bpy.context.view_layer.update()
    assert copied_lamp in studio.objects.values() and copied_lamp.matrix_world == place
    assert props in studio.collection.children.values()
    assert (studio.world, studio.camera.name) == (chosen, "Mine")


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY", "EMPTY"])
def test_a_copy_of_the_scene_does_not_take_the_originals_lookdev_away(bust, studio, kind):
    camera = set_up_lookdev(studio, bust)
    lit, world = studio.objects.keys(), studio.world
    bpy.ops.scene.new(type=kind)
    (copy,) = (scene for scene in bpy.data.scenes if scene != studio)
    set_up_lookdev(copy, bust, "flat")
    assert (studio.objects.keys(), studio.camera, studio.world) == (lit, camera, world)
    assert [obj.type for obj in copy.objects].count("LIGHT") == len(LIGHTING["flat"].lamps) + (kind != "EMPTY")


def test_a_render_changes_nothing_and_ignores_the_artists_lights(bust, studio, tmp_path):
    before = snapshot()
    first = picture(bust, tmp_path / "new földer" / "#1 {x}.png")
    assert snapshot() == before
    bpy.data.lights["Sun"].energy = 100
    assert np.abs(picture(bust, tmp_path / "b.png") - first).max() <= 1


def test_transforms_and_units_do_not_change_the_picture(head, tmp_path):
    plain = picture(head, tmp_path / "a.png")
    bpy.context.scene.unit_settings.scale_length = 0.01
    head.parent = bpy.data.objects.new("Body", None)
    bpy.context.scene.collection.objects.link(head.parent)
    head.parent.scale, head.parent.location, head.rotation_euler = (100, 100, 100), (50, -20, 170), (0.3, -0.2, 2.0)
    assert np.abs(picture(head, tmp_path / "b.png") - plain).mean() < 2
    head.scale.x = -1
    assert np.abs(picture(head, tmp_path / "c.png") - plain).mean() < 4


def test_a_positive_yaw_shows_the_heads_left_and_its_parts(bust, tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=0.05, location=(0.15, 0, 0))
    bpy.context.object.parent = bust
    bpy.context.object.data.materials.append(bpy.data.materials.new("Red"))
    material = bpy.context.object.data.materials[0]
    material.diffuse_color = (1, 0, 0, 1)
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs[0].default_value = material.diffuse_color
    left, right = (picture(bust, tmp_path / "a.png", yaw=yaw)[16, 16] for yaw in (90, -90))
    assert left[2] > left[0] + 60 and abs(right[2] - right[0]) < 20


@pytest.mark.parametrize("tone", [1, 10])
def test_no_preset_burns_out_light_skin_or_loses_dark_skin(head, tmp_path, tone):
    head.headwright.skin_tone = tone
    for lighting in LIGHTING:
        blue, _, red = picture(head, tmp_path / "a.png", lighting=lighting)[9:24, 12:20].reshape(-1, 3).T
        assert np.median(red) > 30 and np.percentile(red, 95) < 253, lighting
        assert np.median(red / blue) > 1.08, lighting


def test_a_build_without_the_denoiser_still_renders(bust, tmp_path, monkeypatch):
    monkeypatch.setattr(render_module, "has_denoiser", lambda: False)
    scene = bpy.context.scene
    render_module.use_cycles(scene, 32, 4)
    assert not scene.cycles.use_denoising
    assert picture(bust, tmp_path / "a.jpg").std() > 10 and (tmp_path / "a.jpg").read_bytes()[:2] == b"\xff\xd8"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lighting": "studoi"}, "did you mean 'studio'"),
        ({"size": 0}, "size must be a whole number"),
        ({"samples": 1.5}, "samples must be a whole number"),
        ({"yaw": math.nan}, "yaw must be a number"),
        ({"path": "a.gif"}, "must end in .png"),
        ({"head": None}, "needs a head"),
    ],
)
def test_a_bad_argument_is_one_line_and_leaves_nothing(bust, studio, tmp_path, options, cause):
    before = snapshot()
    with pytest.raises(HeadwrightError, match=cause):
        render(**{"head": bust, "path": tmp_path / "a.png"} | options)
    assert snapshot() == before and not list(tmp_path.iterdir())
