"""Makes up for what a fit to turned photos alone gets wrong in everyone alike."""

import functools

import numpy as np

from ..asset import Floats
from ..weights import weights_file
from .fit import Fit

TURNED_FILE = "photo_turned.npz"
YAWS = 22.0, 45.0  # degrees: up to the first a photo counts as frontal, and the offset is measured at the second


def as_from_the_front(fit: Fit) -> Floats:
    """(N, 3) the neutral cage."""
    most_frontal = np.degrees(min(abs(view.pose.yaw) for view in fit.views))
    return fit.vertices + np.float32(np.interp(most_frontal, YAWS, (0, 1))) * load_offset()


@functools.cache
def load_offset() -> Floats:
    """(N, 3) metres, as measured by training/photo/turned.py."""
    with np.load(weights_file(TURNED_FILE)) as stored:
        return stored["offset"].astype(np.float32)
