"""The feature sliders as blends of MakeHuman targets."""

import numpy as np

from ...inference.shape import SLIDERS
from ..mesh import Array
from .topology import Head

Blend = dict[str, float]


def _pair(stem: str, gain: float = 1.0, low: str = "decr", high: str = "incr") -> tuple[Blend, Blend]:
    return {f"{stem}-{low}": gain}, {f"{stem}-{high}": gain}


def _sum(*pairs: tuple[Blend, Blend]) -> tuple[Blend, Blend]:
    low, high = ({name: gain for pair in pairs for name, gain in pair[end].items()} for end in (0, 1))
    return low, high


# Slider -> the blend at -1 and the blend at +1. The gains keep each end within what real faces show.
_ENDS = {
    "weight": _sum(
        _pair("head-fat", 0.9),
        _pair("*-cheek-volume", 0.3),
        _pair("neck-double", 0.5),
        _pair("measure-neck-circ", 0.55),
    ),
    "face_width": _pair("head-scale-horiz", 0.4),
    "face_length": _pair("head-scale-vert", 0.4),
    "face_roundness": ({"head-oval": 0.8}, {"head-round": 0.8}),
    "face_taper": ({"head-square": 0.7}, {"head-invertedtriangular": 0.8}),
    "skull_depth": _pair("head-back-scale-depth", 0.45),
    "forehead_height": _pair("forehead-scale-vert", 0.35),
    "forehead_slope": _pair("forehead-trans", 0.7, "forward", "backward"),
    "temples": _pair("forehead-temple"),
    "brow_height": _pair("eyebrows-trans", 0.6, "down", "up"),
    "brow_angle": _pair("eyebrows-angle", 0.6, "up", "down"),
    "brow_ridge": _pair("eyebrows-trans", 0.45, "backward", "forward"),
    "eye_size": _pair("*-eye-scale", 0.7),
    "eye_spacing": _pair("*-eye-trans", 0.7, "in", "out"),
    "eye_height": _pair("*-eye-trans", 0.6, "down", "up"),
    "eye_depth": _pair("*-eye-trans", 0.55, "down", "up"),  # turned from up to back below
    "eye_width": _sum(_pair("*-eye-push1", 0.5, "in", "out"), _pair("*-eye-push2", 0.4, "in", "out")),
    "eye_opening": _sum(_pair("*-eye-height1", 0.35), _pair("*-eye-height2", 0.6), _pair("*-eye-height3", 0.35)),
    "eye_tilt": _sum(_pair("*-eye-corner1", 1.0, "down", "up"), _pair("*-eye-corner2", 0.6, "up", "down")),
    "eyelid_crease": _pair("*-eye-eyefold", 0.8, "down", "up"),
    "eyelid_fullness": _pair("*-eye-eyefold", 0.9, "concave", "convex"),
    "epicanthic_fold": _pair("*-eye-epicanthus", 0.7, "in", "out"),
    "eye_bags": _pair("*-eye-bag"),
    "nose_width": _pair("nose-scale-horiz", 0.7),
    "nose_length": _pair("nose-scale-vert", 0.7),
    "nose_projection": _pair("nose-scale-depth", 0.7),
    "nose_bridge_width": _sum(_pair("nose-width1", 0.8), _pair("nose-width2", 0.6)),
    "nose_bridge_height": _pair("nose-greek", 0.8),
    "nose_hump": _sum(_pair("nose-hump", 0.7), _pair("nose-curve", 0.3, "concave", "convex")),
    "nose_tip_width": _pair("nose-point-width", 0.9),
    "nose_tip_angle": _pair("nose-point", 0.45, "down", "up"),
    "nostril_width": _pair("nose-nostrils-width", 0.8),
    "nostril_flare": _pair("nose-flaring", 0.8),
    "cheekbones": _pair("*-cheek-bones", 0.9),
    "cheek_fullness": _sum(_pair("*-cheek-volume", 0.7), _pair("*-cheek-inner", 0.4)),
    "cheek_height": _pair("*-cheek-trans", 0.7, "down", "up"),
    "mouth_width": _pair("mouth-scale-horiz", 0.6),
    "mouth_height": _pair("mouth-trans", 0.5, "down", "up"),
    "mouth_projection": _pair("mouth-trans", 0.5, "backward", "forward"),
    "upper_lip": _sum(_pair("mouth-upperlip-volume", 0.7), _pair("mouth-upperlip-height", 0.4)),
    "lower_lip": _sum(_pair("mouth-lowerlip-volume", 0.7), _pair("mouth-lowerlip-height", 0.4)),
    "cupids_bow": _pair("mouth-cupidsbow", 0.9),
    "mouth_corners": _pair("mouth-angles", 0.6, "down", "up"),
    "laugh_lines": ({"mouth-laugh-lines-out": -0.3}, {"mouth-laugh-lines-out": 0.8, "mouth-laugh-lines-in": 0.5}),
    "jaw_width": _pair("chin-bones", 0.8),
    "jaw_projection": _pair("chin-prognathism", 0.5),
    "jowls": ({"chin-jaw-drop-incr": -0.5}, {"chin-jaw-drop-incr": 0.9}),
    "chin_width": _pair("chin-width", 0.8),
    "chin_height": _pair("chin-height", 0.4),
    "chin_projection": _pair("chin-prominent", 0.7),
    "chin_cleft": ({"chin-cleft-incr": -0.3}, {"chin-cleft-incr": 1.0}),
    "ear_size": _pair("*-ear-scale", 0.7),
    "ear_height": _pair("*-ear-trans", 0.35, "down", "up"),
    "ear_protrusion": _sum(_pair("*-ear-flap", 0.6), _pair("*-ear-wing", 0.4)),
    "ear_lobe": _pair("*-ear-lobe", 0.8),
    "neck_width": _pair("measure-neck-circ", 0.8),
    "neck_length": _pair("measure-neck-height", 0.4),
    "double_chin": _pair("neck-double"),
}


def slider_ends(head: Head) -> Array:
    """Offsets (len(SLIDERS), 2, N, 3)."""
    ends = np.array([[blended(head, blend) for blend in _ENDS[name]] for name in SLIDERS])
    depth = ends[SLIDERS.index("eye_depth")]
    depth[:] = depth[..., 2:] * [0, 1, 0]
    # A longer neck lowers its base and leaves the face where it is.
    neck = ends[SLIDERS.index("neck_length")]
    neck -= neck[:, head.rest[:, 2].argmax(), None]
    return head.symmetric(ends)


def blended(head: Head, blend: Blend) -> Array:
    return np.sum([gain * head.target(name) for name, gain in blend.items()], axis=0)
