"""Drafts of many codes and seeds, as `log_face` sees them."""

import dataclasses
import functools
from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from ....inference.asset import Floats
from ....inference.controls import ANCESTRIES
from ....inference.photo.inversion import log_face
from ....inference.recipe import CODE_SIZES, Recipe
from ....inference.skin import DRAFT_SIZE, draft_albedo
from ....inference.skin.albedo import bare_skin, finished, with_hair
from ....inference.skin.face import lay_out
from ....inference.skin.layers import Layers, build_layers
from ....inference.skin.network import face_canvas
from ...sources import cached

_CHUNK = 256


def code_sample(number: int) -> Recipe:
    """Anyone, with a code at most as far from the mean as a drawn one."""
    recipe = Recipe(seed=number)
    return recipe.replace(skin_code=np.array(recipe.skin_code) * (0.4, 0.7, 1.0, 1.0)[number % 4])


def code_effect(number: int) -> Floats:
    """The plain head with this sample's generated face: all other layers stay the same."""
    layers = _plain_layers()
    face = lay_out(face_canvas(code_sample(number), "cpu", draft=True), layers.size, layers.broad_size)
    skin = bare_skin(_plain(), dataclasses.replace(layers, face=face))
    return log_face(finished(with_hair(skin, _plain(), layers)))


def seed_effect(skin_seed: int) -> Floats:
    """The plain head with this seed's brows, lips, lids and flush."""
    plain = _plain()
    return log_face(draft_albedo(plain.replace(skin_seed=skin_seed, skin_code=plain.skin_code), "cpu"))


def gathered(effect: Callable[[int], Floats], count: int) -> Floats:
    """(count, SIZE * SIZE * 3) the effects of the numbers from 0. They are kept, so a run can go on."""
    folder = cached("inversion")
    folder.mkdir(exist_ok=True)
    chunks = []
    for start in tqdm(range(0, count, _CHUNK), effect.__name__, disable=None):
        file = folder / f"{effect.__name__}_{start}.npy"
        if not file.exists():
            np.save(file, np.array([effect(number).ravel() for number in range(start, start + _CHUNK)], np.float16))
        chunks.append(np.load(file))
    return np.concatenate(chunks, dtype=np.float32)[:count]


@functools.cache
def _plain() -> Recipe:
    colouring = {"skin_tone": 4, "undertone": 0, "hair_color": 0.6, "hair_redness": 0.2}
    bare = dict.fromkeys(("freckles", "moles", "facial_hair", "graying"), 0)
    code = [0] * CODE_SIZES["skin_code"]
    return Recipe(age=33, gender=0.5, ancestry=",".join(ANCESTRIES), skin_code=code, **colouring, **bare)


@functools.cache
def _plain_layers() -> Layers:
    return build_layers(_plain(), DRAFT_SIZE, "cpu", draft=True)
