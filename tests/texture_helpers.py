"""A generated skin in layouts that are not ours."""

import functools

import cv2
import numpy as np

import headwright
from headwright.inference.photo.surface import corner_places, outer_triangles, smoothed
from headwright.inference.shape import skin_vertices
from headwright.inference.skin import skin_maps
from headwright.inference.texture import layouts
from headwright.inference.texture.placement import drawn
from headwright.inference.texture.through_mesh import Mesh

PERSON = headwright.Recipe(seed=41, age=30, gender=1, ancestry="european", facial_hair=0, freckles=0, hair_color=0.7)


def corners_in(layout):
    """(T, 3, 2) places of the outer triangles."""
    if layout == "makehuman":
        return layouts._outer_corners()[1]
    x, y, z = np.moveaxis(smoothed(skin_vertices(PERSON))[outer_triangles()] - [0, -0.02, 0.16], -1, 0)
    turn, down = np.arctan2(x, -y) / 5, 0.5 - np.arctan2(z, np.hypot(x, y)) / 3.4
    # A mirrored layout holds half a face, as games' often do.
    return np.stack([np.abs(turn) * 1.5 + 0.01 if layout == "mirrored" else 0.5 + turn, down], -1)


@functools.cache
def laid_out(layout, recipe=PERSON, size=1024):
    """The albedo, and each texel's place in our layout."""
    corners = corners_in(layout)
    whole = np.ptp(corners[..., 0], axis=1) < 0.3
    depth = -np.linalg.norm(smoothed(skin_vertices(PERSON))[outer_triangles()] - [0, -0.02, 0.16], axis=-1)
    places = cv2.resize(drawn(corners[whole], corner_places()[whole], depth[whole])[0], (size, size))
    return cv2.remap(skin_maps(recipe).albedo, places * 1024 - 0.5, None, cv2.INTER_LINEAR), places


def mesh_in(layout):
    return Mesh(smoothed(skin_vertices(PERSON)), outer_triangles(), corners_in(layout) * [1, -1] + [0, 1])


def write(path, pixels):
    path.write_bytes(cv2.imencode(path.suffix, pixels[..., [2, 1, 0, 3][: pixels.shape[2]]])[1].tobytes())
    return path
