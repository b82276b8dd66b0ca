"""A small portrait without Blender: the draft skin on the mesh, in soft light."""

import functools

import cv2
import numpy as np

from .asset import Bytes, Floats
from .errors import HeadwrightError, quoted
from .parts import part_topologies
from .parts.colours import part_colours
from .parts.eyeball import LIMBUS_UV
from .photo.geometry import Array, Index, triangulate, vertex_normals
from .photo.raster import interpolate, rasterise
from .photo.surface import corner_places, outer_triangles, smoothed
from .pipeline import geometry
from .recipe import Recipe
from .skin import draft_albedo
from .skin.planes import step
from .skin.tone import linear_to_srgb
from .values import to_number, to_whole

_FRAME, _MIDDLE = 0.25, 0.165  # metres: the picture's side, and the height of its centre
_KEY = np.array([-0.35, -0.82, 0.45], np.float32)
_SHEEN = np.array([-0.18, -0.955, 0.235], np.float32)  # halfway between the key light and the view
_BACKGROUND = 56
_EYES = ("eye_left", "eye_right")


def thumbnail(recipe: Recipe, size: int = 160, yaw: float = 0.0, device: str = "auto") -> Bytes:
    """(size, size, 3) sRGB. `yaw` is in degrees."""
    if not isinstance(recipe, Recipe):
        raise HeadwrightError(f"thumbnail needs a Recipe, not {quoted(recipe)}")
    return portrait(recipe, draft_albedo(recipe, device), to_whole("size", size, 16, 1024), to_number("yaw", yaw))


def portrait(recipe: Recipe, albedo: Bytes, size: int, yaw: float = 0.0) -> Bytes:
    """The recipe's head in any albedo."""
    shape, fine, (triangles, places) = geometry(recipe), size * 3 // 2, _surfaces()
    cosine, sine = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    points = np.concatenate([smoothed(shape.skin), *(shape.parts[name] for name in _EYES)]) + np.array([0, 0.04, 0])
    points = points @ np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    x, depth, z = points.T
    projected = np.c_[np.c_[x, _MIDDLE - z] * (fine / _FRAME) + fine / 2, depth].astype(np.float32)
    normals = vertex_normals(points, triangles)
    ahead = np.flatnonzero(normals[triangles, 1].min(1) < 0.1)
    nearest, weights = rasterise(projected, triangles[ahead], fine)
    seen = np.where(nearest < 0, -1, ahead[nearest])

    u, v = np.einsum("yxk,yxkc->cyx", weights, places[seen]).astype(np.float32)
    colour = cv2.remap(albedo, u * len(albedo) - 0.5, v * len(albedo) - 0.5, cv2.INTER_LINEAR).astype(np.float32)
    on_eye = seen >= len(outer_triangles())
    colour[on_eye] = 255 * _eye_colour(recipe, np.hypot(u - 0.5, v - 0.5)[on_eye] / LIMBUS_UV)

    normal = interpolate(normals, triangles, seen, weights).astype(np.float32)
    light = (0.3 + 0.8 * (0.85 * normal @ _KEY + 0.15).clip(0)) ** 0.45
    sheen = (normal @ _SHEEN).clip(0) ** np.where(on_eye, 120, 24) * np.where(on_eye, 150, 13)
    picture = np.where(seen[..., None] < 0, _BACKGROUND, colour * light[..., None] + sheen[..., None])
    return np.asarray(cv2.resize(picture.clip(0, 255).astype(np.uint8), (size, size), interpolation=cv2.INTER_AREA))


def _eye_colour(recipe: Recipe, radius: Floats) -> Floats:
    """sRGB at so many iris radii from the pupil. The white is dimmed, as the lids would shade it."""
    colours, radius = part_colours(_EYES[0], recipe), radius[:, None]
    iris = np.array(colours["iris_red"]) * step(radius, 0.25, 0.4) * (1 - 0.6 * step(radius, 0.75, 1.0))
    return linear_to_srgb(iris + step(radius, 0.92, 1.08) * (0.75 * np.array(colours["red"]) - iris))


@functools.cache
def _surfaces() -> tuple[Index, Array]:
    """The triangles of the skin and then of both eyes, and each corner's place in its map."""
    eye = part_topologies()[_EYES[0]]
    own = triangulate(np.where(eye.faces < 0, -1, np.arange(eye.faces.size).reshape(-1, 4)))
    first, count = len(geometry(Recipe()).skin), eye.faces.max() + 1
    triangles = [outer_triangles(), *(eye.faces.ravel()[own] + first + k * count for k in range(2))]
    return np.concatenate(triangles), np.concatenate([corner_places(), *[eye.uv.reshape(-1, 2)[own]] * 2])
