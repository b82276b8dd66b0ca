"""Landmarks of pictures that are each cropped to one face."""

from collections.abc import Sequence

import cv2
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


def mean_frame(photos: Sequence[Photo]) -> Floats:
    """Where the landmarks (468, 2) lie on average in photographs that are cropped alike."""
    return np.nanmean(photo_landmarks(photos), axis=0)[:, :2]


def framed(picture: Bytes, landmarks: Floats, frame: np.ndarray) -> Bytes:
    """The 224 px crop of an upright picture in which its `landmarks` lie nearest to `frame`."""
    scale = np.sqrt(frame.var(0).sum() / landmarks[:, :2].var(0).sum())
    to_crop = np.c_[scale * np.eye(2), frame.mean(0) - scale * landmarks[:, :2].mean(0)]
    crop = cv2.warpAffine(picture, to_crop, (224, 224), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop, np.uint8)
