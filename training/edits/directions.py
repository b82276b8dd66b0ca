"""Fit the skin's edit directions in the generator's code, as SemUV does, and write weights/skin_directions.npz.

Sampled codes are scored for each attribute. The normal of a linear SVM between the highest and the lowest scorers is
that attribute's direction, and each is then made orthogonal to the others.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC
from tqdm import tqdm

from ...inference.asset import Floats
from ...inference.controls import ANCESTRIES, EDITS
from ...inference.photo.frontal import frontal
from ...inference.photo.labels import AGE, CROP_SIZE, GENDER, LABELS_FILE, VIEWS
from ...inference.recipe import CODE_SIZES, Recipe
from ...inference.sessions import open_session
from ...inference.skin import draft_albedo
from ...inference.skin.palette import DIRECTIONS_FILE, PICTURE_GAIN, own_picture, person_weights, usual_picture
from ...inference.skin.tone import skin_srgb
from ...inference.thumbnail import thumbnail as portrait
from ...inference.weights import WEIGHTS
from ..commands import positive, run_command
from ..pictures import thumbnail, write_grid
from ..sources import cached
from .scores import scores

NAMES = tuple(control.name for control in EDITS)
_BATCH = 40 * VIEWS  # codes of one person
_EXTREME = 0.15  # the share of the codes at each end that the SVM sees
_SHOWN = (-3, 0, 3)  # standard deviations


def sampled(batch: int, count: int = _BATCH) -> tuple[Floats, Floats]:
    """Codes (count, 128) under one person's labels, and their scores (count, NAMES) less that person's mean."""
    random = np.random.default_rng(batch)
    labels = {"age": random.uniform(22, 65), "gender": batch % 2, "ancestry": ANCESTRIES[batch // 2 % len(ANCESTRIES)]}
    person = Recipe(seed=batch, **labels, facial_hair=0, graying=0, hair_color=0.8)
    codes = random.standard_normal((count, CODE_SIZES["skin_code"]), np.float32).clip(-4, 4)
    recipes = [person.replace(skin_code=code) for code in codes]
    read = np.concatenate([_readings(recipes[start : start + VIEWS]) for start in range(0, count, VIEWS)])
    rows = []
    for recipe, reading in zip(recipes, read, strict=True):
        # In the palette a brow cannot be told from the shade of its socket, so brows are scored as they are drawn.
        drawn = {name: score for name, score in scores(frontal(draft_albedo(recipe), 256)).items() if "brow" in name}
        found = scores(generated(recipe)) | drawn | {"skin_age": reading[AGE], "skin_gender": reading[GENDER]}
        rows.append([found[name] for name in NAMES])
    centred = np.array(rows, np.float32) - np.mean(rows, 0, np.float32)
    return codes, centred / (centred.std(0) + np.float32(1e-9))


def generated(recipe: Recipe) -> Floats:
    """(128, 128, 3) sRGB: the palette's own picture, before any layer."""
    weights = person_weights(recipe)
    ratio = 1 + (usual_picture(weights) + own_picture(weights, recipe.skin_code)) / np.float32(PICTURE_GAIN)
    return np.ascontiguousarray(ratio.transpose(1, 2, 0)) * skin_srgb(recipe)


def normal_of(codes: Floats, score: Floats) -> tuple[Floats, float]:
    """The SVM's unit normal, towards higher scores, and its cross-validated accuracy."""
    order, count = np.argsort(score), round(_EXTREME * len(score))
    ends, high = codes[np.r_[order[:count], order[-count:]]], np.arange(2 * count) >= count
    machine = LinearSVC(C=0.003, dual=False)
    normal = machine.fit(ends, high).coef_[0]
    return normal / np.linalg.norm(normal), float(cross_val_score(machine, ends, high).mean())


def orthogonalised(normals: Floats) -> Floats:
    """Each row less its part in the span of the others, so that a step along it crosses no other SVM's plane."""
    duals = np.linalg.pinv(normals).T
    return duals / np.linalg.norm(duals, axis=1, keepdims=True)


def _readings(recipes: list[Recipe]) -> Floats:
    """What the photo labels' network reads from the thumbnails of VIEWS recipes."""
    faces = [portrait(recipe, 144)[32:128, 24:120] for recipe in recipes]
    crops = np.array([cv2.resize(face, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_CUBIC) for face in faces])
    feeds = {"crops": np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32) / 255}
    return open_session(LABELS_FILE, "auto").run(feeds)[0]


def _kept(batch: int, folder: Path) -> Floats:
    path = folder / f"{batch:03}.npy"
    if not path.exists():
        np.save(path.with_suffix(".new.npy"), np.hstack(sampled(batch)))
        path.with_suffix(".new.npy").replace(path)
    return np.load(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=positive(int), default=18, help=f"each gives {_BATCH} codes (%(default)s)")
    parser.add_argument("--work", type=Path, default=cached("directions"), help="keeps the scores, and gets a picture")
    parser.add_argument("--out", type=Path, default=WEIGHTS / DIRECTIONS_FILE)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = np.concatenate([_kept(batch, options.work) for batch in tqdm(range(options.people), "People")])
    codes, scored = np.split(rows, [CODE_SIZES["skin_code"]], 1)
    normals, accuracies = map(np.array, zip(*(normal_of(codes, score) for score in scored.T), strict=True))
    directions = orthogonalised(normals)
    np.savez_compressed(options.out, **dict(zip(NAMES, directions.astype(np.float32), strict=True)))

    print("| Attribute | Accuracy | Cosine with the SVM's normal |\n|---|---|---|")
    for name, accuracy, kept in zip(NAMES, accuracies, (directions * normals).sum(1), strict=True):
        print(f"| {name} | {accuracy:.0%} | {kept:.2f} |")
    person, tiles = Recipe(age=40, gender=0.5, ancestry="european", skin_tone=4), []
    for steps in _SHOWN:
        for name, direction in zip(NAMES, directions, strict=True):
            picture = 255 * generated(person.replace(skin_code=steps * direction))
            tiles.append(thumbnail(picture.clip(0, 255).astype(np.uint8), 192, f"{name} {steps:+}"))
    write_grid(options.work / "directions.jpg", tiles, len(NAMES))


if __name__ == "__main__":
    run_command(main)
