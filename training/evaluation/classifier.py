"""Linear heads for gender, group and age on ViT features, fitted to the held-out half of FairFace alone.

Nothing in weights/ is trained against this classifier, this backbone or these photographs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm
from transformers import AutoModel

from ...inference.asset import Bytes, Floats
from ..photos import fairface, read_rgb
from ..sources import cached

BACKBONE = "google/vit-base-patch16-224"
Labels = dict[str, np.ndarray]  # "gender" (0 or 1), "group" (an ancestry's name) and "age" (years)


@dataclass(frozen=True)
class Classifier:
    heads: dict[str, Any]
    photo_labels: Labels
    photo_readings: Labels  # cross-validated

    def read(self, images: Sequence[Bytes]) -> Labels:
        """What it makes of 224 px RGB pictures that are framed like FairFace's."""
        seen = features(images)
        return {name: head.predict(seen) for name, head in self.heads.items()}


def fit_classifier(data: Path) -> Classifier:
    photos, kept = fairface(data, held_out=True), cached("classifier_features.npy")
    if not kept.exists():
        np.save(kept, features([read_rgb(photo.path) for photo in photos]))
    seen = np.load(kept)
    labels = {
        "gender": np.array([int(photo.gender) for photo in photos]),
        "group": np.array([next(iter(photo.ancestry)) for photo in photos]),
        "age": np.array([photo.age for photo in photos]),
    }
    heads = {name: make_pipeline(StandardScaler(), model) for name, model in _linear_models().items()}
    folds = KFold(5, shuffle=True, random_state=0)
    readings = {name: cross_val_predict(head, seen, labels[name], cv=folds) for name, head in heads.items()}
    return Classifier({name: head.fit(seen, labels[name]) for name, head in heads.items()}, labels, readings)


def _linear_models() -> dict[str, Any]:
    """The penalties are the best by cross-validation on the photographs."""
    return {
        "gender": LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000),
        "group": LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000),
        "age": Ridge(alpha=1000),
    }


@torch.inference_mode()
def features(images: Sequence[Bytes]) -> Floats:
    """The class token and the mean patch token."""
    backbone = AutoModel.from_pretrained(BACKBONE, add_pooling_layer=False).eval()
    rows = []
    for start in tqdm(range(0, len(images), 8), "Features", disable=None):
        pixels = torch.from_numpy(np.array(images[start : start + 8])).permute(0, 3, 1, 2) / 127.5 - 1
        tokens = backbone(pixel_values=pixels).last_hidden_state
        rows.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1).numpy())
    return np.concatenate(rows)
