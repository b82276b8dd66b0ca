"""Features of face pictures from a pretrained vision transformer."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoImageProcessor, AutoModel

from ..inference.asset import Bytes, Floats
from .photos import Photo, read_rgb
from .sources import cached


@torch.inference_mode()
def features(backbone: str, images: Sequence[Bytes]) -> Floats:
    """The class token and the mean patch token of each 224 px RGB picture."""
    model, mean, spread = load_backbone(backbone)
    rows = []
    for start in tqdm(range(0, len(images), 8), "Features", disable=None, delay=5):
        pixels = (torch.from_numpy(np.array(images[start : start + 8])) / 255 - mean) / spread
        tokens = model(pixel_values=pixels.permute(0, 3, 1, 2)).last_hidden_state
        rows.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1).numpy())
    return np.concatenate(rows)


def photo_features(backbone: str, photos: Sequence[Photo], view: Callable[[Bytes], Bytes] | None = None) -> Floats:
    """`features` of photographs, or of a `view` of them. Each is kept for the next run."""
    folder = cached("features") / backbone / (view.__name__ if view else "")
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{photo.path.name}.npy" for photo in photos]
    for photo, file in zip(tqdm(photos, "Features", disable=None), files, strict=True):
        if not file.exists():
            picture = read_rgb(photo.path)
            np.save(file, features(backbone, [view(picture) if view else picture])[0])
    return np.array([np.load(file) for file in files])


@functools.cache
def load_backbone(backbone: str) -> tuple[Any, torch.Tensor, torch.Tensor]:
    pixels = AutoImageProcessor.from_pretrained(backbone)
    return AutoModel.from_pretrained(backbone).eval(), torch.tensor(pixels.image_mean), torch.tensor(pixels.image_std)
