"""Build weights/shape.npz: label effects, identity space and feature sliders."""

import numpy as np

from ...inference.template import load_template
from ...inference.weights import WEIGHTS
from .. import photos
from ..landmarks.measure import mean_frame
from ..mesh import Array
from ..sources import cached, data_parser
from . import calibration, identity, impressions, lips, readings
from .label_prior import kept_legible, label_prior, recentred
from .sliders import slider_ends
from .topology import NECK_LOOP, Head, cut_head

_LANDMARK_TOLERANCE = 0.0024  # metres for each coordinate; loose, because their errors go together
# Gender, age, then each group; loose, because hair and make-up tell part of it in a photograph.
_IMPRESSION_TOLERANCE = np.array([0.4, 0.4, *[0.6] * 7])
_DEPTH_TRUST = 0.4  # frontal pictures only hint at depth; taken whole, it gives the old a beak
_LEFT_AT_THE_NECK = 0.4


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--heads", type=int, default=1080, help="how many sketched heads the instruments read")
    options = parser.parse_args()
    head, mean = cut_head(), load_template().mean.astype(float)

    def closed(offsets: Array) -> Array:
        return lips.keep_closed(head, mean, offsets.reshape(-1, head.count, 3)).reshape(offsets.shape)

    sliders = closed(slider_ends(head))
    modes = identity.all_modes(closed(np.load(cached("scan_modes.npy")).astype(float)), sliders)
    labels = closed(label_prior(head, sliders, modes))
    fairface = photos.fairface(options.data, held_out=False)
    probes = impressions.fit_probes(fairface)
    heads = readings.read_heads(labels, modes, probes, mean_frame(fairface), options.heads)
    real = readings.photo_landmark_readings(fairface + photos.portraits(options.data), modes)
    outline = calibration.compare(real, heads.landmarks, heads.codes)
    look = calibration.compare(readings.photo_impressions(fairface, probes), heads.impressions, heads.codes)
    steps = calibration.label_steps([outline, look], [_LANDMARK_TOLERANCE, _IMPRESSION_TOLERANCE])
    correction = head.symmetric(np.tensordot(steps, modes, 1)) * [1, _DEPTH_TRUST, 1]
    labels = kept_legible(labels + recentred(correction), mean, sliders)

    steady = _steady_neck(head, mean)
    _save(
        labels=labels * steady, identity=identity.identity_space(head, modes * steady, look.response), sliders=sliders
    )


def _steady_neck(head: Head, mean: Array) -> Array:
    """(N, 1) a factor that falls towards the neck's base, where the scans and targets mostly differ in posture."""
    above = np.linalg.norm(mean[:, None] - mean[head.loop(NECK_LOOP)], axis=-1).min(1, keepdims=True)
    return 1 - (1 - _LEFT_AT_THE_NECK) * np.cos(np.pi / 2 * (above / 0.06).clip(0, 1)) ** 2


def _save(**arrays: Array) -> None:
    """Offsets are rounded to under a hundredth of a millimetre, which halves the file."""
    flat = {name: np.round(rows.reshape(-1, rows.shape[-2] * 3) * 2**17) / 2**17 for name, rows in arrays.items()}
    np.savez_compressed(WEIGHTS / "shape.npz", **{name: rows.astype(np.float16) for name, rows in flat.items()})


if __name__ == "__main__":
    main()
