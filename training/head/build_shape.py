"""Build weights/shape.npz: label effects, identity space and feature sliders."""

import numpy as np

from ...inference.template import load_template
from ...inference.weights import WEIGHTS
from .. import photos
from ..mesh import Array
from ..sources import cached, data_parser
from . import calibration, identity, lips
from .label_prior import label_prior, recentred
from .sliders import slider_ends
from .topology import cut_head


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--heads", type=int, default=720, help="heads to read in each round")
    parser.add_argument("--rounds", type=int, default=2, help="rounds of matching the photographs")
    options = parser.parse_args()
    head, mean = cut_head(), load_template().mean.astype(float)

    def closed(offsets: Array) -> Array:
        return lips.keep_closed(head, mean, offsets.reshape(-1, head.count, 3)).reshape(offsets.shape)

    sliders = closed(slider_ends(head))
    modes = identity.all_modes(closed(np.load(cached("scan_modes.npy")).astype(float)), sliders)
    labels = closed(label_prior(head, sliders, modes))
    faces = photos.fairface(options.data, held_out=False) + photos.portraits(options.data)
    real = calibration.read_photos(faces, modes)
    for round_number in range(options.rounds):
        ours, codes = calibration.read_heads(labels, modes, options.heads, seed=round_number)
        correction = recentred(calibration.label_correction(real, ours, codes, modes))
        print(f"Round {round_number + 1}: labels moved {1000 * np.linalg.norm(correction, axis=-1).mean():.2f} mm")
        labels += correction

    arrays = {"labels": labels, "identity": identity.identity_space(head, modes, labels), "sliders": sliders}
    # Offsets under a hundredth of a millimetre are dropped, which halves the file.
    flat = {name: np.round(rows.reshape(-1, head.count * 3) * 2**17) / 2**17 for name, rows in arrays.items()}
    np.savez_compressed(WEIGHTS / "shape.npz", **{name: rows.astype(np.float16) for name, rows in flat.items()})


if __name__ == "__main__":
    main()
