"""Times Headwright through its properties, operators, API and command line.

    python benchmarks/run.py [--only tick] [--cpu-time] [--photo FILE...]

Run it on a quiet machine, with bpy and Headwright installed. It exits with 1 when a budget is missed.
"""

import argparse
import functools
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
from pathlib import Path
from typing import Any

import bpy
import cv2
import numpy as np

import headwright
from headwright.inference.asset import RESOLUTIONS
from headwright.inference.controls import CONTROLS, EDITS, FEATURES
from headwright.inference.photo.reading import read_photo
from headwright.inference.sessions import device_in_use
from headwright.inference.texture.image_file import read_image
from headwright.inference.texture_edits import TEXTURE_EDITS
from headwright.scene import timer
from headwright.scene.map_records import nodes_reading

Clock = Callable[[], float]
_PERSON = {"seed": 7, "age": 40, "gender": "male", "ancestry": "latin_american"}
_COMMAND = (sys.executable, "-P", "-c", "from headwright.cli.main import run; run()")
_YAWS = (0, 30, -30)
_given_photos: list[Path] = []
_given_textures: list[Path] = []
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
_PEAK = """
import resource, sys, headwright
for age in 73, 74, 75:
    headwright.generate(headwright.load_recipe(sys.argv[2]).replace(age=age, facial_hair=1), int(sys.argv[1]))
status = open("/proc/self/status").read() if sys.platform == "linux" else ""  # there, ru_maxrss is inherited
print(1024 * int(status.partition("VmHWM:")[2].split()[0]) if status else resource.getrusage(0).ru_maxrss)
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


def new_head(from_photo: bool = False) -> bpy.types.Object:
    recipe = photo_recipe() if from_photo else headwright.Recipe(**_PERSON)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    head = bpy.context.view_layer.objects.active = headwright.add_head(recipe)
    return head


@functools.cache
def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@functools.cache
def picture(view: int) -> np.ndarray:
    if _given_photos:
        return read_photo(_given_photos[view % len(_given_photos)]).pixels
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


def drag(head: bpy.types.Object, name: str, run: int) -> None:
    """What a slider does: it writes through RNA. No value comes twice, so no cache can answer."""
    control = CONTROLS[name]
    value = control.low + (control.high - control.low) * ((run + 1) * 0.618034 % 1)
    bpy.types.bpy_struct.__setattr__(head.headwright, name, value)


def ticks(runs: int, *names: str, from_photo: bool = False) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = new_head(from_photo)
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
            command = [*_COMMAND, "generate", "--seed", str(run), *options, "-o", folder]
            subprocess.run(command, check=True, capture_output=True)

    return lambda clock: timed(time.perf_counter, 3, generate)


def adding_a_photo_head(clock: Clock) -> list[float]:
    """Another anchor each time, as another person's recipe would have."""
    recipe = new_head(from_photo=True).headwright.recipe
    return timed(clock, 7, lambda run: headwright.add_head(recipe.corrected(age=30 + run)))


def large_maps(size: int, from_photo: bool = False) -> Callable[[Clock], list[float]]:
    """Another person each time. Every other one is old and bearded, which costs most."""

    def measure(clock: Clock) -> list[float]:
        person = new_head(from_photo).headwright.recipe
        recipes = [person.replace(age=(25, 75)[run % 2] + run, facial_hair=run % 2) for run in range(5)]
        recipes = [one if from_photo else one.replace(seed=200 + run) for run, one in enumerate(recipes)]
        return timed(clock, 4, lambda run: headwright.generate(recipes[run], size))

    return measure


def writing_4k_maps(clock: Clock) -> list[float]:
    asset = headwright.generate(headwright.Recipe(**_PERSON | {"age": 75, "facial_hair": 1}), 4096)
    return timed(clock, 4, lambda run: headwright.save_maps(asset, scratch_folder().name, force=True))


def finalising(size: int) -> Callable[[Clock], list[float]]:
    def measure(clock: Clock) -> list[float]:
        head = new_head()

        def edit(run: int) -> None:
            drag(head, "age", run)
            timer.finish_heads()

        return timed(clock, 4, lambda run: bpy.ops.headwright.finalise(resolution=str(size)), before=edit)

    return measure


def first_tick_after_finalise(clock: Clock) -> list[float]:
    head = new_head()
    return timed(clock, 3, lambda run: drag(head, "age", run), lambda run: bpy.ops.headwright.finalise())


def held_ticks(*regions: str) -> Callable[[Clock], list[float]]:
    """Of Redness, which the first region holds. Each further region holds another edit."""

    def measure(clock: Clock) -> list[float]:
        head = new_head()
        for name, region in zip(("redness", "wrinkles", "freckles", "lip_color"), regions, strict=False):
            head.headwright.set(**{name: 0.7, f"{name}_region": region})
        return timed(clock, 40, lambda run: drag(head, "redness", run))

    return measure


@functools.cache
def texture_file(size: int) -> Path:
    """A generated skin, turned on its side so that its layout is not one that is known."""
    if _given_textures:
        pixels = cv2.imread(str(_given_textures[0]))
    else:
        pixels = np.rot90(headwright.generate(headwright.Recipe(**_PERSON), 2048).albedo[..., ::-1])
    path = Path(scratch_folder().name, f"texture-{size}.png")
    cv2.imwrite(str(path), cv2.resize(pixels, (size, size), interpolation=cv2.INTER_CUBIC))
    return path


def textured_head(size: int) -> bpy.types.Material:
    """The active material, whose base color is `texture_file`. The mesh fits a generated one."""
    path, head = texture_file(size), new_head()
    nodes_reading(head, "albedo")[0].image = bpy.data.images.load(str(path))
    places = np.empty((len(head.data.loops), 2), np.float32)
    head.data.uv_layers[0].uv.foreach_get("vector", places.ravel())
    head.data.uv_layers[0].uv.foreach_set("vector", np.c_[1 - places[:, 1], places[:, 0]].ravel())
    return head.active_material


def texture_cases(size: int) -> list[Case]:
    def projected(clock: Clock) -> list[float]:
        pixels = read_image(texture_file(size))
        return timed(clock, 4, lambda run: headwright.project_texture(np.roll(pixels, run, 0)))

    def edited(clock: Clock) -> list[float]:
        texture = headwright.project_texture(texture_file(size))
        return timed(clock, 3, lambda run: texture.edited(age=10 + run))

    def button(clock: Clock) -> list[float]:
        return timed(clock, 3, lambda run: bpy.ops.headwright.edit_texture(), lambda run: textured_head(size))

    def ticked(clock: Clock) -> list[float]:
        edit, names = textured_head(size).headwright, list(TEXTURE_EDITS)
        bpy.ops.headwright.edit_texture()
        return timed(clock, 60, lambda run: bpy.types.bpy_struct.__setattr__(edit, names[run % 10], run * 0.618 % 1))

    def command(clock: Clock) -> list[float]:
        files = [texture_file(size), "--force", "-o", Path(scratch_folder().name, "edited.png")]
        line = [*_COMMAND, "edit-texture", "--set", "age=+20", *map(str, files)]
        return timed(time.perf_counter, 2, lambda run: subprocess.run(line, check=True, capture_output=True))

    kind = f"Texture edit, {size // 1024}K"
    return [
        Case(f"{kind}: project_texture", projected, 2000),
        Case(f"{kind}: edited", edited),
        Case(f"{kind}: Edit Texture, through the mesh, with packing", button),
        Case(f"{kind}: tick (each slider in turn)", ticked, 40),
        Case(f"{kind}: CLI, cold", command),
    ]


def peak_megabytes(recipe: headwright.Recipe, size: int) -> float:
    """Of a new process that makes three sets of maps. Windows has no `resource`."""
    file = Path(scratch_folder().name, "peak.json")
    headwright.save_recipe(recipe, file)
    output = subprocess.run([sys.executable, "-P", "-c", _PEAK, str(size), file], capture_output=True, text=True).stdout
    return float(output or "nan") / 1e6


def by_api(paths: list[Path]) -> None:
    headwright.generate(headwright.from_photo(paths))


def by_button(paths: list[Path]) -> None:
    bpy.ops.headwright.from_photo(directory=str(paths[0].parent), files=[{"name": path.name} for path in paths])


def by_command(paths: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*_COMMAND, "from-photo", *paths, "-o", folder], check=True, capture_output=True)


def photo_case(name: str, make: Callable[[list[Path]], None], count: int, megapixels: int, ms: float) -> Case:
    def measure(clock: Clock) -> list[float]:
        runs = [[photo_file(view, megapixels, run) for view in range(count)] for run in range(4)]
        new_head()
        return timed(time.perf_counter if make is by_command else clock, len(runs) - 1, lambda run: make(runs[run]))

    return Case(f"{name}: {count} photo{'s' * (count > 1)} of {megapixels} MP", measure, ms)


_FEATURES = [control.name for control in FEATURES]
_WAYS = {"API, from_photo and generate": by_api, "From Photo": by_button, "CLI, cold, from-photo": by_command}
CASES = (
    Case("Shape tick (each feature slider in turn)", ticks(600, *_FEATURES), 2.5, 16),
    Case("Skin draft tick (Tone)", ticks(40, "skin_tone"), 40),
    Case("Skin draft tick (Facial Hair)", ticks(40, "facial_hair"), 40),
    Case("Age tick (shape, parts and skin draft)", ticks(40, "age")),
    Case("Skin edit tick (each slider in turn)", ticks(80, *(edit.name for edit in EDITS)), 40),
    Case("Skin edit tick, held to a region", held_ticks("nose"), 40),
    Case("Skin edit tick, with three others held to regions", held_ticks("all", "forehead", "cheeks", "mouth"), 40),
    Case("Skin edit tick, photo head", ticks(80, *(edit.name for edit in EDITS), from_photo=True), 40),
    Case("Show Variations", on_a_head(lambda head, seed: bpy.ops.headwright.variations())),
    *texture_cases(1024),
    *texture_cases(4096),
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
    Case("1K maps: generate", large_maps(1024)),
    Case("2K maps: generate", large_maps(2048)),
    Case("4K maps: generate", large_maps(4096), worst_ms=6000),
    Case("4K maps: generate, photo head", large_maps(4096, from_photo=True), worst_ms=6000),
    Case("4K maps: save_maps", writing_4k_maps, worst_ms=2000),
    Case("2K maps: Finalise", finalising(2048)),
    Case("4K maps: Finalise", finalising(4096)),
    Case("4K maps: first skin tick after Finalise", first_tick_after_finalise),
    Case("4K maps: CLI, cold, maps only", command_line("--resolution", "4096", "--format", "none")),
    Case("4K maps: CLI, cold, maps and .blend", command_line("--resolution", "4096")),
    Case("Photo head: shape tick", ticks(600, *_FEATURES, from_photo=True), 2.5, 16),
    Case("Photo head: skin draft tick (Tone)", ticks(40, "skin_tone", from_photo=True), 40),
    Case("Photo head: skin draft tick (Photo Detail)", ticks(40, "photo_detail", from_photo=True), 40),
    Case("Photo head: age tick", ticks(40, "age", from_photo=True)),
    Case("Photo head: add_head", adding_a_photo_head),
    *(
        photo_case(name, make, count, size, 5000 if (count, size) == (1, 1) and make is not by_command else math.inf)
        for name, make in _WAYS.items()
        for count, size in ((1, 1), (1, 48), (3, 1), (3, 48))
    ),
)


def main() -> int:
    parser = argparse.ArgumentParser(description="Times Headwright against its budgets.")
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    parser.add_argument("--cpu-time", action="store_true", help="CPU time of all threads, for a busy machine")
    parser.add_argument("--photo", nargs="+", type=Path, default=[], help="up to three photos, in place of renders")
    parser.add_argument("--texture", nargs=1, type=Path, default=[], help="an albedo, in place of a generated one")
    options = parser.parse_args()
    _given_textures.extend(options.texture)
    _given_photos.extend(options.photo)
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
    if options.only.lower() in "4k maps":
        for name, recipe in ("generated head", headwright.Recipe(**_PERSON)), ("photo head", photo_recipe()):
            peaks = {size: peak_megabytes(recipe, size) for size in RESOLUTIONS}
            print(f"\nPeak MB, {name}:", ", ".join(f"{peak:.0f} at {size}" for size, peak in peaks.items()))
            missed |= peaks[4096] > 1500
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
