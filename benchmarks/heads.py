"""Sliders, and adding a head."""

import functools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from timing import (
    FEATURE_NAMES,
    PERSON,
    Case,
    Clock,
    command_line,
    drag,
    new_head,
    on_a_head,
    scratch_folder,
    ticks,
    timed,
)

import headwright
from headwright.inference.controls import CONTROLS, EDITS, HAIRSTYLES
from headwright.inference.expressions.names import MIXES
from headwright.scene import timer
from headwright.scene.status import editing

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
from headwright.scene.status import editing
start = time.perf_counter()
with editing():
    headwright.add_head()
print("seconds", time.perf_counter() - start)
"""


def in_new_processes(code: str) -> Callable[[Clock], list[float]]:
    def seconds() -> float:
        output = subprocess.run([sys.executable, "-P", "-c", code], check=True, capture_output=True, text=True).stdout
        return float(output.partition("seconds")[2].split()[0])

    return lambda clock: [seconds() for _ in range(5)]


def held_ticks(*regions: str) -> Callable[[Clock], list[float]]:
    """Of Redness, which the first region holds. Each further region holds another edit."""

    def measure(clock: Clock) -> list[float]:
        head = new_head()
        for name, region in zip(("redness", "wrinkles", "freckles", "lip_color"), regions, strict=False):
            head.headwright.set(**{name: 0.7, f"{name}_region": region})
        return timed(clock, 40, lambda run: drag(head, "redness", run))

    return measure


def dressed_head() -> bpy.types.Object:
    head = new_head(headwright.Recipe(**PERSON, hair="long", glasses="round", hat="cap"))
    headwright.set_expression(head, au12=0.7)
    return head


@functools.cache
def crowd_file() -> str:
    new_head()
    for seed in range(49):
        headwright.add_head(headwright.Recipe(seed=100 + seed)).location.x = 0.3 * (seed + 1)
    path = str(Path(scratch_folder().name, "crowd.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=False)
    return path


def one_of_fifty() -> bpy.types.Object:
    bpy.ops.wm.open_mainfile(filepath=crowd_file())
    return bpy.data.objects["Head"]


def first_head_on_screen(clock: Clock) -> list[float]:
    """What the button does, in a file that has no head yet."""

    def empty(run: int) -> None:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    with editing():
        return timed(clock, 9, lambda run: headwright.add_head(headwright.Recipe(seed=400 + run)), empty)


def after_a_drag(on: Callable[[], bpy.types.Object]) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = on()
        return timed(clock, 5, lambda run: timer.finish_heads(), before=lambda run: drag(head, "age", run))

    return measure


def sweeps(name: str) -> Callable[[Clock], list[float]]:
    """As a hand drags it: once across the slider's range, in 100 ticks."""

    def measure(clock: Clock) -> list[float]:
        settings, control = new_head().headwright, CONTROLS[name]
        values = np.linspace(control.low, control.high, 101).tolist()
        return timed(clock, 100, lambda run: bpy.types.bpy_struct.__setattr__(settings, name, values[run]))

    return measure


def expression_ticks(clock: Clock) -> list[float]:
    sliders, names = new_head().headwright.expression, list(MIXES)
    return timed(clock, 80, lambda run: setattr(sliders, names[run % len(names)], (run + 1) * 0.618 % 1))


def hairstyles(clock: Clock) -> list[float]:
    """With the scalp's new maps."""
    head = new_head()
    return timed(clock, len(HAIRSTYLES) - 1, lambda run: head.headwright.set(hair=HAIRSTYLES[run]))


CASES = (
    Case("Shape tick (each feature slider in turn)", ticks(600, *FEATURE_NAMES), 2.5, 16),
    Case(
        "Shape tick, smiling, with long hair, glasses and a hat", ticks(600, *FEATURE_NAMES, on=dressed_head), 2.5, 16
    ),
    *(Case(f"Skin draft tick, dragging {name}", sweeps(name), 16) for name in ("age", "skin_tone", "facial_hair")),
    Case("Skin draft tick, each a new draft (Age and Tone in turn)", ticks(40, "age", "skin_tone"), 16),
    Case("Skin edit tick (each slider in turn)", ticks(80, *(edit.name for edit in EDITS)), 40),
    Case("Skin edit tick, held to a region", held_ticks("nose"), 40),
    Case("Skin edit tick, with three others held to regions", held_ticks("all", "forehead", "cheeks", "mouth"), 40),
    Case("Expression tick", expression_ticks),
    Case("Show Variations", on_a_head(lambda head, seed: bpy.ops.headwright.variations())),
    Case("Maps, keys and hair after an Age drag", after_a_drag(new_head)),
    Case("Another hairstyle (each in turn)", hairstyles, worst_ms=1000),
    Case("First head on screen, warm", first_head_on_screen, 130),
    Case("First head on screen, first of a session", in_new_processes(_FIRST_HEAD)),
    Case("Randomize", on_a_head(lambda head, seed: bpy.ops.headwright.randomize())),
    Case("Enabling the add-on", in_new_processes(_ENABLE), 100),
    Case("API: generate", on_a_head(lambda head, seed: headwright.generate(headwright.Recipe(seed=seed)))),
    Case("API: add_head", on_a_head(lambda head, seed: headwright.add_head(headwright.Recipe(seed=seed)))),
    Case("API: head.headwright.age = ...", on_a_head(lambda head, seed: head.headwright.set(age=seed - 50))),
    Case("CLI, cold: maps only", command_line("--format", "none")),
    Case("CLI, cold: maps and .blend", command_line(), 3000),
    Case("CLI, cold: with --render", command_line("--render", runs=1)),
)
# These come last, since the memory that they take stays with the process.
CROWDED = (
    Case("Shape tick, one of 50 heads", ticks(300, *FEATURE_NAMES, on=one_of_fifty), 2.5, 16),
    Case("Skin draft tick, each a new draft, one of 50 heads", ticks(40, "age", "skin_tone", on=one_of_fifty), 16),
    Case("Maps, keys and hair after an Age drag, one of 50 heads", after_a_drag(one_of_fifty)),
)
