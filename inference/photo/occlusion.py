"""Which pixels of a photo show the person's own head and neck, and not hair, glasses, hands, clothes or background."""

from dataclasses import dataclass

import cv2
import numpy as np

from .. import landmark_ids as ids
from ..asset import Bytes, Floats
from ..sessions import open_session
from .faces import face_size
from .landmarks import Region

MODEL_FILE = "photo_mask.onnx"
SIZE = 256
GUIDE_CELL = 16  # pixels of the crop in one cell of the guide
_SIDE = 1.7  # in face sizes
_BEFORE_THE_EARS = [234, 454]


@dataclass(frozen=True)
class Mask:
    region: Region
    probability: Floats  # (SIZE, SIZE) over `region`; 0 outside the photo


def skin_mask(pixels: Bytes, landmarks: Floats, device: str = "auto") -> Mask:
    """Brows, eyes, lips, teeth, beard and make-up count as skin, and so does what shows through a clear lens."""
    region = head_region(landmarks)
    probability = skin_probability(region.crop(pixels, SIZE), in_crop(landmarks, region, SIZE), device)
    return Mask(region, probability * covered(pixels, region, SIZE))


def skin_probability(crop: Bytes, points: Floats, device: str) -> Floats:
    """(SIZE, SIZE), for the sRGB crop of a `head_region` and the landmarks (468, 2) in it."""
    feeds = {"image": crop.transpose(2, 0, 1)[None].astype(np.float32, order="C") / 255, "guide": guide(points)[None]}
    return open_session(MODEL_FILE, device).run(feeds)[0][0, 0]


def head_region(landmarks: Floats) -> Region:
    """The square that holds the head with its ears and the upper neck, upright along the face."""
    down = landmarks[ids.CHIN] - landmarks[ids.OUTLINE[0]]
    across = landmarks[ids.LEFT_EYE_OUTER] - landmarks[ids.RIGHT_EYE_OUTER]
    # The eyes' line tilts when a turned head nods, and so does the face's axis, the other way.
    direction = across[:2] / np.linalg.norm(across) + np.array([down[1], -down[0]]) / np.linalg.norm(down)
    centre = (landmarks[[ids.CHIN, ids.OUTLINE[0]], :2].mean(0) + landmarks[_BEFORE_THE_EARS, :2].mean(0)) / 2
    return Region(centre, _SIDE * face_size(landmarks), float(np.arctan2(direction[1], direction[0])))


def in_crop(landmarks: Floats, region: Region, size: int) -> Floats:
    """(468, 2) in the pixels of the region's crop."""
    to_crop = cv2.invertAffineTransform(region.to_image(size))
    return landmarks[:, :2] @ to_crop[:, :2].T + to_crop[:, 2]


def covered(pixels: Bytes, region: Region, size: int) -> np.ndarray:
    """(size, size): true where the region's crop lies within the photo."""
    steps = np.arange(size, dtype=np.float32)
    x, y = (row[0] * steps + row[1] * steps[:, None] + row[2] for row in region.to_image(size))
    return (x > -0.5) & (x < pixels.shape[1] - 0.5) & (y > -0.5) & (y < pixels.shape[0] - 0.5)


def guide(points: Floats) -> Floats:
    """(3, 16, 16): the face's hull, and each cell's offset from the nose. Too coarse to take an edge from."""
    hull = np.zeros((SIZE, SIZE), np.float32)
    cv2.fillConvexPoly(hull, cv2.convexHull(points.round().astype(np.int32)), 1.0)
    cells = SIZE // GUIDE_CELL
    x, y = (np.mgrid[:cells, :cells][::-1] + 0.5) * GUIDE_CELL - points[ids.NOSE_TIP, :, None, None]
    coarse = cv2.resize(hull, (cells, cells), interpolation=cv2.INTER_AREA)
    return np.stack([coarse, np.abs(x) / 64, y / 64]).astype(np.float32)
