"""The skin as a render shows it: the subdivided surface, and the place on it of every texel."""

import functools

import cv2
import numpy as np

from ..asset import Floats
from ..skin.atlas import sample
from ..template import load_template
from .geometry import Array, Index, triangulate
from .raster import rasterise

GRID = 512  # texels a side at which the surface is sampled


def smoothed(cage: Array, vertices: Index | slice = slice(None)) -> Floats:
    """Where Catmull-Clark subdivision takes each of `vertices`, for (N, ...) values on the template."""
    neighbours, weights = (rows[vertices] for rows in _limit_stencil())
    flat = np.asarray(cage, np.float32).reshape(len(cage), -1)
    return (weights[:, None] @ flat[neighbours]).reshape(len(weights), *cage.shape[1:])


@functools.cache
def outer_triangles() -> Index:
    """The skin without the linings of the mouth and the eyes."""
    return triangulate(load_template().topology.faces[is_outer()].astype(np.int64))


@functools.cache
def corner_places() -> Floats:
    """(T, 3, 2) for `outer_triangles`: shares of the map's width and height, from its top left corner."""
    topology = load_template().topology
    places = topology.uv * np.array([1, -1], np.float32) + np.array([0, 1], np.float32)
    by_vertex = np.zeros((len(load_template().mean), 2), np.float32)
    by_vertex[topology.faces] = places
    on_seam = np.zeros(len(by_vertex))
    on_seam[topology.faces[(by_vertex[topology.faces] != places).any(-1)]] = 1
    # Subdivision smooths UVs as it does positions, except along their seams.
    places = np.where(smoothed(on_seam)[topology.faces, None] > 0, places, smoothed(by_vertex)[topology.faces])
    return places[is_outer()].reshape(-1, 2)[triangulate(np.arange(is_outer().sum() * 4).reshape(-1, 4))]


def on_texels(values: Array) -> Floats:
    """Vertex values (N, C) as a map (GRID, GRID, C). Texels off the outer skin hold 0."""
    corners, weights = _texels()
    values = np.asarray(values, np.float32)
    return sum(values.take(corners[k], 0) * weights[k] for k in range(3))  # type: ignore[return-value]


def at_vertices(plane: Floats) -> Floats:
    """A map's values (N,) at the vertices of the outer skin, and 0 at the others."""
    x, y = np.moveaxis(corner_places() * len(plane) - 0.5, -1, 0).copy()
    values = np.zeros(len(load_template().mean), np.float32)
    values[outer_triangles()] = cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values


@functools.cache
def is_outer() -> np.ndarray:
    """For each of the template's faces."""
    centres = load_template().topology.uv.mean(1).T * [[1], [-1]] + [[0], [1]]
    return sample("mouth_cavity", centres) + sample("eye_pouches", centres) < 0.5


@functools.cache
def _texels() -> tuple[Index, Floats]:
    points = corner_places().reshape(-1, 2) * GRID
    own_corners = np.arange(len(points)).reshape(-1, 3)
    nearest, weights = rasterise(np.c_[points, np.zeros(len(points), np.float32)], own_corners, GRID)
    return np.moveaxis(outer_triangles()[nearest], -1, 0).copy(), np.moveaxis(weights, -1, 0)[..., None].astype("f4")


@functools.cache
def _limit_stencil() -> tuple[Index, Floats]:
    """For a vertex of valence n: n * n parts of itself, 4 of each edge's other end, 1 of each opposite corner."""
    faces = load_template().topology.faces.astype(np.int64)
    owner, ahead, opposite, behind = (np.roll(faces, -k, 1).ravel() for k in range(4))
    valence = np.bincount(owner)
    order = np.argsort(owner, kind="stable")
    slot = np.empty_like(order)
    slot[order] = np.arange(len(owner)) - (valence.cumsum() - valence)[owner[order]]
    neighbours = np.arange(len(valence))[:, None].repeat(1 + 2 * valence.max(), 1)
    neighbours[owner, 1 + 2 * slot], neighbours[owner, 2 + 2 * slot] = ahead, opposite
    weights = np.zeros(neighbours.shape)
    weights[:, 0], weights[owner, 1 + 2 * slot], weights[owner, 2 + 2 * slot] = valence**2, 4, 1
    weights[np.bincount(owner, ahead - behind) != 0, 1:] = 0  # the neck's open edge stays
    return neighbours, (weights / weights.sum(1, keepdims=True)).astype(np.float32)
