"""Sculpting, shape keys, nodes and paint outlast the sliders."""

from pathlib import Path

import numpy as np
import pytest
from blender_helpers import (
    assert_shows,
    drag,
    image_of,
    maps_for,
    paint,
    parts_by_name,
    pixels,
    points,
    reopen,
    vertices,
)
from mathutils import Matrix

from headwright import HeadwrightError
from headwright.inference.pipeline import geometry
from headwright.inference.png import encode_png
from headwright.scene import paint as layers
from headwright.scene import timer
from headwright.scene.status import last_failure

TATTOO = np.s_[500:540, 400:440]


def assert_tattooed(head, recipe):
    expected = maps_for(recipe).albedo.copy()
    expected[TATTOO] = (0, 0, 255)
    assert np.abs(pixels(image_of(head)) - expected).max() < 1.01


def test_sculpting_is_kept(head, asset):
    head.data.vertices[100].co.z += 0.01
    head.headwright.face_width = 1
    expected = geometry(asset.recipe.replace(face_width=1)).skin
    expected[100, 2] += 0.01
    np.testing.assert_allclose(vertices(head), expected, atol=1e-6)


def test_shape_keys_are_kept(head, asset, bpy):
    head.shape_key_add()
    smile = head.shape_key_add()
    smile.points[100].co.z += 0.01
    smile.value = 0.5
    head.headwright.face_width = 1
    expected = geometry(asset.recipe.replace(face_width=1)).skin
    np.testing.assert_allclose(points(head.data.shape_keys.reference_key.points), expected, atol=1e-6)
    expected[100, 2] += 0.005
    np.testing.assert_allclose(vertices(head.evaluated_get(bpy.context.evaluated_depsgraph_get())), expected, atol=1e-6)


def test_an_applied_transform_is_kept(head, asset, bpy):
    transform = Matrix.LocRotScale((1, 2, 3), Matrix.Rotation(1.0, 3, "Z"), (100, 100, 100))
    head.matrix_world = transform
    bpy.ops.object.transform_apply()
    head.headwright.face_width = 1
    shape, matrix = geometry(asset.recipe.replace(face_width=1)), np.array(transform)
    np.testing.assert_allclose(vertices(head), shape.skin @ matrix[:3, :3].T + matrix[:3, 3], atol=1e-3)
    eye = parts_by_name(head)["eye_left"]
    bpy.context.view_layer.update()
    assert (eye.matrix_world @ eye.data.vertices[0].co)[:] == pytest.approx(
        matrix[:3] @ (*shape.parts["eye_left"][0], 1), abs=1e-3
    )


@pytest.mark.parametrize("edit", ["subdivide", "sort_elements"])
def test_changed_topology_is_named_and_nothing_is_lost(head, asset, bpy, edit):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide() if edit == "subdivide" else bpy.ops.mesh.sort_elements(type="REVERSE", elements={"VERT"})
    bpy.ops.object.mode_set(mode="OBJECT")
    edited = vertices(head)
    with pytest.raises(HeadwrightError, match="vertices or faces of 'Head'"):
        head.headwright.age = 65
    drag(head, "nose_width", 1)
    assert head.headwright.nose_width == 0 and "vertices or faces" in last_failure(head)
    head.headwright.skin_tone = 9
    np.testing.assert_array_equal(vertices(head), edited)
    assert pixels(image_of(head)).mean() < asset.albedo.mean() - 20, "the skin can still be edited"


def test_nodes_are_kept_also_in_a_group_that_a_copy_shares(head, asset, bpy):
    tree = head.active_material.node_tree
    group = tree.nodes.new("ShaderNodeGroup")
    group.node_tree = bpy.data.node_groups.new("Grade", "ShaderNodeTree")
    albedo = image_of(head)
    group.node_tree.nodes.new("ShaderNodeTexImage").image = albedo
    tree.nodes.remove(next(node for node in tree.nodes if getattr(node, "image", None) == albedo))
    names = sorted(tree.nodes.keys())
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.headwright.age = 65
    assert sorted(copy.active_material.node_tree.nodes.keys()) == sorted(tree.nodes.keys()) == names
    assert_shows(copy, asset.recipe.replace(age=65))
    assert_shows(head, asset.recipe)


@pytest.mark.parametrize("then", ["nothing", "pack", "reopen", "duplicate"])
def test_paint_stays_on_top_of_a_new_skin(head, asset, bpy, tmp_path, then):
    paint(image_of(head), TATTOO, (0, 0, 1))
    if then == "pack":
        image_of(head).pack()
    elif then == "reopen":
        reopen(tmp_path / "painted.blend")
    elif then == "duplicate":
        bpy.ops.object.duplicate()
    head = bpy.context.view_layer.objects.active
    drag(head, "skin_tone", 9)
    assert pixels(image_of(head))[520, 420] == pytest.approx((0, 0, 255), abs=1)
    timer.finish_heads()
    assert_tattooed(head, asset.recipe.replace(skin_tone=9))
    assert_tattooed(bpy.data.objects["Head"], bpy.data.objects["Head"].headwright.recipe)


def test_lifted_paint_is_in_the_file(head, asset, bpy, tmp_path):
    paint(image_of(head), TATTOO, (0, 0, 1))
    head.headwright.skin_tone = 9
    reopen(tmp_path / "painted.blend")
    bpy.data.objects["Head"].headwright.skin_tone = None
    assert_tattooed(bpy.data.objects["Head"], asset.recipe)


def test_undoing_a_drag_keeps_unsaved_paint(head, asset, bpy):
    paint(image_of(head), TATTOO, (0, 0, 1))
    bpy.ops.ed.undo_push()
    drag(head, "skin_tone", 9)
    bpy.ops.ed.undo_push()
    timer.finish_heads()
    bpy.ops.ed.undo()
    assert_tattooed(bpy.data.objects["Head"], asset.recipe)


def test_paint_in_an_unpacked_file_is_kept_and_the_file_untouched(head, asset, bpy, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "head.blend"))
    bpy.ops.file.unpack_all(method="WRITE_LOCAL")
    path, theirs = Path(bpy.path.abspath(image_of(head).filepath)), asset.albedo.copy()
    assert path == tmp_path / "textures" / "Head Albedo.png"
    theirs[TATTOO] = (0, 0, 255)
    path.write_bytes(encode_png(theirs))
    image_of(head).reload()
    saved = path.read_bytes()
    head.headwright.skin_tone = 9
    assert_tattooed(head, asset.recipe.replace(skin_tone=9))
    assert path.read_bytes() == saved


def test_a_resized_map_is_left_alone(head):
    image_of(head).scale(64, 64)
    image_of(head).pack()
    theirs = pixels(image_of(head))
    drag(head, "age", 65)
    timer.finish_heads()
    np.testing.assert_array_equal(pixels(image_of(head)), theirs)


def test_a_soft_stroke_does_not_carry_the_old_skin_along():
    light, dark = np.full((4, 4, 3), (220, 180, 160), np.uint8), np.full((4, 4, 3), (80, 50, 40), np.uint8)
    shown = np.dstack([light / 255, np.ones((4, 4))]).astype(np.float32)
    shown[0, :, :3] *= 0.5
    layer = layers.lifted(shown, light, "")
    assert layers.painted_over(dark, layer)[:2, 0].tolist() == [[40, 25, 20], [80, 50, 40]]
    shown[0] = shown[1]
    assert layers.lifted(shown, light, layer) == "", "painting the skin back erases the stroke"
