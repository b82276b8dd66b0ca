"""How masculine, how old and of which group a face looks: linear probes on DINOv2, fitted to FairFace.

They see what landmarks miss, such as a brow ridge or a lid fold. The independent classifier of
training/evaluation shares neither their backbone nor their photographs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..backbones import photo_features
from ..mesh import Array
from ..photos import FAIRFACE_GROUPS, Photo

BACKBONE = "facebook/dinov2-small"


@dataclass(frozen=True)
class Probes:
    """An impression is gender, age, then each group, in units of its spread among people with the same labels."""

    model: Any
    spread: Array
    of_photos: Array  # (P, 9), cross-validated

    def read(self, features: Array) -> Array:
        return self.model.predict(features) / self.spread


def fit_probes(photos: Sequence[Photo]) -> Probes:
    seen = photo_features(BACKBONE, photos)
    truth = np.array(
        [[p.gender, p.age, *(p.ancestry.get(name, 0) for name in FAIRFACE_GROUPS.values())] for p in photos]
    )
    model = make_pipeline(StandardScaler(), Ridge(alpha=1000))
    readings = cross_val_predict(model, seen, truth, cv=KFold(5, shuffle=True, random_state=0))
    spread = (readings - truth @ np.linalg.lstsq(truth, readings, rcond=None)[0]).std(0)
    return Probes(model.fit(seen, truth), spread, readings / spread)
