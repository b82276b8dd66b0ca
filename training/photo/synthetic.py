"""Quick photographs of heads whose shape is known, wearing the skin of portraits."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from ...inference.asset import Bytes, Floats
from ...inference.parts import fit_parts, part_topologies
from ...inference.photo.fit_model import UNITS, average_head, cage_model
from ...inference.photo.fit_solver import Pose
from ...inference.photo.geometry import Array, Index, points_on, triangulate, vertex_normals
from ...inference.photo.raster import rasterise
from ...inference.photo.surface import corner_places, outer_triangles, smoothed
from ...inference.photo.types import Texture
from ...inference.recipe import Recipe
from ...inference.skin import draft_albedo
from ...inference.skin.atlas import field
from ...inference.skin.planes import resized, step
from ...inference.template import load_template
from ..photos import Photo

SIZE = 384
_SKIN_SIZE = 768
_SPAN = 0.3  # metres across the picture
_FRONT_ON = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_SMILE = {"mouthSmile": 4.0, "cheekSquint": 3.0, "eyeSquint": 2.0}
_GRIN = {"mouthUpperUp": 2.5, "mouthLowerDown": 1.5, "jawOpen": 0.3}


@dataclass(frozen=True)
class Person:
    recipe: Recipe  # the labels
    identity: Array  # coefficients of the fit's model
    skin: Floats  # (S, S, 3) linear

    @property
    def vertices(self) -> Floats:
        average = average_head(self.recipe.age, self.recipe.gender, self.recipe.ancestry)
        return average + cage_model().identity @ self.identity.astype(np.float32)


def random_person(portrait: Photo, texture: Texture, rng: np.random.Generator) -> Person:
    """Someone with the portrait's labels and skin detail, and another shape."""
    labels = {"age": np.clip(portrait.age, 15, 80), "gender": portrait.gender, "ancestry": portrait.ancestry}
    recipe = Recipe(seed=int(rng.integers(2**30)), facial_hair=0, **labels)
    generated = cv2.resize(draft_albedo(recipe, "cpu"), (_SKIN_SIZE,) * 2).astype(np.float32) / 255
    photo = cv2.resize(texture.colour, (_SKIN_SIZE,) * 2, interpolation=cv2.INTER_AREA)
    seen = resized(texture.confidence, _SKIN_SIZE)[..., None]

    def broad(image: Floats) -> Floats:
        small = cv2.resize(image * seen, (96, 96), interpolation=cv2.INTER_AREA)
        return cv2.resize(cv2.GaussianBlur(small, (0, 0), 2.2), (_SKIN_SIZE,) * 2) + 1e-4

    skin = generated + seen * (photo * broad(generated) / broad(photo) - generated)
    hair = step(field("hairline", _SKIN_SIZE) + rng.uniform(-10, 15), -3, 3)[..., None] * (rng.random() < 0.85)
    strands = cv2.resize(rng.uniform(0.5, 1.5, (24, 256)).astype(np.float32), (_SKIN_SIZE,) * 2)[..., None]
    skin += hair * (np.array([1, 0.85, 0.7], np.float32) * rng.uniform(0.25, 0.75) ** 2 * strands - skin)
    return Person(recipe, rng.normal(size=cage_model().identity.shape[-1]), skin.clip(0, 1) ** 2.2)


def random_expression(smiling: bool, rng: np.random.Generator) -> Array:
    expression = np.zeros(cage_model().expression.shape[-1])
    if smiling:
        amount = rng.uniform(0.4, 1.1)
        for units, share in (_SMILE, amount), (_GRIN, amount * max(0, rng.uniform(-0.8, 1.2))):
            expression[[UNITS.index(unit) for unit in units]] = share * np.array(list(units.values()))
    return expression


def random_pose(yaw: float, rng: np.random.Generator) -> Pose:
    turn = Rotation.from_euler("zxy", [-yaw, rng.normal(0, 6), rng.normal(0, 3)], degrees=True).as_matrix()
    nearness = np.clip(rng.normal(0.9, 0.35), 0.2, 2)
    return Pose(_FRONT_ON @ turn, np.zeros(3), SIZE / _SPAN, nearness, np.full(2, (SIZE - 1) / 2), None)


def photograph(person: Person, expression: Array, pose: Pose, rng: np.random.Generator) -> tuple[Bytes, Floats]:
    """The RGB picture, and the cage that it shows."""
    still = fit_parts(person.vertices, person.recipe)
    cage = still.skin + cage_model().expression @ expression.astype(np.float32)
    triangles, kinds = _scene()
    points = np.concatenate([smoothed(cage), *(still.parts[name] for name in _PARTS)])
    normals = vertex_normals(points, triangles)
    camera = pose.camera((SIZE, SIZE))
    shown = np.flatnonzero(((normals @ pose.rotation[2])[triangles] < 0.3).any(1))
    nearest, weights = rasterise(camera.project(points) + np.array([0.5, 0.5, 0]), triangles[shown], SIZE)
    covered = nearest >= 0
    hit, weights = shown[nearest[covered]], weights[covered]
    place, normal = (points_on(values, triangles[hit], weights) for values in (points, normals))

    colour = np.array(
        [(0, 0, 0), (0.08, 0.02, 0.02), (0.4, 0.37, 0.35), (0.4, 0.37, 0.35), (0.5, 0.46, 0.38)], np.float32
    )[kinds[hit]]
    on_skin = kinds[hit] == 0
    texels = np.einsum("pk,pkc->pc", weights[on_skin], corner_places()[hit[on_skin]]) * _SKIN_SIZE
    colour[on_skin] = person.skin[tuple(texels.astype(int).clip(0, _SKIN_SIZE - 1).T[::-1])]
    gaze = np.array([0, -1.0, 0]) + rng.choice([0, 0.7]) * (np.array([0, 1.0, 0]) - pose.rotation[2])
    for kind, name in enumerate(_PARTS[:2], 2):
        ball, in_eye = still.parts[name], kinds[hit] == kind
        off_axis = np.linalg.norm(
            np.cross(place[in_eye] - (ball.min(0) + ball.max(0)) / 2, gaze / np.linalg.norm(gaze)), axis=1
        )
        colour[in_eye] *= np.interp(off_axis, (0.002, 0.0024, 0.0055, 0.0063), (0.01, 0.1, 0.06, 1))[:, None]

    normal = normal @ pose.rotation.T
    light = np.array([rng.normal(0, 0.35), -rng.uniform(0.2, 0.8), -1])
    light /= np.linalg.norm(light)
    halfway = (light - [0, 0, 1]) / np.linalg.norm(light - [0, 0, 1])
    key = rng.uniform(0.4, 0.8)
    shade = key * (normal @ light).clip(0) + (1.1 - key) * (0.55 - 0.45 * normal[:, 2] - 0.15 * normal[:, 1])
    picture = cv2.resize(rng.uniform(0.01, 0.8) * rng.uniform(0.6, 1.2, (4, 4, 3)), (SIZE, SIZE))
    picture[covered] = colour * shade[:, None] + 0.04 * (normal @ halfway).clip(0)[:, None] ** 30
    picture = cv2.GaussianBlur(picture.clip(0, 1) ** (1 / 2.2), (0, 0), 0.6)
    return np.asarray(cv2.convertScaleAbs(picture, alpha=255), np.uint8), cage


_PARTS = ("eye_left", "eye_right", "teeth_upper")


@functools.cache
def _scene() -> tuple[Index, Index]:
    """All triangles, and what each belongs to: outer skin, linings, then each of _PARTS."""
    every = triangulate(load_template().topology.faces.astype(np.int64))
    meshes, count = [outer_triangles(), every[~np.isin(every, outer_triangles()).all(1)]], len(load_template().mean)
    for name in _PARTS:
        faces = part_topologies()[name].faces.astype(np.int64)
        meshes.append(triangulate(faces) + count)
        count += faces.max() + 1
    return np.concatenate(meshes), np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes])
