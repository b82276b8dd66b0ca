"""Many heads through the product's own scene and renderer."""

import itertools
import zlib
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from tqdm import tqdm

from ...inference.asset import Bytes
from ...inference.controls import ANCESTRIES
from ...inference.recipe import Recipe
from ...inference.weights import WEIGHTS
from ...scene.head import add_head
from ...scene.render import render
from ..photos import read_rgb
from ..sources import cached

SHAVED = {"hair": "none", "strands": "off"}  # so that shape and skin are judged, and not the hairstyle


def render_all(
    recipes: Sequence[Recipe], folder: Path, size: int, samples: int, yaw: float = 0, shaved: bool = True
) -> list[Bytes]:
    """An RGB portrait of each recipe. Those already in `folder` are kept, so a run can go on after a stop."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = []
    for i, recipe in enumerate(tqdm(recipes, folder.name, disable=None)):
        path = render_file(folder, i)
        if not path.exists():
            head = add_head(recipe.replace(**SHAVED) if shaved else recipe)
            render(head, path, size=size, samples=samples, yaw=yaw)
            bpy.data.batch_remove([head, *head.children])
            bpy.data.orphans_purge(do_recursive=True)
        pictures.append(read_rgb(path))
    return pictures


def render_file(folder: Path, number: int) -> Path:
    return folder / f"{number:03}.png"


def paired_renders(pairs: int) -> tuple[list[Recipe], list[Bytes]]:
    """Clean-shaven heads of every ancestry and gender, for training to compare with photographs.

    They come in pairs with opposite shape codes, so that identity averages out. The renders are kept
    until a file in weights/ changes.
    """
    rng, recipes = np.random.default_rng(0), []
    for ancestry, gender in itertools.product(ANCESTRIES, (0, 1)):
        for age in 18 + 60 * (np.arange(pairs) + rng.random(pairs)) / pairs:
            one = Recipe(seed=int(rng.integers(2**30)), age=age, gender=gender, ancestry=ancestry, facial_hair=0)
            recipes += [one, one.replace(skin_seed=one.seed + 1, shape_code=-np.array(one.shape_code))]
    state = zlib.crc32(b"".join(file.read_bytes() for file in sorted(WEIGHTS.glob("*.npz"))))
    return recipes, render_all(recipes, cached(f"renders-{state:08x}-{pairs}"), size=288, samples=6)
