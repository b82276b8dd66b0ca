"""What synthetic occluders are painted with. Pictures are SIZE a side and sRGB, 0 to 255, as float32."""

from dataclasses import dataclass

import cv2
import numpy as np

from ....inference.asset import Bytes, Floats
from ....inference.photo.occlusion import SIZE

MM = 0.87  # pixels in a millimetre, for a face of the usual size
Random = np.random.Generator


@dataclass(frozen=True)
class Layer:
    colour: Floats  # (SIZE, SIZE, 3), not multiplied by alpha
    alpha: Floats  # (SIZE, SIZE)
    hides: bool = True  # false for what still counts as skin, such as a clear lens
    shadow: float = 0.0  # how much it darkens what lies below it


def blank() -> Bytes:
    """A plane to `stroke` and `fill` on, twice as fine as the picture."""
    return np.zeros((2 * SIZE, 2 * SIZE), np.uint8)


def stroke(plane: Bytes, curves: np.ndarray | list[np.ndarray], width: float, value: float = 255) -> Bytes:
    """`curves` are (n, 2) each, and `width` too is in the picture's pixels."""
    return cv2.polylines(plane, [_fixed(one) for one in curves], False, float(value), max(round(2 * width), 1), shift=3)


def fill(plane: Bytes, outline: np.ndarray, value: float = 255) -> Bytes:
    return cv2.fillPoly(plane, [_fixed(outline)], float(value), shift=3)


def coverage(plane: Bytes) -> Floats:
    return cv2.resize(plane, (SIZE, SIZE), interpolation=cv2.INTER_AREA) * np.float32(1 / 255)


def noise(rng: Random, cells: int, rows: int | None = None) -> Floats:
    """(SIZE, SIZE), smooth and about standard normal, with `cells` bumps across."""
    return cv2.resize(
        rng.standard_normal((rows or cells, cells), np.float32), (SIZE,) * 2, interpolation=cv2.INTER_CUBIC
    )


def blurred(plane: np.ndarray, sigma: float) -> Floats:
    return cv2.GaussianBlur(plane, (0, 0), sigma)


def shaded(colour: np.ndarray, light: Floats) -> Floats:
    """One colour (3,) times a plane."""
    return cv2.merge([light * float(channel) for channel in colour])


def flat(colour: np.ndarray) -> Floats:
    return shaded(colour, np.ones((SIZE, SIZE), np.float32))


def oval(centre: np.ndarray, radii: np.ndarray | tuple[float, float], power: float = 2.0) -> np.ndarray:
    """(41, 2) clockwise from the right, closed; a `power` above 2 squares it off."""
    angle = np.linspace(0, 2 * np.pi, 41)
    unit = np.stack([np.cos(angle), np.sin(angle)], 1)
    return centre + np.sign(unit) * np.abs(unit) ** (2 / power) * radii


def any_colour(rng: Random) -> np.ndarray:
    return np.clip(rng.uniform(10, 250) + rng.normal(0, rng.choice([4, 20, 60]), 3), 0, 255)


def cloth(rng: Random) -> Floats:
    """Plain, folded, woven or printed stuff, which also does for walls and things out of focus."""
    light = 1 + rng.uniform(0, 0.2) * noise(rng, rng.integers(2, 9), rng.integers(2, 20))
    light += rng.choice([0, 0.03, 0.12]) * noise(rng, rng.integers(30, 130))
    picture = shaded(any_colour(rng), light)
    for _ in range(rng.choice([0, 0, 1, 2])):
        pattern = noise(rng, rng.integers(2, 25), rng.integers(2, 25)) * rng.uniform(0.7, 12) - rng.uniform(0, 2)
        picture = mixed(picture, shaded(any_colour(rng), light), pattern.clip(0, 1))
    return picture


def mixed(below: Floats, above: Floats, alpha: Floats) -> Floats:
    return cv2.blendLinear(above, below, alpha, 1 - alpha)


def _fixed(points: np.ndarray) -> np.ndarray:
    return (points * 16 + 4).astype(np.int32)
