"""What the artist has painted on a map, as a layer that can go over the next one, at any size. No bpy here."""

import base64
import functools
import io
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ..inference.asset import Floats

Pixels = NDArray[np.uint8] | NDArray[np.uint16]  # (H, W) or (H, W, 3), top row first; only a square one changes size
TOLERANCE = 2.5 / 255  # devices differ by a level or two; paint differs by more


class _Layer(NamedTuple):
    size: int
    where: NDArray[np.int32]  # texels, counted row by row
    paint: Floats  # for each, its premultiplied channels and then its opacity


def painted_over(generated: Pixels, layer: str) -> Pixels:
    """`generated` with the paint `layer` on top."""
    if not layer:
        return generated
    _, where, paint = _at_size(layer, generated.shape[1])
    result = generated.copy()
    rows, white = result.reshape(len(result) * result.shape[1], -1), np.iinfo(generated.dtype).max
    rows[where] = np.rint(np.clip(rows[where] * (1 - paint[:, -1:]) + paint[:, :-1] * white, 0, white))
    return result


def lifted(
    shown: Floats, generated: Pixels, layer: str, unstroked: Pixels | None = None, tolerance: float | Floats = TOLERANCE
) -> str:
    """`layer` with the strokes that make `generated` look like `shown`, (S, S, 4) from 0 to 1.

    `unstroked` is what was shown before the strokes, if not just `generated` under `layer`. Each stroke gets the least
    opacity that explains it, so that a soft edge does not carry the old skin's colour onto the new skin.
    """
    size, white = generated.shape[1], np.float32(np.iinfo(generated.dtype).max)
    expected: np.ndarray = np.atleast_3d(painted_over(generated, layer) if unstroked is None else unstroked)
    stroked = np.zeros(generated.shape[:2], bool)
    for c in range(expected.shape[2]):
        stroked |= np.abs(shown[..., c].clip(0, 1) - expected[..., c] / white) > tolerance
    if not stroked.any():
        return layer
    below, above = np.atleast_3d(generated)[stroked] / white, shown[stroked][:, : expected.shape[2]].clip(0, 1)
    room = np.where(above > below, 1 - below, below)
    opacity = (np.abs(above - below) / np.maximum(room, 1e-6)).max(axis=1, keepdims=True)
    visible = (np.abs(above - below) > TOLERANCE).any(axis=1)
    paint = np.hstack([above - (1 - opacity) * below, opacity])
    new = _Layer(size, np.flatnonzero(stroked)[visible].astype(np.int32), paint[visible])
    if layer:
        # Paint keeps the largest size at which any of it was made.
        old = _at_size(layer, max(size, _read(layer).size))
        new, zoom = _resampled(new, old.size), old.size // size
        kept = ~stroked[old.where // old.size // zoom, old.where % old.size // zoom]
        own = np.isin(new.where, old.where[kept], invert=True)
        new = _Layer(old.size, np.r_[old.where[kept], new.where[own]], np.r_[old.paint[kept], new.paint[own]])
    return _written(new)


@functools.lru_cache(maxsize=8)
def with_size(layer: str, size: int) -> str:
    """Release 0.3.0 and those before it stored no size in a layer: it had its map's."""
    if not layer:
        return layer
    with np.load(io.BytesIO(base64.b64decode(layer))) as stored:
        return layer if "size" in stored else _written(_Layer(size, stored["where"], stored["paint"]))


@functools.lru_cache(maxsize=4)
def _at_size(layer: str, size: int) -> _Layer:
    return _resampled(_read(layer), size)


def _resampled(layer: _Layer, size: int) -> _Layer:
    if size == layer.size or not len(layer.where):
        return layer._replace(size=size)
    how = cv2.INTER_AREA if size < layer.size else cv2.INTER_LINEAR

    def scaled(channel: Floats) -> Floats:
        plane = np.zeros(layer.size**2, np.float32)
        plane[layer.where] = channel
        return cv2.resize(plane.reshape(layer.size, -1), (size, size), interpolation=how).ravel()

    where = np.flatnonzero(scaled(layer.paint[:, -1])).astype(np.int32)
    return _Layer(size, where, np.stack([scaled(channel)[where] for channel in layer.paint.T], 1))


def _written(layer: _Layer) -> str:
    if not len(layer.where):
        return ""
    file = io.BytesIO()
    np.savez_compressed(file, size=layer.size, where=layer.where, paint=layer.paint.astype(np.float16))
    return base64.b64encode(file.getvalue()).decode()  # as text: Blender's properties damage raw bytes


def _read(layer: str) -> _Layer:
    with np.load(io.BytesIO(base64.b64decode(layer))) as stored:
        return _Layer(int(stored["size"]), stored["where"], stored["paint"].astype(np.float32))
