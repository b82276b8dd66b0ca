"""Lays every strand over the head: along the comb's direction, in layers, and then down under its own weight."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..asset import Floats
from ..parts.meshing import MM
from ..skin.planes import step
from ..skull import Skull, dot, length, unit
from .styles import Style

if TYPE_CHECKING:
    from .scalp import Roots

_DOWN = np.array([0, 0, -1], np.float32)[:, None]
_WHORL = unit(np.array([0.1, 0.62, 0.78], np.float32)[:, None])
_BROW = unit(np.array([0.12, -1.0, 0.1], np.float32)[:, None])
TIES = {
    "tail": unit(np.array([0, 1, 0.22], np.float32)[:, None]),
    "bun": unit(np.array([0, 0.85, 0.62], np.float32)[:, None]),
}
_STEPS = 14
_MOST_LIFT = 9 * MM  # a ray that grazes the neck would carry a strand down to the shoulder


def combed(style: Style, roots: Roots, skull: Skull, scale: float, side: int, random: np.random.Generator) -> Floats:
    """(3, strands, style.points). `scale` is a factor on the length, and `side` that of the parting."""
    ray, count = unit(roots.points - skull.centre[:, None]), len(roots.inside)
    # A barber leaves the top long, and tapers towards ears and nape.
    on_top = step(ray[2] + 0.12 * np.abs(ray[1]), -0.3, 0.72) ** 2
    lengths = (style.sides + (style.top - style.sides) * on_top) * np.float32(scale * MM)
    lengths *= 1 + 0.1 * random.standard_normal(count, np.float32)[roots.clump].clip(-2, 2)
    if style.cut is None:
        lengths *= random.uniform(0.72, 1.1, count).astype(np.float32) * (0.5 + 0.5 * roots.inside)
    along = np.linspace(0, 1, style.points, dtype=np.float32)
    if style.is_coily:
        heading = unit(roots.normals + ray + np.array([0, 0.25, 0.2], np.float32)[:, None])
        return roots.points[..., None] + heading[..., None] * np.outer(lengths, along)
    lumps = random.standard_normal((2, count), np.float32).clip(-2, 2)
    lumps = 1 + 0.16 * lumps[0, roots.lock] + 0.17 * lumps[1, roots.clump] * step(ray[2], 1.1, 0.5)
    layer = style.volume * MM * lumps * random.uniform(0.4, 1.0, count).astype(np.float32)[roots.wisp]
    if style.comb == "tied":
        points = _to_the_tie(style, roots, ray, layer * (0.3 + 0.7 * roots.inside), skull)
        return _with_tendrils(points, roots, ray, random)
    layer *= (0.3 + 0.7 * step(ray[2], -0.4, 0.8)) * np.minimum(lengths / np.float32(style.top * MM), 1) ** 0.6
    is_fringe = style.fringe & (ray[1] < -0.42) & (np.abs(ray[0]) < 1.15 * (-ray[1] - 0.33))
    points = _draped(style, roots, ray, lengths, layer, is_fringe, side, skull)
    if style.cut is None:
        return resampled(points, np.ones(count, np.float32), style.points)
    level = np.float32(style.cut * MM * scale) + np.float32(0.035 * style.cut * MM) * random.standard_normal(
        count, np.float32
    )
    level += np.float32(-0.1 * style.cut * MM) * random.random(count, np.float32)[roots.clump] ** 2 * (not style.fringe)
    level = np.where(is_fringe, (19 + 12 * random.random(count, np.float32) ** 2 - 40 * ray[0] ** 2) * MM, level)
    share = _share_above(points[2], skull.eyes + level)
    # The finest hairs at the hairline never grow long.
    return resampled(points, share * np.where(roots.inside < 0.02, np.float32(0.22), 1), style.points)


def kept_outside(points: Floats, skull: Skull, over_the_ears: bool, gap: float) -> Floats:
    """Roots stay. One that lies under the smoothed surface takes its strand out of it gradually."""
    rays = points - skull.centre[:, None, None]
    distance = length(rays)
    lacking = skull.reach(rays / distance, over_the_ears) + np.float32(gap) - distance
    lacking -= np.maximum(lacking[:, :1], 0) * step(length(points - points[..., :1]), 30 * MM, 0)
    return points + rays * (lacking.clip(0, _MOST_LIFT) / distance)


def resampled(points: Floats, share: Floats, count: int) -> Floats:
    """The first `share` of each strand's points, as `count` of them."""
    last = points.shape[-1] - 1
    at = np.outer(share * last, np.linspace(0, 1, count, dtype=np.float32))
    before = np.minimum(at.astype(np.int32), last - 1)
    flat, index = points.reshape(3, -1), before + (last + 1) * np.arange(len(share), dtype=np.int32)[:, None]
    start = flat.take(index, 1)
    return start + (at - before).astype(np.float32) * (flat.take(index + 1, 1) - start)


def _draped(
    style: Style,
    roots: Roots,
    ray: Floats,
    lengths: Floats,
    layer: Floats,
    is_fringe: np.ndarray,
    side: int,
    skull: Skull,
) -> Floats:
    hangs, centre = style.cut is not None, skull.centre[:, None]
    steps = _STEPS + 6 if hangs else min(style.points - 1, 8)
    runs = np.outer(np.linspace(0, 1, steps + 1, dtype=np.float32) ** (1.6 if hangs else 1.2), lengths)
    parted = np.sign(roots.points[0] - centre[0] - side * style.parting * MM)
    point, path = roots.points, [roots.points]
    sunk = length(point - centre) - skull.reach(ray, hangs)
    heading = _comb(style, ray, parted, is_fringe, side)
    for run, stride in zip(runs[1:], np.diff(runs, axis=0), strict=True):
        weight = step(run, 10 * MM, 110 * MM) * step(ray[2], 0.95, 0.35) if hangs else 0.25 * step(ray[2], 0.7, 0.0)
        wanted = _comb(style, ray, parted, is_fringe, side) * (1 - weight) + _DOWN * weight
        if hangs:  # what would fall over the face goes round it
            over = step(ray[1], -0.45, -0.72) * step(ray[2], 0.75, 0.45) * ~is_fringe
            wanted += over * np.stack([1.1 * parted, 0.5 + 0 * parted, 0.25 + 0 * parted])
        heading = unit(0.6 * heading + unit(wanted))
        moved = point + heading * stride
        distance = length(moved - centre)
        ray = (moved - centre) / distance
        rise = step(run + np.float32(0.3) * stride, 0, min(1.6 * style.volume + 4, 0.9 * style.top) * MM) ** 0.6
        goal = skull.reach(ray, hangs) + sunk * step(run, 30 * MM, 0) + layer * rise + 0.3 * MM
        # Hair lies on the upper half of the head. Below that it hangs, and leans in a little.
        lying = np.maximum(step(ray[2], -0.25, 0.1), np.float32(0.035)) if hangs else np.float32(1)
        moved = centre + ray * (distance + (goal - distance) * np.where(goal > distance, 1, lying * (ray[2] > -0.8)))
        heading, point = unit(moved - point), moved
        path.append(point)
    return np.stack(path, -1).astype(np.float32)


def _comb(style: Style, ray: Floats, parted: Floats, is_fringe: np.ndarray, side: int) -> Floats:
    """Along the head."""
    mirrored = np.array([side, 1, 1], np.float32)[:, None]
    from_whorl = _along(ray - _WHORL * mirrored, ray)
    if style.comb == "back":
        return unit(_along(ray - _BROW * mirrored, ray) + _along(_DOWN, ray) * step(ray[1], -0.2, 0.6))
    if style.comb == "crown":
        swirl = np.stack([-side * step(ray[1], 0.3, -0.6), 0 * parted, -1.2 * step(ray[2], 0.75, 0.3)])
        return _along(from_whorl + 0.55 * swirl * np.array([1, 1, 2], np.float32)[:, None], ray)
    # Away from the nearest point of the parting, which runs from the forehead to the whorl.
    angle = np.minimum(np.arctan2(ray[1], np.maximum(ray[2], 0.25)), np.float32(0.6))
    aside = _along(
        np.stack([parted * (np.abs(ray[0]) + 0.12 * step(ray[1], 0.7, 0.3)), ray[1] - np.sin(angle), 0 * angle]), ray
    )
    backward = (0.12 if style.fringe else 0.3) + (0.45 if style.cut is None else 0.0) * step(ray[2], 0.9, 0.4)
    aside = _along(aside + np.stack([0 * parted, backward + 0 * parted, -1.2 * step(ray[2], 0.7, 0.1)]), ray)
    return np.where(is_fringe, from_whorl, aside)


def _along(vectors: Floats, ray: Floats) -> Floats:
    return unit(vectors - ray * dot(vectors, ray))


def _to_the_tie(style: Style, roots: Roots, ray: Floats, layer: Floats, skull: Skull) -> Floats:
    along, tie = np.linspace(0, 1, style.points, dtype=np.float32), TIES[style.tie][..., None]
    # Hair from the forehead goes over the crown, and not by whatever way is shortest.
    lifted = np.array([0, 0, 1], np.float32)[:, None, None] * (
        step(ray[1], -0.1, -0.8)[:, None] * 2.2 * along * (1 - along)
    )
    rays = unit(ray[..., None] * (1 - 0.93 * along) + tie * (0.93 * along) + 0.3 * lifted)
    reach = skull.reach(rays)
    sunk = (length(roots.points - skull.centre[:, None]) - reach[:, 0])[:, None] * step(along, 0.25, 0.0)
    height = layer[:, None] * step(along, -0.02, 0.38) ** 0.7 * (along > 0) + 5 * MM * along**6
    return skull.centre[:, None, None] + rays * (reach + sunk + height)


def _with_tendrils(points: Floats, roots: Roots, ray: Floats, random: np.random.Generator) -> Floats:
    """At the temples, a few wisps are too short for the tie, and hang."""
    chance, reach, phase = random.random((3, len(roots.wisp)), np.float32)[:, roots.wisp]
    is_loose = (roots.inside < 0.75) & (ray[1] < -0.3) & (np.abs(ray[0]) > 0.55) & (ray[2] > 0.05) & (chance < 0.2)
    run = np.outer((45 + 70 * reach[is_loose]) * MM, np.linspace(0, 1, points.shape[-1], dtype=np.float32))
    sway = 2.5 * MM * np.sin(run / (13 * MM) + 6 * phase[is_loose, None]) * step(run, 0, 25 * MM)
    out = np.sign(ray[0, is_loose, None]) * (9 * MM * step(run, -10 * MM, 45 * MM) + sway)
    points[:, is_loose] = roots.points[:, is_loose, None] + np.stack([out * (run > 0), 0.1 * run + sway, -run])
    return points


def _share_above(heights: Floats, level: Floats) -> Floats:
    """How much of each strand, counted in its points, comes before it first sinks under `level`."""
    below = heights[:, 1:] < level[:, None]
    first, rows = below.argmax(1), np.arange(len(level))
    start, end = heights[rows, first], heights[rows, first + 1]
    share = (first + ((start - level) / (start - end + np.float32(1e-9))).clip(0, 1)) / below.shape[1]
    return np.where(below.any(1), np.maximum(share, 0.06), 1).astype(np.float32)
