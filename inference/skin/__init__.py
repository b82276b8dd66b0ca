"""A recipe's skin, as maps in the head's UV layout."""

import cv2
import numpy as np

from ..asset import RESOLUTIONS, Bytes, SkinMaps
from ..errors import HeadwrightError, quoted
from ..recipe import Recipe
from .albedo import bare_skin, finished, with_hair
from .layers import Layers, build_layers
from .photographed import under_photo, with_photo
from .surface import displacement_map, normal_map, relief, shine_maps
from .tone import tone_lab

__all__ = ["DRAFT_SIZE", "draft_albedo", "skin_maps", "tone_lab"]

DRAFT_SIZE = 384
_PAINTED_SIZE = RESOLUTIONS[0]


def skin_maps(recipe: Recipe, resolution: int = 1024, device: str = "auto") -> SkinMaps:
    """The five maps. They are painted at 1024 pixels, and larger ones are enlargements."""
    if not isinstance(resolution, int | np.integer) or resolution not in RESOLUTIONS:
        raise HeadwrightError(f"resolution must be one of {', '.join(map(str, RESOLUTIONS))}, not {quoted(resolution)}")
    layers = build_layers(recipe, _PAINTED_SIZE, device, draft=False)
    albedo = _albedo(recipe, layers, device, draft=False)
    if likeness := recipe.likeness_of("skin_seed"):
        layers = under_photo(recipe, likeness, layers, device)
    height, fine = relief(recipe, layers)
    maps: list[np.ndarray] = [
        albedo,
        *shine_maps(recipe, layers, fine),
        normal_map(height),
        displacement_map(height),
    ]
    if resolution != _PAINTED_SIZE:
        maps = [cv2.resize(image, (int(resolution),) * 2, interpolation=cv2.INTER_CUBIC) for image in maps]
    return SkinMaps(*maps)


def draft_albedo(recipe: Recipe, device: str = "auto") -> Bytes:
    """(DRAFT_SIZE, DRAFT_SIZE, 3) sRGB: the albedo without its finest detail, quick enough to follow a slider."""
    return _albedo(recipe, build_layers(recipe, DRAFT_SIZE, device, draft=True), device, draft=True)


def _albedo(recipe: Recipe, layers: Layers, device: str, draft: bool) -> Bytes:
    if likeness := recipe.likeness_of("skin_seed"):
        return finished(with_photo(recipe, likeness, layers, device, draft))
    return finished(with_hair(bare_skin(recipe, layers), recipe, layers))
