"""Fits of the head model to landmarks: pose and expression out, the face's proportions left."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

from ...inference import landmark_ids as ids
from ...inference.photo.sighting import landmark_twins
from ...inference.template import load_template
from ...inference.weights import weights_file
from .. import mesh
from ..mesh import Array

# Lids and brows are left out: a fit would explain a narrow eye as a squint, and lose it.
_UNITS = ("jawOpen", "mouthSmile", "mouthUpperUp", "mouthLowerDown")
_NOISE = 0.002  # metres, for each landmark
_AXIS_WEIGHTS = np.array([1, 0.4, 1])  # the network's depth is a guess beside its x and y


@dataclass(frozen=True)
class Fits:
    faces: Array  # (P, 468 * 3) aligned, symmetric landmarks in metres, depth weighted down
    circumstances: Array  # (P, C) pose and expression, which move landmarks but are not the person


def at_landmarks(vertices: Array) -> Array:
    """(..., N, 3) to (..., 468, 3)."""
    template = load_template()
    return (vertices[..., template.landmark_vertices, :] * template.landmark_weights[..., None]).sum(-2)


def fit_faces(landmarks: Array, identity: Array) -> Fits:
    """Fit pose, the `identity` modes (K, N, 3) and expression to each of `landmarks` (P, 468, 3; picture axes)."""
    mean = at_landmarks(load_template().mean.astype(float))
    with np.load(weights_file("expressions.npz")) as stored:
        units = np.array([stored["offsets"][np.char.startswith(stored["names"], unit)].sum(0) for unit in _UNITS])
    modes, moves = ((at_landmarks(b) * _AXIS_WEIGHTS).reshape(len(b), -1) for b in (identity, units.astype(float)))
    to_code = np.linalg.solve(modes @ modes.T + _NOISE**2 * np.eye(len(modes)), modes)
    # With the identity solved in closed form, expression is a small non-negative problem.
    unexplained = moves - moves @ to_code.T @ modes
    root = np.linalg.cholesky(unexplained @ moves.T + _NOISE**2 * np.eye(len(moves)))
    twins = landmark_twins()
    faces, circumstances = [], []
    for points in landmarks[..., [0, 2, 1]] * [1, 1, -1]:
        matrix, shift = mesh.similarity(points, mean)
        aligned = points @ matrix + shift
        offsets = ((aligned - mean) * _AXIS_WEIGHTS).ravel()
        expression = nnls(root.T, np.linalg.solve(root, unexplained @ offsets))[0]
        pitch, _, yaw = Rotation.from_matrix(matrix / np.cbrt(np.linalg.det(matrix))).as_euler("xyz")
        gap = 100 * (aligned[ids.UPPER_LIP[-1][5], 2] - aligned[ids.LOWER_LIP[-1][5], 2])
        faces.append(((aligned + aligned[twins] * [-1, 1, 1]) / 2 * _AXIS_WEIGHTS).ravel())
        circumstances.append([*expression, gap, 3 * pitch, (3 * pitch) ** 2, (3 * yaw) ** 2])
    return Fits(np.array(faces), np.array(circumstances))
