"""How old a photographed face looks, and its gender, ancestry and beard: the sliders' starting values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..controls import ANCESTRIES, CONTROLS
from ..population import draw_colouring
from ..sessions import open_session
from ..skin.planes import ramp
from ..values import Mix
from .landmarks import Region

LABELS_FILE = "photo_labels.onnx"
CROP_SIZE = 160
# The network's outputs.
AGE, GENDER, BEARD, SHARES = 0, 1, 2, slice(3, 3 + len(ANCESTRIES))

_SIDE = 3.3  # of the crop, in the landmarks' root-mean-square radius, which a turn of the head does not change
_ZOOMS = (0.94, 1.0, 1.07)
VIEWS = 2 * len(_ZOOMS)
# The network saw hardly anyone under twenty, and reads the young as older than they are.
_READ_AGES, _AGES = (20, 30, 50, 80), (16, 26, 50, 80)
_LEAST_SHARE, _SHARE_STEPS = 0.12, 20


@dataclass(frozen=True)
class Labels:
    """Values for the controls of these names. They describe how a face looks, not who the person is."""

    age: float
    gender: float
    ancestry: Mix
    facial_hair: float


def estimate_labels(pixels: Bytes, landmarks: Floats, device: str = "auto") -> Labels:
    """From an sRGB picture (H, W, 3) and one face's landmarks (468, 3) in its pixels."""
    age, gender, beard, *shares = readings(pixels, landmarks, device)
    age = float(np.interp(age, _READ_AGES, _AGES))
    odds = np.exp(np.array(shares) - max(shares))
    male = (1 + np.tanh(gender / 2)) / 2
    # A face that is nine in ten a man's is a man's, not a slightly feminine one.
    return _tidied(age, ramp(male, 0.15, 0.85), odds / odds.sum(), ramp(beard, 0.15, 0.9) * ramp(male, 0.5, 0.8))


def combined(labels: Sequence[Labels]) -> Labels:
    """What several photos of one person say together."""
    age, gender, beard = np.mean([(one.age, one.gender, one.facial_hair) for one in labels], axis=0)
    shares = np.mean([[one.ancestry.get(name, 0.0) for name in ANCESTRIES] for one in labels], axis=0)
    return _tidied(age, gender, shares, beard)


def usual(labels: Labels, control: str) -> tuple[float, float]:
    """The mean and the standard deviation of a colouring control among people who look like this."""
    draws = [draw_colouring(seed, labels.age, labels.gender, labels.ancestry)[control] for seed in range(48)]
    return float(np.mean(draws)), float(np.std(draws))


def readings(pixels: Bytes, landmarks: Floats, device: str = "auto") -> Floats:
    """Years, gender's logit, the beard, and each ancestry's logit, as the mean over a few crops and their mirrors."""
    crops = np.array([face_region(landmarks, zoom).crop(pixels, CROP_SIZE) for zoom in _ZOOMS])
    batch = np.concatenate([crops, crops[:, :, ::-1]]).transpose(0, 3, 1, 2)
    feeds = {"crops": np.ascontiguousarray(batch, np.float32) / 255}
    return open_session(LABELS_FILE, device).run(feeds)[0].mean(0)


def face_region(landmarks: Floats, margin: float = 1.0) -> Region:
    """The square that the network sees, from the top of the forehead to just under the chin."""
    across, down = (landmarks[ids.LEFT_EYE_OUTER] - landmarks[ids.RIGHT_EYE_OUTER])[:2]
    radius = float(np.sqrt(landmarks.var(0).sum()))
    return Region(landmarks[:, :2].mean(0), margin * _SIDE * radius, float(np.arctan2(down, across)))


def _tidied(age: float, gender: float, shares: np.ndarray, beard: float) -> Labels:
    """Whole years, and a few round shares that sum to 1."""
    kept = np.where(shares >= min(_LEAST_SHARE, shares.max()), shares, 0)
    steps = np.diff(np.round(np.cumsum(kept) / kept.sum() * _SHARE_STEPS), prepend=0)
    ancestry = {name: float(count) / _SHARE_STEPS for name, count in zip(ANCESTRIES, steps, strict=True) if count}
    years = float(np.clip(round(age), CONTROLS["age"].low, CONTROLS["age"].high))
    return Labels(years, round(float(gender), 2), ancestry, round(float(beard), 2))
