"""One head's shape keys: the units at its size, put right around its own eyes and teeth."""

from collections.abc import Mapping

import numpy as np

from ..asset import Floats, Geometry
from ..parts.loops import LIP_CORNER, eye_loops, mouth_loops
from ..recipe import Recipe
from ..template import load_template
from .eyes import eye_keys
from .mouth import mouth_keys
from .names import KEYS
from .units import load_units

Keys = Mapping[str, Mapping[str, Floats]]  # "skin" or a part's name -> key -> offsets (n, 3) in metres


def shape_keys(shape: Geometry, recipe: Recipe) -> Keys:
    """The skin has all of KEYS. A part has those that move it, which are the same on every head."""
    size = _local_size(shape.skin)[:, None]
    skin = {name: size * load_units()[name] for name in KEYS}
    return {"skin": skin} | mouth_keys(skin, shape) | eye_keys(skin, shape, recipe)


def _local_size(skin: Floats) -> Floats:
    """(N,) against the average head: the mouth's width below the nose, and the eyes' spacing above."""
    mean, corners = load_template().mean, mouth_loops().outside[0, [LIP_CORNER, -LIP_CORNER]]
    lids = eye_loops().outside[:, 0]
    mouth, eyes = (np.ptp(skin[at, 0]) / np.ptp(mean[at, 0]) for at in (corners, lids))
    height = np.interp(mean[:, 2], (mean[corners, 2].mean() + 0.02, mean[lids, 2].mean() - 0.01), (0, 1))
    return np.clip(0.5 * mouth + 0.5 * eyes + 0.5 * height * (eyes - mouth), 0.8, 1.2).astype(np.float32)
