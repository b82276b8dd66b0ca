"""Drawn glasses: wire, plastic, half-rim and rimless frames, with clear, glaring or dark lenses."""

import cv2
import numpy as np

from ....inference import landmark_ids as ids
from ....inference.asset import Floats
from .layers import (
    MM,
    Layer,
    Random,
    any_colour,
    blank,
    blurred,
    coverage,
    fill,
    flat,
    mixed,
    noise,
    oval,
    shaded,
    stroke,
)

_METALS = np.array([[175, 140, 90], [160, 155, 150], [95, 85, 80], [40, 36, 36], [120, 80, 60], [200, 185, 170]])
_PLASTICS = np.array([[14, 13, 15], [24, 22, 24], [35, 28, 28], [70, 38, 22], [110, 25, 30], [190, 170, 160]])


def glasses(points: Floats, rng: Random, dark: bool = False) -> list[Layer]:
    is_wire = rng.random() < (0.3 if dark else 0.55)
    width = MM * (rng.uniform(0.9, 2.0) if is_wire else rng.uniform(2.2, 6))
    rims, bridges, arms = _outlines(points, rng, dark)
    frame, faint, lenses = blank(), blank(), blank()
    style = rng.choice(["full", "half", "rimless"], p=[0.6, 0.25, 0.15] if is_wire else [0.85, 0.15, 0])
    for rim in rims:
        fill(lenses, rim)
        stroke(faint, [rim], 1.0)
        if style != "rimless":
            stroke(frame, [rim[19:]], width)
        if style == "full":
            stroke(frame, [rim], width * rng.uniform(0.65, 1))
    stroke(frame, bridges, width)
    stroke(frame, arms, width * rng.uniform(1, 1.8))
    if is_wire:
        for rim in rims:  # the pads on the nose
            fill(faint, oval(rim[np.abs(rim[:, 0] - bridges[0][:, 0].mean()).argmin()] + [0, 4], (2, 4)))

    colour = any_colour(rng) if rng.random() < 0.15 else rng.choice(_METALS if is_wire else _PLASTICS)
    alpha = blurred(coverage(frame), rng.uniform(0.35, 0.7))
    paint = shaded(colour, np.exp(rng.uniform(0.1, 0.5) * noise(rng, rng.integers(8, 50))))
    top_edge = (alpha - np.roll(alpha, 1, 0)).clip(0) + 0.15
    glints = (top_edge * (noise(rng, 22) - rng.uniform(0, 1.5))).clip(0, 0.9)
    edge = shaded(rng.choice(_METALS), np.exp(0.4 * noise(rng, 14)))
    return [
        *_lenses(coverage(lenses), rng, dark),
        Layer(edge, blurred(coverage(faint), 0.5) * np.float32(rng.uniform(0.35, 0.7))),
        Layer(
            mixed(paint, flat(np.full(3, 240)), glints),
            alpha * np.float32(rng.uniform(0.8, 1)),
            shadow=rng.uniform(0, 0.5),
        ),
    ]


def sunglasses(points: Floats, rng: Random) -> list[Layer]:
    return glasses(points, rng, dark=True)


def _outlines(points: Floats, rng: Random, large: bool) -> tuple[list[np.ndarray], ...]:
    """The rims, the bridges and the arms. They are laid out in millimetres, on a plane ahead of the eyes."""
    corners = points[[ids.RIGHT_EYE_OUTER, ids.LEFT_EYE_OUTER]]
    across = (corners[1] - corners[0]) / 90
    axes = np.stack([across, MM * np.array([-across[1], across[0]]) / np.linalg.norm(across)])
    ahead = points[ids.NASION, 0] - corners[:, 0].mean()
    origin = corners.mean(0) + np.array([1.15 * ahead + rng.normal(0, 1), rng.uniform(-2, 9)])
    radii = np.array([rng.uniform(23, 33), rng.uniform(17 if large else 12, 27)])
    gap = rng.uniform(6, 10)
    rim = oval(np.zeros(2), radii, rng.uniform(2, 4.5))
    rim[:, 0] *= 1 - rng.uniform(0, 0.18) * rim[:, 1] / radii[1]
    rim[:, 1] += rim[:, 0] * np.where(rim[:, 1] < 0, rng.uniform(-0.2, 0.08), rng.uniform(-0.1, 0.22))
    rim += [gap + radii[0], 0]
    sides = [np.array([sign, 1]) for sign in (-1, 1)]
    rims = [(rim * side) @ axes + origin for side in sides]
    bridges = []
    for start in (rng.integers(21, 24), 26)[: 1 + (rng.random() < 0.15)]:
        along = np.linspace(-1, 1, 7)
        arch = np.stack([along * rim[start, 0], rim[start, 1] - rng.uniform(0, 4) * (1 - along**2)], 1)
        bridges.append(arch @ axes + origin)
    arms, hinge = [], rim[rng.integers(36, 40)]
    for side, ear in zip(sides, points[[127, 356]], strict=True):
        arm = (np.stack([hinge, np.add(hinge, [6, 0])]) * side) @ axes + origin
        ear = ear + np.array([4 * side[0], rng.normal(0, 4)])
        arms.append(np.vstack([arm, ear]) if (ear[0] - arm[0, 0]) * side[0] > 0 else arm)
    return rims, bridges, arms


def _lenses(inside: Floats, rng: Random, dark: bool) -> list[Layer]:
    glare = flat(np.array([215, 225, 235]) + rng.normal(0, 22, 3))
    patches = noise(rng, rng.integers(8, 30), rng.integers(8, 30)) - rng.uniform(0.4, 1.4)
    reflection = Layer(glare, inside * (patches * rng.uniform(1, 6)).clip(0, rng.uniform(0.35, 0.85)))
    if dark:
        colour = any_colour(rng) * rng.choice([1, 0.3, 0.15, 0.06])
        tint = Layer(
            shaded(colour, np.exp(rng.uniform(0.1, 0.9) * noise(rng, rng.integers(6, 30)))),
            inside * np.float32(min(rng.uniform(0.65, 1.15), 1)),
            shadow=0.3,
        )
    else:
        tint = Layer(flat(any_colour(rng)), cv2.multiply(inside, rng.uniform(0, 0.14)), hides=False)
    return [tint, reflection] if rng.random() < 0.3 else [tint]
