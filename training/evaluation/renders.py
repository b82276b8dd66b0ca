"""Many heads through the product's own scene and renderer."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from tqdm import tqdm

from ...inference.asset import Bytes
from ...inference.recipe import Recipe
from ...scene.head import add_head
from ...scene.render import render
from ..photos import read_rgb


def render_all(recipes: Sequence[Recipe], folder: Path, size: int, samples: int, yaw: float = 0) -> list[Bytes]:
    """An RGB portrait of each recipe. Those already in `folder` are kept, so a run can go on after a stop."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = []
    for i, recipe in enumerate(tqdm(recipes, folder.name, disable=None)):
        path = folder / f"{i:03}.png"
        if not path.exists():
            head = add_head(recipe)
            render(head, path, size=size, samples=samples, yaw=yaw)
            bpy.data.batch_remove([head, *head.children])
            bpy.data.orphans_purge(do_recursive=True)
        pictures.append(read_rgb(path))
    return pictures
