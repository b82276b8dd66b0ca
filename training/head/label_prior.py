"""A first guess at what age, gender and ancestry do to a head, from the MakeHuman targets.

It supplies what a frontal photograph cannot show: depth, the lid fold, the skull, the ears and the neck.
"""

import numpy as np

from ...inference.controls import ANCESTRIES
from ...inference.shape import AGE_KNOTS, SLIDERS
from .. import mesh
from ..mesh import Array
from .sliders import blended
from .topology import NOSE_TIP, Head

_ARCHETYPES = ("african", "asian", "caucasian")
# Each ancestry as a blend of MakeHuman's three. The photographs then move it where it belongs.
_BLENDS = {
    "african": (1, 0, 0),
    "east_asian": (0, 1, 0),
    "southeast_asian": (0.2, 0.8, 0),
    "south_asian": (0.2, 0.1, 0.7),
    "middle_eastern": (0.05, 0, 0.95),
    "latin_american": (0.12, 0.33, 0.55),
    "european": (0, 0, 1),
    "native_american": (0.05, 0.6, 0.35),
    "pacific_islander": (0.4, 0.45, 0.15),
}
_SCANS_BLEND = np.array([0.15, 0.2, 0.65])  # assumed for the people behind the mean head
_ARCHETYPE_GAIN = 0.7  # MakeHuman's archetypes are further apart than group means are
_MALE = {"brow_ridge": 0.3, "forehead_slope": 0.2, "neck_width": 0.25, "ear_size": 0.15, "ear_protrusion": 0.15}
_OLD = {
    **{"eye_bags": 0.7, "eyelid_fullness": 0.4, "eyelid_crease": -0.3, "temples": -0.5, "cheek_height": -0.5},
    **{"laugh_lines": 0.7, "nose_tip_angle": -0.25, "ear_size": 0.35, "ear_lobe": 0.6, "double_chin": 0.5},
}
_AGEING = (0.0, 0.0, 0.33, 0.68, 1.1)  # at AGE_KNOTS
_SCANS_AGEING = 0.15


def label_prior(head: Head, sliders: Array) -> Array:
    """Offsets (2, len(AGE_KNOTS) + len(ANCESTRIES), N, 3) in the order of `label_weights`."""

    def archetypes(age: str) -> Array:
        names = [[f"{group}-{sex}-{age}" for group in _ARCHETYPES] for sex in ("female", "male")]
        return np.array([[_held_still(head, head.target(name)) for name in row] for row in names])

    def slid(values: dict[str, float]) -> Array:
        return np.sum([abs(v) * sliders[SLIDERS.index(name), int(v > 0)] for name, v in values.items()], axis=0)

    young, child, old = archetypes("young"), archetypes("child"), archetypes("old")
    typical = np.einsum("g,sgnc->snc", _SCANS_BLEND, young)
    gender = (typical[1] - typical[0]) / 2 + slid(_MALE)
    blends = np.array([_BLENDS[name] for name in ANCESTRIES]) - _SCANS_BLEND
    ancestry = _ARCHETYPE_GAIN * np.einsum("ag,sgnc->sanc", blends, young)

    ageing = 0.6 * (old - young).mean(1) + slid(_OLD) + blended(head, {"head-age-incr": 0.6})
    ages = np.einsum("k,snc->sknc", np.array(_AGEING) - _SCANS_AGEING, ageing)
    ages[:, AGE_KNOTS.index(15)] += 0.28 * (child - young).mean(1)
    ages += np.array([-gender, gender])[:, None]
    return head.symmetric(np.concatenate([ages, ancestry], axis=1))


def _held_still(head: Head, offsets: Array) -> Array:
    """A whole-body target less the shift and tilt that stature and posture give the head."""
    face = np.linalg.norm(head.rest - head.rest[head.vertex(NOSE_TIP)], axis=1) < 0.15
    moved = head.rest + offsets
    matrix, _ = mesh.similarity(moved[face], head.rest[face])
    moved = moved @ matrix / np.cbrt(np.linalg.det(matrix))
    return moved - moved[face].mean(0) + head.rest[face].mean(0) - head.rest
