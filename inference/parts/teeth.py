"""Twenty-eight teeth on two arches, each lofted from its textbook crown measurements.

Millimetres in the bite's own space: the origin is between the edges of the upper central incisors.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..asset import Part
from .meshing import Array, capped, flipped, joined, smoothstep, uv_grid

_AROUND = 16
_WALL_ROWS = np.array([-0.3, 0.05, 0.35, 0.68, 0.9, 1.0])  # from the neck at 0 to the biting edge at 1
_TABLE_ROW = 0.5  # the share of the biting surface's outline at which its one inner ring lies


@dataclass(frozen=True)
class Tooth:
    kind: str
    height: float  # of the crown
    width: float  # along the arch
    neck_width: float
    depth: float  # across the arch
    lean: float  # how far its root lies toward the tongue, for each millimetre from the edge
    edge: float  # Z of its tip


@dataclass(frozen=True)
class Arch:
    """Half an ellipse through the biting edges, and one side's teeth from the midline back."""

    half_width: float
    length: float
    front: float  # Y
    rootward: int  # the sign of Z toward the roots
    teeth: tuple[Tooth, ...]

    def centres(self) -> Array:
        """Each tooth's distance along the arch."""
        widths = np.array([tooth.width for tooth in self.teeth])
        return np.cumsum(widths) - widths / 2

    def place(self, along: ArrayLike, outward: ArrayLike, z: ArrayLike) -> Array:
        """Points (..., 3) from their distances along the arch (positive on the left) and out from it."""
        angles = np.linspace(-2, 2, 401)
        run = np.cumsum(np.hypot(self.half_width * np.cos(angles), self.length * np.sin(angles))) * 0.01
        angle = np.interp(np.asarray(along), run - (run[0] + run[-1]) / 2, angles)
        normal_x, normal_y = self.length * np.sin(angle), -self.half_width * np.cos(angle)
        out = np.asarray(outward) / np.hypot(normal_x, normal_y)
        x = self.half_width * np.sin(angle) + out * normal_x
        y = self.front + self.length * (1 - np.cos(angle)) + out * normal_y
        return np.stack(np.broadcast_arrays(x, y, np.asarray(z)), axis=-1)


# The upper edges rise toward the back, and the lower teeth close some 2 mm inside and behind them.
UPPER = Arch(
    28.0,
    52.0,
    0.0,
    1,
    (
        Tooth("incisor", 10.5, 8.6, 6.6, 7.0, 0.27, 0.0),
        Tooth("incisor", 9.0, 6.6, 4.8, 6.0, 0.28, 0.8),
        Tooth("canine", 10.2, 7.6, 5.5, 8.0, 0.16, 0.0),
        Tooth("premolar", 8.4, 7.0, 5.0, 9.0, 0.05, 0.6),
        Tooth("premolar", 7.8, 6.7, 5.0, 9.0, 0.03, 0.9),
        Tooth("molar", 7.4, 10.2, 8.0, 11.0, 0.0, 1.3),
        Tooth("molar", 7.0, 9.2, 7.0, 10.8, 0.0, 2.2),
    ),
)
LOWER = Arch(
    26.2,
    50.0,
    2.9,
    -1,
    (
        Tooth("incisor", 9.0, 5.3, 3.5, 5.8, 0.27, 1.8),
        Tooth("incisor", 9.4, 5.8, 4.0, 6.2, 0.25, 1.8),
        Tooth("canine", 10.8, 6.9, 5.3, 7.4, 0.1, 2.3),
        Tooth("premolar", 8.5, 7.0, 5.0, 7.5, -0.03, 1.9),
        Tooth("premolar", 8.0, 7.1, 5.0, 8.0, -0.08, 1.9),
        Tooth("molar", 7.5, 11.0, 9.0, 10.4, -0.12, 2.2),
        Tooth("molar", 7.0, 10.4, 8.2, 10.0, -0.14, 3.0),
    ),
)

# For each kind, at each of the wall's rows: the share of its depth; and how square its outline is.
_DEPTHS = {
    "incisor": (0.82, 0.96, 0.84, 0.5, 0.28, 0.15),
    "canine": (0.84, 0.96, 0.94, 0.66, 0.38, 0.16),
    "premolar": (0.8, 0.9, 1.0, 0.95, 0.8, 0.6),
    "molar": (0.84, 0.92, 1.0, 0.97, 0.85, 0.66),
}
_SQUARENESS = {"incisor": 3.2, "canine": 2.2, "premolar": 2.4, "molar": 3.2}


def teeth(arch: Arch) -> Part:
    """V runs from under the gum to the biting surface; U from the whitest tooth to the yellowest."""
    random = np.random.RandomState(3 + arch.rootward)
    vertices, topologies = [], []
    for side in (1, -1):
        for tooth, centre in zip(arch.teeth, arch.centres(), strict=True):
            along, outward, rootward = _crown(tooth)
            twist, shift, wear = random.normal(0, (0.04, 0.1, 0.08))  # no real row is straight
            outward = outward + twist * along + shift - tooth.lean * rootward
            vertices.append(arch.place(side * (centre + along), outward, tooth.edge + arch.rootward * rootward + wear))
            shade = {"incisor": 0.05, "canine": 0.45}.get(tooth.kind, 0.55) + 0.1 * random.rand()
            uv = uv_grid(shade + np.linspace(0, 0.05, _AROUND + 1), 0.25 + 0.65 * np.append(_WALL_ROWS, 1.08))
            topology = capped(uv, (shade, 0.01), (shade, 0.99))
            topologies.append(topology if side * arch.rootward > 0 else flipped(topology))
    return Part(np.concatenate(vertices).astype(np.float32), joined(topologies))


def _crown(tooth: Tooth) -> tuple[Array, Array, Array]:
    """Its vertices' distances along the arch, outward, and from the tip toward the root."""
    turn = np.arange(_AROUND) * 2 * np.pi / _AROUND
    power = _SQUARENESS[tooth.kind]
    outline = np.stack([np.cos(turn), np.sin(turn)])
    a, b = outline / (np.abs(outline) ** power).sum(axis=0) ** (1 / power)  # -1 to 1: backward, outward
    chews = tooth.kind in ("premolar", "molar")
    spread = (-0.25, 0.05, 0.65, 1.0, 0.8, 0.1) if chews else (-0.25, 0.05, 0.62, 1.0, 0.97, 0.6)
    widths = tooth.neck_width + np.array(spread) * (tooth.width - tooth.neck_width)
    depths = np.array(_DEPTHS[tooth.kind]) * tooth.depth
    widths, depths = (np.append(sizes, sizes[-1] * _TABLE_ROW)[:, None] / 2 for sizes in (widths, depths))
    rows = np.append(_WALL_ROWS, 1.0)[:, None]
    scale = np.append(np.ones(len(_WALL_ROWS)), _TABLE_ROW)[:, None]
    # Every crown narrows toward the tongue, and the front ones most.
    along = widths * a * (1 + (0.05 if chews else 0.16 * (1 - rows)) * np.minimum(b, 0))
    rootward = tooth.height * (1 - rows) + _relief(tooth.kind, a * scale, b * scale) * smoothstep(rows, 0.2, 1.0)
    poles = np.array([tooth.height * 1.4, float(_relief(tooth.kind, np.zeros(1), np.zeros(1))[0])])
    return np.append(along, (0, 0)), np.append(depths * b, (0, 0)), np.append(rootward, poles)


def _relief(kind: str, a: Array, b: Array) -> Array:
    """How far the biting surface lies below the tooth's tip, over its outline's -1 to 1 square."""
    if kind == "incisor":  # a straight edge, whose far corner is the rounder
        return 0.3 * a**4 + 0.45 * np.maximum(a, 0) ** 3
    if kind == "canine":
        return 2.1 * np.abs(a + 0.1) ** 1.3
    fissure = np.exp(-((b / 0.5) ** 2)) * (1.5 - 0.7 * a**2)
    if kind == "premolar":  # a tall cusp toward the cheek and a lower one toward the tongue
        return fissure + 1.1 * np.abs(a) ** 1.5 * np.abs(b) + 0.6 * np.maximum(-b, 0)
    return fissure + 0.55 * (1 + np.cos(a * 1.8 * np.pi)) * np.abs(b)  # four cusps
