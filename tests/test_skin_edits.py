"""The skin's edits on generated heads and on photo heads: directions, regions and the mask."""

import json

import cv2
import numpy as np
import pytest

import headwright
from headwright.inference.controls import EDITS, HOLDS, REGIONS, STEPS, Stage
from headwright.inference.errors import HeadwrightError
from headwright.inference.photo.frontal import frontal
from headwright.inference.recipe_file import from_json, to_json
from headwright.inference.skin import draft_albedo, skin_maps
from headwright.inference.skin.regions import region_mask, whole_face
from headwright.training.edits import directions
from headwright.training.edits.scores import map_scores, scores
from headwright.training.evaluation.edits import NAMES, summary, sweep

WOMAN = headwright.Recipe(seed=31, age=44, gender=0, ancestry="european", hair_color=0.7, graying=0, freckles=0)
MAN = headwright.Recipe(seed=32, age=24, gender=1, ancestry="african", facial_hair=0, freckles=0)
MEASURED = [edit for edit in EDITS if not edit.name.startswith("skin_")]


def left_half():
    mask = np.zeros((64, 64), bool)
    mask[:, :32] = True
    return mask


@pytest.mark.parametrize("person", [WOMAN, MAN], ids=["woman", "man"])
@pytest.mark.parametrize("edit", MEASURED, ids=lambda edit: edit.name)
def test_an_edit_raises_its_own_measure(edit, person):
    low, middle, high = (map_scores(skin_maps(one))[edit.name] for one in sweep(person, edit)[::2])
    assert low < middle < high


def test_edits_leave_the_mesh_and_the_parts():
    for edit in EDITS:
        assert WOMAN.replace(**{edit.name: 0.5}).stale_since(WOMAN) == Stage.SKIN


def test_ageing_lines_the_skin_and_grows_no_beard():
    young, old, bearded = (
        map_scores(skin_maps(MAN.replace(**edit))) for edit in ({}, {"skin_age": 45}, {"facial_hair": 1})
    )
    assert old["wrinkles"] > 2 * young["wrinkles"]
    assert abs(old["facial_hair"] - young["facial_hair"]) < 0.08 * (bearded["facial_hair"] - young["facial_hair"])


@pytest.mark.parametrize("person, edit", [(WOMAN.replace(age=80), {"skin_age": 15}), (MAN, {"skin_gender": 1})])
def test_a_slider_still_works_past_the_end_of_age_or_gender(person, edit):
    assert np.abs(draft_albedo(person.replace(**edit)).astype(int) - draft_albedo(person)).max() > 8


def test_any_mix_of_edits_gives_skin(photo_recipe):
    random = np.random.default_rng(0)
    for person in (WOMAN, MAN, photo_recipe) * 6:
        edits = {edit.name: random.choice([edit.low, edit.high, 0]) for edit in EDITS}
        with np.errstate(all="raise", under="ignore"):
            albedo = draft_albedo(person.replace(**edits, gender=random.integers(2), age=random.choice([15, 80])))
        red, green, blue = np.median(albedo[whole_face().repeat(3, 0).repeat(3, 1)[::2, ::2] > 0.9], 0)
        assert 250 > red > green > 15 and green > 0.9 * blue


@pytest.mark.parametrize("region", REGIONS[1:])
def test_a_held_edit_is_whole_in_its_region_and_absent_outside(region):
    person = WOMAN.replace(mask=left_half(), redness=0.5)
    plain, whole, held = (
        skin_maps(person.replace(**edit))
        for edit in ({}, {"skin_age": 30}, {"skin_age": 30, "skin_age_region": region})
    )
    share = region_mask(region, person.mask, 1024)
    assert 0.005 < (share == 1).mean() < 0.55
    for name, values in vars(held).items():
        np.testing.assert_array_equal(values[share == 0], getattr(plain, name)[share == 0])
        np.testing.assert_array_equal(values[share == 1], getattr(whole, name)[share == 1])
    assert (held.albedo != plain.albedo).any()


def test_edits_in_different_regions_add_up_in_the_draft_too():
    edits = {"redness": 1, "redness_region": "nose", "facial_hair": 1, "facial_hair_region": "mouth"}
    plain, held = draft_albedo(WOMAN).astype(int), draft_albedo(WOMAN.replace(**edits))
    moved = {name: np.abs(held - plain)[region_mask(name, b"", 384) > 0.99].mean() for name in REGIONS[1:-1]}
    assert moved["mouth"] > 15 and moved["nose"] > 3 and max(moved["forehead"], moved["jaw"], moved["cheeks"]) < 0.5


def test_a_held_edit_reaches_large_maps():
    held = skin_maps(WOMAN.replace(freckles=1, freckles_region="forehead"), 2048).albedo
    changed, share = (held != skin_maps(WOMAN, 2048).albedo).any(-1), region_mask("forehead", b"", 2048)
    assert changed[share == 1].mean() > 0.2 and not changed[share == 0].any()


def test_the_regions_share_out_the_face():
    total = sum(region_mask(name, b"", 256) for name in REGIONS[1:-1])
    np.testing.assert_allclose(total, whole_face(), atol=1e-5)


def test_a_recipe_file_keeps_edits_regions_and_mask():
    values = {step.name: 0.25 for step in STEPS} | {hold.name: "mask" for hold in HOLDS.values()}
    recipe = WOMAN.replace(**values, mask=left_half())
    assert from_json(to_json(recipe)) == recipe != recipe.replace(mask=None)
    assert "mask" not in json.loads(to_json(WOMAN))


@pytest.mark.parametrize("mask, cause", [("AAAA", "not a gray PNG"), ("*", "not base64"), (3, "not base64")])
def test_a_damaged_mask_is_named(mask, cause):
    with pytest.raises(HeadwrightError, match=cause):
        from_json(json.dumps(json.loads(to_json(WOMAN)) | {"mask": mask}))


@pytest.mark.parametrize("mask", [np.ones((4, 8)), np.ones((4, 4, 3)), "mask.png", np.ones((0, 0))])
def test_a_mask_is_a_square_gray_image(mask):
    with pytest.raises(HeadwrightError, match="mask must be"):
        WOMAN.replace(mask=mask)


@pytest.mark.parametrize("name", ["brow_thickness", "brow_darkness", "lip_color", "under_eye_darkness", "redness"])
def test_a_photo_s_own_features_follow_the_edits(photo_recipe, name):
    low, middle, high = (
        scores(frontal(draft_albedo(photo_recipe.replace(**{name: value})), 256))[name] for value in (-1, 0, 1)
    )
    assert low < middle < high


@pytest.mark.parametrize("name, other", [("freckles", "wrinkles"), ("wrinkles", "freckles")])
def test_a_photo_s_own_freckles_and_wrinkles_go_separately(name, other):
    from headwright.inference.likeness import Capture, Likeness

    def photographed(**marks):
        albedo, anchor = skin_maps(WOMAN.replace(**marks)).albedo, WOMAN.replace(skin_seed=5, freckles=0.5)
        return anchor.with_likeness(Likeness(Capture.of(np.zeros((4368, 3)), albedo, np.uint8([[255]])), anchor))

    def removed(**marks):
        edited = photographed(**marks).replace(**{name: 0 if name == "freckles" else -1})
        return np.mean(cv2.subtract(skin_maps(edited).albedo, skin_maps(photographed(**marks)).albedo) ** 1.0)

    base = removed()
    assert removed(**{name: 1}) - base > 2 * (removed(**{other: 1}) - base)


def test_the_svm_finds_a_planted_direction_and_the_others_leave_it_alone():
    random = np.random.default_rng(0)
    codes, planted = random.standard_normal((3000, 16)), np.pad([[1, 0], [0.8, 1]], ((0, 0), (0, 14)))
    normals, accuracies = zip(*(directions.normal_of(codes, codes @ one) for one in planted))
    assert normals[0] @ planted[0] > 0.98 and min(accuracies) > 0.95
    moved = directions.orthogonalised(np.array(normals)) @ planted.T
    assert (np.diag(moved) > 0.7).all() and np.abs(moved[[0, 1], [1, 0]]).max() < 0.1


def test_sampled_codes_are_scored_as_the_shipped_directions_say():
    from headwright.inference.skin.palette import DIRECTIONS_FILE
    from headwright.inference.weights import weights_file

    codes, scored = directions.sampled(100, 30)
    with np.load(weights_file(DIRECTIONS_FILE)) as shipped:
        for name in "lip_color", "redness", "under_eye_darkness":
            assert np.corrcoef(codes @ shipped[name], scored[:, directions.NAMES.index(name)])[0, 1] > 0.6


def test_the_table_names_an_edit_that_moves_another_s_measure():
    values = np.linspace(0, 1, 5)[:, None] * np.eye(10)[:, None]
    values[NAMES.index("redness"), :, NAMES.index("freckles")] = np.linspace(0, -0.2, 5)
    values[NAMES.index("skin_age"), :, NAMES.index("wrinkles")] = np.linspace(0, 0.9, 5)
    assert summary(values[None])["over_15_percent"] == [["redness", "freckles"]]
