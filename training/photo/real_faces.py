"""The landmarks of real and lifelike faces, as a fit receives them."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...inference.asset import Floats
from ...inference.photo.sighting import steady_landmarks
from ..landmarks.measure import photo_landmarks
from ..photos import Photo, fairface, portraits, read_rgb
from ..sources import cached


def real_faces(data: Path) -> list[tuple[Photo, Floats]]:
    """FairFace's fitting half and the StyleGAN portraits, whose expressions are natural. Results are kept."""
    photos = fairface(data, held_out=False) + [one for one in portraits(data) if one.source.startswith("stylegan")]
    folder, faces = cached("steady-landmarks"), []
    folder.mkdir(exist_ok=True)
    for photo, found in zip(tqdm(photos, "Faces", disable=None), photo_landmarks(photos), strict=True):
        kept = folder / f"{photo.path.name}.npy"
        if np.isfinite(found).all():
            if not kept.exists():
                np.save(kept, steady_landmarks(read_rgb(photo.path), found)[0])
            faces.append((photo, np.load(kept)))
    return faces
