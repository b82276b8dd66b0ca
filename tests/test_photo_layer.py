"""A head with a likeness: what stays the person's, and what follows the sliders."""

import cv2
import numpy as np
import pytest

from headwright import HeadwrightError, Recipe, generate
from headwright.inference.controls import COLOURING, PERSON, PHOTO, Kind
from headwright.inference.likeness import Capture, Likeness
from headwright.inference.pipeline import geometry
from headwright.inference.shape import skin_vertices
from headwright.inference.skin import draft_albedo
from headwright.inference.skin.atlas import field
from headwright.inference.skin.planes import spread_out

ANCHOR = Recipe(seed=5, age=30, gender="male", ancestry="european", skin_tone=3, facial_hair=0.6, hair_color=0.8)
OTHER = ANCHOR.replace(seed=9)  # stands in for what the model cannot make of the person
MOLE, BROWS, CHIN = np.s_[478:483, 378:383, 1], np.s_[265:325, 360:470, 1], np.s_[760:800, 480:544, 1]


@pytest.fixture(scope="module")
def photo():
    albedo = np.clip(generate(OTHER).albedo * np.array([1.06, 0.97, 0.92]), 0, 255).astype(np.uint8)
    return cv2.circle(albedo, (380, 480), 5, (60, 35, 25), -1)


@pytest.fixture(scope="module")
def recipe(photo):
    seen = cv2.ellipse(np.zeros((512, 512), np.uint8), (256, 250), (115, 175), 0, 0, 360, 255, -1)
    capture = Capture.of(skin_vertices(OTHER), photo, cv2.GaussianBlur(seen, (0, 0), 3))
    return ANCHOR.with_likeness(Likeness(capture, ANCHOR))


def gap(one, other):
    return np.abs(one.astype(float) - other).mean()


def test_unedited_it_is_the_capture(recipe, photo):
    assert np.abs(skin_vertices(recipe) - skin_vertices(OTHER)).max() < 2e-5
    assert gap(generate(recipe).albedo[250:780, 380:640], photo[250:780, 380:640]) < 2


def test_without_detail_the_skin_is_generated_and_the_shape_stays(recipe):
    asset, plain = generate(recipe.replace(photo_detail=0)), generate(ANCHOR)
    assert gap(asset.albedo, plain.albedo) < 0.01 and gap(asset.specular, plain.specular) < 0.01
    assert np.array_equal(asset.vertices, geometry(recipe).skin)


def test_the_generated_skin_meets_the_photo_s_colour(recipe):
    def redness(albedo, columns):
        red, _, blue = albedo[430:500, columns].mean((0, 1))
        return red / blue

    inside, outside = slice(296, 310), slice(255, 270)
    albedo, plain = generate(recipe).albedo, generate(ANCHOR).albedo
    step = abs(redness(albedo, inside) - redness(albedo, outside))
    assert step < 0.5 * abs(redness(albedo, inside) - redness(plain, outside))


def test_ageing_wrinkles_the_photo_and_keeps_its_marks(recipe):
    young, old = (generate(recipe.replace(age=age)).albedo for age in (30, 78))
    forehead = np.s_[180:260, 440:584, 1]
    assert old[forehead].std() > 1.3 * young[forehead].std()
    assert old[MOLE].mean() < 0.5 * old[450:470, 370:390, 1].mean()
    assert np.percentile(old[BROWS], 5) > np.percentile(young[BROWS], 5)  # greyer
    moved = skin_vertices(recipe.replace(age=78)) - skin_vertices(recipe)
    assert np.allclose(moved, skin_vertices(ANCHOR.replace(age=78)) - skin_vertices(ANCHOR), atol=1e-6)


def test_the_photo_s_beard_and_brows_follow_their_sliders(recipe):
    same, shaved, full, blond = (
        generate(recipe.replace(**edit)).albedo
        for edit in ({}, {"facial_hair": 0}, {"facial_hair": 1}, {"hair_color": 0})
    )
    assert full[CHIN].mean() + 5 < same[CHIN].mean() < shaved[CHIN].mean() - 10
    assert np.percentile(blond[BROWS], 5) > np.percentile(same[BROWS], 5) + 10


def test_a_correction_keeps_the_face(recipe):
    corrected = recipe.corrected(age=52, gender=0.3, ancestry="middle_eastern")
    assert (corrected.age, dict(corrected.ancestry)) == (52, {"middle_eastern": 1})
    assert np.abs(geometry(corrected).skin - geometry(recipe).skin).max() < 1e-5
    assert gap(*(generate(one).albedo[250:780, 380:640] for one in (recipe, corrected))) < 0.05


@pytest.mark.parametrize(("controls", "cause"), [({"nose_width": 1}, "not an estimate"), ({"age": None}, "a value")])
def test_bad_corrections_are_refused(recipe, controls, cause):
    with pytest.raises(HeadwrightError, match=cause):
        recipe.corrected(**controls)
    with pytest.raises(HeadwrightError, match="only a head from a photo"):
        ANCHOR.corrected(age=40)


def test_another_seed_is_another_person_in_that_half_only(recipe):
    reshaped, reskinned = recipe.replace(shape_seed=77), recipe.replace(skin_seed=77)
    assert np.array_equal(skin_vertices(reshaped), skin_vertices(ANCHOR.replace(shape_seed=77)))
    assert np.array_equal(draft_albedo(reshaped), draft_albedo(recipe))
    assert np.array_equal(draft_albedo(reskinned), draft_albedo(ANCHOR.replace(skin_seed=77)))
    assert reskinned.replace(skin_seed=5) == recipe


def test_random_edits_give_skin_with_no_wild_texels(recipe):
    rng, skin = np.random.default_rng(3), (field("lip_distance", 384) > 2) & (field("colour_trust", 384) > 0.5)
    sliders = [control for control in (*PERSON, *COLOURING, *PHOTO) if control.kind is Kind.NUMBER]
    for _ in range(12):
        edits = {control.name: rng.choice([control.low, control.high]) for control in sliders if rng.random() < 0.6}
        start = recipe.corrected(age=rng.uniform(15, 80), graying=rng.random())
        with np.errstate(all="raise", under="ignore"):
            red, green, blue = draft_albedo(start.replace(**edits))[skin].astype(int).T
        assert np.mean(np.maximum(green, blue) > red + 25) < 0.001, edits


def test_a_pyramid_carries_values_into_a_hole():
    values, weight = np.zeros((1, 64, 64), np.float32), np.zeros((64, 64), np.float32)
    values[:, :, :16], weight[:, :16] = 1, 1
    assert spread_out(values, weight).min() > 0.95
    fading = spread_out(values, weight, 0.75)[0, 32]
    assert fading[17] > 0.8 and fading[-1] < 0.6 and (np.diff(fading) < 1e-4).all()
