"""Quad grids and splines, from which every part is lofted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..asset import Floats, Ints, Topology

Array = NDArray[Any]  # of floats; numpy's stubs infer booleans from arithmetic on a general float type
MM = 0.001  # parts are designed in millimetres and handed out in metres
_ONES = np.ones(3)


def grid(uv: ArrayLike, wrap: bool = False, flip: bool = False) -> Topology:
    """The quads of a row-major grid of vertices whose UVs are `uv`, (rows, columns, 2).

    They face the side from which columns run right and rows run up, or with `flip` the other side.
    With `wrap` the last column is the first again: it has UVs of its own, but no vertices.
    """
    corners = np.asarray(uv, np.float32)
    rows, columns = corners.shape[:2]
    across = columns - wrap
    index = np.arange(rows)[:, None] * across + np.arange(columns) % across

    def quads(values: NDArray) -> NDArray:
        around = [values[:-1, :-1], values[:-1, 1:], values[1:, 1:], values[1:, :-1]]
        return np.stack(around[::-1] if flip else around, axis=2).reshape(-1, 4, *values.shape[2:])

    return Topology(quads(index).astype(np.int32), quads(corners))


def capped(uv: ArrayLike, first: ArrayLike, last: ArrayLike, flip: bool = False) -> Topology:
    """A wrapped `grid`, closed at its first and last rows by two more vertices with the UVs given."""
    corners = np.asarray(uv, np.float32)
    tube = grid(corners, wrap=True, flip=flip)
    rows, across = corners.shape[0], corners.shape[1] - 1
    fan = np.arange(0, across, 2)[:, None] + np.arange(3)
    faces, uvs = [tube.faces], [tube.uv]
    for end, (row, pole_uv) in enumerate(((0, first), (rows - 1, last))):
        rim = fan if bool(end) != flip else fan[:, ::-1]
        faces.append(np.insert(row * across + rim % across, 0, rows * across + end, axis=1))
        uvs.append(np.insert(corners[row][rim], 0, pole_uv, axis=1))
    return Topology(np.concatenate(faces).astype(np.int32), np.concatenate(uvs))


def joined(pieces: Sequence[Topology]) -> Topology:
    """One mesh of several, whose vertices follow each other."""
    starts = np.cumsum([0] + [piece.faces.max() + 1 for piece in pieces[:-1]])
    faces: Ints = np.concatenate([piece.faces + start for piece, start in zip(pieces, starts, strict=True)])
    return Topology(faces.astype(np.int32), np.concatenate([piece.uv for piece in pieces]))


def flipped(topology: Topology) -> Topology:
    """The faces that a mirror image of the vertices needs."""
    return Topology(topology.faces[:, ::-1], topology.uv[:, ::-1])


def uv_grid(u: ArrayLike, v: ArrayLike) -> Array:
    """(rows, columns, 2) from the U of each column and the V of each row."""
    return np.stack(np.meshgrid(u, v), axis=-1)


def loop_spline(places: ArrayLike, count: int) -> Array:
    """(places, count) weights that sample an edge loop as Catmull-Clark subdivision will shape it."""
    distance = np.abs((np.asarray(places)[:, None] - np.arange(count) + count / 2) % count - count / 2)
    return (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6


def lengths(vectors: Array) -> Array:
    """Of (..., 3). This and `scaled` avoid numpy's slow loops over a last axis of three."""
    return np.sqrt((vectors * vectors).reshape(-1, 3) @ _ONES).reshape(vectors.shape[:-1])


def scaled(vectors: Array, factors: Array) -> Array:
    """(..., 3) times (...)."""
    return vectors * factors.repeat(3).reshape(vectors.shape)


def put(vertices: Floats, numbers: NDArray, places: Array) -> None:
    """`vertices[numbers] = places` for contiguous float32 (N, 3), several times faster by moving whole rows."""
    vertices.view("V12").put(numbers, np.ascontiguousarray(places, np.float32).view("V12"))


def clamp(values: Array, low: ArrayLike, high: ArrayLike) -> Array:
    """As `np.clip`, whose overhead is several times the work on arrays this small."""
    return np.minimum(np.maximum(values, low), high)


def smoothstep(x: ArrayLike, zero_at: ArrayLike, one_at: ArrayLike) -> Array:
    t = clamp(np.subtract(x, zero_at) / np.subtract(one_at, zero_at), 0.0, 1.0)
    return t * t * (3 - 2 * t)
