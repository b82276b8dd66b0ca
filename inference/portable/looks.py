"""Materials that every format can hold: a colour or its texture, and a few numbers."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes, Floats, SkinMaps
from ..parts.colours import IRIS_TILES, part_colours
from ..parts.eyeball import IRIS_FILL, LIMBUS_UV, PUPIL
from ..recipe import Recipe
from ..skin.planes import step
from ..skin.tone import linear_to_srgb
from ..weights import weights_file

# Roughness, specular level, and relief in metres.
FINISHES = {
    "lashes": (0.5, 0.12, 0.0),
    "teeth": (0.2, 0.6, 0.0),
    "gums": (0.28, 0.45, 0.0003),
    "tongue": (0.35, 0.45, 0.0003),
}
_CHANNELS = ("red", "green", "blue")
_MOUTH_SHADE = 0.6  # a real-time renderer casts no shadow into a mouth
_MAGNIFIED = 1.12  # the pupil, by a cornea that is no longer there to do it


@dataclass(frozen=True, eq=False)
class Look:
    name: str
    colour: Bytes | tuple[float, ...]  # an sRGB image with or without alpha, or linear RGBA
    roughness: Bytes | float
    specular: Bytes | float = 0.5
    metallic: float = 0.0
    normal: Bytes | None = None
    is_cut_out: bool = False  # its alpha is all or nothing, which needs no sorting


def skin_look(maps: SkinMaps) -> Look:
    return Look("Skin", maps.albedo, maps.roughness, maps.specular, normal=maps.normal)


def part_look(name: str, recipe: Recipe) -> Look:
    """Both eyes have one look, as have both rows of teeth."""
    kind, colours = name.removesuffix("_upper").removesuffix("_lower"), part_colours(name, recipe)
    if kind.startswith("eye"):
        return Look("Eye", in_srgb(_eye(recipe)), 0.06, 0.6)
    colour = _pattern(kind) @ np.array([colours[channel] for channel in _CHANNELS], np.float32)
    if kind == "tear_lines":
        return Look("Tear Lines", in_srgb(colour, _pattern("tear_film")[..., 0]), 0.14, 0.2)
    roughness, specular, _ = FINISHES[kind]
    return Look(kind.title(), in_srgb(colour * np.float32(_MOUTH_SHADE)), roughness, specular * _MOUTH_SHADE)


def in_srgb(linear: Floats, alpha: Floats | None = None) -> Bytes:
    colour = linear_to_srgb(linear.clip(0, 1))
    return np.rint(255 * (colour if alpha is None else np.dstack([colour, alpha]))).astype(np.uint8)


def _eye(recipe: Recipe) -> Floats:
    """The iris painted on the cornea, as it looks from the front."""
    colours, sclera, fibres = part_colours("eye_left", recipe), _pattern("sclera"), _pattern("iris")
    steps = ((np.arange(len(sclera), dtype=np.float32) + 0.5) / len(sclera) - 0.5) / LIMBUS_UV
    place = steps - 1j * steps[:, None]
    radius, pupil = np.abs(place), _MAGNIFIED * (PUPIL + colours["pupil"][0])
    within = np.interp(radius, (0, pupil, 1), (0, PUPIL, 1)) * np.exp(1j * (np.angle(place) + colours["iris_turn"][2]))
    within = len(fibres) * (complex(*colours["iris_tile"][:2]) + within * IRIS_FILL / 2 / IRIS_TILES)
    x, y = (part.astype(np.float32) - 0.5 for part in (within.real, len(fibres) - within.imag))
    white, iris = (np.array([colours[layer + name] for name in _CHANNELS], np.float32) for layer in ("", "iris_"))
    return sclera @ white + cv2.remap(fibres, x, y, cv2.INTER_LINEAR) @ iris * (2 * step(radius, 1.08, 0.92))[..., None]


@functools.cache
def _pattern(name: str) -> Floats:
    file = np.frombuffer(weights_file(f"parts_{name}.png").read_bytes(), np.uint8)
    return cv2.imdecode(file, cv2.IMREAD_COLOR_RGB) / np.float32(255)
