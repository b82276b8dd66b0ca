"""Tells freckles from lines in a picture of skin."""

import cv2
import numpy as np

from ..asset import Floats


def spot_depth(plane: Floats, reach: int) -> Floats:
    """How far each texel lies below its surroundings in every direction, within `reach` texels. A line does not."""
    strokes = np.ones((1, reach)), np.ones((reach, 1)), np.eye(reach), np.eye(reach)[::-1]
    smooth = cv2.GaussianBlur(plane, (0, 0), reach / 14)
    filled = [cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, stroke.astype(np.uint8)) for stroke in strokes]
    return np.minimum.reduce(filled) - smooth


def line_depth(plane: Floats, sigma: float) -> Floats:
    """The curvature across a valley of about `sigma` texels that keeps its heading. A round spot has none."""
    smooth = cv2.GaussianBlur(plane, (0, 0), sigma)
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=sigma**2 / 4) for order in ((2, 0), (0, 2), (1, 1)))
    valley = xx + yy > 0
    return np.hypot(*(cv2.GaussianBlur(part * valley, (0, 0), 3 * sigma) for part in (xx - yy, 2 * xy)))
