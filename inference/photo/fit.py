"""Fits one neutral head, and a camera and an expression for each photo: to landmarks, then to edges too."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..template import load_template
from .edges import Edge, Picture
from .fit_habits import Habits, circumstances, load_habits, shared_errors, yaw_weights
from .fit_model import UNITS, at_points, cage_model, on_landmarks
from .fit_solver import Pose, Solution, Targets, first_pose, improved, joined
from .geometry import Array, gaussian_warp, points_on, vertex_normals
from .lips import lip_edges
from .outline import face_outline, nose_outline
from .surface import outer_triangles, smoothed
from .types import Camera

# Metres.
_PIN_TOLERANCE, _EDGE_TOLERANCE = 0.0002, 0.0008
_PIN_REACH, _SNAP_REACH = 0.014, 0.007
_SNAPPED = np.unique([*np.ravel(ids.EYE_OUTLINES), *ids.UPPER_LIP[-1], *ids.LOWER_LIP[-1], *ids.NOSE_BASE])


@dataclass(frozen=True)
class Sighting:
    """What was measured in one photo."""

    landmarks: Floats  # (468, 3)
    size: tuple[int, int]
    focal: float | None = None
    pixels: Bytes | None = None  # without them, the fit is to the landmarks alone
    trust: Floats | float = 1.0  # (468,) low where something hides a landmark
    pins: Sequence[int] = ()  # the landmarks that the artist has put right


@dataclass(frozen=True)
class Posed:
    """The head as one photo shows it."""

    camera: Camera
    pose: Pose
    smile: float  # about 1 for a broad one
    surface: Floats  # (N, 3) subdivided, with the expression
    places: Floats  # (N, 3) its pixels and depth, nudged so that lids, nose and lips lie on the photo's
    landmarks: Floats  # (468, 2) pixels, likewise


@dataclass(frozen=True)
class Fit:
    identity: Array
    vertices: Floats  # (N, 3) the neutral cage
    views: tuple[Posed, ...]


def fit_head(sightings: Sequence[Sighting], average: Floats, habits: Habits | None = None) -> Fit:
    """The most probable head, for a person whose labels give the cage `average`."""
    model = _Model(average, habits or load_habits())
    poses = tuple(first_pose(model.landmarks, one.landmarks, one.size, one.focal) for one in sightings)
    own = np.zeros(model.expression.shape[-1] + 2 * model.habits.shared.shape[-1])
    solution = Solution(np.zeros(cage_model().identity.shape[-1]), poses, (own,) * len(poses))
    for _ in range(2):  # what the networks get wrong depends on the pose, which the fit gives
        targets = [_landmark_targets(model, *view) for view in zip(sightings, solution.poses, strict=True)]
        solution = improved(solution, targets, 2)

    pictures = [one.pixels is not None and Picture.of(one.pixels, pose) for one, pose in zip(sightings, solution.poses)]
    for _ in range(2):
        edges = [
            _edges(picture, model.surface(solution.identity, own), sighting, pose) if picture else []
            for picture, sighting, pose, own in zip(pictures, sightings, solution.poses, solution.own, strict=True)
        ]
        with_edges = [
            joined([target, *(_edge_targets(model, edge, model.smile(own)) for edge in found if edge.moves_shape)])
            for target, found, own in zip(targets, edges, solution.own, strict=True)
        ]
        solution = improved(solution, with_edges, 2)
    views = zip(sightings, solution.poses, solution.own, edges, strict=True)
    posed = tuple(_posed(model, solution.identity, *view) for view in views)
    return Fit(solution.identity, model.neutral(solution.identity), posed)


class _Model:
    """The linear model for one person's labels."""

    def __init__(self, average: Floats, habits: Habits) -> None:
        self.average, self.habits, self.landmarks = average, habits, on_landmarks(average)
        self.expression = np.concatenate([habits.smiles, cage_model().expression], -1)
        self.one_way = habits.smiles.shape[-1] + len(UNITS)

    def neutral(self, identity: Array) -> Floats:
        return self.average + np.tensordot(cage_model().identity, identity.astype(np.float32), 1)

    def smile(self, own: Array) -> float:
        return float(own[: self.habits.smiles.shape[-1]].sum())

    def surface(self, identity: Array, own: Array) -> Floats:
        expression = own[: self.expression.shape[-1]].astype(np.float32)
        return smoothed(self.neutral(identity) + np.tensordot(self.expression, expression, 1))


@functools.cache
def landmark_modes() -> tuple[Floats, Floats]:
    """The identity's and the expression's, (468, 3, modes)."""
    return on_landmarks(cage_model().identity), on_landmarks(cage_model().expression)


def _landmark_targets(model: _Model, sighting: Sighting, pose: Pose) -> Targets:
    habits, pinned = model.habits, list(sighting.pins)
    errors, bias = shared_errors(habits, pose.yaw), _bias(habits, sighting, pose)
    scatter = np.tensordot(yaw_weights(pose.yaw), habits.scatter, 1) / np.reshape(sighting.trust, (-1, 1))
    errors[pinned], scatter[pinned] = 0, (_PIN_TOLERANCE, _PIN_TOLERANCE, 1)
    identity, expression = landmark_modes()
    modes = np.concatenate([identity, habits.smiles_seen, expression, errors], -1)
    precision = np.eye(3) / scatter[..., None]
    return Targets(model.landmarks + bias, modes, model.one_way, sighting.landmarks, precision)


def _edges(picture: Picture, surface: Floats, sighting: Sighting, pose: Pose) -> list[Edge]:
    """Less those near a hidden landmark, or near a pin: there the artist knows better."""
    edges, trust = [], np.broadcast_to(sighting.trust, len(sighting.landmarks))
    outlines = face_outline(picture, surface, pose) + nose_outline(picture, surface, pose)
    for edge in outlines + lip_edges(picture, surface, pose, sighting.landmarks):
        nearest = np.linalg.norm(edge.places[:, None] - sighting.landmarks[:, :2], axis=-1).argmin(1)
        clarity = edge.clarity * trust[nearest] ** 2
        for pin in sighting.landmarks[list(sighting.pins), :2]:
            clarity *= np.linalg.norm(edge.places - pin, axis=1) > _PIN_REACH * pose.scale
        edges.append(replace(edge, clarity=clarity))
    return edges


def _edge_targets(model: _Model, edge: Edge, smile: float) -> Targets:
    moving = (model.average, cage_model().identity, model.expression)
    rest, *modes = (at_points(values, edge.corners, edge.weights) for values in moving)
    precision = np.zeros((len(rest), 3, 3))
    precision[:, 0, :2] = edge.outward * edge.clarity[:, None] / (_EDGE_TOLERANCE * (1 + smile))  # smiles differ
    return Targets(rest, np.concatenate(modes, -1), model.one_way, np.pad(edge.places, ((0, 0), (0, 1))), precision)


def _bias(habits: Habits, sighting: Sighting, pose: Pose) -> Array:
    bias = habits.bias @ circumstances(pose.yaw, pose.pitch)
    bias[list(sighting.pins)] = 0
    return bias


def _posed(model: _Model, identity: Array, sighting: Sighting, pose: Pose, own: Array, edges: list[Edge]) -> Posed:
    template, camera, surface = load_template(), pose.camera(sighting.size), model.surface(identity, own)
    landmarks = template.landmark_vertices.astype(np.int64), template.landmark_weights
    points, places, pinned = points_on(surface, *landmarks), camera.project(surface), list(sighting.pins)
    misses = sighting.landmarks - pose.project(points + _bias(model.habits, sighting, pose))
    # From the side, the networks place a lid or a lip no better than the fit does.
    misses *= np.reshape(sighting.trust, (-1, 1)) * np.interp(abs(pose.yaw), (0.3, 0.9), (1, 0.4))
    misses[pinned] = (sighting.landmarks - pose.project(points))[pinned]
    facing = -(points_on(vertex_normals(surface, outer_triangles()), *landmarks) @ camera.rotation[2])
    snapped = np.union1d(_SNAPPED[facing[_SNAPPED] > -0.5], pinned).astype(int)
    places[:, :2] += gaussian_warp(points[snapped], misses[snapped, :2], _SNAP_REACH, 0.02, surface)
    if edges := [edge for edge in edges if edge.holds_texture]:
        corners, weights, outward, found, clarity = (
            np.concatenate([getattr(edge, name) for edge in edges])
            for name in ("corners", "weights", "outward", "places", "clarity")
        )
        off = ((found - points_on(places, corners, weights)[:, :2]) * outward).sum(1, keepdims=True) * outward
        slack = 0.05 / (clarity**2 + 1e-4)
        places[:, :2] += gaussian_warp(points_on(surface, corners, weights), off, _SNAP_REACH / 2, slack, surface)
    return Posed(camera, pose, model.smile(own), surface, places, points_on(places, *landmarks)[:, :2])
