"""How much people of one group and gender differ in shape and tone: on renders, and on studio photographs."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ...inference.asset import Bytes, Floats
from ...inference.shape import load_shape_model
from ..head.photo_fits import fit_faces
from ..landmarks.measure import landmarks_of
from ..mesh import Array
from ..photos import label_rows, read_rgb

_CHEEKS_AND_FOREHEAD = (50, 101, 118, 205, 280, 330, 347, 425, 151, 108, 337, 197)


def spread(pictures: Sequence[Bytes], cells: Sequence[object], ages: Sequence[float]) -> dict[str, float]:
    """Standard deviations among the faces that share a cell, with age taken out."""
    landmarks = np.array([landmarks_of(picture) for picture in pictures])
    identity = load_shape_model().identity.astype(float)
    faces = fit_faces(landmarks, identity.reshape(len(identity), -1, 3)).faces
    lightness = np.array([_lightness(*pair) for pair in zip(pictures, landmarks, strict=True)])
    design = np.c_[[[cell == other for other in set(cells)] for cell in cells], ages]

    def deviation(values: Array) -> float:
        rest = values - design @ np.linalg.lstsq(design, values, rcond=None)[0]
        return float(np.sqrt((rest**2).sum(0).mean() / (len(design) - design.shape[1])))

    return {"landmarks_mm": round(1000 * deviation(faces), 2), "lightness": round(deviation(lightness), 1)}


def studio_spread(data: Path) -> dict[str, float]:
    """FairFace's light and expressions vary too much to show a spread; the studio's are even."""
    rows = label_rows(data / "studio")
    rows = [row for row in rows if row["age"].isdigit()]
    pictures = [read_rgb(data / "studio" / f"{row['id']}_neutral_front.jpg") for row in rows]
    return spread(pictures, [(row["ethnicity"], row["gender"]) for row in rows], [float(row["age"]) for row in rows])


def _lightness(image: Bytes, landmarks: Floats) -> float:
    """The median CIE L* of cheeks, forehead and nose."""
    mask = np.zeros(image.shape[:2], np.uint8)
    radius = max(1, round(0.03 * float(np.ptp(landmarks[:, 0]))))
    for x, y in landmarks[list(_CHEEKS_AND_FOREHEAD), :2]:
        cv2.circle(mask, (round(x), round(y)), radius, (1,), -1)
    return float(np.median(cv2.cvtColor(image[mask > 0][None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[..., 0]))
