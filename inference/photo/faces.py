"""Which face of a photo is meant. The detector sees only faces that fill much of its window, so it looks at tiles."""

import functools
import itertools
import numbers
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..errors import HeadwrightError, quoted
from .landmarks import Region, detect_faces, find_landmarks, landmarks_in, region_around
from .types import Photo

MIN_FACE = 64  # pixels from the forehead to the chin

_SURE, _SURE_ON_ITS_SIDE, _BEYOND_DOUBT = 5.0, 10.0, 20.0  # the landmark network's logit
_BYSTANDER = 0.35  # a face under this share of the largest one's size is not offered
_SMALLEST_SEEN = 0.2  # the share of a tile from which the detector finds a face reliably
_TILE_STEP = 0.6  # in tiles; the overlap holds any face that is too small for tiles twice the size
_LEVELS = 5  # of tiles, each half as wide as the last; the finest finds a face of 2% of the photo's longer side
_MONOCHROME = 5.0  # levels of 255 by which chroma may stray, as compression and grain make it


class NoFace(HeadwrightError):
    """None is found in the picture."""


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
    faces = [face for face in _search(photo.pixels, device) if _is_believable(photo.pixels, face, device)]
    if not faces:
        raise NoFace(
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
    # Averaged, since JPEG keeps colour more coarsely than brightness.
    small = cv2.resize(cv2.resize(photo.pixels, (512, 512)), (64, 64), interpolation=cv2.INTER_AREA)
    values = cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb).reshape(-1, 3) - np.array([0.0, 128, 128])
    luma, chroma = values[:, 0], values[:, 1:]
    curve = np.vander(luma / 255, 3)
    strays = np.linalg.norm(chroma - curve @ np.linalg.lstsq(curve, chroma, rcond=None)[0], axis=1)
    # Toning tints the mid-tones as much as the shadows. Dark skin before a grey wall lies on a curve too, but does not.
    tint, is_mid = np.linalg.norm(chroma, axis=1), np.abs(luma - 150) < 50
    mid_tint = np.median(tint[is_mid]) if is_mid.any() else 0
    return bool(np.percentile(strays, 99.8) < _MONOCHROME and tint[luma < 100].max(initial=0) < 1.15 * mid_tint + 2)


def _is_believable(pixels: Bytes, landmarks: Floats, device: str) -> bool:
    """A search at every angle can make a face of an ear and a jaw, so one that is not upright must be surer."""
    region = region_around(landmarks)
    return abs(region.angle) < np.pi / 4 or landmarks_in(pixels, region, device)[1] > _SURE_ON_ITS_SIDE


def _search(pixels: Bytes, device: str) -> list[Floats]:
    """The first face found tells which way is up. Then tiles get finer until what is left would be bystanders."""
    pyramid = [pixels]
    while min(pyramid[-1].shape[:2]) >= 256:
        pyramid.append(cv2.resize(pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    sides = [1.4 * max(pixels.shape[:2]) / 2**level for level in range(_LEVELS)]
    sides = sides[:1] + [side for side in sides[1:] if side >= 100]

    @functools.cache
    def candidates(side: float, quarters: int) -> list[Region]:
        return [
            face for tile in _tiles(pixels, side, quarters * np.pi / 2) for face in _detected(pyramid, tile, device)
        ]

    # Most photos are upright, so the other ways up are tried two levels late, and not at the finest.
    tries = [(level, 0) for level in range(len(sides))]
    tries += itertools.product(range(min(len(sides), _LEVELS - 1)), (1, 3, 2))
    tries.sort(key=lambda one: one[0] + 2 * bool(one[1]))
    regions = (region for level, quarters in tries for region in candidates(sides[level], quarters))
    first = next(
        (found for found in (find_landmarks(pixels, one, device) for one in regions) if found[1] > _SURE), None
    )
    if first is None:
        return []
    faces = [_right_way_up(pyramid, *first, device)]
    quarters = round(region_around(faces[0]).angle / (np.pi / 2)) % 4
    for side in sides:
        for region in candidates(side, quarters):
            if not _is_known(region, faces):
                landmarks, logit = find_landmarks(pixels, region, device)
                if logit > _SURE and not _is_known(region_around(landmarks), faces):
                    faces.append(landmarks)
        if _SMALLEST_SEEN * side <= _BYSTANDER * max(map(face_size, faces)):
            break
    return faces


def _right_way_up(pyramid: list[Bytes], landmarks: Floats, logit: float, device: str) -> Floats:
    """Both networks often take a face that is upside down or sideways for another, upright one, though less surely."""
    around, readings = region_around(landmarks), [(landmarks, logit)]
    for quarters in (2, 1, 3):
        if readings[-1][1] > _BEYOND_DOUBT:
            break
        turned = Region(around.centre, 1.5 * around.side, around.angle + quarters * np.pi / 2)
        for region in _detected(pyramid, turned, device)[:1]:
            if np.cos(region.angle - around.angle) < 0.7 and _is_known(region, [landmarks]):
                readings.append(find_landmarks(pyramid[0], region, device))
    return max(readings, key=lambda reading: reading[1])[0]


def _detected(pyramid: list[Bytes], tile: Region, device: str) -> list[Region]:
    level = int(np.clip(np.log2(tile.side / 128), 0, len(pyramid) - 1))
    return [_scaled(face, 2**level) for face in detect_faces(pyramid[level], _scaled(tile, 0.5**level), device)]


def _tiles(pixels: Bytes, side: float, turn: float) -> Iterator[Region]:
    def centres(length: int) -> Floats:
        spare = max(length - side, 0)
        return (length - 1) / 2 + np.linspace(-spare, spare, 1 + int(np.ceil(spare / (_TILE_STEP * side)))) / 2

    for y, x in itertools.product(*map(centres, pixels.shape[:2])):
        yield Region(np.array([x, y], np.float32), side, turn)


def _scaled(region: Region, factor: float) -> Region:
    return replace(region, centre=(region.centre + 0.5) * factor - 0.5, side=region.side * factor)


def _is_known(region: Region, faces: list[Floats]) -> bool:
    return any(np.linalg.norm(region.centre - known.centre) < 0.3 * known.side for known in map(region_around, faces))
