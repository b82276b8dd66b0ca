"""A recipe as versioned JSON. docs/recipes.md describes the format."""

import functools
import json
import os
from pathlib import Path
from typing import Any

from .controls import COLOURING, CONTROLS
from .errors import HeadwrightError, quoted, unknown_name
from .files import os_errors, write_whole
from .recipe import CODE_SIZES, MODEL, Recipe
from .values import control_named, to_number

FORMAT = 1
MAX_BYTES = 1_000_000  # a recipe is about 3,300; anything near this is some other file
_KEYS = ("format", "model", "controls", "following", *CODE_SIZES)


def to_json(recipe: Recipe) -> str:
    """Text from which `from_json` gives back an equal recipe."""
    controls = ",\n".join(f'    "{name}": {_as_json(value)}' for name, value in recipe.controls.items())
    entries = {
        "format": json.dumps(FORMAT),
        "model": json.dumps(MODEL),
        "controls": f"{{\n{controls}\n  }}",
        "following": json.dumps([name for name in CONTROLS if name in recipe.following]),
        **{name: _code_as_json(getattr(recipe, name)) for name in CODE_SIZES},
    }
    # One control to a line and each code on one, so that people can edit and compare recipes.
    return "{\n" + ",\n".join(f'  "{key}": {text}' for key, text in entries.items()) + "\n}\n"


def from_json(text: str | bytes) -> Recipe:
    """The recipe in `text`. Controls and codes that it leaves out are drawn from its seed."""
    document = _document(text)
    _check_version(document)
    for key in document:
        if key in CONTROLS:
            raise HeadwrightError(f'{key} belongs inside "controls"')
        if key not in _KEYS:
            raise unknown_name("recipe key", key, _KEYS)
    controls = document.get("controls")
    if not isinstance(controls, dict):
        raise HeadwrightError(f'"controls" must be an object of names and values, not {quoted(controls)}')
    for name in controls:
        control_named(name)  # Recipe would also take the codes as keywords
    recipe = Recipe(**controls, **{name: document.get(name) for name in CODE_SIZES})
    return recipe.follow(_following(document))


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


# A head stores its recipe as text on every tick of a slider, so these two are made quick.
def _as_json(value: Any) -> str:
    return repr(value) if type(value) in (int, float) else json.dumps(dict(value))


@functools.lru_cache(maxsize=16)
def _code_as_json(code: tuple[float, ...]) -> str:
    return json.dumps(code)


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


def _check_version(document: dict[str, Any]) -> None:
    version, model = to_number('"format"', document["format"]), document["model"]
    if version > FORMAT:
        raise HeadwrightError(f"format {version:g} is newer than this release reads; update Headwright")
    if version != FORMAT:
        raise HeadwrightError(f'"format" must be {FORMAT}, not {version:g}')
    if model != MODEL:
        raise HeadwrightError(
            f"made with the model {quoted(model)}, and this release has '{MODEL}'; it would give another person"
        )


def _following(document: dict[str, Any]) -> list[str]:
    names, followers = document.get("following", []), [control.name for control in COLOURING]
    if not isinstance(names, list):
        raise HeadwrightError(f'"following" must be a list of control names, not {quoted(names)}')
    for name in names:
        if name not in followers:
            raise unknown_name('control in "following"', name, followers)
    return names
