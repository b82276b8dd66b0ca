"""The sclera: red weighs its white, green the veins, blue the flushed corners. It is black over the iris."""

import cv2
import numpy as np

from ...inference.parts.eyeball import LIMBUS_UV
from ...inference.parts.meshing import Array, smoothstep
from .noise import noise, uv_of_pixels

_SIZE = 768
_CANVAS = 3 * _SIZE  # veins are drawn large and shrunk, to get widths below a pixel


def paint_sclera() -> Array:
    random = np.random.RandomState(11)
    u, v = uv_of_pixels(_SIZE, _SIZE)
    # The sclera overlaps the cornea above and below, so the visible iris is a little wider than tall.
    radius = np.hypot(u - 0.5, (v - 0.5) * 1.04) / LIMBUS_UV
    deep = cv2.GaussianBlur(_veins(random, 22, 7.0), (0, 0), 2.2)
    veins = 1 - (1 - 0.45 * deep) * (1 - 0.9 * _veins(random, 30, 5.5)) * (1 - 0.4 * _veins(random, 70, 2.0))
    veins *= 0.35 + 0.65 * smoothstep(radius, 1.1, 1.7)
    flush = np.clip(smoothstep(radius, 1.15, 2.3) * (1 + 0.16 * noise(random, radius.shape, (9, 12))), 0, 1)
    weights = np.dstack([(1 - veins) * (1 - flush), veins, (1 - veins) * flush])
    thin = 0.72 + 0.28 * smoothstep(radius, 1.0, 1.3)  # the dark inside shows through near the limbus
    return weights * (smoothstep(radius, 0.94, 1.08) ** 1.5 * thin)[..., None]


def paint_plain_eye() -> Array:
    """Not weights but linear RGB: a gray-brown eye for the solid viewport, which cannot run the material."""
    u, v = uv_of_pixels(256, 256)
    radius = np.hypot(u - 0.5, v - 0.5) / LIMBUS_UV
    stops = (0.28, 0.33, 0.75, 0.95, 1.06)
    colours = np.array([(0, 0, 0), (0.11, 0.07, 0.04), (0.13, 0.1, 0.07), (0.04, 0.03, 0.025), (0.7, 0.67, 0.64)])
    return np.dstack([np.interp(radius, stops, channel) for channel in colours.T])


def _veins(random: np.random.RandomState, count: int, width: float) -> Array:
    """Vessels that wander from the back toward the limbus, branch and thin out. Most come from the corners."""
    canvas = np.zeros((_CANVAS, _CANVAS), np.uint8)
    angles = random.normal(0, 0.6, count) + np.pi * np.arange(count)
    growing = [(0.47 * np.exp(1j * angle), angle + np.pi, width * random.uniform(0.6, 1.2)) for angle in angles]
    while growing:
        at, heading, thickness = growing.pop()
        bend = 0.0
        while thickness > 0.8 and LIMBUS_UV * 1.04 < abs(at) < 0.5:
            bend = 0.45 * bend + random.normal(0, 0.19)
            heading += bend + 0.22 * np.sin(np.angle(-at) - heading)
            step = at + 0.003 * np.exp(1j * heading)
            ends = [(round((p.real + 0.5) * _CANVAS), round((p.imag + 0.5) * _CANVAS)) for p in (at, step)]
            cv2.line(canvas, ends[0], ends[1], (min(255.0, 110 * thickness),), max(1, round(thickness)))
            at, thickness = step, thickness * 0.991
            if random.rand() < 0.035:
                growing.append((at, heading + random.choice((-1, 1)) * random.uniform(0.5, 1.1), thickness * 0.62))
    return cv2.resize(canvas / 255, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
