"""Write weights/photo_shading.npz: the shading that is in a normalised photo and that a render adds again."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
from tqdm import tqdm

from ...inference.asset import Floats
from ...inference.photo import finishing
from ...inference.photo.normalise import skin_colour
from ...inference.photo.pipeline import from_photo, raw_texture
from ...inference.photo.types import Texture
from ...inference.skin.planes import step
from ...inference.weights import WEIGHTS
from ..evaluation.renders import render_all
from ..sources import data_parser
from .studio import sitters

_SIZE = 256
_SHARE = 0.85  # the rest of the difference is the two lightings' own
_BRIGHTEST = 0.04  # the logarithm of how far above the skin's colour a place may be lifted, on average
_DARKEST = -0.05


def fitted_lift(photos: Sequence[Texture], renders: Sequence[Texture]) -> Floats:
    """(_SIZE, _SIZE, 3) the logarithm of a factor on sRGB, from photos and the renders of their heads without it."""
    weights = np.array([_small(a.confidence * b.confidence) for a, b in zip(photos, renders, strict=True)])[..., None]

    def mean(textures: Sequence[Texture]) -> Floats:
        levels = np.array([np.log(_small(one.colour) / skin_colour(one) + 0.02) for one in textures])
        return _even((levels * weights).mean(0)) / (_even(weights.mean(0))[..., None] + 1e-4)

    photographed = mean(photos)
    lift = _SHARE * (photographed - mean(renders))
    # Only shade that the photos have can be taken out; any more would be light painted on for one lamp.
    lift -= (lift[..., 1:2] - (_BRIGHTEST - photographed[..., 1:2]).clip(0)).clip(0)
    lift -= (lift[..., 1:2] - _DARKEST).clip(None, 0)
    return lift * step(_even(weights.mean(0)), 0.05, 0.7)[..., None]


def _small(image: Floats) -> Floats:
    return np.asarray(cv2.resize(image, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA))


def _even(image: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur((image + image[:, ::-1]) / 2, (0, 0), 0.8))


def main() -> None:
    paths = [one.photo() for one in sitters(data_parser(__doc__).parse_args().data, held_out=False)]
    with mock.patch.object(finishing, "load_lift", lambda: np.float32(1)):  # the heads are made without it
        heads = [from_photo(path) for path in tqdm(paths, "Fits", disable=None)]
    with tempfile.TemporaryDirectory() as folder:
        render_all(heads, Path(folder), size=400, samples=6)
        renders = [raw_texture(path) for path in sorted(Path(folder).glob("*.png"))]
    lift = fitted_lift([raw_texture(path) for path in paths], renders)
    np.savez_compressed(WEIGHTS / finishing.SHADING_FILE, lift=(np.round(lift * 512) / 512).astype(np.float16))


if __name__ == "__main__":
    main()
