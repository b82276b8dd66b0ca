"""Does a face recogniser take the render of a photo head for the person? On the studio set's held-out half."""

import tempfile
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...inference.controls import CONTROLS
from ...inference.photo.pipeline import from_photo
from ..photo.studio import sitters
from ..sources import data_parser
from .recogniser import descriptors
from .renders import render_all

_YEARS = 25


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--dlib", type=Path, required=True, help="a Python that has dlib and face_recognition_models")
    parser.add_argument("--tuning", action="store_true", help="measure on the half that training may see")
    parser.add_argument("--renders", type=Path, help="keep the renders in this folder, and reuse those in it")
    options = parser.parse_args()
    people = sitters(options.data, held_out=not options.tuning)
    everyone = people + sitters(options.data, held_out=options.tuning)
    photos = descriptors(options.dlib, [one.photo() for one in everyone])
    heads = [from_photo(one.photo()) for one in tqdm(people, "Fits", disable=None)]
    aged = [head.replace(age=min(head.age + _YEARS, CONTROLS["age"].high)) for head in heads]
    with tempfile.TemporaryDirectory() as scratch:
        for name, recipes in ("as photographed", heads), (f"{_YEARS} years older", aged):
            folder = (options.renders or Path(scratch)) / name
            render_all(recipes, folder, size=512, samples=16)
            found = descriptors(options.dlib, sorted(folder.glob("*.png")))
            distances = np.nan_to_num(np.linalg.norm(found[:, None] - photos, axis=-1), nan=np.inf)
            own = distances.diagonal()
            right = np.isfinite(own) & (distances.argmin(1) == np.arange(len(own)))
            print(f"{name}: rank 1 among {len(everyone)} for {right.sum()} of {len(own)}; median {np.median(own):.3f}")
            for group in sorted({one.ethnicity for one in people}):
                chosen = np.array([one.ethnicity == group for one in people])
                print(f"  {group}: {right[chosen].sum()} of {chosen.sum()}; median {np.median(own[chosen]):.3f}")


if __name__ == "__main__":
    main()
