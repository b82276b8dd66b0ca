"""A knitted beanie and a baseball cap, lofted over the skull with room for the hair that they press down. Metres."""

import numpy as np

from ..asset import Floats
from ..parts.meshing import MM, Array, smoothstep
from ..skin.planes import step
from ..skull import Skull, length, unit
from .pieces import Accessory, Finish, Piece, assembled, lofted, tube

_WOOL = Finish("Wool", (0.13, 0.028, 0.018), 0.95, sheen=0.15)
_TWILL = Finish("Twill", (0.014, 0.028, 0.07), 0.8, sheen=0.05)
_ROOM = 4.5 * MM  # between the scalp and a hat
# The lower edge's elevation from the middle of the skull, in radians: on the forehead, over the ears, and at the back.
_EDGES = {"beanie": (0.34, 0.17, -0.2), "cap": (0.33, 0.18, -0.02)}


def hat(name: str, skull: Skull) -> Accessory | None:
    return None if name == "none" else assembled(_beanie(skull) if name == "beanie" else _cap(skull))


def pressed_under(name: str, points: Floats, skull: Skull) -> Floats:
    """Hair (3, ...) inside the hat, from whose edge it springs out again."""
    if name == "none":
        return points
    rays = points - skull.centre.reshape(3, *[1] * (points.ndim - 1))
    distance = length(rays)
    x, y, z = rays / distance
    below = _edge(name, -y / (np.hypot(x, y) + np.float32(1e-6))) - np.arcsin(z.clip(-1, 1))
    furthest = skull.reach(rays / distance) + np.float32(_ROOM - 1.2 * MM)
    above = np.maximum(distance - furthest, 0)
    return points - rays * (above * step(below, 0.5, 0.03) ** 0.7 / distance)


def _edge(name: str, ahead: Array) -> Array:
    front, side, back = _EDGES[name]
    return side + ahead * ((front - back) / 2 + ahead * ((front + back) / 2 - side))


def _shell(name: str, skull: Skull, turn: Array, up: Array, beyond: Array) -> Array:
    """(rows, columns, 3) at shares `up` of the way from the edge to the crown, and so far `beyond` the hat's inside."""
    edge = _edge(name, np.cos(turn))
    elevation = edge + up[:, None] * (np.pi / 2 - edge)
    rays = np.stack([np.cos(elevation) * np.sin(turn), -np.cos(elevation) * np.cos(turn), np.sin(elevation)])
    return np.moveaxis(
        skull.centre[:, None, None] + rays * (skull.reach(rays.astype(np.float32)) + _ROOM + beyond), 0, -1
    )


def _beanie(skull: Skull) -> list[Piece]:
    turn = np.linspace(0, 2 * np.pi, 288, endpoint=False)
    ribs = 0.55 * MM * np.cos(72 * turn)
    up = np.r_[np.linspace(0.2, 0.97, 20), 1.0]
    gathers = 1.5 * MM * np.sin(9 * turn + 2 * np.sin(4 * turn)) * (smoothstep(up, 0.5, 0.9) * (up < 1))[:, None]
    body = _shell("beanie", skull, turn, up, 2.5 * MM + ribs * smoothstep(up, 1.0, 0.6)[:, None] + gathers)
    body += np.array([0, 7, 6]) * MM * smoothstep(up, 0.22, 0.62)[:, None, None]
    fold, out = np.array(
        [(0.1, 0), (0, 0), (-0.012, 2), (-0.006, 5), (0.03, 6.8), (0.14, 7.4), (0.25, 7), (0.28, 5.6), (0.285, 2)]
    ).T
    cuff = _shell("beanie", skull, turn, fold, (out * MM)[:, None] + ribs * (out > 1)[:, None])
    return [lofted(body, _WOOL), lofted(cuff, _WOOL)]


def _cap(skull: Skull) -> list[Piece]:
    turn = np.linspace(0, 2 * np.pi, 144, endpoint=False)
    up = np.r_[0.1, 0.0, -0.004, np.linspace(0.01, 1, 20)]
    panels = 1.5 * MM * np.abs(np.sin(3 * turn)) ** 0.3 * smoothstep(up, 1.0, 0.85)[:, None]
    # The front panels are stiffened, and stand up from the forehead.
    stiff = 9 * MM * np.maximum(np.cos(turn), 0) ** 1.5 * (np.sin(np.pi * up.clip(0) ** 0.75) ** 1.5)[:, None]
    crown = _shell("cap", skull, turn, up, (1.2 * MM + panels + stiff) * (np.arange(len(up)) > 1)[:, None])
    across = np.linspace(-1, 1, 33)
    seam = _shell("cap", skull, 1.2 * across, np.zeros(1), np.zeros(1))[0]
    reach = (66 * (1 - np.abs(across) ** 2.6) ** 0.62 + 2) * MM
    outward = unit(np.stack([0.3 * np.sin(1.2 * across), -np.ones_like(across), 0 * across])).T
    share, rise = np.array(
        [(0, 1.8), (0.3, 1.6), (0.65, 1.6), (0.96, 1.6), (1, 0), (0.96, -1.6), (0.5, -1.6), (0, -1.6)]
    ).T
    peak = seam + share[:, None, None] * reach[:, None] * outward
    peak[..., 2] += rise[:, None] * MM - share[:, None] * reach * (0.1 + 0.22 * across**2)
    top = crown[-1, 0]
    sizes = np.array([13, 12, 8]) * MM
    button = tube(top + np.outer([-1, 1.5, 2.8], [0, 0, MM]), np.array([0.0, 1, 0]), sizes, sizes, _TWILL)
    return [lofted(crown, _TWILL), lofted(peak, _TWILL, wrap=False, flip=True), button]
