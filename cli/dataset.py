"""`headwright dataset`, and `dataset` of the API. A job is one subject in one expression, from every view."""

import argparse
import functools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..inference.errors import among
from ..inference.expressions.names import action_units, key_values
from ..inference.multi_view.cameras import intrinsics, views
from ..inference.multi_view.expressions import Expressions, expressions_of
from ..inference.multi_view.landmarks import are_visible
from ..inference.png import encode_png
from ..inference.portable.looks import in_srgb
from ..inference.recipe import Recipe
from ..inference.recipe_file import to_json
from ..inference.sessions import DEVICES
from ..inference.values import to_whole
from .batch.command import given_rows, made_folder, require_blender
from .batch.rows import Row, rows_of
from .folder import RECIPE
from .process import quiet
from .runs.jobs import Job, digest_of
from .runs.running import Report, Watcher, conclude, printer, run
from .runs.scale import Scale

if TYPE_CHECKING:
    from ..scene.multi_view import Frame, Studio

_FILES = {"file_path": "images", "mask_path": "masks", "depth_file_path": "depth", "normal_file_path": "normals"}
_DEPTH_UNIT = 0.001  # metres, as nerfstudio expects


@dataclass(frozen=True)
class _Shoot:
    views: int
    size: int
    quality: str
    device: str


def dataset(
    subjects: int | Sequence[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    controls: Mapping[str, Any] | None = None,
    *,
    views: int = 120,
    expressions: int | str | os.PathLike[str] = 20,
    size: int = 256,
    quality: str = "fast",
    device: str = "auto",
    jobs: int | None = None,
    shard: str | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Watcher | None = None,
) -> Report:
    """Renders so many subjects, or those of these recipe files, in other processes. The open file is not touched."""
    listed = [subjects] if isinstance(subjects, str | os.PathLike) else subjects
    rows = rows_of(listed if isinstance(listed, int) else [Path(path) for path in listed], controls or {})
    counts = to_whole("views", views, 1, 10_000), to_whole("size", size, 16, 8192)
    shoot = _Shoot(*counts, among("quality", quality, ("fast", "full")), among("device", device, DEVICES))
    scale = Scale.of(jobs, shard, scheduler)
    return _dataset(rows, expressions_of(expressions), shoot, Path(folder), scale, force, progress)


def run_dataset(arguments: argparse.Namespace) -> None:
    shoot = _Shoot(arguments.views, arguments.size, arguments.quality, arguments.device)
    scale, things = Scale.of(arguments.jobs, arguments.shard, arguments.scheduler), "sets of views"
    rows, expressions = given_rows(arguments), expressions_of(arguments.expressions)
    report = _dataset(rows, expressions, shoot, arguments.output, scale, arguments.force, printer(things))
    conclude(report, things, arguments.output)


def _dataset(
    rows: Iterable[Row],
    expressions: Expressions,
    shoot: _Shoot,
    folder: Path,
    scale: Scale,
    force: bool,
    watch: Watcher | None,
) -> Report:
    require_blender(scale, "a dataset needs Blender; install the 'blender' extra")
    folder = made_folder(folder)

    def jobs() -> Iterator[Job]:
        for subject, row in enumerate(rows):
            essence = row.essence
            for number, (name, amounts) in enumerate(expressions.items()):
                if scale.takes(subject * len(expressions) + number):
                    digest = digest_of(essence, sorted(amounts.items()), replace(shoot, device=""))
                    fill = functools.partial(_fill, row, name, amounts, shoot)
                    own = folder / row.folder / f"{number + 1:02d}_{name}"
                    yield Job(f"{row.where}, {name}", own, digest, fill, force, row.problem)

    return run(jobs, scale, watch)


def _fill(row: Row, name: str, amounts: Mapping[str, float], shoot: _Shoot, folder: Path) -> dict[str, str]:
    recipe, frames = row.made(shoot.device), []
    with quiet():
        studio = _studio(recipe, shoot)
        landmarks = studio.pose(amounts)
        for number, view in enumerate(views(shoot.views)):
            frame, projected = studio.shoot(view), view.project(landmarks, shoot.size)
            entry: dict[str, Any] = {key: f"{kind}/{number:04d}.png" for key, kind in _FILES.items()}
            for path, picture in zip((folder / path for path in entry.values()), _pictures(frame), strict=True):
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(encode_png(picture))
            entry |= {"transform_matrix": view.to_world.round(9).tolist(), "pitch": view.pitch, "yaw": view.yaw}
            entry["landmarks"] = projected[:, :2].round(3).tolist()
            frames.append(entry | {"visible": are_visible(projected, frame.depth).astype(int).tolist()})
    keys = key_values(amounts)
    codes = {"shape_code": recipe.shape_code, "appearance_code": recipe.skin_code, "action_units": action_units(keys)}
    labels = {name: getattr(recipe, name) for name in ("age", "gender", "skin_tone")} | {
        "ancestry": {**recipe.ancestry}
    }
    about = {"subject": row.name, "expression": name, **codes, **labels, "shape_keys": keys}
    about |= {"alignment": studio.alignment.round(9).tolist(), "landmarks_3d": landmarks.round(7).tolist()}
    document = {**intrinsics(shoot.size), "integer_depth_scale": _DEPTH_UNIT, **about, "frames": frames}
    (folder / "transforms.json").write_text(json.dumps(document) + "\n")
    (folder / RECIPE).write_bytes(to_json(recipe).encode())
    return {}


@functools.lru_cache(maxsize=1)  # a worker's next job is mostly the same subject
def _studio(recipe: Recipe, shoot: _Shoot) -> "Studio":
    from ..scene.multi_view import Studio

    _studio.cache_clear()  # also if the new one fails, the last one's file has gone
    return Studio(recipe, shoot.size, shoot.quality, shoot.device)


def _pictures(frame: "Frame") -> list[np.ndarray]:
    """In the order of _FILES."""
    alpha, lengths = frame.colour[..., 3].clip(0, 1), np.linalg.norm(frame.normal, axis=-1, keepdims=True)
    colour = in_srgb(frame.colour[..., :3] / np.maximum(alpha[..., None], 1e-4) * (alpha[..., None] > 0), alpha)
    normal = np.rint(127.5 * (frame.normal / np.maximum(lengths, 1e-6) + 1)) * (alpha[..., None] > 0)
    mask = np.where(alpha >= 0.5, 255, 0).astype(np.uint8)
    return [colour, mask, np.rint(frame.depth / _DEPTH_UNIT).astype(np.uint16), normal.astype(np.uint8)]
