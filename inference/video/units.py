"""Action units and the head's pose on every frame, from how the landmarks differ from the person's neutral face."""

import functools
from dataclasses import dataclass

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

_NOISE = np.array([0.001, 0.004, 0.001])  # metres: across, in depth, and up
_SHARED_NOISE = 3.0  # neighbours err together, so a landmark tells less than its own noise says
_SPARSE = 2.0  # the cost of a whole unit, in nats
_FRONTAL, _LEVEL = np.radians(12), np.radians(20)
_AT_REST = 0.04  # the share of the frames that the neutral face is averaged over
_SHUT = 0.3  # of its open height, the least at which the eye network sees an eye
_MOUTH = ids.UPPER_LIP[-1] + ids.LOWER_LIP[-1][-2:0:-1]


@dataclass(frozen=True)
class Reading:
    units: Array  # (frames, len(ACTION_UNITS)) 0 to 1
    turns: Array  # (frames, 3) radians: yaw to the person's left, pitch up, and roll
    eyes: Array  # (frames, 2) the right and the left eye's aspect ratio
    mouth: Array  # (frames,) the same ratio between the lips
    blinks: Array  # (frames, 2) 0 to 1
    rest: Array  # (frames,) how far from neutral and frontal; the lowest is the neutral frame


def reading_of(landmarks: Floats) -> Reading:
    """From landmarks (frames, 468, 3) in pixels."""
    faces, turns = _upright(landmarks)
    eyes = np.stack([_aspect_ratio(faces[:, list(outline)]) for outline in ids.EYE_OUTLINES], 1)
    mouth = _aspect_ratio(faces[:, list(_MOUTH)])
    # At first nobody knows the person's own face, so whatever a difference of identity could explain is set aside.
    guess = _amounts(faces - _mean_face(), with_identity=True)
    open_eyes = np.percentile(eyes.mean(1), 70)
    rest = guess.sum(1) / max(float(guess.sum(1).std()), 0.1) + 8 * np.abs(1 - eyes.min(1) / open_eyes) + 25 * mouth
    rest += (np.abs(turns[:, 0]) / _FRONTAL) ** 2 + (np.abs(turns[:, 1:]).max(1) / _LEVEL) ** 2
    calm = np.argsort(rest, kind="stable")[: max(1, round(_AT_REST * len(rest)))]
    units = _amounts(faces - faces[calm].mean(0), with_identity=False)
    blinks = ((0.92 - eyes / eyes[calm].mean(0)) / (0.92 - _SHUT)).clip(0, 1)
    squint = units[:, ACTION_UNITS.index("au7")]
    units[:, ACTION_UNITS.index("au43")], units[:, ACTION_UNITS.index("au7")] = (
        blinks.mean(1),
        squint * (1 - blinks.mean(1)),
    )
    return Reading(units, turns, eyes, mouth, blinks, rest)


def _upright(landmarks: Floats) -> tuple[Array, Array]:
    """Each frame's landmarks on the mean head, in metres, less the error that its pose gives; and that pose."""
    faces, turns, bias = np.empty(landmarks.shape, np.float32), np.empty((len(landmarks), 3)), load_habits().bias
    for number, points in enumerate(landmarks[..., [0, 2, 1]] * [1, 1, -1]):
        linear, shift = similarity(points[_steady()], _mean_face()[_steady()])
        left, back, _ = linear.T / np.linalg.norm(linear[0])
        turns[number] = np.arctan2(-back[0], back[1]), np.arcsin(-back[2]), np.arcsin(-left[2])
        error = bias @ (circumstances(turns[number, 0], -turns[number, 1]) - circumstances(0, 0))
        faces[number] = points @ linear + shift - error
    return faces, turns


def _aspect_ratio(outlines: Array) -> Array:
    """For (frames, n, 3) loops that start at a corner: the mean height of their middle, over their width."""
    half = outlines.shape[1] // 2
    middle = np.arange(half // 2 - 1, half // 2 + 2)
    heights = np.abs(outlines[:, middle, 2] - outlines[:, -middle, 2]).mean(1)
    return heights / np.linalg.norm(outlines[:, 0] - outlines[:, half], axis=1)


def _amounts(offsets: Array, with_identity: bool) -> Array:
    """Least squares from 0 to 1, by coordinate descent on all frames at once."""
    measure, gram = _solver(with_identity)
    pull, amounts = offsets.reshape(len(offsets), -1) @ measure - _SPARSE, np.zeros((len(offsets), len(gram)))
    for _ in range(80):
        for k, row in enumerate(gram):
            amounts[:, k] = (amounts[:, k] + (pull[:, k] - amounts @ row) / row[k]).clip(0, 1)
    return amounts


@functools.cache
def _solver(with_identity: bool) -> tuple[Array, Array]:
    keys, face = load_units(), _mean_face() - _mean_face().mean(0)
    units = np.stack([sum(share * keys[key] for key, share in MIXES[name].keys.items()) for name in ACTION_UNITS], -1)
    noise = np.tile(_SHARED_NOISE * _NOISE, (len(face), 1))
    noise[list(ids.OUTLINE)] *= 2.5  # it slides as the head turns
    noise[np.r_[np.ravel(ids.EYE_OUTLINES), np.ravel(ids.UPPER_LIP[::3]), np.ravel(ids.LOWER_LIP[::3])]] /= 2
    rigid = [face, *(np.cross(axis, face) for axis in np.eye(3)), *(0.1 * axis + 0 * face for axis in np.eye(3))]
    nuisance = [0.1 * np.stack(rigid, -1), load_habits().shared[2] * (1.0 if with_identity else 0.5)]
    whitened = [
        (modes / noise[..., None]).reshape(noise.size, -1)
        for modes in (on_landmarks(units), np.concatenate(nuisance + [landmark_modes()[0]] * with_identity, -1))
    ]
    wanted, other = whitened
    own = wanted - other @ np.linalg.solve(other.T @ other + np.eye(other.shape[1]), other.T @ wanted)
    return own / noise.reshape(-1, 1), own.T @ wanted + 2 * np.eye(len(ACTION_UNITS))


@functools.cache
def _mean_face() -> Array:
    """As the networks see it from the front."""
    return on_landmarks(load_template().mean) + load_habits().bias @ circumstances(0, 0)


@functools.cache
def _steady() -> np.ndarray:
    """The third of the landmarks that expressions move least."""
    moves = on_landmarks(np.stack(list(load_units().values()), -1))
    return np.argsort(np.linalg.norm(moves, axis=1).max(1), kind="stable")[: len(moves) // 3]
