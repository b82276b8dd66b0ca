"""Where faces of a gender and ancestry are darker, paler or redder than their tone, as fitted to photographs."""

import functools

import numpy as np

from ..asset import Floats
from ..controls import ANCESTRIES
from ..recipe import Recipe
from ..values import Mix
from ..weights import weights_file
from .palette import regendered

COMPLEXION_FILE = "skin_complexion.npz"
_MOST_LIGHTENING = 0.1


def complexion_weights(gender: float, ancestry: Mix) -> Floats:
    """The weight of each stored pattern: everyone's, gender's, then each ancestry's."""
    return np.array([1, gender - 0.5, *(ancestry.get(name, 0.0) for name in ANCESTRIES)], np.float32)


def complexion(recipe: Recipe) -> Floats:
    """(3, n, n) on the face canvas: the logarithm of a factor on sRGB."""
    pattern = regendered(
        lambda gender: np.einsum("k,kcyx->cyx", complexion_weights(gender, recipe.ancestry), load_patterns()), recipe
    )
    # Pigment only darkens; much lighter than the tone is a highlight in the photographs, and would clip on fair skin.
    return np.maximum(pattern, 0) / (1 + np.maximum(pattern, 0) / _MOST_LIGHTENING) + np.minimum(pattern, 0)


@functools.cache
def load_patterns() -> Floats:
    with np.load(weights_file(COMPLEXION_FILE)) as stored:
        return stored["patterns"].astype(np.float32)
