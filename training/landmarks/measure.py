"""Landmarks of pictures that are each cropped to one face."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from ...inference.asset import Bytes, Floats
from ...inference.photo.landmarks import detect_faces, find_landmarks, whole
from ..photos import Photo, read_rgb
from ..sources import cached

_SURE = 5.0  # the landmark network's logit


def landmarks_of(image: Bytes) -> Floats:
    """(468, 3), all NaN where no face is found."""
    for face in detect_faces(image, whole(image, zoom=0.7))[:1]:
        landmarks, logit = find_landmarks(image, face)
        if logit > _SURE:
            return landmarks
    return np.full((468, 3), np.nan, np.float32)


def photo_landmarks(photos: Sequence[Photo]) -> Floats:
    """(len(photos), 468, 3). Each photograph's result is kept, so an interrupted run goes on where it stopped."""
    results = []
    for photo in tqdm(photos, "Landmarks", disable=None):
        kept = cached("landmarks") / photo.path.parent.name / f"{photo.path.name}.npy"
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            np.save(kept, landmarks_of(read_rgb(photo.path)))
        results.append(np.load(kept))
    return np.array(results)
