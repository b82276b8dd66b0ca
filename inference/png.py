"""Arrays as PNG files."""

import cv2
import numpy as np
from numpy.typing import NDArray

_TO_OPENCV_ORDER = {3: cv2.COLOR_RGB2BGR, 4: cv2.COLOR_RGBA2BGRA}


def encode_png(image: NDArray[np.uint8] | NDArray[np.uint16]) -> bytes:
    """`image` is (H, W) grey, (H, W, 3) RGB or (H, W, 4) RGBA, top row first. Its bit depth is kept."""
    if image.dtype not in (np.uint8, np.uint16):
        raise TypeError(f"a PNG holds uint8 or uint16, not {image.dtype}")  # OpenCV would truncate without a word
    pixels = cv2.cvtColor(image, _TO_OPENCV_ORDER[image.shape[2]]) if image.ndim == 3 else image
    return cv2.imencode(".png", pixels)[1].tobytes()
