"""Render clips with known action units, and see how well `from-video` gets them back."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from ...cli.process import quiet
from ...inference.controls import ANCESTRIES
from ...inference.expressions.names import ACTION_UNITS
from ...inference.multi_view.cameras import View
from ...inference.portable.looks import in_srgb
from ...inference.recipe import Recipe
from ...inference.steps import completed
from ...inference.video.clip import tracking
from ...inference.video.units import reading_of
from ...scene.multi_view import Studio

JUDGED = {"jaw": "au26", "smile": "au12", "inner brows": "au1", "outer brows": "au2", "frown": "au4", "blink": "au43"}
_DISTRACTORS = ("au18", "au15", "au10")
_RATE, _BACKDROP = 8.0, 0.2


def acted(seed: int, frames: int) -> np.ndarray:
    """(frames, len(ACTION_UNITS)). Each unit rises and falls at times of its own, after a moment at rest."""
    random, units = np.random.default_rng(seed), np.zeros((frames, len(ACTION_UNITS)))
    for name in (*JUDGED.values(), *_DISTRACTORS):
        for _ in range(1 if name in _DISTRACTORS else max(2, frames // 20)):
            middle, width = random.uniform(6, frames - 1), random.uniform(1.5, 2.5 if name == "au43" else 4.5)
            pulse = np.cos(np.pi / 2 * ((np.arange(frames) - middle) / width).clip(-1, 1)) ** 2
            height = 0.5 if name in _DISTRACTORS else 1.15 if name == "au43" else random.uniform(0.6, 1.0)
            units[:, ACTION_UNITS.index(name)] = np.maximum(units[:, ACTION_UNITS.index(name)], height * pulse)
    return units.clip(0, 1)


def write_clip(path: Path, recipe: Recipe, units: np.ndarray, size: int = 352, sway: float = 18.0) -> None:
    """The camera sways by up to `sway` degrees."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), _RATE, (size, size))
    with quiet():
        studio = Studio(recipe, size, "fast")
        for number, row in enumerate(units.tolist()):
            studio.pose(dict(zip(ACTION_UNITS, row, strict=True)))
            colour = studio.shoot(View(0.4 * sway * np.sin(number / 4), sway * np.sin(number / 6))).colour
            writer.write(in_srgb(colour[..., 2::-1] + _BACKDROP * (1 - colour[..., 3:])))
    writer.release()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=9000)
    parser.add_argument("--people", type=int, default=6)
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    pairs = []
    for number in tqdm(range(options.people), disable=None):
        seed = options.first_seed + number
        path, units = options.output / f"{seed}.mp4", acted(seed, options.frames)
        if not path.exists():
            draft, ancestry = path.with_name("draft.mp4"), ANCESTRIES[2 * number % len(ANCESTRIES)]
            write_clip(draft, Recipe(seed=seed, gender=number % 2, ancestry=ancestry), units)
            draft.replace(path)
        track = completed(tracking(path, None, "auto"))
        pairs.append((units[track.numbers], reading_of(track).units))
    truth, found = map(np.concatenate, zip(*pairs))
    print(f"{len(truth)} frames\n\n| Unit | Correlation | Worst clip | Slope |\n|---|---|---|---|")
    for label, name in JUDGED.items():
        k = ACTION_UNITS.index(name)
        whole, *clips = (np.corrcoef(a[:, k], b[:, k])[0, 1] for a, b in ((truth, found), *pairs))
        print(f"| {label} | {whole:.2f} | {min(clips):.2f} | {np.polyfit(truth[:, k], found[:, k], 1)[0]:.2f} |")


if __name__ == "__main__":
    main()
