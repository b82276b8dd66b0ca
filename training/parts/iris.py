"""Irises: red weighs the body's colour, green the colour around the pupil, blue the ring of old age."""

import cv2
import numpy as np

from ...inference.parts.colours import IRIS_TILES
from ...inference.parts.eyeball import IRIS_FILL, PUPIL
from ...inference.parts.meshing import Array, smoothstep
from .noise import bump, noise, sample, uv_of_pixels

_TILE = 384
_POLAR = (256, 2048)  # from the pupil's edge to the limbus; around


def paint_irises() -> Array:
    tiles = [_iris(np.random.RandomState(seed)) for seed in range(IRIS_TILES**2)]
    return np.vstack([np.hstack(tiles[row * IRIS_TILES : (row + 1) * IRIS_TILES]) for row in range(IRIS_TILES)])


def _iris(random: np.random.RandomState) -> Array:
    u, v = uv_of_pixels(2 * _TILE, 2 * _TILE)
    radius, turn = np.hypot(u - 0.5, v - 0.5) * 2 / IRIS_FILL, np.arctan2(v - 0.5, u - 0.5) / (2 * np.pi) % 1
    outward = np.clip((radius - PUPIL) / (1 - PUPIL), 0, 1)
    disc = sample(_stroma(random), turn * _POLAR[1], outward * (_POLAR[0] - 1))
    disc *= smoothstep(radius, PUPIL - 0.012, PUPIL + 0.02)[..., None]
    arcus = bump(radius, 0.9, 0.085) * (0.8 + 0.12 * noise(random, radius.shape, (40, 40)))
    return cv2.resize(np.dstack([disc, arcus]), (_TILE, _TILE), interpolation=cv2.INTER_AREA)


def _stroma(random: np.random.RandomState) -> Array:
    """(rows, columns, 2) unrolled."""
    row, column = np.indices(_POLAR)
    outward = row / (_POLAR[0] - 1)

    def field(down: float, around: float) -> Array:
        return noise(random, _POLAR, (down, around))

    collarette = random.uniform(0.26, 0.36) + 0.035 * field(1e3, 16) + 0.02 * field(1e3, 70)
    crypts, parting = _crypts(random, collarette[0])
    wavy = column + 3.5 * field(14, 22) + parting
    fibres = sample(0.6 * field(45, 1.6) + 0.6 * field(38, 4) + 0.45 * field(40, 11), wavy, row)
    light = np.exp(0.26 * fibres + 0.1 * field(18, 45))
    light *= 1 + 0.5 * bump(outward, collarette, 0.05) * (1 + 0.4 * field(8, 8))
    light *= 1 - 0.68 * crypts
    for furrow in random.uniform(0.62, 0.84, 3):  # where the iris folds as the pupil widens
        light *= 1 - 0.25 * bump(outward, furrow + 0.012 * field(1e3, 60), 0.012) * smoothstep(
            field(1e3, 90), -0.5, 0.5
        )
    light *= 1 - 0.6 * smoothstep(field(5, 9), 2.7, 3.4)  # freckles
    light *= 0.25 + 0.75 * smoothstep(outward + 0.008 * field(1e3, 5), 0.015, 0.08)  # the pupil's dark ruff
    light *= 1 - 0.74 * smoothstep(outward + 0.015 * fibres, 0.72, 0.97)  # the limbal ring
    inner = smoothstep(outward - collarette - 0.055 * fibres, 0.2, -0.04)
    return np.dstack([light * (1 - inner), light * inner]) / 2  # half, to leave room for bright fibres


def _crypts(random: np.random.RandomState, collarette: Array) -> tuple[Array, Array]:
    """Lens-shaped gaps in the fibres, mostly just outside the collarette, and how the fibres part around them."""
    row, column = np.indices(_POLAR)
    gaps, parting = np.zeros(_POLAR), np.zeros(_POLAR)
    for _ in range(random.randint(18, 38)):
        at = random.randint(_POLAR[1])
        length, width = random.uniform(12, 32), random.uniform(7, 20)
        down = (row - (collarette[at] + 0.03 + random.exponential(0.09)) * _POLAR[0] - length / 2) / length
        around = ((column - at + _POLAR[1] / 2) % _POLAR[1] - _POLAR[1] / 2) / width
        gaps = np.maximum(gaps, smoothstep(np.abs(around) + down**2, 1.15, 0.55) * random.uniform(0.45, 1))
        parting -= 0.7 * width * around * np.exp(-(around**2) / 3 - down**2)
    return gaps, parting
