"""What the artist has painted on a map, as a layer that can go over the next one. No bpy here."""

import base64
import io

import numpy as np
from numpy.typing import NDArray

from ..inference.asset import Floats

Pixels = NDArray[np.uint8] | NDArray[np.uint16]  # (S, S) or (S, S, 3), top row first
_TOLERANCE = 2.5 / 255  # devices differ by a level or two; paint differs by more


def painted_over(generated: Pixels, layer: str) -> Pixels:
    """`generated` with the paint `layer` on top."""
    if not layer:
        return generated
    where, paint = _unpacked(layer)
    result = generated.copy()
    rows, white = result.reshape(len(result) ** 2, -1), np.iinfo(generated.dtype).max
    rows[where] = np.rint(np.clip(rows[where] * (1 - paint[:, -1:]) + paint[:, :-1] * white, 0, white))
    return result


def lifted(shown: Floats, generated: Pixels, layer: str) -> str:
    """`layer` with the strokes that make `generated` look like `shown`, (S, S, 4) from 0 to 1.

    Each stroke gets the least opacity that explains it, so that a soft edge does not carry the old
    skin's colour onto the new skin.
    """
    skin, expected = _rows(generated), _rows(painted_over(generated, layer))
    target = np.clip(shown.reshape(len(skin), 4)[:, : skin.shape[1]], 0, 1)
    stroked = (np.abs(target - expected) > _TOLERANCE).any(axis=1)
    if not stroked.any():
        return layer
    where = np.flatnonzero(stroked & (np.abs(target - skin) > _TOLERANCE).any(axis=1)).astype(np.int32)
    below, above = skin[where], target[where]
    room = np.where(above > below, 1 - below, below)
    opacity = (np.abs(above - below) / np.maximum(room, 1e-6)).max(axis=1, keepdims=True)
    paint = np.hstack([above - (1 - opacity) * below, opacity])  # premultiplied
    if layer:
        old_where, old_paint = _unpacked(layer)
        kept = ~stroked[old_where]
        where, paint = np.concatenate([old_where[kept], where]), np.vstack([old_paint[kept], paint])
    if not len(where):
        return ""
    file = io.BytesIO()
    np.savez_compressed(file, where=where, paint=paint.astype(np.float16))
    return base64.b64encode(file.getvalue()).decode()  # as text: Blender's properties damage raw bytes


def _rows(pixels: Pixels) -> Floats:
    return pixels.reshape(len(pixels) ** 2, -1).astype(np.float32) / np.float32(np.iinfo(pixels.dtype).max)


def _unpacked(layer: str) -> tuple[NDArray[np.int32], Floats]:
    with np.load(io.BytesIO(base64.b64decode(layer))) as stored:
        return stored["where"], stored["paint"].astype(np.float32)
