"""Linear heads for gender, group and age on ViT features, fitted to the held-out half of FairFace alone.

Nothing in weights/ is trained against this classifier, this backbone or these photographs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...inference.asset import Bytes
from ...inference.landmark_ids import OUTLINE
from ..backbones import features, photo_features
from ..landmarks.measure import landmarks_of
from ..photos import fairface

BACKBONE = "google/vit-base-patch16-224"
View = Callable[[Bytes], Bytes] | None  # what of a picture the classifier sees; None is all of it
Labels = dict[str, np.ndarray]  # "gender" (0 or 1), "group" (an ancestry's name) and "age" (years)


@dataclass(frozen=True)
class Classifier:
    view: View
    heads: dict[str, Any]
    photo_labels: Labels
    photo_readings: Labels  # cross-validated

    def read(self, images: Sequence[Bytes]) -> Labels:
        """What it makes of 224 px RGB pictures that are framed like FairFace's."""
        seen = self._features(images)
        return {name: head.predict(seen) for name, head in self.heads.items()}

    def levels(self, images: Sequence[Bytes]) -> np.ndarray:
        """(images, 2) years, and the logit of being a man."""
        seen = self._features(images)
        return np.c_[self.heads["age"].predict(seen), self.heads["gender"].decision_function(seen)]

    def _features(self, images: Sequence[Bytes]) -> np.ndarray:
        return features(BACKBONE, [self.view(image) for image in images] if self.view else images)


def face_only(picture: Bytes) -> Bytes:
    """Grey outside the face's outline: a photograph then has no more hair than a render has."""
    landmarks, mask = landmarks_of(picture), np.zeros(picture.shape[:2], np.float32)
    if np.isnan(landmarks).any():
        return picture
    cv2.fillPoly(mask, [landmarks[list(OUTLINE), :2].round().astype(np.int32)], (1,))
    return np.asarray(128 + cv2.GaussianBlur(mask, (0, 0), 2)[..., None] * (picture - np.float32(128)), np.uint8)


def fit_classifier(data: Path, view: View = None) -> Classifier:
    photos = fairface(data, held_out=True)
    seen = photo_features(BACKBONE, photos, view)
    labels = {
        "gender": np.array([int(photo.gender) for photo in photos]),
        "group": np.array([next(iter(photo.ancestry)) for photo in photos]),
        "age": np.array([photo.age for photo in photos]),
    }
    heads = {name: make_pipeline(StandardScaler(), model) for name, model in _linear_models().items()}
    folds = KFold(5, shuffle=True, random_state=0)
    readings = {name: cross_val_predict(head, seen, labels[name], cv=folds) for name, head in heads.items()}
    return Classifier(view, {name: head.fit(seen, labels[name]) for name, head in heads.items()}, labels, readings)


def _linear_models() -> dict[str, Any]:
    """The penalties come from cross-validation on the photographs, with no render in sight."""
    return {
        "gender": LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000),
        "group": LogisticRegression(C=0.001, class_weight="balanced", max_iter=1000),
        "age": Ridge(alpha=1000),
    }
