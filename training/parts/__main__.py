"""python -m headwright.training.parts: writes weights/parts_*.png."""

import numpy as np

from ...inference.png import encode_png
from ...inference.weights import WEIGHTS
from . import surfaces
from .iris import paint_irises
from .sclera import paint_plain_eye, paint_sclera

PAINTERS = {
    "iris": paint_irises,
    "sclera": paint_sclera,
    "plain_eye": paint_plain_eye,
    "tear_lines": surfaces.paint_tear_lines,
    "tear_film": surfaces.paint_tear_film,
    "lashes": surfaces.paint_lashes,
    "teeth": surfaces.paint_teeth,
    "gums": surfaces.paint_gums,
    "tongue": surfaces.paint_tongue,
}


def main() -> None:
    for name, paint in PAINTERS.items():
        path = WEIGHTS / f"parts_{name}.png"
        path.write_bytes(encode_png(np.round(np.clip(paint(), 0, 1) * 255).astype(np.uint8)))
        print(path)


if __name__ == "__main__":
    main()
