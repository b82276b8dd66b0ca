"""Everything that is read from one photo before the fit."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..errors import HeadwrightError, quoted, unknown_name
from ..values import to_number
from .faces import face_size, find_face, is_greyscale
from .fit import Sighting
from .geometry import Array
from .handles import HANDLE_LANDMARKS
from .iris import Eyes
from .labels import Labels, estimate_labels
from .occlusion import Mask, in_crop, skin_mask
from .reading import read_photo
from .sighting import pinned, steady_landmarks, with_lids
from .types import Photo, Place, Source

_SHUT, _OPEN = 0.13, 0.2  # an eye's height over its width
_HIDDEN_TRUST = 0.25
_FARTHEST_PIN = 0.35  # face heights from where the network put the landmark


@dataclass(frozen=True)
class Look:
    photo: Photo
    sighting: Sighting
    eyes: Eyes
    eyes_open: float  # 0 in a blink, 1 otherwise
    mask: Mask
    labels: Labels
    is_greyscale: bool


def look_at(source: Source, device: str) -> Look:
    photo = read_photo(source.path)
    return look_of(photo, find_face(photo, source.face, device), device, source.pins)


def look_of(photo: Photo, found: Floats, device: str, handles: Mapping[str, Place] | None = None) -> Look:
    """From first landmarks."""
    landmarks, eyes = steady_landmarks(photo.pixels, found, device)
    if pins := _pins(handles or {}, photo, landmarks):
        # An eye whose corners were wrong is looked at again where it really is.
        landmarks, eyes = with_lids(photo.pixels, pinned(landmarks, pins), device)
        landmarks = pinned(landmarks, pins)
    mask, (height, width) = skin_mask(photo.pixels, landmarks, device), photo.pixels.shape[:2]

    heights, widths = (np.linalg.norm(eyes.lids[:, a] - eyes.lids[:, b], axis=1).sum() for a, b in ((4, 12), (0, 8)))
    eyes_open = float(np.interp(heights / widths, (_SHUT, _OPEN), (0, 1)))
    # Widened, since landmarks on the outline or under a spectacle frame are as good as any.
    shown = cv2.dilate(mask.probability, np.ones((9, 9), np.uint8))
    x, y = in_crop(landmarks, mask.region, len(shown)).round().astype(int).clip(0, len(shown) - 1).T
    trust = (_HIDDEN_TRUST + (1 - _HIDDEN_TRUST) * shown[y, x]).astype(np.float32)
    trust[np.ravel(ids.EYE_OUTLINES)] *= max(eyes_open, 0.05)

    sighting = Sighting(landmarks, (width, height), photo.focal, photo.pixels, trust, tuple(pins))
    return Look(
        photo, sighting, eyes, eyes_open, mask, estimate_labels(photo.pixels, landmarks, device), is_greyscale(photo)
    )


def _pins(handles: Mapping[str, Place], photo: Photo, landmarks: Floats) -> dict[int, Array]:
    pins = {}
    for name, place in handles.items():
        if name not in HANDLE_LANDMARKS:
            raise unknown_name("landmark", name, HANDLE_LANDMARKS)
        if np.shape(place) != (2,):
            raise HeadwrightError(f"the place of {name} must be two numbers, not {quoted(place)}")
        pixel = (
            np.array([to_number(f"the place of {name}", share) for share in place]) * photo.pixels.shape[1::-1] - 0.5
        )
        if np.linalg.norm(pixel - landmarks[HANDLE_LANDMARKS[name], :2]) > _FARTHEST_PIN * face_size(landmarks):
            raise HeadwrightError(f"the landmark {name} is too far from that part of the face in {photo.name!r}")
        pins[HANDLE_LANDMARKS[name]] = pixel
    return pins
