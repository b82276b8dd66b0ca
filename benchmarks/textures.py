"""Edits of any texture."""

import functools
import subprocess
import time
from pathlib import Path

import bpy
import cv2
import numpy as np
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
from headwright.inference.texture.image_file import read_image
from headwright.inference.texture_edits import TEXTURE_EDITS
from headwright.scene.map_records import nodes_reading

given_textures: list[Path] = []


@functools.cache
def texture_file(size: int) -> Path:
    """A generated skin, turned on its side so that its layout is not one that is known."""
    if given_textures:
        pixels = cv2.imread(str(given_textures[0]))
    else:
        pixels = np.rot90(headwright.generate(headwright.Recipe(**PERSON), 2048).albedo[..., ::-1])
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
        line = [*COMMAND, "edit-texture", "--set", "age=+20", *map(str, files)]
        return timed(time.perf_counter, 2, lambda run: subprocess.run(line, check=True, capture_output=True))

    kind = f"Texture edit, {size // 1024}K"
    return [
        Case(f"{kind}: project_texture", projected, 2000),
        Case(f"{kind}: edited", edited),
        Case(f"{kind}: Edit Texture, through the mesh, with packing", button),
        Case(f"{kind}: tick (each slider in turn)", ticked, 40),
        Case(f"{kind}: CLI, cold", command),
    ]


CASES = (*texture_cases(1024), *texture_cases(4096))
