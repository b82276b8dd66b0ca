"""Batches for the normaliser: a whole map for the estimator, and a sample of patches for the pixel network."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ....inference.asset import Floats
from ....inference.photo import normalise_inputs as inputs
from ....inference.photo.normalise_inputs import GRID_SIZE, MARGINS, SIZE, Reduced
from ....inference.skin.atlas import field
from ....inference.skin.planes import blurred, resized, step
from ....inference.skin.tone import lab_to_srgb, tone_lab
from . import lights
from .clean import Albedo
from .heads import Head
from .network import PATCH
from .variety import varied

PATCHES = 128  # in an example; the second half lie opposite the first
# The shares of the pairs: clean already, studio photographs, other faces in the studio's light, and in any light.
_KINDS = {"clean": 0.08, "studio": 0.08, "as studio": 0.14, "relit": 0.7}

Example = dict[str, Floats]
Pair = tuple[Reduced, Albedo]
Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Material:
    heads: Sequence[Head]
    generated: Sequence[Albedo]
    faces: Sequence[Albedo]  # clean ones besides the studio's
    studio: Sequence[Pair]
    portraits: Sequence[Reduced]


def batch(random: Generator, material: Material, recent: deque[Pair], pairs: int, portraits: int) -> dict[str, Tensor]:
    """First the pairs, and then the portraits, whose `albedo` is unknown and holds 0.

    Making a pair costs as much as learning from it, so half are `recent` ones, mirrored and sampled anew.
    """
    fresh = [_pair(random, material) for _ in range(pairs - pairs // 2)]
    recent.extend(fresh)
    chosen = fresh + [_flipped_pair(*_any(random, recent)) for _ in range(pairs // 2)]
    examples = [_example(random, maps, albedo.tone + _tone_error(random), albedo) for maps, albedo in chosen]
    examples += [_portrait(random, _any(random, material.portraits)) for _ in range(portraits)]
    return {name: torch.from_numpy(np.stack([example[name] for example in examples])) for name in examples[0]}


def relit(random: Generator, material: Material, lit: bool = True) -> tuple[Reduced, Floats]:
    """A photograph that is made up, and its albedo."""
    real = [*material.faces, *(albedo for _, albedo in material.studio)]
    face = _any(random, real) if real and random.random() < 0.87 else None
    albedo, creases = varied(random, _any(random, material.generated), face)
    head, view = _any(random, material.heads), lights.random_view(random)
    seen = lights.seen_from(random, head, view)
    if lit:
        return lights.photographed(random, albedo, creases, head, view, seen), albedo
    return Reduced(albedo[0], albedo[1], seen, head.normals), albedo


def _pair(random: Generator, material: Material) -> Pair:
    kind = random.choice(list(_KINDS), p=list(_KINDS.values()))
    if kind in ("clean", "relit") or not material.studio:
        maps, levels = relit(random, material, lit=kind != "clean")
        return maps, Albedo(levels, maps.seen)
    # The few dark sitters are drawn about as often as the many light ones.
    sitters = [_any(random, material.studio) for _ in range(random.choice([1, 5]))]
    maps, albedo = min(sitters, key=lambda pair: pair[1].tone[1])
    if kind == "as studio":
        levels = relit(random, material, lit=False)[1]
        mean, picked = levels + inputs.smoothed(maps.mean - albedo.levels[0], maps.seen, 2.5)
        maps, albedo = replace(maps, mean=mean, picked=picked), Albedo(levels, maps.seen)
    return _exposed(random, maps), albedo


def _tone_error(random: Generator) -> np.float32:
    """The target that the product asks for is only an estimate."""
    return np.float32(random.normal(-0.02, 0.07))


def _flipped_pair(maps: Reduced, albedo: Albedo) -> Pair:
    return _flipped(maps), Albedo(albedo.levels[..., ::-1], albedo.trust[:, ::-1])


def apparent_tone(level: Floats) -> float:
    """The place on the Monk scale of skin that has this level (3,) in a photograph, were it well exposed."""
    return float(np.interp(level[1], (-1.4, -0.25), (10, 1.5)))


def _portrait(random: Generator, maps: Reduced) -> Example:
    maps = _exposed(random, _flipped(maps) if random.random() < 0.5 else maps)
    tone = np.clip(apparent_tone(inputs.skin_level(maps.mean, maps.seen)) + random.normal(), 1, 10)
    return _example(random, maps, inputs.to_levels(lab_to_srgb(tone_lab(tone, random.normal(0, 0.5)))), None)


def _flipped(maps: Reduced) -> Reduced:
    normals = maps.normals[..., ::-1] * np.array([-1, 1, 1], np.float32)[:, None, None]
    return Reduced(maps.mean[..., ::-1], maps.picked[..., ::-1], maps.seen[:, ::-1].copy(), normals)


def _exposed(random: Generator, maps: Reduced) -> Reduced:
    gain = (random.normal(-0.02, 0.05) + random.normal(0, 0.015, (3, 1, 1))).astype(np.float32)
    return replace(maps, mean=maps.mean + gain, picked=maps.picked + gain)


def _example(random: Generator, maps: Reduced, target: Floats, albedo: Albedo | None) -> Example:
    own = inputs.skin_level(maps.mean, maps.seen)
    weight = maps.seen * albedo.trust if albedo else maps.seen
    y, x = _patches(random, weight)
    picked, around = maps.picked[:, y, x], inputs.surroundings(maps)[:, y, x]
    low, high = np.array(MARGINS)[::-1].T / GRID_SIZE
    places = (np.stack([x, y], -1) + 0.375) / SIZE
    truth = albedo.levels[:, :, y, x] - albedo.tone[:, None, None] if albedo else np.zeros((2, *picked.shape))
    example = {
        "maps": inputs.estimator_input(maps, own, target),
        "pixels": inputs.pixel_input(picked.reshape(3, -1), around.reshape(3, -1), own).reshape(*x.shape, -1),
        "grid_places": 2 * (places - low) / (1 - high - low) - 1,
        "patch_places": 2 * places.mean(1) - 1,
        "weight": weight[y, x],
        "skin": inputs.plain_skin()[y, x] * weight[y, x],
        # Levels over the skin's own, (PATCHES, PATCH², 2, 3): of the block's mean, and of the texel picked from it.
        "photo": (np.stack([maps.mean[:, y, x], picked]) - own[:, None, None]).transpose(2, 3, 0, 1),
        "albedo": truth.transpose(2, 3, 0, 1),
    }
    return {name: values.astype(np.float32) for name, values in example.items()}


def _patches(random: Generator, weight: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns (PATCHES, PATCH²), more often in the middle of the face, and most often at eyes and lips."""
    eyes = blurred(step(field("lid_distance", GRID_SIZE), 12, 8), 2.0)
    interest = 1 + field("colour_trust", GRID_SIZE) + 5 * eyes + 3 * step(field("lip_distance", GRID_SIZE), 5, 0)
    odds = (resized(weight, GRID_SIZE) * interest).ravel().astype(float) + 1e-9
    cells = np.array(np.divmod(random.choice(len(odds), PATCHES // 2, p=odds / odds.sum()), GRID_SIZE))
    corners = (cells * (SIZE // GRID_SIZE) + random.integers(-2, 2, cells.shape)).clip(0, SIZE - PATCH)
    y, x = corners[..., None] + np.mgrid[:PATCH, :PATCH].reshape(2, 1, -1)
    return np.r_[y, y], np.r_[x, SIZE - 1 - x]


def _any(random: Generator, things: Sequence[Thing]) -> Thing:
    return things[random.integers(len(things))]
