"""A small z-buffer rasteriser. Pixel centres are at half coordinates here."""

import numpy as np

from .geometry import Array, Index


def rasterise(points: Array, triangles: Index, size: int) -> tuple[Index, Array]:
    """For points (N, 3) as pixel x, y and depth: each pixel's nearest triangle (-1 for none) and its weights."""
    corners = points[triangles]
    low = np.clip(np.ceil(corners[..., :2].min(1) - 0.5), 0, size).astype(int)
    span = np.clip(np.floor(corners[..., :2].max(1) - 0.5) + 1, 0, size).astype(int) - low
    counts = span.clip(0).prod(1)
    owner = np.repeat(np.arange(len(triangles)), counts)
    rank = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    pixel = low[owner] + np.stack([rank % span[owner, 0], rank // span[owner, 0]], 1)
    relative = corners[owner, :, :2] - (pixel + 0.5)[:, None]
    a, b = np.roll(relative, -1, 1), np.roll(relative, -2, 1)
    areas = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    weights = areas / (areas.sum(1, keepdims=True) + 1e-30)
    inside = np.flatnonzero((weights >= 0).all(1) & (weights.sum(1) > 0.5))
    far_to_near = inside[np.argsort(-(weights[inside] * corners[owner[inside], :, 2]).sum(1))]
    nearest, barycentric = np.full((size, size), -1), np.zeros((size, size, 3))
    x, y = pixel[far_to_near].T
    nearest[y, x], barycentric[y, x] = owner[far_to_near], weights[far_to_near]
    return nearest, barycentric


def interpolate(values: Array, triangles: Index, nearest: Index, weights: Array) -> Array:
    """Vertex values (N, C) as an image (S, S, C) from the result of `rasterise`; 0 where there is no triangle."""
    return np.einsum("yxk,yxkc->yxc", weights, values[triangles[nearest]])
