"""The jaw, the lips and the lining of the mouth under each key."""

import functools
from collections.abc import MutableMapping

import numpy as np

from ..asset import Floats, Geometry
from ..parts.loops import mouth_loops
from ..parts.meshing import MM, Array, smoothstep
from ..parts.mouth import bite_of, close_lips, keep_ahead, lining, lining_shares
from ..photo.geometry import similarity
from ..template import load_template
from .units import load_units

_ON_THE_JAW = ("teeth_lower", "gums_lower", "tongue")
_JAW_KEYS = ("jawOpen", "jawForward", "jawLeft", "jawRight")
_OPEN_FOR_TONGUE = 0.32  # or the tongue would come out through shut teeth
_NARROWING = 0.3  # of the unit's, which draws the cheeks in through the teeth
_TONGUE_OUT = 0.027


def mouth_keys(skin: MutableMapping[str, Floats], shape: Geometry) -> dict[str, dict[str, Floats]]:
    """The parts' keys. The lips and the lining in `skin` are put right in place."""
    loops, bite = mouth_loops(), bite_of(shape.skin)
    keys: dict[str, dict[str, Floats]] = {name: {} for name in _ON_THE_JAW}
    resting = lining(shape.skin[loops.outside[0]] / MM, bite)
    with_lips, with_jaw = lining_shares()
    motions = {name: jaw_motion(shape.skin, skin[name]) for name in _JAW_KEYS}
    for name, offsets in skin.items():
        if name in _JAW_KEYS:
            matrix = motions[name]
            if name == "jawOpen":
                offsets[:, 0] *= _NARROWING
            _clear_of_both_jaws(offsets, shape.skin, bite, matrix)
            for part in _ON_THE_JAW:
                keys[part][name] = _moved(shape.parts[part], matrix)
            rigid = with_jaw * _moved(shape.skin[loops.inside], matrix)
            offsets[loops.inside] = rigid + with_lips * (offsets[loops.outside[0]] - rigid[0])
        elif name != "mouthClose" and offsets[loops.outside].any():
            posed = shape.skin + offsets
            keep_ahead(posed, shape.skin, bite)
            offsets[:] = posed - shape.skin
            offsets[loops.inside] = (lining(posed[loops.outside[0]] / MM, bite) - resting) * MM
        else:
            offsets[loops.inside] = 0
    both = skin["jawOpen"] + skin["mouthClose"] * np.array([_NARROWING, 1, 1], np.float32)
    _clear_of_both_jaws(both, shape.skin, bite, motions["jawOpen"])
    skin["mouthClose"] = both - skin["jawOpen"]
    _shut_over_the_open_jaw(skin["mouthClose"], shape.skin + skin["jawOpen"])
    for moving in skin, *keys.values():
        moving["tongueOut"] = np.float32(_OPEN_FOR_TONGUE) * moving["jawOpen"]
    keys["tongue"]["tongueOut"] += _out(shape.parts["tongue"])
    return keys


def jaw_motion(skin: Floats, offsets: Floats) -> Array:
    """The (4, 3) matrix that takes a point on the lower jaw, and a 1, to where the skin's chin has gone."""
    chin = skin[_chin()].astype(float)
    matrix, _ = similarity(chin, chin + offsets[_chin()])
    turn = matrix / np.cbrt(np.linalg.det(matrix))
    return np.r_[turn, [(chin + offsets[_chin()]).mean(0) - chin.mean(0) @ turn]]


@functools.cache
def jaw_weights() -> Floats:
    """(N,) how much of the lower jaw's motion each vertex of the skin takes."""
    mean, opened, loops = load_template().mean, load_units()["jawOpen"], mouth_loops()
    rigid = _moved(mean, jaw_motion(mean, opened))
    weights = ((opened * rigid).sum(1) / ((rigid**2).sum(1) + 0.004**2)).clip(0, 1)
    with_lips, with_jaw = (share[..., 0] for share in lining_shares())
    weights[loops.inside] = with_jaw + with_lips * (weights[loops.outside[0]] - with_jaw)
    return weights


def _moved(points: Floats, matrix: Array) -> Floats:
    return (points @ matrix[:3] + matrix[3] - points).astype(np.float32)


def _clear_of_both_jaws(offsets: Floats, skin: Floats, bite: Array, matrix: Array) -> None:
    posed = skin + offsets
    keep_ahead(posed, skin, bite)
    on_the_jaw = ((posed - matrix[3]) @ matrix[:3].T).astype(np.float32)
    keep_ahead(on_the_jaw, skin, bite)
    offsets[:] = on_the_jaw @ matrix[:3] + matrix[3] - skin
    offsets[np.abs(offsets) < 1e-7] = 0


def _shut_over_the_open_jaw(offsets: Floats, opened: Floats) -> None:
    """`mouthClose` at the same value as `jawOpen` keeps the lips together."""
    loops = mouth_loops()
    lips = (opened + offsets)[loops.outside].astype(float) / MM
    close_lips(lips, press=1.7)
    offsets[loops.outside] = lips * MM - opened[loops.outside]
    offsets[loops.inside] = lining_shares()[0] * offsets[loops.outside[0]]


def _out(tongue: Floats) -> Floats:
    """Forward, over the lower teeth and then down over the lip, and flatter as it goes."""
    tip = smoothstep(tongue[:, 1], tongue[:, 1].max(), tongue[:, 1].min())
    level = tongue[tongue[:, 1].argmin(), 2]
    lift = 0.0075 * smoothstep(tip, 0.2, 0.7) - 0.006 * smoothstep(tip, 0.85, 1.0)
    flatter = 0.4 * (level - tongue[:, 2]) * smoothstep(tip, 0.2, 0.6)
    return np.stack([0 * tip, -_TONGUE_OUT * (0.25 + 0.75 * tip), lift + flatter], 1).astype(np.float32)


@functools.cache
def _chin() -> Array:
    """The skin that lies on the front of the jawbone."""
    mean, loops = load_template().mean, mouth_loops()
    x, y, z = (mean - mean[loops.outside[0, 0]]).T
    outer = ~np.isin(np.arange(len(mean)), loops.inside)
    return np.flatnonzero(outer & (np.abs(x) < 0.04) & (y < 0.045) & (z < -0.026) & (z > -0.055))
