"""The mathematics behind the head model, on small made-up cases."""

import numpy as np
import pytest

from headwright.inference.controls import ANCESTRIES
from headwright.inference.photo import raster
from headwright.inference.shape import label_weights, load_shape_model
from headwright.inference.template import load_template
from headwright.training import mesh
from headwright.training.head.calibration import compare, label_steps
from headwright.training.head.photo_fits import at_landmarks, fit_faces
from headwright.training.head.readings import Readings


def test_subdividing_a_cube_gives_the_textbook_corner():
    cube = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    matrix, finer = mesh.catmull_clark(quads, 8)
    assert finer.shape == (24, 4)
    assert np.allclose((matrix @ cube)[:8], cube * 5 / 9)


def test_the_rasteriser_keeps_the_nearer_triangle():
    flat = np.array([[0, 0], [16, 0], [0, 16]], float)
    points = np.r_[np.c_[flat, [1, 1, 1]], np.c_[flat / 2, [0, 0, 0]]]
    triangles = np.array([[0, 1, 2], [3, 4, 5]])
    nearest, weights = raster.rasterise(points, triangles, 16)
    assert (nearest[1, 1], nearest[1, 12], nearest[15, 15]) == (1, 0, -1)
    assert np.allclose(raster.interpolate(points, triangles, nearest, weights)[1, 12], [12.5, 1.5, 1])


@pytest.fixture
def modes():
    return load_shape_model().identity.reshape(96, -1, 3).astype(float)


def test_a_fit_ignores_where_the_face_is_and_how_large(modes):
    face = at_landmarks(load_template().mean + 2 * modes[4])
    picture = face[:, [0, 2, 1]] * [1, -1, 1]
    turn = np.array([[0.96, -0.28, 0], [0.28, 0.96, 0], [0, 0, 1]])
    fits = fit_faces(np.array([picture * 900, picture @ turn * 2500 + 300]), modes)
    assert np.allclose(fits.faces[0], fits.faces[1], atol=1e-6)


def test_calibration_recovers_a_difference_through_an_instrument_that_halves_it(modes):
    rng = np.random.default_rng(0)
    by_gender = (modes[5] + modes[5][load_template().mirror] * [-1, 1, 1]) / 2

    def readings(gain):
        gender, codes = rng.integers(0, 2, 1500), rng.normal(size=(1500, len(modes)))
        labels = np.array([label_weights(rng.uniform(15, 80), g, {rng.choice(ANCESTRIES): 1}) for g in gender], float)
        faces = codes @ at_landmarks(modes).reshape(len(modes), -1) + gain * np.outer(gender, at_landmarks(by_gender))
        ones = np.ones(len(faces))
        return Readings(labels, 0.5 * faces, rng.normal(size=(1500, 1)), ones, ones[:, None]), codes

    (photos, _), (heads, codes) = readings(3.0), readings(0.0)
    women, men = (label_weights(40, gender, dict.fromkeys(ANCESTRIES, 1 / 9)) for gender in (0, 1))
    steps = label_steps([compare(photos, heads, codes)], [0.0024])
    learned = at_landmarks(np.tensordot((men - women) @ steps, modes, 1))
    truth = 3 * at_landmarks(by_gender)
    assert np.linalg.norm(learned - truth) < 0.3 * np.linalg.norm(truth)
