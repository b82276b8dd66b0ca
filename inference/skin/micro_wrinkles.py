"""The wrinkles' sharp bottoms for maps of 2048 and 4096 texels: those of the 1024 map, and creases too fine for it."""

import numpy as np

from ..asset import Bytes, Floats
from ..recipe import Recipe
from .atlas import field, looked_up
from .metric import frames_at, in_the_map
from .openings import lip_mask, mouth_window
from .planes import ramp, resized, step
from .pore_net import PoreNet
from .pore_regions import line_directions
from .seeds import stream
from .strokes import draw, ground, pieces, scatter
from .wrinkles import sharp_lines, slackness, wrinkle_age

WRINKLE_UNIT = 0.6 / 255  # millimetres in a level


def fine_wrinkles(recipe: Recipe, net: PoreNet, size: int) -> Bytes:
    """(size, size) depth in WRINKLE_UNIT."""
    lines = [(*line, 0.45) for line in sharp_lines(recipe)]
    lines += [(*_lip_creases(recipe), 0.35), (*_lid_creases(recipe), 0.3)]
    paths, depths = [], []
    for places, depth, pull in lines:
        # A wrinkle finds its way from pore to pore.
        paths.append(pieces(places + np.float32(pull) * (net.places[:, net.nearest(places)] - places)))
        depths.append((depth[:, 1:] + depth[:, :-1]).ravel() / np.float32(2 * WRINKLE_UNIT))
    return draw(np.concatenate(paths, 1), np.concatenate(depths), size)


def _lip_creases(recipe: Recipe) -> tuple[Floats, Floats]:
    random, count, lips = stream(recipe.skin_seed, "lip creases"), 300, np.zeros((1024, 1024), np.float32)
    lips[mouth_window(1024)] = lip_mask(recipe, 1024) * step(field("mouth_distance", 1024)[mouth_window(1024)], -3, -1)
    reach = random.gamma(3, 0.33, count).astype(np.float32).clip(0.3, 2.2)
    places = _along_the_tension(random, resized(lips, 256), 5.5 * reach, points=8, stray=0.14)
    depth = np.float32((0.06 + 0.015 * ramp(wrinkle_age(recipe), 20, 80)) * recipe.pore_strength**0.5) * reach
    return places, depth[:, None] * _taper(8) * looked_up(lips, places)


def _lid_creases(recipe: Recipe) -> tuple[Floats, Floats]:
    """Even young lids have them."""
    random, count, distance = stream(recipe.skin_seed, "lid creases"), 260, field("lid_distance", 256)
    where = step(distance, 1.5, 3.5) * (step(distance, 12, 9) + 0.6 * field("under_eyes", 256))
    reach = random.gamma(4, 0.25, count).astype(np.float32).clip(0.3, 2.0)
    places = _along_the_tension(random, where, 8 * reach, points=11, stray=0.17)
    depth = np.float32(0.045 * slackness(recipe)) * reach
    return places, depth[:, None] * _taper(11) * looked_up(where.clip(0, 1), places)


def _along_the_tension(
    random: np.random.Generator, where: Floats, lengths: Floats, points: int, stray: float
) -> Floats:
    """(2, lines, points) paths that bend as `line_directions` do."""
    path = [scatter(random, len(lengths), ground(where))]
    turn = np.float32(stray) * random.standard_normal(len(lengths), np.float32)
    heading = np.float32(2 * np.pi) * random.random(len(lengths), np.float32)
    for _ in range(points - 1):
        cosine, sine = looked_up(line_directions(), path[-1])
        either_way = np.arctan2(sine, cosine) / 2 + turn
        heading = np.where(np.cos(either_way - heading) < 0, either_way + np.float32(np.pi), either_way)
        path.append(path[-1] + in_the_map(heading, lengths / (points - 1), frames_at(path[-1])))
    return np.stack(path, -1)


def _taper(points: int) -> Floats:
    return np.sin(np.linspace(0.15, np.pi - 0.15, points, dtype=np.float32))
