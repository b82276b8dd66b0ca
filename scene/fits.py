"""What a photo head was fitted to: the photos' paths, their cameras, and the landmarks that the artist has moved.

It is kept beside the capture, which duplicates share. The photos themselves are not in it.
"""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy
import numpy as np

from ..inference.errors import HeadwrightError, unknown_name
from ..inference.photo.edits import estimates
from ..inference.photo.types import Camera, PhotoHead, Place, Source, View
from .properties import write

_RECORD = "headwright_fit"


@dataclass(frozen=True)
class Fit:
    views: tuple[View, ...]
    options: Mapping[str, bool]  # what `fit_photos` was told to remove
    estimates: Mapping[str, Any]  # before any correction


def store_fit(head: bpy.types.Object, fitted: PhotoHead, options: Mapping[str, bool]) -> None:
    """For a head that has just been given the capture of `fitted`."""
    record = {
        "views": [_as_entries(view) for view in fitted.views],
        "options": dict(options),
        "estimates": estimates(fitted.recipe),
    }
    head.headwright.capture[_RECORD] = json.dumps(record, default=lambda array: array.tolist())
    write(head.headwright, {"pins_json": ""})


def fit_of(head: bpy.types.Object) -> Fit | None:
    """None also for a photo head that came from a recipe file, which names no photo."""
    holder = head.headwright.capture
    return _parsed(holder[_RECORD]) if holder is not None and _RECORD in holder else None


def require_fit(head: bpy.types.Object) -> Fit:
    if fit := fit_of(head):
        return fit
    raise HeadwrightError(f"{head.name!r} has no photo to go back to; make it again with From Photo")


def view_of(head: bpy.types.Object, number: int) -> View:
    """`number` counts the head's photos from 1."""
    views = require_fit(head).views
    if not 1 <= number <= len(views):
        raise HeadwrightError(f"there is no photo {number}: {head.name!r} was made from {len(views)}")
    return views[number - 1]


def photo_name(source: Source) -> str:
    return PureWindowsPath(source.path).name  # which reads the paths of any system


def photo_file(source: Source) -> Path:
    """Where the photo was, or else beside the .blend, so that a project can be moved."""
    name = photo_name(source)
    for path in (Path(source.path), *([Path(bpy.data.filepath).with_name(name)] if bpy.data.filepath else ())):
        if os.path.isfile(path):
            return path
    raise HeadwrightError(
        f"the photo {os.fspath(source.path)!r} has gone; put it back, or beside the saved .blend file"
    )


def pins_of(head: bpy.types.Object) -> list[dict[str, Place]]:
    """For each photo, the handles that the artist has moved, before the last fit or since."""
    if text := head.headwright.pins_json:
        return [_places(pins) for pins in json.loads(text)]
    return [dict(view.source.pins) for view in require_fit(head).views]


def set_pins(head: bpy.types.Object, pins: list[dict[str, Place]]) -> None:
    write(head.headwright, {"pins_json": json.dumps(pins)})


def move_handle(head: bpy.types.Object, number: int, name: str, place: Place) -> None:
    handles, pins = view_of(head, number).handles, pins_of(head)
    if name not in handles:
        raise unknown_name("landmark", name, handles)
    pins[number - 1][name] = place
    set_pins(head, pins)


def sources_to_refit(head: bpy.types.Object) -> list[Source]:
    pairs = zip(require_fit(head).views, pins_of(head), strict=True)
    return [replace(view.source, path=photo_file(view.source), pins=pins) for view, pins in pairs]


def _as_entries(view: View) -> dict[str, Any]:
    source = {"path": os.path.abspath(view.source.path), "face": view.source.face, "pins": dict(view.source.pins)}
    return {"source": source, "camera": vars(view.camera), "handles": dict(view.handles)}


@functools.lru_cache(maxsize=16)  # the panel asks at every redraw
def _parsed(text: str) -> Fit:
    record = json.loads(text)
    return Fit(tuple(map(_view, record["views"])), record["options"], record["estimates"])


def _view(entries: dict[str, Any]) -> View:
    source, camera = entries["source"], entries["camera"]
    arrays = {name: np.array(camera[name], np.float32) for name in ("rotation", "translation", "centre")}
    return View(
        Source(source["path"], source["face"], _places(source["pins"])),
        Camera(**arrays, focal=camera["focal"], size=tuple(camera["size"])),
        _places(entries["handles"]),
    )


def _places(entries: Mapping[str, list[float]]) -> dict[str, Place]:
    return {name: (x, y) for name, (x, y) in entries.items()}
