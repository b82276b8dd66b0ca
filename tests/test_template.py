"""The head's fixed mesh, its UV layout and the expression basis."""

from collections import Counter

import cv2
import numpy as np
import pytest

from headwright.inference import landmark_ids as ids
from headwright.inference.template import load_template
from headwright.inference.weights import weights_file


@pytest.fixture
def template():
    return load_template()


def landmarks(template):
    return (template.mean[template.landmark_vertices] * template.landmark_weights[..., None]).sum(1)


def test_the_only_opening_is_one_neck_loop(template):
    faces = template.topology.faces
    edges = Counter(zip(faces.ravel().tolist(), np.roll(faces, -1, 1).ravel().tolist(), strict=True))
    assert set(edges.values()) == {1}, "faces must be wound alike"
    onward = {a: b for a, b in edges if (b, a) not in edges}
    loop = [next(iter(onward))]
    while onward[loop[-1]] != loop[0]:
        loop.append(onward[loop[-1]])
    assert len(loop) == len(onward)
    assert np.abs(template.mean[loop].mean(0)).max() < 1e-4, "the origin is the neck loop's centre"


def test_the_mean_is_symmetric_life_size_and_faces_minus_y(template):
    assert np.allclose(template.mean[template.mirror] * [-1, 1, 1], template.mean, atol=1e-6)
    points = landmarks(template)
    assert 0.085 < points[ids.LEFT_EYE_OUTER, 0] - points[ids.RIGHT_EYE_OUTER, 0] < 0.095
    assert points[ids.NOSE_TIP, 1] < template.mean[:, 1].min() + 0.003
    assert points[ids.CHIN, 2] < points[ids.NOSE_TIP, 2] < points[ids.NASION, 2]


def test_uv_faces_neither_flip_nor_overlap(template):
    uv = template.topology.uv.astype(float)
    assert uv.min() > 0 and uv.max() < 1
    ahead, behind = np.roll(uv, -1, 1) - uv, np.roll(uv, 1, 1) - uv
    corner_areas = ahead[..., 0] * behind[..., 1] - ahead[..., 1] * behind[..., 0]
    assert corner_areas.min() > 0
    covered = np.zeros((2048, 2048), np.uint8)
    for quad in uv:
        cv2.fillConvexPoly(covered, (quad * 2048 * 16).astype(np.int32), 1, shift=4)
    assert covered.mean() == pytest.approx(corner_areas.sum() / 4, rel=0.01)


def test_the_face_is_symmetric_in_uv_and_takes_about_half_the_width(template):
    at_vertex = np.zeros((len(template.mean), 2))
    at_vertex[template.topology.faces] = template.topology.uv
    outline = template.landmark_vertices[list(ids.OUTLINE)].ravel()
    assert np.allclose(at_vertex[template.mirror[outline]] * [-1, 1] + [1, 0], at_vertex[outline], atol=1e-4)
    assert 0.42 < np.ptp(at_vertex[outline, 0]) < 0.6


def test_expression_units_move_what_they_name(template):
    with np.load(weights_file("expressions.npz")) as stored:
        units = dict(zip(stored["names"], stored["offsets"], strict=True))
    assert len(units) == 52
    chin, lid = template.landmark_vertices[[ids.CHIN, ids.LEFT_UPPER_LID[4]], 0]
    assert units["jawOpen"][chin, 2] < -0.01
    assert units["eyeBlinkLeft"][lid, 2] < -0.005
    assert abs(units["eyeBlinkRight"][lid, 2]) < 1e-4
