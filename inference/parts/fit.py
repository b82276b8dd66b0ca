"""Every part of one head, from its skin."""

import functools
from collections.abc import Mapping

import numpy as np

from ..asset import Floats, Geometry, Topology
from ..recipe import Recipe
from .eyeball import eyeball_topology
from .lashes import fit_lashes, lash_topology
from .lids import fit_eyes, lid_vertices
from .loops import eye_loops
from .meshing import put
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
_OF_THE_EYES = ("age", "gender", "shape_seed", "eye_opening", "eye_size")  # what they depend on, beside the lids
_last_eyes: dict[object, tuple[dict[str, Floats], Floats]] = {}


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
    is_photographed = bool(recipe.likeness_of("shape_seed"))
    key = skin.take(eye_loops().outside, axis=0).tobytes(), is_photographed, recipe.values_of(_OF_THE_EYES)
    if (fitted := _last_eyes.get(key)) is None:  # most sliders leave them as they were
        _last_eyes.clear()
        fitted = _last_eyes[key] = _eye_parts(skin, recipe), skin.take(lid_vertices(), axis=0)
    put(skin, lid_vertices(), fitted[1])
    return Geometry(skin, {name: points.copy() for name, points in fitted[0].items()} | fit_mouth(skin))


def _eye_parts(skin: Floats, recipe: Recipe) -> dict[str, Floats]:
    eyes = fit_eyes(skin, recipe)
    left, right = eyes.ball.vertices(eyes.in_head(np.zeros((2, 1, 3)))[:, 0])
    return {
        "eye_left": left,
        "eye_right": right,
        "tear_lines": fit_tear_lines(eyes),
        "lashes": fit_lashes(eyes, recipe),
    }
