"""Finds the outlines of the face and of the nose in a photo, near where a fit puts them.

Which part of the skin makes an outline changes with the pose, so no landmark can stand for it.
"""

import functools

import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..skin.atlas import stored
from ..template import load_template
from .edges import STEPS, Edge, Picture, best_steps
from .fit_model import PIVOT, on_landmarks
from .fit_solver import Pose
from .geometry import Array, Index, points_on, vertex_normals
from .surface import at_vertices, outer_triangles

_FACE_SECTORS, _NOSE_SECTORS = 120, 40  # each has at most one point
_FACE_REACH, _NOSE_REACH = 0.008, 0.004  # metres
_FACE_TRUST = 0.45  # hair, beards and shadows make edges near the face's, and neighbouring points err together
_CLEAR_EDGE = 3.0  # Lab units in a millimetre


def face_outline(picture: Picture, surface: Floats, pose: Pose) -> list[Edge]:
    """Cheeks, jaw and chin."""
    corners, weights, outward = _turning_points(surface, _zones()["face"], pose)
    points = points_on(surface, corners, weights)
    rays = _rays(points, PIVOT + np.array([0, 0.02, 0]), pose)
    kept, sectors = _one_in_each_sector(rays, _FACE_SECTORS, -np.abs(rays))
    # Where the skull or an ear makes the outline, a sector's outermost turn is only a nostril or a lid.
    real = _can_be_outline()[corners[kept]].all(1)
    kept, sectors = kept[real], sectors[real]
    if not len(kept):
        return []
    places, outward = pose.project(points[kept])[:, :2], outward[kept]
    slopes = np.gradient(picture.profiles(places, outward, _FACE_REACH), 1000 * _FACE_REACH * STEPS, axis=1)
    change = np.linalg.norm(slopes * [1, 1.5, 1.5], axis=-1)
    # Beyond a first clear edge lie ears, hair and neck, whose edges are not the face's.
    inner = np.pad(np.maximum.accumulate(change, 1), ((0, 0), (5, 0)))[:, :-5]
    steps, clarity = best_steps(change / (change + _CLEAR_EDGE + 2 * inner), np.diff(sectors))
    found = places + outward * (pose.scale * _FACE_REACH * steps[:, None])
    return [Edge(corners[kept], weights[kept], outward, found, _FACE_TRUST * clarity)]


def nose_outline(picture: Picture, surface: Floats, pose: Pose) -> list[Edge]:
    """Round the wings and over the nostrils, where lit skin ends at a crease or a hole."""
    corners, weights, outward = _turning_points(surface, _zones()["nose"], pose)
    points = points_on(surface, corners, weights)
    rays = _rays(points, points.mean(0) + np.array([0, -0.005, 0.012]) if len(points) else PIVOT, pose)
    away = (outward @ [1, 1j] / (pose.rotation[:2, 2] @ [1, 1j]) * rays.conj()).real > 0.3 * np.abs(rays)
    corners, weights, outward, points, rays = (values[away] for values in (corners, weights, outward, points, rays))
    kept, sectors = _one_in_each_sector(rays, _NOSE_SECTORS, points @ pose.rotation[2])
    if not len(kept):
        return []
    places, outward = pose.project(points[kept])[:, :2], outward[kept]
    lightness = picture.profiles(places, outward, _NOSE_REACH)[..., 0]
    fall = (-np.gradient(lightness, 1000 * _NOSE_REACH * STEPS, axis=1) * 60 / (lightness.mean() + 5)).clip(0)
    steps, clarity = best_steps(fall / (fall + 3 * _CLEAR_EDGE), 2 * np.diff(sectors))
    found = places + outward * (pose.scale * _NOSE_REACH * steps[:, None])
    return [Edge(corners[kept], weights[kept], outward, found, clarity)]


def _turning_points(surface: Floats, edges: Index, pose: Pose) -> tuple[Index, Array, Array]:
    """Corners, weights and the picture's outward direction where the skin turns from the camera on `edges`."""
    camera, normals = pose.camera((0, 0)), vertex_normals(surface, outer_triangles()) @ pose.rotation.T
    facing = (normals * camera.view(surface)).sum(1)[edges]
    turning = facing[:, 0] * facing[:, 1] < 0
    corners, weights = edges[turning][:, [0, 1, 1]], np.abs(facing[turning])[:, [1, 0, 0]] * [1, 1, 0]
    weights /= weights.sum(1, keepdims=True)
    outward = points_on(normals, corners, weights)[:, :2]
    return corners, weights, outward / np.linalg.norm(outward, axis=1, keepdims=True)


def _rays(points: Array, centre: Array, pose: Pose) -> Array:
    """From the centre to each point in the picture, as complex numbers whose real axis is the head's up."""
    return (pose.project(points) - pose.project(centre[None]))[:, :2] @ [1, 1j] / (pose.rotation[:2, 2] @ [1, 1j])


def _one_in_each_sector(rays: Array, count: int, rank: Array) -> tuple[Index, Index]:
    """The points of lowest rank, in order from the top round by the bottom, and their sectors."""
    sectors = (np.angle(rays) % (2 * np.pi) * count / (2 * np.pi)).astype(np.int64)
    order = np.lexsort((rank, sectors))
    taken, first = np.unique(sectors[order], return_index=True)
    return order[first], taken


@functools.cache
def _zones() -> dict[str, Index]:
    """The mesh's edges on each."""
    triangles, mean = outer_triangles(), load_template().mean
    edges = np.unique(np.sort(np.stack([triangles, np.roll(triangles, 1, 1)], -1).reshape(-1, 2)), axis=0)
    face = (at_vertices(stored("ears")) < 0.1) & (at_vertices(stored("neck")) < 0.15) & (mean[:, 1] < -0.03)
    from_base = mean - on_landmarks(mean)[ids.SUBNASALE]
    nose = (np.linalg.norm(from_base, axis=1) < 0.028) & (from_base[:, 2] > -0.002)
    nose &= at_vertices(stored("nostril_distance")) > -2.5
    return {"face": edges[face[edges].all(1)], "nose": edges[nose[edges].all(1)]}


@functools.cache
def _can_be_outline() -> np.ndarray:
    in_a_fold = [at_vertices(stored(name)) < 3.5 for name in ("lid_distance", "nostril_distance", "mouth_distance")]
    return (at_vertices(stored("hairline")) < -6) & (load_template().mean[:, 2] < 0.205) & ~np.any(in_a_fold, 0)
