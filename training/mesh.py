"""Operators on quad and triangle meshes."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.spatial import cKDTree

from ..inference.photo.geometry import Array as Array
from ..inference.photo.geometry import Index as Index
from ..inference.photo.geometry import similarity as similarity
from ..inference.photo.geometry import triangulate as triangulate
from ..inference.photo.geometry import vertex_normals as vertex_normals


def half_edges(faces: Index) -> Index:
    """(F * corners, 2), face by face."""
    return np.stack([faces, np.roll(faces, -1, 1)], -1).reshape(-1, 2)


def adjacency(faces: Index, count: int) -> sparse.csr_array:
    start, end = half_edges(faces).T
    links = sparse.coo_array((np.ones(len(start)), (start, end)), (count, count))
    return ((links + links.T) > 0).astype(float).tocsr()


def laplacian(faces: Index, count: int) -> sparse.csr_array:
    """Each vertex less the mean of its neighbours."""
    links = adjacency(faces, count)
    return (sparse.eye_array(count) - sparse.diags_array(1 / links.sum(1).clip(1)) @ links).tocsr()


def fill_in(faces: Index, unknown: Index, fields: Array) -> Array:
    """Fields (K, N, C) with their values at `unknown` replaced by the smoothest ones that the rest allows."""
    rough, filled = laplacian(faces, fields.shape[1])[unknown], fields.copy()
    filled[:, unknown] = 0
    solve = splu(rough[:, unknown].tocsc()).solve
    filled[:, unknown] = [solve(-rough @ field) for field in filled]
    return filled


def islands(faces: Index) -> Index:
    """A label for each face, shared by those that are joined through their corners."""
    return connected_components(adjacency(faces, faces.max() + 1))[1][faces[:, 0]]


def boundary(faces: Index) -> Index:
    """The vertices on open edges."""
    edges, counts = np.unique(np.sort(half_edges(faces)), axis=0, return_counts=True)
    return np.unique(edges[counts == 1])


def edge_loop(quads: Index, first: int, second: int) -> list[int]:
    """The vertices of the edge loop through `first` and `second`, until it closes or meets a pole."""
    links, loop = adjacency(quads, quads.max() + 1), [first, second]
    while loop[-1] != first:
        beside = quads[(quads == loop[-1]).any(1) & (quads == loop[-2]).any(1)]
        ahead = set(links[[loop[-1]]].indices) - set(beside.ravel())
        if len(ahead) != 1:
            return loop
        loop.append(int(ahead.pop()))
    return loop[:-1]


def picker(corners: Index, weights: Array, count: int) -> sparse.csr_array:
    """The matrix that takes vertices to the points with these corners (P, k) and weights (P, k)."""
    rows = np.repeat(np.arange(len(corners)), corners.shape[1])
    return sparse.coo_array((weights.ravel(), (rows, corners.ravel())), (len(corners), count)).tocsr()


def closest_on_surface(
    points: Array, vertices: Array, triangles: Index, normals: Array | None = None
) -> tuple[Index, Array]:
    """The corners (P, 3) and weights (P, 3) of the nearest surface points; with `normals`, of those facing alike."""
    corners = vertices[triangles]
    near = cKDTree(corners.mean(1)).query(points, k=24)[1]
    origin, edges = corners[near, 0], corners[near, 1:] - corners[near, :1]
    gram = edges @ edges.swapaxes(-1, -2) + 1e-18 * np.eye(2)
    along = np.linalg.solve(gram, edges @ (points[:, None] - origin)[..., None])[..., 0]
    weights = np.concatenate([1 - along.sum(-1, keepdims=True), along], -1).clip(0)
    weights /= weights.sum(-1, keepdims=True)
    cost = np.linalg.norm(np.einsum("pnk,pnkc->pnc", weights, corners[near]) - points[:, None], axis=-1)
    if normals is not None:
        facing = np.cross(edges[..., 0, :], edges[..., 1, :])
        facing /= np.linalg.norm(facing, axis=-1, keepdims=True) + 1e-30
        cost += 0.004 * (1 - np.einsum("pnc,pc->pn", facing, normals))
    best = (np.arange(len(points)), cost.argmin(1))
    return triangles[near[best]], weights[best]


def catmull_clark(quads: Index, count: int) -> tuple[sparse.csr_array, Index]:
    """One level of subdivision: the matrix to the new vertices, which start with the old ones, and the new quads."""
    edges, edge_of = np.unique(np.sort(half_edges(quads)), axis=0, return_inverse=True)
    edge_of = edge_of.reshape(-1, 4)
    centres = picker(quads, np.full(quads.shape, 0.25), count)
    middles = picker(edges, np.full(edges.shape, 0.5), count)
    faces_at_edge = picker(edge_of, np.ones(quads.shape), len(edges)).T
    is_open = faces_at_edge.sum(1) == 1
    scale = sparse.diags_array
    new_edges = scale(np.where(is_open, 1.0, 0.5)) @ middles + scale(0.25 * ~is_open) @ faces_at_edge @ centres

    def around(points: sparse.csr_array) -> sparse.csr_array:
        return scale(1 / points.sum(0).clip(1e-9)) @ points.T @ points

    valence, on_rim = 2 * middles.sum(0), np.isin(np.arange(count), edges[is_open])
    inner = scale(1 / valence) @ (around(centres) + 2 * around(middles) + scale(valence - 3))
    rim = 0.5 * (around(middles[np.flatnonzero(is_open)]) + sparse.eye_array(count))
    moved = scale(1.0 * ~on_rim) @ inner + scale(1.0 * on_rim) @ rim
    centre_of = np.broadcast_to(count + len(edges) + np.arange(len(quads))[:, None], quads.shape)
    finer = np.stack([quads, count + edge_of, centre_of, count + np.roll(edge_of, 1, 1)], -1)
    return sparse.vstack([moved, new_edges, centres]).tocsr(), finer.reshape(-1, 4)
