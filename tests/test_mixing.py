"""Mixes of two heads, variations of one, and an edit's steps."""

import numpy as np
import pytest

import headwright
from headwright.inference.errors import HeadwrightError
from headwright.inference.recipe_file import from_json, to_json
from headwright.inference.shape import skin_vertices
from headwright.inference.skin import draft_albedo

SHE = headwright.Recipe(seed=1, age=25, gender=0, ancestry="european", nose_width=0.6)
HE = headwright.Recipe(seed=2, age=60, gender=1, ancestry="african", redness=0.5)


def millimetres(one, other):
    return 1000 * np.linalg.norm(skin_vertices(one) - skin_vertices(other), axis=1).mean()


def levels(one, other):
    return np.abs(draft_albedo(one).astype(int) - draft_albedo(other))[80:300, 110:274].mean()


def test_the_ends_of_a_mix_are_its_two_heads():
    assert (headwright.mix(SHE, HE, 0, 0), headwright.mix(SHE, HE, 1, 1)) == (SHE, HE)


@pytest.mark.parametrize("shaped, painted, shares", [(SHE, HE, (0, 1)), (HE, SHE, (1, 0))])
def test_shape_and_skin_mix_separately(shaped, painted, shares):
    mixed = headwright.mix(SHE, HE, *shares)
    assert millimetres(mixed, shaped) < 0.1 * millimetres(SHE, HE)
    assert levels(mixed, painted) < 0.1 * levels(SHE, HE)
    assert from_json(to_json(mixed)) == mixed


def test_half_way_is_as_far_from_each():
    mixed = headwright.mix(SHE, HE)
    for one in SHE, HE:
        assert millimetres(mixed, one) == pytest.approx(millimetres(SHE, HE) / 2, rel=0.1)
        assert levels(mixed, one) == pytest.approx(levels(SHE, HE) / 2, rel=0.35)


def test_a_photo_head_gives_its_photographed_shape_and_marks(photo_recipe):
    def blueness(recipe):
        red, _, blue = draft_albedo(recipe)[214, 146].astype(int)
        return blue - red

    shaped, painted, half = (headwright.mix(photo_recipe, HE, *shares) for shares in ((0, 1), (1, 0), (0.5, 0.5)))
    assert millimetres(shaped, photo_recipe) < 0.1 and millimetres(painted, HE) < 0.1
    assert blueness(shaped) < blueness(half) - 20 < blueness(painted) - 40
    assert blueness(painted) == pytest.approx(blueness(photo_recipe), abs=6)
    assert from_json(to_json(half)) == half


def test_variations_are_repeatable_relatives():
    near, far = (headwright.variations(HE, 4, amount, seed=3) for amount in (0.2, 0.9))
    assert near == headwright.variations(HE, 4, 0.2, seed=3) != headwright.variations(HE, 4, 0.2, seed=4)
    assert 0 < max(millimetres(HE, one) for one in near) < min(millimetres(HE, one) for one in far)
    assert {(one.age, one.redness) for one in far} == {(60, 0.5)}


def test_variations_keep_a_locked_half():
    (same_skin,), (same_shape,) = headwright.variations(HE, 1, skin=False), headwright.variations(HE, 1, shape=False)
    assert levels(same_skin, HE) == 0 < millimetres(same_skin, HE)
    assert millimetres(same_shape, HE) == 0 < levels(same_shape, HE)


def test_steps_run_evenly_from_the_recipe_to_the_goal():
    steps = headwright.in_steps(SHE, 5, skin_age=40, age=45)
    assert [(one.skin_age, one.age) for one in steps] == [(10 * k, 25 + 5 * k) for k in range(5)]
    assert steps[0] == SHE and steps[-1] == SHE.replace(skin_age=40, age=45)


def test_a_thumbnail_shows_a_face():
    from headwright.inference.photo.landmarks import detect_faces, whole

    picture = headwright.thumbnail(HE, 128, yaw=20)
    assert picture.shape == (128, 128, 3) and len(detect_faces(picture, whole(picture))) == 1


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: headwright.mix(SHE, "him"), "needs a Recipe"),
        (lambda: headwright.mix(SHE, HE, shape=2), "shape must be from 0 to 1"),
        (lambda: headwright.variations(SHE, 0), "count must be"),
        (lambda: headwright.variations(SHE, shape=False, skin=False), "nothing to vary"),
        (lambda: headwright.in_steps(SHE, 1, age=50), "steps must be"),
        (lambda: headwright.in_steps(SHE, 3, seed=50), "seed has no steps"),
        (lambda: headwright.thumbnail(SHE, 10**5), "size must be"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(HeadwrightError, match=cause):
        call()
