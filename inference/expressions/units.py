"""MakeHuman's face units, from which every head's shape keys start."""

import functools
from collections.abc import Mapping

import numpy as np

from ..asset import Floats
from ..weights import weights_file


@functools.cache
def load_units() -> Mapping[str, Floats]:
    """Each key's offsets (N, 3) in metres, as they are on the average head."""
    with np.load(weights_file("expressions.npz")) as stored:
        return dict(zip(stored["names"].tolist(), stored["offsets"].astype(np.float32), strict=True))
