"""Measure the shipped label network on photographs that it never saw.

python -m headwright.training.photo.labels.measure --data DATA
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ....inference.photo.labels import Labels, estimate_labels
from ...landmarks.measure import photo_landmarks
from ...photos import Photo, fairface, read_rgb
from ...sources import data_parser
from ..sittings import Sitting, sittings
from ..studio import sitters
from .views import SPARED, picture_of

# The studio's people named their own groups, and those are broader than ours.
_STUDIO_GROUPS = {
    "black": ("african",),
    "white": ("european",),
    "east_asian": ("east_asian", "southeast_asian"),
    "west_asian": ("middle_eastern", "south_asian"),
}


def studio_photos(data: Path) -> list[Photo]:
    return [
        Photo(
            one.photo(),
            "studio",
            one.age or np.nan,
            one.gender,
            {name: 1.0 for group in one.ethnicity.split("/") for name in _STUDIO_GROUPS[group]},
        )
        for one in sitters(data, held_out=False)
    ]


def estimates(photos: Sequence[Photo]) -> list[tuple[Photo, Labels]]:
    pairs = zip(tqdm(photos, "Labels", disable=None), photo_landmarks(photos), strict=True)
    return [(one, estimate_labels(read_rgb(one.path), marks)) for one, marks in pairs if not np.isnan(marks).any()]


def report(name: str, pairs: Sequence[tuple[Photo, Labels]]) -> str:
    years = np.array([read.age - photo.age for photo, read in pairs])
    gender = np.mean([abs(read.gender - photo.gender) < 0.5 for photo, read in pairs])
    group = np.mean([max(read.ancestry, key=read.ancestry.__getitem__) in photo.ancestry for photo, read in pairs])
    bearded = np.mean([read.facial_hair > 0 for photo, read in pairs if not photo.gender])
    return (
        f"{name} ({len(pairs)}): age off by {np.nanmean(np.abs(years)):.1f} years (bias {np.nanmean(years):+.1f}), "
        f"gender {gender:.0%}, group {group:.0%}, women with any beard {bearded:.1%}"
    )


def steadiness(people: Sequence[Sitting]) -> Iterator[str]:
    """How far the labels of a synthetic person's other shots are from those of the frontal one."""
    read = [[estimate_labels(picture_of(shot), shot.found) for shot in person.shots] for person in people]
    for number, name in enumerate(("smiling", "turned", "three-quarter"), 1):
        pairs = [(shots[0], shots[number]) for shots in read]
        years, gender = np.mean([(abs(a.age - b.age), abs(a.gender - b.gender)) for a, b in pairs], axis=0)
        shared = np.mean([sum(min(s, b.ancestry.get(k, 0)) for k, s in a.ancestry.items()) for a, b in pairs])
        yield f"Synthetic, {name}: age moves by {years:.1f} years, gender by {gender:.2f}, ancestry by {1 - shared:.0%}"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--every", type=int, default=3, help="take one in this many of FairFace's held-out half")
    arguments = parser.parse_args()
    print(report("Studio", estimates(studio_photos(arguments.data))))
    print(*steadiness(sittings(arguments.data, SPARED)), sep="\n")
    held_out = estimates(fairface(arguments.data, held_out=True)[:: arguments.every])
    print(report("FairFace", held_out))
    for age in sorted({photo.age for photo, _ in held_out}):
        print(report(f"  aged about {age:g}", [pair for pair in held_out if pair[0].age == age]))
    for group in sorted({name for photo, _ in held_out for name in photo.ancestry}):
        print(report(f"  {group}", [pair for pair in held_out if group in pair[0].ancestry]))


if __name__ == "__main__":
    main()
