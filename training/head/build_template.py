"""Build weights/template.npz and weights/expressions.npz, and keep the scans' identity modes for the shape model."""

from pathlib import Path

import numpy as np

from ...inference.weights import WEIGHTS
from .. import makehuman
from ..sources import cached, data_parser
from . import embedding, lips, scans, topology, uv_layout


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--canvas", type=Path, required=True, help="the skin checkpoint's canvas.npz")
    options = parser.parse_args()
    head = topology.cut_head()
    registration = scans.register(head, options.data)
    median, high = 1000 * np.percentile(registration.error, [50, 95])
    print(f"Distance to the scans' mean: median {median:.2f} mm, 95th percentile {high:.2f} mm")

    mean = lips.close_lips(head, registration.mean)
    mean -= mean[head.loop(topology.NECK_LOOP)].mean(0)
    with np.load(options.canvas) as canvas:
        corners, weights = embedding.embed_landmarks(head, mean, canvas["mean_face"], canvas["mirror"])
    whole = {"faces": head.faces, "base_index": head.base_index, "mirror": head.mirror, "landmark_vertices": corners}
    real = {"uv": uv_layout.unwrap(head, mean), "mean": mean, "landmark_weights": weights}
    arrays = {k: v.astype(np.int32) for k, v in whole.items()} | {k: v.astype(np.float32) for k, v in real.items()}
    np.savez_compressed(WEIGHTS / "template.npz", **arrays)

    names = makehuman.face_unit_names()
    units = np.array([head.target(name) for name in names])
    np.savez_compressed(WEIGHTS / "expressions.npz", names=names, offsets=units.astype(np.float16))
    np.save(cached("scan_modes.npy"), registration.modes.astype(np.float32))


if __name__ == "__main__":
    main()
