"""Closes the lips, sets the bite behind them, and lines the mouth around it. Millimetres."""

import functools
from collections.abc import Mapping

import numpy as np

from ..asset import Floats, Ints, Part
from ..template import load_template
from .gums import gums
from .loops import LIP_CORNER, mouth_loops
from .meshing import MM, Array, clamp, put, smoothstep
from .teeth import LOWER, UPPER, teeth
from .tongue import tongue

_EDGE_BELOW_LIPS = 1.5  # the upper incisors reach this far below the line between the lips
_LIP_FOLLOW = np.array([1.0, 0.9, 0.75, 0.6, 0.45, 0.3, 0.18, 0.08])[:, None]  # of the move that closes them
# Subdivision rounds each lip off, so their cages cross: a little where they meet, and more behind that.
_LIP_PRESS, _LIP_OVERLAP = 0.3, 0.85
_LIP_FLESH = np.array([3.0, 3.6, 4.0, 4.4, 4.8, 5.0, 5.0, 5.0])  # each row's least distance ahead of the teeth
_FLESH = 5.0  # and that of the skin around the lips
_CHEEK_FLESH = 7.0

# What the teeth and gums stay behind: its Y across the mouth, plus its Y up the mouth.
_FRONT_X = np.array([(0, 5, 10, 15, 20, 24, 28, 32, 36, 39), (-1.4, -1.0, 0.4, 2.9, 6.6, 11, 17, 25, 37, 50)])
_FRONT_Z = np.array([(-30, -17, -13, -3, 0, 13, 17, 30), (16, 2.5, 1.5, 0.5, 0, 0, 1.2, 16)])
# The lining's rows: the share of the way from the lips to its full outline, and from the front to the throat.
_LINING_SPREAD = np.array([0.0, 0.04, 0.18, 0.42, 0.66, 0.88, 1.0, 1.02, 1.02, 1.0, 0.85, 0.4])[:, None]
_LINING_DEPTH = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.02, 0.2, 0.55, 0.9, 1.0, 1.03])[:, None]
_LINING_SIZE = (39.0, 18.0)  # half its width and height
_MOST_SLIDE = 0.25  # beyond this the whole bite moves back
_SLIDE_FROM = 4.0  # skin this far below the bite belongs to the lower jaw
_THROAT = 66.0


@functools.cache
def mouth_parts() -> Mapping[str, Part]:
    """In millimetres, in the bite's own space."""
    return {
        "teeth_upper": teeth(UPPER),
        "teeth_lower": teeth(LOWER),
        "gums_upper": gums(UPPER),
        "gums_lower": gums(LOWER),
        "tongue": tongue(),
    }


def fit_mouth(skin: Floats) -> dict[str, Floats]:
    """The mouth's parts in metres. Conforms the lips and the lining of `skin`, (N, 3) metres, in place."""
    loops = mouth_loops()
    lips = skin.take(loops.outside, axis=0).astype(float) / MM
    close_lips(lips)
    put(skin, loops.outside, lips * MM)
    bite = _place_bite(skin, lips[0])
    put(skin, loops.inside, lining(lips[0], bite) * MM)
    to_head = (bite * MM).astype(np.float32)
    return {name: terms @ to_head for name, terms in _part_terms().items()}


def close_lips(lips: Array, press: float = _LIP_PRESS) -> None:
    """Their rows (rows, columns, 3), in place."""
    line = lips[0]
    upper, lower = np.concatenate([line[-LIP_CORNER:], line[: LIP_CORNER + 1]]), line[LIP_CORNER : 1 - LIP_CORNER][::-1]
    gap = np.interp(line[:, 0], upper[:, 0], upper[:, 2]) - np.interp(line[:, 0], lower[:, 0], lower[:, 2])
    lips[..., 2] -= _LIP_FOLLOW * ((gap + press) * _lip_side() / 2)


def bite_of(skin: Floats) -> Array:
    """Of a skin that has been fitted."""
    return _place_bite(skin, skin[mouth_loops().outside[0]].astype(float) / MM)


def keep_ahead(posed: Floats, rest: Floats, bite: Array) -> None:
    """Brings what has moved of the skin, (N, 3) metres, forward in place until it clears the teeth and their lining."""
    near, flesh = _near_the_bite()

    def room(skin: Floats) -> Array:
        x, y, z = ((skin[near] / MM - bite[3]) / bite[0, 0]).T
        return (_front(x, z) + _terms(np.c_[x, _front(x, z), z])[:, 4] * bite[4, 1] - y) * bite[0, 0]

    # Beside the bite there is nothing to clear.
    x, _, z = np.abs((posed[near] / MM - bite[3]) / bite[0, 0]).T
    facing = smoothstep(x, 43, 37) * smoothstep(z, 26, 20)
    posed[near, 1] -= np.maximum(np.minimum(flesh, room(rest)) - room(posed), 0) * facing * MM


@functools.cache
def lining_shares() -> tuple[Array, Array]:
    """(rows, columns, 1) each: how far the lining goes with the lips, and how far it belongs to the lower jaw."""
    lower = smoothstep(_lining_outline()[:, 2], 0.8 * _LINING_SIZE[1], -0.8 * _LINING_SIZE[1])
    with_lips = (1 - np.maximum.accumulate(np.minimum(_LINING_SPREAD, 1)))[..., None]
    return with_lips, np.broadcast_to(lower[:, None], (len(_LINING_SPREAD), len(lower), 1))


@functools.cache
def _near_the_bite() -> tuple[Ints, Array]:
    """The outer skin that an expression may bring over the teeth, and the least flesh that it keeps."""
    loops, mean = mouth_loops(), load_template().mean / MM
    x, y, z = np.abs(mean - mean[loops.outside[0, 0]]).T
    flesh = np.full(len(mean), 3.6)
    flesh[loops.outside] = 0.72 * _LIP_FLESH[:, None]
    near = np.flatnonzero(~np.isin(np.arange(len(mean)), loops.inside) & (x < 50) & (y < 45) & (z < 30))
    return near.astype(np.int32), flesh[near]


def _place_bite(skin: Floats, lip_line: Array) -> Array:
    """The (5, 3) matrix that takes `_terms` of the bite's space into the head, as far forward as the flesh allows.

    Its last row slides what lies below the bite back with a receding lower jaw.
    """
    guards, flesh, cheeks, under_jaw, jaw_line = _guards()
    left, right, near_left, near_right = lip_line.take((LIP_CORNER, -LIP_CORNER, 3, -3), axis=0).tolist()
    x = (left[0] + right[0] + near_left[0] + near_right[0]) / 4
    z = (near_left[2] + near_right[2]) / 2 - _EDGE_BELOW_LIPS
    depth = z - float(skin[:, 2].take(under_jaw).max()) / MM - _FLESH
    room = float(np.abs(skin[:, 0].take(cheeks) / MM - x).min()) - _CHEEK_FLESH
    scale = min(max(1 + 0.35 * ((left[0] - right[0]) / 52 - 1), 0.94), 1.06)
    scale = min(scale, room / _LINING_SIZE[0], depth / _LINING_SIZE[1])
    # A jaw that tapers cuts across the lining's lower corners.
    beside, under = ((np.abs(skin.take(jaw_line, axis=0)[:, ::2] / MM - (x, z)) - _FLESH) / _LINING_SIZE).T
    scale = min(scale, float(np.maximum(beside, under).min()))

    face = skin.take(guards, axis=0).T.astype(float, order="C") / MM
    below = (z - face[2]) / scale
    needed = face[1] - _front((face[0] - x) / scale, -below) * scale + flesh
    y = float(needed[below < _SLIDE_FROM].max())
    slide = min(float(((needed - y) / np.maximum(below, _SLIDE_FROM)).max()), _MOST_SLIDE)
    y = float((needed - slide * np.maximum(below, 0)).max())
    return np.array([(scale, 0, 0), (0, scale, 0), (0, 0, scale), (x, y, z), (0, slide, 0)])


def lining(lip_line: Array, bite: Array) -> Array:
    """(rows, columns, 3) in the head: the back of the lips, the cheeks, and on to the throat."""
    start = (lip_line - bite[3]) / bite[0, 0]
    rows = start + _LINING_SPREAD[..., None] * (_lining_outline() - start)
    rows[0, :, 2] -= _LIP_OVERLAP * _lip_side()
    rows[-2:] = _lining_outline() * _LINING_SPREAD[-2:, None]
    front = _front(rows[..., 0], rows[..., 2]) - 0.9
    rows[..., 1] = front + _LINING_DEPTH * (_THROAT - front)
    rows[0, :, 1] = (start[:, 1] + front[0]) / 2
    return _terms(rows) @ bite


def _front(x: Array, z: Array) -> Array:
    return np.interp(np.abs(x), _FRONT_X[0], _FRONT_X[1]) + np.interp(z, _FRONT_Z[0], _FRONT_Z[1])


def _terms(points: Array) -> Array:
    """(..., 5): X, Y, Z, 1, and the depth below the bite, which fades out toward the molars."""
    terms = np.ones((*points.shape[:-1], 5), points.dtype)
    terms[..., :3] = points
    terms[..., 4] = np.maximum(-points[..., 2], 0) * clamp((70 - points[..., 1]) / 45, 0.0, 1.0)
    return terms


@functools.cache
def _part_terms() -> Mapping[str, Array]:
    return {name: _terms(part.vertices) for name, part in mouth_parts().items()}


@functools.cache
def _lip_side() -> Array:
    """For each column, 1 on the upper lip, -1 on the lower, and less toward the corners."""
    count = mouth_loops().outside.shape[1]
    column = np.arange(count)
    return clamp((LIP_CORNER - np.minimum(column, count - column)) / 1.5, -1.0, 1.0)


@functools.cache
def _lining_outline() -> Array:
    """(columns, 3) a rounded rectangle around the gums, seen from the front."""
    count = mouth_loops().outside.shape[1]
    column = np.arange(count)
    stops = (0, 7, LIP_CORNER, 16, count / 2)
    turn = np.radians(np.interp(np.minimum(column, count - column), stops, (0, 42, 90, 138, 180)))
    x, z = np.sin(turn) * np.where(column > count / 2, -1, 1), np.cos(turn)
    reach = (x**8 + z**8) ** (1 / 8)
    return np.stack([x / reach * _LINING_SIZE[0], 0 * x, z / reach * _LINING_SIZE[1]], axis=-1)


@functools.cache
def _guards() -> tuple[Ints, Array, Ints, Ints, Ints]:
    """The skin's vertices in front of the bite, the flesh that each needs, and those beside and below the bite."""
    loops, mean = mouth_loops(), load_template().mean / MM
    x, y, z = np.abs(mean - mean[loops.outside[0, 0]]).T
    outer = ~np.isin(np.arange(len(mean)), loops.inside)
    flesh = np.full(len(mean), _FLESH)
    flesh[loops.outside] = _LIP_FLESH[:, None]
    guards = np.flatnonzero(outer & (x < 33) & (y < 40) & (z < 22)).astype(np.int32)
    cheeks = np.flatnonzero(outer & (x > 30) & (y > 42) & (y < 75) & (z < 18)).astype(np.int32)
    lower = mean[:, 2] < mean[loops.outside[0, 0], 2]
    under_jaw = np.flatnonzero(outer & lower & (x < 30) & (y > 35) & (y < 80) & (z < 70)).astype(np.int32)
    jaw_line = np.flatnonzero(outer & lower & (x > 25) & (y > 42) & (y < 75) & (z < 45)).astype(np.int32)
    return guards, flesh[guards], cheeks, under_jaw, jaw_line
