"""Can a classifier that has seen only real photographs read gender, ancestry and age from rendered heads?"""

import json
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import spearmanr

from ...inference.asset import Bytes
from ...inference.recipe import Recipe
from ..landmarks.measure import landmarks_of, photo_landmarks
from ..photos import FAIRFACE_GROUPS, fairface
from ..sources import data_parser
from .classifier import Classifier, Labels, fit_classifier
from .renders import render_all

GROUPS = tuple(FAIRFACE_GROUPS.values())
SWEEP_AGES = (20, 31, 42, 53, 64, 75)
_SIZE = 224


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--per-group", type=int, default=12, help="heads of each gender in each group")
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the renders and the report")
    options = parser.parse_args()
    classifier = fit_classifier(options.data)
    frame = np.nanmean(photo_landmarks(fairface(options.data, held_out=False)), axis=0)[:, :2]

    def read(recipes: Sequence[Recipe], name: str) -> Labels:
        pictures = [
            framed(picture, frame) for picture in render_all(recipes, options.output / name, size=384, samples=8)
        ]
        return classifier.read(pictures)

    people = crowd(options.first_seed, options.per_group, classifier.photo_labels["age"])
    sweeps = [person.replace(age=age) for person in crowd(options.first_seed + 50_000, 1, [40]) for age in SWEEP_AGES]
    report = _report(classifier, people, read(people, "crowd"), read(sweeps, "sweeps")["age"])
    (options.output / "legibility.json").write_text(json.dumps(report, indent=1))
    print(json.dumps(report))


def crowd(first_seed: int, per_group: int, ages: Sequence[float] | np.ndarray) -> list[Recipe]:
    """Clean-shaven women and men of each group, with ages drawn from `ages`. The seed draws all else."""
    rng = np.random.default_rng(first_seed)
    cells = [(group, gender) for _ in range(per_group) for group in GROUPS for gender in (0, 1)]
    return [
        Recipe(
            seed=first_seed + i, age=rng.choice(ages) + rng.uniform(-5, 5), gender=gender, ancestry=group, facial_hair=0
        )
        for i, (group, gender) in enumerate(cells)
    ]


def framed(picture: Bytes, frame: np.ndarray) -> Bytes:
    """The picture cropped so that its landmarks lie nearest to `frame` (468, 2), FairFace's mean."""
    found = landmarks_of(picture)[:, :2]
    scale = np.sqrt(frame.var(0).sum() / found.var(0).sum())
    to_crop = np.c_[scale * np.eye(2), frame.mean(0) - scale * found.mean(0)]
    return np.asarray(cv2.warpAffine(picture, to_crop, (_SIZE, _SIZE), flags=cv2.INTER_CUBIC), np.uint8)


def _report(classifier: Classifier, people: Sequence[Recipe], read: Labels, swept: np.ndarray) -> dict[str, object]:
    truth = {
        "gender": np.array([int(person.gender) for person in people]),
        "group": np.array([next(iter(person.ancestry)) for person in people]),
        "age": np.array([person.age for person in people]),
    }
    swept = swept.reshape(-1, len(SWEEP_AGES))
    return {
        "renders": scores(truth, read),
        "photographs": scores(classifier.photo_labels, classifier.photo_readings),
        "age_sweep": {
            "mean_reading": dict(zip(SWEEP_AGES, swept.mean(0, dtype=float).round(1).tolist(), strict=True)),
            "spearman_pooled": round(spearmanr(np.tile(SWEEP_AGES, len(swept)), swept.ravel())[0], 3),
            "spearman_per_person": round(np.mean([spearmanr(SWEEP_AGES, row)[0] for row in swept]), 3),
        },
    }


def scores(truth: Labels, read: Labels) -> dict[str, object]:
    def recall(name: str, value: object) -> float:
        return round(float((read[name][truth[name] == value] == value).mean()), 3)

    groups = {group: recall("group", group) for group in GROUPS}
    return {
        "count": len(truth["age"]),
        "women": recall("gender", 0),
        "men": recall("gender", 1),
        "mean_of_groups": round(float(np.mean(list(groups.values()))), 3),
        "groups": groups,
        "age_error": round(float(np.abs(read["age"] - truth["age"]).mean()), 1),
        "reading_at_25_and_75": [
            round(float(x), 1) for x in np.polyval(np.polyfit(truth["age"], read["age"], 1), [25, 75])
        ],
    }


if __name__ == "__main__":
    main()
