"""Steps along the generator's edit directions, which training/edits/directions.py fits in its code.

The palette is linear, so a step adds a fixed picture to any face. Each shows only in its own part of the face.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from .atlas import face_field, face_window
from .face import remapped
from .palette import PICTURE_GAIN, step_picture
from .pigment import BLOOD
from .planes import blurred, ramp, step
from .zones import brow_zone


@dataclass(frozen=True)
class _Shown:
    reach: tuple[float, float]  # standard deviations of the code for -1 and +1 of the control
    blur: float  # pixels of the palette
    area: Callable[[int], Floats]  # in the face's window of a map of this size
    is_blood: bool = False  # then only its redness counts, and not the shading that the portraits had with it


def _skin(size: int) -> Floats:
    clear = step(face_field("lip_distance", size), -0.5, 3.0) * step(face_field("lid_distance", size), 1.0, 4.0)
    return clear * (1 - brow_zone(size)[face_window(size)]) * face_field("colour_trust", size)


def _lips(size: int) -> Floats:
    return step(face_field("lip_distance", size), 1.0, -1.8) * step(face_field("mouth_distance", size), -3.5, -1.0)


def _rings(size: int) -> Floats:
    return step(face_field("under_eyes", size), 0.02, 0.9) * step(face_field("lid_distance", size), 0.5, 3.0)


def _flush(size: int) -> Floats:
    where = face_field("cheeks", size) + face_field("nose", size) + 0.4 * face_field("chin", size)
    where += 0.3 * face_field("forehead", size)
    return step(where, -0.15, 1.0) * step(face_field("lip_distance", size), 0.0, 5.0) * face_field("colour_trust", size)


_SHOWN = {
    "skin_age": _Shown((0.02, 0.035), 0.6, _skin),
    "skin_gender": _Shown((0.7, 0.7), 1.0, lambda size: _skin(size) * (1 - _flush(size)) * (1 - _rings(size))),
    "lip_color": _Shown((4.0, 9.0), 2.0, _lips, is_blood=True),
    "under_eye_darkness": _Shown((4.5, 11.0), 1.2, _rings),
    "redness": _Shown((10.0, 26.0), 12.0, _flush, is_blood=True),
}


def stepped(recipe: Recipe, size: int) -> Floats | float:
    """(3, h, w) in the face's window: what the recipe's steps add to the logarithm of sRGB."""
    total: Floats | float = 0.0
    for name, shown in _SHOWN.items():
        if value := getattr(recipe, name):
            hidden = 0.35 * ramp(recipe.skin_tone, 4, 9) * (shown.area is _flush)  # melanin lies above the blood
            total = total + np.float32(value * shown.reach[value > 0] * (1 - hidden)) * _laid(name, size)
    return total


@functools.cache
def _laid(name: str, size: int) -> Floats:
    shown, picture = _SHOWN[name], step_picture(name) / np.float32(PICTURE_GAIN)
    if shown.is_blood:
        picture = np.minimum(picture[1] - picture[0], 0) * BLOOD[:, None, None]
    elif shown.area is _rings:  # the direction also lightens the cheeks, which the rings are seen against
        picture = np.minimum(
            picture - np.stack([blurred(plane, 9.0) for plane in picture]).max((1, 2), keepdims=True), 0
        )
    return np.stack([remapped(blurred(plane, shown.blur), size) for plane in picture]) * shown.area(size)
