"""Finds the brow in the generator's picture. Hairs are drawn in its place, so that they can take any colour."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats
from ..controls import ANCESTRIES
from ..recipe import Recipe
from .atlas import CANVAS_SIZE
from .palette import PALETTE_SIZE, PICTURE_GAIN, own_picture, step_picture, usual_picture, weights_of
from .planes import blurred, step

ROWS = slice(16, 48)  # of the palette
_PIXEL = CANVAS_SIZE / PALETTE_SIZE
ACROSS = (np.arange(PALETTE_SIZE // 2, dtype=np.float32) + 0.5) * _PIXEL  # canvas pixels from the midline
_DOWN = (np.arange(ROWS.start, ROWS.stop, dtype=np.float32)[:, None] + 0.5) * _PIXEL
_TALLEST = 15  # pixels of the palette
# A brow shows best on light skin and before it greys. One tone for all also keeps the tone out of the relief.
_CLEAREST_TONE, _LATEST_AGE = 4.0, 42.0
_USUAL_DARKNESS = 0.4
_DENSEST = 2.0  # the factor on the density at a `brow_darkness` of 1


@dataclass(frozen=True)
class BrowShape:
    """At each of ACROSS, in canvas pixels."""

    middle: Floats  # from the top
    half_width: Floats
    density: Floats  # about 1 in the body of a usual brow, and 0 beyond its ends

    @property
    def cover(self) -> Floats:
        """(ROWS, PALETTE_SIZE) 1 on both brows, with a margin."""
        near = step(np.abs(_DOWN - self.middle) - 1.15 * self.half_width, 9.0, 2.0)
        half = near * step(self.density / self.density.max(), 0.0, 0.25)
        return np.concatenate([half[:, ::-1], half], 1).astype(np.float32)


def brow_shape(recipe: Recipe) -> BrowShape:
    weights = weights_of(min(recipe.age, _LATEST_AGE), recipe.shown_gender, recipe.ancestry, _CLEAREST_TONE, 0.0)
    usual = usual_picture(weights)
    (usual_middle, usual_spread, usual_density), (middle, spread, density) = map(
        _measured, (usual, usual + own_picture(weights, recipe.skin_code))
    )
    # The portraits' brows differ in height and arch, but in tilt mostly by their frowns.
    along = (ACROSS - 115) / 80
    arch, tilt, height = np.polyfit(along, middle - usual_middle, 2, w=density + 0.01)
    middle = usual_middle + height + 0.5 * tilt * along + 0.8 * arch * along**2
    middle -= (1 - recipe.shown_gender) * (4 - 3 * along**2)  # the mean of many arches is flatter than any of them
    # A faint brow cannot be measured well, and the hair's colour is what makes a brow faint here.
    half_width = (1.35 + 0.1 * recipe.shown_gender) * spread.clip(0.7 * usual_spread, 1.3 * usual_spread)
    density = 0.65 * density + 0.35 * usual_density
    density *= max(1.0, 0.85 * usual_density.sum() / density.sum())
    return BrowShape(*(values.astype(np.float32) for values in (middle.clip(95, 175), half_width.clip(3, 16), density)))


def edited_brow(own: BrowShape, recipe: Recipe) -> BrowShape:
    """With the recipe's steps in thickness and darkness."""
    width = brow_width(recipe.brow_thickness) ** _profile("brow_thickness", 1)
    density = _DENSEST ** (recipe.brow_darkness * _profile("brow_darkness", 2))
    # A broader brow also looks darker, and a faint one blurs into a broader, so each makes up for the other.
    width, density = width * np.minimum(density, 1) ** 0.13, density * width**-0.3
    return BrowShape(own.middle, own.half_width * width.astype(np.float32), own.density * density.astype(np.float32))


def brow_width(thickness: float) -> float:
    """The factor on a brow's width for a value of `brow_thickness`."""
    return (1.75 if thickness > 0 else 2.1) ** thickness


@functools.cache
def _profile(edit: str, measure: int) -> Floats:
    """How a step along the edit's direction shares its change of spread or density out along a brow; about 1."""
    usual = usual_picture(weights_of(30, 0.5, dict.fromkeys(ANCESTRIES, 1 / len(ANCESTRIES)), _CLEAREST_TONE, 0.0))
    less, more = (_measured(usual + sign * step_picture(edit))[measure] + 1e-3 for sign in (-1, 1))
    change, body = np.log(more / less), _measured(usual)[2]
    return _smooth(_smooth(change / np.average(change, weights=body))).clip(0.6, 1.4)


def _measured(picture: Floats) -> tuple[Floats, Floats, Floats]:
    """The middle, standard deviation and density of what is darker than the skin above and below it."""
    green = picture[1, ROWS, PALETTE_SIZE // 2 :] / np.float32(PICTURE_GAIN) + 1
    skin = blurred(cv2.morphologyEx(green, cv2.MORPH_CLOSE, np.ones((_TALLEST, 1), np.uint8)), 1.5)
    darkness = (1 - green / np.maximum(skin, 0.5)).clip(0) * _zone() + 0.1 * _usual()
    peak = np.sort(darkness.max(0))[-20:].mean()
    darkness /= np.sqrt(peak * np.maximum(darkness.max(0), 0.3 * peak))  # tails are fainter, and count all the same
    # The lighter edge is mostly the shade of the socket.
    hair = (darkness - 0.27).clip(0) + 1e-4 * _usual() + 1e-12
    mass = _smooth(hair.sum(0))
    middle = _smooth((hair * _DOWN).sum(0)) / mass
    middle = np.polyval(np.polyfit(ACROSS / 256, middle, 3, w=mass / mass.max() + 0.01), ACROSS / 256)
    spread = _smooth(np.sqrt(_smooth((hair * (_DOWN - middle) ** 2).sum(0)) / mass))
    return middle, spread, 1.9 * mass / (spread + 1e-3) * (peak / _USUAL_DARKNESS) ** 0.5


def _smooth(row: Floats) -> Floats:
    return np.convolve(row, (0.1, 0.25, 0.3, 0.25, 0.1), "same")


@functools.cache
def _usual_middle() -> Floats:
    return 126 + np.where(ACROSS < 140, 14 / 95**2, 20 / 60**2).astype(np.float32) * (ACROSS - 140) ** 2


@functools.cache
def _zone() -> Floats:
    """Where brows may be: above the lid's fold, and inside the hair at the temple."""
    below = _DOWN - _usual_middle()
    return step(below, -42, -28) * step(below, 30, 17) * step(ACROSS, 14, 34) * step(ACROSS, 216, 196)


@functools.cache
def _usual() -> Floats:
    """A faint brow under every face's own, so that none is left without."""
    return np.exp(-(((_DOWN - _usual_middle()) / 10) ** 2)) * step(ACROSS, 35, 60) * step(ACROSS, 205, 170)
