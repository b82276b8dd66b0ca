"""Files that a release wrote keep giving the same person. The figures were measured with those releases."""

import base64
import io
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, maps_for, paint, pixels, reopen, vertices

import headwright
from headwright.inference.errors import HeadwrightError
from headwright.inference.photo.edits import as_photographed
from headwright.inference.recipe import LAST_MODEL, MODEL
from headwright.inference.recipe_file import from_json, to_json
from headwright.inference.skin.atlas import field
from headwright.inference.skin.brow_shape import ACROSS, brow_shape
from headwright.inference.skin.seeds import leaning
from headwright.scene import map_records, timer
from headwright.scene.properties import write

RELEASED = Path(__file__).parent / "released"
PLAIN = (RELEASED / "recipe-0.1.0.json").read_text()


def assert_as_released(asset, millimetres, face_colour):
    assert np.allclose(1000 * asset.vertices[::900], millimetres, atol=0.2)
    assert np.allclose(asset.albedo[250:750, 300:724].mean((0, 1)), face_colour, atol=2)


def test_a_recipe_of_0_1_0_gives_the_same_head():
    recipe = headwright.load_recipe(RELEASED / "recipe-0.1.0.json")
    asset = headwright.generate(recipe, device="cpu")
    millimetres = [
        [-37.3, -114.4, 179.9],
        [-32.0, -117.6, 112.1],
        [-21.5, -98.2, 116.6],
        [4.9, -126.8, 101.0],
        [36.8, -112.5, 169.4],
    ]
    assert_as_released(asset, millimetres, [132.2, 93.4, 75.8])


def test_a_recipe_of_0_3_0_gives_the_same_head():
    recipe = headwright.load_recipe(RELEASED / "recipe-0.3.0.json")
    asset = headwright.generate(recipe, device="cpu")
    millimetres = [
        [-33.5, -105.5, 177.6],
        [-26.4, -113.6, 120.2],
        [-15.1, -100.3, 119.1],
        [4.1, -118.9, 108.8],
        [33.2, -105.1, 167.1],
    ]
    assert_as_released(asset, millimetres, [160.5, 118.6, 95.6])
    assert (recipe.wrinkle_depth, recipe.pore_strength, recipe.oiliness) == (1, 1, 0)


def test_a_recipe_of_0_4_0_gives_the_same_head():
    asset = headwright.generate(headwright.load_recipe(RELEASED / "recipe-0.4.0.json"), device="cpu")
    millimetres = [
        [-35.2, -112.3, 181.2],
        [-30.4, -115.3, 113.4],
        [-21.8, -97.0, 117.6],
        [6.0, -123.5, 101.4],
        [34.5, -111.2, 170.1],
    ]
    assert_as_released(asset, millimetres, [119.9, 83.9, 68.8])


def test_a_painted_head_that_0_3_0_saved_keeps_its_paint(bpy, tmp_path):
    """Its maps' records and its paint layer as they were then, with an ear that this release paints darker."""
    recipe = headwright.load_recipe(RELEASED / "recipe-0.3.0.json")
    head, file = headwright.add_head(recipe), io.BytesIO()
    np.savez(file, where=np.int32([600 * 1024 + 400]), paint=np.float16([[1, 0, 0, 1]]))
    for image in map_records.maps_of(head):
        del image["headwright"]["final"], image["headwright"]["edition"]
    image_of(head)["headwright"]["paint"] = base64.b64encode(file.getvalue()).decode()
    canal = np.unravel_index(field("ear_canal", 1024).argmax(), (1024, 1024))
    for place, colour in ((600, 400), (1, 0, 0)), ((500, 400), (0, 0, 1)), (canal, pixels(image_of(head))[canal] / 220):
        paint(image_of(head), place, colour)
    reopen(tmp_path / "old.blend")
    head = bpy.data.objects["Head"]
    head.headwright.skin_tone = 9
    assert np.argwhere(
        np.abs(pixels(image_of(head)) - maps_for(head.headwright.recipe).albedo).max(-1) > 1
    ).tolist() == [[500, 400], [600, 400]]
    assert bpy.data.images["Head Albedo Before Update"].use_fake_user
    head.headwright.resolution = 2048
    assert pixels(image_of(head))[1200, 800, 0] > 150


def test_a_recipe_of_0_1_0_keeps_every_control_and_is_saved_as_this_model_s():
    stored, recipe = json.loads(PLAIN), from_json(PLAIN)
    saved = json.loads(to_json(recipe))
    assert (stored["model"], saved["model"]) == (LAST_MODEL, MODEL)
    assert (
        stored["controls"].items() <= saved["controls"].items()
        and [*stored["following"], "hair_recession"] == saved["following"]
    )
    assert (recipe.hair, recipe.strands) == ("none", "off")
    assert from_json(to_json(recipe)) == recipe


def test_without_its_codes_it_is_still_the_person_whom_its_seeds_drew():
    assert from_json(json.dumps(json.loads(PLAIN) | {"shape_code": None, "skin_code": None})) == from_json(PLAIN)
    with pytest.raises(HeadwrightError, match="shape_code must be a list of 96 numbers"):
        from_json(json.dumps(json.loads(PLAIN) | {"shape_code": [0] * 165}))


def test_the_brows_that_a_skin_seed_drew_are_carried_over():
    seeds, person = range(40), {"age": 30, "gender": 1, "ancestry": "european"}
    texts = (json.dumps({"format": 1, "model": LAST_MODEL, "controls": person | {"seed": seed}}) for seed in seeds)
    brows = [brow_shape(from_json(text)) for text in texts]
    for trait, values in (
        ("brow arch", [-np.interp(130, ACROSS, brow.middle) for brow in brows]),
        ("brow thickness", [np.interp(110, ACROSS, brow.half_width) for brow in brows]),
    ):
        assert np.corrcoef([leaning(seed, trait) for seed in seeds], values)[0, 1] > 0.5, trait


def test_a_recipe_of_format_2_gives_the_same_photographed_head():
    """It was fitted to a render of a generated head, and its layer was then made small."""
    recipe = headwright.load_recipe(RELEASED / "recipe-format-2.json")
    assert (recipe.age, recipe.likeness.anchor.age, recipe.photo_detail) == (45, 29, 0.9)
    asset, capture = headwright.generate(recipe, device="cpu"), recipe.likeness.capture
    millimetres = [
        [-32.8, -109.3, 175.9],
        [-28.3, -115.7, 116.4],
        [-21.3, -97.1, 121.2],
        [4.4, -123.5, 105.8],
        [32.8, -108.7, 166.4],
    ]
    assert_as_released(asset, millimetres, [179.9, 134.6, 117.4])
    shown = cv2.resize(asset.albedo, capture.albedo.shape[:2], interpolation=cv2.INTER_AREA).astype(float)
    seen = cv2.resize(capture.seen, capture.albedo.shape[:2]) > 250
    assert np.abs(shown - capture.albedo)[seen].mean() < 3.5, "the generated skin alone is twice as far"
    assert as_photographed(recipe) == recipe.replace(age=29), "the edit is still its age alone"


def test_a_saved_head_waits_for_update_head_and_then_keeps_its_shape(bpy, tmp_path):
    recipe = from_json(PLAIN)
    head = headwright.add_head(recipe)
    write(head.headwright, {"model": LAST_MODEL, "recipe_json": PLAIN})
    made = vertices(head)
    reopen(tmp_path / "old.blend")
    head = bpy.context.view_layer.objects.active = bpy.data.objects["Head"]
    with pytest.raises(HeadwrightError, match="press Update Head"):
        head.headwright.age = 20
    bpy.ops.headwright.update_head()
    assert head.headwright.recipe == recipe and head.headwright.model == MODEL
    np.testing.assert_array_equal(vertices(head), made)
    assert_shows(head, recipe)


def test_a_shaved_photo_head_that_0_4_0_saved_keeps_its_paint_and_not_its_old_jaw(bpy, photo_recipe, tmp_path):
    bearded = photo_recipe.corrected(facial_hair=0.8)
    head = headwright.add_head(bearded.replace(facial_hair=0))
    image_of(head)["headwright"]["edition"] = 2
    paint(image_of(head), np.s_[740:760, 500:520], pixels(image_of(head))[750, 510] / 290)
    paint(image_of(head), (500, 400), (0, 0, 1))
    reopen(tmp_path / "old.blend")
    head = bpy.data.objects["Head"]
    head.headwright.skin_tone = 2
    painted = np.abs(pixels(image_of(head)) - maps_for(head.headwright.recipe).albedo).max(-1) > 1
    assert np.argwhere(painted).tolist() == [[500, 400]]


def test_a_blend_of_0_5_0_opens_whole_and_goes_on_being_edited(bpy):
    """`generate --recipe recipe-0.5.0.json` wrote it, with bpy 4.5. A smile was then keyframed."""
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / "head-0.5.0.blend"))
    head, recipe = bpy.data.objects["Head"], headwright.load_recipe(RELEASED / "recipe-0.5.0.json")
    assert head.headwright.recipe == recipe and (recipe.hair, recipe.glasses, recipe.redness_region) == (
        "buzz",
        "round",
        "nose",
    )
    assert {"rig", "hair", "facial_hair", "glasses"} <= set(head.headwright.parts.keys())
    np.testing.assert_allclose(vertices(head), headwright.geometry(recipe).skin, atol=2e-4)
    assert np.abs(pixels(image_of(head)) - maps_for(recipe).albedo).mean() < 1
    head.headwright.set(age=30, glasses="none")
    assert_shows(head, recipe.replace(age=30, glasses="none"))
    bpy.context.scene.frame_set(10)
    assert head.data.shape_keys.key_blocks["mouthSmileLeft"].value == pytest.approx(0.85)


def test_a_head_that_0_4_0_saved_stays_shaved_through_a_drag(bpy):
    text = (RELEASED / "recipe-0.4.0.json").read_text()
    head = headwright.add_head(from_json(text))
    write(head.headwright, {"recipe_json": text})
    head.headwright.property_unset("strands")
    drag(head, "jaw_width", 0.5)
    timer.finish_heads()
    assert head.headwright.recipe == from_json(text).replace(jaw_width=0.5) and head.headwright.strands == "off"
