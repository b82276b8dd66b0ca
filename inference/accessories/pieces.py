"""What accessories are lofted from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..asset import Floats, Ints, Topology
from ..parts.meshing import Array, grid, joined, uv_grid


@dataclass(frozen=True)
class Finish:
    name: str
    colour: tuple[float, float, float]  # linear
    roughness: float
    metallic: float = 0.0
    opacity: float = 1.0
    sheen: float = 0.0


@dataclass(frozen=True)
class Accessory:
    vertices: Floats  # (n, 3) metres
    topology: Topology
    finishes: tuple[Finish, ...]
    finish_of: Ints  # (faces,)


Piece = tuple[Array, Topology, Finish]


def lofted(rows: Array, finish: Finish, wrap: bool = True, flip: bool = False) -> Piece:
    """From points (rows, columns, 3)."""
    places = uv_grid(np.linspace(0, 1, rows.shape[1] + wrap), np.linspace(0, 1, len(rows)))
    return rows.reshape(-1, 3), grid(places, wrap, flip), finish


def tube(
    path: Array, up: Array, width: Array | float, depth: Array | float, finish: Finish, closed: bool = False
) -> Piece:
    """A rounded bar along points (n, 3): `depth` across in the direction `up`, and `width` square to that."""
    if closed:
        path, heading = np.r_[path, path[:1]], np.roll(path, -1, 0) - np.roll(path, 1, 0)
        heading = np.r_[heading, heading[:1]]
    else:
        heading = np.gradient(path, axis=0)
    side = np.cross(heading, up)
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    normal = np.cross(side, heading / np.linalg.norm(heading, axis=1, keepdims=True))
    turn = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    x, y = (np.sign(wave) * np.abs(wave) ** 0.6 / 2 for wave in (np.cos(turn), np.sin(turn)))
    sizes = (np.resize(size, len(path))[:, None, None] for size in (width, depth))
    rings = path[:, None] + sum(
        size * way[:, None] * at[:, None] for size, way, at in zip(sizes, (side, normal), (x, y))
    )
    if not closed:
        rings = np.r_[path[:1, None].repeat(len(turn), 1), rings, path[-1:, None].repeat(len(turn), 1)]
    return lofted(rings, finish, flip=True)


def smooth_path(knots: Sequence[Sequence[float]] | Array, closed: bool = False, rounds: int = 3) -> Array:
    """Cuts the corners of a polygon."""
    points = np.array(knots, float)
    for _ in range(rounds):
        start, end = (points, np.roll(points, -1, 0)) if closed else (points[:-1], points[1:])
        cut = np.stack([0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end], 1).reshape(-1, points.shape[1])
        points = cut if closed else np.r_[points[:1], cut, points[-1:]]
    return points


def assembled(pieces: Sequence[Piece]) -> Accessory:
    finishes = tuple(dict.fromkeys(finish for _, _, finish in pieces))
    finish_of = np.concatenate([np.full(len(topology.faces), finishes.index(one)) for _, topology, one in pieces])
    vertices = np.concatenate([points for points, _, _ in pieces]).astype(np.float32)
    return Accessory(vertices, joined([topology for _, topology, _ in pieces]), finishes, finish_of.astype(np.int32))
