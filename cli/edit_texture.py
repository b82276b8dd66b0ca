"""`headwright edit-texture`."""

import argparse
from collections.abc import Generator
from pathlib import Path

import numpy as np

from ..inference.errors import HeadwrightError
from ..inference.steps import Progress, completed
from ..inference.texture.editing import EditableTexture, mask_shares
from ..inference.texture.image_file import LOSSY, checked_texture, read_image
from ..inference.texture.projection import projecting
from ..inference.texture.saving import check_output, saving
from ..inference.texture.through_mesh import Mesh
from .generate import named_once, say_written
from .process import quiet, say


def edit_texture(arguments: argparse.Namespace) -> None:
    source, output = arguments.albedo, arguments.output
    pixels, mask = checked_texture(read_image(source), source.name), mask_shares(arguments.mask)
    originals = [path for path in (source, arguments.mask) if path]
    check_output(output, pixels, arguments.steps, originals, arguments.force)
    mesh, corrections = arguments.mesh and _mesh_in(arguments.mesh), named_once(arguments.corrections)
    projection = completed(projecting(pixels, source.name, mesh, arguments.face, corrections, arguments.device))
    texture = EditableTexture(pixels, projection, arguments.device)

    def edited(share: float) -> Generator[Progress, None, np.ndarray]:
        return texture.editing({name: share * value for name, value in arguments.edits.items()}, arguments.region, mask)

    names = [path.name for path in completed(saving(output, pixels, edited, arguments.steps, source))]
    own = texture.recipe
    say(f"Found the face {texture.found}; estimated age {own.age:g}, hair_color {own.hair_color:g}")
    say_written(output.parent, names if len(names) < 4 else [f"{names[0]} to {names[-1]}"])
    if output.suffix.lower() in LOSSY and any(arguments.edits.values()):
        say("A JPEG changes every texel a little; a PNG keeps those outside the face exactly")


def _mesh_in(path: Path) -> Mesh:
    try:
        from ..scene.textured_mesh import mesh_in_file
    except ImportError as error:
        raise HeadwrightError(f"--mesh needs Blender ({error}); install the 'blender' extra") from error
    with quiet():
        return mesh_in_file(path)
