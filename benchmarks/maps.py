"""Maps at their final sizes."""

from collections.abc import Callable

import bpy
from photos import photo_recipe
from timing import (
    PERSON,
    Case,
    Clock,
    command_line,
    drag,
    new_head,
    scratch_folder,
    timed,
)

import headwright
from headwright.inference.pipeline import geometry
from headwright.inference.skin import skin_albedo
from headwright.scene import timer


def large_maps(size: int, from_photo: bool = False) -> Callable[[Clock], list[float]]:
    """Another person each time. Every other one is old and bearded, which costs most."""

    def measure(clock: Clock) -> list[float]:
        person = photo_recipe() if from_photo else headwright.Recipe(**PERSON)
        recipes = [person.replace(age=(25, 75)[run % 2] + run, facial_hair=run % 2) for run in range(5)]
        recipes = [one if from_photo else one.replace(seed=200 + run) for run, one in enumerate(recipes)]
        return timed(clock, 4, lambda run: headwright.generate(recipes[run], size))

    return measure


def writing_4k_maps(clock: Clock) -> list[float]:
    asset = headwright.generate(headwright.Recipe(**PERSON | {"age": 75, "facial_hair": 1}), 4096)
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


def shape_and_albedo(clock: Clock) -> list[float]:
    recipes = [headwright.Recipe(seed=300 + run) for run in range(13)]
    return timed(clock, 12, lambda run: (geometry(recipes[run]), skin_albedo(recipes[run])))


CASES = (
    Case("Shape and 1K albedo", shape_and_albedo, 40),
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
)
