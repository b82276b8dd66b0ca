"""De-lighting and the removal of make-up and facial hair, on our own albedos under lights made here."""

import functools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from headwright import Recipe
from headwright.inference.photo.cosmetics import without_facial_hair, without_makeup
from headwright.inference.photo.normalise import normalise, skin_colour
from headwright.inference.photo.types import TEXTURE_SIZE, Texture
from headwright.inference.skin import skin_maps
from headwright.inference.skin.atlas import field

ROWS, COLUMNS = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE]
ACROSS, DOWN = (COLUMNS - 511.5) / 270, (ROWS - 480) / 350


def at(name):
    return field(name, TEXTURE_SIZE)


@functools.cache
def albedo(tone, facial_hair=0.0):
    gender = float(facial_hair > 0)
    recipe = Recipe(seed=901, age=30, gender=gender, skin_tone=tone, facial_hair=facial_hair, hair_color=0.9, graying=0)
    seen = (np.hypot(ACROSS, DOWN) < 1) & (at("lid_distance") > 0) & (at("mouth_distance") > 0)
    across, down = 0.8 * ACROSS[::4, ::4], 0.5 * DOWN[::4, ::4]
    normals = np.dstack([across, -np.sqrt((1 - across**2 - down**2).clip(0)), -down])
    return Texture(skin_maps(recipe).albedo / np.float32(255), seen.astype(np.float32), normals.astype(np.float32))


def lit(texture, light):
    return replace(texture, colour=((texture.colour**2.2 * light) ** (1 / 2.2)).clip(0, 1).astype(np.float32))


def side_light():
    """Warm from one side, with a cool fill that is an eighth as strong."""
    key = (1 / (1 + np.exp(-5 * ACROSS)))[..., None]
    return 1.3 * key * [1.1, 1, 0.85] + 0.16 * np.array([0.9, 1, 1.15])


def lab(texture, where):
    return cv2.cvtColor(texture.colour, cv2.COLOR_RGB2Lab)[where & (texture.confidence > 0)]


def difference(one, other, where=True):
    """The mean distance in L*a*b*."""
    where = where & (one.confidence > 0) & (other.confidence > 0)
    return np.linalg.norm(lab(one, where) - lab(other, where), axis=1).mean()


def cheek_difference(texture):
    one, other = (lab(texture, (at("cheeks") > 0.5) & side).mean(0) for side in (ACROSS < 0, ACROSS > 0))
    return np.linalg.norm(one - other)


def painted(texture, colour, cover):
    return replace(texture, colour=(texture.colour + cover[..., None] * (colour - texture.colour)).astype(np.float32))


def test_skin_colour_passes_over_beard_highlight_and_hidden_skin():
    plain = albedo(6)
    shining = painted(plain, 1, np.hypot(ROWS - 200, COLUMNS - 512) < 25)
    hidden = replace(painted(plain, 0, COLUMNS < 480), confidence=plain.confidence * (COLUMNS >= 480))
    for texture in shining, hidden, painted(plain, 0.05, at("beard_edge") > 4):
        assert skin_colour(texture) == pytest.approx(skin_colour(plain), abs=0.012)


@pytest.mark.parametrize("tone", [2, 5.5, 9])
def test_side_light_goes_on_every_tone(tone):
    truth = albedo(tone)
    photo = lit(truth, side_light())
    result = normalise(photo, skin_colour(truth))
    assert difference(result, truth) < 0.3 * difference(photo, truth)
    assert cheek_difference(result) < 0.12 * cheek_difference(photo)


@pytest.mark.parametrize(("tone", "facial_hair"), [(2, 0), (9, 0), (4, 0.8)])
def test_clean_albedo_comes_through(tone, facial_hair):
    truth = albedo(tone, facial_hair)
    assert difference(normalise(truth, skin_colour(truth)), truth) < 2.5


def test_a_mole_in_the_shadow_is_kept_and_not_mirrored():
    mole, opposite = (np.hypot(ROWS - 500, COLUMNS - column) < 4 for column in (380, 643))
    truth = painted(albedo(2), 0.3, 0.8 * mole)
    result = normalise(lit(truth, side_light()), skin_colour(truth))
    depth = lab(truth, opposite)[:, 0].mean() - lab(truth, mole)[:, 0].mean()
    assert lab(result, opposite)[:, 0].mean() - lab(result, mole)[:, 0].mean() > 0.6 * depth
    assert difference(result, truth, opposite) < 4


def test_a_highlight_on_dark_skin_fades_and_regains_colour():
    truth, spot = albedo(9), np.exp(-((np.hypot(ROWS - 225, COLUMNS - 512) / 40) ** 2))
    photo = replace(truth, colour=((truth.colour**2.2 + 0.15 * spot[..., None]) ** (1 / 2.2)).astype(np.float32))
    result = normalise(photo, skin_colour(truth))
    assert difference(result, truth, spot > 0.5) < 0.5 * difference(photo, truth, spot > 0.5)
    after, before = (np.hypot(*lab(texture, spot > 0.5).mean(0)[1:]) for texture in (result, photo))
    assert after > before


def test_green_light_on_both_cheeks_leaves_no_green_skin():
    truth, patches = albedo(2), np.exp(-((np.hypot(ROWS - 600, np.abs(COLUMNS - 511.5) - 150) / 45) ** 2))
    result = normalise(lit(truth, 1 - patches[..., None] * [0.5, 0, 0.4]), skin_colour(truth))
    _, a, b = lab(result, patches > 0.6).mean(0)
    assert 0 < np.degrees(np.arctan2(b, a)) < 70


def test_the_skin_takes_the_target_colour_and_unseen_texels_do_not_matter():
    photo, target = albedo(5.5), np.array([0.75, 0.58, 0.5], np.float32)
    result = normalise(photo, target)
    assert skin_colour(result) == pytest.approx(target, abs=0.004)
    spoilt = replace(photo, colour=np.where(photo.confidence[..., None] > 0, photo.colour, np.float32(np.nan)))
    assert np.array_equal(normalise(spoilt, target).colour, result.colour)
    assert np.array_equal(result.confidence, photo.confidence)


@pytest.mark.parametrize(("level", "share"), [(0, 1), (1, 1), (0.5, 0), (0.5, 0.001)])
def test_black_white_and_unseen_textures_stay_in_range(level, share):
    plain = albedo(2)
    seen = np.random.default_rng(0).random(plain.confidence.shape) < share
    texture = Texture(np.full_like(plain.colour, level), plain.confidence * seen, plain.normals)
    result = without_facial_hair(without_makeup(normalise(texture, skin_colour(plain))))
    assert 0 <= result.colour.min() <= result.colour.max() <= 1
    assert 0 <= result.confidence.min() <= result.confidence.max() <= 1


@pytest.mark.parametrize("tone", [2, 9])
def test_lipstick_and_eye_shadow_come_off(tone):
    bare, lips = albedo(tone), at("lip_distance") < 0
    lids = (at("lid_distance") < 8) & (at("lid_distance") > 2) & (at("upper_lid") > 0.5)
    worn = painted(painted(bare, np.array([0.7, 0.05, 0.2]), 0.9 * lips), np.array([0.1, 0.35, 0.5]), 0.7 * lids)
    wiped = without_makeup(worn)
    for part in lips, lids:
        assert difference(wiped, bare, part) < 0.35 * difference(worn, bare, part)


@pytest.mark.parametrize("tone", [2, 9])
def test_a_bare_face_keeps_its_skin(tone):
    bare = albedo(tone)
    assert difference(without_makeup(bare), bare) < 0.5
    assert without_facial_hair(bare).confidence.sum() > 0.97 * bare.confidence.sum()


@pytest.mark.parametrize(("tone", "facial_hair"), [(4, 0.8), (2, 0.35), (8, 0.8)])
def test_a_beard_goes_and_brows_and_lips_stay(tone, facial_hair):
    bearded = albedo(tone, facial_hair)
    shaved = without_facial_hair(bearded)
    assert shaved.confidence[(at("beard_edge") > 10) & (at("lip_distance") > 2) & (bearded.confidence > 0)].mean() < 0.1
    for part in (ROWS < 370) & (np.abs(ACROSS) < 0.8), at("lip_distance") < -1.5:
        assert np.array_equal(shaved.colour[part], bearded.colour[part])
        assert np.array_equal(shaved.confidence[part], bearded.confidence[part])
