"""Places the eyeballs behind the lids, and makes the lids hug them.

Both eyes are worked on at once, in millimetres about each ball's centre, with the right one mirrored
so that +X points away from the nose. The lids move along Y where they can, so that the outline seen
from the front, which the shape model and photo fits decide, is kept.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from .eyeball import Ball, ball_for
from .loops import EYE_COLUMNS, eye_loops
from .meshing import MM, Array, clamp, lengths, loop_spline

INNER_CORNER, OUTER_CORNER = 0, 13  # columns
_PUPIL_FROM_INNER_CORNER = 0.53  # of the way to the outer corner
_PUPIL_ABOVE_MIDDLE = 0.8  # of the opening: the upper lid covers 1.6 mm more of the iris than the lower
_SIDES = np.array([[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0]])[:, None]

_COLUMN = np.arange(EYE_COLUMNS)
# How far each column's margin stands in front of the ball, and how strictly: the corners stand free.
_THICKNESS = np.interp(_COLUMN, (9, 17), (1.45, 1.0))
_LEEWAY = 0.3
_HUG = np.interp(_COLUMN, (2, 5, 8, 11, 15, 19, 22, 25), (0, 1, 1, 0, 0, 1, 1, 0))
_CENTRAL = (_HUG == 1) / np.sum(_HUG == 1)
# For each row of the lid: its share of the margin's move, and its least distance from the ball.
_FOLLOW = np.array([1.0, 1.0, 1.0, 0.9, 0.72, 0.52, 0.34, 0.18, 0.06])[:, None]
_CLEARANCE = np.array([0.55, 0.9, 1.1, 1.3, 1.45, 1.5, 1.5, 1.5, 1.5])[:, None]
_MARGIN_DEPTH = 2.2  # how far straight back the margin runs before it turns toward the ball
# For each row inside: its share of the way to the back of the ball, and its height above the ball.
# The second row is sunk, so that the subdivided margin runs into the ball and leaves no gap.
_POUCH_WAY = np.array([0.0, 0.01, 0.13, 0.25, 0.34, 0.42, 0.5, 0.58, 0.66, 0.75, 0.84, 0.94])[:, None, None]
_POUCH_HEIGHT = np.array([-0.05, -0.9, 0.3, 0.5, 0.6, 0.6, 0.6, 0.6, 0.7, 0.8, 0.9, 1.0])[:, None]


@dataclass(frozen=True)
class Eyes:
    ball: Ball
    centres: Array  # (2, 1, 3)
    lids: Array  # (2, rows, columns, 3) from the margin outward
    contact: Array  # (2, columns, 3) where the margin meets the ball

    def in_head(self, points: Array) -> Floats:
        """Points (2, n, 3) about the balls, in metres in the head."""
        return ((points + self.centres) * (_SIDES * MM)).astype(np.float32)


def fit_eyes(skin: Floats) -> Eyes:
    """Conforms the lids and pouches of `skin`, (N, 3) metres, in place."""
    loops = eye_loops()
    lids = skin.take(loops.outside, axis=0) * (_SIDES[:, None] / MM)
    ball, centres = _place_balls(lids[:, 0])
    lids -= centres[:, None]

    margin = lids[:, 0]
    excess = ball.front(margin[..., 0], margin[..., 2]) - margin[..., 1] - _THICKNESS
    lids[..., 1] += ((excess - clamp(excess, -_LEEWAY, _LEEWAY)) * _HUG)[:, None] * _FOLLOW
    directions, reach = ball.surface(lids)
    lids = directions * np.maximum(lengths(lids), reach + _CLEARANCE)[..., None]

    behind = lids[:, 0].copy()
    behind[..., 1] = np.minimum(ball.front(behind[..., 0], behind[..., 2]), behind[..., 1] + _MARGIN_DEPTH)
    inside = _pouch(ball, behind)

    eyes = Eyes(ball, centres, lids, inside[:, 0])
    moved = np.concatenate([lids.reshape(2, -1, 3), inside.reshape(2, -1, 3)], axis=1)
    skin[_moved_vertices()] = eyes.in_head(moved)
    return eyes


def _place_balls(margins: Array) -> tuple[Ball, Array]:
    """One size of ball for both eyes, and the centres, (2, 1, 3), that give a level forward gaze."""
    outline = _outline_spline() @ margins
    upper, lower = outline[:, : 2 * OUTER_CORNER + 1], outline[:, : 2 * OUTER_CORNER : -1]
    inner, outer = upper[:, 0, 0], upper[:, -1, 0]
    ball = ball_for(float((outer - inner).sum()) / 2)
    centres = np.zeros((2, 1, 3))
    for eye, x in enumerate(inner + _PUPIL_FROM_INNER_CORNER * (outer - inner)):
        top, bottom = (np.interp(x, lid[eye, :, 0], lid[eye, :, 2]) for lid in (upper, lower))
        centres[eye, 0] = x, 0.0, (top + bottom) / 2 + _PUPIL_ABOVE_MIDDLE
    about = margins - centres
    centres[:, 0, 1] = (about[..., 1] + _THICKNESS - ball.front(about[..., 0], about[..., 2])) @ _CENTRAL
    return ball, centres


def _pouch(ball: Ball, edge: Array) -> Array:
    """Rows (2, rows, columns, 3) that wrap the ball, starting from its points nearest to `edge`."""
    start = (edge / lengths(edge)[..., None])[:, None]
    angle = np.arccos(-start[..., 1:2])
    angles = angle + _POUCH_WAY * (np.pi - angle)
    rows = start * (np.sin(angles) / np.sin(angle))
    rows[..., 1:2] = -np.cos(angles)
    return rows * (ball.surface(rows)[1] + _POUCH_HEIGHT)[..., None]


@functools.cache
def _outline_spline() -> Array:
    return loop_spline(np.arange(2 * EYE_COLUMNS) / 2, EYE_COLUMNS)


@functools.cache
def _moved_vertices() -> Array:
    loops = eye_loops()
    return np.concatenate([rows.reshape(2, -1) for rows in (loops.outside, loops.inside)], axis=1)
