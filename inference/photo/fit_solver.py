"""Gauss-Newton for one identity, and a camera and an expression for each photo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .fit_model import PIVOT
from .geometry import Array, similarity
from .types import Camera

_POSE = 8  # turn (3), shift (3), log scale, nearness
_USUAL_NEARNESS, _NEARNESS_SPREAD = 0.85, 0.2  # per metre: portraits are taken from about arm's length to 3 m
_FARTHEST = 8.0  # metres
_FOCAL_TOLERANCE = 0.02
_NEUTRAL_PULL = 1.5  # on each unit, whatever its size, so that a neutral face gets none
_OUTLIER = 3.0  # standard deviations beyond which a point's pull stops growing


@dataclass(frozen=True)
class Pose:
    """A perspective camera, in terms that stay well behaved however far away it is."""

    rotation: Array  # (3, 3) from the head's axes to the camera's
    shift: Array  # (3,) pixels: of the pivot from the principal point, and of the landmarks' depths
    scale: float  # pixels in a metre, at the pivot
    nearness: float  # 1 / metres to the pivot
    centre: Array  # (2,) the principal point
    focal: float | None  # as the photo tells it

    @property
    def yaw(self) -> float:
        """Radians; positive when the camera sees the head's own left side."""
        ahead = self._line_of_sight()
        return float(np.arctan2(-ahead[0], ahead[1]))

    @property
    def pitch(self) -> float:
        """Radians; positive when the camera is above the face."""
        return float(np.arcsin(-self._line_of_sight()[2]))

    def camera(self, size: tuple[int, int]) -> Camera:
        translation = np.r_[self.shift[:2] / self.scale, 1 / self.nearness] - self.rotation @ PIVOT
        rotation, translation, centre = (np.asarray(a, np.float32) for a in (self.rotation, translation, self.centre))
        return Camera(rotation, translation, self.scale / self.nearness, centre, size)

    def project(self, points: Array) -> Array:
        """(P, 3) pixel x and y, and depth as the landmark network gives it."""
        seen = (points - PIVOT) @ self.rotation.T
        places = self.scale * seen + self.shift
        places[:, :2] = places[:, :2] / (1 + self.nearness * seen[:, 2:]) + self.centre
        return places

    def _line_of_sight(self) -> Array:
        ray = np.r_[self.shift[:2] / self.scale * self.nearness, 1]
        return self.rotation.T @ ray / np.linalg.norm(ray)


@dataclass(frozen=True)
class Targets:
    """P points of the head, as a linear model, and where one photo shows them."""

    rest: Array  # (P, 3) metres
    modes: Array  # (P, 3, modes): the identity's, then this photo's own
    one_way: int  # how many of its own, from the first, cannot be negative
    places: Array  # (P, 3) as `Pose.project` gives them
    precision: Array  # (P, 3, 3) takes a miss, in metres along the camera's axes, to standard deviations


@dataclass(frozen=True)
class Solution:
    identity: Array
    poses: tuple[Pose, ...]
    own: tuple[Array, ...]  # each photo's coefficients


def improved(start: Solution, targets: Sequence[Targets], steps: int) -> Solution:
    solution = start
    for _ in range(steps):
        solution = _step(solution, targets)
    return solution


def _step(now: Solution, targets: Sequence[Targets]) -> Solution:
    shared = len(now.identity)
    starts = shared + np.cumsum([0, *(len(own) + _POSE for own in now.own)])
    values = np.concatenate([now.identity, *(np.r_[own, np.zeros(_POSE)] for own in now.own)])
    curvature, slope = np.eye(len(values)), values.copy()
    is_unit = np.zeros(len(values), bool)
    for first, end, pose, own, target in zip(starts[:-1], starts[1:], now.poses, now.own, targets, strict=True):
        mine = np.r_[:shared, first:end]
        rows, misses = _linearised(pose, np.r_[now.identity, own], target)
        curvature[np.ix_(mine, mine)] += rows.T @ rows
        slope[mine] += rows.T @ misses
        is_unit[first : first + target.one_way] = True
    slope += _NEUTRAL_PULL * is_unit
    change = _bounded(curvature, slope, np.where(is_unit, -values, -np.inf))
    parts = np.split(values + change, starts[:-1])
    poses = tuple(_moved(pose, part[-_POSE:]) for pose, part in zip(now.poses, parts[1:], strict=True))
    return Solution(parts[0], poses, tuple(part[:-_POSE] for part in parts[1:]))


def _linearised(pose: Pose, coefficients: Array, target: Targets) -> tuple[Array, Array]:
    """The Jacobian and the misses, in standard deviations. The last row is what is known about the lens."""
    points = target.rest + target.modes @ coefficients.astype(np.float32)
    seen, places = (points - PIVOT) @ pose.rotation.T, pose.project(points)
    shrink = 1 / (1 + pose.nearness * seen[:, 2:])
    flat = (places[:, :2] - pose.centre) / pose.scale
    by_seen = np.tile(np.eye(3), (len(seen), 1, 1))
    by_seen[:, :2] *= shrink[..., None]
    by_shift = by_seen.copy()
    by_seen[:, :2, 2] = -pose.nearness * flat * shrink
    by_turn = np.cross(seen[:, None], by_seen)
    by_nearness = np.c_[-flat * shrink * seen[:, 2:], np.zeros(len(seen))]
    by_pose = np.concatenate([by_turn, by_shift, by_shift @ seen[..., None], by_nearness[..., None]], 2)

    misses = (target.precision @ (places - target.places)[..., None])[..., 0] / pose.scale
    weight = (1 + (misses**2).sum(1, keepdims=True) / _OUTLIER**2) ** -0.25
    precision = target.precision * weight[..., None]
    by_modes = (precision @ by_seen @ pose.rotation).astype(np.float32) @ target.modes
    rows = np.concatenate([by_modes, precision @ by_pose], 2).reshape(3 * len(seen), -1)

    lens = np.zeros(rows.shape[1])
    if pose.focal:
        lens[-2:] = -1 / _FOCAL_TOLERANCE, 1 / (_FOCAL_TOLERANCE * pose.nearness)
        lens_miss = np.log(pose.nearness * pose.focal / pose.scale) / _FOCAL_TOLERANCE
    else:
        lens[-1], lens_miss = 1 / _NEARNESS_SPREAD, (pose.nearness - _USUAL_NEARNESS) / _NEARNESS_SPREAD
    return np.r_[rows, [lens]], np.r_[(misses * weight).ravel(), lens_miss]


def _bounded(curvature: Array, slope: Array, lowest: Array) -> Array:
    """The step to the quadratic's minimum that goes below `lowest` nowhere."""
    bounded = np.isfinite(lowest)
    # With the others solved for exactly, what is left is small enough to take one variable at a time.
    follows = np.linalg.solve(curvature[~bounded][:, ~bounded], np.c_[curvature[~bounded][:, bounded], slope[~bounded]])
    reduced = np.c_[curvature[bounded][:, bounded], slope[bounded]] - curvature[bounded][:, ~bounded] @ follows
    units, floor = np.r_[np.zeros(bounded.sum()), 1], lowest[bounded]
    for _ in range(20):
        for k, row in enumerate(reduced):
            units[k] = max(floor[k], units[k] - row @ units / row[k])
    change = np.empty(len(slope))
    change[bounded], change[~bounded] = units[:-1], -follows @ units
    return change


def _moved(pose: Pose, change: Array) -> Pose:
    return replace(
        pose,
        rotation=cv2.Rodrigues(change[:3])[0] @ pose.rotation,
        shift=pose.shift + pose.scale * change[3:6],
        scale=pose.scale * float(np.exp(change[6])),
        nearness=max(pose.nearness + float(change[7]), 0.5 * pose.nearness, 1 / _FARTHEST),
    )


def first_pose(points: Array, places: Array, size: tuple[int, int], focal: float | None) -> Pose:
    """From landmarks (P, 3) with depth. A photo with no focal length may be a crop, so it is centred on the face."""
    matrix, shift = similarity(points - PIVOT, places)
    scale = float(np.cbrt(np.linalg.det(matrix)))
    centre = (np.array(size) - 1) / 2 if focal else shift[:2]
    nearness = max(scale / focal, 1 / _FARTHEST) if focal else _USUAL_NEARNESS
    return Pose(matrix.T / scale, shift - np.r_[centre, 0], scale, nearness, centre, focal)


def joined(parts: Sequence[Targets]) -> Targets:
    """All their points. A part may lack the first's last modes, which then do not move it."""
    count = parts[0].modes.shape[-1]
    modes = [np.pad(part.modes, ((0, 0), (0, 0), (0, count - part.modes.shape[-1]))) for part in parts]
    rest, places, precision = (
        np.concatenate([getattr(p, name) for p in parts]) for name in ("rest", "places", "precision")
    )
    return Targets(rest, np.concatenate(modes), parts[0].one_way, places, precision)
