"""Finds the face in a texture from the picture alone: in a layout that is known, or by its landmarks."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..makehuman.base import load_base
from ..photo.faces import find_face
from ..photo.geometry import Array, points_on, triangulate
from ..photo.landmarks import Region, find_landmarks, landmarks_in, region_around
from ..photo.sighting import steady_landmarks
from ..photo.surface import is_outer, outer_triangles
from ..photo.types import Photo
from ..skin.atlas import CANVAS_SIZE, canvas_to_uv, looked_up, sample
from ..skin.planes import blurred, resized, spread_mask, step
from ..skin.regions import whole_face
from ..template import load_template
from .placement import GRID, Placement, drawn

# The landmark network knows photographs. In an unwrapped face it places these well, and the outline badly.
FEATURES = np.unique(
    [*np.ravel(ids.EYE_OUTLINES), *np.ravel(ids.UPPER_LIP[::3]), *np.ravel(ids.LOWER_LIP[::3]), *ids.NOSE_BASE]
)
_LOOSE = (ids.NASION, ids.CHIN, 175, 199, 9, 151, 105, 334, 107, 336, 70, 300, 50, 280, 210, 430)
_SLACK, _LOOSE_SLACK = 0.004, 0.06
_CANVAS, _SURE = 192, 5.0
_IN_PLACE = 10.5  # canvas pixels by which the features may miss their places, on average, in a layout that is known


def known_layout(picture: Bytes, device: str) -> Placement | None:
    """Ours or MakeHuman's, if the face is where that layout has it."""
    misses = {method: feature_miss(picture, theirs, device) for method, theirs in _known_layouts()}
    method = min(misses, key=misses.__getitem__)
    return _known_placement(method) if misses[method] < _IN_PLACE else None


def by_landmarks(picture: Bytes, name: str, face: int | None, device: str) -> Placement:
    """MakeHuman's layout is as most heads are unwrapped, so it is bent until its features lie on the texture's."""
    # Nothing in a texture says which way is up, and a first reading can be of a face that is askew.
    around = region_around(find_face(Photo(name, picture, None), face, device))
    turned = (replace(around, angle=around.angle + turn) for turn in np.arange(8) * np.pi / 4)
    found = max((find_landmarks(picture, one, device) for one in turned), key=lambda reading: reading[1])[0]
    found = steady_landmarks(picture, find_landmarks(picture, region_around(found), device)[0], device)[0][:, :2] + 0.5
    used = np.r_[FEATURES, _LOOSE]
    slack = np.r_[np.full(len(FEATURES), _SLACK), np.full(len(_LOOSE), _LOOSE_SLACK)]
    ours, makehuman = _outer_corners()
    theirs = thin_plate(_landmarks_in(makehuman)[used], found[used], slack, makehuman.reshape(-1, 2))
    placement = Placement.of_triangles("by its landmarks", ours, theirs.reshape(ours.shape) / picture.shape[1::-1])
    (low, high), inside = placement.box, _within_the_outline(found, picture.shape, placement.box)
    seen = step(looked_up(inside, np.moveaxis((placement.theirs - low) / (high - low), -1, 0)), 0.0, 0.05)
    return replace(placement, cover=placement.cover * inside, seen=placement.seen * seen)


def _within_the_outline(found: Array, shape: tuple[int, ...], box: Floats) -> Floats:
    """Over the box. Layouts differ too much beyond the outline, where an edit might land on an ear."""
    middle, down = found[ids.SUBNASALE], found[ids.CHIN] - found[ids.NASION]
    rays = found[list(ids.OUTLINE)] - middle
    upright = (rays @ down) ** 2 / (down @ down) / (rays**2).sum(1)
    outline = (middle + rays * (1.03 + 0.3 * upright**2)[:, None]) / shape[1::-1]
    cells = np.rint((outline - box[0]) / (box[1] - box[0]) * GRID).astype(np.int32)
    inside = blurred(cv2.fillPoly(np.zeros((GRID, GRID), np.float32), [cells], (1,)), GRID / 40)
    return step(inside, 0.1, 0.9)


def feature_miss(picture: Bytes, theirs: Floats, device: str) -> float:
    """Canvas pixels between where a placement's `theirs` has the features and where they are. Infinite for no face."""
    steps = (np.arange(2 * _CANVAS, dtype=np.float32) + 0.5) * (CANVAS_SIZE / 2 / _CANVAS)
    places = looked_up(np.moveaxis(theirs, -1, 0).copy(), canvas_to_uv(np.stack(np.meshgrid(steps, steps))))
    x, y = places * np.array(picture.shape[1::-1], np.float32)[:, None, None] - np.float32(0.5)
    canvas = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    found, logit = landmarks_in(canvas, Region(np.full(2, _CANVAS - 0.5, np.float32), 2.9 * _CANVAS, 0.0), device)
    expected = sample("canvas_place", _landmarks_in(_outer_corners()[0]).T).T
    misses = np.linalg.norm((found[:, :2] + 0.5) * (CANVAS_SIZE / 2 / _CANVAS) - expected, axis=1)
    return float(misses[FEATURES].mean()) if logit > _SURE else np.inf


def thin_plate(anchors: Array, goals: Array, slack: Array, points: Array) -> Array:
    """The smoothest map that takes each anchor (n, D) to about its goal, at `points`. `slack` (n,) is how loosely."""
    middle, spread = anchors.mean(0), np.sqrt(anchors.var(0).sum())
    anchors, points = (anchors - middle) / spread, (points - middle) / spread

    def terms(at: Array) -> Array:
        squares = ((at**2).sum(1)[:, None] + (anchors**2).sum(1) - 2 * at @ anchors.T).clip(1e-12)
        bending = 0.5 * squares * np.log(squares) if at.shape[1] == 2 else -np.sqrt(squares)
        return np.c_[bending, np.ones(len(at)), at]

    rows, count, linear = terms(anchors), len(anchors), anchors.shape[1] + 1
    system = np.r_[rows, np.c_[rows[:, count:].T, np.zeros((linear, linear))]]
    system[:count, :count] += np.diag(slack)
    return terms(points) @ np.linalg.solve(system, np.r_[goals, np.zeros((linear, goals.shape[1]))])


def _known_layouts() -> Iterator[tuple[str, Floats]]:
    yield "in Headwright's layout", _identity()
    yield "in MakeHuman's layout", _makehuman_places()


@functools.cache
def _known_placement(method: str) -> Placement:
    if method == "in MakeHuman's layout":
        return Placement.of_triangles(method, *_outer_corners())
    whole = np.array([[0, 0], [1, 1]], np.float32)
    on_face = spread_mask(resized(whole_face(), GRID) > 0, 2)
    return Placement(method, whole, _identity(), on_face, _identity(), np.ones_like(on_face))


@functools.cache
def _identity() -> Floats:
    steps = (np.arange(GRID, dtype=np.float32) + 0.5) / GRID
    return np.dstack(np.meshgrid(steps, steps))


@functools.cache
def _makehuman_places() -> Floats:
    return drawn(*_outer_corners())[0]


@functools.cache
def _outer_corners() -> tuple[Array, Array]:
    """(T, 3, 2) the places of `outer_triangles` in our layout and in MakeHuman's."""
    layouts = load_template().topology.uv, load_base().uv
    corners = triangulate(np.arange(4 * is_outer().sum()).reshape(-1, 4))
    ours, makehuman = (uv[is_outer()].reshape(-1, 2)[corners] * [1, -1] + [0, 1] for uv in layouts)
    return ours, makehuman


def _landmarks_in(corners: Array) -> Array:
    """(468, 2) for one of `_outer_corners`."""
    template = load_template()
    by_vertex = np.zeros((len(template.mean), 2))
    by_vertex[outer_triangles()] = corners
    return points_on(by_vertex, template.landmark_vertices, template.landmark_weights)
