"""dlib's face descriptors. Run as a script by a Python that has conda-forge's dlib and face_recognition_models."""

import json
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np


def descriptors(python: Path, pictures: Sequence[Path]) -> np.ndarray:
    """(len(pictures), 128), NaN where dlib finds no face."""
    result = subprocess.run([python, "-P", __file__, *pictures], stdout=subprocess.PIPE, check=True)
    return np.array(json.loads(result.stdout))


def main() -> None:
    import dlib

    package = find_spec("face_recognition_models")
    assert package and package.origin, "install face_recognition_models from conda-forge"
    models = Path(package.origin).parent / "models"
    detect, align = (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(f"{models}/shape_predictor_5_face_landmarks.dat"),
    )
    network = dlib.face_recognition_model_v1(f"{models}/dlib_face_recognition_resnet_model_v1.dat")
    rows = []
    for picture in map(dlib.load_rgb_image, sys.argv[1:]):
        face = max(detect(picture), key=lambda box: box.area(), default=None)
        rows.append(list(network.compute_face_descriptor(picture, align(picture, face))) if face else [np.nan] * 128)
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
