"""The lids, balls, lashes and tear lines under each key. Millimetres, in the space of `parts.lids`."""

import functools
from collections.abc import MutableMapping

import numpy as np

from ..asset import Floats, Geometry
from ..parts.eyeball import Ball
from ..parts.lashes import PER_STRAND, STRANDS, UPPER_STRANDS, lash_roots
from ..parts.lids import CLEARANCE, OUTER_CORNER, Eyes, about_the_balls, around_the_ball, eyes_of, lid_vertices
from ..parts.loops import EYE_COLUMNS, eye_loops
from ..parts.meshing import MM, Array
from ..parts.tear_lines import fit_tear_lines
from ..recipe import Recipe
from .units import load_units

SIDES = ("Left", "Right")
_BALLS = ("eye_left", "eye_right")
# Degrees about X and about Z of the left ball.
_GAZE = {"eyeLookDown": (24, 0), "eyeLookUp": (-20, 0), "eyeLookIn": (0, -27), "eyeLookOut": (0, 27)}
_RETREAT = 0.9  # a ball sinks in a blink, which leaves room for a lid that moves in a straight line
_LOWER_RISES = 0.14  # of the opening, in a blink
# Subdivision rounds each lid off, most towards the outer corner.
_OVERLAP = np.interp(np.arange(EYE_COLUMNS), (7, 10, 12, 13, 14, 16, 20), (0.5, 0.6, 0.6, 0, 0.4, 0.5, 0.5))
_FOLLOW = np.array([1.0, 1.0, 0.95, 0.82, 0.65, 0.48, 0.32, 0.18, 0.06])[:, None, None]
_LEAST_MOVE = 0.0004  # metres by which a unit moves the lids' margin, for the lashes to have its key
_UPPER = np.arange(EYE_COLUMNS) < OUTER_CORNER
_CORNEA = 1.1  # how far it stands out beyond the rest of the ball


def eye_keys(skin: MutableMapping[str, Floats], shape: Geometry, recipe: Recipe) -> dict[str, dict[str, Floats]]:
    """The parts' keys. The lids and pouches in `skin` are put right in place."""
    rest = eyes_of(shape)
    unmoved, resting = around_the_ball(rest.ball, rest.centres, rest.lids)
    tears, roots = fit_tear_lines(unmoved), lash_roots(unmoved)
    keys: dict[str, dict[str, Floats]] = {name: {} for name in (*_BALLS, "lashes", "tear_lines")}
    for name, offsets in skin.items():
        if not offsets[lid_vertices()].any():
            continue
        lids = about_the_balls(shape.skin + offsets, rest.centres)
        kind, side = next(((name[: -len(s)], k) for k, s in enumerate(SIDES) if name.endswith(s)), (name, 0))
        if kind == "eyeBlink":
            lids[side] = _shut(lids[side], rest.lids[side], rest.ball)
            keys[_BALLS[side]][name] = np.zeros_like(shape.parts[_BALLS[side]]) + np.array(
                [0, _RETREAT * MM, 0], np.float32
            )
        elif kind in _GAZE:
            keys[_BALLS[side]][name] = _turned(shape.parts[_BALLS[side]], rest, side, *_GAZE[kind])
            lids[side] = _over_the_cornea(lids[side], rest.ball, *_GAZE[kind])
        eyes, moved = around_the_ball(rest.ball, rest.centres, lids)
        offsets[lid_vertices()] = (moved - resting).reshape(*lid_vertices().shape, 3)
        if name in _moving_the_lids():
            keys["lashes"][name] = _lashes(shape.parts["lashes"], roots, lash_roots(eyes) - roots)
            keys["tear_lines"][name] = fit_tear_lines(eyes) - tears
    return keys


def _shut(lids: Array, rest: Array, ball: Ball) -> Array:
    """One eye's rows, with both margins on one line a little above the lower lid's."""
    margin, lower = rest[0], rest[0, OUTER_CORNER:][::-1]
    upper = margin[: OUTER_CORNER + 1]
    top, bottom = (
        np.stack([np.interp(margin[:, 0], np.sort(lid[:, 0]), axis) for axis in lid.T], 1) for lid in (upper, lower)
    )
    goal = bottom + _LOWER_RISES * (top - bottom)
    goal[:, 0] = margin[:, 0]
    goal[:, 2] -= np.where(_UPPER, 1, -1) * _OVERLAP
    # The unit is scaled to this opening, and what it still misses is shared out over the lid.
    drop = (goal[5:9, 2] - margin[5:9, 2]).sum() / (lids[0, 5:9, 2] - margin[5:9, 2]).sum()
    lids = rest + (lids - rest) * drop
    lids += _FOLLOW * (goal - lids[0])
    for share in 0.15, 0.25, 0.5, 0.75, 1.0:
        # On its way there the lid must not cut through the ball. It is pushed straight ahead, so that it stays shut.
        x, y, z = np.moveaxis(rest + share * (lids - rest), -1, 0)
        front = np.interp(np.hypot(x, z) * ball.radius / (ball.radius + 1.0), ball.across[:17], ball.along[:17])
        lacking = np.maximum(y - (front + share * _RETREAT * (share < 1) - CLEARANCE - 0.1), 0) * (front < -3)
        lids[..., 1] -= np.minimum(lacking / share, 4.5)
    return lids


def _over_the_cornea(lids: Array, ball: Ball, pitch: float, yaw: float) -> Array:
    """Lids are lifted where the turned cornea passes under them."""
    gaze = _rotation(pitch, yaw) @ [0, -1, 0]
    under = np.interp(lids @ gaze / np.linalg.norm(lids, axis=-1), (0.86, 0.98), (0, 1))
    least = (ball.radius + _CORNEA + CLEARANCE) * (under > 0) - (1 - under) * _CORNEA
    return lids * np.maximum(least / np.linalg.norm(lids, axis=-1), 1)[..., None]


def _turned(ball: Floats, eyes: Eyes, side: int, pitch: float, yaw: float) -> Floats:
    about = ball - eyes.in_head(np.zeros((2, 1, 3)))[side]
    return (about @ _rotation(pitch, -yaw if side else yaw).T - about).astype(np.float32)


def _rotation(pitch: float, yaw: float) -> Array:
    (down, out), (level, ahead) = np.sin(np.radians([pitch, yaw])), np.cos(np.radians([pitch, yaw]))
    about_z = np.array([[ahead, -out, 0], [out, ahead, 0], [0, 0, 1]])
    return about_z @ np.array([[1, 0, 0], [0, level, -down], [0, down, level]])


def _lashes(lashes: Floats, roots: Floats, moves: Floats) -> Floats:
    """Each strand goes with its root, and turns as the lid rolls over the ball."""
    strands, moves = lashes.reshape(-1, PER_STRAND, 3) - roots[:, None], moves[:, None]
    angle = -moves[..., 2] / 0.0125 * np.where(np.arange(len(roots)) % STRANDS < UPPER_STRANDS, 0.95, 0.4)[:, None]
    (_, y, z), cosine, sine = np.moveaxis(strands, -1, 0), np.cos(angle) - 1, np.sin(angle)
    turned = np.stack([0 * y, cosine * y - sine * z, sine * y + cosine * z], -1)
    return (moves + turned).reshape(-1, 3).astype(np.float32)


@functools.cache
def _moving_the_lids() -> frozenset[str]:
    margins = eye_loops().outside[:, :3]
    return frozenset(name for name, unit in load_units().items() if np.abs(unit[margins]).max() > _LEAST_MOVE)
