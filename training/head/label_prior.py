"""A first guess at what age, gender and ancestry do to a head, from the MakeHuman targets.

It supplies what a frontal photograph cannot show: depth, the lid fold, the skull, the ears and the neck.
"""

import numpy as np

from ...inference.controls import ANCESTRIES
from ...inference.shape import AGE_KNOTS, SLIDERS, label_weights
from .. import mesh
from ..mesh import Array
from .identity import explained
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
_MALE = {"brow_ridge": 0.1, "forehead_slope": 0.1, "ear_protrusion": 0.05}
_OLD = {
    **{"eye_bags": 0.7, "eyelid_fullness": 0.4, "eyelid_crease": -0.3, "temples": -0.5, "cheek_height": -0.5},
    **{"laugh_lines": 0.7, "nose_tip_angle": -0.1, "ear_size": 0.2, "ear_lobe": 0.4, "double_chin": 0.4, "jowls": 0.4},
}
_AGEING = (-0.1, 0.0, 0.4, 0.8, 1.25)  # at AGE_KNOTS
_SCANS_AGEING = 0.15
_MORE_YOUTH = 0.4  # of the step from 25 to 15
_MORE_FEMININE = (0.1, 0.2, 0.38, 0.45, 0.45)  # of the step from men to women, at AGE_KNOTS
_SIZE_STEP = 0.012  # to either side of the mean


def label_prior(head: Head, sliders: Array, modes: Array) -> Array:
    """Offsets (L, N, 3) in the order of `label_weights`."""

    def tamed(offsets: Array, rest_kept: float) -> Array:
        """What the scans' `modes` can explain, and only a share of the rest: that is where the doll lives."""
        rows = offsets.reshape(-1, head.count, 3)
        real = np.tensordot(explained(head, rows, modes), modes, 1).reshape(offsets.shape)
        return real + rest_kept * (offsets - real)

    def archetypes(age: str) -> Array:
        names = [[f"{group}-{sex}-{age}" for group in _ARCHETYPES] for sex in ("female", "male")]
        return np.array([[_held_still(head, head.target(name)) for name in row] for row in names])

    def slid(values: dict[str, float]) -> Array:
        return np.sum([abs(v) * sliders[SLIDERS.index(name), int(v > 0)] for name, v in values.items()], axis=0)

    young, child, old = archetypes("young"), archetypes("child"), archetypes("old")
    typical = np.einsum("g,sgnc->snc", _SCANS_BLEND, young)
    gender = tamed(0.8 * (typical[1] - typical[0]) / 2 + slid(_MALE), 0.4)
    blends = np.array([_BLENDS[name] for name in ANCESTRIES]) - _SCANS_BLEND
    ancestry = tamed(_ARCHETYPE_GAIN * np.einsum("ag,sgnc->sanc", blends, (young + young.mean(0)) / 2), 0.6)

    ageing = tamed(0.45 * (old - young).mean(1) + slid(_OLD) + blended(head, {"head-age-incr": 0.5}), 0.75)
    ages = np.einsum("k,snc->sknc", np.array(_AGEING) - _SCANS_AGEING, ageing)
    ages[:, AGE_KNOTS.index(15)] += tamed(0.32 * (child - young).mean(1), 0.5)
    ages += np.array([-gender, gender])[:, None]
    return head.symmetric(np.concatenate([ages, ancestry], axis=1)).reshape(-1, head.count, 3)


def recentred(rows: Array) -> Array:
    """Label offsets (L, N, 3) shifted so that they leave the scans' own population where it is."""
    scanned = label_weights(33, 0.5, dict(zip(("african", "east_asian", "european"), _SCANS_BLEND, strict=True)))
    # The age weights add up to 1 and so do the ancestry weights, so each kind takes half.
    return rows - np.tensordot(scanned, rows, 1) / 2


def kept_legible(rows: Array, mean: Array, sliders: Array) -> Array:
    """Label offsets (L, N, 3) with what the photographs cannot teach, because of their scale, hair or ages.

    No picture shows that men's heads are larger. Age lengthens the nose and thins the lips as being male
    does, and in a photograph hair tells the two apart. FairFace has no teenagers. And people being scanned
    let their mouths hang, which looks glum on a finished head.
    """
    everyone = dict.fromkeys(ANCESTRIES, 1 / len(ANCESTRIES))
    feminine = np.tensordot(label_weights(25, 0, everyone) - label_weights(25, 1, everyone), rows, 1)
    size, lifted = _SIZE_STEP * (mean - mean.mean(0)), sliders[SLIDERS.index("mouth_corners"), 1]
    women, men = rows.reshape(2, -1, *mean.shape).copy()
    for ages in (women, men):
        ages[0] += _MORE_YOUTH * (ages[0] - ages[1])
    women[: len(AGE_KNOTS)] += np.multiply.outer(_MORE_FEMININE, feminine) - size + 0.5 * lifted
    men[: len(AGE_KNOTS)] += size + 0.25 * lifted
    return np.concatenate([women, men])


def _held_still(head: Head, offsets: Array) -> Array:
    """A whole-body target less the shift and tilt that stature and posture give the head."""
    face = np.linalg.norm(head.rest - head.rest[head.vertex(NOSE_TIP)], axis=1) < 0.15
    moved = head.rest + offsets
    matrix, _ = mesh.similarity(moved[face], head.rest[face])
    moved = moved @ matrix / np.cbrt(np.linalg.det(matrix))
    return moved - moved[face].mean(0) + head.rest[face].mean(0) - head.rest
