"""A few operations on meshes and point sets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # real numbers, in either precision
Index = NDArray[np.int64]


def triangulate(quads: Index) -> Index:
    """Two triangles for each quad; one where its last corner is -1."""
    triangles = np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
    return triangles[(triangles >= 0).all(1)]


def vertex_normals(vertices: Array, triangles: Index) -> Array:
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    facing = np.cross(b - a, c - a).repeat(3, 0)
    normals = np.stack([np.bincount(triangles.ravel(), part, len(vertices)) for part in facing.T], 1)
    return (normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30)).astype(vertices.dtype)


def points_on(values: Array, corners: NDArray[Any], weights: Array) -> Array:
    """Vertex values (N, C) at the points with these corners and weights (P, k)."""
    return np.einsum("pk,pkc->pc", weights, values[corners])


def similarity(source: Array, goal: Array) -> tuple[Array, Array]:
    """The scaled rotation (3, 3) and shift (3,) for which `source @ matrix + shift` is nearest to `goal`."""
    a, b = source - source.mean(0), goal - goal.mean(0)
    u, spread, vt = np.linalg.svd(a.T @ b)
    signs = np.array([1, 1, np.linalg.det(u @ vt)])
    matrix = (u * signs) @ vt * (spread @ signs) / (a**2).sum()
    return matrix, goal.mean(0) - source.mean(0) @ matrix


def gaussian_warp(anchors: Array, moves: Array, reach: float, slack: Array | float, points: Array) -> Array:
    """A smooth field at `points` that takes about the value `moves` at each anchor, and fades over `reach`."""

    def kernel(at: Array) -> Array:
        a, b = (at - anchors[0]) / reach, (anchors - anchors[0]) / reach
        return np.exp(a @ b.T - 0.5 * (a**2).sum(1)[:, None] - 0.5 * (b**2).sum(1))

    return kernel(points) @ np.linalg.solve(kernel(anchors) + slack * np.eye(len(anchors)), moves)
