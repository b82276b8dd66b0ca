"""The parts' materials, judged on small Cycles renders of one eye."""

import cv2
import numpy as np
import pytest

from headwright.inference.parts import PART_NAMES, fit_parts, part_topologies
from headwright.inference.recipe import Recipe
from headwright.inference.template import load_template

pytest.importorskip("bpy")
from headwright.scene.meshes import new_mesh
from headwright.scene.part_materials import dress_part, tint_part

PUPIL, IRIS, SCLERA = (32, 32), (40, 32), (32, 50)  # in a picture 32 mm across


def add(bpy, name, **controls):
    recipe = Recipe(**{"age": 25, "skin_tone": 2} | controls)
    vertices = fit_parts(load_template().mean, recipe).parts[name]
    obj = bpy.data.objects.new(name, new_mesh(name, vertices - vertices.mean(axis=0), part_topologies()[name]))
    bpy.context.scene.collection.objects.link(obj)
    dress_part(obj, name)
    tint_part(obj, name, recipe)
    return obj


def picture(bpy, obj, folder, yaw=0.0):
    """RGB of `obj` alone under an even white sky, from a camera that moves and scales with it."""
    scene = bpy.context.scene
    for other in scene.objects:
        other.hide_render = other != obj
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    next(node for node in scene.world.node_tree.nodes if node.type == "BACKGROUND").inputs[0].default_value = (1,) * 4
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.parent, camera.data.lens = obj, 36 * 0.5 / 0.032
    camera.location, camera.rotation_euler = (0.5 * np.sin(yaw), -0.5 * np.cos(yaw), 0), (np.pi / 2, 0, yaw)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x = scene.render.resolution_y = 64
    scene.view_settings.view_transform, scene.render.filepath = "Standard", str(folder / "eye.png")
    bpy.ops.render.render(write_still=True)
    return cv2.blur(cv2.imread(scene.render.filepath)[..., ::-1], (3, 3)).astype(int)


def test_eyes_share_a_material_and_keep_their_own_colours(bpy, tmp_path):
    blue, brown = (add(bpy, "eye_left", iris_color=name) for name in ("blue", "brown"))
    assert blue.active_material == brown.active_material
    first, second = picture(bpy, blue, tmp_path), picture(bpy, brown, tmp_path)
    assert first[IRIS][2] > first[IRIS][0] + 10 and second[IRIS][0] > second[IRIS][2] + 10
    assert first[PUPIL].max() < 75 and 150 < first[SCLERA].min() <= first[SCLERA].max() < 225
    tint_part(blue, "eye_left", Recipe(age=25, skin_tone=2, iris_color="brown"))
    assert np.abs(picture(bpy, blue, tmp_path)[IRIS] - second[IRIS]).max() < 6


def test_the_pupil_lies_behind_the_cornea_at_any_scale_and_turn(bpy, tmp_path):
    eye = add(bpy, "eye_left", iris_color="gray")
    plain = picture(bpy, eye, tmp_path, yaw=0.6)
    apex = 32 + min(vertex.co.y for vertex in eye.data.vertices) * np.sin(0.6) * 2000
    row = plain[32].sum(axis=1)
    assert 1 < np.flatnonzero(row < row.min() + 25).mean() + 0.5 - apex < 4
    eye.scale, eye.rotation_euler = (100,) * 3, (0.4, 0.3, 2.0)
    assert np.abs(picture(bpy, eye, tmp_path, yaw=0.6) - plain).mean() < 1.5


def test_renamed_materials_and_images_are_reused_and_all_is_packed(bpy, tmp_path):
    first = [add(bpy, name) for name in PART_NAMES]
    blocks = [*bpy.data.materials, *bpy.data.images]
    for block in blocks:
        block.name = "renamed"
    assert [add(bpy, name).active_material for name in PART_NAMES] == [obj.active_material for obj in first]
    assert len(bpy.data.materials) + len(bpy.data.images) == len(blocks)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "parts.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "parts.blend"))
    assert len(bpy.data.images) == 9
    assert all(
        image.packed_file and image.size[0] > 1 and image.colorspace_settings.is_data for image in bpy.data.images
    )
