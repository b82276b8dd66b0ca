"""A run's table of heads and its contact sheet. Users' text stays text in both."""

import csv
import html
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

from ...inference.asset import Asset
from ...inference.controls import CONTROLS, FOLLOWING, UNDRAWN
from ...inference.errors import HeadwrightError
from ...inference.files import os_errors, write_whole
from ...inference.recipe import Recipe
from ...inference.tables import as_cell
from ..folder import PREVIEW
from ..runs.jobs import Job, record_of
from ..runs.scale import Scale
from .rows import Row

THUMBNAIL = "thumbnail.jpg"
_SIZE = 160
_FIRST = ("name", "folder", "status")
_ALWAYS = ("seed", "age", "gender", "ancestry", *(control.name for control in FOLLOWING))
_PAGE = """<!doctype html>
<meta charset="utf-8">
<title>Headwright batch</title>
<style>
body { background: #383838; color: #ddd; font: 12px sans-serif; display: flex; flex-wrap: wrap; gap: 8px }
figure { width: 160px; margin: 0; overflow-wrap: anywhere; content-visibility: auto }
a { color: inherit } .failed { color: #f99 }
</style>
"""


def facts_of(recipe: Recipe) -> dict[str, str]:
    names = [*_ALWAYS, *(control.name for control in UNDRAWN if getattr(recipe, control.name) != control.initial)]
    values = {name: getattr(recipe, name) for name in names}
    values["ancestry"] = ",".join(f"{name}={share:.6g}" for name, share in recipe.ancestry.items()).removesuffix("=1")
    return {name: value if isinstance(value, str) else f"{value:.10g}" for name, value in values.items()}


def thumbnail_file(asset: Asset, folder: Path) -> bytes:
    """From the head's preview, if it has one."""
    import cv2

    from ...inference.photo.reading import read_photo
    from ...inference.thumbnail import portrait

    if (folder / PREVIEW).exists():
        picture = cv2.resize(read_photo(folder / PREVIEW).pixels, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
    else:
        picture = portrait(asset.recipe, cv2.resize(asset.albedo, (512, 512), interpolation=cv2.INTER_AREA), _SIZE, 15)  # type: ignore[arg-type]
    return cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def check_manifest_is_ours(folder: Path, scale: Scale, force: bool) -> None:
    for path, start in zip(_paths(folder, scale), (f"\ufeff{','.join(_FIRST)}", _PAGE[:70]), strict=True):
        if path.exists() and not force:
            with os_errors("read", path), path.open("rb") as file:
                if not file.read(100).startswith(start.encode()):
                    raise HeadwrightError(f"{str(path)!r} is not as a batch wrote it; move it, or use --force")


def write_manifest(folder: Path, scale: Scale, pairs: Iterable[tuple[Row, Job]], failures: Mapping[str, str]) -> None:
    entries, figures = [], []
    for row, job in pairs:
        facts = {} if job.label in failures else record_of(job).get("facts", {})
        status = "done" if facts else failures.get(job.label, "missing")
        entries.append({"name": row.name, "folder": row.folder if facts else "", "status": status} | facts)
        figures.append(_figure(row, facts, status))
    text, used = io.StringIO(), {name for entry in entries for name in entry}
    writer = csv.DictWriter(text, [*_FIRST, *(name for name in CONTROLS if name in used)])
    writer.writeheader()
    writer.writerows({name: as_cell(value) for name, value in entry.items()} for entry in entries)
    table, page = _paths(folder, scale)
    write_whole(table, text.getvalue().encode("utf-8-sig", "replace"))  # by the mark, Excel knows the encoding
    write_whole(page, (_PAGE + "".join(figures)).encode(errors="replace"))


def _paths(folder: Path, scale: Scale) -> tuple[Path, Path]:
    part = "-{}-of-{}".format(*scale.shard) * (scale.shard[1] > 1)
    return folder / f"manifest{part}.csv", folder / f"index{part}.html"


def _figure(row: Row, facts: Mapping[str, str], status: str) -> str:
    name, link = html.escape(row.name), quote(row.folder)
    if not facts:
        return f'<figure class="failed"><b>{name}</b><br>{html.escape(f"{row.where}: {status}")}</figure>\n'
    about = html.escape(f"{float(facts['age']):.0f}, {facts['ancestry'].replace('_', ' ')}")
    picture = f'<img src="{link}/{THUMBNAIL}" width="{_SIZE}" height="{_SIZE}" loading="lazy" alt="">'
    return f'<figure><a href="{link}/">{picture}</a><b>{name}</b><br>{about}</figure>\n'
