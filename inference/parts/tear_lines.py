"""What joins the lids to the ball: the tear meniscus, the lids' soft shadow, and the caruncle.

The shadow is a film over the rim of the ball that belongs to the lids, so it stays when the eye turns.
"""

import functools

import numpy as np

from ..asset import Floats, Topology
from .lids import OUTER_CORNER, Eyes
from .loops import EYE_COLUMNS
from .meshing import Array, flipped, grid, joined, lengths, loop_spline, smoothstep, uv_grid

FILM_V = np.array([0.02, 0.06, 0.1, 0.14, 0.25, 0.36, 0.47])  # of its rows, from the lid onto the ball
CARUNCLE_V = (0.54, 0.98)  # from the lower lid to the upper; U runs from the corner to the ball
PLICA_U = 0.8  # the crest of the fold between caruncle and ball

_PLACES = np.arange(2 * EYE_COLUMNS) / 2
# For each row of the film that lies on the ball: millimetres from the lid, share of the shadow's reach, height.
_FROM_LID, _INTO_SHADOW, _HEIGHT = np.array(
    [[0.06, 0.2, 0.45, 0.45, 0.45, 0.45], [0.0, 0.0, 0.0, 0.33, 0.66, 1.0], [0.27, 0.13, 0.07, 0.07, 0.07, 0.07]]
)[..., None]
_ALONG, _ACROSS = np.linspace(0, 1, 13), np.linspace(0, 1, 7)[:, None]


def fit_tear_lines(eyes: Eyes) -> Floats:
    spline = _spline()
    margin, contact = spline @ eyes.lids[:, 0], spline @ eyes.contact
    pieces = _film(eyes, margin, contact), _caruncle(eyes, margin)
    return eyes.in_head(np.concatenate([piece.reshape(2, -1, 3) for piece in pieces], axis=1)).reshape(-1, 3)


@functools.cache
def tear_line_topology() -> Topology:
    film = grid(uv_grid(np.linspace(0, 1, len(_PLACES) + 1), FILM_V), wrap=True, flip=True)
    left = joined([film, grid(uv_grid(0.02 + 0.96 * _ALONG, np.linspace(*CARUNCLE_V, len(_ACROSS))))])
    return joined([left, flipped(left)])


def _film(eyes: Eyes, margin: Array, contact: Array) -> Array:
    """(2, rows, places, 3)"""
    rim = contact * (1, 0, 1)
    inward = _toward_middle() @ rim
    across = inward * (0.15, 0, 1)
    across /= lengths(across)[..., None] + 1e-6
    steps = across[:, None] * _FROM_LID[..., None] + (inward * _shadow_reach())[:, None] * _INTO_SHADOW[..., None]
    directions, reach = eyes.ball.surface(contact[:, None] + steps)
    wall = margin - contact
    on_lid = contact + wall * (0.55 / lengths(wall))[..., None] - 0.08 * across
    return np.concatenate([on_lid[:, None], directions * (reach + _HEIGHT)[..., None]], axis=1)


def _caruncle(eyes: Eyes, margin: Array) -> Array:
    """(2, across, along, 3): the floor of the inner corner, tucked behind both lids and into the ball."""
    patch = np.empty((2, len(_ACROSS), len(_ALONG), 3))
    lids = np.empty((2, 2, 2, 1, len(_ALONG)))  # lid, Y or Z, eye
    corner = margin[:, -1, None, :1] - 0.6
    end = np.maximum(corner + 4.4, -0.77 * eyes.ball.radius)
    patch[..., 0] = x = corner + _ALONG * (end - corner)
    for eye in (0, 1):
        for lid, edge in enumerate((margin[eye, : -2 * OUTER_CORNER : -1], margin[eye, : 2 * OUTER_CORNER])):
            for axis in (0, 1):
                lids[lid, axis, eye] = np.interp(x[eye], edge[:, 0], edge[:, axis + 1])
    lids[:, 1] += np.array([-0.6, 0.6])[:, None, None, None]
    lid_y, patch[..., 2] = lids[0] + _ACROSS * (lids[1] - lids[0])
    crescent, onto_ball, relief = _caruncle_form()
    patch[..., 0] += crescent
    floor = lid_y + 1.15
    patch[..., 1] = floor + onto_ball * (eyes.ball.front(patch[..., 0], patch[..., 2]) - floor) - relief
    return patch


@functools.cache
def _caruncle_form() -> tuple[Array, Array, Array]:
    """Over the patch: its edge's curve about the iris, how closely it follows the ball, and its relief."""
    middle = 1 - (2 * _ACROSS - 1) ** 2
    mound = 0.85 * np.exp(-(((_ALONG - 0.4) / 0.22) ** 2)) * middle
    plica = np.interp(_ALONG, (0.62, PLICA_U, 0.92, 1.0), (0.0, 0.35, 0.22, -0.1))
    return -0.7 * middle * _ALONG, smoothstep(_ALONG, 0.35, 0.85), mound + plica


@functools.cache
def _spline() -> Array:
    return loop_spline(_PLACES, EYE_COLUMNS)


@functools.cache
def _toward_middle() -> Array:
    """The matrix that gives each place's way to the line midway between the lids, a little in from the corners."""
    own = np.eye(len(_PLACES))
    opposite = np.roll(own[::-1], -1, axis=0)  # column c faces column 27 - c
    return 0.65 * (own + opposite) / 2 + 0.35 * own[[12, 42]].mean(axis=0) - own


@functools.cache
def _shadow_reach() -> Array:
    """(places, 3) shares of that way: the upper lid, with its lashes, shades far more than the lower."""
    upward = np.interp(_PLACES, (0, 4, 10, 16, 24, 28), (0.6, 0.85, 0.85, 0.35, 0.35, 0.6))
    return np.stack([np.ones_like(upward), np.zeros_like(upward), upward], axis=-1)
