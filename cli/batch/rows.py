"""What each head of a run is made from. A row alone decides its head."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from ...inference.controls import ANCESTRIES, CONTROLS, MAX_SEED, Kind
from ...inference.draws import BALANCED, check_draw, drawn
from ...inference.errors import HeadwrightError, quoted, unknown_name
from ...inference.files import os_errors
from ...inference.photo.suffixes import PHOTO_SUFFIXES
from ...inference.recipe import Recipe
from ...inference.recipe_file import load_recipe
from ...inference.tables import read_table, with_a_point
from ...inference.values import as_name, control_named, to_whole
from ..runs.scale import MAX_COUNT

MAX_TABLE_BYTES = 100_000_000
_OWN = ("name", "photo", "recipe")
_IGNORED = ("notes", "folder", "status")  # the last two are the manifest's, which is a table too
_SHARES = {spelling: name for name in ANCESTRIES for spelling in (name, f"ancestry_{name}")}
_COLUMNS = (*_OWN, *_IGNORED, *CONTROLS, *_SHARES)
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)$")  # Windows has no files of these names
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Row:
    name: str  # as the user wrote it
    where: str  # for messages
    seed: int  # of its draws, and of the person unless a photo or a recipe gives one
    controls: Mapping[str, Any]  # values, ranges or choices
    photo: Path | None = None
    recipe: Path | None = None
    mask: bytes = field(default=b"", repr=False)
    problem: str = ""

    @property
    def folder(self) -> str:
        """It has no dot and no separator, so it can be no path and no file of the run's own."""
        tidy = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", self.name))[:_LONGEST_NAME].strip("_-") or "head"
        return tidy + "_" * bool(_DEVICES.match(tidy))

    @property
    def essence(self) -> object:
        """All that decides the head."""
        files = [_content(path) for path in (self.photo, self.recipe)]
        return self.seed, sorted((name, str(value)) for name, value in self.controls.items()), files, self.mask

    def made(self, device: str) -> Recipe:
        controls = {name: drawn(name, wanted, self.seed) for name, wanted in self.controls.items()}
        controls |= {"mask": self.mask} if self.mask else {}
        if self.photo:
            from ...inference.photo.pipeline import from_photo

            controls.pop("seed", None)  # it would put another person in place of the photographed one
            return from_photo(self.photo, device=device).replace(**controls)
        return load_recipe(self.recipe).replace(**controls) if self.recipe else Recipe(**controls | {"seed": self.seed})


def rows_of(
    source: int | Path | Sequence[Path], controls: Mapping[str, Any], recipe: Path | None = None, mask: bytes = b""
) -> Iterable[Row]:
    """From a count, a table, a folder of photos or a list of recipes. `controls` fill in what a row leaves out."""
    given = {control_named(name).name: value for name, value in controls.items()}
    first = to_whole("seed", given.pop("seed", 0), 0, MAX_SEED)
    for name, wanted in given.items():
        check_draw(name, wanted)
    if recipe:
        load_recipe(recipe)
    common = Row("", "", first, given, recipe=recipe and recipe.absolute(), mask=mask)
    if isinstance(source, int):
        return _Counted(common, to_whole("count", source, 1, min(MAX_COUNT, MAX_SEED + 1 - first)))
    if not isinstance(source, Path):
        return _named_once([_of_recipe(path, common) for path in source])
    if source.is_dir():
        return _named_once(_of_photos(source, common))
    try:
        return _named_once(list(_of_table(source, common)))
    except HeadwrightError as error:
        raise HeadwrightError(f"the table {source.name!r}: {error}") from error


@dataclass(frozen=True)
class _Counted:
    common: Row
    count: int

    def __iter__(self) -> Iterator[Row]:
        common = self.common
        for seed in range(common.seed, common.seed + self.count):
            controls = {**({} if common.recipe else BALANCED), **common.controls, "seed": seed}
            yield replace(common, name=f"head_{seed:06d}", where=f"seed {seed}", seed=seed, controls=controls)


def _of_recipe(path: Path, common: Row) -> Row:
    name = path.absolute().parent.name if path.name == "recipe.json" else path.stem
    return replace(common, name=name, where=str(path), seed=load_recipe(path).seed, recipe=path.absolute())


def _of_photos(folder: Path, common: Row) -> list[Row]:
    with os_errors("read", folder):
        paths = [path for path in sorted(folder.absolute().iterdir()) if path.suffix.lower() in PHOTO_SUFFIXES]
    if not (paths := [path for path in paths if not path.name.startswith(".")]):
        raise HeadwrightError(f"{str(folder)!r} holds no photos")
    stems = [path.stem.casefold() for path in paths]
    twice = {stem for stem, following in zip(sorted(stems), sorted(stems)[1:]) if stem == following}
    # By its name, so that a photo's draws stay when others are added.
    seeds = (int.from_bytes(hashlib.sha256(os.fsencode(path.name)).digest()[:3]) + common.seed for path in paths)
    return [
        replace(common, name=path.name if stem in twice else path.stem, where=path.name, seed=seed, photo=path)
        for path, stem, seed in zip(paths, stems, seeds, strict=True)
    ]


def _of_table(path: Path, common: Row) -> Iterator[Row]:
    header, lines = read_table(path, MAX_TABLE_BYTES, lambda cell: as_name(cell) in _COLUMNS)
    if not (names := [as_name(cell) for cell in header]):
        raise HeadwrightError("no header; name the columns after controls, as in name,seed,age,gender")
    for name in filter(None, names):
        if name not in _COLUMNS:
            raise HeadwrightError(f"{unknown_name('column', name, _COLUMNS)} (a column called notes is left alone)")
        if names.count(name) > 1:
            raise HeadwrightError(f"two columns stand for {name}")
    number = -1
    for number, (line, cells) in enumerate(lines):
        if number == MAX_COUNT:
            raise HeadwrightError(f"it has over {MAX_COUNT} rows")
        given = {name: cell for name, cell in zip(names, cells) if name and cell}
        row = replace(common, name=given.get("name", f"row_{number + 1:06d}"), where=f"line {line}")
        try:
            if stray := [cell for name, cell in zip([*names, *[""] * len(cells)], cells) if cell and not name]:
                raise HeadwrightError(f"{quoted(stray[0])} is under no column's name")
            yield _filled(row, given, common.seed + number, path.absolute().parent)
        except HeadwrightError as error:
            yield replace(row, problem=str(error))
    if number < 0:
        raise HeadwrightError("no rows under the header")


def _filled(row: Row, given: Mapping[str, str], seed: int, folder: Path) -> Row:
    if not any(map(str.isalnum, row.name)):
        raise HeadwrightError(f"the name {quoted(row.name)} needs a letter or a digit, for its folder")
    controls = {name: _value(name, cell) for name, cell in given.items() if name in CONTROLS}
    if shares := [f"{_SHARES[name]}={with_a_point(cell)}" for name, cell in given.items() if name in _SHARES]:
        if "ancestry" in controls:
            raise HeadwrightError("it has both an ancestry and shares of ancestries")
        controls["ancestry"] = ",".join(shares)
    for name, wanted in controls.items():
        check_draw(name, wanted)
    files = {name: folder / given[name].replace("\\", "/") for name in _OWN[1:] if name in given}
    for name, path in files.items():
        if not os.path.isfile(path):
            raise HeadwrightError(f"there is no {name} {quoted(PureWindowsPath(given[name]).as_posix())}")
    if len(files) > 1:
        raise HeadwrightError("it has both a photo and a recipe")
    seed = to_whole("seed", controls.get("seed", seed), 0, MAX_SEED)
    return replace(row, seed=seed, controls={**row.controls, **controls}, **files)  # type: ignore[arg-type]


def _value(name: str, cell: str) -> str:
    kind = CONTROLS[name].kind
    if kind is Kind.SEED and re.search(r"[.,]\d{3}$", cell):
        raise HeadwrightError(f"{name} {quoted(cell)} may have a thousands separator; write it without")
    if kind is Kind.NUMBER and (percent := re.fullmatch(r"([+-]?\d+(?:\.\d+)?)\s*%", with_a_point(cell))):
        return f"{float(percent[1]) / 100:.10g}"
    return with_a_point(cell)


def _named_once(rows: list[Row]) -> list[Row]:
    """Many disks take names that differ in letter case for the same."""
    first: dict[str, Row] = {}
    for number, row in enumerate(rows):
        if (earlier := first.setdefault(row.folder.casefold(), row)) is not row:
            rows[number] = replace(row, problem=row.problem or f"{earlier.where} has the folder {row.folder!r} already")
    return rows


def _content(path: Path | None) -> str:
    """A file that cannot be read fails later, as its own row."""
    if path is None or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
