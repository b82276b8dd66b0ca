"""Fits one neutral head, and a camera and an expression for each photo, to the photos' landmarks."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..template import load_template
from .fit_habits import Habits, circumstances, load_habits, shared_errors, yaw_weights
from .fit_model import cage_model, on_landmarks, unit_amount
from .fit_solver import Pose, Solution, Targets, first_pose, improved
from .geometry import Array, gaussian_warp, vertex_normals
from .surface import outer_triangles, smoothed
from .types import Camera

_PIN_TOLERANCE = 0.0002  # metres
_PIN_REACH, _SNAP_REACH = 0.014, 0.007
_SNAPPED = sorted({*np.ravel(ids.EYE_OUTLINES), *np.ravel([ids.UPPER_LIP, ids.LOWER_LIP])})


@dataclass(frozen=True)
class Sighting:
    """What was measured in one photo."""

    landmarks: Floats  # (468, 3)
    size: tuple[int, int]
    focal: float | None
    pins: Mapping[int, Array] = field(default_factory=dict)  # landmark number -> the pixel where it truly is


@dataclass(frozen=True)
class Posed:
    """The head as one photo shows it."""

    camera: Camera
    pose: Pose
    expression: Array
    surface: Floats  # (N, 3) subdivided, with the expression
    places: Floats  # (N, 3) its pixels and depth, nudged so that lids and lips lie on the photo's
    landmarks: Floats  # (468, 2) pixels, likewise


@dataclass(frozen=True)
class Fit:
    identity: Array
    vertices: Floats  # (N, 3) the neutral cage
    views: tuple[Posed, ...]


def fit_head(sightings: Sequence[Sighting], average: Floats, habits: Habits | None = None) -> Fit:
    """The most probable head, for a person whose labels give the cage `average`."""
    habits = habits or load_habits()
    rest, own_modes = on_landmarks(average), cage_model().expression.shape[-1] + 2 * habits.shared.shape[-1]
    poses = tuple(first_pose(rest, one.landmarks, one.size, one.focal) for one in sightings)
    solution = Solution(np.zeros(cage_model().identity.shape[-1]), poses, (np.zeros(own_modes),) * len(poses))
    for steps in (2, 2, 1):  # what the networks get wrong depends on the pose, which the fit gives
        views = zip(sightings, solution.poses, solution.own, strict=True)
        solution = improved(solution, [_targets(*view, rest, habits) for view in views], steps)
    vertices = average + cage_model().identity @ solution.identity.astype(np.float32)
    views = zip(sightings, solution.poses, solution.own, strict=True)
    return Fit(solution.identity, vertices, tuple(_posed(*view, vertices) for view in views))


@functools.cache
def _landmark_modes() -> Floats:
    return np.concatenate([on_landmarks(cage_model().identity), on_landmarks(cage_model().expression)], -1)


def _targets(sighting: Sighting, pose: Pose, own: Array, rest: Floats, habits: Habits) -> Targets:
    now = circumstances(pose.yaw, pose.pitch, unit_amount(own, "mouthSmile"), unit_amount(own, "jawOpen"))
    errors, pinned = shared_errors(habits, pose.yaw), list(sighting.pins)
    bias, scatter = habits.bias @ now, np.tensordot(yaw_weights(pose.yaw), habits.scatter, 1)
    bias[pinned], errors[pinned], scatter[pinned] = 0, 0, (_PIN_TOLERANCE, _PIN_TOLERANCE, 1)
    modes = np.concatenate([_landmark_modes(), errors], -1)
    return Targets(rest + bias, modes, _with_pins(sighting, pose), np.eye(3) / scatter[..., None])


def _with_pins(sighting: Sighting, pose: Pose) -> Floats:
    """The landmarks. A pin takes its neighbours along, since they are wrong with it."""
    landmarks = sighting.landmarks.copy()
    if sighting.pins:
        found, true = landmarks[list(sighting.pins)], np.array(list(sighting.pins.values()))
        landmarks[:, :2] += gaussian_warp(found, true - found[:, :2], _PIN_REACH * pose.scale, 1e-4, landmarks)
    return landmarks


def _posed(sighting: Sighting, pose: Pose, own: Array, vertices: Floats) -> Posed:
    modes, template = cage_model().expression, load_template()
    expression, camera = own[: modes.shape[-1]], pose.camera(sighting.size)
    surface = smoothed(vertices + modes @ expression.astype(np.float32))
    places = camera.project(surface)

    def picked(values: Floats) -> Floats:
        return np.einsum("pk,pkc->pc", template.landmark_weights, values[template.landmark_vertices])

    facing = -(picked(vertex_normals(surface, outer_triangles())) @ camera.rotation[2])
    snapped = sorted({number for number in _SNAPPED if facing[number] > -0.5} | set(sighting.pins))
    misses = _with_pins(sighting, pose)[snapped, :2] - picked(places)[snapped, :2]
    places[:, :2] += gaussian_warp(picked(surface)[snapped], misses, _SNAP_REACH, 0.02, surface)
    return Posed(camera, pose, expression, surface, places, picked(places)[:, :2])
