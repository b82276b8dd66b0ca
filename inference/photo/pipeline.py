"""Photos to a recipe: the stages in their order."""

import os
from collections.abc import Generator, Sequence

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..likeness import Capture, Likeness
from ..recipe import CODE_SIZES, Recipe
from .faces import find_face
from .fit import Sighting, fit_head
from .fit_model import average_head
from .handles import HANDLE_LANDMARKS
from .iris import find_eyes
from .reading import read_photo
from .types import PhotoHead, Progress, Source, Texture, View
from .unwrap import unwrap
from ..weights import WEIGHTS


def _mask(photo, landmarks, device):
    if (WEIGHTS / "photo_mask.onnx").exists():
        from .occlusion import skin_mask

        return skin_mask(photo.pixels, landmarks, device)


def _sight(source, device):
    photo = read_photo(source.path)
    landmarks = find_face(photo, source.face, device).copy()
    landmarks[np.array(ids.EYE_OUTLINES), :2] = find_eyes(photo.pixels, landmarks, device).lids
    size = photo.pixels.shape[1::-1]
    pins = {HANDLE_LANDMARKS[n]: np.array(p) * size - 0.5 for n, p in source.pins.items()}
    return photo, Sighting(landmarks, size, photo.focal, pins)


def raw_texture(path, device="auto") -> Texture:
    photo, sighting = _sight(Source(path), device)
    fit = fit_head([sighting], average_head(35, 0.5, {"european": 0.4, "african": 0.3, "east_asian": 0.3}))
    return unwrap(photo.pixels, fit.views[0], _mask(photo, sighting.landmarks, device))


def fit_photos(sources, *, remove_makeup=False, remove_facial_hair=False, device="auto"):
    yield Progress(0.0, "Finding the face")
    seen = [_sight(source, device) for source in sources]
    yield Progress(0.3, "Fitting the shape")
    anchor = Recipe(age=35, gender=0.5, ancestry="european", facial_hair=0, skin_tone=3)
    fit = fit_head([s for _, s in seen], average_head(35, 0.5, anchor.ancestry))
    anchor = anchor.replace(shape_code=fit.identity[:96].round(4))
    yield Progress(0.6, "Unwrapping the skin")
    texture = unwrap(seen[0][0].pixels, fit.views[0], _mask(seen[0][0], seen[0][1].landmarks, device))
    capture = Capture.of(fit.vertices, cv2.convertScaleAbs(texture.colour, alpha=255), cv2.convertScaleAbs(texture.confidence[::2, ::2], alpha=255))
    views = tuple(View(source, posed.camera, {n: tuple(((posed.landmarks[k] + 0.5) / posed.camera.size).tolist()) for n, k in HANDLE_LANDMARKS.items()}) for source, posed in zip(sources, fit.views))
    return PhotoHead(anchor.with_likeness(Likeness(capture, anchor)), views)


def from_photo(photos, *, face=None, remove_makeup=False, remove_facial_hair=False, device="auto"):
    photos = [photos] if isinstance(photos, str | os.PathLike | Source) else photos
    steps = fit_photos([p if isinstance(p, Source) else Source(p, face) for p in photos], device=device)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value.recipe
