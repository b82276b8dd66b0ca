"""The seed, code and age that are found for a skin."""

from dataclasses import replace

import numpy as np
import pytest

from headwright.inference.photo.inversion import Target, encoded, invert, refined
from headwright.inference.recipe import Recipe
from headwright.inference.skin import draft_albedo, skin_maps
from headwright.training.photo.inversion.build import fit_perceptron, patterns_of
from headwright.training.photo.inversion.measure import as_texture

MEAN_CODE = [0] * 64


def person(seed, **controls):
    """With all its colouring set, as it is for a photo."""
    return Recipe(**Recipe(seed=seed, facial_hair=0, **controls).controls)


def error(target, recipe):
    return np.sqrt((target.weight * target.miss(recipe, "auto") ** 2).mean())


@pytest.mark.parametrize("seed", [70001, 70002])
def test_the_encoder_comes_nearer_than_the_mean_code_and_the_steps_nearer_still(seed):
    truth = person(seed, age=45)
    target, start = Target.of(as_texture(draft_albedo(truth))), truth.replace(skin_code=MEAN_CODE)
    guess = encoded(target, start, "auto")
    best = refined(target, guess, "auto")
    assert error(target, best) < error(target, guess) < error(target, start)
    assert np.corrcoef(best.skin_code, truth.skin_code)[0, 1] > 0.2


@pytest.mark.parametrize("seed", [311, 1777])
def test_a_skin_from_the_table_gets_its_own_seed_back(seed):
    """This fails when the skin has changed and the table has not been built again."""
    truth = person(seed, age=30, hair_color=0.8)
    found = invert(as_texture(skin_maps(truth).albedo), truth.replace(skin_seed=5))
    assert found.skin_seed == seed
    assert found.replace(age=30, skin_code=truth.skin_code) == truth.replace(age=30)


def test_age_moves_towards_the_skins_but_only_a_little():
    truth = person(311, age=70)
    assert 50 < invert(as_texture(skin_maps(truth).albedo), truth.replace(age=50)).age <= 52


@pytest.mark.parametrize("age", [15, 80])
@pytest.mark.parametrize("confidence", [0.0, 1.0])
def test_noise_or_nothing_gives_a_plausible_code(age, confidence):
    texture = as_texture(np.random.default_rng(age).integers(0, 256, (48, 48, 3), np.uint8))
    found = invert(replace(texture, confidence=texture.confidence * confidence), person(3, age=age))
    assert np.linalg.norm(found.skin_code) < 8
    assert abs(found.age - age) <= 2


def test_a_perceptron_learns_what_no_linear_map_can_and_knows_its_slopes():
    inputs = np.random.default_rng(0).standard_normal((600, 3)).astype(np.float32)
    goals = np.c_[np.sin(2 * inputs[:, 0]), np.tanh(3 * inputs[:, 1]) - inputs[:, 2]]
    network = fit_perceptron(inputs, goals, np.ones(2), 1000)
    assert np.mean((np.array([network(row) for row in inputs]) - goals) ** 2) < 0.05
    nudged = [(network(inputs[0] + nudge) - network(inputs[0] - nudge)) / 0.02 for nudge in 0.01 * np.eye(3)]
    assert np.allclose(network.slopes(inputs[0]), nudged, atol=0.01)


def test_patterns_have_standard_normal_amounts():
    random = np.random.default_rng(0)
    _, amounts = patterns_of(random.standard_normal((40, 64 * 64 * 3), np.float32), 4)
    assert np.allclose(amounts.std(0), 1, atol=0.01)
