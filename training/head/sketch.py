"""A quick portrait of a head, good enough for the landmark network and far cheaper than Cycles."""

import functools

import cv2
import numpy as np
from scipy import sparse
from scipy.spatial.transform import Rotation

from ...inference.asset import Bytes
from ...inference.photo import raster
from ...inference.template import load_template
from .. import mesh
from ..mesh import Array, Index
from . import topology

_SIZE, _SPAN, _DISTANCE = 256, 0.21, 1.2  # pixels; metres across; metres to the camera
_IRIS_RADIUS = 0.0059


def sketch(vertices: Array, albedo: Bytes, rng: np.random.Generator) -> Bytes:
    """A near-frontal RGB picture, under a light and from an angle that `rng` picks."""
    subdivide, triangles, corner_uv, in_eye = fine_surface()
    head = topology.cut_head()
    rim = vertices[head.loop(topology.LEFT_LID_RIM)], vertices[head.mirror[head.loop(topology.LEFT_LID_RIM)]]
    fine = subdivide @ vertices
    turn = Rotation.from_euler("xz", rng.normal(0, 3, 2), degrees=True).as_matrix()
    seen = (fine - (rim[0] + rim[1]).mean(0) / 2 + [0, 0, 0.02]) @ turn
    flat = seen[:, [0, 2]] * [1, -1] * (_DISTANCE / (_DISTANCE + seen[:, 1:2])) * _SIZE / _SPAN + _SIZE / 2
    all_normals = mesh.vertex_normals(seen, triangles)
    shown = (all_normals[triangles, 1] < 0.3).any(1)
    triangles, corner_uv, in_eye = triangles[shown], corner_uv[shown], in_eye[shown]
    nearest, weights = raster.rasterise(np.c_[flat, seen[:, 1]], triangles, _SIZE)

    uv = np.einsum("yxk,yxkc->yxc", weights, corner_uv[nearest])
    texels = (np.stack([uv[..., 0], 1 - uv[..., 1]], -1) * len(albedo) - 0.5).astype(np.float32)
    colour = (cv2.remap(albedo, texels[..., 0], texels[..., 1], cv2.INTER_LINEAR) / 255) ** 2.2
    normals = raster.interpolate(all_normals, triangles, nearest, weights)
    light = np.array([rng.normal(0, 0.25), -1, rng.uniform(0.3, 0.7)])
    shade = 0.15 + 0.25 * (-normals[..., 1]).clip(0) + 0.75 * (normals @ light / np.linalg.norm(light)).clip(0)
    halfway = light / np.linalg.norm(light) - [0, 1, 0]
    gloss = 0.05 * (normals @ halfway / np.linalg.norm(halfway)).clip(0) ** 24
    picture = colour * shade[..., None] + gloss[..., None]

    place = raster.interpolate(fine, triangles, nearest, weights)[..., [0, 2]]
    pupils = [(loop.min(0) + loop.max(0))[[0, 2]] / 2 + [0, 0.0008] for loop in rim]
    from_pupil = np.min([np.linalg.norm(place - pupil, axis=-1) for pupil in pupils], axis=0)
    eye = np.where(from_pupil[..., None] < _IRIS_RADIUS, [0.04, 0.02, 0.01], [0.42, 0.38, 0.35])
    picture = np.where(in_eye[nearest, None], eye, picture)
    picture[nearest < 0] = rng.uniform(0.05, 0.5)
    return np.asarray(cv2.GaussianBlur(picture.clip(0, 1) ** (1 / 2.2), (0, 0), 0.7) * 255, np.uint8)


@functools.cache
def fine_surface() -> tuple[sparse.csr_array, Index, Array, np.ndarray]:
    """The subdivision matrix, its triangles, their corners' UVs, and which of them line the eye pouches."""
    head, uv = topology.cut_head(), load_template().topology.uv.astype(float)
    subdivide, quads = mesh.catmull_clark(head.faces, head.count)
    ahead, behind = (uv + np.roll(uv, -1, 1)) / 2, (uv + np.roll(uv, 1, 1)) / 2
    fine_uv = np.stack([uv, ahead, np.broadcast_to(uv.mean(1, keepdims=True), uv.shape), behind], 2).reshape(-1, 2)
    corners = mesh.triangulate(np.arange(quads.size).reshape(-1, 4))
    return subdivide, mesh.triangulate(quads), fine_uv[corners], np.tile(np.repeat(head.island > 1, 4), 2)
