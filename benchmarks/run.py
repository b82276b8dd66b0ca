"""Times Headwright through its properties, operators, API and command line.

    python benchmarks/run.py [--only tick] [--cpu-time]

Run it on a quiet machine, with bpy and Headwright installed. It exits with 1 when a budget is missed.
"""

import argparse
import math
import os
import platform
import statistics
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
from headwright.inference.sessions import device_in_use
from headwright.scene import timer

Clock = Callable[[], float]
_PERSON = {"seed": 7, "age": 40, "gender": "male", "ancestry": "latin_american"}
_ENABLE = """
import time, bpy
start = time.perf_counter()
import headwright
headwright.register()
print("seconds", time.perf_counter() - start)
"""
_FIRST_HEAD = """
import time, bpy, headwright
headwright.register()
start = time.perf_counter()
bpy.ops.headwright.add_head()
print("seconds", time.perf_counter() - start)
"""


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


def new_head() -> bpy.types.Object:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    head = bpy.context.view_layer.objects.active = headwright.add_head(headwright.Recipe(**_PERSON))
    return head


def drag(head: bpy.types.Object, name: str, run: int) -> None:
    """What a slider does: it writes through RNA. No value comes twice, so no cache can answer."""
    control = CONTROLS[name]
    value = control.low + (control.high - control.low) * ((run + 1) * 0.618034 % 1)
    bpy.types.bpy_struct.__setattr__(head.headwright, name, value)


def ticks(runs: int, *names: str) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = new_head()
        return timed(clock, runs, lambda run: drag(head, names[run % len(names)], run))

    return measure


def full_maps_after_a_drag(clock: Clock) -> list[float]:
    head = new_head()
    return timed(clock, 7, lambda run: timer.finish_heads(), before=lambda run: drag(head, "age", run))


def on_a_head(action: Callable[[bpy.types.Object, int], Any]) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = new_head()
        return timed(clock, 7, lambda run: action(head, run + 100))

    return measure


def in_new_processes(code: str) -> Callable[[Clock], list[float]]:
    def seconds() -> float:
        output = subprocess.run([sys.executable, "-P", "-c", code], check=True, capture_output=True, text=True).stdout
        return float(output.partition("seconds")[2].split()[0])

    return lambda clock: [seconds() for _ in range(5)]


def command_line(*options: str) -> Callable[[Clock], list[float]]:
    def generate(run: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-P", "-c", "from headwright.cli.main import run; run()", "generate"]
            subprocess.run([*command, "--seed", str(run), *options, "-o", folder], check=True, capture_output=True)

    return lambda clock: timed(time.perf_counter, 3, generate)


CASES = (
    Case("Shape tick (each feature slider in turn)", ticks(600, *(control.name for control in FEATURES)), 2.5, 16),
    Case("Skin draft tick (Tone)", ticks(40, "skin_tone"), 40),
    Case("Skin draft tick (Facial Hair)", ticks(40, "facial_hair"), 40),
    Case("Age tick (shape, parts and skin draft)", ticks(40, "age")),
    Case("Full maps after a drag", full_maps_after_a_drag),
    Case("Add Head, warm", on_a_head(lambda head, seed: bpy.ops.headwright.add_head(seed=seed)), 500),
    Case("Add Head, first of a session", in_new_processes(_FIRST_HEAD)),
    Case("Randomize", on_a_head(lambda head, seed: bpy.ops.headwright.randomize())),
    Case("Enabling the add-on", in_new_processes(_ENABLE), 100),
    Case("API: generate", on_a_head(lambda head, seed: headwright.generate(headwright.Recipe(seed=seed)))),
    Case("API: add_head", on_a_head(lambda head, seed: headwright.add_head(headwright.Recipe(seed=seed))), 500),
    Case("API: head.headwright.age = ...", on_a_head(lambda head, seed: head.headwright.set(age=seed - 50))),
    Case("CLI, cold: maps only", command_line("--format", "none")),
    Case("CLI, cold: maps and .blend", command_line()),
    Case("CLI, cold: with --render", command_line("--render")),
)


def main() -> int:
    parser = argparse.ArgumentParser(description="Times Headwright against its budgets.")
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    parser.add_argument("--cpu-time", action="store_true", help="CPU time of all threads, for a busy machine")
    options = parser.parse_args()
    rows, missed = [], False
    for case in CASES:
        if options.only.lower() in case.name.lower():
            times = [1000 * s for s in case.measure(time.process_time if options.cpu_time else time.perf_counter)]
            median, worst = statistics.median(times), max(times)
            over = median > case.median_ms or worst > case.worst_ms
            budget = ", worst ".join(f"{ms:g}" for ms in (case.median_ms, case.worst_ms) if ms < math.inf)
            rows.append(f"| {case.name} | {median:.1f} | {worst:.1f} | {budget}{' (missed)' * over} |")
            missed |= over
    print(f"{platform.machine()}, {os.cpu_count()} cores, Blender {bpy.app.version_string}, device {device_in_use()}\n")
    print("| Case | Median, ms | Worst, ms | Budget, ms |", "|---|---|---|---|", *rows, sep="\n")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
