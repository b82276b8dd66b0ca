"""What the albedo and the other maps are both made from."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from ..steps import together
from .atlas import face_window
from .brow_shape import brow_shape
from .brows import brow_hair, brow_window
from .complexion import complexion
from .directions import stepped
from .face import Face, generated_face, remapped
from .hair import beard_hair, beard_window
from .wrinkles import Wrinkles, wrinkles
from .zones import brow_zone


@dataclass(frozen=True)
class Layers:
    size: int
    broad_size: int  # of the maps in which smooth things are worked out
    face: Face
    complexion: Floats  # (3, h, w) a factor on sRGB, in the face's window
    hair_tint: Floats  # the same for hair
    wrinkles: Wrinkles
    brows: tuple[Floats, Floats]
    beard: tuple[Floats, Floats] | None
    openness: Floats | float = 1.0  # a factor on the specular level
    graininess: float = 1.0  # 0 leaves out the noise that stands for what is smaller than a texel

    def hair_depths(self, brows: Floats | None = None, beard: Floats | None = None) -> tuple[Floats, Floats]:
        """(size, size) the optical depth of all pigmented hair and of all white hair, each kind times its plane."""
        depths = np.zeros((2, self.size, self.size), np.float32)
        for hair, window, share in (
            (self.brows, brow_window(self.size), brows),
            (self.beard, beard_window(self.size), beard),
        ):
            for total, depth in zip(depths, hair or (), strict=False):
                total[window] += depth if share is None else depth * share[window]
        return depths[0], depths[1]


def build_layers(recipe: Recipe, size: int, device: str, draft: bool) -> Layers:
    brow = brow_shape(recipe)

    def drawn() -> tuple[Any, ...]:
        tint = np.stack([remapped(cv2.exp(pattern), size) for pattern in complexion(recipe)])
        return (
            tint * np.exp(stepped(recipe, size), dtype=np.float32),
            tint * _dye(recipe.brow_darkness, size),
            wrinkles(recipe, size, draft),
            brow_hair(recipe, brow, size),
            beard_hair(recipe, size) if recipe.facial_hair > 0 else None,
        )

    # A network leaves a core idle between its layers, which the drawing can use.
    jobs: list[Any] = [partial(generated_face, recipe, brow, size, device, draft), drawn]
    face, rest = [job() for job in jobs] if draft else together(jobs)
    return Layers(size, size // 2 if draft else size // 4, face, *rest)


def _dye(darkness: float, size: int) -> Floats | np.float32:
    """More hairs alone would leave a blond brow blond."""
    return cv2.exp(np.float32(-0.5 * darkness) * brow_zone(size)[face_window(size)]) if darkness > 0 else np.float32(1)
