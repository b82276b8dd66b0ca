"""The tongue at rest inside the lower teeth, in the space of `teeth`."""

import numpy as np

from ..asset import Part
from .meshing import capped

_AROUND = 24
#                 Y  half width  Z of its top  Z of its underside
_SECTIONS = np.array(
    [
        (8.6, 3.0, 0.6, -1.4),
        (9.6, 6.2, 1.6, -2.5),
        (11.5, 9.4, 2.7, -3.6),
        (14.5, 12.2, 3.9, -4.9),
        (19.0, 14.6, 5.3, -7.0),
        (25.0, 16.6, 6.8, -10.5),
        (32.0, 18.0, 7.8, -13.5),
        (39.0, 18.8, 8.0, -14.5),
        (46.0, 19.0, 7.0, -14.5),
        (52.0, 18.2, 4.5, -14.5),
        (56.5, 15.5, 0.0, -14.0),
        (59.0, 10.0, -5.5, -13.0),
    ]
)


def tongue() -> Part:
    """U runs around it, with the groove on top at 0.5; V runs from tip to root."""
    y, half_width, top, bottom = _SECTIONS.T[..., None]
    u = np.linspace(0, 1, _AROUND + 1)
    turn = 2 * np.pi * (u[:-1] - 0.5)
    turn -= 0.3 * np.sin(turn)  # more columns on top, for the groove
    across, up = np.sin(turn), np.cos(turn)
    x = half_width * across * (1 - 0.3 * np.minimum(up, 0) ** 2)
    groove = np.interp(y, (9, 20, 45, 58), (0.1, 0.9, 1.0, 0.2)) * np.exp(-((x / 2.4) ** 2)) * (up > 0)
    widest = bottom + 0.62 * (top - bottom)
    z = widest + np.where(up > 0, top - widest, bottom - widest) * np.abs(up) ** 0.8 - groove
    rings = np.stack(np.broadcast_arrays(x, y, z), axis=-1).reshape(-1, 3)
    vertices = np.concatenate([rings, [(0, 8.3, -0.3), (0, 60, -9.5)]])
    uv = np.stack(np.meshgrid(u, 0.02 + (y[:, 0] - y[0]) / 53), axis=-1)
    return Part(vertices.astype(np.float32), capped(uv, (0.5, 0.0), (0.5, 1.0)))
