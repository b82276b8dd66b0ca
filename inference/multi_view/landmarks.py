"""The 68 landmarks of a head, its alignment to the mean face, and which of them a picture shows."""

import numpy as np

from ..asset import Floats
from ..landmark_ids import IBUG_68
from ..photo.fit_model import on_landmarks
from ..photo.geometry import Array, similarity
from ..template import load_template

_SLACK = 0.004  # metres behind the nearest surface, as in the crease between the lips


def landmarks_68(skin: Floats) -> Array:
    """(68, 3) on the subdivided surface of this cage. Those of the jaw stay on the skin, whatever the view."""
    return on_landmarks(skin)[list(IBUG_68)].astype(float)


def alignment(neutral: Floats) -> Array:
    """The (4, 4) turn, scale and shift that take this head's landmarks nearest to the mean face's."""
    linear, shift = similarity(landmarks_68(neutral), landmarks_68(load_template().mean))
    return np.r_[np.c_[linear.T, shift], [[0, 0, 0, 1]]]


def are_visible(projected: Array, depth: Floats) -> np.ndarray:
    """For pixels and depth (n, 3), in a depth image that is 0 where it shows nothing."""
    corner = np.floor(projected[:, :2] - 0.5).astype(int)
    around = (corner[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]).clip(0, len(depth) - 1)
    seen = depth[around[..., 1], around[..., 0]]
    is_inside = ((projected[:, :2] >= 0) & (projected[:, :2] < len(depth))).all(1)
    return is_inside & ((seen == 0) | (seen > projected[:, 2:] - _SLACK)).any(1)
