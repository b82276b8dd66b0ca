"""What joins the lids to the ball: the tear meniscus, the lids' soft shadow, and the caruncle.

The shadow is a film over the rim of the ball that belongs to the lids, so it stays when the eye turns.
"""

import functools

import numpy as np

from ..asset import Floats, Topology
from .lids import OUTER_CORNER, Eyes
from .loops import EYE_COLUMNS
from .meshing import Array, flipped, grid, joined, lengths, loop_spline, scaled, smoothstep, uv_grid

FILM_V = np.array([0.02, 0.06, 0.1, 0.14, 0.25, 0.36, 0.47])  # of its rows, from the lid onto the ball
CARUNCLE_V = (0.54, 0.98)  # from the lower lid to the upper; U runs from the corner to the ball
PLICA_U = 0.8  # the crest of the fold between caruncle and ball

_PLACES = np.arange(2 * EYE_COLUMNS) / 2
# For each row of the film on the ball: millimetres from the lid, share of the shadow's reach, and height.
_FROM_LID = np.array([0.06, 0.2, 0.45, 0.45, 0.45, 0.45])[:, None]
_INTO_SHADOW = np.array([0.0, 0.0, 0.0, 0.33, 0.66, 1.0])[:, None]
_HEIGHT = np.array([0.27, 0.13, 0.07, 0.07, 0.07, 0.07])[:, None]
_ALONG, _ACROSS = np.linspace(0, 1, 13), np.linspace(0, 1, 7)[:, None]  # the caruncle's grid
_TUCK = 0.7  # how far its edges reach in behind the lids


def fit_tear_lines(eyes: Eyes) -> Floats:
    margin = _spline() @ eyes.lids[:, 0]
    pieces = *_film(eyes, margin), _caruncle(eyes, margin)
    return eyes.in_head(np.concatenate([piece.reshape(2, -1, 3) for piece in pieces], axis=1)).reshape(-1, 3)


@functools.cache
def tear_line_topology() -> Topology:
    film = grid(uv_grid(np.linspace(0, 1, len(_PLACES) + 1), FILM_V), wrap=True, flip=True)
    left = joined([film, grid(uv_grid(0.02 + 0.96 * _ALONG, np.linspace(*CARUNCLE_V, len(_ACROSS))))])
    return joined([left, flipped(left)])


def _film(eyes: Eyes, margin: Array) -> tuple[Array, Array]:
    """Its row on the lid, (2, places, 3), and its rows on the ball, (2, rows, places, 3)."""
    contact = _spline() @ eyes.contact
    wall: Array = margin - contact
    weights, offsets, into_lid = _film_form()
    on_ball = (weights @ eyes.contact).reshape(2, *offsets.shape) + offsets
    return contact + scaled(wall, 0.55 / lengths(wall)) + into_lid, eyes.ball.lifted(on_ball, _HEIGHT)


def _caruncle(eyes: Eyes, margin: Array) -> Array:
    """(2, across, along, 3): the floor of the inner corner, tucked behind both lids and into the ball."""
    lids = np.empty((2, 2, len(_ALONG)), complex)  # Y and Z in one number halve the interpolations
    patch = np.empty((2, len(_ACROSS), len(_ALONG), 3))
    edges = margin[..., 1] + 1j * margin[..., 2]
    crescent, depth, tuck, onto_ball, relief = _caruncle_form()
    for eye in (0, 1):
        corner = margin[eye, -1, 0] - _TUCK
        x = corner + _ALONG * max(4.4, -0.8 * eyes.ball.radius - corner)
        patch[eye, ..., 0] = x + crescent
        for lid, places in enumerate((slice(None, -2 * OUTER_CORNER, -1), slice(2 * OUTER_CORNER))):
            lids[lid, eye] = np.interp(x, margin[eye, places, 0], edges[eye, places])
    between = lids[0, :, None] + _ACROSS * (lids[1] - lids[0])[:, None]
    floor, patch[..., 2] = between.real + depth, between.imag + tuck
    patch[..., 1] = floor + onto_ball * (eyes.ball.front(patch[..., -1:, 0], patch[..., 2]) - floor) - relief
    return patch


@functools.cache
def _film_form() -> tuple[Array, Array, Array]:
    """Weights of the contact loop and offsets that give the rows on the ball; the offset that buries the lid's row."""
    own = _spline()
    opposite = np.roll(own[::-1], -1, axis=0)  # column c faces column 27 - c
    to_middle = 0.35 * (own + opposite) + 0.3 * loop_spline((6, 21), EYE_COLUMNS).mean(axis=0) - own
    # The upper lid, with its lashes, shades far more of the ball than the lower.
    reach = np.interp(_PLACES, (0, 4, 11, 14, 17, 24, 28), (0.9, 0.9, 0.9, 0.9, 0.35, 0.35, 0.9))[:, None]
    weights = own + _INTO_SHADOW[..., None] * reach * to_middle
    turn = np.radians(np.interp(_PLACES, (-0.5, 3, 10, 13.5, 16, 24, 27.5), (0, -65, -115, -180, -245, -290, -360)))
    inward = np.stack([np.cos(turn), 0 * turn, np.sin(turn)], axis=-1)
    return weights.reshape(-1, EYE_COLUMNS), _FROM_LID[..., None] * inward, -0.08 * inward


@functools.cache
def _caruncle_form() -> tuple[Array, ...]:
    """Over its grid: its edge's curve about the iris, its depth, its tuck, how it follows the ball, its relief."""
    middle = 1 - (2 * _ACROSS - 1) ** 2
    mound = 0.9 * np.exp(-(((_ALONG - 0.42) / 0.22) ** 2)) * middle
    plica = np.interp(_ALONG, (0.3, 0.67, PLICA_U, 1.0), (0.0, -0.2, 0.25, -0.05))
    depth, tuck = 0.65 + 1.5 * _ALONG, _TUCK * (2 * _ACROSS - 1)
    return (0.5 - 1.2 * middle) * _ALONG, depth, tuck, smoothstep(_ALONG, 0.25, 0.95), mound + plica


@functools.cache
def _spline() -> Array:
    return loop_spline(_PLACES, EYE_COLUMNS)
