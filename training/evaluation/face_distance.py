"""How far apart two faces are."""

import functools

import numpy as np

from ...inference.photo.geometry import Array, Index, points_on, similarity
from ...inference.photo.surface import at_vertices, outer_triangles, smoothed
from ...inference.skin.atlas import stored
from ...inference.template import load_template

_POINTS = 2000
_REACH = 0.095  # metres from the nose tip, the usual crop for comparing face scans


def face_points(cage: Array) -> Array:
    """(2000, 3) on the subdivided surface, spread evenly over the face."""
    return points_on(smoothed(cage), *_samples())


def face_distance(one: Array, other: Array) -> float:
    """Mean millimetres between two sets of `face_points`, after the best turn, shift and scale of the first."""
    matrix, shift = similarity(one, other)
    return 1000 * float(np.linalg.norm(one @ matrix + shift - other, axis=1).mean())


@functools.cache
def _samples() -> tuple[Index, Array]:
    surface, triangles, rng = smoothed(load_template().mean), outer_triangles(), np.random.default_rng(0)
    near = np.linalg.norm(surface - surface[surface[:, 1].argmin()], axis=1) < _REACH
    outside = (at_vertices(stored("lid_distance")) > 0) & (at_vertices(stored("mouth_distance")) > 0)
    a, b, c = surface[triangles].transpose(1, 0, 2)
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).astype(float) * (near & outside)[triangles].all(1)
    return triangles[rng.choice(len(area), _POINTS, p=area / area.sum())], rng.dirichlet((1, 1, 1), _POINTS)
