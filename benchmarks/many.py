"""Exports, batches, datasets and clips."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from timing import (
    COMMAND,
    PERSON,
    Case,
    Clock,
    new_head,
    scratch_folder,
    timed,
)

import headwright

given_clips: list[Path] = []


def exports(kind: str, lod: str) -> Callable[[Clock], list[float]]:
    path = Path(scratch_folder().name, f"head.{kind}")

    def measure(clock: Clock) -> list[float]:
        head = new_head()
        return timed(clock, 3, lambda run: headwright.export(head, path, lod=lod, force=True))

    return measure


def per_head(count: int, formats: str) -> Callable[[Clock], list[float]]:
    """The whole command, with its start, over the number of heads."""

    def measure(clock: Clock) -> list[float]:
        return [_whole_command("batch", "--count", count, "--seed", 5000, "--format", formats) / count]

    return measure


def per_frame(subjects: int, views: int, *options: str) -> Callable[[Clock], list[float]]:
    line = "dataset", "--count", subjects, "--seed", 5000, "--expressions", 1, "--views", views, *options
    return lambda clock: [_whole_command(*line) / subjects / views]


def from_video(clock: Clock) -> list[float]:
    if not given_clips:
        from headwright.training.evaluation.action_units import acted, write_clip

        given_clips.append(Path(scratch_folder().name, "clip.mp4"))
        write_clip(given_clips[0], headwright.Recipe(**PERSON), acted(0, 40))
    return [_whole_command("from-video", given_clips[0])]


def _whole_command(*arguments: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*COMMAND, *map(str, arguments), "-o", folder], check=True, capture_output=True)
        return time.perf_counter() - start


CASES = (
    Case("Export: glb", exports("glb", "medium"), 2000),
    *(Case(f"Export: glb, {lod}", exports("glb", lod)) for lod in ("low", "high")),
    *(Case(f"Export: {kind}", exports(kind, "medium")) for kind in ("fbx", "usdz", "obj", "target")),
    *(
        Case(f"Batch of 10, each head: {kind}", per_head(10, kind))
        for kind in ("none", "blend", "glb", "fbx", "usdz", "obj")
    ),
    Case("Batch of 100, each head: none", per_head(100, "none")),
    Case("Batch of 1,000, each head: none", per_head(1000, "none"), 500),
    Case("Dataset, each frame: fast", per_frame(2, 120), 500),
    Case("Dataset, each frame: full", per_frame(2, 4, "--quality", "full")),
    Case("CLI, cold, from-video", from_video),
)
