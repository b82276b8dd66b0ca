"""Measure how near each step of the inversion comes, on generated skins and on de-lit portraits.

python -m headwright.training.photo.inversion.measure --data DATA
"""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from tqdm import tqdm

from ....inference.asset import Bytes
from ....inference.photo.colouring import albedo_colour, estimate_colouring
from ....inference.photo.inversion import Target, encoded, nearest_seed, refined
from ....inference.photo.labels import estimate_labels
from ....inference.photo.normalise import normalise, skin_colour
from ....inference.photo.types import TEXTURE_SIZE, Texture
from ....inference.recipe import CODE_SIZES, Recipe
from ....inference.skin import draft_albedo, skin_maps
from ...landmarks.measure import photo_landmarks
from ...photos import Photo, portraits, read_rgb
from ...sources import data_parser
from ..textures import texture_of

_STEPS = ("mean code", "seed", "encoder", "optimised")
_FIRST_UNSEEN = 100_000  # no table was fitted to seeds from here on


def errors(texture: Texture, start: Recipe, search: bool = True) -> list[float]:
    """The root-mean-square miss after each step, in percent of sRGB; then the code's length and the age's change."""
    target, steps = Target.of(texture), [start.replace(skin_code=[0] * CODE_SIZES["skin_code"])]
    steps.append(nearest_seed(target, steps[-1], "auto") if search else steps[-1])
    steps.append(encoded(target, steps[-1], "auto"))
    steps.append(refined(target, steps[-1], "auto"))
    misses = [np.average((target.miss(one, "auto") ** 2).mean(2), weights=target.weight[..., 0]) for one in steps]
    return [*(100 * np.sqrt(misses)), float(np.linalg.norm(steps[-1].skin_code)), abs(steps[-1].age - start.age)]


def generated(count: int, draft: bool) -> Iterator[tuple[Texture, Recipe]]:
    for seed in tqdm(range(_FIRST_UNSEEN, _FIRST_UNSEEN + count), "Generated", disable=None):
        recipe = Recipe(**Recipe(seed=seed).controls)  # so that its colouring stays when the seed changes
        yield as_texture(draft_albedo(recipe) if draft else skin_maps(recipe).albedo), recipe


def as_texture(albedo: Bytes) -> Texture:
    """One of our own maps, seen all over."""
    colour = cv2.resize(albedo, (TEXTURE_SIZE,) * 2, interpolation=cv2.INTER_LANCZOS4) / np.float32(255)
    normals = np.zeros((TEXTURE_SIZE // 4, TEXTURE_SIZE // 4, 3), np.float32)
    return Texture(colour, np.ones(colour.shape[:2], np.float32), normals)


def photographed(photos: Sequence[Photo]) -> Iterator[tuple[Texture, Recipe]]:
    for photo, landmarks in zip(tqdm(photos, "Portraits", disable=None), photo_landmarks(photos), strict=True):
        if not np.isnan(landmarks).any() and (raw := texture_of(photo.path)):
            labels = estimate_labels(read_rgb(photo.path), landmarks)
            texture = normalise(raw, albedo_colour(skin_colour(raw), labels, None, False))
            yield texture, Recipe(**vars(labels) | estimate_colouring(texture, labels))


def report(name: str, rows: Iterable[list[float]]) -> str:
    *misses, length, years = np.mean(list(rows), axis=0)
    steps = ", ".join(f"{step} {miss:.2f}%" for step, miss in zip(_STEPS, misses, strict=True))
    return f"{name}: {steps}; the code's length {length:.1f} (a drawn one's is 8), age moved by {years:.1f} years"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--count", type=int, default=24)
    arguments = parser.parse_args()
    print(report("Drafts, seed given", (errors(*pair, search=False) for pair in generated(arguments.count, True))))
    skins = generated(arguments.count, False)
    print(report("Generated", (errors(texture, recipe.replace(skin_seed=0)) for texture, recipe in skins)))
    photos = portraits(arguments.data)
    print(report("Portraits", (errors(*pair) for pair in photographed(photos[:: len(photos) // arguments.count]))))


if __name__ == "__main__":
    main()
