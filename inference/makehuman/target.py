"""A head for a MakeHuman or MPFB body: the shape as a target, and the skin in that UV layout."""

import cv2
import numpy as np

from ..asset import Floats, Geometry, SkinMaps
from ..parts.meshing import smoothstep
from ..photo.geometry import triangulate
from ..png import encode_png
from ..template import load_template
from .base import TO_OUR_AXES, base_vertices, load_base

_BLEND = 0.05  # metres of the neck over which the body's own shape takes over
_LARGEST, _PADDING = 4096, 1 / 200
_TEXTURES = {"albedo": "diffuseTexture", "displacement": "bumpmapTexture", "roughness": "roughnessmapTexture"}


def target_files(stem: str, shape: Geometry, maps: SkinMaps) -> dict[str, bytes]:
    """Each file's content, by its name."""
    names = {name: f"{stem}_makehuman_{name}.png" for name in _TEXTURES}
    places, cover = _places(min(2 * len(maps.albedo), _LARGEST))
    files = {file: encode_png(_relaid(getattr(maps, name), places, cover)) for name, file in names.items()}
    lines = [f"name {stem}", "diffuseColor 1 1 1", *(f"{_TEXTURES[name]} {file}" for name, file in names.items())]
    return files | {f"{stem}.mhmat": "\n".join([*lines, ""]).encode(), f"{stem}.target": _target(shape).encode()}


def _target(shape: Geometry) -> str:
    base, head = load_base(), load_template().base_index
    offsets = base_vertices(shape) - base.rest
    offsets -= offsets[head[base.neck]].mean(0)
    above = np.linalg.norm(base.rest[:, None] - base.rest[head[base.neck]], axis=2).min(1)
    offsets *= (smoothstep(above, 0, _BLEND) * (base.rest[:, 2] > 0))[:, None]
    offsets[np.setdiff1d(base.body, head)] = 0
    rows = (offsets @ np.linalg.inv(TO_OUR_AXES)).round(5)
    lines = [f"{n} {x:.5f} {y:.5f} {z:.5f}" for n, (x, y, z) in enumerate(rows.tolist()) if x or y or z]
    return "\n".join(["# basemesh hm08", *lines, ""])


def _places(size: int) -> tuple[Floats, Floats]:
    """Over their layout: (size, size, 2) the place in ours, and (size, size) 0 away from the head."""
    corners = triangulate(np.arange(load_template().topology.faces.size).reshape(-1, 4))
    ours, theirs = (
        uv.reshape(-1, 2)[corners] * [1, -1] + [0, 1] for uv in (load_template().topology.uv, load_base().uv)
    )
    pixels, owner = theirs * size - 0.5, np.full((size, size), -1, np.int32)
    for number, triangle in enumerate(np.rint(16 * pixels).astype(np.int32)):
        cv2.fillConvexPoly(owner, triangle, (number,), shift=4)
    away, nearest = cv2.distanceTransformWithLabels(
        (owner < 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    y, x = np.nonzero(owner >= 0)
    affine = (np.linalg.pinv(np.dstack([pixels, np.ones(pixels.shape[:2])])) @ ours).astype(np.float32)[owner[y, x]]
    found = (x[:, None] * affine[:, 0] + y[:, None] * affine[:, 1] + affine[:, 2]).astype(np.float32)
    return found.take(nearest - 1, axis=0), (2 - away / np.float32(_PADDING * size)).clip(0, 1)


def _relaid(image: np.ndarray, places: Floats, cover: Floats) -> np.ndarray:
    """The body gets the value that the map has round the base of the neck."""
    topology = load_template().topology
    u, v = (topology.uv[np.isin(topology.faces, load_base().neck).any(1)].mean(1) * len(image)).astype(int).T
    body = np.median(image[-1 - v, u], axis=0).astype(np.float32)
    head = cv2.remap(image, places * np.float32(len(image)) - np.float32(0.5), None, cv2.INTER_LINEAR)
    return (body + (head - body) * (cover[..., None] if image.ndim == 3 else cover) + 0.5).astype(image.dtype)
