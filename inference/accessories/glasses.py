"""Spectacles: centred on the pupils, clear of brows, lashes and cheeks, on the nose and over the ears. Millimetres."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..parts.loops import eye_loops
from ..parts.meshing import MM, Array, flipped
from ..photo.surface import at_vertices, outer_triangles
from ..skin.atlas import stored
from ..skull import Skull
from .pieces import Accessory, Finish, Piece, assembled, lofted, smooth_path, tube

_BLACK = Finish("Black Frame", (0.008, 0.008, 0.009), 0.22)
_AMBER = Finish("Amber Frame", (0.09, 0.022, 0.008), 0.2)
_GOLD = Finish("Gold Frame", (0.83, 0.64, 0.34), 0.25, metallic=1.0)
_STEEL = Finish("Steel Frame", (0.55, 0.56, 0.58), 0.25, metallic=1.0)
_CLEAR = Finish("Clear Lens", (0.02, 0.025, 0.025), 0.02, opacity=0.1)
_TINTED = Finish("Tinted Lens", (0.006, 0.01, 0.008), 0.02, opacity=0.86)
_AHEAD, _UP = np.array([0.0, -1, 0]), np.array([0.0, 0, 1])
_WRAP, _TILT = 0.0019, 0.09  # how the front curves back at its sides, and leans in at the bottom
_LASHES, _SKIN = 9.5, 1.6  # the room that each needs


@dataclass(frozen=True)
class _Model:
    outline: list[tuple[float, float]]  # of the left lens from its inner edge and the pupil's height, anticlockwise
    rim: tuple[float, float]  # across and deep
    frame: Finish
    lens: Finish = _CLEAR
    bars: tuple[float, ...] = (8.0,)  # the heights at which the two lenses are joined


_MODELS = {
    "round": _Model(
        [(23 + 24.5 * np.cos(a), -3 + 23 * np.sin(a)) for a in np.arange(8) * np.pi / 4], (1.3, 1.8), _GOLD, bars=(4.0,)
    ),
    "rectangular": _Model(
        [(0, 13), (-1, 6), (3, -13), (9, -19), (42, -20), (49, -14), (52, 6), (51, 14), (28, 15)], (3.6, 3.8), _BLACK
    ),
    "cat_eye": _Model(
        [(1, 11), (-2, 0), (8, -20), (38, -22), (51, 0), (56, 18), (50, 18), (24, 16)], (3.4, 3.6), _AMBER
    ),
    "aviator": _Model(
        [(0, 15), (-2, 2), (9, -18), (30, -32), (51, -26), (55, 2), (50, 16), (25, 18)],
        (1.2, 1.8),
        _STEEL,
        _TINTED,
        (7.0, 15.0),
    ),
}


def glasses(name: str, skull: Skull) -> Accessory | None:
    if name == "none":
        return None
    model, middle = _MODELS[name], np.array([skull.centre[0], 0, skull.eyes])
    skin = (skull.surface - middle) / MM
    # A pair of glasses is symmetric, so it must clear whichever side of the face is the fuller.
    skin[:, 0] = np.abs(skin[:, 0])
    lids, is_ear = skin[eye_loops().outside[:, 0]].reshape(-1, 3), at_vertices(stored("ears")) > 0.5
    outer = np.isin(np.arange(len(skin)), outer_triangles())
    face = np.r_[skin[outer & ~is_ear], skin[outer_triangles()[~is_ear[outer_triangles()].any(1)]].mean(1)]
    temple = face[(np.abs(face[:, 2] - 8) < 12) & (face[:, 1] < skin[is_ear, 1].mean()), 0].max()

    inner = np.clip(lids[:, 0].min() - 8.0, 7.5, 12.0)
    outline = smooth_path(model.outline, closed=True)
    outline = outline * (temple - 8 - inner) / 58 + (inner, 0)
    outline[:, 1] = outline[:, 1].clip(-30, 21)
    depth = min(lids[:, 1].min() - _LASHES, _clear_of(face, outline, model) - _SKIN - model.rim[1] / 2)

    def placed(flat: Array) -> Array:
        x, z = np.moveaxis(flat, -1, 0)
        return np.stack([x, depth + _WRAP * x * x - _TILT * z, z], -1)

    shares = np.linspace(1, 0, 5)[:, None, None]
    lens = placed(outline.mean(0) + shares * (outline - outline.mean(0))) + _AHEAD * 2.2 * (1 - shares**2)
    hinge = placed(outline[np.argmax(outline[:, 0] - 0.8 * np.abs(outline[:, 1] - 9))])
    half = [tube(placed(outline), _AHEAD, *model.rim, model.frame, closed=True), lofted(lens, model.lens)]
    half.append(_arm(hinge, face, skin[is_ear], temple, model))
    pieces = [*half, *((points * [-1, 1, 1], flipped(topology), finish) for points, topology, finish in half)]
    for height in model.bars:
        end = outline[np.argmin(outline[:, 0] + 2 * np.abs(outline[:, 1] - height))]
        x = np.linspace(-end[0], end[0], 13)
        bar = placed(np.c_[x, end[1] + 2.2 * (1 - (x / end[0]) ** 2) * (height < 12)])
        nose = (
            face[(face[:, 0] < 4) & (np.abs(face[:, 2] - bar[6, 2]) < 5), 1].min(initial=99) - _SKIN - model.rim[1] / 2
        )
        bar[:, 1] -= max(bar[6, 1] - nose, 0) * np.sqrt(1 - (x / end[0]) ** 2)
        pieces.append(tube(bar, _AHEAD, 1.2 * model.rim[0], model.rim[1], model.frame))
    return assembled([(points * MM + middle, topology, finish) for points, topology, finish in pieces])


def _clear_of(face: Array, outline: Array, model: _Model) -> float:
    """The depth of the front at which a lens and its rim would just touch the face."""
    middle = outline.mean(0)
    (x, z), (own_x, own_z) = (face[:, ::2] - middle).T, (outline - middle).T
    edge = np.interp(np.arctan2(z, x), np.arctan2(own_z, own_x), np.hypot(own_x, own_z), period=2 * np.pi)
    under = face[np.hypot(x, z) < edge + model.rim[0] / 2 + 1.0]
    return float((under[:, 1] - _WRAP * under[:, 0] ** 2 + _TILT * under[:, 2]).min())


def _arm(hinge: Array, face: Array, ear: Array, temple: float, model: _Model) -> Piece:
    root = ear[ear[:, 0] < np.percentile(ear[:, 0], 35)]
    _, y, z = root[root[:, 2].argmax()] + (0, 0, 2.5)

    def beside(y: float, z: float, room: float) -> tuple[float, float, float]:
        return face[np.hypot(face[:, 1] - y, face[:, 2] - z) < 9, 0].max(initial=temple - 15) + room, y, z

    wide = max(hinge[0] + 5, temple - 3)
    knots: list[Any] = [hinge, (wide, hinge[1] + 1, hinge[2]), (wide + 1, hinge[1] + 9, hinge[2])]
    for share in 0.45, 0.75, 1.0:
        x, *rest = beside(hinge[1] + share * (y - hinge[1]), hinge[2] + share * (z - hinge[2]), 3.0)
        knots.append((max(x, wide + share * (temple + 1 - wide)) if share < 1 else x, *rest))
    path = smooth_path([*knots, beside(y + 13, z - 3, 2.2), beside(y + 23, z - 19, 2.2)], rounds=2)
    tall = np.interp(np.linspace(0, 1, len(path)), (0, 0.35, 0.7, 1), (1.3, 1.3, 0.9, 1.0)) * max(model.rim[0], 1.5)
    return tube(path, _UP, 0.7 * model.rim[1], tall, model.frame)
