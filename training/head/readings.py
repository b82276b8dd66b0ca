"""What two instruments, the landmark network and the probes, make of photographs and of our own heads."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from ...inference.controls import ANCESTRIES
from ...inference.recipe import Recipe
from ...inference.shape import label_weights
from ...inference.skin import draft_albedo
from ...inference.template import load_template
from ..backbones import features
from ..landmarks.measure import framed, landmarks_of, photo_landmarks
from ..mesh import Array
from ..photos import Photo
from ..sources import cached
from . import impressions
from .photo_fits import fit_faces
from .sketch import sketch

_BATCH = 2 * len(ANCESTRIES) * 2


@dataclass(frozen=True)
class Readings:
    """One instrument's readings of P labelled faces."""

    labels: Array  # (P, L) rows of `label_weights`
    values: Array  # (P, D)
    circumstances: Array  # (P, C) pose and expression
    weights: Array  # (P,)
    sources: Array  # (P, S) one-hot


@dataclass(frozen=True)
class Heads:
    """Random heads as the instruments read them."""

    codes: Array  # (P, K) their coefficients of the modes
    landmarks: Readings
    impressions: Readings


def photo_landmark_readings(photos: Sequence[Photo], modes: Array) -> Readings:
    landmarks = photo_landmarks(photos)
    found = np.isfinite(landmarks).all((1, 2))
    fits, sources = fit_faces(landmarks[found], modes), np.array([photo.source for photo in photos])[found]
    # Parted lips and turned heads are the hardest to undo, so they count for less.
    weights = np.array([photo.weight for photo in photos])[found] / (1 + (fits.circumstances[:, 4:] ** 2).sum(1))
    one_hot = 1.0 * (sources[:, None] == np.unique(sources))
    return Readings(_labels(photos)[found], fits.faces, fits.circumstances, weights, one_hot)


def photo_impressions(photos: Sequence[Photo], probes: impressions.Probes) -> Readings:
    return _plain(_labels(photos), probes.of_photos)


def read_heads(label_rows: Array, modes: Array, probes: impressions.Probes, frame: Array, count: int) -> Heads:
    """About `count` heads made of `label_rows` (L, N, 3) and `modes` (K, N, 3). A stopped run resumes."""
    folder = cached(f"heads-{zlib.crc32(np.r_[label_rows, modes].round(5).tobytes()):08x}")
    folder.mkdir(exist_ok=True)
    files = [folder / f"{batch}.npz" for batch in range(count // _BATCH)]
    for batch, file in enumerate(tqdm(files, "Heads", disable=None)):
        if not file.exists():
            np.savez(file, *_read_batch(label_rows, modes, frame, np.random.default_rng(batch)))
    batches = [list(np.load(file).values()) for file in files]
    labels, codes, landmarks, seen = (np.concatenate(column) for column in zip(*batches, strict=True))
    fits = fit_faces(landmarks, modes)
    return Heads(codes, _plain(labels, fits.faces, fits.circumstances), _plain(labels, probes.read(seen)))


def _read_batch(label_rows: Array, modes: Array, frame: Array, rng: np.random.Generator) -> list[np.ndarray]:
    rows = []
    for i in range(_BATCH // 2):
        age, gender, ancestry = rng.uniform(15, 80), i % 2, ANCESTRIES[i // 2]
        recipe = Recipe(seed=int(rng.integers(2**30)), age=age, gender=gender, ancestry=ancestry, facial_hair=0)
        weights, albedo = label_weights(age, gender, recipe.ancestry), draft_albedo(recipe, "cpu")
        centre, code = load_template().mean + np.tensordot(weights, label_rows, 1), rng.normal(size=len(modes))
        light = rng.integers(2**30)
        # Opposite shapes under one skin and one light: their difference is the shape's doing alone.
        for signed in (code, -code):
            picture = sketch(centre + np.tensordot(signed, modes, 1), albedo, np.random.default_rng(light))
            found = landmarks_of(picture)
            if np.isfinite(found).all():
                rows.append((weights, signed, found, framed(picture, found, frame)))
    labels, codes, landmarks, pictures = zip(*rows, strict=True)
    return [np.array(labels, float), np.array(codes), np.array(landmarks), features(impressions.BACKBONE, pictures)]


def _labels(photos: Sequence[Photo]) -> Array:
    return np.array([label_weights(photo.age, photo.gender, photo.ancestry) for photo in photos], float)


def _plain(labels: Array, values: Array, circumstances: Array | None = None) -> Readings:
    ones = np.ones(len(labels))
    return Readings(labels, values, values[:, :0] if circumstances is None else circumstances, ones, ones[:, None])
