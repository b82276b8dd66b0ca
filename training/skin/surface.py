"""The template as it renders, subdivided, and the way from its vertices to texels."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from ...inference.photo import raster
from ...inference.template import Template
from .. import mesh
from ..mesh import Array, Index

_LEVELS = 2


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array  # (n, 3) millimetres; the template's own vertices come first
    normals: Array  # (n, 3)
    quads: list[Index]  # at each level, from the template's to the finest
    subdivide: sparse.csr_array  # takes values at the template's vertices to `points`
    corner_uv: Array  # (f, 4, 2) of the finest quads, with V down, as images lie
    landmarks: Array  # (468, 3) millimetres

    @functools.cached_property
    def triangles(self) -> Index:
        return mesh.triangulate(self.quads[-1])

    @functools.cached_property
    def _lengths(self) -> sparse.csr_array:
        quads = self.quads[-1]
        pairs = np.concatenate([mesh.half_edges(quads), quads[:, ::2], quads[:, 1::2]])
        start, end = np.unique(np.sort(pairs), axis=0).T
        lengths = np.linalg.norm(self.points[start] - self.points[end], axis=1)
        return sparse.coo_array((lengths, (start, end)), (len(self.points),) * 2).tocsr()

    def along(self, vertices: Index) -> Index:
        """The points on the edges between these vertices of the template."""
        for quads in self.quads[1:]:
            marked = np.isin(np.arange(quads.max() + 1), vertices)
            vertices = np.r_[vertices, np.flatnonzero(mesh.adjacency(quads, len(marked)) @ marked >= 2)]
        return vertices

    def distance(self, sources: Index) -> Array:
        """Millimetres over the surface to the nearest of these points."""
        return dijkstra(self._lengths, directed=False, indices=sources, min_only=True)

    def signed_distance(self, loops: Index) -> Array:
        """Millimetres to closed loops of the template's vertices; negative in what they enclose."""
        rim = self.along(loops)
        apart = sparse.diags_array(1.0 * ~np.isin(np.arange(len(self.points)), rim))
        links = apart @ self._lengths @ apart
        links.eliminate_zeros()
        pieces = connected_components(links, directed=False)[1]
        return self.distance(rim) * np.where(pieces == np.bincount(pieces).argmax(), 1, -1)

    def smoothed(self, values: Array, steps: int) -> Array:
        rough = mesh.laplacian(self.quads[-1], len(self.points))
        for _ in range(steps):
            values = values - 0.8 * (rough @ values)
        return values

    def seen_from(self, direction: Array, size: int = 512) -> NDArray[np.bool_]:
        """Which points an eye far away in this unit direction sees."""
        right = np.cross(direction, [0.01, 0.02, 1.0])
        right /= np.linalg.norm(right)
        view = (self.points - self.points.mean(0)) @ np.array([right, np.cross(direction, right), -direction]).T
        view = view * (size - 2) / (2 * np.abs(view[:, :2]).max()) + size / 2
        triangles = mesh.triangulate(self.quads[1])
        nearest, weights = raster.rasterise(view, triangles, size)
        x, y = view[:, :2].astype(int).T
        depth = (weights[y, x] * view[triangles[nearest[y, x]], 2]).sum(1)
        return ((nearest[y, x] < 0) | (view[:, 2] < depth + 2.5)) & (self.normals @ direction > 0)

    def texels(self, values: Array, size: int) -> Array:
        """Values at the points (n,) as an image (size, size), carried on beyond the islands' borders."""
        return (_sampler(self, size) @ values).reshape(size, size)

    def template_faces(self, size: int) -> Index:
        """(size, size) the template's face at each texel, and -1 around the islands."""
        nearest = _rasterised(self, size)[0]
        return np.where(nearest < 0, -1, nearest % len(self.quads[-1]) // 4**_LEVELS)


def _rasterised(surface: Surface, size: int) -> tuple[Index, Array]:
    corners = np.pad(surface.corner_uv.reshape(-1, 2) * size, ((0, 0), (0, 1)))
    return raster.rasterise(corners, mesh.triangulate(np.arange(len(corners)).reshape(-1, 4)), size)


@functools.cache
def _sampler(surface: Surface, size: int) -> sparse.csr_array:
    nearest, weights = _rasterised(surface, size)
    source = nearest_set(nearest >= 0)
    return mesh.picker(surface.triangles[nearest[source].ravel()], weights[source].reshape(-1, 3), len(surface.points))


def subdivided(template: Template) -> Surface:
    faces = template.topology.faces.astype(np.int64)
    subdivide, quads = _subdivision(faces)
    # UVs are smoothed too, on a mesh that is cut along the seams.
    keys = np.c_[faces.ravel(), template.topology.uv.reshape(-1, 2).round(5)]
    cut, cut_faces = np.unique(keys, axis=0, return_inverse=True)
    subdivide_uv, uv_quads = _subdivision(cut_faces.reshape(-1, 4))
    uv = (subdivide_uv @ cut[:, 1:]) * [1, -1] + [0, 1]
    mean = 1000 * template.mean.astype(np.float64)
    points = subdivide @ mean
    landmarks = np.einsum("lk,lkc->lc", template.landmark_weights, mean[template.landmark_vertices])
    normals = mesh.vertex_normals(points, mesh.triangulate(quads[-1]))
    return Surface(points, normals, quads, subdivide, uv[uv_quads[-1]], landmarks)


def _subdivision(faces: Index) -> tuple[sparse.csr_array, list[Index]]:
    matrix, quads = sparse.eye_array(faces.max() + 1, format="csr"), [faces]
    for _ in range(_LEVELS):
        step, finer = mesh.catmull_clark(quads[-1], matrix.shape[0])
        matrix, quads = step @ matrix, [*quads, finer]
    return matrix, quads


def nearest_set(mask: NDArray[np.bool_]) -> tuple[Index, ...]:
    """The index that takes each pixel of an image to the nearest one that is set in `mask`."""
    return tuple(ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True))


def ramp(x: Array, zero_at: float, one_at: float) -> Array:
    """A smooth step."""
    t = ((x - zero_at) / (one_at - zero_at)).clip(0, 1)
    return t * t * (3 - 2 * t)
