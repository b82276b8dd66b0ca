"""The colour of brows, lashes and beard, as a diffuse albedo in linear RGB."""

import numpy as np

from .asset import Floats

WHITE_HAIR = (0.56, 0.54, 0.50)

# Facial hair is darker than the scalp hair that goes by the same name.
_DARKNESS = (0.0, 0.3, 0.6, 1.0)
_ASH = ((0.31, 0.205, 0.13), (0.115, 0.074, 0.05), (0.042, 0.028, 0.021), (0.010, 0.009, 0.009))
_RED = ((0.44, 0.19, 0.065), (0.24, 0.075, 0.024), (0.088, 0.028, 0.013), (0.016, 0.009, 0.007))


def hair_albedo(hair_color: float, hair_redness: float, graying: float = 0.0) -> Floats:
    """(3,) linear RGB for the controls of those names: the mean over pigmented and white hairs."""
    # Pigments absorb, so they mix evenly in the logarithm.
    stops = (1 - hair_redness) * np.log(_ASH) + hair_redness * np.log(_RED)
    pigmented = np.exp([np.interp(hair_color, _DARKNESS, channel) for channel in stops.T])
    return ((1 - graying) * pigmented + graying * np.array(WHITE_HAIR)).astype(np.float32)


def white_share(graying: float) -> float:
    """Of the scalp's hairs. They turn later than a beard does."""
    return graying**1.7
