"""Render 36 heads across the controls, from the front and the side: every ancestry, both genders, young and old."""

import argparse
from pathlib import Path

import numpy as np

from ...inference.controls import ANCESTRIES
from ...inference.recipe import Recipe
from ..pictures import write_grid
from .renders import render_all

_ROWS = ((0, 19, 34), (1, 20, 42), (0, 45, 78), (1, 50, 80))  # gender, and the youngest and oldest of the row
_VIEWS = {"front": 0, "side": 55}


def sheet_recipes(first_seed: int) -> list[Recipe]:
    recipes: list[Recipe] = []
    for gender, youngest, oldest in _ROWS:
        ages = np.random.default_rng(first_seed + youngest).permutation(np.linspace(youngest, oldest, len(ANCESTRIES)))
        for ancestry, age in zip(ANCESTRIES, ages.round(), strict=True):
            recipes.append(Recipe(seed=first_seed + len(recipes), age=age, gender=gender, ancestry=ancestry))
    return recipes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=384)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--views", nargs="+", choices=_VIEWS, default=list(_VIEWS))
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    for view in options.views:
        recipes, margin = sheet_recipes(options.first_seed), options.size // 16
        pictures = render_all(recipes, options.output / view, options.size, options.samples, _VIEWS[view], shaved=False)
        write_grid(
            options.output / f"{view}.jpg", [picture[:, margin:-margin] for picture in pictures], len(ANCESTRIES)
        )


if __name__ == "__main__":
    main()
