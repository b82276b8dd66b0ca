"""Photographs in the head's UV layout, as the product unwraps them, kept between runs."""

from pathlib import Path

import cv2
import numpy as np

from ...inference.errors import HeadwrightError
from ...inference.photo.pipeline import raw_texture
from ...inference.photo.types import Texture
from ...inference.weights import WEIGHTS
from ..sources import cached


def texture_of(path: Path) -> Texture | None:
    """Before de-lighting. None where the product finds no single face."""
    kept = cached("textures" if (WEIGHTS / "photo_mask.onnx").exists() else "textures-unmasked") / f"{path.name}.npz"
    if not kept.exists():
        try:
            texture = raw_texture(path)
        except HeadwrightError:
            return None
        kept.parent.mkdir(exist_ok=True)
        colour, confidence = (cv2.convertScaleAbs(plane, alpha=255) for plane in (texture.colour, texture.confidence))
        np.savez(kept, colour=colour, confidence=confidence, normals=texture.normals.astype(np.float16))
    with np.load(kept) as stored:
        colour, confidence = (stored[name].astype(np.float32) / 255 for name in ("colour", "confidence"))
        return Texture(colour, confidence, stored["normals"].astype(np.float32))
