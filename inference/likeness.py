"""What photographs gave a head, beyond its controls and codes."""

from __future__ import annotations

import functools
import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import cv2
import numpy as np

from .errors import HeadwrightError

if TYPE_CHECKING:
    from .asset import Bytes, Floats
    from .recipe import Recipe

VERTEX_COUNT = 4368
_VERTEX_STEP = 1e-5  # metres; 16 bits then reach 0.65 m
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444)
_CENTRE = np.array([0.0, 0.0, 0.15])


@dataclass(frozen=True)
class Capture:
    """The person as photographed. It owes nothing to the model, so it outlives one."""

    vertices_file: bytes = field(repr=False)  # (VERTEX_COUNT, 3) little-endian int16
    albedo_file: bytes = field(repr=False)  # square JPEG, in the head's UV layout
    seen_file: bytes = field(repr=False)  # grey PNG in the same layout: how far each texel is the photographs'

    @classmethod
    def of(cls, vertices: Floats, albedo: Bytes, seen: Bytes) -> Capture:
        """From the neutral skin (N, 3) in metres, the sRGB albedo, and a square mask of where that was seen."""
        return cls(
            np.round((vertices - _CENTRE) / _VERTEX_STEP).astype("<i2").tobytes(),
            cv2.imencode(".jpg", albedo[..., ::-1], _JPEG)[1].tobytes(),
            cv2.imencode(".png", seen)[1].tobytes(),
        )

    @functools.cached_property
    def digest(self) -> str:
        """A short name for this content."""
        return hashlib.sha256(self.vertices_file + self.albedo_file + self.seen_file).hexdigest()[:20]

    @functools.cached_property
    def vertices(self) -> Floats:
        if len(self.vertices_file) != VERTEX_COUNT * 6:
            raise HeadwrightError("the photo's shape is damaged")
        return (np.frombuffer(self.vertices_file, "<i2").reshape(-1, 3) * _VERTEX_STEP + _CENTRE).astype(np.float32)

    @functools.cached_property
    def albedo(self) -> Bytes:
        return _decoded(self.albedo_file, cv2.IMREAD_COLOR_RGB)

    @functools.cached_property
    def seen(self) -> Bytes:
        return _decoded(self.seen_file, cv2.IMREAD_GRAYSCALE)


@dataclass(frozen=True)
class Likeness:
    """A head is the capture, changed by as much as the model changes from `anchor` to the head's recipe."""

    capture: Capture
    anchor: Recipe  # the controls and codes that describe the capture; it has no likeness itself


def _decoded(file: bytes, mode: int) -> Bytes:
    image = cv2.imdecode(np.frombuffer(file or b"\0", np.uint8), mode)
    if image is None or image.shape[0] != image.shape[1]:
        raise HeadwrightError("the photo's skin layer is damaged")
    return np.asarray(image, np.uint8)
