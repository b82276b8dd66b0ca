"""A texture that is ready to be edited, and the one call that edits a file."""

import os
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..asset import RESOLUTIONS, Bytes, Floats
from ..controls import CONTROLS, REGIONS
from ..errors import HeadwrightError, quoted, unknown_name
from ..mask_file import as_shares
from ..recipe import Recipe
from ..skin import draft_albedo, painting
from ..skin.regions import region_mask, whole_face
from ..steps import Progress, completed, part_of
from ..texture_edits import checked_edits
from ..values import as_name
from .difference import applied, difference
from .image_file import checked_texture, read_image
from .projection import Projection, projecting
from .through_mesh import Mesh

Image = str | os.PathLike[str] | np.ndarray
_ENLARGED = 1.4  # how far a generated map may be enlarged before the next size is made


class EditableTexture:
    """What `project_texture` returns. `pixels` is the original, and `recipe` holds the estimates."""

    def __init__(self, pixels: np.ndarray, projection: Projection, device: str) -> None:
        self.pixels, self.recipe, self.found = pixels, projection.recipe, projection.placement.method
        self._placement, self._device = projection.placement, device
        self._unedited: dict[int, Bytes] = {}

    def edited(self, region: str = "all", mask: Image | None = None, **edits: Any) -> np.ndarray:
        """A copy of the pixels with these edits, which `region` and a grey `mask` in the texture's layout limit."""
        return completed(self.editing(edits, region, mask))

    def editing(
        self, edits: Mapping[str, Any], region: str, mask: Image | None, largest: int = RESOLUTIONS[-1]
    ) -> Generator[Progress, None, np.ndarray]:
        """`edited` in steps. `largest` limits the size of the maps from which the difference is taken."""
        recipe, weight, limit = self._edited_recipe(edits), _weight(region), mask_shares(mask)
        if recipe == self.recipe:
            return self.pixels.copy()
        needed = self._placement.density(self.pixels.shape) / _ENLARGED
        size = next((size for size in RESOLUTIONS if size >= min(needed, largest)), largest)
        after = (yield from part_of(painting(recipe, size, self._device), 0, 2)).albedo
        if size not in self._unedited:
            self._unedited[size] = (yield from part_of(painting(self.recipe, size, self._device), 1, 2)).albedo
        return applied(self.pixels, self._placement, difference(self._unedited[size], after, weight), limit)

    def corrected(self, **estimates: Any) -> "EditableTexture":
        """The same texture, said to have had these values all along. Later edits start from them."""
        return EditableTexture(
            self.pixels, Projection(self._placement, self.recipe.corrected(**estimates)), self._device
        )

    def draft(self, preview: Bytes, edits: Mapping[str, Any], region: str, mask: Floats | None) -> Bytes:
        """The edits on a small copy of the texture, without the finest detail: quick enough to follow a slider."""
        if 0 not in self._unedited:
            self._unedited[0] = draft_albedo(self.recipe, self._device)
        after = draft_albedo(self._edited_recipe(edits), self._device)
        change = difference(self._unedited[0], after, _weight(region))
        return applied(preview, self._placement, change, mask)

    def _edited_recipe(self, edits: Mapping[str, Any]) -> Recipe:
        values = {}
        for name, value in checked_edits(edits).items():
            control, own = CONTROLS[name], getattr(self.recipe, name)
            # A beard or freckles go that share of the way from the texture's own to none, or to the most.
            values[name] = value if control.low < 0 else own + value * (control.high - own if value > 0 else own)
        return self.recipe.replace(**{name: v for name, v in values.items() if v != getattr(self.recipe, name)})


def project_texture(
    texture: Image,
    *,
    mesh: Mesh | None = None,
    face: int | None = None,
    correct: Mapping[str, Any] | None = None,
    device: str = "auto",
) -> EditableTexture:
    """Finds the face in an albedo map, a file or its pixels, and projects it. Its `edited` then gives any edit."""
    name = Path(texture).name if isinstance(texture, str | os.PathLike) else "the texture"
    pixels = checked_texture(_pixels(texture), name)
    return EditableTexture(pixels, completed(projecting(pixels, name, mesh, face, correct, device)), device)


def mask_shares(mask: Image | None) -> Floats | None:
    """White is 1. Where a mask has alpha, what is transparent is 0."""
    if mask is None:
        return None
    levels = _pixels(mask)
    if not isinstance(levels, np.ndarray) or levels.ndim not in (2, 3) or not levels.size:
        raise HeadwrightError(f"a mask is a file's path or an array of rows, not {quoted(mask)}")
    shares = np.atleast_3d(as_shares(levels))
    return shares[..., :3].max(-1) * (shares[..., 3] if shares.shape[2] == 4 else np.float32(1))


def _pixels(image: Image) -> np.ndarray:
    return read_image(Path(image)) if isinstance(image, str | os.PathLike) else image


def _weight(region: str) -> Floats:
    if as_name(str(region)) not in REGIONS[:-1]:
        raise unknown_name("region", region, REGIONS[:-1])
    return whole_face() if as_name(region) == "all" else region_mask(as_name(region), b"", len(whole_face()))
