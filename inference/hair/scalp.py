"""Grooms a style on one head. Points are (3, strands, points) in metres until the end."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..accessories.hats import pressed_under
from ..asset import Floats, Ints, Strands
from ..parts.meshing import MM
from ..recipe import Recipe
from ..skin.atlas import looked_up, sample
from ..skin.hair import scalp_density
from ..skin.planes import step
from ..skin.seeds import leaning, stream
from ..skin.strokes import ground, scatter
from ..skull import Skull, cross, length, unit
from .combing import combed, kept_outside
from .styles import STYLES, Style
from .ties import tied

_MAP = 256
_WISP = 3.6 * MM  # the side of the cell whose strands make one
_STRAYS = 0.035  # the share of the strands that leave their clump


@dataclass(frozen=True)
class Roots:
    places: Floats  # (2, n) in the map
    points: Floats  # (3, n)
    normals: Floats  # (3, n)
    inside: Floats  # (n,) 0 at the hairline, and 1 well within it
    clump: Ints  # (n,) the number of the strand that leads its clump
    lock: Ints  # (n,) the same for the larger locks that clumps fall into
    wisp: Ints  # (n,) and for the few neighbours that it clings to


def scalp_hair(recipe: Recipe, skull: Skull) -> Strands | None:
    if recipe.hair == "none":
        return None
    style, random = STYLES[recipe.hair], stream(recipe.skin_seed, "groom")
    roots = _roots(recipe, style, skull, random)
    side = 1 if leaning(recipe.skin_seed, "parting") > -0.5 else -1
    points = combed(style, roots, skull, 2**recipe.hair_length, side, random)
    points = _curled(_clumped(points, style, roots, random), style, roots, skull, random)
    points = kept_outside(points, skull, style.cut is not None, 0.4 * MM)
    places, fine = roots.places, roots.inside
    # Streaks: neighbours share their pigment, their bleaching and the age at which they turn white.
    streaks = random.standard_normal((5, len(fine)), np.float32)
    shade = np.exp(0.2 * streaks[0, roots.clump] + 0.1 * streaks[1, roots.lock] + 0.36 * streaks[4, roots.wisp] - 0.08)
    whitens_at = np.argsort(np.argsort(streaks[2] + 0.7 * streaks[3, roots.wisp])).astype(np.float32) / len(fine)
    if style.tie:
        own = tied(style, skull, 2**recipe.hair_length, points.shape[-1], random)
        points, fine = np.concatenate([points, own], 1), np.r_[fine, np.ones(own.shape[1], np.float32)]
        like = np.argsort(roots.clump, kind="stable")[np.arange(own.shape[1]) % len(shade)]
        places, shade, whitens_at = (np.concatenate([one, one[..., like]], -1) for one in (places, shade, whitens_at))
    points = pressed_under(recipe.hat, points, skull)
    radius = np.float32(style.width * MM / 2) * (0.45 + 0.55 * fine)
    return Strands(np.ascontiguousarray(points.transpose(1, 2, 0)), radius, places.T, whitens_at, shade)


def _roots(recipe: Recipe, style: Style, skull: Skull, random: np.random.Generator) -> Roots:
    density = scalp_density(recipe, _MAP)
    whole, there = ground(scalp_density(recipe.replace(hair_recession=0), _MAP)), ground(density)
    count = max(200, round(style.strands * min(there[-1] / whole[-1], 1.0)))
    places = scatter(random, count, there)[:, random.permutation(count)]
    points, normals = skull.on_skin(places)
    inside = step(sample("hairline", places), -2, 14) * step(looked_up(density, places), 0.0, 0.8)
    clumps = max(8, style.clumps * count // style.strands)
    cells = (points.T // _WISP).astype(np.int32) @ np.array([1, 2**10, 2**20], np.int32)
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    wisp = first[cell].astype(np.int32)
    clump, lock = (_nearest(points[:, np.sort(first)], number) for number in (clumps, max(4, clumps // 8)))
    leaders, rank = np.sort(first).astype(np.int32), np.searchsorted(np.sort(first), wisp)
    return Roots(places, points, normals, inside, leaders[clump][rank], leaders[lock][rank], wisp)


def _nearest(points: Floats, count: int) -> Ints:
    """Among the first `count`, which lie anywhere."""
    own = np.ascontiguousarray(points.T)
    return np.asarray(cv2.batchDistance(own, own[:count], cv2.CV_32F, K=1)[1].ravel())


def _clumped(points: Floats, style: Style, roots: Roots, random: np.random.Generator) -> Floats:
    count, along = points.shape[1], np.linspace(0, 1, points.shape[-1], dtype=np.float32)
    grip = np.where(random.random(count) < _STRAYS, 0, random.uniform(0.5, 1.15, count)[roots.wisp]).astype(np.float32)
    span = length(points[..., -1] - points[..., 0])
    for leader, share in (roots.lock, 0.3), (roots.clump, 1.0), (roots.wisp, 0.8 / max(style.clumping, 0.5)):
        towards = points[:, leader] - points
        # Across a parting, or between hairs that are cut differently, there is no clump.
        apart = length(towards[..., -1] - towards[..., 0]) / (span + np.float32(4 * MM))
        held = grip * np.float32(share * style.clumping) * step(apart, 0.55, 0.3)
        points = points + towards * (held[:, None] * along ** (0.45 if style.curl > 1.5 or style.tie else 0.8))
    return points


def _curled(points: Floats, style: Style, roots: Roots, skull: Skull, random: np.random.Generator) -> Floats:
    """Each clump winds about its own middle, and each strand strays a little."""
    count = points.shape[1]
    heading = unit(np.gradient(points, axis=-1))
    outward = (
        points - skull.centre[:, None, None]
        if not style.is_coily
        else np.array([0.3, 0.8, 0.1], np.float32)[:, None, None]
    )
    across = unit(cross(heading, outward))
    up, run = cross(across, heading), np.zeros(points.shape[1:], np.float32)
    run[:, 1:] = length(np.diff(points)).cumsum(-1)

    def own(spread: float) -> Floats:
        return np.float32(spread) * random.standard_normal((count, 1), np.float32)

    along = run / (run[:, -1:] + np.float32(1e-6))
    wild = np.where((random.random((count, 1)) < _STRAYS)[roots.wisp], 3, 1).astype(np.float32) + 1.2 * (
        1 - roots.inside[:, None]
    )
    stray = np.float32(style.frizz * MM) * wild * along * np.minimum(0.35 + run[:, -1:] / np.float32(70 * MM), 1.6)
    sideways, outwards = (
        stray
        * (own(0.45) + own(1.0)[roots.clump] + (own(1.0) + 1.3 * np.sin(along * (5 + own(2)) + own(9)))[roots.wisp])
        for _ in range(2)
    )
    if style.curl:
        leader = roots.lock if style.pitch > 50 else roots.clump
        turns = run[roots.clump] / np.float32(style.pitch * MM) * (1 + own(0.13)[leader])
        phase = np.float32(2 * np.pi) * turns + own(1.2 if style.pitch > 50 else 9)[leader]
        phase = (phase + own(1.0 if style.is_coily else 0.25)) * np.sign(own(1))[leader] ** (style.pitch < 50)
        radius = np.float32(style.curl * MM) * step(run, 0, min(1.3 * style.pitch, 3 * style.curl + style.top / 5) * MM)
        radius *= (1 + own(0.2)[roots.clump] + own(0.1)) * (0.5 + 0.5 * roots.inside[:, None])
        sideways, outwards = sideways + radius * np.cos(phase), outwards + radius * np.sin(phase)
    return points + across * sideways + up * outwards
