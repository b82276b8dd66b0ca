"""`headwright batch`, and `batch` of the API."""

import argparse
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...inference.errors import HeadwrightError, quoted
from ...inference.files import os_errors
from ...inference.recipe import Recipe
from ..folder import head_folder
from ..generate import given_controls, prepare_blender, wearables_of, write_head
from ..output import Output
from ..runs.jobs import Job, digest_of
from ..runs.running import Report, Watcher, conclude, printer, run
from ..runs.scale import Scale
from .manifest import THUMBNAIL, check_manifest_is_ours, facts_of, thumbnail_file, write_manifest
from .rows import Row, rows_of


def batch(
    source: int | str | os.PathLike[str],
    folder: str | os.PathLike[str],
    controls: Mapping[str, Any] | None = None,
    *,
    jobs: int | None = None,
    shard: str | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Watcher | None = None,
    **output: Any,
) -> Report:
    """Makes so many heads, or one for each row of a table or photo in a folder. A head that fails is in the report.

    `output` takes the command's options: `formats`, `resolution`, `lod`, `render` and the rest.
    """
    if isinstance(source, bool) or not isinstance(source, int | str | os.PathLike):
        raise HeadwrightError(f"a batch needs a count, a table or a folder of photos, not {quoted(source)}")
    rows = rows_of(source if isinstance(source, int) else Path(source), controls or {})
    return _batch(rows, Path(folder), Output.of(**output), Scale.of(jobs, shard, scheduler), force, progress)


def run_batch(arguments: argparse.Namespace) -> None:
    scale = Scale.of(arguments.jobs, arguments.shard, arguments.scheduler)
    report = _batch(given_rows(arguments), arguments.output, arguments.wanted, scale, arguments.force, printer("heads"))
    conclude(report, "heads", arguments.output)


def given_rows(arguments: argparse.Namespace) -> Iterable[Row]:
    controls = given_controls(arguments)
    mask = Recipe(mask=controls.pop("mask")).mask if "mask" in controls else b""
    return rows_of(arguments.count or arguments.source, controls, arguments.recipe, mask)


def require_blender(scale: Scale, message: str) -> None:
    """A cluster's workers may have it where this machine has not."""
    if not scale.scheduler and "bpy" not in sys.modules and not importlib.util.find_spec("bpy"):
        raise HeadwrightError(message)


def made_folder(folder: Path) -> Path:
    with os_errors("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()


def _batch(
    rows: Iterable[Row], folder: Path, wanted: Output, scale: Scale, force: bool, watch: Watcher | None
) -> Report:
    wearables_of(wanted)  # a bad one would fail every head
    if wanted.needs_blender:
        require_blender(scale, "this format needs Blender; install the 'blender' extra, or use --format none")
    folder, options = made_folder(folder), replace(wanted, device="", wear=tuple(Path(p.name) for p in wanted.wear))

    def pairs() -> Iterator[tuple[Row, Job]]:
        for row in (row for number, row in enumerate(rows) if scale.takes(number)):
            fill = partial(_fill, row, wanted)
            yield row, Job(row.where, folder / row.folder, digest_of(row.essence, options), fill, force, row.problem)

    check_manifest_is_ours(folder, scale, force)
    report = run(lambda: (job for _, job in pairs()), scale, watch)
    write_manifest(folder, scale, pairs(), report.failures)
    return report


def _fill(row: Row, wanted: Output, folder: Path) -> dict[str, str]:
    with head_folder(folder, False, wanted.files) as draft:
        prepare_blender(wanted, draft)
        asset, _ = write_head(row.made(wanted.device), wanted, draft)
    (folder / THUMBNAIL).write_bytes(thumbnail_file(asset, folder))
    return facts_of(asset.recipe)
