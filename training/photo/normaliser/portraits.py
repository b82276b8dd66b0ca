"""The portraits in the order of their side light, so that training can leave the most side-lit tenth to evaluation."""

from pathlib import Path

import cv2
import numpy as np

from ....inference.asset import Bytes, Floats
from ...landmarks.measure import photo_landmarks
from ...photos import portraits, read_rgb

_CHEEKS = ((116, 117, 118, 101, 36, 205, 187, 123), (345, 346, 347, 330, 266, 425, 411, 352))


def side_light(picture: Bytes, landmarks: Floats) -> float:
    """The difference in mean luma between the two cheeks over their sum, which dark skin does not lessen."""
    luma, means = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), []
    for cheek in _CHEEKS:
        mask = cv2.fillPoly(np.zeros_like(luma), [landmarks[cheek, :2].round().astype(np.int32)], 1)
        means.append(cv2.mean(luma, mask)[0])
    return abs(means[0] - means[1]) / max(sum(means), 1)


def split_portraits(data: Path) -> tuple[list[Path], list[Path]]:
    """The most side-lit tenth, and the rest; each from its most side-lit to its least."""
    photos = portraits(data)
    measures = {
        photo.path: side_light(read_rgb(photo.path), landmarks)
        for photo, landmarks in zip(photos, photo_landmarks(photos))
        if np.isfinite(landmarks).all()
    }
    ranked, tenth = sorted(measures, key=lambda path: -measures[path]), round(len(photos) / 10)
    return ranked[:tenth], ranked[tenth:]


def training_portraits(rest: list[Path]) -> list[Path]:
    """Of those outside the tenth: many of the next most side-lit, and a thin sample of the others."""
    return rest[1:240:3] + rest[2:120:3] + rest[240::8]


def tuning_portraits(rest: list[Path]) -> list[Path]:
    """Side-lit ones that are in neither training nor the final measurement."""
    return rest[:120:3]
