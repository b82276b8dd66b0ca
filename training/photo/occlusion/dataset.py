"""All labelled frames, made once and kept."""

from pathlib import Path

import numpy as np

from ...sources import cached
from .frames import Frame, photographs
from .heads import own_heads
from .labels import labelled

_OWN_PEOPLE = 66


def all_frames(data: Path) -> list[Frame]:
    frames: list[Frame] = []
    for name, make in (("own", lambda: own_heads(_OWN_PEOPLE)), ("photographs", lambda: labelled(photographs(data)))):
        kept = cached("occlusion") / f"{name}.npz"
        if not kept.exists():
            columns = zip(*((one.name, one.pixels, one.points, one.label) for one in make()), strict=True)
            kept.parent.mkdir(exist_ok=True)
            np.savez(kept.with_name("draft.npz"), *map(np.array, columns))
            kept.with_name("draft.npz").replace(kept)
        with np.load(kept) as stored:
            frames += [Frame(str(name), *rest) for name, *rest in zip(*stored.values(), strict=True)]
    return frames


def donors_among(frames: list[Frame]) -> list[Frame]:
    """Those that show enough of their hair and surroundings to lend them."""
    return [frame for frame in frames if not frame.name.startswith(("own/", "fairface/"))]
