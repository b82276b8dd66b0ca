"""The skeleton of a head, and which bones move each vertex. Metres."""

import functools
from collections.abc import Mapping

import numpy as np

from .asset import Floats, Geometry
from .expressions.mouth import jaw_motion, jaw_weights
from .expressions.units import load_units
from .parts import part_topologies
from .parts.loops import eye_loops, mouth_loops
from .parts.meshing import smoothstep
from .template import load_template

PARENTS = {"root": None, "neck": "root", "head": "neck", "jaw": "head", "eye.L": "head", "eye.R": "head"}
BALLS = {"eye.L": "eye_left", "eye.R": "eye_right"}
_LIDS_FOLLOW = 0.16  # of the gaze
_ROWS = np.array([1.0, 1.0, 1.0, 0.9, 0.7, 0.5, 0.3, 0.15, 0.05])[:, None]
Weights = Mapping[str, Floats]  # bone -> (n,)


def joints(shape: Geometry) -> dict[str, tuple[Floats, Floats]]:
    """Each bone's head and tail. Only the eyes' depend on the person: they must turn about their own centres."""
    mean = load_template().mean
    motion = jaw_motion(mean, load_units()["jawOpen"])
    hinge = np.r_[0, np.linalg.solve((np.eye(3) - motion[:3])[1:, 1:].T, motion[3, 1:])]
    chin = mean[mouth_loops().outside[0, 0]] - (0, -0.03, 0.03)
    bones = {
        "root": ((0, 0, -0.015), (0, 0, 0.005)),
        "neck": ((0, 0, 0.005), (0, -0.012, 0.115)),
        "head": ((0, -0.012, 0.115), (0, -0.012, 0.24)),
        "jaw": (hinge, chin),
    }
    for bone, ball in BALLS.items():
        centre = ball_centre(shape.parts[ball])
        bones[bone] = centre, centre - (0, 0.01, 0)
    return {name: (np.array(head, np.float32), np.array(tail, np.float32)) for name, (head, tail) in bones.items()}


def ball_centre(ball: Floats) -> Floats:
    return ball[-1] - np.array([0, np.ptp(ball[:, 0]) / 2, 0], np.float32)


@functools.cache
def bone_weights() -> Mapping[str, Weights]:
    """For "skin" and each part. They add up to 1, and are the same on every head."""
    counts = {name: topology.faces.max() + 1 for name, topology in part_topologies().items()}
    rigid = {part: bone for bone, part in BALLS.items()} | dict.fromkeys(("teeth_lower", "gums_lower", "tongue"), "jaw")
    weights = {name: {rigid.get(name, "head"): np.ones(count, np.float32)} for name, count in counts.items()}
    for name in "lashes", "tear_lines":
        is_left = np.arange(counts[name]) < counts[name] / 2
        sides = {bone: np.float32(_LIDS_FOLLOW) * side for bone, side in zip(BALLS, (is_left, ~is_left), strict=True)}
        weights[name] = sides | {"head": np.full(counts[name], 1 - _LIDS_FOLLOW, np.float32)}
    return {"skin": _skin_weights()} | weights


def _skin_weights() -> Weights:
    _, y, z = load_template().mean.T
    level = z - 0.42 * (y + 0.012)  # the skull's base slopes down to the chin
    skull, above_the_base = smoothstep(level, 0.062, 0.118), smoothstep(level, 0.008, 0.062)
    jaw, eyes = jaw_weights() * smoothstep(level, 0.055, 0.095), np.zeros((2, len(z)))
    skull[mouth_loops().inside] = 1
    for own, outside, inside in zip(eyes, eye_loops().outside, eye_loops().inside, strict=True):
        own[outside], own[inside[:3]] = _LIDS_FOLLOW * _ROWS, _LIDS_FOLLOW
    rest = 1 - jaw - eyes.sum(0)
    shares = {"root": (1 - skull) * (1 - above_the_base), "neck": (1 - skull) * above_the_base, "head": skull}
    weights = (
        {name: rest * share for name, share in shares.items()} | {"jaw": jaw} | dict(zip(BALLS, eyes, strict=True))
    )
    return {name: values.astype(np.float32) for name, values in weights.items()}
