"""What must not change a face's labels: its turn, light, colour cast, sharpness and surroundings."""

import cv2
import numpy as np

from ....inference.asset import Bytes, Floats
from ....inference.landmark_ids import OUTLINE
from ....inference.photo.labels import CROP_SIZE

_GRID = 40  # warps and shading are smooth, so they are worked out at this size and enlarged


def depth_map(landmarks: Floats, size: int) -> Floats:
    """(_GRID, _GRID) a smooth depth in pixels over a picture `size` wide; around the face it is the outline's."""
    centres = (np.arange(_GRID, dtype=np.float32) + 0.5) * size / _GRID
    across, down = (np.exp(-0.5 * ((centres[:, None] - landmarks[:, axis]) / (size / 28)) ** 2) for axis in (0, 1))
    behind = landmarks[list(OUTLINE), 2].mean()
    return ((down * landmarks[:, 2]) @ across.T + 0.05 * behind) / (down @ across.T + 0.05)


def turned(picture: Bytes, depth: Floats, yaw: float, pitch: float, to_picture: Floats) -> Bytes:
    """The crop that `to_picture` (2, 3) takes from the picture, once the head is turned by these radians."""
    size = len(picture)
    steps = (np.arange(_GRID, dtype=np.float32) + 0.5) / _GRID
    places = np.stack(np.meshgrid(steps, steps), -1) * CROP_SIZE - 0.5
    goal = (places @ to_picture[:, :2].T + to_picture[:, 2] - size / 2).astype(np.float32)
    sines, cosines = (np.float32(turn((yaw, pitch))) for turn in (np.sin, np.cos))
    source = goal
    for _ in range(4):  # damped fixed-point steps, since the depth is known where a point came from
        cells = (source + size / 2) * np.float32(_GRID / size) - np.float32(0.5)
        there = cv2.remap(depth, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        source = 0.35 * source + 0.65 * (goal - there[..., None] * sines) / cosines
    dense = cv2.resize(source + np.float32(size / 2), (CROP_SIZE, CROP_SIZE))
    return np.asarray(cv2.remap(picture, dense, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def augmented(picture: Bytes, landmarks: Floats, depth: Floats, other: Bytes, random: np.random.Generator) -> Floats:
    """(CROP_SIZE, CROP_SIZE, 3) sRGB, 0 to 1. `other` may lend its surroundings."""
    if random.random() < 0.3:
        picture = _moved_into(picture, landmarks, other if random.random() < 0.5 else random.integers(0, 256, 3))
    angle, zoom = random.normal(0, 0.06), np.exp(random.normal(0, 0.06) + random.normal(0, 0.02, 2))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * zoom
    turn[:, 0] *= random.choice((-1, 1))
    centre = len(picture) / 2 + random.normal(0, CROP_SIZE / 40, 2)
    yaw = random.uniform(-0.6, 0.6) * (random.random() < 0.6)
    crop = turned(picture, depth, yaw, random.normal(0, 0.08), np.c_[turn, centre - turn.sum(1) * CROP_SIZE / 2])
    if random.random() < 0.25:
        crop = cv2.GaussianBlur(crop, (0, 0), random.uniform(0.4, 1.5))
    grey = np.array([0.3, 0.59, 0.11])
    saturation = 0.0 if random.random() < 0.08 else np.exp(random.normal(0, 0.2))
    gains = np.exp(random.normal(0, 0.16) + random.normal(0, 0.05, 3)) / 255
    mixing = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) * grey)
    colours = cv2.transform(crop.astype(np.float32), mixing)
    light = cv2.resize(np.exp(random.normal(0, 0.15, (2, 2, 1))).repeat(3, 2).astype(np.float32), crop.shape[:2])
    colours = (colours * light + np.float32(random.normal(0, 0.03))).clip(0, 1)
    if random.random() < 0.25:
        (left, top), (width, height) = random.integers(0, CROP_SIZE * 3 // 4, 2), random.integers(16, 60, 2)
        colours[top : top + height, left : left + width] = random.random(3)
    return colours


def _moved_into(picture: Bytes, landmarks: Floats, surroundings: np.ndarray) -> Bytes:
    outline = landmarks[list(OUTLINE), :2].round().astype(np.int32)
    inside = cv2.blur(cv2.fillPoly(np.zeros(picture.shape[:2], np.float32), [outline], (1,)), (7, 7))
    behind = np.ascontiguousarray(np.broadcast_to(surroundings, picture.shape), np.uint8)
    return np.asarray(cv2.blendLinear(picture, behind, inside, 1 - inside))
