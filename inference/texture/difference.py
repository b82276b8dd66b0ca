"""Puts the difference between two generated albedos onto a texture, at the texture's own size and depth."""

import functools

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..photo.colouring_eyes import to_linear
from ..skin.planes import blurred, resized, step
from ..skin.tone import linear_to_srgb
from ..steps import together
from .placement import Placement

_FLOOR = np.float32(0.04)  # added to sRGB on both sides of a ratio, so that black has one
_BAND = 96  # rows at a time
_WHOLE = np.array([[0, 0], [1, 1]], np.float32)


def difference(before: Bytes, after: Bytes, weight: Floats) -> tuple[Floats, Floats]:
    """A gain and an offset (S, S, 3), in our layout, with which sRGB goes up by `gain * sRGB + offset`.

    It is a ratio, so the texture keeps its own fine detail. But where dark hair goes, its detail must go with it.
    """
    size = len(before)
    was, now = (cv2.add(albedo, float(255 * _FLOOR), dtype=cv2.CV_32F) for albedo in (before, after))
    gain = cv2.multiply(cv2.subtract(cv2.divide(now, was), (1.0,) * 4), cv2.merge([resized(weight, size)] * 3))
    lighter = blurred(np.maximum(resized(np.ascontiguousarray(gain[..., 1]), size // 2), 0), size / 500)
    replaced = cv2.merge([resized(step(lighter, 0.12, 0.4), size)] * 3) * (1 + gain)
    return gain - replaced, _FLOOR * gain + replaced * before * np.float32(1 / 255)


def applied(
    pixels: np.ndarray, placement: Placement, change: tuple[Floats, Floats], mask: Floats | None = None
) -> np.ndarray:
    """A copy of the texture with a `difference`. `mask`, over the whole texture at any size, limits it."""
    result, size = pixels.copy(), np.array(pixels.shape[1::-1])
    if (needed := round(placement.density(pixels.shape))) < 0.75 * len(change[0]):
        gain, offset = (cv2.resize(part, (max(needed, 8),) * 2, interpolation=cv2.INTER_AREA) for part in change)
    else:
        gain, offset = change
    (left, top), (right, bottom) = np.rint(placement.box.clip(0, 1) * size).astype(int)

    def over(image: Floats, box: Floats, corner: tuple[int, int], shape: tuple[int, ...]) -> Floats:
        """An image that spans `box`, at the texels of a band."""
        zoom = np.array(image.shape[1::-1]) / ((box[1] - box[0]) * size)
        matrix = np.c_[np.diag(zoom), (np.add(corner, 0.5) - box[0] * size) * zoom - 0.5]
        how = {"flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, "borderMode": cv2.BORDER_REPLICATE}
        return np.asarray(cv2.warpAffine(image, matrix, shape[1::-1], **how))

    def change_band(start: int) -> None:
        band = result[start : min(start + _BAND, bottom), left:right, :3]
        cover = over(placement.cover, placement.box, (left, start), band.shape)
        if mask is not None:
            cover *= over(mask, _WHOLE, (left, start), band.shape)
        first, _, width, _ = cv2.boundingRect((cover > 0).view(np.uint8))
        if width:
            band, cover = band[:, first : first + width], cover[:, first : first + width]
            places = over(placement.ours, placement.box, (left + first, start), band.shape) * len(gain) - 0.5
            own_gain, own_offset = (cv2.remap(part, places, None, cv2.INTER_LINEAR) for part in (gain, offset))
            band[:] = _changed(band, own_gain, own_offset, cv2.merge([cover] * 3))

    together([functools.partial(change_band, start) for start in range(top, bottom * (right > left), _BAND)])
    return result


def _changed(colour: np.ndarray, gain: Floats, offset: Floats, cover: Floats) -> np.ndarray:
    """Floats are linear. A texel whose gain and offset are 0 keeps its value to the bit."""
    if colour.dtype.kind == "f":
        srgb = linear_to_srgb(np.nan_to_num(colour).clip(0, 1))
        return colour + (to_linear((srgb + cover * (gain * srgb + offset)).clip(0, 1)) - to_linear(srgb))
    colour, depth = np.ascontiguousarray(colour), cv2.CV_8U if colour.dtype == np.uint8 else cv2.CV_16U
    change = cv2.scaleAdd(offset, np.iinfo(colour.dtype).max, cv2.multiply(gain, colour, dtype=cv2.CV_32F))
    return np.asarray(cv2.add(colour, cv2.multiply(change, cover), dtype=depth))
