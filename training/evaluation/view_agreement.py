"""Does a turned or smiling photo give the same shape as a frontal one? On the studio set's held-out half."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...inference.photo.geometry import Array
from ...inference.photo.pipeline import from_photo
from ...inference.shape import skin_vertices
from ..photo.studio import OTHER_VIEWS, sitters
from ..sources import data_parser
from .face_distance import face_distance, face_points


def fitted_face(photo: Path) -> Array:
    return face_points(skin_vertices(from_photo(photo)))


def main() -> None:
    people = sitters(data_parser(__doc__).parse_args().data, held_out=True)
    frontal = {one: fitted_face(one.photo()) for one in tqdm(people, "Fits", disable=None)}
    twice = [one for one in people if one.has_other_views]
    others = np.array([[face_distance(frontal[o], frontal[one]) for o in people if o != one] for one in twice])
    own = np.array(
        [[face_distance(fitted_face(one.photo(view)), frontal[one]) for view in OTHER_VIEWS] for one in twice]
    )
    ratios = own / others.mean(1, keepdims=True)
    print(f"other people's frontal fits: {others.mean():.2f} mm")
    for name, views in ("three-quarter", [0, 1]), ("smiling", [2]), ("all", [0, 1, 2]):
        print(
            f"{name}: {own[:, views].mean():.2f} mm, a ratio of {own[:, views].mean() / others.mean():.2f};"
            f" {(ratios[:, views] < 0.5).sum()} of {ratios[:, views].size} photos are under a half"
        )


if __name__ == "__main__":
    main()
