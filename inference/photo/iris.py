"""The lids and irises, by MediaPipe's eye network, which sees them larger than the face network does."""

from dataclasses import dataclass

import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..sessions import open_session
from .landmarks import Region, direction

_SIZE = 64
_MARGINS = (2.1, 2.3, 2.5)  # the crop, in eye widths; the results are averaged
_ROUND_THE_EYE = [*range(9), *range(15, 8, -1)]  # the network gives the lower lid, then the upper, both inward


@dataclass(frozen=True)
class Eyes:
    """The person's right eye, then their left, in pixels."""

    irises: Floats  # (2, 3) x, y and radius
    lids: Floats  # (2, 16, 2) the landmarks of `landmark_ids.EYE_OUTLINES`


def find_eyes(pixels: Bytes, landmarks: Floats, device: str = "auto", quick: bool = False) -> Eyes:
    margins = _MARGINS[1:2] if quick else _MARGINS
    session = open_session("eye_landmarks.onnx", device)
    corners = landmarks[np.array(ids.EYE_OUTLINES)[:, [0, 8]]]
    width = float(np.linalg.norm(corners[:, 0] - corners[:, 1], axis=-1).mean())
    angle = direction(corners[1, 0] - corners[0, 0])
    found = np.zeros((2, 21, 2), np.float32)
    for side, step in enumerate((1, -1)):  # it knows right eyes only
        for margin in margins:
            region = Region(corners[side, :, :2].mean(0), margin * width, angle)
            crop = region.crop(pixels, _SIZE)[None, :, ::step].astype(np.float32) / 255
            around, iris = (output.reshape(-1, 3)[:, :2] for output in session.run({"image": crop}))
            points = np.r_[around[_ROUND_THE_EYE], iris] - 0.5
            points[:, 0] = (points[:, 0] - (_SIZE - 1) / 2) * step + (_SIZE - 1) / 2
            found[side] += np.c_[points, np.ones(len(points))] @ region.to_image(_SIZE).T / len(margins)
    radii = np.linalg.norm(found[:, 17:] - found[:, 16:17], axis=-1).mean(1)
    return Eyes(np.c_[found[:, 16], radii], found[:, :16])
