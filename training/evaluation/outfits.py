"""Render a sheet of the hairstyles, and one of expressions, accessories and make-up."""

import argparse
from pathlib import Path
from typing import Any

from ...inference.recipe import Recipe
from ...scene.blend_file import start_empty_file
from ...scene.expression import set_expression
from ...scene.head import add_head
from ...scene.render import render
from ..photos import read_rgb
from ..pictures import write_grid

_PEOPLE = {
    "buzz": (3, 30, 1, "african"),
    "crop": (21, 27, 1, "east_asian"),
    "side_part": (22, 41, 1, "germanic"),
    "swept": (5, 28, 1, "south_asian"),
    "curls": (6, 24, 1, "middle_eastern"),
    "coils": (8, 62, 1, "african"),
    "afro": (9, 26, 0, "african"),
    "bob": (10, 30, 0, "east_asian"),
    "long": (11, 25, 0, "germanic"),
    "wavy": (12, 70, 0, "european"),
    "curly": (13, 30, 0, "latin_american"),
    "ponytail": (14, 22, 0, "celtic"),
    "bun": (15, 40, 0, "south_asian"),
    "none": (4, 66, 1, "european"),
}
_Shot = tuple[str, dict[str, Any], dict[str, float], float]  # whose, with which controls, in which expression; the yaw
_SHEETS: dict[str, list[_Shot]] = {
    "hair": [(style, {}, {}, 55 if style in ("ponytail", "bun") else 25) for style in _PEOPLE],
    "expressions": [
        ("afro", {}, {"happy": 1}, 10),
        ("none", {}, {"surprised": 1}, 10),
        ("side_part", {}, {"angry": 1}, -10),
        ("bun", {}, {"sad": 1}, 10),
        ("coils", {}, {"disgusted": 1}, 10),
        ("bob", {}, {"eyeBlink": 1, "viseme_ou": 1}, 20),
        ("crop", {}, {"tongueOut": 1, "eyeLookUp": 1}, 25),
        ("curls", {"glasses": "round"}, {"viseme_aa": 1}, 25),
        ("none", {"glasses": "rectangular"}, {"happy": 0.7}, 50),
        ("bun", {"glasses": "cat_eye", "lipstick": 0.9, "blush": 0.5}, {}, -20),
        ("swept", {"glasses": "aviator"}, {"contempt": 1}, 20),
        ("curly", {"hat": "beanie"}, {"eyeLookInLeft": 0.7, "eyeLookOutRight": 0.7}, 25),
        ("buzz", {"hat": "cap"}, {}, 40),
        ("ponytail", {"eyeliner": 0.8, "eye_shadow": 0.7, "lipstick": 0.7, "lipstick_color": "berry"}, {}, 10),
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=320)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--sheets", nargs="+", choices=_SHEETS, default=list(_SHEETS))
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    for sheet in options.sheets:
        pictures, margin = [], options.size // 16
        for number, (style, controls, expression, yaw) in enumerate(_SHEETS[sheet]):
            start_empty_file()
            person = dict(zip(("seed", "age", "gender", "ancestry"), _PEOPLE[style], strict=True))
            head = add_head(Recipe(**person, hair=style, **controls))
            set_expression(head, **expression)
            path = render(head, options.output / sheet / f"{number:02}.png", options.size, options.samples, yaw)
            pictures.append(read_rgb(path)[:, margin:-margin])
        write_grid(options.output / f"{sheet}.jpg", pictures, 7)


if __name__ == "__main__":
    main()
