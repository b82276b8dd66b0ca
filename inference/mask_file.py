"""A painted region as a recipe holds it: a small grey PNG file."""

import functools
import io

import cv2
import numpy as np

from .asset import Floats
from .errors import HeadwrightError, quoted
from .png import encode_png

MASK_SIZE = 512


def mask_file(value: object) -> bytes:
    """From such a file, or from a square image (n, n) of any size: levels, truth values, or floats from 0 to 1."""
    if isinstance(value, bytes):
        if value:
            mask_in(value)
        return value
    if not isinstance(value, np.ndarray) or value.ndim != 2 or not value.size or value.dtype.kind not in "buf":
        raise HeadwrightError(f"mask must be a gray image, as an array of rows, not {quoted(value)}")
    if value.shape[0] != value.shape[1]:
        raise HeadwrightError(f"mask must be square, as the head's maps are, not {value.shape[1]} x {len(value)}")
    levels = cv2.convertScaleAbs(
        cv2.resize(as_shares(value), (MASK_SIZE,) * 2, interpolation=cv2.INTER_AREA), alpha=255
    )
    return encode_png(levels) if levels.any() else b""


def as_shares(levels: np.ndarray) -> Floats:
    """From 0 to 1, whatever the array's type."""
    white = np.iinfo(levels.dtype).max if levels.dtype.kind == "u" else 1
    return np.nan_to_num(levels.astype(np.float32) / np.float32(white)).clip(0, 1)


@functools.lru_cache(maxsize=4)
def mask_in(file: bytes) -> Floats:
    """(MASK_SIZE, MASK_SIZE) from 0 to 1. An empty file is an empty mask."""
    if not file:
        return np.zeros((MASK_SIZE, MASK_SIZE), np.float32)
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(file), formats=["PNG"])
        if (image.size, image.mode) == ((MASK_SIZE, MASK_SIZE), "L"):
            return as_shares(np.asarray(image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass
    raise HeadwrightError(f"the mask is damaged: it is not a gray PNG of {MASK_SIZE} x {MASK_SIZE} pixels")
