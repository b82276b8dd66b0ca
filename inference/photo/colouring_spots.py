"""Freckles and moles, from how many small round marks are darker than the skin around them."""

import cv2
import numpy as np

from ..asset import Floats
from ..skin.planes import blurred, step
from .frontal import frontal_field, frontal_texture
from .labels import Labels
from .types import Texture

_SIZE = 256  # about 0.6 mm a pixel
_BROW_ROWS = slice(44, 82)
_STRONGEST = 0.04  # a mark counts for no more than this among the freckles
# Read off generated skins: the freckles' excess of pits over peaks at these values of the control, and how many
# moles are found on a face that has the most.
_FRECKLES, _EXCESS = (0.0, 0.3, 0.6, 1.0), (0.0, 3e-4, 7e-4, 13e-4)
_MOST_MOLES = 6


def spot_controls(texture: Texture, labels: Labels) -> dict[str, float]:
    colour, seen = frontal_texture(texture, _SIZE)
    plain = _plain_skin(labels.gender > 0.5) * (cv2.erode(seen, np.ones((9, 9))) > 0.5)
    red, green, blue = cv2.split(np.log(colour + np.float32(0.1)))
    (pits, peaks), (browner, paler) = _roundness(green), _roundness(blue - 0.75 * red)

    # Pores, noise and sheen make peaks as well as pits, and pigment only pits.
    dark, light = np.minimum([(pits, browner), (peaks, paler)], _STRONGEST).sum(1)
    sunlit = plain * step(frontal_field("sunlit", _SIZE), 0.45, 0.8)
    excess = ((dark - light) * sunlit).sum() / (sunlit.sum() + 100)

    stands_out = (pits > 0.024 + 6 * blurred(pits + peaks, 6.0)) & (browner > 0.5 * pits)
    moles = (stands_out * (pits == cv2.dilate(pits, np.ones((7, 7)))) * plain).sum()
    freckles = float(np.interp(excess, _EXCESS, _FRECKLES))
    # Among many freckles, the darkest pass for moles.
    return {"freckles": freckles, "moles": min(1.0, float(moles) / _MOST_MOLES) * (1 - freckles)}


def _plain_skin(may_have_stubble: bool) -> Floats:
    clear = step(frontal_field("lid_distance", _SIZE), 7, 10) * step(frontal_field("lip_distance", _SIZE), 4, 5.9)
    clear *= step(frontal_field("nostril_distance", _SIZE), 3, 3.9) * (frontal_field("colour_trust", _SIZE) > 0.4)
    clear[_BROW_ROWS] = 0
    return clear * step(frontal_field("beard_edge", _SIZE), 0, -5) if may_have_stubble else clear


def _roundness(plane: Floats) -> tuple[Floats, Floats]:
    """How far each pixel is a pit, and a peak, in every direction. A wrinkle is neither."""
    smooth = blurred(plane, 1.0)
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=0.5) for order in ((2, 0), (0, 2), (1, 1)))
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.maximum(mean - spread, 0), np.maximum(-mean - spread, 0)
