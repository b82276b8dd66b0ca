"""The head and neck cut from the MakeHuman base mesh, and the edge loops that have a meaning."""

import functools
from dataclasses import dataclass

import numpy as np

from .. import makehuman, mesh
from ..mesh import Array, Index

# Base-mesh numbers. A pair is an edge whose loop is meant.
NECK_LOOP = (1522, 8205)
LEFT_LID_RIM = (6785, 6784)
LEFT_EYE_CORNERS = (6850, 6805)  # inner, outer
LIP_CONTACT = (474, 7229)
LIP_BORDER = (455, 7214)
LEFT_NOSTRIL = (7094, 7096)
NOSE_TIP = 5054


@dataclass(frozen=True)
class Head:
    base_index: Index  # (N,)
    faces: Index  # (F, 4)
    island: Index  # (F,) 0 for the outer skin, then the mouth cavity and the right and left eye pouch
    mirror: Index  # (N,)

    @property
    def count(self) -> int:
        return len(self.base_index)

    @property
    def outer_faces(self) -> Index:
        return self.faces[self.island == 0]

    @property
    def rest(self) -> Array:
        """MakeHuman's own neutral head."""
        return makehuman.base_mesh()[0][self.base_index]

    def vertex(self, base_numbers: int | tuple[int, ...] | list[int]) -> Index:
        return np.searchsorted(self.base_index, base_numbers)

    def loop(self, edge: tuple[int, int]) -> Index:
        return np.array(mesh.edge_loop(self.faces, *self.vertex(edge)))

    def enclosed(self, edge: tuple[int, int]) -> Index:
        """The vertices inside a closed loop on the left, and their twins on the right."""
        apart = self.faces[~np.isin(self.faces, self.loop(edge)).any(1)]
        pieces = mesh.islands(apart)
        outside = np.union1d(apart[pieces == np.bincount(pieces).argmax()], self.loop(edge))
        inside = np.setdiff1d(np.arange(self.count), outside)
        return np.r_[inside, self.mirror[inside]]

    def target(self, name: str) -> Array:
        return makehuman.target(name)[self.base_index]

    def flipped(self, vertices: Array) -> Array:
        """The mirror image of vertices or offsets (..., N, 3)."""
        return vertices[..., self.mirror, :] * [-1, 1, 1]

    def symmetric(self, vertices: Array) -> Array:
        return (vertices + self.flipped(vertices)) / 2


@functools.cache
def cut_head() -> Head:
    _, groups, uv_corners = makehuman.base_mesh()
    body = groups["body"]
    neck = mesh.edge_loop(body, *NECK_LOOP)
    apart = body[~np.isin(body, neck).any(1)]
    pieces = mesh.islands(apart)
    above = apart[pieces == pieces[(apart == NOSE_TIP).any(1)][0]]
    kept = np.isin(body, above).any(1)
    base_index, faces = np.unique(body[kept], return_inverse=True)
    faces = faces.reshape(-1, 4)

    # MakeHuman's own UV islands tell the cavities from the skin; its head and neck are two of them.
    uv_island = mesh.islands(uv_corners)[kept]
    centres = makehuman.base_mesh()[0][body[kept]].mean(1)
    island = np.zeros(len(faces), dtype=np.int64)
    for label in np.unique(uv_island):
        inside = centres[uv_island == label]
        if np.ptp(inside[:, 0]) < 0.08:
            side = np.sign(inside[:, 0].mean().round(3))
            island[uv_island == label] = {0: 1, -1: 2, 1: 3}[side]
    return Head(base_index, faces, island, np.searchsorted(base_index, makehuman.mirror()[base_index]))


def lid_arcs(head: Head) -> tuple[Index, Index]:
    """The left eye's upper and lower rim, each from the inner corner to the outer."""
    inner, outer = head.vertex(LEFT_EYE_CORNERS)
    return _arcs(head.loop(LEFT_LID_RIM), inner, outer, head.rest)


def lip_arcs(head: Head, edge: tuple[int, int]) -> tuple[Index, Index]:
    """The upper and lower half of a loop around the mouth, each from the right corner to the left."""
    loop = head.loop(edge)
    across = head.rest[loop, 0]
    return _arcs(loop, head.mirror[loop[across.argmax()]], loop[across.argmax()], head.rest)


def _arcs(loop: Index, start: int, end: int, rest: Array) -> tuple[Index, Index]:
    loop = np.roll(loop, -int(np.flatnonzero(loop == start)[0]))
    split = int(np.flatnonzero(loop == end)[0])
    one, other = loop[: split + 1], np.r_[start, loop[: split - 1 : -1]]
    return (one, other) if rest[one, 2].mean() > rest[other, 2].mean() else (other, one)


def along(arc: Index, positions: Array, fractions: Array) -> tuple[Index, Array]:
    """The two vertices (P, 2) and weights (P, 2) at `fractions` of an arc's length, measured on `positions`."""
    length = np.r_[0, np.linalg.norm(np.diff(positions[arc], axis=0), axis=1).cumsum()]
    place = np.interp(fractions, length / length[-1], np.arange(len(arc)))
    first = place.astype(int).clip(0, len(arc) - 2)
    return np.stack([arc[first], arc[first + 1]], 1), np.stack([first + 1 - place, place - first], 1)
