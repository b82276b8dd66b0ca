"""Finding the artist's strokes on a map that an earlier release wrote, which this one cannot make again exactly."""

import cv2
import numpy as np

from ..inference.asset import Floats
from ..inference.recipe import Recipe
from ..inference.skin.atlas import field
from ..inference.skin.planes import resized, spread_mask
from ..inference.skin.regions import whole_face
from .paint import TOLERANCE, Pixels

_TOLERANCES = {"albedo": TOLERANCE, "specular": 0.34, "roughness": 0.18, "normal": 0.32, "displacement": 0.3}
_WHERE_CHANGED = 0.5


def as_earlier(name: str, working: Pixels, size: int) -> tuple[Pixels, Floats]:
    """The map as near as can be to 0.3.0's, from today's of 1024 texels, and how far from that is still no stroke.

    Larger maps were enlargements then. The albedo has changed only on the ears and in the eyes' inner corners.
    """
    enlarged = cv2.resize(working, (size, size), interpolation=cv2.INTER_CUBIC)
    lids = (field("lid_distance", 256) < 5) & ((np.abs(field("position", 256)[0]) < 26) | (name != "albedo"))
    changed = spread_mask(
        lids
        | (np.abs(field("ear_relief", 256)) > 0.02)
        | (field("ears", 256) > 0.01)
        | (field("ear_canal", 256) > 0.005),
        1,
    )
    return enlarged, _TOLERANCES[name] + _WHERE_CHANGED * resized(changed, size)


def is_repainted(recipe: Recipe) -> bool:
    """Whether 0.4.0 made other pixels: of a photo head that is younger, shaved or less freckled than its photo."""
    likeness = recipe.likeness_of("skin_seed")
    names = ("age", "facial_hair", "freckles")
    return likeness is not None and any(getattr(recipe, name) < getattr(likeness.anchor, name) for name in names)


def repainted_tolerance(size: int) -> Floats:
    return np.float32(0.06) + np.float32(0.24) * resized(spread_mask(whole_face() > 0, 6), size)
