"""A folder's labels.csv. Its groups and sources are whatever the table holds."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...inference.controls import ANCESTRIES, CONTROLS, PRESETS
from ...inference.errors import HeadwrightError, quoted, unknown_name
from ...inference.tables import read_table, with_a_point
from ...inference.values import Mix, as_name, parse, to_number

TABLE_FILE = "labels.csv"
MAX_BYTES = 200_000_000  # about a million rows
_OLDEST = 120
_SPELLINGS = {"male": "gender", "ancestry": "group"}
_NOT_GROUPS = ("file", "source", "age", "gender", "group", "beard", "prompt", "seed")


@dataclass(frozen=True)
class Portrait:
    folder: Path
    file: str  # within the folder
    source: str
    age: float
    gender: float  # 0 feminine to 1 masculine
    groups: Mapping[str, float]  # shares that add up to 1
    beard: float | None = None  # 0 to 1

    @property
    def path(self) -> Path:
        return self.folder / self.file


def read_portraits(
    folders: Sequence[Path], sources: Collection[str] = (), groups: Collection[str] = ()
) -> list[Portrait]:
    """The rows of these sources, with these groups alone. None named means all."""
    portraits = []
    for folder in folders:
        try:
            portraits += _portraits(folder, *_table(folder / TABLE_FILE))
        except HeadwrightError as error:
            raise HeadwrightError(f"{str(folder / TABLE_FILE)!r}: {error}") from error
    for kind, wanted, known in (
        ("source", sources, sorted({one.source for one in portraits})),
        ("group", groups, sorted({name for one in portraits for name in one.groups})),
    ):
        for name in wanted:
            if as_name(name) not in known:
                raise unknown_name(kind, name, known)
    portraits = [one for one in portraits if not sources or one.source in map(as_name, sources)]
    return _of_groups(portraits, {as_name(name) for name in groups}) if groups else portraits


def ancestry_of(groups: Mapping[str, float]) -> Mix:
    """The product's ancestries among `groups`. The shares of other groups are left out."""
    shares: dict[str, float] = {}
    for name, share in groups.items():
        if (ancestry := "european" if name in PRESETS else name) in ANCESTRIES:
            shares[ancestry] = shares.get(ancestry, 0.0) + share
    return shares


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The column names, and each later row with its line number."""
    header, rows = read_table(path, MAX_BYTES, lambda cell: as_name(cell) in (*_NOT_GROUPS, *_SPELLINGS))
    if "file" not in map(as_name, header):
        raise HeadwrightError("no header; it needs the columns file, age, gender, and group or a share for each group")
    return [as_name(cell) for cell in header], list(rows)


def _portraits(folder: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> list[Portrait]:
    names = [_SPELLINGS.get(name, name) for name in header]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise HeadwrightError(f"two columns stand for {name}")
    for name in "age", "gender":
        if name not in names:
            raise HeadwrightError(f"no column {name}")
    has_numbers = {name for _, cells in rows for name, cell in zip(names, cells) if re.fullmatch(r"[\d.,]+ ?%?", cell)}
    shares = [] if "group" in names else [name for name in names if name in has_numbers - {"", *_NOT_GROUPS}]
    portraits: dict[str, Portrait] = {}
    for line, cells in rows:
        if [as_name(cell) for cell in cells] == header:
            continue
        try:
            if any(cells[len(names) :]):
                raise HeadwrightError("more cells than the header has")
            portrait = _portrait(folder, dict(zip(names, cells + [""] * len(names))), shares)
            if portrait.file in portraits:
                raise HeadwrightError(f"{quoted(portrait.file)} is listed twice")
        except HeadwrightError as error:
            raise HeadwrightError(f"line {line}: {error}") from error
        portraits[portrait.file] = portrait
    if not portraits:
        raise HeadwrightError("no rows under the header")
    return list(portraits.values())


def _portrait(folder: Path, row: Mapping[str, str], share_columns: Sequence[str]) -> Portrait:
    if not row["file"]:
        raise HeadwrightError("no file name")
    if "group" in row:
        shares = {as_name(row["group"]): 1.0} if row["group"] else {}
    else:
        shares = {
            name: _number(f"the share of {name}", row[name].removesuffix("%") or "0", 100) for name in share_columns
        }
    if not (total := sum(shares.values())):
        raise HeadwrightError("no group; give a group's name in the column group, or a share in a column for each")
    if not (0.8 <= total <= 1.2 or 80 <= total <= 120):
        raise HeadwrightError(f"the shares of {quoted(', '.join(shares))} add up to {total:g}, not to 1 or 100")
    return Portrait(
        folder,
        row["file"].replace("\\", "/"),
        as_name(row.get("source", "")) or "unnamed",
        _number("age", row["age"], _OLDEST),
        float(parse(CONTROLS["gender"], with_a_point(row["gender"]))),  # type: ignore[arg-type]
        {name: share / total for name, share in shares.items() if share},
        _number("beard", row["beard"], 1) if row.get("beard") else None,
    )


def _number(name: str, text: str, most: float) -> float:
    number = to_number(name, with_a_point(text))
    if not 0 <= number <= most:
        raise HeadwrightError(f"{name} must be from 0 to {most}, not {number:g}")
    return number


def _of_groups(portraits: Sequence[Portrait], groups: Collection[str]) -> list[Portrait]:
    """Those who mostly belong to `groups`, without their other shares."""
    kept = []
    for one in portraits:
        shares = {name: share for name, share in one.groups.items() if name in groups}
        if (total := sum(shares.values())) > 0.5:
            kept.append(replace(one, groups={name: share / total for name, share in shares.items()}))
    return kept
