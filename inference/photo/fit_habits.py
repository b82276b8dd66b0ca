"""How the landmark networks err and how people smile, as measured by training/photo/fit_habits.py.

Their errors go together: they pull a face towards their own mean, and guess what is turned away. A fit that took
468 landmarks for as many measurements would copy those errors into the shape.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ..weights import weights_file
from .geometry import Array

HABITS_FILE = "photo_fit.npz"
YAWS = np.radians([-50.0, -25.0, 0.0, 25.0, 50.0])


@dataclass(frozen=True)
class Habits:
    """Metres, in the head's axes except for `scatter`."""

    bias: Array  # (468, 3, circumstances) the mean error
    shared: Array  # (yaws, 468, 3, modes) errors that go together, for standard normal coefficients
    scatter: Array  # (yaws, 468, 3) each landmark's own, along the camera's axes
    smiles: Array  # (N, 3, 2) what a real smile does to the cage, with the lips parted and closed
    smiles_seen: Array  # (468, 3, 2) and to the networks' landmarks


@functools.cache
def load_habits() -> Habits:
    with np.load(weights_file(HABITS_FILE)) as stored:
        return Habits(**{name: rows.astype(np.float32) for name, rows in stored.items()})


def yaw_weights(yaw: float) -> Array:
    return np.array([np.interp(yaw, YAWS, hat) for hat in np.eye(len(YAWS))])


def circumstances(yaw: float, pitch: float) -> Array:
    return np.r_[yaw_weights(yaw), pitch]


def shared_errors(habits: Habits, yaw: float) -> Array:
    """(468, 3, 2 * modes) those of the two nearest yaws, each in its share."""
    weights = yaw_weights(yaw)
    low = min(int(np.flatnonzero(weights)[0]), len(YAWS) - 2)
    return np.concatenate([habits.shared[k] * np.float32(weights[k] ** 0.5) for k in (low, low + 1)], -1)
