"""What the labels, the identity code and the feature sliders do to the skin's vertices."""

import numpy as np
import pytest

from headwright.inference import landmark_ids as ids
from headwright.inference.controls import ANCESTRIES, FEATURES
from headwright.inference.recipe import Recipe
from headwright.inference.shape import skin_vertices
from headwright.inference.template import load_template

X, Y, Z = range(3)
PERSON = Recipe(seed=3, age=35, gender=0.5, ancestry="latin_american")


def landmarks(recipe):
    template = load_template()
    return (skin_vertices(recipe)[template.landmark_vertices] * template.landmark_weights[..., None]).sum(1)


def test_every_feature_slider_moves_the_head_both_ways_and_in_its_own_way():
    assert len(FEATURES) >= 40
    rest = skin_vertices(PERSON)
    moves = np.array([[skin_vertices(PERSON.replace(**{c.name: end})) - rest for end in (-1, 1)] for c in FEATURES])
    reach = np.linalg.norm(moves, axis=-1).max(-1)
    assert reach.min() > 0.0008 and reach.max() < 0.02
    directions = (moves[:, 1] - moves[:, 0]).reshape(len(FEATURES), -1)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    assert np.abs(np.triu(directions @ directions.T, 1)).max() < 0.95


@pytest.mark.parametrize(
    ("slider", "landmark", "axis", "sign"),
    [
        ("weight", 397, X, 1),
        ("face_width", 454, X, 1),
        ("brow_height", 334, Z, 1),
        ("brow_angle", 336, Z, -1),
        ("brow_ridge", 336, Y, -1),
        ("eye_spacing", 362, X, 1),
        ("eye_width", 263, X, 1),
        ("eye_depth", 386, Y, 1),
        ("eye_opening", 386, Z, 1),
        ("eye_tilt", 263, Z, 1),
        ("epicanthic_fold", 464, Y, -1),
        ("eye_bags", 450, Y, -1),
        ("nose_width", 358, X, 1),
        ("nose_length", 2, Z, -1),
        ("nose_projection", 4, Y, -1),
        ("nose_bridge_height", 6, Y, -1),
        ("nose_tip_angle", 4, Z, 1),
        ("mouth_width", 291, X, 1),
        ("mouth_corners", 291, Z, 1),
        ("upper_lip", 0, Z, 1),
        ("lower_lip", 17, Z, -1),
        ("jaw_width", 397, X, 1),
        ("chin_height", 152, Z, -1),
        ("chin_projection", 199, Y, -1),
    ],
)
def test_sliders_go_the_way_their_tooltips_say(slider, landmark, axis, sign):
    low, high = (landmarks(PERSON.replace(**{slider: end}))[landmark, axis] for end in (-1, 1))
    assert sign * (high - low) > 0.0005


def test_the_cleft_is_a_groove_in_the_middle_of_the_chin():
    moved = skin_vertices(PERSON.replace(chin_cleft=1)) - skin_vertices(PERSON)
    front = moved[:, Y].argmin()
    mean = load_template().mean
    beside, middle = mean[front], np.flatnonzero(np.abs(mean[:, X]) < 1e-6)
    groove = middle[np.linalg.norm(mean[middle] - beside, axis=1).argmin()]
    assert np.linalg.norm(beside - landmarks(PERSON)[ids.CHIN]) < 0.03
    assert moved[groove, Y] - moved[front, Y] > 0.001


def test_asymmetry_runs_from_none_to_more_than_twice():
    def unevenness(value):
        vertices = skin_vertices(PERSON.replace(asymmetry=value))
        return np.abs(vertices - vertices[load_template().mirror] * [-1, 1, 1]).mean()

    assert unevenness(-1) < 1e-5 < unevenness(0) < unevenness(1) / 2


def test_identity_stays_put_while_an_attribute_moves():
    one, other = PERSON, PERSON.replace(shape_seed=4)
    changes = {"age": 78, "gender": 1, "ancestry": "east_asian"}
    before = skin_vertices(one) - skin_vertices(other)
    after = skin_vertices(one.replace(**changes)) - skin_vertices(other.replace(**changes))
    assert np.linalg.norm(before, axis=1).mean() > 0.002
    assert np.allclose(before, after, atol=1e-6)


def test_ageing_has_no_jumps():
    heads = np.array([skin_vertices(PERSON.replace(age=age)) for age in range(15, 81)])
    assert np.linalg.norm(np.diff(heads, axis=0), axis=-1).max() < 0.001
    assert np.linalg.norm(heads[-1] - heads[10], axis=-1).max() > 0.004


def test_rerolling_the_skin_leaves_the_shape():
    assert np.array_equal(skin_vertices(PERSON), skin_vertices(PERSON.replace(skin_seed=99)))


def test_groups_differ_as_anthropometry_says_and_still_overlap():
    def nose_widths(**labels):
        return np.array([2 * landmarks(Recipe(seed=seed, age=30, **labels))[ids.LEFT_ALA, X] for seed in range(80)])

    african, european = (nose_widths(gender=1, ancestry=name) for name in ("african", "european"))
    assert african.mean() > european.mean() + 0.003
    assert african.min() < european.max()
    assert nose_widths(gender=0, ancestry="european").mean() < european.mean() - 0.001


def test_lips_stay_closed():
    recipes = [Recipe(seed=seed) for seed in range(200)]
    recipes += [PERSON.replace(**{control.name: end}) for control in FEATURES for end in (-1, 1)]
    recipes += [PERSON.replace(ancestry=name, age=age) for name in ANCESTRIES for age in (15, 80)]
    upper, lower = ids.UPPER_LIP[-1][5], ids.LOWER_LIP[-1][5]
    gaps = np.array([points[upper, Z] - points[lower, Z] for points in map(landmarks, recipes)])
    assert gaps.max() < 0 and gaps.min() > -0.0015
