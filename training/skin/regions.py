"""The anatomy of the skin as values at the surface's points: regions, distances and directions."""

import functools

import cv2
import numpy as np
from scipy.spatial import cKDTree

from ..head import topology
from ..mesh import Array, Index
from .surface import Surface, ramp

# Outlines on the unrolled head: degrees around it from the nose, and millimetres above the eyes.
_HAIRLINE = (
    *((-10, 69), (0, 68), (18, 70), (34, 66), (43, 56), (47, 40), (52, 27), (60, 14), (66, 2), (70, -16), (80, -18)),
    *((84, 0), (90, 8), (100, 10), (110, 4), (118, -14), (128, -38), (146, -62), (165, -70), (190, -68)),
    *((190, 300), (-10, 300)),
)
_BEARD = (
    *((-10, -44), (6, -44), (13, -47), (20, -53), (26, -56), (36, -52), (48, -42), (58, -29), (64, -14), (66, 8)),
    *((83, 8), (83, -25), (85, -55), (88, -76), (80, -104), (55, -124), (25, -132), (-10, -133)),
)
_MM_PER_DEGREE = 1.5
_LEFT_NOSTRIL_RIM = (7094, 7096)  # an edge of the loop, in base-mesh numbers


def face_regions(surface: Surface, places: Array) -> dict[str, Array]:
    """Soft masks, 0 to 1. `places` are the points' canvas pixels."""
    _, height, depth = _cranial(surface)
    front = ramp(depth, -5, -30) * ramp(surface.distance(np.flatnonzero(surface.normals[:, 1] < -0.5)), 25, 5)
    across, down = np.abs(places[:, 0] - 256), places[:, 1]

    def patch(x: float, y: float, width: float, tall: float, slant: float = 0.0) -> Array:
        return front * np.exp(-(((across - x) / width) ** 2) - ((down - y - slant * (across - x)) / tall) ** 2)

    ears = _ears(surface)
    forehead, nose, cheeks = patch(0, 55, 170, 75), patch(0, 268, 58, 52), patch(155, 272, 72, 58, -0.15)
    chin, ridge = patch(0, 462, 62, 40), patch(0, 205, 34, 65)
    jaw = np.interp(depth, (-85, -45, 0, 40), (-121, -108, -72, -50))
    return {
        "forehead": forehead,
        "nose": nose,
        "cheeks": cheeks,
        "chin": chin,
        "ears": ears,
        "neck": ramp(height - jaw, 5, -22),
        "sockets": (1.1 * patch(112, 170, 64, 28) + 0.6 * patch(52, 184, 18, 28)).clip(0, 1),
        "under_eyes": (patch(104, 220, 52, 17) + 0.7 * patch(66, 208, 24, 13, 0.7)).clip(0, 1),
        "mouth_corners": patch(86, 377, 15, 10, 0.2),
        "nose_wings": patch(62, 290, 20, 24),
        "muzzle": (patch(0, 385, 115, 62) + 0.6 * patch(96, 384, 24, 26)).clip(0, 1),
        "t_zone": (0.8 * patch(0, 70, 120, 70) + nose + ridge + 0.6 * chin + 0.5 * patch(95, 265, 55, 35)).clip(0, 1),
        "sunlit": (patch(0, 238, 190, 58) + 0.55 * forehead + 0.3 * ramp(height, -90, 0) * (1 - ears)).clip(0, 1),
        "pores": (nose + patch(100, 280, 65, 55) + 0.6 * forehead + 0.6 * chin).clip(0, 1),
        "goatee": ramp(np.abs(surface.points[:, 0]), 42, 24) * ramp(depth, -35, -60),
        "lip_gaps": patch(48, 424, 30, 19, -0.25) + 0.5 * patch(0, 340, 8, 16),
    }


def openings(surface: Surface) -> dict[str, Array]:
    """Millimetres from the rims of lids, lips and nostrils, negative inside, and masks of what lies there."""
    head = topology.cut_head()
    upper_lid, lower_lid = (np.r_[arc, head.mirror[arc]] for arc in topology.lid_arcs(head))
    upper_lip, lower_lip = topology.lip_arcs(head, topology.LIP_CONTACT)
    nostril = head.loop(_LEFT_NOSTRIL_RIM)

    def nearer(one: Index, other: Index) -> Array:
        return ramp(np.subtract(*(surface.distance(surface.along(arc)).clip(0, 16) for arc in (other, one))), -1.5, 1.5)

    return {
        "lid_distance": surface.signed_distance(np.union1d(upper_lid, lower_lid)).clip(-4, 12),
        "lip_distance": surface.signed_distance(head.loop(topology.LIP_BORDER)).clip(-6, 6),
        "mouth_distance": surface.signed_distance(head.loop(topology.LIP_CONTACT)).clip(-12, 12),
        "nostril_distance": surface.signed_distance(np.r_[nostril, head.mirror[nostril]]).clip(-4, 4),
        "upper_lid": nearer(upper_lid, lower_lid),
        "upper_lip": nearer(upper_lip, lower_lip),
    }


def hollowness(surface: Surface) -> Array:
    """How shut in each point is, 0 to 1."""
    count = 40
    up = (np.arange(count) + 0.5) / count * 2 - 1
    turn = np.arange(count) * np.pi * (3 - 5**0.5)
    directions = np.c_[np.sqrt(1 - up**2) * np.cos(turn), np.sqrt(1 - up**2) * np.sin(turn), up]
    light = (surface.normals @ directions.T).clip(0)
    seen = np.stack([surface.seen_from(direction, 384) for direction in directions], 1)
    return surface.smoothed(1 - (light * seen).sum(1) / light.sum(1), 8)


def hair_regions(surface: Surface) -> dict[str, Array]:
    """Millimetres inside the hairline and the beard's edge, and the order in which the scalp goes bald."""
    angle, height, depth = _cranial(surface)
    clear_of_ears = surface.distance(np.flatnonzero(_ears(surface) > 0.7)) - 4
    unrolled = np.c_[angle * _MM_PER_DEGREE, height]
    across = np.abs(surface.points[:, 0])
    hairline = _depth_in(_HAIRLINE, unrolled)
    # Balding starts at the temples and on the crown, and leaves a band above the ears and the nape.
    from_front = (depth + 78) / 150 + 0.16 * np.exp(-((across / 22) ** 2))
    from_crown = 0.42 + np.hypot(across, depth - 52) / 130
    band = ramp(height - np.interp(depth, (-70, -20, 40, 100), (30, 54, 56, 30)), 22, -22)
    return {
        "hairline": np.minimum(hairline, 2 * clear_of_ears).clip(-30, 30),
        "balding": np.minimum(from_front, from_crown).clip(0, 0.85) + 1.2 * band,
        "beard_edge": np.minimum(_depth_in(_BEARD, unrolled), 2 * clear_of_ears).clip(-30, 30),
    }


def neck_level(surface: Surface) -> Array:
    """Millimetres down the neck, on planes that tilt as its creases do."""
    _, height, depth = _cranial(surface)
    return (0.42 * depth - height - 100).clip(-40, 90)


def beard_growth(surface: Surface) -> Array:
    """(n, 3) the way that a beard lies: down, outward over the lip, and backward under the jaw."""
    _, height, _ = _cranial(surface)
    x, under = surface.points[:, 0], ramp(surface.normals[:, 2], -0.3, -0.8)
    moustache = ramp(height, -85, -70) * ramp(np.abs(x), 45, 28)
    return np.c_[moustache * (x / 28).clip(-0.7, 0.7), under + 0.15, np.full(len(x), -1.0)]


def wrinkle_lines(surface: Surface) -> list[tuple[Array, Array]]:
    """Directions (n, 3) of fine wrinkles, each with its weight (n,): across the muscles that fold the skin."""
    _, height, depth = _cranial(surface)
    x, y, zero = surface.points[:, 0], surface.normals[:, 1], np.zeros(len(height))
    level = np.c_[-y, surface.normals[:, 0], 0.3 * surface.normals[:, 0]]
    from_eye = x - 32 * np.sign(x)
    below_eye = np.exp(-((from_eye / 20) ** 2) - ((height + 10) / 14) ** 2)
    cheek = ramp(height, -18, -45) * ramp(height - 0.6 * depth, -85, -60) * ramp(depth, 25, 0)
    return [
        (level, 1.0 - cheek),
        (np.c_[zero + 1, zero, from_eye / 22], 2 * below_eye),
        (np.c_[np.tanh(x / 25) * (height + 75) / -70, zero, zero + 1], cheek),
    ]


def _cranial(surface: Surface) -> tuple[Array, Array, Array]:
    """Degrees around the head from the nose, millimetres above the eyes, and millimetres behind the ears."""
    ear = surface.points[_ears(surface) > 0.9]
    depth = surface.points[:, 1] - np.percentile(ear[:, 1], 25)
    height = surface.points[:, 2] - surface.landmarks[[33, 133, 263, 362], 2].mean()
    return np.degrees(np.arctan2(np.abs(surface.points[:, 0]), -depth)), height, depth


@functools.cache
def _ears(surface: Surface) -> Array:
    """Of what MakeHuman's target for the ears moves, the part that stands off the side of the head."""
    moved = np.linalg.norm(topology.cut_head().target("*-ear-trans-up"), axis=1)
    folded = (surface.subdivide @ moved > 0.9 * moved.max()) & (
        surface.normals[:, 0] * np.sign(surface.points[:, 0]) < 0.5
    )
    return ramp(surface.distance(np.flatnonzero(folded)), 9, 2)


def _depth_in(outline: tuple[tuple[int, int], ...], unrolled: Array) -> Array:
    corners = np.array(outline) * [_MM_PER_DEGREE, 1]
    edge = np.linspace(corners, np.roll(corners, -1, 0), 60).reshape(-1, 2)
    contour = corners.astype(np.float32)
    inside = [cv2.pointPolygonTest(contour, point, False) for point in unrolled.tolist()]
    return cKDTree(edge[edge[:, 0] > 0]).query(unrolled)[0] * inside
