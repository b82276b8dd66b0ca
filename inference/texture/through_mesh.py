"""Finds the face in a texture through a picture of its mesh, so that the layout may be cut up or mirrored."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..photo.faces import face_size
from ..photo.geometry import Array, Index, points_on, similarity, vertex_normals
from ..photo.landmarks import detect_faces, find_landmarks, whole
from ..photo.raster import rasterise
from ..photo.sighting import steady_landmarks
from ..photo.surface import corner_places, outer_triangles, smoothed
from ..skin.atlas import field, looked_up
from ..skin.planes import step
from ..skin.regions import whole_face
from ..template import load_template
from .layouts import FEATURES, thin_plate
from .placement import GRID, Placement, box_around, drawn

_GLANCE, _CLOSE = 160, 384  # pixels of a picture in which the face is looked for, and of one of the face
_BEYOND_DOUBT = 12.0  # the landmark network's logit
_CENTRE = np.array([0.0, -0.025, 0.16])  # inside our head: from here each ray meets the face about once
_NEAR, _APART = 0.014, 0.026  # metres between the two heads' skins: the same place, and no longer
_HELD = np.r_[FEATURES, 168, 6, 9, 151, 10, 105, 334, 50, 280, 205, 425, 199, 175]
_SEAM = 0.13  # of our map: more than the jump across the mouth
_MOST_TRIANGLES = 2_000_000


@dataclass(frozen=True)
class Mesh:
    """The triangles that wear the texture, in any unit. A head that faces -Y with Z up is found soonest."""

    vertices: Array  # (N, 3)
    triangles: Index  # (T, 3)
    uv: Array  # (T, 3, 2) V up


def through_mesh(picture: Bytes, mesh: Mesh, device: str) -> Placement | None:
    if not 0 < len(mesh.triangles) <= _MOST_TRIANGLES:
        return None
    places = mesh.uv * [1, -1] + [0, 1]
    places = places - np.floor(places.mean(1, keepdims=True))  # a texture repeats
    landmarks = _landmarks_on(mesh, places, picture, device)
    if landmarks is None:
        return None
    found = np.isfinite(landmarks[_HELD, 0])
    theirs, ours = landmarks[_HELD[found]], _our_landmarks()[_HELD[found]]
    matrix, shift = similarity(theirs, ours)
    vertices = mesh.vertices @ matrix + shift
    near = (np.linalg.norm(vertices - _CENTRE, axis=1) < 0.17)[mesh.triangles].all(1)
    used, theirs = np.unique(mesh.triangles[near]), theirs @ matrix + shift
    # Points at the back of the head hold it where it is, and only the face is bent.
    fixed = _CENTRE + 0.12 * np.array([[1, 0.3, 0], [-1, 0.3, 0], [0, 1, 0], [0, 0.3, 1], [0, 0.3, -1]])
    anchors, goals = np.r_[theirs, fixed], np.r_[ours, fixed]
    for part in np.array_split(used, len(used) // 20_000 + 1):
        vertices[part] = thin_plate(anchors, goals, np.full(len(anchors), 0.05), vertices[part])
    corners, places = vertices[mesh.triangles[near]], places[near]
    ahead = (np.abs(_bearings(corners)[..., 0] - 0.5) < 0.49).all(1)
    return _matched(corners[ahead], places[ahead]) if ahead.any() else None


def _matched(corners: Array, places: Array) -> Placement | None:
    """Two points match if they lie on one ray from the middle of the head, and near each other."""
    ours, is_near = _across(corners, *_our_shell())
    on_face = (looked_up(whole_face(), np.moveaxis(ours, -1, 0)) * is_near > 0).any(1)
    if not on_face.any():
        return None
    corners, places = corners[on_face], places[on_face]
    box = box_around(places)
    side = np.sign(corners[..., :1].mean(1)).repeat(3, 1)  # where both sides share their texels, one decides
    points, cover = drawn((places - box[0]) / (box[1] - box[0]), corners, side)
    ours, is_near = _across(points, *_our_shell())
    theirs, seen = _across(np.moveaxis(field("position", GRID), 0, -1) / 1000, *_shell(corners, places))
    # Between two islands a place would be a blend of far-apart ones.
    is_seam = cv2.morphologyEx(ours, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(-1) > _SEAM
    return Placement("through its mesh", box, ours, cover * is_near * ~is_seam, theirs, seen)


def _bearings(points: Array) -> Array:
    """(..., 3) longitude and latitude from `_CENTRE` as shares of a picture, and the distance."""
    x, y, z = np.moveaxis(points - _CENTRE, -1, 0)
    distance = np.sqrt(x * x + y * y + z * z)
    return np.stack([0.5 + np.arctan2(x, -y) / 4.2, 0.5 - np.arcsin(z / (distance + 1e-9)) / np.pi, distance], -1)


def _shell(corners: Array, places: Array) -> tuple[Floats, Floats]:
    """Over the bearings: the outermost surface's place in its map and its distance, and whether there is one."""
    bearings = _bearings(corners)
    ahead = np.ptp(bearings[..., 0], axis=1) < 0.5
    bearings, places = bearings[ahead], places[ahead]
    return drawn(bearings[..., :2], np.concatenate([places, bearings[..., 2:]], -1), -bearings[..., 2])


def _across(points: Array, shell: Floats, cover: Floats) -> tuple[Floats, Floats]:
    """The places (..., 2) on the other head that match points (..., 3), and how well."""
    bearings = _bearings(points).astype(np.float32)
    at = np.moveaxis(bearings[..., :2], -1, 0)
    x, y, distance, there = looked_up(np.stack([*np.moveaxis(shell, -1, 0), cover]), at)
    return np.stack([x, y], -1), there * step(np.abs(distance - bearings[..., 2]), _APART, _NEAR)


@functools.cache
def _our_shell() -> tuple[Floats, Floats]:
    return _shell(smoothed(load_template().mean)[outer_triangles()], corner_places())


def _our_landmarks() -> Array:
    template = load_template()
    return points_on(smoothed(template.mean), template.landmark_vertices, template.landmark_weights)


def _landmarks_on(mesh: Mesh, places: Array, picture: Bytes, device: str) -> Array | None:
    """(468, 3) on the mesh; NaN where a landmark falls in a hole."""
    normals = vertex_normals(mesh.vertices, mesh.triangles)

    def pictured(axes: Array, middle: Array, side: float, size: int) -> tuple[Bytes, Array]:
        """The mesh along `axes` (right, down, away), and each pixel's point on it."""
        points = (mesh.vertices - middle) @ axes.T * (size / side) + [size / 2, size / 2, 0]
        nearest, weights = rasterise(points.astype(np.float32), mesh.triangles, size)
        corners, weights = mesh.triangles[nearest], weights.astype(np.float32)
        at = np.einsum("yxk,yxkc->yxc", weights, places[nearest]) * picture.shape[1::-1] - 0.5
        colour = cv2.remap(picture, at.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        light = 0.55 + 0.45 * np.abs(((normals @ (axes[2] + 0.4 * axes[1]) / 1.08)[corners] * weights).sum(-1))
        surface = np.where(nearest[..., None] < 0, np.nan, np.einsum("yxk,yxkc->yxc", weights, mesh.vertices[corners]))
        return np.where(nearest[..., None] < 0, 40, colour * light[..., None]).astype(np.uint8), surface

    sightings = []
    for axes, middle, side in _views(mesh.vertices[np.unique(mesh.triangles)]):
        glance, surface = pictured(axes, middle, side, _GLANCE)
        for region in detect_faces(glance, whole(glance), device)[:1]:
            found, logit = find_landmarks(glance, region, device)
            sightings.append((logit, found * (side / _GLANCE), _on(surface, found), axes))
        if sightings and sightings[-1][0] > _BEYOND_DOUBT:
            break
    if not sightings:
        return None
    logit, found, points, axes = max(sightings, key=lambda one: one[0])
    if logit <= 0 or np.isnan(points).all():
        return None
    # A closer picture, from the front of the face as the glance has found it.
    across, down = found[263] - found[33], (found[152] + found[17]) - (found[10] + found[9])
    turned = np.array([across, down - across * (down @ across) / (across @ across), np.cross(across, down)])
    turned /= np.linalg.norm(turned, axis=1, keepdims=True)
    close, surface = pictured(turned @ axes, np.nanmedian(points, 0), 1.7 * face_size(found), _CLOSE)
    found, logit = find_landmarks(close, whole(close, 1.1), device)
    return _without_holes(_on(surface, steady_landmarks(close, found, device)[0])) if logit > 0 else None


def _on(surface: Array, landmarks: Floats) -> Array:
    x, y = landmarks[:, :2].round().astype(int).clip(0, len(surface) - 1).T
    return surface[y, x]


def _without_holes(landmarks: Array) -> Array | None:
    """Through the opening of an eye or the mouth, a landmark lands deep inside the head. It keeps only its bearing."""
    ours, hit = _our_landmarks(), np.isfinite(landmarks[:, 0])
    kept = hit.copy()
    for limit in 0.02, 0.012:
        if kept[_HELD].sum() < 20:
            return None
        matrix, shift = similarity(landmarks[kept], ours[kept])
        placed = landmarks @ matrix + shift
        kept = hit & (np.abs(placed[:, 1] - ours[:, 1]) < limit)
    placed[~kept, 1] = ours[~kept, 1]
    return (placed - shift) @ np.linalg.inv(matrix)


def _views(points: Array) -> Iterator[tuple[Array, Array, float]]:
    """The axes, middle and side of each picture to try: round a head, a bust or a figure that stands on Z or on Y."""
    x, y, z = np.eye(3)
    for away, up in (y, z), (-z, y), (-y, z), (x, z), (-x, z), (z, y), (x, y), (-x, y):
        heights = points @ up
        for share in 1.0, 0.55, 0.17:
            top = points[heights >= heights.max() - share * np.ptp(heights)]
            side = 1.1 * share * float(np.ptp(heights)) + 1e-9
            yield np.array([np.cross(-up, away), -up, away]), (top.min(0) + top.max(0)) / 2, side
