"""A recipe's skin, as maps in the head's UV layout."""

import functools
from collections.abc import Generator

import numpy as np

from ..asset import RESOLUTIONS, Bytes, SkinMaps
from ..controls import REGIONS
from ..errors import HeadwrightError, quoted
from ..recipe import Recipe
from ..steps import Progress, completed, part_of, together
from .albedo import bare_skin, in_bytes, line_cavities, with_hair
from .face import generated_relief
from .held import Patch, lay_patches, rounded_for_drafts, split_by_region
from .layers import Layers, build_layers
from .makeup import with_makeup
from .photographed import photo_layer, under_photo
from .refine import refining
from .surface import fine_relief, ground_of, surface_maps
from .tone import tone_lab
from .underlay import underlay

__all__ = ["DRAFT_SIZE", "checked_resolution", "draft_albedo", "painting", "skin_albedo", "skin_maps", "tone_lab"]

DRAFT_SIZE = 384
_PAINTED_SIZE = RESOLUTIONS[0]


def skin_maps(recipe: Recipe, resolution: int = 1024, device: str = "auto") -> SkinMaps:
    """The five maps."""
    return completed(painting(recipe, resolution, device))


def painting(recipe: Recipe, resolution: int, device: str) -> Generator[Progress, None, SkinMaps]:
    """`skin_maps` in steps that are short enough to follow and to cancel."""
    resolution, (rest, held), patches = checked_resolution(resolution), split_by_region(recipe), []
    for number, (region, edited) in enumerate(held.items()):
        maps = yield from part_of(_painting(edited, resolution, device), number, len(held) + 1)
        patches.append(Patch.of(list(vars(maps).values()), region, recipe.mask))
        del maps  # or two sets of large maps would be in memory at once
    maps = yield from part_of(_painting(rest, resolution, device), len(held), len(held) + 1)
    lay_patches(list(vars(maps).values()), patches)
    return maps


def _painting(recipe: Recipe, resolution: int, device: str) -> Generator[Progress, None, SkinMaps]:
    yield Progress(0.0, "Painting the skin")
    layers = relief_layers = build_layers(recipe, _PAINTED_SIZE, device, draft=False)
    relief, likeness = (
        functools.partial(generated_relief, recipe, _PAINTED_SIZE, device),
        recipe.likeness_of("skin_seed"),
    )
    if resolution == _PAINTED_SIZE and not likeness:  # a photo's layer is shared by both, and would be made twice
        pictured, albedo = together([relief, functools.partial(_albedo, recipe, layers, device, draft=False)])
    else:
        pictured, albedo = relief(), None
    if likeness:
        relief_layers, pictured = under_photo(recipe, likeness, layers, pictured, device)
    ground = ground_of(recipe, relief_layers, pictured)
    if resolution > _PAINTED_SIZE:
        return (
            yield from refining(recipe, underlay(recipe, layers, relief_layers, ground, device), resolution, device)
        )
    surface = surface_maps(ground, fine_relief(recipe, relief_layers), np.add(*relief_layers.hair_depths()), resolution)
    return SkinMaps(_albedo(recipe, layers, device, draft=False) if albedo is None else albedo, *surface)


def skin_albedo(recipe: Recipe, device: str = "auto") -> Bytes:
    """The albedo of `skin_maps` at 1024 texels, without the work for the other four."""

    def whole(one: Recipe) -> Bytes:
        return _albedo(one, build_layers(one, _PAINTED_SIZE, device, draft=False), device, draft=False)

    rest, held = split_by_region(recipe)
    albedo = whole(rest)
    lay_patches([albedo], [Patch.of([whole(one)], region, recipe.mask) for region, one in held.items()])
    return albedo


def checked_resolution(resolution: object) -> int:
    if not isinstance(resolution, int | np.integer) or resolution not in RESOLUTIONS:
        raise HeadwrightError(f"resolution must be one of {', '.join(map(str, RESOLUTIONS))}, not {quoted(resolution)}")
    return int(resolution)


def draft_albedo(recipe: Recipe, device: str = "auto") -> Bytes:
    """(DRAFT_SIZE, DRAFT_SIZE, 3) sRGB: the albedo without its finest detail, quick enough to follow a slider."""
    rest, held = split_by_region(recipe)
    if not held:
        return _draft(recipe, device).copy()
    # What the held edits change is taken from a rounded person, so that other sliders seldom make it stale.
    plain, held = split_by_region(rounded_for_drafts(recipe))
    albedo, plain_albedo, *edited = together(
        [functools.partial(_draft, one, device) for one in (rest, plain, *held.values())]
    )
    patched = plain_albedo.copy()
    lay_patches([patched], [Patch.of([one], region, recipe.mask) for region, one in zip(held, edited, strict=True)])
    return (albedo + (patched.astype(np.int16) - plain_albedo)).clip(0, 255).astype(np.uint8)


@functools.lru_cache(maxsize=2 * len(REGIONS))  # a held slider changes only its own region's
def _draft(recipe: Recipe, device: str) -> Bytes:
    return _albedo(recipe, build_layers(recipe, DRAFT_SIZE, device, draft=True), device, draft=True)


def _albedo(recipe: Recipe, layers: Layers, device: str, draft: bool) -> Bytes:
    bare, likeness = bare_skin(recipe, layers), recipe.likeness_of("skin_seed")
    photo = photo_layer(recipe, likeness, layers, bare, device, draft) if likeness else None
    image = with_hair(bare, recipe, layers)
    return in_bytes(line_cavities(with_makeup(photo.over(image) if photo else image, recipe)))
