"""Copies, names, parents and where a head is added."""

import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, parts_by_name, reopen, vertices

import headwright
from headwright import HeadwrightError
from headwright.inference.pipeline import geometry
from headwright.scene import timer


def duplicate(bpy, head, linked=False, children=False):
    for child in head.children:
        child.select_set(children)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def colours_of(head):
    return [value.to_list() for part in head.children for value in part.values() if hasattr(value, "to_list")]


@pytest.mark.parametrize("children", [False, True], ids=["alone", "with children"])
@pytest.mark.parametrize("linked", [False, True], ids=["Shift+D", "Alt+D"])
def test_editing_a_copy_leaves_the_original(head, asset, bpy, linked, children):
    copy = duplicate(bpy, head, linked, children)
    assert len(copy.children) == len(["rig", *asset.parts]), "a copy has eyes before it is edited"
    colours = colours_of(head)
    drag(copy, "age", 65)
    assert_shows(head, asset.recipe)
    timer.finish_heads()
    assert_shows(copy, asset.recipe.replace(age=65))
    assert_shows(head, asset.recipe)
    assert colours_of(head) == colours != colours_of(copy)


def test_editing_the_original_leaves_a_linked_copy(head, asset, bpy):
    copy = duplicate(bpy, head, linked=True)
    head.headwright.age = 65
    assert_shows(copy, asset.recipe)
    assert_shows(head, asset.recipe.replace(age=65))


def test_a_copy_with_its_own_material_still_gets_its_own_images(head, asset, bpy):
    copy = duplicate(bpy, head)
    copy.active_material = copy.active_material.copy()
    copy.headwright.age = 65
    assert_shows(head, asset.recipe)
    assert_shows(copy, asset.recipe.replace(age=65))


def test_a_copy_made_by_a_script(head, asset, bpy):
    copy = head.copy()
    bpy.context.collection.objects.link(copy)
    copy.headwright.age = 65
    assert_shows(head, asset.recipe)
    assert_shows(copy, asset.recipe.replace(age=65))


def test_a_copy_outlives_the_original(head, asset, bpy):
    copy = duplicate(bpy, head)
    bpy.data.batch_remove([head, *head.children])
    copy.headwright.age = 65
    assert_shows(copy, asset.recipe.replace(age=65))


def test_everything_can_be_renamed(head, asset, bpy):
    named = [*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.images, *head.modifiers]
    for number, data in enumerate([*named, *head.active_material.node_tree.nodes, *head.data.uv_layers]):
        data.name = f"名 {number}"
    head.headwright.age = 65
    assert_shows(head, asset.recipe.replace(age=65))


def test_a_part_with_a_new_parent_still_follows(head, bpy):
    eye, bone = parts_by_name(head)["eye_left"], bpy.data.objects.new("Eye Control", None)
    eye.parent = bone
    head.headwright.eye_spacing = 1
    np.testing.assert_allclose(vertices(eye), geometry(head.headwright.recipe).parts["eye_left"], atol=1e-6)
    assert "eye_left" not in parts_by_name(head)


@pytest.mark.parametrize("saved", [False, True])
def test_a_deleted_part_stays_deleted_until_it_is_restored(head, asset, bpy, tmp_path, saved):
    head.select_set(False)
    parts_by_name(head)["tongue"].select_set(True)
    bpy.ops.object.delete()
    if saved:
        reopen(tmp_path / "head.blend")
        head = bpy.data.objects["Head"]
        assert len(bpy.data.objects) == len(["skin", "rig", *asset.parts]) - 1
    head.headwright.jaw_width = 1
    assert len(bpy.context.scene.objects) == len(["skin", "rig", *asset.parts]) - 1
    bpy.ops.headwright.restore_parts()
    assert len(bpy.context.scene.objects) == len(["skin", "rig", *asset.parts])
    assert_shows(head, asset.recipe.replace(jaw_width=1))


def test_adding_in_a_second_scene(head, asset, bpy):
    first = bpy.context.scene
    bpy.ops.scene.new(type="EMPTY")
    second = headwright.add_head(asset.recipe, asset=asset)
    assert bpy.context.scene != first
    assert set(bpy.context.scene.objects) == {second, *second.children}
    assert set(first.objects) == {head, *head.children}
    assert image_of(second) != image_of(head)


def test_adding_in_edit_mode_keeps_the_edit(bpy):
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    bpy.ops.mesh.subdivide()
    assert bpy.ops.headwright.add_head() == {"FINISHED"}
    assert (bpy.context.mode, bpy.context.object.name) == ("OBJECT", "Head")
    assert len(bpy.data.objects["Cube"].data.vertices) == 26


def test_a_head_in_edit_mode_says_why_it_cannot_change(head, asset, bpy):
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(HeadwrightError, match="Object Mode"):
        head.headwright.age = 65
    drag(head, "age", 65)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_shows(head, asset.recipe)


@pytest.mark.parametrize("how", ["eye", "monitor", "parent"])
def test_adding_with_the_active_collection_hidden(bpy, asset, how):
    outer, inner = bpy.data.collections.new("Outer"), bpy.data.collections.new("Inner")
    bpy.context.scene.collection.children.link(outer)
    outer.children.link(inner)
    layer = bpy.context.view_layer.layer_collection.children[0].children[0]
    bpy.context.view_layer.active_layer_collection = layer
    {"eye": layer, "monitor": inner, "parent": outer}[how].hide_viewport = True
    head = headwright.add_head(asset.recipe, asset=asset)
    assert all(obj.visible_get() for obj in (head, *head.children))
