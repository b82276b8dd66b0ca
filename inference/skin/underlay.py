"""The 1024 skin without its finest layers, for larger maps to be built on."""

from dataclasses import dataclass, replace

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .albedo import bare_skin, line_cavities
from .atlas import face_window
from .layers import Layers
from .makeup import with_makeup
from .photographed import photo_layer
from .planes import blurred, spread_mask
from .surface import Ground


@dataclass(frozen=True)
class Underlay:
    """Planes are (1024, 1024)."""

    colour: Floats  # (3, ...) sRGB without drawn hair, grain or the wrinkles' sharp bottoms
    ground: Ground
    own: Floats  # 1 on generated skin, 0 where a photo covers it
    wrinkled: Floats  # the share of the wrinkles' depth that a photo leaves
    hair: tuple[Floats, Floats]  # the optical depth of drawn hair: pigmented, then white
    hair_shown: tuple[Floats, Floats]  # the share of the brows, and of the beard, that is drawn
    pictured_hair: Floats  # the optical depth of a photo's own brows
    hairy: Floats  # above 0 anywhere near hair
    tint: Floats  # (3, ...) a factor on the hair's colour


def underlay(recipe: Recipe, layers: Layers, relief_layers: Layers, ground: Ground, device: str) -> Underlay:
    """`relief_layers` are `layers` as a photo leaves them for relief and shine."""
    size, ones = layers.size, np.ones((layers.size,) * 2, np.float32)
    sharp = layers.wrinkles.sharp
    colour = bare_skin(recipe, replace(layers, wrinkles=replace(layers.wrinkles, sharp=0 * sharp), graininess=0.0))
    own, beard, wrinkled, pictured = ones, ones, ones, 0 * ones
    if likeness := recipe.likeness_of("skin_seed"):
        photo = photo_layer(recipe, likeness, replace(layers, beard=None), bare_skin(recipe, layers), device, False)
        colour, own, pictured = photo.over(colour), 1 - photo.shown, photo.hair
        beard = own + photo.shown * np.float32(photo.grown)
        left, whole = (blurred(np.abs(one), 4.0) + np.float32(1e-4) for one in (relief_layers.wrinkles.sharp, sharp))
        wrinkled = left / whole
    hair, tint = layers.hair_depths(own, beard), np.ones_like(colour)
    tint[:, *face_window(size)] = layers.hair_tint
    hairy = spread_mask(hair[0] + hair[1] + pictured > 0, 16)
    return Underlay(
        line_cavities(with_makeup(colour, recipe)), ground, own, wrinkled, hair, (own, beard), pictured, hairy, tint
    )
