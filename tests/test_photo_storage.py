"""A photo head in a .blend: its layer outlasts undo, saving, copies, other files and every button."""

import dataclasses
import sys

import numpy as np
import pytest
from blender_helpers import (
    assert_shows,
    drag,
    forget_recipes,
    image_of,
    maps_for,
    paint,
    pixels,
    reopen,
    run_python,
    vertices,
)

import headwright
from headwright import HeadwrightError
from headwright.inference.capture_file import encoded
from headwright.inference.likeness import Capture
from headwright.scene import map_records, timer
from headwright.scene.properties import write
from headwright.scene.status import last_failure

TATTOO = np.s_[500:540, 400:440]


def copies_in(path, recipe):
    return path.read_bytes().count(encoded(recipe.likeness.capture)["albedo"].encode())


def save(bpy, path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    return path


def with_another_capture(recipe):
    old = recipe.likeness.capture
    capture = Capture.of(old.vertices * (1.03, 1, 1), old.albedo // 2, old.seen)
    return recipe.with_likeness(dataclasses.replace(recipe.likeness, capture=capture))


def test_the_layer_is_in_the_file_once_and_not_in_what_a_tick_writes(photo_head, photo_recipe, bpy, tmp_path):
    bpy.ops.object.duplicate()
    bpy.context.object.headwright.age = 65
    texts = [photo_head.headwright.recipe_json, *map(map_records.recipe_text, map_records.maps_of(photo_head))]
    assert max(map(len, texts)) < 12_000
    assert copies_in(save(bpy, tmp_path / "two.blend"), photo_recipe) == 1


def test_a_renamed_copy_outlives_the_original_and_a_reopening(photo_head, photo_recipe, bpy, tmp_path):
    bpy.ops.object.duplicate()
    drag(bpy.context.object, "nose_width", 1)
    assert_shows(photo_head, photo_recipe)
    bpy.data.batch_remove([photo_head, *photo_head.children])
    for number, block in enumerate([*bpy.data.objects, *bpy.data.images, *bpy.data.node_groups]):
        block.name = f"名 {number}"
    bpy.data.orphans_purge(do_recursive=True)
    reopen(tmp_path / "tête.blend")
    head = bpy.context.view_layer.objects.active
    head.headwright.age = 65
    assert_shows(head, photo_recipe.replace(age=65, nose_width=1))


def test_undo_and_redo_through_another_photo_and_none(photo_head, photo_recipe, bpy):
    states = [photo_recipe, with_another_capture(photo_recipe), photo_recipe.with_likeness(None)]
    for recipe in states:
        photo_head.headwright.recipe = recipe
        bpy.ops.ed.undo_push()
    for step, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2)):
        forget_recipes()
        getattr(bpy.ops.ed, step)()
        assert_shows(bpy.data.objects["Head"], states[state])


def test_paint_outlasts_another_capture(photo_head, photo_recipe, bpy, tmp_path):
    paint(image_of(photo_head), TATTOO, (0, 0, 1))
    reopen(tmp_path / "painted.blend")
    head, refitted = bpy.data.objects["Head"], with_another_capture(photo_recipe)
    head.headwright.recipe = refitted
    expected = maps_for(refitted).albedo.copy()
    expected[TATTOO] = (0, 0, 255)
    assert np.abs(pixels(image_of(head)) - expected).max() < 1.01
    path = save(bpy, tmp_path / "refitted.blend")
    assert (copies_in(path, photo_recipe), copies_in(path, refitted)) == (0, 1)


def test_a_map_that_was_left_behind_does_not_stop_the_sliders(photo_head, photo_recipe, bpy, tmp_path):
    image_of(photo_head, "roughness").scale(64, 64)
    photo_head.headwright.recipe = with_another_capture(photo_recipe)
    reopen(tmp_path / "resized.blend")
    bpy.data.objects["Head"].headwright.nose_width = 1
    assert_shows(bpy.data.objects["Head"], with_another_capture(photo_recipe).replace(nose_width=1))


@pytest.mark.parametrize("how", ["append", "link"])
def test_another_file_gets_the_layer(photo_head, photo_recipe, bpy, tmp_path, how):
    library = save(bpy, tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    forget_recipes()
    getattr(bpy.ops.wm, how)(directory=str(library / "Object"), filename="Head")
    head = bpy.data.objects["Head"]
    assert_shows(head, photo_recipe)
    if how == "link":
        with pytest.raises(HeadwrightError, match="linked from another file"):
            head.headwright.age = 65
        bpy.ops.object.make_local(type="ALL")
    save(bpy, tmp_path / "shot.blend")
    library.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    forget_recipes()
    bpy.data.objects["Head"].headwright.age = 65
    assert_shows(bpy.data.objects["Head"], photo_recipe.replace(age=65))


def test_saving_without_the_add_on_keeps_the_layer(photo_head, photo_recipe, bpy, tmp_path):
    drag(photo_head, "age", 65)
    path = save(bpy, tmp_path / "head.blend")
    again = "import sys, bpy; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); bpy.data.orphans_purge(do_recursive=True)"
    run_python(f"{again}; bpy.ops.wm.save_mainfile()", path)
    forget_recipes()
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert_shows(bpy.data.objects["Head"], photo_recipe.replace(age=65))


def test_recipe_files_carry_the_layer(photo_head, photo_recipe, bpy, tmp_path):
    bpy.ops.headwright.save_recipe(filepath=str(tmp_path / "her.json"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    forget_recipes()
    bpy.ops.headwright.load_recipe(filepath=str(tmp_path / "her.json"))
    assert_shows(bpy.context.object, photo_recipe)


def test_photo_detail_follows_a_drag_and_a_keyframe(photo_head, photo_recipe, bpy):
    photo_head.keyframe_insert("headwright.photo_detail", frame=1)
    drag(photo_head, "photo_detail", 0)
    photo_head.keyframe_insert("headwright.photo_detail", frame=9)
    timer.finish_heads()
    red, _, blue = pixels(image_of(photo_head))[570, 390]
    assert red > blue, "the photo's blue mark has gone"
    bpy.context.scene.frame_set(1)
    assert_shows(photo_head, photo_recipe)


def test_randomize_draws_a_whole_person_and_there_is_a_way_back(photo_head, photo_recipe, bpy):
    settings = photo_head.headwright
    settings.set(nose_width=0.5, moles=1)
    bpy.ops.headwright.randomize()
    assert settings.recipe.with_likeness(None) == headwright.Recipe(
        seed=settings.seed, nose_width=0.5, moles=1, hair="none", strands="off"
    )
    bpy.ops.headwright.back_to_photo()
    bpy.ops.headwright.reset_features()
    assert_shows(photo_head, photo_recipe)


def test_a_correction_changes_neither_the_face_nor_an_edit(photo_head, photo_recipe, bpy):
    before = vertices(photo_head)
    bpy.ops.headwright.correct_estimates(age=55, gender=0.8, ancestry_african=1)
    recipe = photo_head.headwright.recipe
    assert (recipe.age, recipe.gender, recipe.ancestry) == (55, 0.8, {"african": 0.5, "latin_american": 0.5})
    np.testing.assert_allclose(vertices(photo_head), before, atol=1e-6)
    face = np.s_[300:700, 350:674]
    assert np.abs(pixels(image_of(photo_head)) - maps_for(photo_recipe).albedo)[face].mean() < 0.5
    photo_head.headwright.age = 70
    bpy.ops.headwright.correct_estimates(age=50)
    assert (photo_head.headwright.age, photo_head.headwright.recipe.likeness.anchor.age) == (70, 50)


def test_remove_photo_takes_the_face_out_of_the_file(photo_head, photo_recipe, bpy, tmp_path):
    bpy.ops.headwright.remove_photo()
    assert_shows(photo_head, photo_recipe.with_likeness(None))
    assert copies_in(save(bpy, tmp_path / "head.blend"), photo_recipe) == 0
    with pytest.raises(RuntimeError, match="is not from a photo"):
        bpy.ops.headwright.back_to_photo()


def test_update_head_keeps_the_photographed_face(photo_head, photo_recipe, bpy, tmp_path):
    photo_head.headwright.age = 65
    made, settings = vertices(photo_head), photo_head.headwright
    write(settings, {"model": "headwright-0", "recipe_json": settings.recipe_json.replace("wright-1", "wright-0")})
    reopen(tmp_path / "old.blend")
    bpy.ops.headwright.update_head()
    head = bpy.data.objects["Head"]
    assert head.headwright.recipe.likeness == photo_recipe.likeness and head.headwright.age == 65
    np.testing.assert_allclose(vertices(head), made, atol=1e-6)


def test_a_head_whose_layer_was_deleted_stays_until_it_is_updated(photo_head, photo_recipe, bpy, tmp_path):
    made = vertices(photo_head)
    bpy.data.batch_remove(list(bpy.data.node_groups))
    reopen(tmp_path / "cleaned.blend")
    head = bpy.data.objects["Head"]
    with pytest.raises(HeadwrightError, match="photo layer has been deleted"):
        head.headwright.age = 65
    np.testing.assert_array_equal(vertices(head), made)
    bpy.ops.headwright.update_head()
    head.headwright.age = 65
    assert head.headwright.recipe.likeness is None


def test_a_library_that_does_not_load_is_named_and_the_head_stays(photo_head, monkeypatch):
    made = vertices(photo_head)
    forget_recipes()
    monkeypatch.setitem(sys.modules, "PIL", None)
    drag(photo_head, "nose_width", 1)
    assert "library did not load (import of PIL" in last_failure(photo_head)
    np.testing.assert_array_equal(vertices(photo_head), made)
