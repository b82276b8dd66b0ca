"""Cameras on a sphere round the mean face, in nerfstudio's conventions: X right, Y up, looking down -Z."""

from dataclasses import dataclass

import numpy as np

from ..photo.geometry import Array

PITCHES, YAWS = (-30.0, 45.0), (-90.0, 90.0)  # degrees
TARGET = np.array([0.0, -0.015, 0.165])  # metres: the middle of a head with its hair
DISTANCE = 1.0
FOCAL = 2.7  # in widths of the picture


@dataclass(frozen=True)
class View:
    pitch: float  # degrees; a positive one looks down on the head
    yaw: float  # a positive one shows the head's own left side

    @property
    def to_world(self) -> Array:
        """(4, 4)"""
        pitch, yaw = np.radians([self.pitch, self.yaw])
        back = np.array([np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)])
        right = np.array([np.cos(yaw), np.sin(yaw), 0])
        return np.r_[np.c_[right, np.cross(back, right), back, TARGET + DISTANCE * back], [[0, 0, 0, 1]]]

    def project(self, points: Array, size: int) -> Array:
        """(n, 3) pixels from the picture's top left corner, so that a pixel's centre is at a half; and depth."""
        x, y, z = ((points - self.to_world[:3, 3]) @ self.to_world[:3, :3]).T
        return np.c_[size * (0.5 - FOCAL * x / z), size * (0.5 + FOCAL * y / z), -z]


def views(count: int) -> list[View]:
    """Row by row from below. 120 are 6 pitches by 20 yaws, and other numbers keep about that ratio."""
    rows = np.array_split(np.arange(count), max(1, round((0.3 * count) ** 0.5)))
    return [View(pitch, yaw) for pitch, row in zip(_even(PITCHES, len(rows)), rows) for yaw in _even(YAWS, len(row))]


def intrinsics(size: int) -> dict[str, object]:
    focal, middle = FOCAL * size, size / 2
    lens = {"camera_model": "OPENCV", "fl_x": focal, "fl_y": focal, "cx": middle, "cy": middle, "w": size, "h": size}
    return lens | dict.fromkeys(("k1", "k2", "p1", "p2"), 0.0)


def _even(ends: tuple[float, float], count: int) -> list[float]:
    return np.linspace(*ends, count).round(6).tolist() if count > 1 else [0.0]
