"""Every part of one head, from its skin."""

import functools
from collections.abc import Mapping

import numpy as np

from ..asset import Floats, Geometry, Topology
from ..recipe import Recipe
from .eyeball import eyeball_topology
from .lashes import fit_lashes, lash_topology
from .lids import fit_eyes
from .mouth import fit_mouth, mouth_parts
from .tear_lines import fit_tear_lines, tear_line_topology

PART_NAMES = (
    "eye_left",
    "eye_right",
    "tear_lines",
    "lashes",
    "teeth_upper",
    "teeth_lower",
    "gums_upper",
    "gums_lower",
    "tongue",
)


@functools.cache
def part_topologies() -> Mapping[str, Topology]:
    """The faces and UVs that all heads share, in the order of PART_NAMES."""
    return {
        "eye_left": eyeball_topology(),
        "eye_right": eyeball_topology(),
        "tear_lines": tear_line_topology(),
        "lashes": lash_topology(),
    } | {name: part.topology for name, part in mouth_parts().items()}


def fit_parts(skin_vertices: Floats, recipe: Recipe) -> Geometry:
    """The parts for this skin, (N, 3) metres, and a copy of it whose lids, lips and linings fit them."""
    skin = np.array(skin_vertices, np.float32, order="C")
    eyes = fit_eyes(skin, recipe)
    left, right = eyes.ball.vertices(eyes.in_head(np.zeros((2, 1, 3)))[:, 0])
    parts = {
        "eye_left": left,
        "eye_right": right,
        "tear_lines": fit_tear_lines(eyes),
        "lashes": fit_lashes(eyes, recipe),
    }
    return Geometry(skin, parts | fit_mouth(skin))
