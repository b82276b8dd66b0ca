"""A video file's frames, and one face followed through them."""

import os
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..errors import HeadwrightError
from ..photo.faces import MIN_FACE, NoFace, SeveralFaces, face_size, find_face
from ..photo.landmarks import Region, detect_faces, find_landmarks, landmarks_in, region_around, whole
from ..photo.occlusion import in_crop, skin_mask
from ..photo.sighting import landmark_twins, with_lids
from ..photo.types import Photo
from ..steps import Progress
from .brows import brow_patch
from .units import onto_the_head

MAX_FRAMES = 36_000  # ten minutes at 60 a second
_SURE = 2.0  # the landmark network's logit
_MASK_EVERY = 6  # frames
_SEARCH_EVERY = 0.5  # seconds between thorough searches, until the face has first been found


@dataclass(frozen=True)
class Track:
    rate: float  # frames a second
    numbers: np.ndarray  # (n,) of those that show the face, from 0
    seconds: np.ndarray  # (n,) from the clip's start
    landmarks: Floats  # (n, 468, 3) pixels
    hidden: np.ndarray  # (n,) the share of the features that a hand, hair or the like covers
    brows: Bytes  # (n, h, w) what `brow_patch` gives


def frames_of(path: Path) -> Iterator[tuple[cv2.VideoCapture, np.ndarray]]:
    """The reader, which knows the time, and each upright frame in OpenCV's BGR."""
    if not os.path.isfile(path):
        raise HeadwrightError(f"cannot read {str(path)!r}: there is no such file")
    capture = cv2.VideoCapture(os.path.abspath(path), cv2.CAP_FFMPEG)
    try:
        if capture.get(cv2.CAP_PROP_FRAME_COUNT) > MAX_FRAMES:
            raise HeadwrightError(f"{path.name!r} is over the limit of {MAX_FRAMES} frames; cut it shorter")
        for number in range(MAX_FRAMES + 1):
            is_read, frame = capture.read()
            if not is_read and not number:
                raise HeadwrightError(f"cannot read {str(path)!r}: it is damaged, or not a video; export it as H.264")
            if not is_read:
                return
            yield capture, frame
        raise HeadwrightError(f"{path.name!r} is over the limit of {MAX_FRAMES} frames; cut it shorter")
    finally:
        capture.release()


def tracking(path: Path, face: int | None, device: str) -> Generator[Progress, None, Track]:
    found: dict[int, Floats] = {}
    hidden: dict[int, float] = {}
    times, brows, last, searched = [], [], None, -np.inf
    for number, (capture, frame) in enumerate(frames_of(path)):
        if not number % 8:
            yield Progress(min(number / max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 1), 1), "Following the face")
        rate, pixels = capture.get(cv2.CAP_PROP_FPS), np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8)
        times.append(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        if last is None and number - searched >= _SEARCH_EVERY * rate:
            searched, last = number, _first(Photo(path.name, pixels, None), face, device)
        if last is not None and (landmarks := followed(pixels, last, device)) is not None:
            found[number], last = landmarks, region_around(landmarks)
            brows.append(brow_patch(pixels, *onto_the_head(landmarks)))
            if len(found) % _MASK_EVERY == 1:
                hidden[number] = _hidden(pixels, landmarks, device)
    if not found:
        raise NoFace(f"no face of at least {MIN_FACE} pixels was found in {path.name!r}")
    rate, seconds = rate if 0 < rate < 1000 else 30.0, np.array(times) - times[0]
    seconds = seconds if (np.diff(seconds) > 0).all() else np.arange(len(times)) / rate
    numbers, landmarks = np.array(list(found)), np.array(list(found.values()))
    covered = np.interp(numbers, list(hidden), list(hidden.values()))
    return Track(rate, numbers, seconds[numbers], landmarks, covered, np.array(brows))


def face_number(photo: Photo, landmarks: Floats, device: str) -> int | None:
    """Which of the faces in a frame the followed one is."""
    try:
        find_face(photo, None, device)
    except SeveralFaces as several:
        middles = several.boxes.reshape(-1, 2, 2).mean(1)
        return 1 + int(np.linalg.norm(middles - landmarks[:, :2].mean(0), axis=1).argmin())
    return None


def _hidden(pixels: Bytes, landmarks: Floats, device: str) -> float:
    mask = skin_mask(pixels, landmarks, device)
    x, y = in_crop(landmarks, mask.region, len(mask.probability)).astype(int).clip(0, len(mask.probability) - 1).T
    return float(1 - mask.probability[y, x].mean())


def _first(photo: Photo, face: int | None, device: str) -> Region | None:
    try:
        return region_around(find_face(photo, face, device))
    except SeveralFaces:
        raise
    except HeadwrightError as error:  # the person may still come nearer
        if face is None or isinstance(error, NoFace):
            return None
        raise


def followed(pixels: Bytes, last: Region, device: str) -> Floats | None:
    """After a cut or a hidden moment, the face that is nearest to where it was."""
    landmarks, logit = landmarks_in(pixels, last, device)
    if logit < _SURE:
        faces = detect_faces(pixels, Region(last.centre, 3 * last.side, last.angle), device)
        faces = faces or detect_faces(pixels, whole(pixels), device)
        if not faces:
            return None
        nearest = min(faces, key=lambda face: float(np.linalg.norm(face.centre - last.centre)))
        landmarks, logit = find_landmarks(pixels, nearest, device)
    if logit < _SURE or face_size(landmarks) < MIN_FACE / 2:
        return None
    mirrored = landmarks_in(pixels, region_around(landmarks), device, mirrored=True)[0][landmark_twins()]
    return with_lids(pixels, (landmarks + mirrored) / 2, device, quick=True)[0]
