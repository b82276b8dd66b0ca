"""Lays a photographed skin over the generated one, changed by as much as the generated one has been edited."""

import functools
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..asset import Floats
from ..controls import Stage
from ..hair_color import hair_albedo
from ..likeness import Likeness
from ..recipe import Recipe
from .albedo import CREASE, bare_skin, crease_depth, lay_hair, with_hair
from .atlas import face_window, field
from .brow_shape import brow_width
from .brows import brow_window
from .hair import beard_window
from .layers import Layers, build_layers
from .noise import grain
from .photo_edits import brow_stretch, marks_of, stretched
from .planes import blurred, paint, ramp, resized, spread_out, step
from .regions import region_mask
from .tone import linear_to_srgb, skin_srgb, tone_lab
from .translation import Translated, relative_lightness, translated
from .wrinkles import Wrinkles, depth_factor
from .zones import beard_zone, brow_zone, plain_skin

_BROAD = 128  # texels a side at which the two skins' colours are matched
_DRAFT = 384
_MOST_MATCHING = 0.3  # of the logarithm of sRGB
_WHITENING = 0.45  # of the way to white, for a brow or beard whose every hair is white: skin shows through
_HAIR_DEPTH = 1.5  # the optical depth of a photo's brow
_DARKEST = np.float32(0.01)


@dataclass(frozen=True)
class _Photo:
    """A likeness at one size. Colours are sRGB planes."""

    colour: Floats  # (3, S, S)
    seen: Floats  # (S, S)
    bare: Floats  # (3, S, S) the anchor's generated skin without hair
    wrinkles: Wrinkles  # the anchor's
    creases: Floats  # (S, S) how they darken its skin
    match: Floats  # (3, _BROAD, _BROAD) the logarithm of what takes the generated skin to the photo's at their border
    shaven: Floats  # the same where its beard has gone
    hair: Floats  # (S, S) how much of each texel is brow or beard
    openness: Floats  # (S, S) below 1 where the photo is darker than its skin: hair and hollows reflect little
    lines: Floats  # (3, S, S) the logarithm of the photo's own wrinkles and roughness
    skin: Floats  # (3, _BROAD, _BROAD) its colour without hair
    browless: float  # 1 if it has no brows, as a texture for a head with brows of mesh has not


@dataclass(frozen=True)
class PhotoLayer:
    colour: Floats  # (3, S, S) sRGB, as edited
    shown: Floats  # (S, S) its opacity
    match: Floats  # (3, _BROAD, _BROAD) the logarithm of a factor on the skin under it
    hair: Floats  # (S, S) the optical depth of its own brows and beard
    grown: float  # the share of the beard that has grown since the photo

    def over(self, image: Floats) -> Floats:
        """Generated sRGB planes with the layer on them, in place."""
        for plane, match, own in zip(image, self.match, self.colour, strict=True):
            plane *= resized(cv2.exp(match), len(plane))
            plane += self.shown * (own - plane)
        return image


def photo_layer(
    recipe: Recipe, likeness: Likeness, layers: Layers, bare: Floats, device: str, draft: bool
) -> PhotoLayer:
    """`bare` is the recipe's `bare_skin`."""
    size, anchor = layers.size, likeness.anchor
    photo = _retouched(recipe, likeness, size, device, draft)
    edited = photo.colour
    if Stage.SKIN in recipe.replace(photo_detail=anchor.photo_detail).with_likeness(None).stale_since(anchor):
        edited = _edited(photo, bare, recipe, anchor, layers)
    strength = _strength(recipe, anchor, size)
    shown, kept = strength * photo.seen, resized(strength, _BROAD)
    match = photo.match * kept + photo.shaven * (np.float32(recipe.photo_detail) - kept) * resized(photo.seen, _BROAD)
    return PhotoLayer(edited, shown, match, _HAIR_DEPTH * shown * photo.hair, _grown(recipe, anchor))


def pictured_hair(recipe: Recipe) -> Floats:
    """A plane over the map: 1 on generated skin, and where a photo's layer has hair of its own."""
    if not (likeness := recipe.likeness_of("skin_seed")):
        return np.ones((2, 2), np.float32)
    photo = _retouched(recipe, likeness, _DRAFT, "auto", True)
    return np.float32(1) - np.float32(recipe.photo_detail) * photo.seen * step(photo.hair, 0.6, 0.1)


def under_photo(
    recipe: Recipe, likeness: Likeness, layers: Layers, generated: Translated, device: str
) -> tuple[Layers, Translated]:
    """What relief and shine are made from: the photo's own brows and lines, and fewer wrinkles that it lacks."""
    size, window, face = layers.size, brow_window(layers.size), face_window(layers.size)
    photo = _retouched(recipe, likeness, size, device, False)
    shown = _strength(recipe, likeness.anchor, size) * photo.seen
    pigmented, white = (depth * (1 - shown[window]) for depth in layers.brows)
    pairs = zip(vars(layers.wrinkles).values(), vars(photo.wrinkles).values(), strict=True)
    wrinkles = Wrinkles(*(now - 0.75 * resized(shown, len(now)) * np.minimum(now, then) for now, then in pairs))
    brows = pigmented + _HAIR_DEPTH * (shown * photo.hair)[window], white
    own, kept = _own_relief(likeness, size, device), (1 + _smoothing(recipe, likeness.anchor)) * shown[face]
    pictured = Translated(
        (1 - shown[face]) * generated.height + np.float32(depth_factor(recipe)) * kept * own.height,
        (1 - shown[face]) * generated.shine + kept * own.shine,
    )
    openness = np.float32(1) - shown * (1 - photo.openness)
    return replace(layers, brows=brows, wrinkles=wrinkles, openness=openness), pictured


@functools.lru_cache(maxsize=4)
def _own_relief(likeness: Likeness, size: int, device: str) -> Translated:
    photo, face, anchor = _prepared(likeness, size, device, False), face_window(size), likeness.anchor
    lightness = relative_lightness(photo.colour[:, *face], tone_lab(anchor.skin_tone, anchor.undertone)[0])
    # Lids, lips and nostrils are dark because of what the mesh already has.
    weight = (photo.seen * plain_skin(size))[face]
    level = blurred(lightness * weight, 6.0) / (blurred(weight, 6.0) + np.float32(1e-3))
    lightness += (1 - weight) * (level - lightness)
    relief, trust = translated(lightness, device), blurred(weight, 3.0) ** 3
    trust *= 1 - np.minimum(2 * blurred(photo.hair[face], 2.0), 1)
    return Translated(relief.height * trust, relief.shine * trust)


def _smoothing(recipe: Recipe, anchor: Recipe) -> np.float32:
    """From 0 towards -1: how much of the photo's own lines goes as the person is made younger."""
    return np.float32(-0.85 * max(0.0, ramp(anchor.shown_age, 18, 65) - ramp(recipe.shown_age, 18, 65)))


def _grown(recipe: Recipe, anchor: Recipe) -> float:
    return 1 - anchor.facial_hair / recipe.facial_hair if recipe.facial_hair > anchor.facial_hair else 0.0


def _strength(recipe: Recipe, anchor: Recipe, size: int) -> Floats:
    """A beard that the artist shortens gives way to generated skin."""
    shaved = ramp(recipe.facial_hair, anchor.facial_hair, 0.3 * anchor.facial_hair) if anchor.facial_hair else 0.0
    return np.float32(recipe.photo_detail) * (1 - np.float32(shaved) * _shavable(size))


@functools.cache
def _shavable(size: int) -> Floats:
    return beard_zone(size) * (1 - step(region_mask("nose", b"", size), 0.1, 0.7))


def _retouched(recipe: Recipe, likeness: Likeness, size: int, device: str, draft: bool) -> _Photo:
    """The photo with its own wrinkles, freckles and brows as the recipe wants them."""
    photo, anchor, face = _prepared(likeness, size, device, draft), likeness.anchor, face_window(size)
    unlined = min(max(anchor.wrinkles - recipe.wrinkles, 0.0), 1.0)
    unspotted = ramp(recipe.freckles, anchor.freckles, 0.0) if anchor.freckles else 0.0
    if unlined or unspotted:
        (lines, spots), colour = _marks(likeness, size, device, draft), photo.colour.copy()
        colour[:, *face] *= np.exp(np.float32(unlined) * lines[:, *face] + np.float32(unspotted) * spots[:, *face])
        photo = replace(photo, colour=colour)
    thickness, darkness = _brow_steps(recipe, anchor)
    if thickness and (stretch := brow_stretch(photo.hair, brow_width(thickness * (1 - photo.browless)))):
        colour = np.stack([stretched(plane, stretch) for plane in photo.colour])
        photo = replace(photo, colour=colour, hair=stretched(photo.hair, stretch))
    if darkness:
        colour, window = photo.colour.copy(), brow_window(size)
        brows = step((photo.hair * brow_zone(size))[window], 0.0, 0.5) * np.float32(abs(darkness))
        goal = 0.45 * colour[:, *window] if darkness > 0 else resized(photo.skin, size)[:, *window]
        colour[:, *window] += 0.62 * brows * (goal - colour[:, *window])
        photo = replace(photo, colour=colour)
    return photo


def _brow_steps(recipe: Recipe, anchor: Recipe) -> tuple[float, float]:
    """Thickness and darkness. Generated brows follow the skin's gender by themselves, and a photo's must be told."""
    thickness = recipe.brow_thickness - anchor.brow_thickness + 0.3 * (recipe.skin_gender - anchor.skin_gender)
    return min(max(thickness, -1.3), 1.3), min(max(recipe.brow_darkness - anchor.brow_darkness, -1.0), 1.0)


def _edited(photo: _Photo, bare: Floats, recipe: Recipe, anchor: Recipe, layers: Layers) -> Floats:
    size, smoothing = layers.size, _smoothing(recipe, anchor)
    # A generated wrinkle or spot that goes was never in the photo, so it must leave no light mark there.
    gone = np.maximum(photo.creases - crease_depth(layers), 0) if smoothing or recipe.wrinkles < 0 else None
    image = np.empty_like(bare)
    for c, plane in enumerate(image):
        change = bare[c] / photo.bare[c]
        if gone is not None:
            change *= cv2.exp(-CREASE[c] * gone)
        np.minimum(change, resized(blurred(resized(change, _BROAD), 0.6), size) * np.float32(1.01), out=change)
        if smoothing:
            change *= cv2.exp(smoothing * photo.lines[c])
        change -= photo.hair * np.maximum(change - 1, 0)  # lighter skin leaves the brows as dark as they were
        np.multiply(photo.colour[c], change, out=plane)
    if recipe.skin_gender or recipe.under_eye_darkness < 0:
        # Shade that goes from the generated skin may never have been in the photo, which must not glow there.
        toned = skin_srgb(recipe)[0] / skin_srgb(anchor)[0]
        lightest = toned * np.maximum(photo.colour[0], resized(blurred(photo.skin[0], 5.0), size))
        image *= np.minimum(lightest / np.maximum(image[0], _DARKEST), 1)
    _recolour_hair(image, photo.hair, recipe, anchor)
    if drawn := np.float32(photo.browless * min(max(*_brow_steps(recipe, anchor), 0.0), 1.0)):
        lay_hair(image, recipe, (layers.brows[0] * drawn, layers.brows[1] * drawn), brow_window(size))
    if layers.beard and (grown := np.float32(_grown(recipe, anchor))):
        lay_hair(image, recipe, (layers.beard[0] * grown, layers.beard[1] * grown), beard_window(size))
    return image


def _recolour_hair(image: Floats, hair: Floats, recipe: Recipe, anchor: Recipe) -> None:
    was, now = _hair_colour(anchor), _hair_colour(recipe.replace(graying=min(recipe.graying, anchor.graying)))
    if (was != now).any():
        for plane, factor in zip(image, (now / was).clip(0.3, 2.5), strict=True):
            plane *= 1 + hair * (factor - 1)
    if recipe.graying > anchor.graying:
        size, white = len(hair), linear_to_srgb(hair_albedo(recipe.hair_color, recipe.hair_redness, 1))
        one_by_one = (1 + grain(recipe.skin_seed, "graying", size) * np.float32(0.5 * size / 1024)).clip(0, 2)
        paint(image, white, hair * one_by_one * np.float32(_WHITENING * (recipe.graying - anchor.graying)))


def _hair_colour(recipe: Recipe) -> Floats:
    pigmented, white = (linear_to_srgb(hair_albedo(recipe.hair_color, recipe.hair_redness, g)) for g in (0, 1))
    return pigmented + np.float32(_WHITENING * recipe.graying) * (white - pigmented)


@functools.lru_cache(maxsize=4)
def _prepared(likeness: Likeness, size: int, device: str, draft: bool) -> _Photo:
    anchor, capture = likeness.anchor, likeness.capture
    colour = np.stack([resized(plane, size) for plane in cv2.split(capture.albedo)]).astype(np.float32) / 255
    seen = resized(capture.seen.astype(np.float32) / 255, size)
    layers = build_layers(anchor, size, device, draft)
    bare = np.maximum(bare_skin(anchor, layers), _DARKEST)
    generated = with_hair(bare.copy(), anchor, layers)

    plain = seen * plain_skin(size)
    weight = resized(plain, _BROAD)
    ours, theirs = (resized(image * plain, _BROAD) + np.float32(1e-5) for image in (generated, colour))
    apart = np.log(theirs / ours).clip(-_MOST_MATCHING, _MOST_MATCHING)
    match = spread_out(apart, weight**2, fading=0.75)
    # Under a beard there is the colour of the cheeks, with a little of the shadow that shaving leaves.
    cheeks = weight * (1 - beard_zone(_BROAD)) * step(field("colour_trust", _BROAD), 0.0, 0.3)
    under = resized(bare * plain, _BROAD) + np.float32(1e-5)
    cheek, under = (spread_out(one / (weight + 1e-5), where**2) for one, where in ((theirs, cheeks), (under, weight)))
    shaven = 0.75 * np.log((cheek + _DARKEST) / (under + _DARKEST)) + 0.25 * spread_out(apart, cheeks**2)

    hairy = np.maximum(brow_zone(size), np.float32(ramp(anchor.facial_hair, 0.1, 0.4)) * beard_zone(size))
    grey = np.maximum(colour[1], _DARKEST)
    skin = resized(spread_out(resized(grey, _BROAD)[None], resized(plain * (1 - hairy), _BROAD) ** 2)[0], size)
    contrast = np.maximum(skin - _hair_colour(anchor)[1], 0.45 * skin) + _DARKEST
    hair = hairy * ((0.92 * skin - grey) / contrast).clip(0, 1)
    openness = (grey * seen.sum() / ((grey * seen).sum() + 1e-6)).clip(0, 1) ** 2.5
    smooth = plain * (1 - hairy)
    levels, support = np.log(colour + _DARKEST), blurred(smooth, size / 130) + np.float32(1e-4)
    lines = np.stack([(plane - blurred(plane * smooth, size / 130) / support) * smooth for plane in levels])
    hairless = spread_out(resized(colour, _BROAD), resized(plain * (1 - hair), _BROAD) ** 4)
    browless = ramp(float(np.average(hair, weights=brow_zone(size) * seen + 1e-9)), 0.06, 0.02)
    creases = crease_depth(layers)
    return _Photo(
        colour, seen, bare, layers.wrinkles, creases, match, shaven, hair, openness, lines, hairless, browless
    )


@functools.lru_cache(maxsize=2)
def _marks(likeness: Likeness, size: int, device: str, draft: bool) -> tuple[Floats, Floats]:
    photo = _prepared(likeness, size, device, draft)
    bearded = np.float32(ramp(likeness.anchor.facial_hair, 0.1, 0.4)) * beard_zone(size)
    skin = photo.seen * plain_skin(size) * (1 - bearded) * step(field("colour_trust", size), 0.0, 0.4)
    lines, spots = marks_of(photo.colour, photo.lines, skin)
    stubble = np.float32(ramp(likeness.anchor.gender, 0.5, 0.8)) * step(field("beard_edge", size), -4, 6)
    return lines * step(skin, 0.0, 0.5) * (1 - 0.5 * stubble), spots * (1 - stubble)
