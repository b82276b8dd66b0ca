"""What every case uses: the clock, a head and a slider."""

import functools
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

import headwright
from headwright.inference.controls import CONTROLS, FEATURES

Clock = Callable[[], float]
PERSON = {"seed": 7, "age": 40, "gender": "male", "ancestry": "latin_american"}
COMMAND = (sys.executable, "-P", "-c", "from headwright.cli.main import run; run()")
FEATURE_NAMES = [control.name for control in FEATURES]


@dataclass(frozen=True)
class Case:
    name: str
    measure: Callable[[Clock], list[float]]  # seconds for each run
    median_ms: float = math.inf
    worst_ms: float = math.inf


def timed(clock: Clock, runs: int, action: Callable[[int], Any], before: Callable[[int], Any] = int) -> list[float]:
    """Each run includes the dependency graph's update. One more goes first, to warm up, and is not counted."""
    seconds = []
    for run in range(runs + 1):
        before(run)
        start = clock()
        action(run)
        bpy.context.view_layer.update()
        seconds.append(clock() - start)
    return seconds[1:]


def new_head(recipe: headwright.Recipe | None = None) -> bpy.types.Object:
    """In an empty file, with hair, beard, shape keys and rig."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    head = bpy.context.view_layer.objects.active = headwright.add_head(recipe or headwright.Recipe(**PERSON))
    return head


@functools.cache
def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def drag(head: bpy.types.Object, name: str, run: int) -> None:
    """What a slider does: it writes through RNA. No value comes twice, so no cache can answer."""
    control = CONTROLS[name]
    value = control.low + (control.high - control.low) * ((run + 1) * 0.618034 % 1)
    bpy.types.bpy_struct.__setattr__(head.headwright, name, value)


def ticks(runs: int, *names: str, on: Callable[[], bpy.types.Object] = new_head) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = on()
        return timed(clock, runs, lambda run: drag(head, names[run % len(names)], run))

    return measure


def on_a_head(action: Callable[[bpy.types.Object, int], Any]) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = new_head()
        return timed(clock, 7, lambda run: action(head, run + 100))

    return measure


def command_line(*options: object, command: str = "generate", runs: int = 3) -> Callable[[Clock], list[float]]:
    def call(run: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            seed = ["--seed", run] * (command != "from-video")
            subprocess.run(
                [*COMMAND, command, *map(str, [*seed, *options, "-o", folder])], check=True, capture_output=True
            )

    return lambda clock: timed(time.perf_counter, runs, call)
