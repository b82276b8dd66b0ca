"""The colours of the iris and of the white of the eye, read from the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..skin.tone import linear_to_srgb
from .landmarks import Region

LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_SIZE, _RADIUS = 80, 14  # of an eye's crop, and of the iris in it
_LEAST_RADIUS = 3.0  # photo pixels: in a smaller iris, the pupil and the white run into the colour
_LEAST_OPENING = 0.55  # between the lids, in iris radii
_LEAST_SAMPLES = 30
_LEAST_CONTRAST = 1.5  # of the white over the iris; below it the eye is a blur, or behind dark glasses
_USUAL_WHITE = np.array([0.40, 0.33, 0.30], np.float32)  # linear, in a well-exposed photo
# The `_look` of our own irises, from blue to dark brown, as rendered under the studio lighting.
_LOOKS = np.array(
    [
        (-2.06, -2.09, -2.38, -2.73, -3.43, -4.01),
        (-0.48, 0.08, 0.68, 1.1, 1.23, 0.64),
        (0.02, 0.04, 0.26, 0.11, -0.04, -0.11),
    ]
)
_VIVIDNESS = np.array([1.0, 1.3, 1.0])  # ours are more colourful than those in photos
_TOLERANCE = np.array([0.3, 0.3, 0.08])
_COOL = ((-3.6, -2.9), (-0.3, 0.2))  # at these lightnesses, an iris less warm than this is blue or grey, though dim
_BLACKISH = -3.6  # the hue of an iris this dark is that of what it mirrors


@dataclass(frozen=True)
class EyeColours:
    """Each is None where the eyes are shut or too small to tell."""

    iris_color: float | None  # the control
    sclera: Floats | None  # (3,) sRGB as photographed


def eye_colours(pixels: Bytes, irises: Floats, lids: Floats) -> EyeColours:
    """From an sRGB picture, each iris's x, y and radius (2, 3), and the openings' outlines (2, n, 2), in pixels."""
    iris, white = _samples(pixels, irises, lids)
    if iris is None or white is None or white @ LUMINANCE < _LEAST_CONTRAST * (iris @ LUMINANCE + 0.003):
        return EyeColours(None, None)
    if max(np.ptp(colour) / colour.max() for colour in (iris, white)) < 0.02:  # monochrome: every iris is grey
        return EyeColours(None, linear_to_srgb(white))
    # Whites differ between people and lie in shadow, so they tell only part of the light.
    look = _look(iris * ((_USUAL_WHITE / white) ** 0.6).clip(0.5, 3)) * _VIVIDNESS
    if look[0] < _BLACKISH:
        look[1] = max(look[1], _LOOKS[1, -1])
    elif look[1] < np.interp(look[0], *_COOL):
        look[0] = _LOOKS[0, 1]
    look[2] = max(look[2], _LOOKS[2].min())  # a pink cast says nothing more
    stops = np.linspace(0, 1, 21)
    looks = np.array([np.interp(stops, np.linspace(0, 1, len(row)), row) for row in _LOOKS]).T
    return EyeColours(
        round(float(stops[(((look - looks) / _TOLERANCE) ** 2).sum(1).argmin()]), 2), linear_to_srgb(white)
    )


def _samples(pixels: Bytes, irises: Floats, lids: Floats) -> tuple[Floats | None, Floats | None]:
    """Linear RGB of the irises, less pupils, lashes and glints, and of the whites where they are best lit."""
    rings, whites = [np.zeros((0, 3), np.float32)], [np.zeros((0, 3), np.float32)]
    across, down = (np.indices((_SIZE, _SIZE))[::-1] - (_SIZE - 1) / 2) / _RADIUS
    distance = np.hypot(across, down)
    for (x, y, radius), outline in zip(irises, lids, strict=True):
        if radius < _LEAST_RADIUS:
            continue
        region = Region(np.array([x, y]), radius * _SIZE / _RADIUS, 0.0)
        corners = ((outline - region.centre) * _RADIUS / radius + (_SIZE - 1) / 2).round().astype(np.int32)
        inside = cv2.distanceTransform(
            cv2.fillPoly(np.zeros((_SIZE, _SIZE), np.uint8), [corners], (1,)), cv2.DIST_L2, 3
        )
        if 2 * inside.max() >= _LEAST_OPENING * _RADIUS:
            crop, clear = to_linear(region.crop(pixels, _SIZE) / np.float32(255)), inside > 0.14 * _RADIUS
            rings.append(crop[clear & (distance > 0.45) & (distance < 0.82) & (down > -0.25)])
            whites.append(crop[clear & (distance > 1.15) & (distance < 1.9)])
    return _between(np.concatenate(rings), 0.25, 0.7), _between(np.concatenate(whites), 0.6, 0.92)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).astype(np.float32)


def _between(colours: Floats, darkest: float, brightest: float) -> Floats | None:
    """The mean of the colours whose rank in luminance lies between these shares."""
    if len(colours) < _LEAST_SAMPLES:
        return None
    ranked = colours[np.argsort(colours @ LUMINANCE)]
    return ranked[int(darkest * len(ranked)) : int(brightest * len(ranked))].mean(0) + np.float32(1e-4)


def _look(colour: np.ndarray) -> np.ndarray:
    """Lightness, warmth and greenness of a linear colour, as logarithms."""
    red, green, blue = np.log(colour + 0.006)
    return np.array([(red + 2 * green + blue) / 4, red - blue, green - (red + blue) / 2])
