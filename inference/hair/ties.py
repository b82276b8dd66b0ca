"""The hair beyond the tie: a tail that hangs, or a bun that is wound round."""

import numpy as np

from ..asset import Floats
from ..parts.meshing import MM
from ..skull import Skull, cross, unit
from .combing import TIES
from .styles import Style

_STRANDS, _LOCKS = 7000, 40


def tied(style: Style, skull: Skull, scale: float, points: int, random: np.random.Generator) -> Floats:
    """(3, strands, points) metres."""
    out = TIES[style.tie]
    start, along = skull.centre[:, None] + out * skull.reach(out), np.linspace(0, 1, points, dtype=np.float32)
    lock = np.arange(_STRANDS) * _LOCKS // _STRANDS

    def own(spread: float, shared: float) -> Floats:
        return (spread * random.standard_normal(_STRANDS) + shared * random.standard_normal(_LOCKS)[lock])[:, None]

    right, out = np.array([1, 0, 0], np.float32)[:, None, None], out[..., None]
    if style.tie == "bun":
        # Each lock is a stretch of a coil, and the coil is twisted.
        turn = 2 * np.pi * random.random(_LOCKS)[lock, None] + own(0.3, 0) + 4.2 * along
        twist = 2 * np.pi * random.random(_LOCKS)[lock, None] + own(0.2, 0) + 3.0 * along
        thick = (16 + own(1.3, 1.2)) * np.sin(np.pi * (0.08 + 0.84 * along)) ** 0.35
        ring, rise = (17 + thick * np.cos(twist)) * scale**0.4, (17 + 1.2 * thick * np.sin(twist)) * scale**0.4
        offsets = ring * (right * np.cos(turn) + cross(out, right) * np.sin(turn)) + rise * out
        return (start[..., None] + offsets * MM).astype(np.float32)
    run = style.top * scale * (0.86 + own(0.07, 0.08)).clip(0.4, 1.1) * along**1.25
    arc = np.minimum(run / 26, 1.95)
    middle = np.stack([2.5 * np.sin(run / 60), 12 * np.minimum(run / 12, 1) + 24 * np.sin(arc), 0 * run])
    middle[2] = 26 * (np.cos(arc - 0.35) - np.cos(0.35)) - np.maximum(run - 26 * 1.95, 0)
    middle[1] -= 0.06 * np.maximum(run - 50, 0)
    girth = np.interp(run / (style.top * scale), (0, 0.06, 0.3, 0.7, 1.1), (7, 6, 12, 11, 6))
    across = unit(cross(unit(np.gradient(middle, axis=-1)), right))
    offsets = middle + girth * (right * 1.15 * own(0.3, 0.55).clip(-1.6, 1.6) + across * own(0.3, 0.5).clip(-1.5, 1.5))
    return (start[..., None] + offsets * MM).astype(np.float32)
