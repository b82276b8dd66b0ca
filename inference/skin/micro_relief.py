"""Pores, and the lines between them, for maps of 2048 and 4096 texels. Tone has no part in them."""

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..recipe import Recipe
from .atlas import looked_up, sample, whole_window
from .metric import in_the_map
from .planes import blurred, ramp
from .pore_net import PoreNet
from .pore_regions import lids, lips, measured, regional
from .seeds import leaning, stream
from .strokes import draw, splat
from .wrinkles import wrinkle_age

PORE_SIZE = 2048  # texels a side of the pores' plane
LINE_UNIT = 0.15 / 255  # millimetres in a level of the lines' plane
_DEEPEST = 5.6  # a usual pore's depth over the RMS of the scan's relief, which its resolution has flattened
_ROUGH = 0.044  # millimetres: the range of the noise between the lines
_POINT_MM = 0.1  # how far apart the points that make a pore may lie


def coarseness(recipe: Recipe) -> float:
    """The depth of the fine relief; about 1 for a man of 30."""
    own = np.exp(0.13 * leaning(recipe.skin_seed, "pores"))
    return float(
        (0.8 + 0.17 * recipe.shown_gender + 0.15 * ramp(wrinkle_age(recipe), 20, 80)) * own * recipe.pore_strength
    )


def pores(recipe: Recipe, net: PoreNet) -> Floats:
    """(PORE_SIZE, PORE_SIZE) depth in millimetres. They widen with age, and slack skin draws them out."""
    old, count = ramp(wrinkle_age(recipe), 20, 80), len(net.spacing)
    size, depth, turn = stream(recipe.skin_seed, "pores").standard_normal((3, count), np.float32)
    oily, pitted = sample("pores", net.places), looked_up((1 - 0.85 * lids()) * (1 - lips()), net.places)
    size = np.exp(size.clip(-2, 2.3) * (0.2 + 0.07 * oily))
    sigma = np.float32(measured()["pore"]["sigma"] * (1 + 0.15 * old)) * net.spacing * (1.0 + 0.15 * oily) * size
    depth = _depth_at(recipe, net) * pitted * (0.7 + 0.3 * oily) * size * np.exp(0.3 * depth.clip(-2, 2))
    long = 1.1 + np.float32(0.35 + 0.7 * old) * net.alignment + np.float32(0.15 * old)
    # A pore is a spiral of points that thins out as a bell does, with as many as its size needs.
    points = (2.5 + (sigma / np.float32(_POINT_MM)) ** 2).astype(np.int32)
    pore = np.repeat(np.arange(count), points)
    nth = (np.arange(len(pore)) - (points.cumsum() - points)[pore]).astype(np.float32)
    radius = sigma[pore] * np.sqrt(-1.3 * np.log1p((nth + 0.3) / -points[pore].astype(np.float32)))
    around = 3 * turn[pore] + np.float32(2.39996) * nth
    x, y = radius * long[pore] * np.cos(around), radius / long[pore] * np.sin(around)
    places = net.places[:, pore] + in_the_map(net.heading[pore] + np.arctan2(y, x), np.hypot(x, y), net.frame[:, pore])
    volume = (np.float32(2 * np.pi) * depth * sigma**2 / points).astype(np.float32)
    return blurred(splat(places, volume[pore], PORE_SIZE, whole_window(PORE_SIZE)), 0.55)


def fine_lines(recipe: Recipe, net: PoreNet, size: int) -> Bytes:
    """(size, size) depth in LINE_UNIT. Two families cross about the skin's tension, and close up with age."""
    random, old, count = stream(recipe.skin_seed, "fine lines"), ramp(wrinkle_age(recipe), 20, 80), len(net.spacing)
    aligned = net.alignment * (1 + np.float32(0.7 * old) * (1 - net.alignment))
    usual = _depth_at(recipe, net) * np.float32(measured()["pore"]["lines"] * (0.76 + 0.2 * old))
    usual *= 1 - 0.55 * sample("nose", net.places)
    ends, depths = [], []
    for turn, weight, reach in (
        (0.75 * (1 - aligned), 1, 1.35),
        (-0.75 * (1 - aligned), 1, 1.35),
        (1.57, 0.8 - aligned, 1),
    ):
        stray, own = random.standard_normal((2, count), np.float32)
        following = net.neighbours(net.heading + turn + 0.12 * stray, reach)
        # A line keeps some of its depth from one pore to the next.
        own = own + own[following] + own[following[following]]
        ends.append(np.stack([net.places, net.places[:, following]], -1))
        is_near = np.abs(ends[-1][..., 0] - ends[-1][..., 1]).max(0) < 0.012  # not across the gap between islands
        depths.append(usual * weight * np.exp(0.22 * own) * is_near)
    lines = draw(np.concatenate(ends, 1), np.concatenate(depths) / np.float32(LINE_UNIT), size)
    # Between the lines lie finer ones, too close for any map. Without their roughness the skin is plastic.
    noise = np.frombuffer(random.bytes(size * size), np.uint8).reshape(size, size)
    return np.asarray(cv2.addWeighted(lines, 1.0, noise, _ROUGH * coarseness(recipe) / LINE_UNIT / 255, 0.0))


def _depth_at(recipe: Recipe, net: PoreNet) -> Floats:
    # What the scan has on ears and lids is partly their folds, which are drawn apart.
    depth = 0.014 * (regional("depth") / 0.014) ** 0.7 * (1 - 0.3 * np.maximum(lips(), 0.6 * lids()))
    return (
        np.float32(_DEEPEST * coarseness(recipe))
        * looked_up(depth, net.places)
        * (1 - 0.65 * sample("ears", net.places))
    )
