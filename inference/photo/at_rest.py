"""Takes an expression's marks out of a texture, since they would stay on the neutral head."""

import functools
from dataclasses import replace

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..skin.atlas import field
from ..skin.planes import blurred, ramp, resized, step
from ..template import load_template
from .fit_model import on_landmarks
from .types import TEXTURE_SIZE, Texture

_SIZE = TEXTURE_SIZE // 2
_FOLD_KEPT = 0.15


def at_rest(texture: Texture, smile: float, eyes_open: float) -> Texture:
    """A smile's folds are smoothed, with the pores and freckles in them kept. Shut lids count as unseen."""
    confidence = texture.confidence
    if eyes_open < 1:
        confidence = confidence * (1 - np.float32(1 - eyes_open) * step(field("lid_distance", TEXTURE_SIZE), 10, 6))
    if not (amount := (1 - _FOLD_KEPT) * ramp(smile, 0.25, 0.8)):
        return replace(texture, confidence=confidence)
    weight = resized(confidence, _SIZE) * _off_the_features()
    levels = np.log(np.asarray(cv2.resize(texture.colour, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)) + 0.02)

    def mean(plane: Floats, sigma: float) -> Floats:
        return blurred(plane * weight, sigma) / (blurred(weight, sigma) + 1e-4)

    folds = [mean(plane, 0.9) - mean(plane, 14) for plane in cv2.split(levels)]
    lift = cv2.merge([resized(np.exp(-amount * _folding() * weight * fold), TEXTURE_SIZE) for fold in folds])
    return replace(texture, colour=(texture.colour * lift).clip(0, 1), confidence=confidence)


@functools.cache
def _off_the_features() -> Floats:
    lids, lips = step(field("lid_distance", _SIZE), 3, 6), step(field("lip_distance", _SIZE), 1, 4)
    return lids * lips * step(field("nose", _SIZE) + field("nose_wings", _SIZE), 0.7, 0.3)


@functools.cache
def _folding() -> Floats:
    """(_SIZE, _SIZE) 1 from beside the nose to below the mouth's corners, and under the eyes."""
    points = 1000 * on_landmarks(load_template().mean)[:, ::2]
    nose, mouth, eye = points[[ids.LEFT_ALA, ids.UPPER_LIP[0][-1], ids.LEFT_EYE_OUTER]]
    across, _, up = field("position", _SIZE)
    place = np.stack([np.abs(across), up], -1)

    def near(start: Floats, end: Floats, reach: float) -> Floats:
        along = ((place - start) @ (end - start) / ((end - start) ** 2).sum()).clip(0, 1)
        return step(np.linalg.norm(place - start - along[..., None] * (end - start), axis=-1), 1.6 * reach, 0.8 * reach)

    bend = mouth + np.array([9, 4], np.float32)
    cheek = np.maximum(
        near(nose + np.array([5, -2], np.float32), bend, 9), near(bend, mouth + np.array([5, -20], np.float32), 9)
    )
    return np.maximum(cheek, 0.6 * near(eye + np.array([-14, -11], np.float32), eye + np.array([9, -4], np.float32), 5))
