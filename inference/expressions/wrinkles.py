"""The lines that an expression deepens. They are the person's own, on which age works too."""

import cv2
import numpy as np

from ..asset import Bytes
from ..skin.atlas import CANVAS_SIZE, canvas_to_uv, whole_window
from ..skin.creases import creases
from ..skin.planes import blurred
from ..skin.strokes import splat
from ..skin.wrinkles import MM_ACROSS

DEPTH = 0.0012  # metres from white to black
# For red, green and blue: the keys that fold it, and by how much. A name that is not a key has a side.
FOLDED_BY = (
    {"browInnerUp": 0.65, "browOuterUp": 0.55},
    {"browDown": 0.9, "noseSneer": 0.45},
    {"cheekSquint": 0.6, "eyeSquint": 0.45, "mouthSmile": 0.45},
)
_SIZE = 1024
_CANVAS_MM = 0.32


def expression_wrinkles(skin_seed: int) -> Bytes:
    """(1024, 1024, 3) the depth of the forehead's lines, the frown's and the crow's feet."""
    lines = creases(skin_seed, 160)
    across, down = np.abs(lines.places[0] - CANVAS_SIZE / 2).mean(1), lines.places[1].mean(1)
    is_level = np.ptp(lines.places[0], axis=1) > np.ptp(lines.places[1], axis=1)
    frown = (across < 30) & (down > 100) & (down < 185)
    kinds = (
        (down < 112) & is_level & ~frown,
        frown,
        (across > 100) & (down > 165) & (down < 236) & (lines.depth[1].max(1) > 0),
    )
    spacing, planes = _CANVAS_MM * np.linalg.norm(np.gradient(lines.places, axis=2), axis=0), []
    for kind, gain in zip(kinds, (2.4, 2.6, 2.0), strict=True):
        volume = gain * (lines.depth[1] * spacing)[kind] * (2 * np.pi) ** 0.5
        laid = splat(canvas_to_uv(lines.places[:, kind]), volume, _SIZE, whole_window(_SIZE))
        depth = sum(share * mm * blurred(laid, mm * _SIZE / MM_ACROSS) for share, mm in ((0.35, 0.55), (0.65, 1.5)))
        planes.append(cv2.convertScaleAbs(np.tanh(depth / (1000 * DEPTH)), alpha=255))
    return np.asarray(cv2.merge(planes))
