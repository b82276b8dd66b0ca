"""Places the eyeballs behind the lids, and makes the lids hug them.

Both eyes are worked on at once, in millimetres about each ball's centre, with the right one mirrored
so that +X points away from the nose. The lids meet the ball by moving along Y where they can, which
keeps their outline from the front.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Floats, Geometry
from ..recipe import Recipe
from .eyeball import Ball, ball_for, ball_of
from .loops import EYE_COLUMNS, POUCH_ROWS, eye_loops
from .meshing import MM, Array, clamp, loop_spline, put

OUTER_CORNER = 13  # a column; the first and the last meet at the inner corner
_PUPIL_FROM_INNER_CORNER = 0.53  # of the way to the outer corner
_PUPIL_ABOVE_MIDDLE = 0.8  # of the opening: the upper lid covers 1.6 mm more of the iris than the lower
_SIDES = np.array([np.diag([1.0, 1.0, 1.0]), np.diag([-1.0, 1.0, 1.0])])

_COLUMN = np.arange(EYE_COLUMNS)
_RESTING_OPENING = (7.0, 10.0)  # any wider, and white shows below the iris
_RELAX = 0.72  # the share of an opening beyond that which is taken back
_ARCH = np.interp(
    _COLUMN, (0, 4, 6, 7, 9, 13, 14, 18, 20, 21, 23, 27), (0, 0.7, 1, 1, 0.6, 0, 0, -0.6, -1, -1, -0.65, 0)
)
# How far each column's margin stands in front of the ball, and how strictly: the corners stand free.
_THICKNESS = np.interp(_COLUMN, (9, 17), (1.15, 0.85))
_LEEWAY = 0.3
_HUG = np.interp(_COLUMN, (2, 5, 8, 11, 15, 19, 22, 25), (0, 1, 1, 0, 0, 1, 1, 0))
_CENTRAL = (_HUG == 1) / np.sum(_HUG == 1)
# For each row of the lid: its share of the margin's move, and its least distance from the ball.
_FOLLOW = np.array([1.0, 1.0, 1.0, 0.9, 0.72, 0.52, 0.34, 0.18, 0.06])[:, None]
CLEARANCE = np.array([0.68, 0.8, 1.1, 1.3, 1.45, 1.5, 1.5, 1.5, 1.5])[:, None]
CLEARANCE = CLEARANCE + 0.2 * np.isin(_COLUMN, (4, 9, 18, 19, 23))  # long edges cut nearer to it
# How far straight back the margin runs before it turns toward the ball: the caruncle needs a pocket.
_MARGIN_DEPTH = np.interp(_COLUMN, (2, 5, 22, 25), (6.0, 2.2, 2.2, 6.0))
# The first rows inside: their way back from where the margin meets the ball, and their height above it.
# The second is sunk, so that the subdivided margin runs into the ball and leaves no gap.
_RIM_BACK = np.array([0.0, 0.1, 1.0])[:, None] * (3.5 + 3.0 * _HUG)
_RIM_HEIGHT = np.array([-0.05, -0.9, 0.6])[:, None]
_POUCH_HEIGHT = 1.25


@dataclass(frozen=True)
class Eyes:
    ball: Ball
    centres: Array  # (2, 1, 3)
    lids: Array  # (2, rows, columns, 3) from the margin outward
    contact: Array  # (2, columns, 3) where the margin meets the ball

    def in_head(self, points: Array) -> Floats:
        """Points (2, n, 3) about the balls, in metres in the head."""
        return ((points + self.centres.repeat(points.shape[1], axis=1)) @ (_SIDES * MM)).astype(np.float32)


def fit_eyes(skin: Floats, recipe: Recipe) -> Eyes:
    """Conforms the lids and pouches of `skin`, (N, 3) metres, in place."""
    lids = skin.take(eye_loops().outside, axis=0).astype(float) / MM
    lids[1, ..., 0] *= -1
    if not recipe.likeness_of("shape_seed"):  # a photographed person's eyes are as open as they are
        _relax(lids, recipe)
    ball, centres = _place_balls(lids[:, 0])
    lids -= centres.repeat(EYE_COLUMNS, axis=1)[:, None]

    margin = lids[:, 0]
    excess = ball.front(margin[..., 0], margin[..., 2]) - margin[..., 1] - _THICKNESS
    lids[..., 1] += ((excess - clamp(excess, -_LEEWAY, _LEEWAY)) * _HUG)[:, None] * _FOLLOW
    eyes, moved = around_the_ball(ball, centres, lids)
    put(skin, lid_vertices(), moved)
    return eyes


def around_the_ball(ball: Ball, centres: Array, lids: Array) -> tuple[Eyes, Floats]:
    """Lids that clear the ball, with their rims and pouches; and all those as `lid_vertices`, in metres."""
    lids = ball.lifted(lids, CLEARANCE, at_least=True)
    margin = lids[:, 0]
    rim = lids[:, :1].repeat(len(_RIM_BACK), axis=1)
    behind = np.minimum(ball.front(margin[..., 0], margin[..., 2]), margin[..., 1] + _MARGIN_DEPTH)
    rim[..., 1] = behind[:, None] + _RIM_BACK
    rim = ball.lifted(rim, _RIM_HEIGHT)

    eyes = Eyes(ball, centres, lids, rim[:, 0])
    moved = np.concatenate([lids, rim, _pouch() * (ball.radius + _POUCH_HEIGHT)], axis=1)
    return eyes, eyes.in_head(moved.reshape(2, -1, 3))


def eyes_of(shape: Geometry) -> Eyes:
    """As `fit_eyes` left them."""
    balls = np.array([shape.parts["eye_left"], shape.parts["eye_right"]], float) / MM @ _SIDES
    ball = ball_of(float(np.ptp(balls[0, :, 0])) / 2)
    centres = balls[:, -1:] - (0, ball.radius, 0)  # the last vertex is the back of the ball
    return around_the_ball(ball, centres, about_the_balls(shape.skin, centres))[0]


def about_the_balls(skin: Floats, centres: Array) -> Array:
    """The skin's lids (2, rows, columns, 3)."""
    return skin[eye_loops().outside] / MM @ _SIDES[:, None] - centres[:, None]


def _relax(lids: Array, recipe: Recipe) -> None:
    """Eases lids that stare or squint toward a resting opening. What the sliders ask for is let through."""
    _, _, top, bottom = (_landmark_weights() @ lids[:, 0, :, 2].T).sum(axis=1).tolist()
    opening = (top - bottom) / 2 - 2.0 * recipe.eye_opening - 1.0 * recipe.eye_size
    excess = opening - min(max(opening, _RESTING_OPENING[0]), _RESTING_OPENING[1])
    if excess:
        lids[..., 2] -= (_RELAX * excess / 2) * _FOLLOW * _ARCH


def _place_balls(margins: Array) -> tuple[Ball, Array]:
    """One size of ball for both eyes, and the centres, (2, 1, 3), that give a level forward gaze."""
    marks = (_landmark_weights() @ margins).tolist()
    ball = ball_for(sum(outer[0] - inner[0] for inner, outer, _, _ in marks) / 2)
    centres = np.zeros((2, 1, 3))
    for centre, (inner, outer, top, bottom) in zip(centres[:, 0], marks):
        centre[0] = inner[0] + _PUPIL_FROM_INNER_CORNER * (outer[0] - inner[0])
        centre[2] = (top[2] + bottom[2]) / 2 + _PUPIL_ABOVE_MIDDLE
    about = margins - centres
    centres[:, 0, 1] = (about[..., 1] + _THICKNESS - ball.front(about[..., 0], about[..., 2])) @ _CENTRAL
    return ball, centres


@functools.cache
def _pouch() -> Array:
    """(2, rows, columns, 3) directions that wrap the rest of the ball. They start farthest back at the corners."""
    # The loops crowd at the corners, and the pouch evens them out row by row.
    even = np.pi - (_COLUMN + 0.5) * 2 * np.pi / EYE_COLUMNS
    turn = even - np.geomspace(0.25, 0.01, POUCH_ROWS - len(_RIM_BACK))[:, None] * np.sin(2 * even)
    first = np.radians(50 + 62 * np.cos(turn[0]) ** 2)
    angle = first + np.linspace(0, 0.92, POUCH_ROWS - len(_RIM_BACK))[:, None] * (np.pi - first)
    return np.stack([np.sin(angle) * np.cos(turn), -np.cos(angle), np.sin(angle) * np.sin(turn)], -1)[None].repeat(2, 0)


@functools.cache
def _landmark_weights() -> Array:
    """(4, columns) for the inner and the outer corner, and the upper and the lower lid at the pupil."""
    return loop_spline((-0.5, OUTER_CORNER, 6.2, 20.7), EYE_COLUMNS)


@functools.cache
def lid_vertices() -> Array:
    loops = eye_loops()
    return np.concatenate([loops.outside, loops.inside], axis=1)
