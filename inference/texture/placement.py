"""Where a face lies in a texture. A place is (x, y) in shares of a map's width and height, from its top left."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..photo.geometry import Array
from ..photo.raster import rasterise
from ..skin.atlas import looked_up
from ..skin.planes import blurred, resized, step
from ..skin.regions import whole_face

GRID = 448
_BLEED = 3  # cells of the grid by which an edit runs over an island's edge, as texture padding does


@dataclass(frozen=True)
class Placement:
    method: str  # for messages
    box: Floats  # (2, 2) the top left and the bottom right of the face in the texture
    ours: Floats  # (n, n, 2) over the box: the place in our layout
    cover: Floats  # (n, n) over the box: 0 where the texture has no face
    theirs: Floats  # (n, n, 2) over our layout: the place in the texture
    seen: Floats  # (n, n) over our layout: 0 where the texture has nothing

    @classmethod
    def of_triangles(cls, method: str, ours: Array, theirs: Array) -> "Placement":
        """From the corners (T, 3, 2) of the same triangles in both layouts."""
        on_face = looked_up(whole_face(), np.moveaxis(ours, -1, 0)).max(1) > 0
        ours, theirs = ours[on_face], theirs[on_face]
        box = box_around(theirs)
        return cls(method, box, *drawn((theirs - box[0]) / (box[1] - box[0]), ours), *drawn(ours, theirs))

    def in_our_layout(self, picture: Bytes, size: int) -> Bytes:
        """(size, size, 3), from the whole texture (H, W, 3) at any size."""
        zoom = size / self.density(picture.shape)
        if zoom < 0.75:
            picture = np.asarray(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
        places = cv2.resize(self.theirs, (size, size)) * np.array(picture.shape[1::-1], np.float32) - np.float32(0.5)
        return np.asarray(cv2.remap(picture, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))

    def density(self, shape: tuple[int, ...]) -> float:
        """The size of a map in our layout that gives the face as many texels as a texture of this shape does."""
        (xx, xy), (yx, yy) = (np.gradient(self.theirs[::4, ::4, k], 4 / len(self.theirs)) for k in range(2))
        area = np.abs(xx * yy - xy * yx)[(self.seen * resized(whole_face(), len(self.seen)))[::4, ::4] > 0.5]
        return float(np.sqrt(np.median(area) * shape[0] * shape[1])) if area.any() else 1.0


def box_around(places: Array) -> Floats:
    low, high = places.reshape(-1, 2).min(0), places.reshape(-1, 2).max(0)
    margin = (high - low) * (_BLEED + 1) / GRID + 1e-4
    return np.array([low - margin, high + margin], np.float32)


def drawn(corners: Array, values: Array, depth: Array | None = None) -> tuple[Floats, Floats]:
    """Values (T, 3, C) at corners (T, 3, 2) as an image (GRID, GRID, C), and how far each cell is in a triangle."""
    points = np.c_[corners.reshape(-1, 2) * GRID, np.zeros(corners.size // 2) if depth is None else depth.ravel()]
    nearest, weights = rasterise(points.astype(np.float32), np.arange(len(points)).reshape(-1, 3), GRID)
    image = np.einsum("yxk,yxkc->yxc", weights.astype(np.float32), values.astype(np.float32)[nearest])
    return padded(image, nearest >= 0)


def padded(image: Floats, filled: np.ndarray) -> tuple[Floats, Floats]:
    """Every empty cell gets its nearest filled one's value. The cover reaches a little way past the filled ones."""
    if not filled.any():
        return image, np.zeros(filled.shape, np.float32)
    distance, nearest = cv2.distanceTransformWithLabels(
        (~filled).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return image[filled][nearest - 1], step(blurred(distance, 0.5), _BLEED, _BLEED - 1.5)
