"""The landmarks that a fit is made to: the networks' answers, averaged and with the lids looked at closely."""

import functools
from collections.abc import Mapping

import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..template import load_template
from .faces import face_size
from .fit_model import UNITS, cage_model, on_landmarks
from .geometry import Array, Index, gaussian_warp
from .iris import Eyes, find_eyes
from .landmarks import Region, landmarks_in, region_around

_ZOOMS = (0.95, 1.05)
_PIN_REACH = 0.085  # face heights


def steady_landmarks(pixels: Bytes, found: Floats, device: str = "auto") -> tuple[Floats, Eyes]:
    """(468, 3) from first landmarks. The network reads a face and its mirror image differently, so it gets both."""
    face, readings = region_around(found), []
    for zoom in _ZOOMS:
        region = Region(face.centre, face.side * zoom, face.angle)
        readings.append(landmarks_in(pixels, region, device)[0])
        readings.append(landmarks_in(pixels, region, device, mirrored=True)[0][landmark_twins()])
    return with_lids(pixels, np.mean(readings, 0), device)


def with_lids(pixels: Bytes, landmarks: Floats, device: str, quick: bool = False) -> tuple[Floats, Eyes]:
    eyes, closer = find_eyes(pixels, landmarks, device, quick), landmarks.copy()
    closer[np.array(ids.EYE_OUTLINES), :2] = eyes.lids
    return closer, eyes


def pinned(landmarks: Floats, pins: Mapping[int, Array]) -> Floats:
    """With each of `pins` at its pixel. A pin takes its neighbours along, since they are wrong with it."""
    found, moved = landmarks[list(pins)], landmarks.copy()
    reach = _PIN_REACH * face_size(landmarks)
    moved[:, :2] += gaussian_warp(found, np.array(list(pins.values())) - found[:, :2], reach, 1e-4, landmarks)
    return moved


@functools.cache
def landmark_twins() -> Index:
    """Each landmark's number on the other side of the face."""
    # The mouth is opened, or the two lips' inner edges would be in the same places.
    points = on_landmarks(load_template().mean + cage_model().expression[..., UNITS.index("jawOpen")])
    return np.linalg.norm(points[:, None] - points * [-1, 1, 1], axis=-1).argmin(1)
