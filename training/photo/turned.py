"""Write weights/photo_turned.npz: how a head from a frontal photo differs, on average, from the fit to its side."""

import tempfile
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...inference.photo.fit import fit_head
from ...inference.photo.fit_model import average_head
from ...inference.photo.geometry import Array, similarity
from ...inference.photo.look import look_at
from ...inference.photo.pipeline import from_photo
from ...inference.photo.turned import TURNED_FILE, YAWS
from ...inference.photo.types import Source
from ...inference.shape import skin_vertices
from ...inference.template import load_template
from ...inference.weights import WEIGHTS
from ..evaluation.face_distance import face_points
from ..evaluation.renders import render_all
from ..photos import portraits
from ..sources import data_parser
from .studio import sitters

_PORTRAITS = 20


def mean_offset(truths: list[Array], fits: list[Array]) -> Array:
    """(N, 3), symmetric. It is taken with the faces aligned, since a photo tells neither size nor posture."""
    offsets: list[Array] = []
    for truth, fit in zip(truths, fits, strict=True):
        matrix, shift = similarity(face_points(truth), face_points(fit))
        offsets.append(truth @ matrix + shift - fit)
    mean = np.mean(offsets, 0)
    return (mean + mean[load_template().mirror] * [-1, 1, 1]) / 2


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    natural = [photo.path for photo in portraits(data) if photo.source.startswith("stylegan")]
    paths = [one.photo() for one in sitters(data, held_out=False)] + natural[:: len(natural) // _PORTRAITS][:_PORTRAITS]
    heads, fits = [from_photo(path) for path in tqdm(paths, "Fits", disable=None)], []
    with tempfile.TemporaryDirectory() as folder:
        render_all(heads, Path(folder), size=320, samples=4, yaw=YAWS[1])
        for path in sorted(Path(folder).glob("*.png")):
            look = look_at(Source(path), "auto")
            average = average_head(look.labels.age, look.labels.gender, look.labels.ancestry)
            fits.append(fit_head([look.sighting], average).vertices)
    offset = mean_offset([skin_vertices(head) for head in heads], fits)
    np.savez_compressed(WEIGHTS / TURNED_FILE, offset=offset.astype(np.float16))


if __name__ == "__main__":
    main()
