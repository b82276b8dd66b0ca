"""Learns what the labels do to a face, by comparing readings of photographs with readings of our own heads.

The landmark network pulls every face towards its mean, so its output is never taken for a shape. It is used
as an instrument on both sides, and the shape is moved until the two readings agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ...inference.controls import ANCESTRIES
from ...inference.shape import AGE_KNOTS
from ..mesh import Array
from .readings import Readings

_SHRINKAGE = 4.0  # an effect needs about this many photographs before it counts by half


@dataclass(frozen=True)
class Comparison:
    response: Array  # (K, D) what one standard deviation of each mode does to the readings
    missing: Array  # (L, D) what each label does to the photographs' readings and not yet to ours


def compare(photos: Readings, heads: Readings, codes: Array) -> Comparison:
    """One instrument's two sets of readings; `codes` (P, K) are the heads' coefficients of the modes."""
    effects = _effects()
    count = effects.shape[1]

    def by_label(values: Array, others: Array) -> Array:
        penalty = np.r_[np.full(count, _SHRINKAGE), np.full(others.shape[1], 1e-3)]
        return _ridge(np.c_[photos.labels @ effects, others], values, photos.weights, penalty)

    disturbance = by_label(photos.values, np.c_[photos.sources, photos.circumstances])[
        count + photos.sources.shape[1] :
    ]
    real, ours = (r.values - r.circumstances @ disturbance - heads.values.mean(0) for r in (photos, heads))
    fitted = _ridge(np.c_[codes, heads.labels @ effects, heads.sources], ours, heads.weights, 0.3)
    response, present = fitted[: codes.shape[1]], fitted[codes.shape[1] : -1]
    # Each source has an offset of its own, for its lenses and habits; only differences between labels count.
    return Comparison(response, effects @ by_label(real - photos.labels @ effects @ present, photos.sources)[:count])


def label_steps(comparisons: Sequence[Comparison], tolerances: Sequence[Array | float]) -> Array:
    """The most probable coefficients (L, K) of the modes that make up what is missing, within each tolerance.

    Since the modes come from scans, depth follows the outline the way it does in real heads.
    """
    response = np.hstack([c.response / tolerance for c, tolerance in zip(comparisons, tolerances, strict=True)])
    missing = np.hstack([c.missing / tolerance for c, tolerance in zip(comparisons, tolerances, strict=True)])
    return np.linalg.solve(response @ response.T + np.eye(len(response)), response @ missing.T).T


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
