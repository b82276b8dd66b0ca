"""CSV files as spreadsheets save them: any of three separators, and perhaps a title above the header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from .errors import HeadwrightError
from .files import read_limited

Rows = Iterator[tuple[int, list[str]]]  # each with its line number
_HEADER_WITHIN = 50  # rows


def read_table(path: Path, limit: int, is_name: Callable[[str], bool]) -> tuple[list[str], Rows]:
    """The header and the rows under it that hold anything. The header is the row with the most names; [] for none."""
    try:
        text = read_limited(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise HeadwrightError("not UTF-8 text; save it as CSV UTF-8") from None
    best, header, below = 0, [], _rows("", ",")
    for delimiter in ",;\t":
        for number, (_, cells) in zip(range(_HEADER_WITHIN), _rows(text, delimiter, strict=False)):
            if (count := sum(map(is_name, cells))) > best:
                best, header, below = count, cells, _rows(text, delimiter, skip=number + 1)
    return header, ((line, cells) for line, cells in below if [*map(str.lower, cells)] != [*map(str.lower, header)])


def with_a_point(text: str) -> str:
    """For values that never reach a thousand, so that a comma between digits is a decimal one."""
    text = text.replace("\N{MINUS SIGN}", "-")
    return re.sub(r"(?<![^\d+-]),(?=\d)", ".", text) if "," in text else text


def as_cell(text: str) -> str:
    """What a spreadsheet will not run as a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@]", text) and not re.fullmatch(r"-[\d.]+", text) else text


def _rows(text: str, delimiter: str, skip: int = 0, strict: bool = True) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and (skip := skip - 1) < 0:
                yield reader.line_num, cells
    except csv.Error as error:
        if strict:
            raise HeadwrightError(f"not a CSV table at line {reader.line_num}: {error}") from error
