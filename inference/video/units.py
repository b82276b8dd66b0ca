"""Action units and the head's pose on every frame, from how the landmarks differ from the person's neutral face."""

import functools
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..expressions.names import ACTION_UNITS, MIXES
from ..expressions.units import load_units
from ..photo.fit import landmark_modes
from ..photo.fit_habits import circumstances, load_habits
from ..photo.fit_model import on_landmarks
from ..photo.geometry import Array, similarity
from ..template import load_template
from ..weights import weights_file
from .brows import WATCHED, brow_moves

if TYPE_CHECKING:
    from .clip import Track

RESPONSES_FILE = "video_units.npz"  # how the networks' landmarks answer each unit, and how they err together
_NOISE = np.array([0.001, 0.003, 0.001])  # metres of each landmark's own: across, in depth, and up
_FLOW_NOISE = 0.001
_SPARSE = 1.0  # the cost of a whole unit, in nats
_FRONTAL, _LEVEL = np.radians(12), np.radians(20)
_AT_REST = 0.04  # the share of the frames that the neutral face is averaged over
_SHUT = 0.46  # of its open height: the eye network may see that much of an eye that is shut
_COMMON = (1, 2, 4, 6, 12, 26, 43)
# Muscles that seldom pull together. A real face differs from the model in ways that such pairs would mimic.
_OPPOSED = {12: (15, 17, 18, 22, 23, 24, 28), 26: (17, 23, 24, 28), 10: (15, 17, 23, 24, 28), 20: (18, 22), 24: (22,)}
_OPPOSITION = 30.0  # nats for both in full
_MOUTH = ids.UPPER_LIP[-1] + ids.LOWER_LIP[-1][-2:0:-1]


@dataclass(frozen=True)
class Reading:
    units: Array  # (frames, len(ACTION_UNITS)) 0 to 1
    turns: Array  # (frames, 3) radians: yaw to the person's left, pitch up, and roll
    eyes: Array  # (frames, 2) the right and the left eye's aspect ratio
    mouth: Array  # (frames,) the same ratio between the lips
    blinks: Array  # (frames, 2) 0 to 1
    rest: Array  # (frames,) how far from neutral and frontal; the lowest is the neutral frame


def reading_of(track: "Track") -> Reading:
    faces, turns = upright(track.landmarks)
    eyes = np.stack([_aspect_ratio(faces[:, list(outline)]) for outline in ids.EYE_OUTLINES], 1)
    mouth = _aspect_ratio(faces[:, list(_MOUTH)])
    # At first nobody knows the person's own face, so whatever a difference of identity could explain is set aside.
    guess = _amounts(_of_landmarks(faces - _mean_face(), with_identity=True))
    # Low brows or thin lips may still just be the person's, so most units count only from the clip's usual face.
    activation = _amounts(_of_landmarks(faces - np.median(faces, 0), False)).sum(1)
    activation += 2.5 * guess[:, _numbers(12, 26)].sum(1)  # that guess sees under half of a smile or an open jaw
    opening = eyes / np.percentile(eyes, 70, axis=0)
    rest = (
        2 * activation
        + 20 * (np.abs(1 - opening.min(1)) - 0.05).clip(0)
        + 25 * (mouth - 0.02).clip(0)
        + 110 * (track.hidden - 0.03).clip(0)
    )
    rest += (np.abs(turns[:, 0]) / _FRONTAL) ** 2 + (np.abs(turns[:, 1:]).max(1) / _LEVEL) ** 2
    calm = np.argsort(rest, kind="stable")[: max(1, round(_AT_REST * len(rest)))]
    moves = brow_moves(track.brows, int(calm[0]))
    units = _amounts(_of_landmarks(faces - faces[calm].mean(0), False), _of_brows(moves - moves[calm].mean(0)))
    blinks = ((0.92 - opening) / (0.92 - _SHUT)).clip(0, 1)
    units[:, _numbers(5, 43)] = np.c_[((opening.mean(1) - 1.12) / 0.3).clip(0, 1), blinks.mean(1)]
    units[:, _numbers(7)] *= 1 - blinks.mean(1, keepdims=True)
    return Reading(units, turns, eyes, mouth, blinks, rest)


def onto_the_head(landmarks: Floats) -> tuple[Array, Array]:
    """The matrix and the shift that take (x, depth, -y) in pixels to the mean head."""
    return similarity(landmarks[_steady()][:, [0, 2, 1]] * [1, 1, -1], _mean_face()[_steady()])


def upright(landmarks: Floats) -> tuple[Array, Array]:
    """Each frame's landmarks on the mean head, in metres, less the error that its pose gives; and that pose."""
    faces, turns, bias = np.empty(landmarks.shape, np.float32), np.empty((len(landmarks), 3)), load_habits().bias
    for number, points in enumerate(landmarks):
        linear, shift = onto_the_head(points)
        left, back, _ = linear.T / np.linalg.norm(linear[0])
        turns[number] = np.arctan2(-back[0], back[1]), np.arcsin(-back[2]), np.arcsin(-left[2])
        error = bias @ (circumstances(turns[number, 0], -turns[number, 1]) - circumstances(0, 0))
        faces[number] = points[:, [0, 2, 1]] * [1, 1, -1] @ linear + shift - error
    return faces, turns


def _aspect_ratio(outlines: Array) -> Array:
    """For (frames, n, 3) loops that start at a corner: the mean height of their middle, over their width."""
    half = outlines.shape[1] // 2
    middle = np.arange(half // 2 - 1, half // 2 + 2)
    heights = np.abs(outlines[:, middle, 2] - outlines[:, -middle, 2]).mean(1)
    return heights / np.linalg.norm(outlines[:, 0] - outlines[:, half], axis=1)


def _of_landmarks(offsets: Array, with_identity: bool) -> tuple[Array, Array]:
    """The normal equations: each frame's pull on the units, and their matrix."""
    measure, gram = _landmark_model(with_identity)
    return offsets.reshape(len(offsets), -1) @ measure, gram


def _of_brows(moves: Array) -> tuple[Array, Array]:
    keys = load_units()
    units = np.stack([sum(share * keys[key] for key, share in MIXES[name].keys.items()) for name in ACTION_UNITS], -1)
    face = _mean_face()[WATCHED] - _mean_face()[WATCHED].mean(0)
    # What is left of the pose moves each point by its place on the head.
    drift = np.dstack([np.c_[0.02 * face, np.full(len(face), 0.01)][:, None] * axis[:, None] for axis in np.eye(2)])
    measure, gram = _weighed(on_landmarks(units)[WATCHED, ::2], drift, np.full((len(face), 2), _FLOW_NOISE))
    return moves.reshape(len(moves), -1) @ measure, gram


def _weighed(units: Array, nuisance: Array, noise: Array) -> tuple[Array, Array]:
    """For modes (points, axes, n): what takes measurements to a pull, and the matrix, with the nuisance set aside."""
    wanted, other = ((modes / noise[..., None]).reshape(noise.size, -1) for modes in (units, nuisance))
    own = wanted - other @ np.linalg.solve(other.T @ other + np.eye(other.shape[1]), other.T @ wanted)
    return own / noise.reshape(-1, 1), own.T @ wanted


def _amounts(*evidence: tuple[Array, Array]) -> Array:
    """Least squares from 0 to 1, by coordinate descent on all frames at once."""
    pull, gram = (np.sum(terms, 0) for terms in zip(*evidence))
    gram, amounts = gram + 2 * np.eye(len(gram)), np.zeros_like(pull)
    for unit, others in _OPPOSED.items():
        gram[_numbers(unit), _numbers(*others)] += _OPPOSITION
        gram[_numbers(*others), _numbers(unit)] += _OPPOSITION
    for free in _numbers(*_COMMON), range(len(gram)):  # the others explain what the common ones leave
        # The stronger the expression, the more the model misses, and the more evidence a rare unit needs.
        cost = np.repeat(_SPARSE * (1 + 2 * amounts.sum(1, keepdims=True)), len(gram), axis=1)
        cost[:, _numbers(*_COMMON)] = _SPARSE
        for _, k in itertools.product(range(50), free):
            amounts[:, k] = (amounts[:, k] + (pull[:, k] - cost[:, k] - amounts @ gram[k]) / gram[k, k]).clip(0, 1)
    return amounts


def _numbers(*units: int) -> list[int]:
    return [ACTION_UNITS.index(f"au{unit}") for unit in units]


@functools.cache
def _landmark_model(with_identity: bool) -> tuple[Array, Array]:
    with np.load(weights_file(RESPONSES_FILE)) as stored:
        units, errors = (stored[name].astype(np.float32) for name in ("units", "errors"))
    face = _mean_face() - _mean_face().mean(0)
    noise = np.tile(_NOISE, (len(face), 1))
    noise[list(ids.OUTLINE)] *= 2.5  # it slides as the head turns
    noise[np.r_[np.ravel(ids.EYE_OUTLINES), np.ravel(ids.UPPER_LIP[::3]), np.ravel(ids.LOWER_LIP[::3])]] /= 2
    rigid = [face, *(np.cross(axis, face) for axis in np.eye(3)), *(0.1 * axis + 0 * face for axis in np.eye(3))]
    nuisance = [0.1 * np.stack(rigid, -1), errors, *[load_habits().shared[2], landmark_modes()[0]] * with_identity]
    return _weighed(units, np.dstack(nuisance), noise)


@functools.cache
def _mean_face() -> Array:
    """As the networks see it from the front."""
    return on_landmarks(load_template().mean) + load_habits().bias @ circumstances(0, 0)


@functools.cache
def _steady() -> np.ndarray:
    """The third of the landmarks that expressions move least."""
    moves = on_landmarks(np.stack(list(load_units().values()), -1))
    return np.argsort(np.linalg.norm(moves, axis=1).max(1), kind="stable")[: len(moves) // 3]
