"""Where a face creases, and at what age: the curves of one person's wrinkles, on the canvas."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from .atlas import CANVAS_SIZE
from .seeds import stream

# Four points that a crease passes through (pixels from the midline, pixels from the top), the age at which
# it starts, and its depth in old age in millimetres: of its sharp bottom, its shoulders and the broad fold.
# A negative depth is a swelling.
_Crease = tuple[list[tuple[float, float]], float, tuple[float, float, float]]
_KNOTS = np.linspace(0, 1, 4)


@dataclass(frozen=True)
class Creases:
    places: Floats  # (2, creases, points) canvas pixels
    onset: Floats  # (creases,) years
    depth: Floats  # (3, creases, points) millimetres, at the three widths


@functools.lru_cache(maxsize=4)
def creases(skin_seed: int, points: int) -> Creases:
    random = stream(skin_seed, "creases")
    # The two sides of a face crease alike, but not the same.
    one_side = [*_around_the_eye(random), *_around_the_mouth(random), *_between_the_brows(random)]
    knots, onset, depth = (np.array(column) for column in zip(*one_side, *one_side, *_forehead(random), strict=True))
    knots[: len(one_side), :, 0] *= -1
    knots += random.normal(0, 1.2, knots.shape)
    onset += random.normal(0, 2, onset.shape)
    t = np.linspace(0, 1, points)
    through = np.vander(t, 4) @ np.linalg.inv(np.vander(_KNOTS))
    phases = np.outer((5, 9, 15, 23), t)
    waves, swing = np.r_[np.sin(phases), np.cos(phases)], random.normal(0, 0.7, (3, len(knots), 8))
    places = knots.transpose(2, 0, 1) @ through.T + swing[:2] * np.tile((0.8, 0.5, 0.3, 0.2), 2) @ waves
    places[0] += CANVAS_SIZE / 2
    profile = (
        np.sin(np.pi * t).clip(0) ** 0.9 * np.exp(0.17 * swing[2] @ waves) * random.uniform(0.75, 1.2, (len(knots), 1))
    )
    return Creases(
        places.astype(np.float32), onset.astype(np.float32), (depth.T[..., None] * profile).astype(np.float32)
    )


def _joined(x: np.ndarray, y: np.ndarray) -> list[tuple[float, float]]:
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _forehead(random: np.random.Generator) -> Iterator[_Crease]:
    gap, dip, strength = random.uniform(19, 27), random.uniform(-2, 9), random.uniform(0.65, 1.25)
    for row, level in enumerate(np.arange(88, -8, -gap / 2)):
        main = row % 2 == 0
        depth = strength * (1 if main else 0.35) * (1 - 0.05 * row)
        # A line is a few pieces that overlap, each a little off the last.
        for start, end in ((-178, -20), (-95, 95), (20, 178)):
            first, last = (at * (1 - 0.025 * row) + random.uniform(-20, 20) for at in (start, end))
            x = first + (last - first) * _KNOTS
            y = level + dip * np.exp(-((x / 55) ** 2)) + 22 * (x / 180) ** 4
            yield (
                _joined(x, y + random.normal(0, 1.6)),
                30 + 1.5 * row + 14 * (not main),
                (0.1 * depth, 0.27 * depth, 0),
            )


def _between_the_brows(random: np.random.Generator) -> Iterator[_Crease]:
    x, top, depth = random.uniform(12, 23), random.uniform(75, 100), random.uniform(0.3, 1.2)
    yield [(x + 7, 160), (x + 1, 138), (x - 1, 116), (x + 2, top)], 36, (0.12 * depth, 0.36 * depth, 0.25 * depth)
    for y in (160, 173):
        yield [(-16, y - 1), (0, y), (14, y), (28, y + 4)], 50, (0.05, 0.08, 0)


def _around_the_eye(random: np.random.Generator) -> Iterator[_Crease]:
    for angle in np.linspace(-0.45, 1.0, 7) + random.normal(0, 0.07, 7):
        reach = random.uniform(6, 16) + random.uniform(32, 50) * _KNOTS
        turn = angle + 0.004 * reach
        knots = _joined(160 + reach * np.cos(turn), 186 + 6 * angle + 1.15 * reach * np.sin(turn))
        yield knots, random.uniform(28, 48), (0.11, random.uniform(0.12, 0.3), 0)
    bag, low = random.uniform(0.55, 1.3), random.uniform(-3, 4)
    yield [(52, 200), (80, 227 + low), (122, 238 + low), (166, 222)], 30, (0.08 * bag, 0.3 * bag, 0.5 * bag)
    yield [(70, 204), (92, 215), (120, 219), (152, 210)], 36, (0, -0.1 * bag, -0.55 * bag)
    yield [(72, 222), (100, 250), (134, 266), (172, 268)], 50, (0.02, 0.07, 0.35 * bag)
    for y in (208, 215, 223, 246):
        x = random.uniform(62, 90)
        yield [(x, y - 7), (x + 28, y + 2), (x + 58, y + 2), (x + 88, y - 9)], random.uniform(28, 52), (0.09, 0.08, 0)
    yield [(66, 166), (98, 148), (140, 153), (178, 190)], 44, (0.05, 0.16, 0.15)


def _around_the_mouth(random: np.random.Generator) -> Iterator[_Crease]:
    wide, fold, jowl = random.normal(0, 3), random.uniform(0.8, 1.2), random.uniform(0.6, 1.25)
    yield [(60, 262), (86, 304), (112 + wide, 348), (121 + wide, 402)], 22, (0.1 * fold, 0.45 * fold, 0.7 * fold)
    yield [(82, 255), (110, 296), (134 + wide, 338), (145 + wide, 385)], 35, (0, 0, -0.5 * fold)
    yield [(83, 370), (97, 396), (104, 430), (102, 474)], 42, (0.1 * jowl, 0.4 * jowl, 0.6 * jowl)
    yield [(-25, 429), (5, 427), (35, 431), (62, 448)], 35, (0.05, 0.18, 0.2)
    for x in (138.0, 154.0, 172.0, 188.0):
        x, top = x + random.normal(0, 4), random.uniform(285, 335)
        knots = [(x - 8, top), (x + 2, top + 36), (x, top + 72), (x - 18, top + 108)]
        yield knots, random.uniform(50, 64), (0.08, random.uniform(0.12, 0.32), 0.15)
    for x in np.arange(7, 78, 10) + random.normal(0, 2.5, 8):
        edge, fan = 349 + 20 * (x / 85) ** 2, _KNOTS
        yield (
            _joined(x * (1 + 0.1 * fan), edge + 5 - random.uniform(24, 40) * fan),
            random.uniform(52, 66),
            (0.08, 0.11, 0),
        )
        yield _joined(x * (1 + 0.2 * fan), 400 - 22 * (x / 85) ** 2 + 24 * fan), random.uniform(58, 72), (0.06, 0.06, 0)
