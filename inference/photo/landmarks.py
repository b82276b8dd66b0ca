"""Faces and their 468 landmarks, by MediaPipe's networks. Pixel centres are at whole coordinates."""

from dataclasses import dataclass

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..sessions import open_session

_DETECTOR_SIZE, _MESH_SIZE = 128, 192
_MARGIN = 1.5  # the landmark network's crop, in face sizes


@dataclass(frozen=True)
class Region:
    """A turned square of an image."""

    centre: Floats  # (2,) pixels
    side: float  # pixels
    angle: float  # radians, clockwise in the picture

    def to_image(self, size: int) -> Floats:
        """The affine map (2, 3) from the pixels of a crop `size` wide to the image's."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        turn = np.array([[cos, -sin], [sin, cos]]) * self.side / size
        return np.c_[turn, self.centre - turn @ np.full(2, (size - 1) / 2)].astype(np.float32)

    def crop(self, image: Bytes, size: int) -> Bytes:
        # Sampled finely and then averaged down, since warpAffine alone would alias a large photograph.
        fine = size * int(np.clip(np.ceil(self.side / size), 1, 6))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(image, self.to_image(fine), (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(square, (size, size), interpolation=cv2.INTER_AREA), np.uint8)


def detect_faces(image: Bytes, within: Region, device: str = "auto") -> list[Region]:
    """The faces in a region of an RGB image, surest first, each framed for `find_landmarks`."""
    pixels = within.crop(image, _DETECTOR_SIZE)[None].astype(np.float32) / 127.5 - 1
    boxes, logits = open_session("face_detector.onnx", device).run({"image": pixels})
    likely = np.flatnonzero(logits.ravel() > 0)
    likely = likely[np.argsort(-logits.ravel()[likely])]
    to_image = within.to_image(_DETECTOR_SIZE)
    faces: list[Region] = []
    for anchor, box in zip(_anchors()[likely], boxes[0, likely], strict=True):
        centre = to_image @ np.array([*(anchor + box[:2] - 0.5), 1], float)
        side = _MARGIN * box[2:4].max() * within.side / _DETECTOR_SIZE
        if all(np.linalg.norm(centre - face.centre) > 0.3 * face.side for face in faces):
            faces.append(Region(centre, side, within.angle + direction(box[6:8] - box[4:6])))
    return faces


def find_landmarks(image: Bytes, face: Region, device: str = "auto") -> tuple[Floats, float]:
    """Landmarks (468, 3) as pixel x, y and depth away from the camera, and the logit that this is a face.

    The network runs three times, each on the frame that the last result gives, as it expects in a video.
    """
    for _ in range(3):
        landmarks, logit = landmarks_in(image, face, device)
        face = region_around(landmarks)
    return landmarks, logit


def landmarks_in(image: Bytes, face: Region, device: str, mirrored: bool = False) -> tuple[Floats, float]:
    """One run of the network. Shown the `mirrored` face, it gives each place the number of its twin."""
    crop = face.crop(image, _MESH_SIZE)[None, :, :: -1 if mirrored else 1].astype(np.float32) / 255
    found, logit = open_session("face_landmarks.onnx", device).run({"image": crop})
    points, to_image = found.reshape(-1, 3), face.to_image(_MESH_SIZE)
    if mirrored:
        points[:, 0] = _MESH_SIZE - points[:, 0]
    flat = (points[:, :2] - 0.5) @ to_image[:, :2].T + to_image[:, 2]
    return np.c_[flat, points[:, 2] * face.side / _MESH_SIZE].astype(np.float32), float(logit.ravel()[0])


def region_around(landmarks: Floats) -> Region:
    low, high = landmarks[:, :2].min(0), landmarks[:, :2].max(0)
    angle = direction(landmarks[ids.LEFT_EYE_OUTER] - landmarks[ids.RIGHT_EYE_OUTER])
    return Region((low + high) / 2, _MARGIN * float((high - low).max()), angle)


def whole(image: Bytes, zoom: float = 1.0) -> Region:
    height, width = image.shape[:2]
    return Region(np.array([width - 1, height - 1], np.float32) / 2, max(height, width) / zoom, 0.0)


def direction(vector: Floats) -> float:
    return float(np.arctan2(vector[1], vector[0]))


def _anchors() -> Floats:
    """The centres (896, 2) that the detector's boxes are relative to."""
    layers = []
    for stride, per_cell in ((8, 2), (16, 6)):
        steps = np.arange(stride / 2, _DETECTOR_SIZE, stride, dtype=np.float32)
        layers.append(np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2).repeat(per_cell, 0))
    return np.concatenate(layers)
