"""Hair as cards: ribbons along some of its strands, with a picture of many hairs on each. Metres."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Floats, Topology
from ..hair.combing import resampled
from ..hair.styles import STYLES, Style
from ..hair_color import WHITE_HAIR, hair_albedo, white_share
from ..parts.meshing import MM, grid, uv_grid
from ..recipe import Recipe
from ..skin.planes import step
from ..skin.seeds import stream
from ..skull import cross, length, unit
from .looks import Look, in_srgb

TRIANGLES = {"high": 64_000, "medium": 24_000, "low": 6_000}
_COLUMNS, _WIDE, _TALL = 4, 128, 512  # the picture holds this many tufts, of so many texels
_LAYERS = 11.0  # how many cards lie over each other, on average
_SURFACE = 0.06  # square metres that short hair covers


@dataclass(frozen=True)
class Cards:
    vertices: Floats  # (n, 3)
    normals: Floats  # (n, 3) those of the whole mass of hair, so that no single card catches the light
    topology: Topology
    look: Look


def hair_cards(strands: Floats, centre: Floats, recipe: Recipe, lod: str) -> Cards:
    """From strands (count, points, 3) in any order, around the skull's `centre`."""
    style, random = STYLES.get(recipe.hair, STYLES["crop"]), stream(recipe.skin_seed, "cards")
    span = float(np.percentile(np.linalg.norm(strands[:, -1] - strands[:, 0], axis=1), 85))
    rows = 2 if style.is_coily else int(np.clip(span / (0.03 if lod == "low" else 0.018), 0, 10)) + 2
    count = min(TRIANGLES[lod] // (2 * (rows - 1)), TRIANGLES[lod] // 5, len(strands))
    chosen = np.ascontiguousarray(strands[random.permutation(len(strands))[:count]].transpose(2, 0, 1))
    paths = resampled(chosen, np.ones(count, np.float32), rows)
    # The outer layers come last, since they are blended in this order.
    paths = paths[:, np.argsort(_layer(paths, centre))]
    outward = _outward(paths, centre)
    area = _LAYERS * _SURFACE * (1 + span / 0.16) * min(len(strands) / style.strands, 1)
    if style.is_coily:
        # A coil stands on end, where a card would not show. Tufts lie across the mass at all depths instead.
        size = np.float32((area / count) ** 0.5)
        middle = paths[..., :1] + np.diff(paths) * random.random((count, 1), np.float32) ** 0.4
        way = unit(cross(outward[..., 1:], random.standard_normal((3, count, 1), np.float32))) + 0.45 * outward[..., 1:]
        paths = middle + way * np.minimum(size, length(np.diff(paths)) + 4 * MM) * np.array([-0.5, 0.5], np.float32)
    heading, run = unit(np.gradient(paths, axis=-1)), length(np.diff(paths)).sum(-1, keepdims=True)
    across = unit(cross(heading, outward) + 0.25 * random.standard_normal((3, count, 1), np.float32) * outward)
    half = (
        np.minimum(area / run.sum(), (0.15 if style.cut else 1.2) * run + MM)
        / 2
        * np.interp(range(rows), (0, 1, 2), (0.3, 0.8, 1))
    )
    if recipe.hat != "none":  # a wide card's edges would stand out through it
        half = half * (0.05 + 0.95 * step(paths[2] - centre[2], 0.055, 0.015))
    sides = np.stack([paths - half * across, paths + half * across], -1)
    one = grid(uv_grid((0.0, 1 / _COLUMNS), np.linspace(1, 0, rows)))
    faces = one.faces + 2 * rows * np.arange(count)[:, None, None]
    uv = one.uv + np.outer(random.integers(0, _COLUMNS, count) / _COLUMNS, (1, 0))[:, None, None]
    topology = Topology(faces.reshape(-1, 4).astype(np.int32), uv.reshape(-1, 4, 2).astype(np.float32))
    vertices, normals = (part.reshape(3, -1).T.astype(np.float32) for part in (sides, outward.repeat(2, -1)))
    return Cards(vertices, normals, topology, _look(style, recipe, random))


def _layer(paths: Floats, centre: Floats) -> Floats:
    """Hair that starts higher lies over what starts lower."""
    return paths[2, :, 0] + length(paths[..., 1] - centre[:, None])


def _outward(paths: Floats, centre: Floats) -> Floats:
    rays = paths - centre[:, None, None]
    rays[2] *= 0.15 + 0.85 * step(rays[2], -0.04, 0.02)  # hair that hangs faces sideways
    return unit(rays)


def _look(style: Style, recipe: Recipe, random: np.random.Generator) -> Look:
    own = hair_albedo(recipe.hair_color, recipe.hair_redness)
    white, t = white_share(recipe.graying), np.linspace(0, 1, 96)
    colour = np.full((_TALL, _COLUMNS * _WIDE, 3), 0.7 * (own + white * (np.array(WHITE_HAIR) - own)), np.float32)
    alpha = np.zeros(colour.shape[:2], np.uint8)
    turns = 5.0 if style.is_coily else min(style.top / style.pitch, 9) if 1 < style.pitch < 50 else 0.6
    for column, number in np.ndindex(_COLUMNS, 34):
        start, phase, lean = random.uniform(-0.42, 0.42), random.uniform(0, 7), random.normal(0, 0.05)
        wave = np.sin(2 * np.pi * turns * t * (1 + lean * style.is_coily * 6) + (phase if turns == 5.0 else column))
        swing = 0.2 if turns > 1 else 0.02
        x = (start * (1 - 0.35 * t * t) * (1 - 1.6 * swing) + lean * t + swing * wave * np.minimum(8 * t, 1)).clip(
            -0.48, 0.48
        )
        first, last = int(random.integers(0, 30 if style.is_coily else 7)), int(random.integers(62, 96))
        points = [np.rint(np.c_[(column + 0.5 + x) * _WIDE, t * _TALL][first:last]).astype(np.int32)]
        hue = (np.array(WHITE_HAIR) if random.random() < white else own) * (0.55 + 0.016 * number + 0.12 * column)
        thickness = 5 if style.is_coily else 3
        cv2.polylines(colour, points, False, (hue * random.uniform(0.7, 1.3)).tolist(), thickness)
        cv2.polylines(alpha, points, False, (255,), thickness, cv2.LINE_AA)
    down = np.linspace(0, 1, _TALL, dtype=np.float32)[:, None]
    fade = step(down, -0.02, 0.25 if style.is_coily else min(6 / style.top, 0.3)) * step(down, 1.05, 0.7)
    if turns > 1:  # each turn of a curl has a lit side
        columns = np.arange(_COLUMNS * _WIDE, dtype=np.float32) / _WIDE
        lit = np.sin(np.float32(2 * np.pi * turns) * down + 2.5 * columns)[..., None]
        colour = colour * (1 + 0.55 * lit) + np.float32(0.008) * (1 + lit) ** 2 / 2
    return Look("Hair", in_srgb(colour, fade * alpha / np.float32(255)), 0.7 if turns > 1 else 0.5, 0.2)
