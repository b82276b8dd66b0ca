"""Heads from photos."""

import functools
import math
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import cv2
import numpy as np
from timing import (
    COMMAND,
    FEATURE_NAMES,
    Case,
    Clock,
    new_head,
    scratch_folder,
    ticks,
    timed,
)

import headwright
from headwright.inference.controls import EDITS
from headwright.inference.photo.reading import read_photo

_YAWS = (0, 30, -30)
given_photos: list[Path] = []


@functools.cache
def picture(view: int) -> np.ndarray:
    if given_photos:
        return read_photo(given_photos[view % len(given_photos)]).pixels
    path = Path(scratch_folder().name, "render.png")
    return read_photo(headwright.render(new_head(), path, size=512, samples=8, yaw=_YAWS[view])).pixels


@functools.cache
def photo_file(view: int, megapixels: int, run: int) -> Path:
    """A JPEG with a sensor's grain, which takes time to decode. Each run's differs, so no cache can answer."""
    scale = math.sqrt(megapixels * 1e6 / (picture(view).size / 3))
    pixels = cv2.resize(picture(view), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    pixels = cv2.add(pixels, np.random.default_rng(run).integers(0, 8, pixels.shape, np.uint8))
    path = Path(scratch_folder().name, f"{view}-{megapixels}-{run}.jpg")
    path.write_bytes(cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes())
    return path


@functools.cache
def photo_recipe() -> headwright.Recipe:
    return headwright.from_photo(photo_file(0, 1, 0))


def photo_head() -> bpy.types.Object:
    return new_head(photo_recipe())


def adding_a_photo_head(clock: Clock) -> list[float]:
    """Another anchor each time, as another person's recipe would have."""
    recipe = photo_head().headwright.recipe
    return timed(clock, 7, lambda run: headwright.add_head(recipe.corrected(age=30 + run)))


def by_api(paths: list[Path]) -> None:
    headwright.generate(headwright.from_photo(paths))


def by_button(paths: list[Path]) -> None:
    bpy.ops.headwright.from_photo(directory=str(paths[0].parent), files=[{"name": path.name} for path in paths])


def by_command(paths: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*COMMAND, "from-photo", *paths, "-o", folder], check=True, capture_output=True)


def photo_case(name: str, make: Callable[[list[Path]], None], count: int, megapixels: int, ms: float) -> Case:
    def measure(clock: Clock) -> list[float]:
        runs = [[photo_file(view, megapixels, run) for view in range(count)] for run in range(4)]
        new_head()
        return timed(time.perf_counter if make is by_command else clock, len(runs) - 1, lambda run: make(runs[run]))

    return Case(f"{name}: {count} photo{'s' * (count > 1)} of {megapixels} MP", measure, ms)


_WAYS = {"API, from_photo and generate": by_api, "From Photo": by_button, "CLI, cold, from-photo": by_command}
CASES = (
    Case("Photo head: skin edit tick", ticks(80, *(edit.name for edit in EDITS), on=photo_head), 40),
    Case("Photo head: shape tick", ticks(600, *FEATURE_NAMES, on=photo_head), 2.5, 16),
    Case(
        "Photo head: new drafts (Age, Tone, Photo Detail)",
        ticks(60, "age", "skin_tone", "photo_detail", on=photo_head),
        40,
    ),
    Case("Photo head: add_head", adding_a_photo_head),
    *(
        photo_case(name, make, count, size, 3000 if (count, size) == (1, 1) and make is not by_command else math.inf)
        for name, make in _WAYS.items()
        for count, size in ((1, 1), (1, 48), (3, 1))
    ),
)
