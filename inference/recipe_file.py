"""A recipe as versioned JSON. docs/recipes.md describes the format."""

from __future__ import annotations

import base64
import functools
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .controls import CONTROLS, FOLLOWING
from .errors import HeadwrightError, quoted, unknown_name
from .files import os_errors, write_whole
from .recipe import CODE_SIZES, LAST_MODEL, MODEL, Recipe
from .values import as_name, control_named, to_number

if TYPE_CHECKING:  # it loads OpenCV, which a recipe without a photo does not need
    from .likeness import Capture, Likeness

FORMAT = 3
MAX_BYTES = 50_000_000  # above a photo layer of the largest size, saved as UTF-16
_MIX = "<mix>"  # stands in for the ancestry, which keeps to one line
_PERSON_KEYS = ("controls", "following", *CODE_SIZES, "mask")


def to_json(recipe: Recipe, with_capture: bool = True) -> str:
    """Text from which `from_json` gives back an equal recipe. Without the capture, it holds only its digest."""
    likeness = recipe.likeness
    entries = {"format": str(FORMAT), "model": json.dumps(MODEL), **_person(recipe, 1)}
    if likeness:
        photo = {"anchor": _anchor_as_json(likeness.anchor), "digest": f'"{likeness.capture.digest}"'}
        if with_capture:
            from .capture_file import encoded

            photo |= {name: f'"{text}"' for name, text in encoded(likeness.capture).items()}
        entries["photo"] = _object(photo, 1)
    return _object(entries, 0) + "\n"


def from_json(text: str | bytes, find_capture: Callable[[str], Capture] | None = None) -> Recipe:
    """The recipe in `text`. Controls and codes that it leaves out are drawn from its seed, or are its photo's.

    `find_capture` takes a digest, for a text that was written without its capture.
    """
    document = _document(text)
    _check_version(document)
    if to_number('"format"', document["format"]) < 3:
        _shave(document)
    keys, read = ("format", "model", *_PERSON_KEYS, "photo"), _recipe if document["model"] == MODEL else _migrated
    if "photo" not in document:
        return read(document, keys)
    likeness = _likeness(document["photo"], find_capture, read)
    recipe = read(document, keys, likeness)
    return recipe if read is _recipe else _still_the_anchors(recipe, likeness, document)


def save_recipe(recipe: Recipe, path: str | os.PathLike[str]) -> None:
    """Writes `recipe` to `path`. A file that is already there is replaced whole or not at all."""
    write_whole(Path(path), to_json(recipe).encode())


def load_recipe(path: str | os.PathLike[str]) -> Recipe:
    """The recipe in the file at `path`."""
    with os_errors("read the recipe", Path(path)), open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        return from_json(content)
    except HeadwrightError as error:
        raise HeadwrightError(f"recipe {os.fspath(path)!r}: {error}") from error


def _person(recipe: Recipe, depth: int) -> dict[str, str]:
    margin, controls = "\n" + "  " * depth, {**recipe.controls, "ancestry": _MIX}
    lines = json.dumps(controls, separators=(f",{margin}  ", ": "))[1:-1]
    lines = lines.replace(f'"{_MIX}"', json.dumps(dict(recipe.ancestry)))
    return {
        "controls": f"{{{margin}  {lines}{margin}}}",
        "following": json.dumps([control.name for control in FOLLOWING if control.name in recipe.following]),
        **{name: _code_as_json(getattr(recipe, name)) for name in CODE_SIZES},
        **({"mask": f'"{base64.b64encode(recipe.mask).decode()}"'} if recipe.mask else {}),
    }


def _object(entries: Mapping[str, str], depth: int) -> str:
    """One entry to a line, each code on one too, so that people can edit and compare recipes."""
    margin = "\n" + "  " * depth
    return "{" + ",".join([f'{margin}  "{key}": {text}' for key, text in entries.items()]) + margin + "}"


# A head stores its recipe as text on every tick of a slider, so these are made quick.
@functools.lru_cache(maxsize=16)
def _code_as_json(code: tuple[float, ...]) -> str:
    return json.dumps(code)


@functools.lru_cache(maxsize=16)
def _anchor_as_json(anchor: Recipe) -> str:
    return _object(_person(anchor, 3), 2)


def _recipe(entries: dict[str, Any], keys: tuple[str, ...], likeness: Likeness | None = None) -> Recipe:
    for key in entries:
        if key in CONTROLS:
            raise HeadwrightError(f'{key} belongs inside "controls"')
        if key not in keys:
            raise unknown_name("recipe key", key, keys)
    controls = _checked_object("controls", entries.get("controls"))
    for name in controls:
        control_named(name)  # Recipe would also take the codes as keywords
    given = controls | {name: entries.get(name) for name in CODE_SIZES} | {"mask": _mask(entries.get("mask", ""))}
    if likeness:
        given = {name: value for name, value in given.items() if value is not None}
    recipe = likeness.anchor.with_likeness(likeness).replace(**given) if likeness else Recipe(**given)
    return recipe.follow(_following(entries))


def _mask(text: Any) -> bytes | None:
    try:
        return base64.b64decode(text, validate=True) or None
    except (TypeError, ValueError) as error:
        raise HeadwrightError("the mask is damaged: it is not base64 text") from error


def _migrated(entries: dict[str, Any], keys: tuple[str, ...], likeness: Likeness | None = None) -> Recipe:
    from .migration import migrated

    return migrated(_recipe(entries | dict.fromkeys(CODE_SIZES), keys, likeness), entries)


def _still_the_anchors(recipe: Recipe, likeness: Likeness, document: dict[str, Any]) -> Recipe:
    """A code that was the photographed person's stays theirs, so that undoing an edit still gives the photo back."""
    stored, codes = document["photo"]["anchor"], {}
    for name in CODE_SIZES:
        if recipe.likeness_of(name.replace("code", "seed")) and document.get(name) in (None, stored.get(name)):
            codes[name] = getattr(likeness.anchor, name)
    return recipe.replace(**codes, scalp_stubble=likeness.anchor.scalp_stubble)


def _likeness(value: object, find_capture: Callable[[str], Capture] | None, read: Callable[..., Recipe]) -> Likeness:
    from .capture_file import FILES, decoded
    from .likeness import Likeness

    photo, keys = _checked_object("photo", value), ("anchor", "digest", *FILES)
    for key in photo:
        if key not in keys:
            raise unknown_name('key in "photo"', key, keys)
    described = _checked_object("anchor", photo.get("anchor"))
    try:
        anchor = read(described, _PERSON_KEYS)
    except HeadwrightError as error:
        raise HeadwrightError(f'in the photo\'s "anchor", {error}') from error
    return Likeness(find_capture(photo["digest"]) if find_capture else decoded(photo, photo.get("digest")), anchor)


def _checked_object(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise HeadwrightError(f'"{key}" must be an object of names and values, not {quoted(value)}')
    return value


def _document(text: str | bytes) -> dict[str, Any]:
    if len(text) > MAX_BYTES:
        raise HeadwrightError(f"too large to be a recipe (over {MAX_BYTES // 10**6} MB)")
    if not text.strip():
        raise HeadwrightError("the file is empty")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise HeadwrightError(f"damaged JSON at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise HeadwrightError("not JSON text") from error
    if not isinstance(document, dict) or "format" not in document or "model" not in document:
        raise HeadwrightError('not a Headwright recipe: it must be a JSON object with "format" and "model"')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise HeadwrightError(f"{quoted(key)} is given twice")
        entries[key] = value
    return entries


def _shave(document: dict[str, Any]) -> None:
    """Heads had no strands of hair before format 3, and they stay as they were."""
    photo = document.get("photo")
    for person in document, photo.get("anchor") if isinstance(photo, dict) else None:
        if isinstance(person, dict) and isinstance(controls := person.get("controls"), dict):
            named = set(map(as_name, controls))
            controls |= {name: value for name, value in {"hair": "none", "strands": "off"}.items() if name not in named}


def _check_version(document: dict[str, Any]) -> None:
    version, model = to_number('"format"', document["format"]), document["model"]
    if version > FORMAT:
        raise HeadwrightError(f"format {version:g} is newer than this release reads; update Headwright")
    if version not in range(1, FORMAT + 1):
        raise HeadwrightError(f'"format" must be 1, 2 or {FORMAT}, not {version:g}')
    if model not in (MODEL, LAST_MODEL):
        raise HeadwrightError(
            f"made with the model {quoted(model)}, and this release has '{MODEL}'; it would give another person"
        )


def _following(document: dict[str, Any]) -> list[str]:
    names, followers = document.get("following", []), [control.name for control in FOLLOWING]
    if not isinstance(names, list):
        raise HeadwrightError(f'"following" must be a list of control names, not {quoted(names)}')
    for name in names:
        if name not in followers:
            raise unknown_name('control in "following"', name, followers)
    return names
