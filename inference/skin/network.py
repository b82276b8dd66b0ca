"""Runs the generator's body, which paints what is too fine or too rare for the palette."""

from typing import NamedTuple

import numpy as np

from ..asset import Floats
from ..recipe import Recipe
from ..sessions import open_session
from ..shape import label_weights
from .atlas import CANVAS_SIZE
from .palette import PALETTE_SIZE, amounts_in, face_mask, painted
from .planes import resized
from .seeds import white_noise

BODY_FILE = "skin_body.onnx"
NOISE_SIZES = (64, 128, 256, 512)


class BodyInputs(NamedTuple):
    """All that the body sees, so that other controls leave what is made from it in the caches."""

    code: tuple[float, ...]
    labels: tuple[float, ...]
    skin_seed: int


def body_inputs(recipe: Recipe) -> BodyInputs:
    labels = label_weights(recipe.shown_age, recipe.gender, recipe.ancestry)
    return BodyInputs(recipe.skin_code, tuple(labels.tolist()), recipe.skin_seed)


def check_body(device: str) -> None:
    """Raises if the network cannot be loaded."""
    open_session(BODY_FILE, device)


def noise_of(skin_seed: int) -> dict[str, Floats]:
    return {f"noise{size}": white_noise(skin_seed, f"generator {size}", 1, 2, size, size) for size in NOISE_SIZES}


def beyond_the_palette(person: BodyInputs, device: str) -> Floats:
    """(3, 512, 512) to be added to the palette's picture. The tone has no part in it, and so none in the relief."""
    feeds = {"code": np.array([person.code], np.float32), "labels": np.array([person.labels], np.float32)}
    picture = open_session(BODY_FILE, device).run(feeds | noise_of(person.skin_seed))[0][0] * face_mask(CANVAS_SIZE)
    return picture - resized(painted(amounts_in(resized(picture, PALETTE_SIZE))), CANVAS_SIZE)
