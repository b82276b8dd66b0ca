"""Learns what the labels do to a face, by comparing landmarks on photographs with landmarks on our own heads.

The landmark network pulls every face towards its mean, so its output is never taken for a shape. It is used
as an instrument on both sides, and the shape is moved until the two readings agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from tqdm import tqdm

from ...inference.controls import ANCESTRIES
from ...inference.recipe import Recipe
from ...inference.shape import AGE_KNOTS, label_weights
from ...inference.skin import draft_albedo
from ...inference.template import load_template
from ..landmarks.measure import landmarks_of, photo_landmarks
from ..mesh import Array
from ..photos import Photo
from .photo_fits import at_landmarks, fit_faces
from .sketch import sketch

_SEEN_MODES = 60  # how many directions of shape the landmarks can tell apart
_GENERATED_WEIGHT = 0.4  # a generated, model-labelled portrait beside a real photograph
_MISREADING = 0.0006  # metres of error allowed to each landmark of a group's mean face


@dataclass(frozen=True)
class Readings:
    """What the landmark network made of labelled faces."""

    labels: Array  # (P, L) rows of `label_weights`
    faces: Array  # (P, D)
    circumstances: Array  # (P, C)
    weights: Array  # (P,)
    sources: Array  # (P, S) one-hot


def read_photos(photos: Sequence[Photo], modes: Array) -> Readings:
    landmarks = photo_landmarks(photos)
    found = np.isfinite(landmarks).all((1, 2))
    photos = [photo for photo, is_found in zip(photos, found, strict=True) if is_found]
    fits, sources = fit_faces(landmarks[found], modes), np.array([photo.source for photo in photos])
    labels = np.array([label_weights(photo.age, photo.gender, photo.ancestry) for photo in photos], float)
    # Wide smiles and turned heads are the hardest to undo, so they count for less.
    weights = np.where(sources == "fairface", 1, _GENERATED_WEIGHT) / (1 + (fits.circumstances[:, 4:] ** 2).sum(1))
    return Readings(labels, fits.faces, fits.circumstances, weights, 1.0 * (sources[:, None] == np.unique(sources)))


def read_heads(label_rows: Array, modes: Array, count: int, seed: int) -> tuple[Readings, Array]:
    """Readings of `count` random heads, and their coefficients of `modes` (K, N, 3)."""
    rng = np.random.default_rng(seed)
    labels, codes, landmarks = [], [], []
    for i in tqdm(range(count), "Heads", disable=None):
        age, gender, ancestry = rng.uniform(15, 80), i % 2, ANCESTRIES[i // 2 % len(ANCESTRIES)]
        recipe = Recipe(seed=int(rng.integers(2**30)), age=age, gender=gender, ancestry=ancestry)
        weights, code = label_weights(age, gender, recipe.ancestry), rng.normal(size=len(modes))
        vertices = load_template().mean + np.tensordot(weights, label_rows, 1) + np.tensordot(code, modes, 1)
        found = landmarks_of(sketch(vertices, draft_albedo(recipe, "cpu"), rng))
        if np.isfinite(found).all():
            labels.append(weights)
            codes.append(code)
            landmarks.append(found)
    fits, ones = fit_faces(np.array(landmarks), modes), np.ones(len(labels))
    return Readings(np.array(labels, float), fits.faces, fits.circumstances, ones, ones[:, None]), np.array(codes)


def label_correction(photos: Readings, heads: Readings, codes: Array, modes: Array) -> Array:
    """Offsets (L, N, 3) to add to the label rows, so that heads differ between labels as the photographs do.

    It is the most probable combination of `modes`, so depth follows the outline the way it does in the scans.
    """
    effects = _effects()
    design = np.c_[photos.labels @ effects, photos.circumstances, photos.sources]
    rigid = np.r_[np.ones(effects.shape[1]), np.full(design.shape[1] - effects.shape[1], 1e-3)]
    disturbance = _ridge(design, photos.faces, photos.weights, rigid)[effects.shape[1] :][
        : photos.circumstances.shape[1]
    ]
    real, ours = (r.faces - r.circumstances @ disturbance for r in (photos, heads))

    symmetric = (modes + modes[:, load_template().mirror] * [-1, 1, 1]) / 2
    seen = np.linalg.svd(at_landmarks(symmetric).reshape(len(modes), -1), full_matrices=False)[0][:, :_SEEN_MODES]
    fitted = _ridge(np.c_[codes @ seen, heads.labels @ effects, heads.sources], ours - ours.mean(0), heads.weights, 0.3)
    response, by_label = fitted[:_SEEN_MODES], fitted[_SEEN_MODES:-1]

    # Each source has an offset of its own, for its lenses and habits; only differences between labels count.
    missing = real - ours.mean(0) - photos.labels @ effects @ by_label
    design = np.c_[photos.labels @ effects, photos.sources]
    penalty = np.r_[np.full(effects.shape[1], 4.0), np.full(photos.sources.shape[1], 1e-3)]
    wanted = effects @ _ridge(design, missing, photos.weights, penalty)[: effects.shape[1]]
    steps = np.linalg.solve(response @ response.T + (4 * _MISREADING) ** 2 * np.eye(_SEEN_MODES), response @ wanted.T)
    return np.tensordot((seen @ steps).T, symmetric, 1)


def _effects() -> Array:
    """(L, E): the label rows as effects of standard size, so that a ridge shares what data is short for.

    Age is smooth over its knots, and the sexes share most of what age and ancestry do.
    """
    years = (np.array(AGE_KNOTS) - 40) / 25
    curve = np.c_[years, 0.3 * years**2]
    one_sex = block_diag(curve, np.eye(len(ANCESTRIES)) - 1 / len(ANCESTRIES))
    gender = np.r_[np.ones(len(AGE_KNOTS)), np.zeros(len(ANCESTRIES))]
    return np.block([[one_sex, -0.12 * one_sex, -gender[:, None]], [one_sex, 0.12 * one_sex, gender[:, None]]])


def _ridge(design: Array, values: Array, weights: Array, penalty: Array | float) -> Array:
    weighted = design.T * weights
    return np.linalg.solve(weighted @ design + penalty * np.eye(design.shape[1]), weighted @ values)
