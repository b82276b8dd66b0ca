"""Write weights/makehuman.npz: the whole base mesh at rest, its eyes, and the head's corners in its UV layout."""

import numpy as np

from ...inference.makehuman.base import FILE
from ...inference.weights import WEIGHTS
from .. import makehuman
from . import topology


def main() -> None:
    rest, groups, corners = makehuman.base_mesh()
    head = topology.cut_head()
    numbers = {tuple(face): number for number, face in enumerate(groups["body"].tolist())}
    own = [numbers[tuple(face)] for face in head.base_index[head.faces].tolist()]
    eyes = [np.union1d(groups[f"helper-{side}-eye"], groups[f"joint-{side}-eye"]) for side in "lr"]
    real = {"uv": makehuman.base_uv()[corners[own]], "rest": rest}
    whole = {"eyes": np.array(eyes), "neck": head.loop(topology.NECK_LOOP), "body": np.unique(groups["body"])}
    arrays = {k: v.astype(np.int32) for k, v in whole.items()} | {k: v.astype(np.float32) for k, v in real.items()}
    np.savez_compressed(WEIGHTS / FILE, **arrays)


if __name__ == "__main__":
    main()
