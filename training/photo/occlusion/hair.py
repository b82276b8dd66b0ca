"""Drawn hair: fringes, locks that hang over the cheeks, and loose strands."""

from collections.abc import Sequence

import numpy as np

from ....inference import landmark_ids as ids
from ....inference.asset import Floats
from .layers import Layer, Random, any_colour, blank, blurred, coverage, noise, shaded, stroke

# Black, browns, auburn, red, blonds, greys and white.
_COLOURS = np.array(
    [
        *([18, 16, 17], [30, 24, 22], [55, 38, 28], [92, 64, 44], [110, 52, 30], [175, 92, 45]),
        *([160, 125, 85], [205, 170, 120], [225, 205, 165], [115, 112, 110], [170, 168, 166], [222, 220, 216]),
    ]
)
_ALONG = np.linspace(0, 1, 20)[:, None]


def fringe(points: Floats, rng: Random) -> list[Layer]:
    top, brow = points[ids.OUTLINE[0]], points[ids.NASION]
    left, right = points[[127, 356], 0]
    parting, sweep = rng.uniform(left, right), rng.normal(0, 22)
    length, ragged = rng.uniform(-28, 14), rng.uniform(1, 14)
    first, last = (0, 1) if rng.random() < 0.5 else np.sort(rng.uniform(-0.3, 1.3, 2)).clip(0, 1)
    locks = []
    for share in rng.uniform(first, last, rng.integers(5, 28)):
        x = left + share * (right - left)
        root = np.array([(x + parting) / 2 - sweep / 2, top[1] - rng.uniform(28, 45)])
        tip = np.array([x + sweep / 2, brow[1] + length + rng.normal(0, ragged) + sweep * (share - 0.5)])
        locks.append((root, np.array([x - sweep / 3 + rng.normal(0, 5), top[1] - 8]), tip))
    return _drawn(locks, rng.uniform(2, 7), rng.integers(8, 30), rng)


def strands(points: Floats, rng: Random) -> list[Layer]:
    """A few hairs or thin locks, from the hairline to anywhere on the face."""
    locks = []
    for _ in range(rng.integers(1, 7)):
        start = points[ids.OUTLINE[rng.integers(-7, 8)]]
        root = start + 0.25 * (start - points[ids.NASION])
        tip = start + np.array([rng.normal(0, 18) + 0.25 * (points[ids.NASION, 0] - start[0]), rng.uniform(25, 120)])
        locks.append((root, (root + tip) / 2 + rng.normal(0, 16, 2), tip))
    return _drawn(locks, rng.uniform(0.4, 3), rng.choice([2, 3, 5, 10, 20]), rng)


def curtain(points: Floats, rng: Random) -> list[Layer]:
    """Long hair down one side of the face or both."""
    locks = []
    crown = points[ids.OUTLINE[0]] + [rng.normal(0, 20), -30]
    for side, outward in [(234, -1), (454, 1)][slice(*rng.choice([(0, 1), (1, 2), (0, 2)]))]:
        inset, end = rng.uniform(-12, 22), rng.uniform(150, 290)
        for _ in range(rng.integers(6, 14)):
            x = points[side, 0] + outward * (rng.uniform(0, 34) - inset)
            tip = np.array([x - outward * rng.uniform(0, 22), end + rng.normal(0, 12)])
            locks.append((crown + rng.normal(0, 5, 2), np.array([x + outward * 22, crown[1] + 15]), tip))
    return _drawn(locks, rng.uniform(3, 7), rng.integers(12, 30), rng)


def _drawn(locks: Sequence[tuple[np.ndarray, ...]], spread: float, hairs: int, rng: Random) -> list[Layer]:
    """Each lock is a Bezier curve by its root, control point and tip, and `hairs` follow it within `spread` pixels."""
    cover, light = blank(), blank()
    wave, turns, taper = rng.choice([0.3, 0.8, 2, 4]), rng.uniform(4, 26), rng.uniform(0, 0.9)
    contrast = rng.uniform(0.08, 0.28)
    for root, control, tip in locks:
        t = _ALONG * rng.uniform(0.72, 1, (hairs, 1, 1))
        curves = (1 - t) ** 2 * root + 2 * t * (1 - t) * control + t**2 * tip
        curves += (
            rng.normal(0, spread, (hairs, 1, 2)) * (1 - taper * t) + rng.normal(0, spread / 3, (hairs, 1, 2)) * t**2
        )
        curves += wave * t * np.sin(turns * t + rng.uniform(0, 6) + rng.normal(0, 0.4, (hairs, 1, 1)) + [0, 1.5])
        tone = rng.normal(0, contrast / 2)
        for group in np.array_split(curves, min(hairs, 4)):
            value = np.clip(128 * np.exp(tone + rng.normal(0, contrast)), 20, 255)
            for part, width in ((group, 0.5), (group[::3, :14], 1.0))[: 1 + (hairs > 10)]:
                stroke(cover, part, width)
                stroke(light, part, width, value)
    softness = rng.uniform(0.35, 0.8)
    alpha, lit = blurred(coverage(cover), softness), blurred(coverage(light), softness)
    colour = (
        any_colour(rng)
        if rng.random() < 0.06
        else rng.choice(_COLOURS[: rng.choice([4, 12, 12])]) * rng.uniform(0.75, 1.1)
    )
    sheen = np.exp(0.18 * noise(rng, 4, 7))
    return [Layer(shaded(colour, 2 * sheen * lit / (alpha + 1e-4)), alpha, shadow=rng.uniform(0, 0.45))]
