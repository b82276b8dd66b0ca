"""Skin lightness as a picture shows it."""

import cv2
import numpy as np

from ...inference.asset import Bytes, Floats

_CHEEKS_AND_FOREHEAD = (50, 101, 118, 205, 280, 330, 347, 425, 151, 108, 337, 197)


def skin_lab(image: Bytes, landmarks: Floats) -> Floats:
    """The median CIELAB colour (3,) of cheeks, forehead and nose."""
    mask = np.zeros(image.shape[:2], np.uint8)
    radius = max(1, round(0.03 * float(np.ptp(landmarks[:, 0]))))
    for x, y in landmarks[list(_CHEEKS_AND_FOREHEAD), :2]:
        cv2.circle(mask, (round(x), round(y)), radius, 1, -1)
    return np.median(cv2.cvtColor(image[mask > 0][None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0], axis=0)
