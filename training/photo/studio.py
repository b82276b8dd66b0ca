"""The studio photographs, in the half that training may see and the half that is kept for evaluation."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from ..photos import label_rows

OTHER_VIEWS = ("neutral_left_3quarter", "neutral_right_3quarter", "smiling_front")


@dataclass(frozen=True)
class Sitter:
    name: str
    age: float | None
    gender: float
    ethnicity: str
    folder: Path

    def photo(self, view: str = "neutral_front") -> Path:
        return self.folder / f"{self.name}_{view}.jpg"

    @property
    def has_other_views(self) -> bool:
        return self.photo(OTHER_VIEWS[0]).exists()


def sitters(data: Path, held_out: bool) -> list[Sitter]:
    """One half. Everyone with other views is held out, and each ethnicity and gender is split about evenly."""
    folder = data / "studio"
    everyone = [
        Sitter(row["id"], float(row["age"] or 0) or None, float(row["gender"] == "male"), row["ethnicity"], folder)
        for row in label_rows(folder)
    ]
    everyone.sort(key=lambda one: (one.ethnicity, one.gender, not one.has_other_views, zlib.crc32(one.name.encode())))
    kept_out: list[Sitter] = []
    for number, one in enumerate(everyone):
        if one.has_other_views or 2 * len(kept_out) < number:
            kept_out.append(one)
    return [one for one in everyone if (one in kept_out) == held_out]
