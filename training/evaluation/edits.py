"""Does each skin edit move its own measure and little else, and does the person stay through twenty years?"""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...inference.asset import Bytes
from ...inference.controls import ANCESTRIES, EDITS, Control
from ...inference.recipe import Recipe
from ...inference.skin import skin_maps
from ..commands import positive, run_command
from ..edits.scores import map_scores
from ..landmarks.measure import framed, landmarks_of, mean_frame
from ..photos import fairface
from ..pictures import thumbnail, write_grid
from ..sources import data_parser
from .classifier import fit_classifier
from .recogniser import descriptors
from .renders import render_all, render_file
from .strata import write_report

NAMES = [edit.name for edit in EDITS]
STEPS = 5
_YEARS = 20
_READ = ("skin_age", "skin_gender")  # a classifier measures these on renders; the rest are measured on the maps
# Differences that go together in people.
NATURAL = (
    ("skin_age", "wrinkles"),
    ("skin_age", "under_eye_darkness"),
    ("skin_gender", "facial_hair"),
    ("skin_gender", "brow_thickness"),
    ("skin_gender", "brow_darkness"),
    ("skin_gender", "lip_color"),
)
Reader = Callable[[Sequence[Recipe]], np.ndarray]  # (recipes, 2) years, and the logit of being a man


def people(count: int, first_seed: int) -> list[Recipe]:
    """Of every ancestry and both genders, from 35 to 58, as their seeds draw them."""
    ages = np.random.default_rng(first_seed).permutation(np.linspace(35, 58, count).round())
    return [
        Recipe(seed=first_seed + k, age=age, gender=k % 2, ancestry=ANCESTRIES[k % len(ANCESTRIES)], facial_hair=0)
        for k, age in enumerate(ages)
    ]


def sweep(person: Recipe, edit: Control) -> list[Recipe]:
    """From one end of the slider to the other; age goes twenty years each way."""
    low, high = (-_YEARS, _YEARS) if edit.name == "skin_age" else (edit.low, edit.high)
    return [person.replace(**{edit.name: value}) for value in np.linspace(low, high, STEPS)]


def measured(persons: Sequence[Recipe], read: Reader) -> np.ndarray:
    """(people, edits, STEPS, measures). Renders are slow, so the classifier reads other sweeps at their ends alone."""
    recipes = [one for person in persons for edit in EDITS for one in sweep(person, edit)]
    found = {one: map_scores(skin_maps(one)) for one in tqdm(dict.fromkeys(recipes), "Albedos")}
    to_read = rendered(persons)
    for one, readings in zip(to_read, read(to_read), strict=True):
        found[one] |= dict(zip(_READ, readings, strict=True))
    rows = [[found[one].get(name, np.nan) for name in NAMES] for one in recipes]
    return np.reshape(rows, (len(persons), len(NAMES), STEPS, len(NAMES)))


def rendered(persons: Sequence[Recipe]) -> list[Recipe]:
    sweeps = (sweep(person, edit)[:: 1 if edit.name in _READ else STEPS - 1] for person in persons for edit in EDITS)
    return list(dict.fromkeys(itertools.chain(*sweeps)))


def summary(values: np.ndarray) -> dict[str, object]:
    """A measure's range is how far its own edit moves it. Each person's movement counts, whichever way it goes."""
    moved = (np.nanmax(values, 2) - np.nanmin(values, 2)).mean(0)
    shares, own = moved / np.diag(moved), np.einsum("pesm,em->pes", np.nan_to_num(values), np.eye(len(NAMES)))
    paired = {*NATURAL, *(pair[::-1] for pair in NATURAL), *zip(NAMES, NAMES, strict=True)}
    table = {edit: dict(zip(NAMES, (100 * row).round().astype(int).tolist())) for edit, row in zip(NAMES, shares)}
    return {
        "range": dict(zip(NAMES, np.diag(moved).round(2).tolist(), strict=True)),
        "mean_rises_at_every_step": dict(zip(NAMES, (np.diff(own.mean(0)) > 0).all(1).tolist(), strict=True)),
        "people_rising_at_every_step": dict(zip(NAMES, (np.diff(own) > 0).all(2).sum(0).tolist(), strict=True)),
        "percent_of_range": table,
        "over_15_percent": [[a, b] for a in NAMES for b in NAMES if table[a][b] >= 15 and (a, b) not in paired],
    }


def sweep_pictures(persons: Sequence[Recipe], folder: Path) -> list[Bytes]:
    """A row for each edit: its sweep on each person."""
    recipes = [(edit.name, one) for edit in EDITS for person in persons for one in sweep(person, edit)]
    once = list(dict.fromkeys(one for _, one in recipes))
    pictures = dict(zip(once, render_all(once, folder, 288, 6), strict=True))
    return [thumbnail(pictures[one][64:248, 52:236], 160, f"{name} {getattr(one, name):g}") for name, one in recipes]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--dlib", type=Path, required=True, help="a Python that has dlib and face_recognition_models")
    parser.add_argument("--people", type=positive(int), default=10)
    parser.add_argument("--first-seed", type=int, default=7000)
    parser.add_argument("--pictures", action="store_true", help="also render every sweep on two people")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    persons, folder = people(options.people, options.first_seed), options.output / "renders"

    def read(recipes: Sequence[Recipe]) -> np.ndarray:
        frame, pictures = mean_frame(fairface(options.data, held_out=False)), render_all(recipes, folder, 288, 6)
        return fit_classifier(options.data).levels([framed(one, landmarks_of(one), frame) for one in pictures])

    report, order = summary(measured(persons, read)), rendered(persons)
    files = [render_file(folder, order.index(one)) for person in persons for one in sweep(person, EDITS[0])[::2]]
    younger, same, older = np.moveaxis(descriptors(options.dlib, files).reshape(len(persons), 3, -1), 1, 0)
    apart = {"younger": np.linalg.norm(younger - same, axis=1), "older": np.linalg.norm(older - same, axis=1)}
    report["face_distance"] = {name: np.sort(values).round(3).tolist() for name, values in apart.items()}
    write_report(options.output / "edits.json", report)
    if options.pictures:
        shown = [Recipe(seed=21, age=40, gender=0, ancestry="european", hair_color=0.5, freckles=0)]
        shown.append(Recipe(seed=24, age=42, gender=1, ancestry="african", skin_tone=7.5, facial_hair=0))
        write_grid(options.output / "edits.jpg", sweep_pictures(shown, options.output / "sweeps"), 2 * STEPS)


if __name__ == "__main__":
    run_command(main)
