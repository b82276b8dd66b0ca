"""Synthetic people, each photographed four times, with the truth and what the landmark networks made of it."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from ...inference.asset import Floats
from ...inference.photo.fit_model import on_landmarks
from ...inference.photo.fit_solver import Pose
from ...inference.photo.geometry import Array
from ...inference.photo.landmarks import find_landmarks, region_around
from ...inference.photo.sighting import steady_landmarks
from ...inference.photo.types import Texture
from ..photos import Photo, portraits
from ..sources import cached
from .synthetic import photograph, random_expression, random_person, random_pose
from .textures import texture_of

_NATURAL = ("stylegan", "sd3")  # the sources whose light and skin are most like a camera's


@dataclass(frozen=True)
class Shot:
    jpeg: bytes
    pose: Pose
    expression: Array
    truth: Floats  # (468, 3) the landmarks on the head, in metres
    found: Floats  # (468, 3) in the picture


@dataclass(frozen=True)
class Sitting:
    labels: tuple[float, float, dict[str, float]]  # age, gender and ancestry
    identity: Array
    shots: list[Shot]  # frontal, smiling, turned, and three-quarter


def sittings(data: Path, numbers: range) -> list[Sitting]:
    """Each is kept for the next run. Two in a row wear the same portrait's skin."""
    skins = [photo for photo in portraits(data) if photo.source.startswith(_NATURAL)]
    order, folder, made = np.random.default_rng(0).permutation(len(skins)), cached("sittings"), []
    folder.mkdir(exist_ok=True)
    for number in tqdm(numbers, "Sittings", disable=None):
        kept, portrait = folder / f"{number}.pickle", skins[order[number // 2 % len(skins)]]
        if not kept.exists() and (texture := texture_of(portrait.path)):
            kept.write_bytes(pickle.dumps(sitting(portrait, texture, np.random.default_rng(number))))
        if kept.exists():
            made.append(pickle.loads(kept.read_bytes()))
    return made


def sitting(portrait: Photo, texture: Texture, rng: np.random.Generator) -> Sitting:
    person, shots = random_person(portrait, texture, rng), []
    turns = rng.choice([-1, 1], 2) * rng.uniform((15, 38), (38, 55))
    for number, yaw in enumerate((rng.normal(0, 4), rng.normal(0, 12), *turns)):
        pose, expression = random_pose(yaw, rng), random_expression(number == 1, rng)
        picture, cage = photograph(person, expression, pose, rng)
        truth = on_landmarks(cage)
        found = steady_landmarks(picture, find_landmarks(picture, region_around(pose.project(truth)))[0])[0]
        shots.append(Shot(cv2.imencode(".jpg", picture[..., ::-1])[1].tobytes(), pose, expression, truth, found))
    recipe = person.recipe
    return Sitting((recipe.age, recipe.gender, dict(recipe.ancestry)), person.identity, shots)
