"""A performance as Live Link Face records it: a CSV file with a row for each frame and a column for each key."""

import csv
import io
import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import HeadwrightError, quoted
from ..files import read_limited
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
    content = read_limited(Path(path), MAX_BYTES)
    try:
        # Names and numbers are ASCII in every encoding, once UTF-16's zeros are gone.
        return _take(content.replace(b"\0", b"").decode("ascii", "ignore"))
    except (HeadwrightError, csv.Error) as error:
        raise HeadwrightError(f"cannot read {os.fspath(path)!r}: {error}") from error


def _take(text: str) -> Take:
    header = re.search(r"(?im)(?:^|\r)[^\r\n]*timecode[^\r\n]*[,;\t][^\r\n]*", text)
    if header is None:
        raise HeadwrightError("it is not a Live Link Face recording: no row of names has Timecode")
    before = len(text[: header.end()].splitlines()) - 1
    rows = csv.reader(
        io.StringIO(text[header.start() :].lstrip("\r"), newline=""), delimiter=max(",;\t", key=header[0].count)
    )
    names = [_COLUMNS.get(re.sub("[^a-z]", "", cell.lower())) for cell in next(rows)]
    for name in (name for name in names if name and names.count(name) > 1):
        raise HeadwrightError(f"it has two columns for {name}")
    if "Timecode" not in names or not set(names) & set(KEYS):
        raise HeadwrightError("it has no column for a shape key, such as EyeBlinkLeft")
    columns = {name: number for number, name in enumerate(names) if name and name != "Timecode"}
    stamps, values, when = [], [], names.index("Timecode")
    for row in rows:
        cells, line = [cell.strip() for cell in row], f"line {before + rows.line_num}"
        if not any(cell for number, cell in enumerate(cells) if number in columns.values()):
            continue  # an empty row, or a frame in which the face was lost
        if len(cells) <= max(columns.values()) or any(cells[len(names) :]):
            raise HeadwrightError(f"{line} has {len(cells)} cells for {len(names)} names")
        if not (stamp := _TIMECODE.fullmatch(cells[when])):
            raise HeadwrightError(f"{line}: {quoted(cells[when])} is not a timecode such as 14:03:21:37.250")
        stamps.append([float(part.replace(",", ".")) for part in stamp.groups()])
        values.append([to_number(f"{line}: {name}", cells[k].replace(",", ".")) for name, k in columns.items()])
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
