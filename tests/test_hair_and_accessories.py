"""Hair, glasses, hats and make-up, without Blender."""

import functools

import numpy as np
import pytest
from test_parts_fit import tree

from headwright.inference.accessories.glasses import glasses
from headwright.inference.accessories.hats import hat
from headwright.inference.controls import CONTROLS, HAIRSTYLES
from headwright.inference.hair.facial import facial_hair
from headwright.inference.hair.scalp import scalp_hair
from headwright.inference.parts.loops import eye_loops
from headwright.inference.photo.surface import outer_triangles
from headwright.inference.pipeline import geometry
from headwright.inference.recipe import Recipe
from headwright.inference.skin import draft_albedo
from headwright.inference.skin.atlas import field, sample
from headwright.inference.skull import Skull, length

WOMAN = Recipe(seed=3, age=28, gender=0, ancestry="european", hair_color=0.8)
EXTREMES = [
    *(Recipe(seed=seed) for seed in range(12)),
    *(
        Recipe(seed=20, **{name: end})
        for name in ("face_width", "skull_depth", "nose_bridge_height", "cheekbones", "brow_ridge", "ear_height")
        for end in (-1, 1)
    ),
]


@functools.cache
def skull_of(recipe):
    return Skull.of(geometry(recipe).skin)


def height_above(skull, points):
    rays = points.reshape(-1, 3).T[..., None] - skull.centre[:, None, None]
    return (length(rays) - skull.reach(rays / length(rays))).ravel()


@pytest.mark.parametrize("style", HAIRSTYLES[1:])
def test_a_style_grows_from_the_scalp_and_leaves_the_eyes_free(style):
    skull, hair = skull_of(WOMAN), scalp_hair(WOMAN.replace(hair=style), skull_of(WOMAN))
    some = hair.points[::9]
    assert np.isfinite(hair.points).all() and len(hair.points) > 9000
    assert np.percentile(sample("hairline", hair.roots.T), 0.5) > -12
    assert (height_above(skull, some[:, 1:][some[:, 1:, 2] > skull.eyes]) > -0.0015).mean() > 0.995
    for eye in skull.surface[eye_loops().outside[:, 0]].mean(1):
        before = (np.linalg.norm((hair.points - eye)[..., ::2], axis=-1) < 0.008) & (hair.points[..., 1] < eye[1])
        assert before.any(1).sum() < 10


def test_hair_follows_age_until_it_is_set():
    young, old = (Recipe(seed=4, gender=1, ancestry="european", age=age) for age in (20, 80))
    assert young.hair == old.hair != "none" and young.hair_recession == 0 < 0.3 < old.hair_recession
    assert len(scalp_hair(old, skull_of(old)).points) < 0.9 * len(scalp_hair(young, skull_of(young)).points)
    assert young.replace(hair_recession=0.1).replace(age=80).hair_recession == 0.1
    assert scalp_hair(young.replace(hair="none"), skull_of(young)) is None


def test_length_is_a_factor():
    tips = [scalp_hair(WOMAN.replace(hair="afro", hair_length=n), skull_of(WOMAN)).points[::20, -1] for n in (-1, 1)]
    short, long = (np.median(height_above(skull_of(WOMAN), points)) for points in tips)
    assert 3 < long / short < 5


def test_strands_stand_where_brows_and_beard_are_painted():
    man = Recipe(seed=5, age=35, gender=1, ancestry="european", skin_tone=2, hair_color=1, graying=0, facial_hair=0.9)
    albedo, strands = draft_albedo(man).mean(-1), facial_hair(man, skull_of(man))
    x, y = (strands.roots * len(albedo)).astype(int).T
    assert np.median(albedo[y, x]) < 0.6 * np.median(albedo[field("cheeks", len(albedo)) > 0.9])
    assert len(facial_hair(man.replace(facial_hair=0), skull_of(man)).points) < 0.4 * len(strands.points)


@pytest.mark.parametrize("name", [*CONTROLS["glasses"].choices[1:], *CONTROLS["hat"].choices[1:]])
def test_an_accessory_sits_close_and_clear_of_the_face(name):
    for recipe in EXTREMES:
        skull = skull_of(recipe)
        made = hat(name, skull) if name in CONTROLS["hat"].choices else glasses(name, skull)
        skin, own = tree(1e3 * skull.surface, outer_triangles()), 1e3 * made.vertices
        # Behind the ears, arms and a beanie press into the skin as real ones do.
        ahead = made.topology.faces[(made.vertices[made.topology.faces, 1] < -0.055).all(1)]
        assert not skin.overlap(tree(own, ahead)), recipe
        assert min(skin.find_nearest(point)[3] for point in own[np.unique(ahead)][::7].tolist()) < 6, recipe


@pytest.mark.parametrize("name", ["beanie", "cap"])
def test_a_hat_presses_the_hair_down(name):
    skull, points = skull_of(WOMAN), scalp_hair(WOMAN.replace(hair="afro", hat=name), skull_of(WOMAN)).points[::9]
    assert height_above(skull, points[points[..., 2] > skull.centre[2] + 0.055]).max() < 0.0045


@pytest.mark.parametrize(
    ("name", "place", "reach"),
    [("lipstick", "lip_distance", 2), ("eyeliner", "lid_distance", 5), ("eye_shadow", "lid_distance", 12)],
)
def test_make_up_stays_in_its_place(name, place, reach):
    change = np.abs(draft_albedo(WOMAN.replace(**{name: 1})).astype(int) - draft_albedo(WOMAN)).max(-1)
    assert change.max() > 35 and (field(place, len(change))[change > 10] < reach).mean() > 0.9


def test_blush_reddens_the_cheeks():
    bare, blushed = (draft_albedo(WOMAN.replace(blush=amount)).astype(float) for amount in (0, 1))
    change, cheeks = (blushed - bare) @ (1, -1, 0), field("cheeks", len(bare)) > 0.5
    assert change[cheeks].mean() > 5 and change[field("lid_distance", len(bare)) > 0][:5000].max() == 0
