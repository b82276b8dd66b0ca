"""Brows and beard as strands that stand on the painted ones: the same strokes, lifted off the skin."""

import numpy as np

from ..asset import Floats, Strands
from ..recipe import Recipe
from ..skin.atlas import looked_up, sample
from ..skin.brow_shape import brow_shape
from ..skin.brows import brow_strokes
from ..skin.hair import beard_length, beard_strokes
from ..skin.held import held_share
from ..skin.photographed import pictured_hair
from ..skin.seeds import stream
from ..skin.strokes import Hairs
from ..skull import Skull, length

_POINTS, _FOLLICLES = 5, 16_000
_MM = np.float32(0.001)
_BROW_WIDTH, _BEARD_WIDTH = 0.075, 0.11  # millimetres
_OF_THE_PAINT = 0.45  # the strands' cover against that of the paint, which stands for what lies under them


def facial_hair(recipe: Recipe, skull: Skull) -> Strands | None:
    if recipe.strands == "off":
        return None
    random, pictured = stream(recipe.skin_seed, "facial strands"), pictured_hair(recipe)
    brows = brow_strokes(recipe, brow_shape(recipe), _POINTS)
    # A photo's brows are its own, so strands grow only where it has hair.
    groups = [_lifted(brows, looked_up(pictured, brows.places[..., 2]), _BROW_WIDTH, 0.16, skull, random)]
    if recipe.facial_hair > 0.12:  # shorter stubble is no more than its paint
        beard = beard_strokes(recipe, _FOLLICLES, _POINTS)
        shown = held_share(recipe, "facial_hair", beard.places[..., 1])
        shown *= sample("lip_distance", beard.places[..., -1]) > -1.5
        groups.append(_lifted(beard, shown, _BEARD_WIDTH, 0.3 + 0.6 / beard_length(recipe), skull, random))
    strands = Strands(*(np.concatenate(part) for part in zip(*(vars(group).values() for group in groups))))
    return strands if len(strands.radius) else None


def _lifted(
    hairs: Hairs, shown: Floats, width: float, lift: float, skull: Skull, random: np.random.Generator
) -> Strands:
    """`lift` is the height of a tip over the hair's length."""
    points, normals = skull.on_skin(hairs.places)
    reach = length(np.diff(points)).sum(-1)
    chance, stiffness = random.random((2, len(reach)), np.float32)
    kept = chance * width * (reach / _MM + 0.3) < _OF_THE_PAINT * hairs.area * shown
    along = np.linspace(0, 1, _POINTS, dtype=np.float32)
    height = np.outer(np.float32(lift) * reach * (0.4 + 1.1 * stiffness), along * (1.6 - 0.6 * along))
    points = points + normals * (height + np.float32(0.25) * _MM * (along > 0) - np.float32(0.1) * _MM)
    radius = np.full(kept.sum(), width * _MM / 2, np.float32)
    whitens_at = np.where(hairs.white > 0.5, np.float32(-1), np.float32(2))
    return Strands(
        points.transpose(1, 2, 0)[kept], radius, hairs.places[..., 0].T[kept], whitens_at[kept], np.ones_like(radius)
    )
