"""A performance as Live Link Face records it: a CSV file with a row for each frame and a column for each key."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import HeadwrightError, quoted
from ..tables import Rows, read_table, with_a_point
from ..values import to_number
from .names import KEYS

MAX_BYTES = 200_000_000  # over an hour at 60 frames a second
HEAD_TURNS = ("HeadYaw", "HeadPitch", "HeadRoll")
_COLUMNS = {name.lower(): name for name in ("Timecode", *KEYS, *HEAD_TURNS)}
_TIMECODE = re.compile(r"(\d{1,2}):(\d\d):(\d\d)[:;](\d\d(?:[.,]\d+)?)")
_RATES = (24, 25, 30, 50, 60)
_DAY = 86_400


@dataclass(frozen=True)
class Take:
    seconds: np.ndarray  # (rows,) from 0, rising
    values: dict[str, np.ndarray]  # (rows,) for those of KEYS and HEAD_TURNS that the file has


def read_take(path: str | os.PathLike[str]) -> Take:
    try:
        return _take(*read_table(Path(path), MAX_BYTES, lambda cell: bool(_column(cell))))
    except HeadwrightError as error:
        raise HeadwrightError(f"the take {Path(path).name!r}: {error}") from error


def _column(cell: str) -> str | None:
    return _COLUMNS.get(re.sub("[^a-z]", "", cell.lower()))


def _take(header: list[str], rows: Rows) -> Take:
    if "Timecode" not in (names := list(map(_column, header))):
        raise HeadwrightError("it is not a Live Link Face recording: no row of names has Timecode")
    for name in (name for name in names if name and names.count(name) > 1):
        raise HeadwrightError(f"it has two columns for {name}")
    if not set(names) & set(KEYS):
        raise HeadwrightError("it has no column for a shape key, such as EyeBlinkLeft")
    columns = {name: number for number, name in enumerate(names) if name and name != "Timecode"}
    stamps, values, when = [], [], names.index("Timecode")
    for number, cells in rows:
        line = f"line {number}"
        if not any(cell for k, cell in enumerate(cells) if k in columns.values()):
            continue  # an empty row, or a frame in which the face was lost
        if len(cells) <= max(when, *columns.values()) or any(cells[len(names) :]):
            raise HeadwrightError(f"{line} has {len(cells)} cells for {len(names)} names")
        if not (stamp := _TIMECODE.fullmatch(cells[when])):
            raise HeadwrightError(f"{line}: {quoted(cells[when])} is not a timecode such as 14:03:21:37.250")
        stamps.append([float(part.replace(",", ".")) for part in stamp.groups()])
        values.append([to_number(f"{line}: {name}", with_a_point(cells[k])) for name, k in columns.items()])
    if not values:
        raise HeadwrightError("it has no frames")
    seconds = _seconds(np.array(stamps))
    kept = np.r_[True, seconds[1:] > np.maximum.accumulate(seconds)[:-1]]
    return Take(seconds[kept], dict(zip(columns, np.array(values)[kept].T, strict=True)))


def _seconds(stamps: np.ndarray) -> np.ndarray:
    """The rate is not in the file. It shows in the frame after which the seconds go up."""
    whole, frames = stamps[:, :3] @ (3600, 60, 1), stamps[:, 3]
    rate = next((rate for rate in _RATES if frames.max() < rate), _RATES[-1]) if np.ptp(whole) else _RATES[-1]
    seconds = np.unwrap(whole + frames / rate, period=_DAY)
    if (np.diff(seconds) < -1).any():
        raise HeadwrightError("its timecodes run backwards; it may hold several takes, or have been sorted")
    return seconds - seconds[0]
