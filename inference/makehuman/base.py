"""MakeHuman's whole base mesh, with one of our heads in place of its own. Metres, in our axes."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats, Geometry, Ints
from ..parts.meshing import smoothstep
from ..rig import BALLS, ball_centre
from ..template import load_template
from ..weights import weights_file

FILE = "makehuman.npz"
TO_OUR_AXES = 0.1 * np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # from decimetres, Y up, facing +Z
_NEIGHBOURS, _REACH = 8, 0.12


@dataclass(frozen=True)
class Base:
    uv: Floats  # (F, 4, 2) the corners of our faces in its layout
    rest: Floats  # (V, 3) with the origin where a head has it
    eyes: Ints  # (2, n) the helpers and joints of the left and the right ball
    neck: Ints  # our numbers of the vertices along the cut
    body: Ints  # the vertices that are skin, and not helpers


@functools.cache
def load_base() -> Base:
    with np.load(weights_file(FILE)) as stored:
        arrays = dict(stored)
    arrays["rest"] -= arrays["rest"][load_template().base_index[arrays["neck"]]].mean(0)
    return Base(**arrays)


def base_vertices(shape: Geometry) -> Floats:
    """(V, 3). Shoulders and helpers go with the skin that is nearest to them."""
    base = load_base()
    vertices = base.rest + spread(shape.skin - base.rest[load_template().base_index])
    for own, ball in zip(base.eyes, BALLS.values(), strict=True):
        rest, points = base.rest[own], shape.parts[ball]
        vertices[own] = ball_centre(points) + (rest - rest.mean(0)) * np.ptp(points[:, 0]) / np.ptp(rest[:, 0])
    return vertices


def spread(offsets: Floats) -> Floats:
    """(V, 3) from offsets (N, 3) of our vertices."""
    others, nearest, weights = _followers()
    whole = np.zeros_like(load_base().rest)
    whole[others], whole[load_template().base_index] = (weights[:, None] @ offsets[nearest])[:, 0], offsets
    return whole


@functools.cache
def _followers() -> tuple[Ints, Ints, Floats]:
    rest, head = load_base().rest, load_template().base_index
    others = np.setdiff1d(np.flatnonzero(rest[:, 2] > -_REACH), head)
    distance, nearest = cv2.batchDistance(rest[others], rest[head], cv2.CV_32F, K=_NEIGHBOURS)
    weights = 1 / (distance + 1e-4) ** 2
    weights *= smoothstep(distance[:, :1], _REACH, 0.04) / weights.sum(1, keepdims=True)
    return others, np.asarray(nearest), weights.astype(np.float32)
