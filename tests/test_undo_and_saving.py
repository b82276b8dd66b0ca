"""Undo, saving, other files and other models."""

import cv2
import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, maps_for, pixels, reopen, run_python, vertices

import headwright
from headwright import HeadwrightError
from headwright.inference.pipeline import geometry
from headwright.scene import timer
from headwright.scene.properties import write
from headwright.scene.status import last_failure


def test_undo_and_redo_of_a_drag(head, asset, bpy):
    bpy.ops.ed.undo_push()
    drag(head, "age", 65)
    bpy.ops.ed.undo_push()  # on release, before the full maps come
    timer.finish_heads()
    assert_shows(head, asset.recipe.replace(age=65))
    bpy.ops.ed.undo()
    assert_shows(bpy.data.objects["Head"], asset.recipe)
    bpy.ops.ed.redo()
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(age=65))


def test_undo_while_the_draft_still_shows(head, asset, bpy):
    bpy.ops.ed.undo_push()
    drag(head, "age", 65)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert_shows(bpy.data.objects["Head"], asset.recipe)


def test_undoing_a_move_of_another_object_keeps_the_edit(head, asset, bpy):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.ed.undo_push()
    drag(head, "age", 65)
    bpy.ops.ed.undo_push()
    timer.finish_heads()
    bpy.data.objects["Cube"].location.x = 3
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert bpy.data.objects["Cube"].location.x == 0
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(age=65))
    bpy.ops.ed.undo()
    assert_shows(bpy.data.objects["Head"], asset.recipe)


WITHOUT_THE_ADD_ON = """
import sys, bpy, numpy as np
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
image, mesh = bpy.data.images["Head Albedo"], bpy.data.objects["Head"].data
pixels, vertices = np.empty((1024, 1024, 4), np.float32), np.empty((len(mesh.vertices), 3), np.float32)
image.pixels.foreach_get(pixels.ravel())
mesh.vertices.foreach_get("co", vertices.ravel())
np.savez(sys.argv[2], pixels=pixels[::-1, :, :3] * 255, vertices=vertices)
assert all(image.packed_file and image.size[0] > 1 for image in bpy.data.images)
assert "headwright" not in sys.modules
"""


def test_a_file_saved_in_mid_drag_is_final_and_opens_without_the_add_on(head, asset, bpy, tmp_path):
    drag(head, "age", 65)
    path, older = tmp_path / "tête 头.blend", asset.recipe.replace(age=65)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    run_python(WITHOUT_THE_ADD_ON, path, tmp_path / "read.npz")
    read = np.load(tmp_path / "read.npz")
    assert np.abs(read["pixels"] - maps_for(older).albedo).max() < 1.01
    np.testing.assert_allclose(read["vertices"], geometry(older).skin, atol=1e-6)
    assert headwright.__path__[0].encode() not in path.read_bytes()


def test_a_reopened_head_can_be_edited(head, asset, bpy, tmp_path):
    reopen(tmp_path / "head.blend")
    assert_shows(bpy.data.objects["Head"], asset.recipe)
    bpy.data.objects["Head"].headwright.age = 65
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(age=65))


def test_an_autosave_from_mid_drag_is_finished_on_opening(head, asset, bpy, tmp_path):
    drag(head, "age", 65)
    bpy.data.libraries.write(str(tmp_path / "autosave.blend"), {bpy.context.scene})  # also runs no handler
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "autosave.blend"))
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(age=65))


@pytest.fixture
def library(head, bpy, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return {"directory": str(tmp_path / "library.blend" / "Object"), "filename": "Head"}


def test_appending_the_head_alone_brings_its_parts_and_it_can_be_edited(library, asset, bpy):
    bpy.ops.wm.append(**library)
    assert len(bpy.context.scene.objects) == len(["skin", "rig", *asset.parts])
    bpy.data.objects["Head"].headwright.age = 65
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(age=65))


def test_a_head_loaded_by_a_script_gets_its_parts(library, asset, bpy, tmp_path):
    with bpy.data.libraries.load(str(tmp_path / "library.blend")) as (_, loaded):
        loaded.objects = ["Head"]
    bpy.context.collection.objects.link(loaded.objects[0])
    bpy.context.view_layer.update()
    assert len(bpy.context.scene.objects) == len(["skin", "rig", *asset.parts])


@pytest.mark.parametrize("override", [False, True])
def test_a_linked_head_renders_and_is_read_only(library, asset, bpy, tmp_path, override):
    bpy.ops.wm.link(**library)
    head = bpy.data.objects["Head"]
    assert len(bpy.context.scene.objects) == len(["skin", "rig", *asset.parts])
    assert_shows(head, asset.recipe)
    if override:
        head = head.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    blue, _, red = cv2.mean(cv2.imread(str(headwright.render(head, tmp_path / "a.png", 32, 2)))[12:20, 12:20])[:3]
    assert red > 1.2 * blue > 40, "skin, not the grey backdrop or a black texture"
    with pytest.raises(HeadwrightError, match="linked from another file"):
        head.headwright.age = 65
    bpy.context.view_layer.objects.active = head
    with pytest.raises(RuntimeError, match="linked from another file"):
        bpy.ops.headwright.randomize()
    assert head.headwright.recipe == asset.recipe
    np.testing.assert_array_equal(vertices(head), asset.vertices)


def test_a_head_of_another_model_changes_only_when_asked(head, asset, bpy, tmp_path):
    head.headwright.recipe = asset.recipe.replace(shape_code=headwright.Recipe(seed=99).shape_code)
    made, text = vertices(head), head.headwright.recipe_json.replace(head.headwright.model, "headwright-0")
    write(head.headwright, {"model": "headwright-0", "recipe_json": text})
    head.keyframe_insert("headwright.gender")
    reopen(tmp_path / "old.blend")
    head = bpy.data.objects["Head"]
    bpy.context.scene.frame_set(5)
    with pytest.raises(HeadwrightError, match="headwright-0; press Update Head"):
        head.headwright.age = 20
    drag(head, "age", 65)
    assert "Update Head" in last_failure(head)
    assert head.headwright.recipe_json == text
    np.testing.assert_array_equal(vertices(head), made)
    assert np.abs(pixels(image_of(head)) - asset.albedo).max() < 0.01
    bpy.ops.headwright.update_head()
    assert_shows(head, asset.recipe.replace(age=65))
