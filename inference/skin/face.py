"""Lays the generator's face into its window of the map, without the brows."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import CANVAS_SIZE, face_field, field
from .brow_shape import ROWS, BrowShape
from .network import BodyInputs, beyond_the_palette, body_inputs
from .palette import (
    PALETTE_SIZE,
    PICTURE_GAIN,
    load_palette,
    log_ratio,
    mirrored,
    own_picture,
    person_weights,
    regendered,
    spread_of,
    usual_picture,
    weights_of,
)
from .planes import blurred, resized, step
from .translation import OF_LOG_SRGB, Translated, translated
from .wrinkles import depth_factor

# Much of what is bluer than the tone in a portrait is the sky in its sheen, or the trace of a beard.
_GREY = np.array([0.25, 0.0, -0.3], np.float32)[:, None, None]
_LIGHT_GAIN, _HUE_GAIN = np.float32(0.6), np.float32(0.7)
_MOST_SHADE, _MOST_HUE = np.float32(1.5), np.float32(0.2)  # so that any code gives skin
_MEAN_GAIN = 0.85  # about what all of these come to


@dataclass(frozen=True)
class Face:
    """Both are logarithms of sRGB over the tone's, in the face's window."""

    colour: Floats  # (3, h, w) from the palette
    lines: Floats  # (h, w) from the generator's body, in grey: negative in creases and pores. A draft has none.


def generated_face(recipe: Recipe, brow: BrowShape, size: int, device: str, draft: bool) -> Face:
    labels = recipe.ancestry, recipe.skin_tone, recipe.undertone
    usual = regendered(lambda gender: usual_picture(weights_of(recipe.shown_age, gender, *labels)), recipe)
    colour = _without_brows(log_ratio(usual + _as_pigment(own_picture(person_weights(recipe), recipe.skin_code))), brow)
    colour += _GREY * np.maximum(colour[2] - colour[0], 0)
    colour = np.stack([remapped(plane if draft else resized(plane, 256, smooth=True), size) for plane in colour])
    # The portraits keep scraps of the beards that were taken off, and the patterns would give them to women too.
    colour *= face_field("colour_trust", size) * (1 - np.float32(0.85 - 0.35 * recipe.shown_gender) * _muzzle(size))
    if draft:
        return Face(colour, np.zeros(colour.shape[1:], np.float32))
    return Face(colour, _lines(body_inputs(recipe), size, device) * np.float32(min(depth_factor(recipe), 1.0)))


def generated_relief(recipe: Recipe, size: int, device: str) -> Translated:
    """Of the generator's fine lines, in the face's window."""
    relief = _relief(body_inputs(recipe), size, device)
    depth = np.float32(depth_factor(recipe))
    return Translated(relief.height * depth, relief.shine * min(depth, np.float32(1)))


@functools.lru_cache(maxsize=2)
def _lines(person: BodyInputs, size: int, device: str) -> Floats:
    grey = beyond_the_palette(person, device).mean(0) * field("canvas_skin", CANVAS_SIZE) / np.float32(PICTURE_GAIN)
    grey -= resized(blurred(resized(grey, 64), 0.7), CANVAS_SIZE)
    # Bright detail is mostly a highlight that de-lighting missed.
    return remapped(np.minimum(grey, 0.5 * grey), size) * face_field("detail_trust", size)


@functools.lru_cache(maxsize=2)
def _relief(person: BodyInputs, size: int, device: str) -> Translated:
    lines = _lines(person, size, device)
    relief, trust = translated(OF_LOG_SRGB * lines, device), step(face_field("detail_trust", size), 0.0, 0.3)
    return Translated(relief.height * trust, relief.shine * trust)


def code_slopes(recipe: Recipe, size: int) -> Floats:
    """(skin code, 3, size, size) about what each entry adds to the logarithm of sRGB on the canvas, brows included."""
    weights = person_weights(recipe)
    gain = np.float32(_MEAN_GAIN) * spread_of(weights) / np.maximum(PICTURE_GAIN + usual_picture(weights), 1)
    return _code_pictures(size) * resized(gain, size)


def remapped(plane: Floats, size: int) -> Floats:
    """A plane of the canvas, of any size, as it lies in the face's window of a map of `size` texels."""
    return np.asarray(cv2.remap(plane, *_places(len(plane), size), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def _as_pigment(own: Floats) -> Floats:
    """A sum of patterns is as often light as dark, but skin has dark creases and no light ones."""
    grey = own.mean(0)
    hue = _MOST_HUE * np.tanh(_HUE_GAIN / _MOST_HUE * (own - grey))
    return _MOST_SHADE * np.tanh(np.minimum(grey, _LIGHT_GAIN * grey) / _MOST_SHADE) + hue


def _without_brows(colour: Floats, brow: BrowShape) -> Floats:
    """The skin around each brow is carried under it, in place."""
    cover = brow.cover
    clear = (1 - cover) ** 2 + np.float32(1e-4)
    support = blurred(clear, 3.0)
    for plane in colour[:, ROWS]:
        plane += cover * (blurred(plane * clear, 3.0) / support - plane)
    return colour


@functools.cache
def _muzzle(size: int) -> Floats:
    return face_field("goatee", size) * step(face_field("lip_distance", size), 0.0, 2.0)


@functools.cache
def _code_pictures(size: int) -> Floats:
    palette, zoom = load_palette(), PALETTE_SIZE // size
    small = palette.patterns.reshape(-1, 3, size, zoom, size // 2, zoom).sum(3).sum(-1) / np.float32(zoom**2)
    return mirrored(np.tensordot(palette.code, small, 1))


@functools.cache
def _places(side: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = face_field("canvas_place", size) * np.float32(side / CANVAS_SIZE) - np.float32(0.5)
    whole, fraction = cv2.convertMaps(x, y, cv2.CV_16SC2)
    return whole, fraction
