"""The material and the animated head, judged on small renders."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, parts_by_name, run_python, vertices

import headwright
from headwright.inference.pipeline import geometry
from headwright.scene import timer
from headwright.scene.lookdev import set_up_lookdev


def stage(bpy, head, size=48, samples=4):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", samples, False
    scene.render.resolution_x = scene.render.resolution_y = size
    head.modifiers[-1].render_levels = 0
    set_up_lookdev(scene, head)
    return scene


def picture(bpy, folder):
    bpy.context.scene.render.filepath = str(folder / "still.png")
    bpy.ops.render.render(write_still=True)
    return cv2.imread(str(folder / "still.png")).astype(float)


def node_of(head, kind):
    return next(node for node in head.active_material.node_tree.nodes if node.type == kind)


def test_a_render_in_mid_drag_is_final(head, asset, bpy, tmp_path):
    stage(bpy, head)
    drag(head, "age", 65)
    during = picture(bpy, tmp_path)
    assert_shows(head, asset.recipe.replace(age=65))
    np.testing.assert_array_equal(during, picture(bpy, tmp_path))


@pytest.mark.parametrize("persistent_data", [False, True])
def test_an_animation_has_no_frame_of_lag(head, bpy, tmp_path, persistent_data):
    scene, stills = stage(bpy, head), {}
    for frame, (age, tone) in {1: (20, 2), 2: (80, 9)}.items():
        head.headwright.set(age=age, skin_tone=tone)
        stills[frame] = picture(bpy, tmp_path)
    for frame, (age, tone) in {1: (20, 2), 2: (80, 9)}.items():
        for name, value in (("age", age), ("skin_tone", tone)):
            drag(head, name, value)
            head.keyframe_insert(f"headwright.{name}", frame=frame)
    scene.frame_end, scene.render.use_persistent_data, scene.render.filepath = 2, persistent_data, f"{tmp_path}/#"
    bpy.ops.render.render(animation=True)
    assert np.abs(stills[1] - stills[2]).mean() > 10
    for frame, still in stills.items():
        assert np.abs(cv2.imread(f"{tmp_path}/{frame}.png") - still).mean() < 0.2, frame
    assert scene.render.use_lock_interface


def test_persistent_data_sees_any_number_of_edits(head, bpy, tmp_path):
    stage(bpy, head).render.use_persistent_data = True
    light = picture(bpy, tmp_path)
    for tone in (8, 9, 10):
        head.headwright.skin_tone = tone
    assert picture(bpy, tmp_path).mean() < light.mean() - 10


def test_a_frame_change_in_a_script_is_final(head, asset, bpy):
    head.keyframe_insert("headwright.age", frame=1)
    drag(head, "age", 65)
    head.keyframe_insert("headwright.age", frame=10)
    for frame, age in ((1, 40), (10, 65)):
        bpy.context.scene.frame_set(frame)
        assert_shows(head, asset.recipe.replace(age=age))


def test_an_animated_head_catches_up_after_edit_mode(head, asset, bpy):
    head.keyframe_insert("headwright.nose_width", frame=1)
    head.headwright.nose_width = 1
    head.keyframe_insert("headwright.nose_width", frame=10)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.frame_set(1)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    assert_shows(head, asset.recipe)


def test_playback_shows_drafts(head, asset, bpy, monkeypatch):
    head.keyframe_insert("headwright.age", frame=1)
    head.headwright.age = 65
    head.keyframe_insert("headwright.age", frame=10)
    monkeypatch.setattr(timer, "is_playing", lambda: True)
    bpy.context.scene.frame_set(1)
    assert timer._when_rested() and image_of(head).size[0] < 1024
    monkeypatch.undo()
    timer._when_rested()
    assert_shows(head, asset.recipe)


def test_a_driver_moves_the_head(head, asset, bpy):
    control = bpy.data.objects.new("Control", None)
    bpy.context.collection.objects.link(control)
    driver = head.driver_add("headwright.nose_width").driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = control, "location.x"
    control.location.x = 0.5
    evaluated = head.evaluated_get(bpy.context.evaluated_depsgraph_get())
    np.testing.assert_allclose(vertices(evaluated), geometry(asset.recipe.replace(nose_width=0.5)).skin, atol=1e-6)


def test_normal_and_displacement_give_the_same_relief_and_one_is_on(head, bpy, tmp_path):
    head.headwright.age = 80
    output = stage(bpy, head, size=700, samples=8).render
    output.use_border = output.use_crop_to_border = True
    output.border_min_x, output.border_max_x, output.border_min_y, output.border_max_y = 0.4, 0.6, 0.6, 0.75
    node_of(head, "BSDF_PRINCIPLED").inputs["Subsurface Weight"].default_value = 0  # its noise would drown the relief
    tree, normal = head.active_material.node_tree, node_of(head, "NORMAL_MAP").outputs[0].links[0]
    displacement = node_of(head, "DISPLACEMENT").outputs[0].links[0]
    assert (normal.is_muted, displacement.is_muted) == (False, True)
    by_normal = picture(bpy, tmp_path)
    tree.links.remove(normal)
    smooth = picture(bpy, tmp_path)
    tree.links.new(displacement.from_socket, displacement.to_socket).is_muted = False
    relief, by_displacement = by_normal - smooth, picture(bpy, tmp_path)
    assert np.abs(relief).mean() > 1
    assert ((by_displacement - smooth) * relief).sum() / (relief**2).sum() == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("how", ["unit scale", "scaled parent"])
def test_a_head_at_another_scale_looks_the_same(head, asset, bpy, tmp_path, how):
    stage(bpy, head, samples=16)
    node_of(head, "VECT_TRANSFORM").inputs[0].default_value = (0.01,) * 3  # so that scattering shows when small
    in_metres, height = picture(bpy, tmp_path), head.dimensions.z
    if how == "unit scale":
        bpy.data.batch_remove([head, *head.children])
        bpy.context.scene.unit_settings.scale_length = 0.01
        head = headwright.add_head(asset.recipe, asset=asset)
        node_of(head, "VECT_TRANSFORM").inputs[0].default_value = (0.01,) * 3
    else:
        head.parent = bpy.data.objects.new("Giant", None)
        head.parent.scale = (100, 100, 100)
        bpy.context.collection.objects.link(head.parent)
    stage(bpy, head, samples=16)
    assert head.dimensions.z == pytest.approx(100 * height)
    assert parts_by_name(head)["eye_left"].dimensions.x == pytest.approx(2.5, abs=0.4)
    assert node_of(head, "DISPLACEMENT").space == "OBJECT"
    difference = np.abs(picture(bpy, tmp_path) - in_metres).mean()
    node_of(head, "VECT_TRANSFORM").convert_to = "OBJECT"
    assert difference < 0.3 * np.abs(picture(bpy, tmp_path) - in_metres).mean()


def test_nothing_is_looked_up_by_a_name_that_blender_translates():
    for path in Path(headwright.__path__[0], "scene").glob("*.py"):
        assert not re.search(r"\.(nodes|modifiers|uv_layers|key_blocks)(\[|\.get\()f?[\"']", path.read_text()), (
            path.name
        )


def test_a_chinese_interface_with_translated_names(bpy, asset):
    if not bpy.app.build_options.international:
        pytest.skip("this build of Blender has no translations")
    view = bpy.context.preferences.view
    before = view.language
    try:
        view.language, view.use_translate_new_dataname = "zh_HANS", True
        head = headwright.add_head(asset.recipe, asset=asset)
        assert not node_of(head, "BSDF_PRINCIPLED").name.isascii(), "the names were not translated"
        head.headwright.age = 65
    finally:
        view.language = before
    assert_shows(head, asset.recipe.replace(age=65))
    assert all(link.is_valid for link in head.active_material.node_tree.links)
    assert node_of(head, "OUTPUT_MATERIAL").inputs[0].is_linked


# The names of the ACES studio configuration, which has no "sRGB" and no "Non-Color".
ACES = """ocio_profile_version: 2
roles: {scene_linear: ACEScg, data: Raw, color_picking: sRGB - Texture, texture_paint: sRGB - Texture,
  default: ACEScg, matte_paint: sRGB - Texture}
displays:
  sRGB - Display:
    - !<View> {name: Plain, colorspace: sRGB - Texture}
colorspaces:
  - !<ColorSpace> {name: ACEScg}
  - !<ColorSpace> {name: Raw, isdata: true}
  - !<ColorSpace>
    name: sRGB - Texture
    from_scene_reference: !<GroupTransform>
      children:
        - !<MatrixTransform> {matrix: [1.705, -0.622, -0.083, 0, -0.130, 1.141, -0.011, 0, -0.024, -0.129, 1.153, 0,
            0, 0, 0, 1]}
        - !<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055, direction: inverse}
"""
LIST_SPACES = """
import bpy, headwright
headwright.add_head().headwright.age = 65
for image in bpy.data.images:
    image.pixels[:1]
    print(image.name, "is", image.colorspace_settings.name)
"""


def test_an_aces_colour_configuration(tmp_path):
    (tmp_path / "config.ocio").write_text(ACES)
    lines = run_python(LIST_SPACES, OCIO=str(tmp_path / "config.ocio")).splitlines()
    assert "Head Albedo is sRGB - Texture" in lines
    for name in ("Specular", "Roughness", "Normal", "Displacement"):
        assert f"Head {name} is Raw" in lines
