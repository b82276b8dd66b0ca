"""Write weights/video_units.npz: how the landmark networks answer each action unit, measured on renders.

They see about half of a brow's movement, and spread it over the whole brow, so the mesh's own offsets would mislead.
"""

import argparse

import numpy as np
from tqdm import tqdm

from ...cli.process import quiet
from ...inference.controls import ANCESTRIES
from ...inference.expressions.names import ACTION_UNITS
from ...inference.multi_view.cameras import View
from ...inference.photo.faces import find_face
from ...inference.photo.landmarks import region_around
from ...inference.photo.types import Photo
from ...inference.portable.looks import in_srgb
from ...inference.recipe import Recipe
from ...inference.video.clip import followed
from ...inference.video.units import RESPONSES_FILE, upright
from ...inference.weights import WEIGHTS
from ...scene.multi_view import Studio
from ..sources import cached

_SIZE, _ERRORS = 304, 60
_CHANCE = np.array([0.35 if name in ("au1", "au2", "au4", "au12", "au26") else 0.12 for name in ACTION_UNITS])


def sitting(seed: int, frames: int) -> tuple[np.ndarray, np.ndarray]:
    """One person's units (frames, 20) and landmarks (frames, 468, 3) in pixels."""
    random, rows = np.random.default_rng(seed), []
    recipe = Recipe(seed=seed, gender=seed % 2, ancestry=ANCESTRIES[seed % len(ANCESTRIES)], hair="none")
    with quiet():
        studio = Studio(recipe, _SIZE, "fast")
        studio.head.modifiers[-1].render_levels, region = 1, None
        for number in range(frames):
            units = (random.random(len(_CHANCE)) < _CHANCE) * random.uniform(0.5, 1, len(_CHANCE)) * bool(number)
            studio.pose(dict(zip(ACTION_UNITS, units.tolist(), strict=True)))
            colour = studio.shoot(View(*random.normal(0, (7, 12)) * bool(number))).colour
            pixels = in_srgb(colour[..., :3] + 0.2 * (1 - colour[..., 3:]))
            region = region or region_around(find_face(Photo("a render", pixels, None)))
            if (first := followed(pixels, region, "auto")) is not None:
                rows.append((units, followed(pixels, region_around(first), "auto")))
    acted, found = zip(*(row for row in rows if row[1] is not None))
    return np.array(acted), np.array(found)


def fitted(sittings: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, np.ndarray]:
    causes, effects = [], []
    for units, landmarks in sittings:
        faces, turns = upright(landmarks)
        causes.append(np.c_[units - units.mean(0), turns - turns.mean(0)])
        effects.append((faces - faces.mean(0)).reshape(len(faces), -1))
    cause, effect, count = np.concatenate(causes), np.concatenate(effects), len(ACTION_UNITS)
    responses = np.linalg.lstsq(cause, effect, rcond=None)[0][:count]
    _, spread, ways = np.linalg.svd(effect - cause[:, :count] @ responses, full_matrices=False)
    errors = ways[:_ERRORS] * spread[:_ERRORS, None] / len(effect) ** 0.5
    return {name: rows.T.reshape(-1, 3, len(rows)) for name, rows in (("units", responses), ("errors", errors))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=18)
    parser.add_argument("--frames", type=int, default=28)
    options, sittings = parser.parse_args(), []
    for seed in tqdm(range(7100, 7100 + options.people), disable=None):
        if not (path := cached(f"responses-{seed}-{options.frames}.npz")).exists():
            np.savez(path, *sitting(seed, options.frames))
        with np.load(path) as stored:
            sittings.append((stored["arr_0"], stored["arr_1"]))
    np.savez_compressed(
        WEIGHTS / RESPONSES_FILE, **{name: rows.astype(np.float16) for name, rows in fitted(sittings).items()}
    )


if __name__ == "__main__":
    main()
