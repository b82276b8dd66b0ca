"""What sets each hairstyle apart. Lengths are millimetres, and heights are above the eyes."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    comb: str  # "crown", "parted", "back", "tied" or "out": the way that it leaves the scalp
    top: float  # the length on top of the head
    sides: float  # and at the hairline over the ears and on the nape
    volume: float  # how far the outer layer stands off the scalp
    strands: int
    points: int = 14
    width: float = 0.13  # a strand stands for several hairs
    parting: float = 0.0  # to the side of the middle
    cut: float | None = None  # the height at which hanging hair is cut level
    fringe: bool = False
    clumps: int = 700
    clumping: float = 0.5  # the share of the way to its clump's middle that a tip goes
    curl: float = 0.0  # the radius
    pitch: float = 1.0  # the length of one turn
    frizz: float = 0.5
    tie: str = ""  # "tail" or "bun"

    @property
    def is_coily(self) -> bool:
        return self.comb == "out"


STYLES: Mapping[str, Style] = {
    "buzz": Style("crown", 7, 3.5, 3.5, 60_000, 3, 0.11, clumping=0.0, frizz=0.7),
    "crop": Style("crown", 38, 9, 11, 48_000, 6, clumps=1100, clumping=0.6, frizz=1.0),
    "side_part": Style("parted", 85, 13, 13, 42_000, 8, parting=32, clumping=0.45, frizz=0.7),
    "swept": Style("back", 95, 22, 19, 40_000, 9, clumps=520, clumping=0.6, curl=1.2, pitch=70, frizz=0.8),
    "curls": Style("crown", 55, 16, 22, 24_000, 20, 0.15, clumps=640, clumping=0.8, curl=4.6, pitch=18, frizz=0.9),
    "coils": Style("out", 13, 5, 0, 30_000, 14, 0.15, clumps=2600, clumping=0.6, curl=1.2, pitch=3.6, frizz=0.35),
    "afro": Style("out", 52, 30, 0, 15_000, 40, 0.19, clumps=1100, clumping=0.45, curl=3.0, pitch=5.4, frizz=1.6),
    "bob": Style("parted", 330, 200, 12, 30_000, cut=-92, fringe=True, clumps=420, clumping=0.5, frizz=0.8),
    "long": Style(
        "parted", 460, 380, 13, 28_000, 16, 0.13, 10, -200, clumps=360, clumping=0.65, curl=1.6, pitch=150, frizz=0.9
    ),
    "wavy": Style(
        "parted", 440, 360, 13, 20_000, 26, 0.15, 24, -175, clumps=240, clumping=0.6, curl=6.5, pitch=70, frizz=0.9
    ),
    "curly": Style(
        "parted", 330, 260, 26, 10_000, 60, 0.2, 14, -125, clumps=380, clumping=0.85, curl=6.0, pitch=24, frizz=1.2
    ),
    "ponytail": Style("tied", 230, 230, 10, 26_000, clumps=420, clumping=0.6, frizz=0.6, tie="tail"),
    "bun": Style("tied", 230, 230, 9, 26_000, clumps=420, clumping=0.6, frizz=0.6, tie="bun"),
}
