"""The parts against the skin as it renders, subdivided, over 200 seeds and every slider's ends. Millimetres."""

import functools
import random

import numpy as np
import pytest

from headwright.inference.controls import FEATURES
from headwright.inference.parts import fit_parts, part_topologies
from headwright.inference.parts.eyeball import LIMBUS_UV
from headwright.inference.parts.lashes import PER_STRAND
from headwright.inference.parts.loops import LIP_CORNER, eye_loops, mouth_loops
from headwright.inference.recipe import Recipe
from headwright.inference.shape import skin_vertices
from headwright.inference.template import load_template
from headwright.training.mesh import catmull_clark

pytest.importorskip("bpy")
from mathutils.bvhtree import BVHTree

MOUTH = ("teeth_upper", "teeth_lower", "gums_upper", "gums_lower", "tongue")
GROUPS = {
    **{f"seeds from {n}": [{"seed": seed} for seed in range(n, n + 50)] for n in range(0, 200, 50)},
    "low ends": [{"seed": seed, control.name: -1} for seed, control in enumerate(FEATURES)],
    "high ends": [{"seed": seed, control.name: 1} for seed, control in enumerate(FEATURES)],
    "all at once": [
        {"seed": seed} | {control.name: random.Random(f"{seed}{control.name}").uniform(-1, 1) for control in FEATURES}
        for seed in range(20)
    ],
    "ages": [{"seed": seed, "age": age, "gender": seed % 2} for seed in range(6) for age in (15, 80)],
}
every_group = pytest.mark.parametrize("group", GROUPS)


@functools.cache
def heads(group):
    recipes = [Recipe(**controls) for controls in GROUPS[group]]
    fits = [fit_parts(skin_vertices(recipe), recipe) for recipe in recipes]
    return [
        (controls, fit.skin * 1e3, {name: part * 1e3 for name, part in fit.parts.items()})
        for controls, fit in zip(GROUPS[group], fits)
    ]


@functools.cache
def patch(feature, levels, reach=None):
    """Near a feature: the subdivision matrix, its quads, and each vertex's loop, below 0 inside the head."""
    template = load_template()
    loops, side = (mouth_loops(), ...) if feature == "mouth" else (eye_loops(), feature)
    outside, inside = loops.outside[side], loops.inside[side]
    loop = np.full(len(template.mean), float(len(outside)))
    loop[outside], loop[inside] = np.arange(len(outside))[:, None], -1 - np.arange(len(inside))[:, None]
    matrix, faces = catmull_clark(template.topology.faces, len(loop))
    for _ in range(levels - 1):
        finer, faces = catmull_clark(faces, matrix.shape[0])
        matrix = finer @ matrix
    middle, reach = template.mean[inside].mean(axis=(0, 1)), reach or (0.075 if feature == "mouth" else 0.024)
    near = np.linalg.norm(matrix @ template.mean - middle, axis=1) < reach
    kept, faces = np.unique(faces[near[faces].all(axis=1)], return_inverse=True)
    return matrix[kept], faces.reshape(-1, 4), (matrix @ loop)[kept]


def tree(vertices, faces):
    return BVHTree.FromPolygons(vertices.tolist(), faces.tolist())


def centre_of(ball):
    radius = np.ptp(ball[:, 0]) / 2
    return np.array([ball[:, 0].mean(), ball[:, 1].max() - radius, ball[:, 2].mean()])


def height_above(ball, points):
    """Measured on the ball's own vertices, which lie on a surface of revolution."""
    centre = centre_of(ball)
    reach, distance = np.linalg.norm(ball - centre, axis=1), np.linalg.norm(points - centre, axis=1)
    cosine = (ball - centre)[:, 1] / reach
    order = cosine.argsort()
    return distance - np.interp((points - centre)[:, 1] / distance, cosine[order], reach[order])


@every_group
def test_lids_seal_against_the_ball_and_it_pokes_through_nowhere(group):
    for controls, skin, parts in heads(group):
        for side, name in enumerate(("eye_left", "eye_right")):
            matrix, _, loop = patch(side, 2)
            height = height_above(parts[name], matrix @ skin)
            seal = np.abs(loop + 1.75) < 0.05
            assert seal.sum() >= 112
            assert height[seal].max() < -0.1, controls  # a closed loop of skin inside the ball leaves no gap
            assert height[loop >= 0].min() > 0 and height[loop >= 1].min() > 0.3, controls
            assert height[loop <= -4].min() > 0, controls


@every_group
def test_the_pouch_stays_under_the_lids(group):
    for controls, skin, _ in heads(group):
        for side in (0, 1):
            matrix, faces, loop = patch(side, 1)
            fine, rows = matrix @ skin, loop[faces].mean(axis=1)
            assert not tree(fine, faces[rows < -1]).overlap(tree(fine, faces[rows > 0])), controls


@every_group
def test_lashes_grow_from_the_lids_and_stay_clear_of_eye_and_skin(group):
    strand_faces = part_topologies()["lashes"].faces
    for controls, skin, parts in heads(group):
        for side, strands in enumerate(parts["lashes"].reshape(2, -1, PER_STRAND, 3)):
            matrix, faces, loop = patch(side, 1)
            lids = tree(matrix @ skin, faces[loop[faces].min(axis=1) > -1.5])
            assert max(lids.find_nearest(root)[3] for root in strands[::5, :3].mean(axis=1)) < 0.35, controls
            assert height_above(parts[("eye_left", "eye_right")[side]], strands.reshape(-1, 3)).min() > 0, controls
            grown = np.linalg.norm(strands[:, -1] - strands[:, 0], axis=1) > 2
            beyond_root = strand_faces[: len(strand_faces) // 2].reshape(len(strands), -1, 4)[grown, 3::3]
            pierced = {face // 3 for face, _ in tree(strands.reshape(-1, 3), beyond_root.reshape(-1, 4)).overlap(lids)}
            assert len(pierced) < 0.15 * grown.sum(), controls


@every_group
def test_the_bite_is_inside_the_lining_and_the_lining_inside_the_face(group):
    matrix, faces, loop = patch("mouth", 1)
    rows = loop[faces].mean(axis=1)
    for controls, skin, parts in heads(group):
        fine = matrix @ skin
        lining, face = tree(fine, faces[rows < -2]), tree(fine, faces[rows > -1.5])
        assert not lining.overlap(face), controls
        for name in MOUTH:
            part = tree(parts[name], part_topologies()[name].faces)
            assert not part.overlap(lining) and not part.overlap(face), (name, controls)
            assert lining.ray_cast(parts[name].mean(axis=0), (0, 0, 1))[1].z < 0, (name, controls)  # the roof


@every_group
def test_lips_are_closed(group):
    matrix, faces, loop = patch("mouth", 2)
    lips = faces[((loop[faces] > -3) & (loop[faces] < 7.9)).all(axis=1)]
    used, lips = np.unique(lips, return_inverse=True)
    for controls, skin, _ in heads(group):
        surface = tree(matrix[used] @ skin, lips.reshape(-1, 4))
        line = skin[mouth_loops().inside[0, np.arange(-LIP_CORNER, LIP_CORNER + 1)]]
        points = np.concatenate([line, (line[1:] + line[:-1]) / 2])[:, None] + np.outer(np.arange(-4, 18), (0, 0, 0.1))
        points[..., 1] = line[:, 1].min() - 30
        assert all(surface.ray_cast(point, (0, 1, 0))[0] for point in points.reshape(-1, 3).tolist()), controls


def test_eyes_have_their_true_size_and_a_relaxed_gaze():
    covers = []
    for controls, skin, parts in heads("seeds from 0"):
        ball = parts["eye_left"]
        matrix, _, loop = patch(0, 2)
        about = (matrix @ skin - centre_of(ball))[loop > -1]
        iris = np.ptp(ball[part_topologies()["eye_left"].faces[on_iris()]][..., 0]) / 2
        assert 23.99 < np.ptp(ball[:, 0]) < 26.51 and 11.49 < 2 * iris < 12.01, controls
        z = about[np.abs(about[:, 0]) < 0.5, 2]
        assert z[z > 0].min() > 2, controls  # the pupil is clear
        covers.append((iris - z[z > 0].min(), iris + z[z < 0].max()))
    upper, lower = np.median(covers, axis=0)
    assert 1 < upper < 2.2 and -0.3 < lower < 0.6


def on_iris():
    uv = part_topologies()["eye_left"].uv
    return (np.linalg.norm(uv - 0.5, axis=-1) < LIMBUS_UV + 1e-5).all(axis=1)
