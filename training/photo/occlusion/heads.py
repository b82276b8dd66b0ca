"""Our own heads, turned and roughly lit: the only pictures whose silhouette is known exactly."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import trange

from ....inference.asset import Bytes, Floats
from ....inference.photo import raster
from ....inference.photo.occlusion import head_region, in_crop
from ....inference.recipe import Recipe
from ....inference.shape import skin_vertices
from ....inference.skin import draft_albedo
from ... import mesh
from ...head import sketch, topology
from ...landmarks.measure import landmarks_of
from .frames import STORED, Frame

_SIZE, _SPAN, _DISTANCE = 400, 0.34, 0.9  # pixels; metres across; metres to the camera
_VIEWS = 3


def own_heads(people: int, first_seed: int = 1000) -> list[Frame]:
    frames = []
    for seed in trange(first_seed, first_seed + people, desc="Heads", disable=None):
        rng = np.random.default_rng(seed)
        recipe = Recipe(seed=seed, skin_tone=rng.uniform(1, 10))
        vertices, albedo = skin_vertices(recipe), draft_albedo(recipe, "cpu")
        for view in range(_VIEWS):
            picture, shown = turned(vertices, albedo, rng.choice([-1, 1]) * rng.uniform(20 * view, 20 + 20 * view), rng)
            landmarks = landmarks_of(picture)
            if np.isfinite(landmarks).all():
                region = head_region(landmarks)
                label = (region.crop(np.uint8(shown) * 255, STORED) > 127).astype(np.uint8)
                points = in_crop(landmarks, region, STORED)
                frames.append(Frame(f"own/{seed}#{view}", region.crop(_bled(picture, shown), STORED), points, label))
    return frames


def turned(vertices: Floats, albedo: Bytes, yaw: float, rng: np.random.Generator) -> tuple[Bytes, np.ndarray]:
    """An RGB picture on grey at `yaw` degrees, and where in it the head is."""
    subdivide, triangles, corner_uv, in_eye = sketch.fine_surface()
    head = topology.cut_head()
    rim = head.loop(topology.LEFT_LID_RIM)
    pupils = [(lid.min(0) + lid.max(0)) / 2 for lid in (vertices[rim], vertices[head.mirror[rim]])]
    fine = subdivide @ vertices
    turn = Rotation.from_euler("zx", [yaw, rng.normal(0, 8)], degrees=True).as_matrix()
    seen = (np.vstack([fine, pupils]) - np.mean(pupils, axis=0) + [0, -0.05, 0.02]) @ turn.T
    flat = seen[:, [0, 2]] * [1, -1] * (_DISTANCE / (_DISTANCE + seen[:, 1:2])) * _SIZE / _SPAN + _SIZE / 2
    nearest, weights = raster.rasterise(np.c_[flat, seen[:, 1]], triangles, _SIZE)

    uv = np.einsum("yxk,yxkc->yxc", weights, corner_uv[nearest])
    texels = (np.stack([uv[..., 0], 1 - uv[..., 1]], -1) * len(albedo) - 0.5).astype(np.float32)
    colour = (cv2.remap(albedo, texels[..., 0], texels[..., 1], cv2.INTER_LINEAR) / 255) ** 2.2
    from_pupil = np.min([np.hypot(*(np.mgrid[:_SIZE, :_SIZE] - at[::-1, None, None])) for at in flat[-2:]], axis=0)
    eye = np.where(from_pupil[..., None] < 0.006 * _SIZE / _SPAN, [0.04, 0.02, 0.01], [0.45, 0.4, 0.37])
    normals = raster.interpolate(mesh.vertex_normals(seen[:-2], triangles), triangles, nearest, weights)
    light = np.array([rng.normal(0, 0.8), -1, rng.uniform(0.1, 1)])
    light /= np.linalg.norm(light)
    halfway = (light - [0, 1, 0]) / np.linalg.norm(light - [0, 1, 0])
    shade = rng.uniform(0.08, 0.45) + 0.15 * (-normals[..., 1]).clip(0) + 0.75 * (normals @ light).clip(0)
    gloss = rng.uniform(0.02, 0.15) * (normals @ halfway).clip(0) ** 24
    picture = np.where(in_eye[nearest, None], eye, colour * shade[..., None] + gloss[..., None])
    picture[nearest < 0] = 0.25
    return np.asarray(cv2.GaussianBlur(picture.clip(0, 1) ** (1 / 2.2), (0, 0), 0.5) * 255, np.uint8), nearest >= 0


def _bled(picture: Bytes, shown: np.ndarray) -> Bytes:
    """The head's colours carried past its edge, so that a new background leaves no grey rim to find it by."""
    core = cv2.erode(np.float32(shown), np.ones((3, 3)))[..., None]
    spread = cv2.GaussianBlur(np.dstack([picture * core, core]), (0, 0), 1.5)
    return np.where(core > 0, picture, spread[..., :3] / (spread[..., 3:] + 1e-6)).astype(np.uint8)
