"""Write weights/makehuman_uv.npz: where each corner of the head lies in MakeHuman's own UV layout."""

import numpy as np

from ...inference.texture.layouts import MAKEHUMAN_FILE
from ...inference.weights import WEIGHTS
from .. import makehuman
from . import topology


def main() -> None:
    _, groups, corners = makehuman.base_mesh()
    head = topology.cut_head()
    numbers = {tuple(face): number for number, face in enumerate(groups["body"].tolist())}
    own = [numbers[tuple(face)] for face in head.base_index[head.faces].tolist()]
    np.savez_compressed(WEIGHTS / MAKEHUMAN_FILE, uv=makehuman.base_uv()[corners[own]].astype(np.float32))


if __name__ == "__main__":
    main()
