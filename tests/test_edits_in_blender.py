"""Skin Edits, masks, layers, mixing and Edit Texture, through the operators and the sliders."""

import cv2
import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, maps_for, paint, pixels, reopen, vertices
from texture_helpers import laid_out, mesh_in, write

import headwright
from headwright.inference.texture.image_file import read_image
from headwright.scene import texture_sync, timer, variations
from headwright.scene.mask_records import canvas_of
from headwright.scene.paint_layers import layers_of
from headwright.scene.textured_mesh import base_colour_node

SPOT = np.s_[300:310, 480:490]


def frames(bpy, tmp_path, seen):
    """What `seen` gives as each of three frames is rendered."""
    scene, found = bpy.context.scene, []
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.render.engine, scene.render.filepath, scene.frame_end = "CYCLES", str(tmp_path / "frame"), 3
    scene.render.resolution_x = scene.render.resolution_y = 8
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.frame_set(2)
    bpy.app.handlers.render_post.append(lambda *_: found.append(seen()))
    try:
        bpy.ops.render.render(animation=True)
    finally:
        bpy.app.handlers.render_post.pop()
    return found


def test_an_edit_slider_changes_the_skin_and_not_the_mesh(head):
    before, recipe = vertices(head), head.headwright.recipe
    drag(head, "skin_age", 25)
    drag(head, "skin_age_region", "forehead")
    timer.finish_heads()
    assert_shows(head, recipe.replace(skin_age=25, skin_age_region="forehead"))
    np.testing.assert_array_equal(vertices(head), before)


def test_keyed_edits_are_right_in_every_frame_from_the_first(bpy, head, tmp_path):
    recipe = head.headwright.recipe
    for frame, value in (3, 1.0), (1, -1.0):
        head.headwright.redness = value
        head.keyframe_insert("headwright.redness", frame=frame)
    for albedo, value in zip(frames(bpy, tmp_path, lambda: pixels(image_of(head))), (-1, 0, 1), strict=True):
        assert np.abs(albedo - maps_for(recipe.replace(redness=value)).albedo).max() < 1.01


def test_a_painted_mask_holds_an_edit_and_is_saved(bpy, head, tmp_path):
    before, settings = pixels(image_of(head)), bpy.context.scene.tool_settings.image_paint
    head.headwright.set(redness=1, redness_region="mask")
    np.testing.assert_array_equal(pixels(image_of(head)), before)
    bpy.ops.headwright.paint_mask()
    assert head.mode == "TEXTURE_PAINT" and settings.canvas == canvas_of(head)
    paint(canvas_of(head), np.s_[:, :500], (1, 1, 1))
    reopen(tmp_path / "painting.blend")
    bpy.ops.headwright.finish_mask()
    reopen(tmp_path / "painted.blend")
    head = bpy.context.object
    changed = (pixels(image_of(head)) != before).any(-1)
    assert changed[:, :500].sum() > 10_000 and not changed[:, 503:].any()
    assert bpy.context.scene.tool_settings.image_paint.mode == "MATERIAL" and "Headwright Mask" not in bpy.data.images
    mask = head.headwright.recipe.mask
    bpy.ops.headwright.paint_mask()
    paint(canvas_of(head), np.s_[:], (0, 0, 0))
    bpy.ops.headwright.finish_mask(keep=False)
    assert head.headwright.recipe.mask == mask


def test_strokes_and_layers_stay_on_top_through_edits_and_in_exported_steps(bpy, head, tmp_path):
    paint(image_of(head), SPOT, (0, 1, 0))
    bpy.ops.headwright.add_layer(blend="paint")
    tattoo = np.zeros((512, 512, 4), np.uint8)
    tattoo[260:270, 180:190] = 0, 0, 255, 255
    bpy.ops.headwright.add_layer(blend="ink", filepath=str(write(tmp_path / "tattoo.png", tattoo)))
    paint(layers_of(head)[0][0].image, np.s_[1000:1020, 1200:1220], (1, 0, 0))
    reopen(tmp_path / "layers.blend")
    head = bpy.context.object
    head.headwright.set(skin_age=30, facial_hair=1, facial_hair_region="jaw")
    bpy.ops.headwright.export_steps(directory=str(tmp_path / "steps"), count=2)
    first, last = (read_image(path) for path in sorted((tmp_path / "steps").iterdir()))
    for albedo in first, last:
        assert (albedo[SPOT] == (0, 255, 0)).all() and (albedo[502:508, 602:608] == (255, 0, 0)).all()
        assert albedo[530, 370, 0] == 0 < albedo[530, 370, 2]
    np.testing.assert_array_equal(last[600:], maps_for(head.headwright.recipe).albedo[600:])
    np.testing.assert_array_equal(
        first[600:], maps_for(head.headwright.recipe.replace(skin_age=0, facial_hair=0)).albedo[600:]
    )
    for number in 1, 1:
        bpy.ops.headwright.remove_layer(number=number)
    assert not layers_of(head) and base_colour_node(head.active_material).outputs[0].links[0].to_node.type != "MIX"


def test_a_layer_on_a_copy_leaves_the_original(bpy, head):
    bpy.ops.object.duplicate()
    bpy.ops.headwright.add_layer()
    assert len(layers_of(bpy.context.object)) == 1 and not layers_of(head)


def test_steps_of_one_slider_replace_no_file(bpy, head, tmp_path):
    options = {"directory": str(tmp_path), "count": 2, "slider": "age", "start": 20, "end": 70, "all_maps": True}
    (tmp_path / "normal_002.png").write_text("mine")
    with pytest.raises(RuntimeError, match="already exists"):
        bpy.ops.headwright.export_steps(**options)
    assert len(list(tmp_path.iterdir())) == 1
    bpy.ops.headwright.export_steps(**options, force=True)
    old = maps_for(head.headwright.recipe.replace(age=70))
    np.testing.assert_array_equal(read_image(tmp_path / "normal_002.png"), old.normal)


def test_two_selected_heads_give_a_third(bpy, head):
    assert not bpy.ops.headwright.mix_heads.poll()
    other = headwright.add_head(headwright.Recipe(seed=3))
    other.select_set(True)
    bpy.ops.headwright.mix_heads(shape=0.25, skin=1)
    assert_shows(bpy.context.object, headwright.mix(head.headwright.recipe, other.headwright.recipe, 0.25, 1))
    assert bpy.context.object.location.x > 0.25


def test_a_picked_variation_is_the_one_in_its_thumbnail(bpy, head):
    bpy.ops.headwright.variations()
    bpy.ops.headwright.pick_variation(number=2)
    bpy.ops.headwright.pick_variation(number=4)
    shown = np.int32(variations.grid_of(head).pictures["3"].image_pixels[:]).view(np.uint8).reshape(160, 160, 4)
    np.testing.assert_array_equal(
        shown[::-1, :, :3], headwright.thumbnail(head.headwright.recipe, 208, 12)[36:196, 20:180]
    )


def textured(bpy, path, layout="mirrored"):
    mesh, data = mesh_in(layout), bpy.data.meshes.new("Scan")
    data.from_pydata(mesh.vertices.tolist(), [], mesh.triangles.tolist())
    data.uv_layers.new().uv.foreach_set("vector", mesh.uv.ravel())
    obj, material = bpy.data.objects.new("Scan", data), bpy.data.materials.new("Skin")
    if material.node_tree is None:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    texture, hue = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeHueSaturation")
    texture.image = bpy.data.images.load(str(path))
    material.node_tree.links.new(texture.outputs[0], hue.inputs["Color"])
    material.node_tree.links.new(hue.outputs[0], nodes["Principled BSDF"].inputs[0])
    data.materials.append(material)
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return material


@pytest.fixture
def material(bpy, tmp_path):
    """On the active object, with a mirrored texture that is not square, and with Edit Texture pressed."""
    material = textured(bpy, write(tmp_path / "skin.png", cv2.resize(laid_out("mirrored")[0], (768, 1024))))
    bpy.ops.headwright.edit_texture()
    return material


def shown(material):
    return np.rint(pixels(base_colour_node(material).image))


def slide(material, name, value):
    import bpy

    bpy.types.bpy_struct.__setattr__(material.headwright, name, value)


def test_edit_texture_works_on_a_copy_and_can_be_reverted(bpy, material, tmp_path):
    original, file = shown(material), (tmp_path / "skin.png").read_bytes()
    np.testing.assert_array_equal(original, read_image(tmp_path / "skin.png"))
    slide(material, "facial_hair", 0.8)
    draft = shown(material)
    reopen(tmp_path / "edit.blend")
    texture_sync._opened.clear()
    material = bpy.context.object.active_material
    bearded = shown(material)
    assert bearded.shape == original.shape and bearded.mean() < original.mean() - 3
    assert abs(draft.mean() - bearded.mean()) < 1.5
    material.headwright.facial_hair = 0
    np.testing.assert_array_equal(shown(material), original)
    bpy.ops.headwright.finish_texture(keep=False)
    assert base_colour_node(material).image.name == "skin.png" and (tmp_path / "skin.png").read_bytes() == file


@pytest.mark.parametrize("saved", [False, True])
def test_paint_on_an_edited_texture_stays_on_top(bpy, material, tmp_path, saved):
    material.headwright.age = 20
    paint(material.headwright.edited, np.s_[700:720, 100:120], (0, 1, 0))
    if saved:
        reopen(tmp_path / "painted.blend")
        material = bpy.context.object.active_material
    slide(material, "facial_hair", 1)
    assert (shown(material)[399, 62] == (0, 255, 0)).all()
    bpy.ops.headwright.save_texture(filepath=str(tmp_path / "out.png"))
    bpy.ops.headwright.finish_texture()
    assert (shown(material)[700:720, 100:120] == (0, 255, 0)).all()
    np.testing.assert_array_equal(read_image(tmp_path / "out.png"), shown(material))


def test_undo_brings_the_texture_back_with_its_slider(bpy, material):
    before = shown(material)
    bpy.ops.ed.undo_push()
    slide(material, "redness", 1)
    bpy.ops.ed.undo_push()
    timer.finish_heads()
    red = shown(material)
    bpy.ops.ed.undo()
    np.testing.assert_array_equal(shown(bpy.data.materials["Skin"]), before)
    bpy.ops.ed.redo()
    np.testing.assert_array_equal(shown(bpy.data.materials["Skin"]), red)


def test_a_copied_material_gets_its_own_image(material):
    before, copy = shown(material), material.copy()
    copy.headwright.redness = 1
    np.testing.assert_array_equal(shown(material), before)
    assert (shown(copy) != before).any()


def test_a_texture_s_sliders_can_be_keyed(bpy, material, tmp_path):
    expected = []
    for value in 0.0, 0.5, 1.0:
        material.headwright.redness = value
        expected.append(shown(material))
    for frame, value in enumerate((0.0, 0.5, 1.0), 1):
        material.headwright.redness = value
        material.keyframe_insert("headwright.redness", frame=frame)
    np.testing.assert_array_equal(frames(bpy, tmp_path, lambda: shown(material)), expected)


def test_a_mask_on_a_texture(bpy, material):
    before = shown(material)
    material.headwright.facial_hair = 1
    bpy.ops.headwright.paint_mask()
    paint(canvas_of(bpy.context.object), np.s_[:, :150], (1, 1, 1))
    bpy.ops.headwright.finish_mask()
    changed = (shown(material) != before).any(-1)
    assert changed[:, :112].sum() > 2000 and not changed[:, 116:].any()


def test_a_16_bit_texture_is_saved_with_16_bits_and_never_over_itself(bpy, tmp_path):
    deep = laid_out("round")[0] * np.uint16(256) + np.uint16(77)
    textured(bpy, write(tmp_path / "deep.png", deep), "round")
    bpy.ops.headwright.edit_texture(lip_color=1)
    with pytest.raises(RuntimeError, match="is an original"):
        bpy.ops.headwright.save_texture(filepath=str(tmp_path / "deep.png"), force=True)
    bpy.ops.headwright.save_texture(filepath=str(tmp_path / "lips.png"), count=2)
    first, last = (read_image(tmp_path / f"lips_00{number}.png") for number in (1, 2))
    np.testing.assert_array_equal(first, deep)
    assert last.dtype == np.uint16 and 0 < (last != deep).mean() < 0.02


def test_the_command_line_takes_the_mesh_from_a_file(bpy, tmp_path, capsys):
    from headwright.cli.main import main

    textured(bpy, write(tmp_path / "half.png", laid_out("mirrored")[0]))
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "head.obj"))
    files = ["--mesh", str(tmp_path / "head.obj"), "-o", str(tmp_path / "out.png")]
    assert main(["edit-texture", str(tmp_path / "half.png"), "--set", "age=20", *files]) == 0
    assert "through its mesh" in capsys.readouterr().out


def test_edit_texture_says_why_not(bpy, head, tmp_path):
    with pytest.raises(RuntimeError, match="Skin Edits"):
        bpy.ops.headwright.edit_texture()
    material = textured(bpy, write(tmp_path / "plain.png", np.full((256, 256, 3), 150, np.uint8)))
    count = len(bpy.data.images)
    with pytest.raises(RuntimeError, match="No face found"):
        bpy.ops.headwright.edit_texture()
    assert len(bpy.data.images) == count
    material.node_tree.links.clear()
    with pytest.raises(RuntimeError, match="no image in its Base Color"):
        bpy.ops.headwright.edit_texture()
