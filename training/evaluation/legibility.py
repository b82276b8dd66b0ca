"""Can a classifier that has seen only real photographs read gender, ancestry and age from rendered heads?"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from ...inference.asset import Bytes
from ...inference.recipe import Recipe
from ..landmarks.measure import framed, landmarks_of, mean_frame
from ..photos import FAIRFACE_GROUPS, fairface
from ..sources import data_parser
from .classifier import Classifier, Labels, face_only, fit_classifier
from .renders import render_all
from .spread import spread, studio_spread

GROUPS = tuple(FAIRFACE_GROUPS.values())
SWEEP_AGES = (20, 31, 42, 53, 64, 75)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--per-group", type=int, default=12, help="heads of each gender in each group")
    parser.add_argument("--first-seed", type=int, default=300_000)
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the renders and the report")
    options = parser.parse_args()
    classifiers = {"whole_picture": fit_classifier(options.data), "face_only": fit_classifier(options.data, face_only)}
    frame = mean_frame(fairface(options.data, held_out=False))

    def rendered(recipes: Sequence[Recipe], name: str) -> list[Bytes]:
        pictures = render_all(recipes, options.output / name, size=320, samples=8)
        return [framed(picture, landmarks_of(picture), frame) for picture in pictures]

    people = crowd(options.first_seed, options.per_group, classifiers["whole_picture"].photo_labels["age"])
    sweeps = [person.replace(age=age) for person in crowd(options.first_seed + 50_000, 1, [40]) for age in SWEEP_AGES]
    pictures, swept = rendered(people, "crowd"), rendered(sweeps, "sweeps")
    report: dict[str, object] = {
        name: _report(classifier, people, classifier.read(pictures), classifier.read(swept)["age"])
        for name, classifier in classifiers.items()
    }
    ours = spread(pictures, [(*person.ancestry, person.gender) for person in people], [p.age for p in people])
    report["spread"] = {"renders": ours, "studio_photographs": studio_spread(options.data)}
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
