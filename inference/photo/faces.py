"""Which face of a photo is meant. The detector sees only faces that fill much of its window, so it looks at tiles."""

import itertools
import numbers
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..errors import HeadwrightError, quoted
from .landmarks import Region, detect_faces, find_landmarks, region_around
from .types import Photo

MIN_FACE = 64  # pixels from the forehead to the chin

_SURE = 5.0  # the landmark network's logit
_BYSTANDER = 0.35  # a face under this share of the largest one's size is not offered
_SMALLEST_SEEN = 0.2  # the share of a tile from which the detector finds a face reliably
_TILE_STEP = 0.6  # in tiles; the overlap holds any face that is too small for tiles twice the size
_FINEST_TILES = 24  # along the photo's longer side
_MONOCHROME = 1.5  # levels of 255


class SeveralFaces(HeadwrightError):
    """The photo shows `count` faces, and none was picked. `boxes` (count, 4) are their left, top, right and bottom."""

    def __init__(self, photo: Photo, boxes: Floats) -> None:
        super().__init__(photo, boxes)
        self.photo, self.boxes, self.count = photo, boxes, len(boxes)

    def __str__(self) -> str:
        return (
            f"{self.photo.name!r} shows {self.count} faces, numbered from 1 at the left; "
            "pick one with --face N, face=N, or Face in the panel"
        )


def find_face(photo: Photo, choice: int | None = None, device: str = "auto") -> Floats:
    """The landmarks (468, 3), in the photo's pixels, of its one face, or of face number `choice` from the left."""
    if choice is not None and (isinstance(choice, bool) or not isinstance(choice, numbers.Integral) or choice < 1):
        raise HeadwrightError(f"face must be a whole number, counted from 1 at the left, not {quoted(choice)}")
    faces = _search(photo.pixels, device)
    if not faces:
        raise HeadwrightError(
            f"no face found in {photo.name!r}; a face that is mostly hidden, or turned by more than about 60 degrees "
            "toward a profile, is not found"
        )
    largest = max(map(face_size, faces))
    faces = sorted((face for face in faces if face_size(face) >= _BYSTANDER * largest), key=lambda f: f[:, 0].mean())
    if choice is None and len(faces) > 1 and largest >= MIN_FACE:
        raise SeveralFaces(photo, np.array([[*face[:, :2].min(0), *face[:, :2].max(0)] for face in faces]))
    if choice is not None and choice > len(faces):
        shown = "only one face" if len(faces) == 1 else f"{len(faces)} faces, numbered from 1 at the left"
        raise HeadwrightError(f"there is no face {choice} in {photo.name!r}: it shows {shown}")
    face = max(faces, key=face_size) if choice is None else faces[choice - 1]
    if face_size(face) < MIN_FACE:
        raise HeadwrightError(
            f"the face in {photo.name!r} is too small: {int(face_size(face))} pixels from forehead to chin, "
            f"and at least {MIN_FACE} are needed"
        )
    return face


def face_size(landmarks: Floats) -> float:
    """Pixels from the top of the forehead to the chin."""
    return float(np.linalg.norm(landmarks[10] - landmarks[152]))


def is_greyscale(photo: Photo) -> bool:
    """Whether hue follows from brightness alone, as in a black-and-white or sepia photo, which has no skin colour."""
    small = cv2.resize(photo.pixels, (96, 96), interpolation=cv2.INTER_NEAREST)
    values = cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb).reshape(-1, 3).astype(float)
    curve = np.vander(values[:, 0] / 255, 4)
    off_curve = values[:, 1:] - curve @ np.linalg.lstsq(curve, values[:, 1:], rcond=None)[0]
    return bool(np.percentile(np.linalg.norm(off_curve, axis=1), 95) < _MONOCHROME * 2)


def _search(pixels: Bytes, device: str) -> list[Floats]:
    """From coarse tiles to fine, until what is left to find would be bystanders."""
    pyramid = [pixels]
    while min(pyramid[-1].shape[:2]) >= 256:
        pyramid.append(cv2.resize(pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    faces: list[Floats] = []
    turns = [0.0, np.pi / 2, -np.pi / 2, np.pi]
    side = 1.4 * max(pixels.shape[:2])
    while side >= max(100, max(pixels.shape[:2]) / _FINEST_TILES):
        for turn in turns:
            for tile in _tiles(pixels, side, turn):
                image, scale = _level(pyramid, side / 128)
                for seen in detect_faces(image, _scaled(tile, 1 / scale), device):
                    region = _scaled(seen, scale)
                    if not _is_known(region, faces):
                        landmarks, logit = find_landmarks(pixels, region, device)
                        if logit > _SURE and not _is_known(region_around(landmarks), faces):
                            faces.append(landmarks)
            if faces:
                turns = [turn]
                break
        if faces and _SMALLEST_SEEN * side <= _BYSTANDER * max(map(face_size, faces)):
            break
        side /= 2
    return faces


def _tiles(pixels: Bytes, side: float, turn: float) -> Iterator[Region]:
    def centres(length: int) -> Floats:
        spare = max(length - side, 0)
        return (length - 1) / 2 + np.linspace(-spare, spare, 1 + int(np.ceil(spare / (_TILE_STEP * side)))) / 2

    for y, x in itertools.product(*map(centres, pixels.shape[:2])):
        yield Region(np.array([x, y], np.float32), side, turn)


def _level(pyramid: list[Bytes], reduction: float) -> tuple[Bytes, int]:
    level = int(np.clip(np.log2(reduction), 0, len(pyramid) - 1))
    return pyramid[level], 2**level


def _scaled(region: Region, factor: float) -> Region:
    return replace(region, centre=(region.centre + 0.5) * factor - 0.5, side=region.side * factor)


def _is_known(region: Region, faces: list[Floats]) -> bool:
    return any(np.linalg.norm(region.centre - known.centre) < 0.3 * known.side for known in map(region_around, faces))
