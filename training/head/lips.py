"""Keeps the lips closed in the mean head and under every offset."""

import numpy as np

from .. import mesh
from ..mesh import Array
from . import topology
from .topology import Head

_OVERLAP = 0.0007  # metres by which the control cage's lips overlap, since subdivision draws them apart


def close_lips(head: Head, vertices: Array) -> Array:
    upper, lower = _contact(head, vertices)
    reach = np.abs(upper @ vertices)[:, 0]
    gap = (upper - lower) @ vertices * [0, 0, 1]
    gap[:, 2] += _OVERLAP * (1 - (reach / reach.max()) ** 4)
    return head.symmetric(vertices - _closing(head, vertices, upper, lower) @ gap)


def keep_closed(head: Head, vertices: Array, offsets: Array) -> Array:
    """Offsets (K, N, 3) changed so that they leave the gap between the lips of `vertices` as it is."""
    upper, lower = _contact(head, vertices)
    return offsets - _closing(head, vertices, upper, lower) @ ((upper - lower) @ offsets * [0, 0, 1])


def _contact(head: Head, vertices: Array) -> tuple[Array, Array]:
    """Matrices (P, N) to facing points on the upper and lower lip."""
    fractions = np.linspace(0.04, 0.96, 9)
    upper, lower = (
        mesh.picker(*topology.along(arc, vertices[:, :1], fractions), head.count).toarray()
        for arc in topology.lip_arcs(head, topology.LIP_CONTACT)
    )
    return upper, lower


def _closing(head: Head, vertices: Array, upper: Array, lower: Array) -> Array:
    """(N, P): the smooth motions of the lips that each open the gap by 1 at one of the facing pairs."""
    middle = (upper + lower) @ vertices / 2
    distance = np.linalg.norm(vertices[:, None] - middle, axis=-1).min(1)
    moving = np.flatnonzero(distance < 0.02)
    rough = mesh.laplacian(head.faces, head.count)[:, moving].toarray()
    gap = (upper - lower)[:, moving]
    spread = np.linalg.solve(rough.T @ rough + np.diag((distance[moving] / 0.02) ** 4), gap.T)
    motions = np.zeros((head.count, len(gap)))
    motions[moving] = spread @ np.linalg.inv(gap @ spread)
    return motions
