"""Measure weights/photo_mask.onnx on faces that it was not trained on, under synthetic occluders.

python -m headwright.training.photo.occlusion.evaluate --data DATA

The occluders are exact, and so are our own heads; the skin in the photographs under them is model-labelled.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from tqdm import tqdm

from ....inference.asset import Floats
from ....inference.photo.occlusion import skin_probability
from ...sources import data_parser
from .dataset import all_frames, donors_among
from .frames import Frame
from .scenes import KINDS, Scene, scene

_TONES = ("dark", "medium", "light")


@dataclass(frozen=True)
class Scores:
    iou: float  # of the skin
    kept: float  # the share of the visible skin that is found
    caught: float  # the share of the occluders' pixels over skin that is masked; NaN if there are none


def scores(results: Sequence[tuple[Scene, Floats]]) -> Scores:
    """Over the labelled pixels of all these scenes, each with its probability of skin."""
    label, hidden = np.array([one.label for one, _ in results]), np.array([one.hidden for one, _ in results])
    found, skin = np.array([probability > 0.5 for _, probability in results]) & (label < 2), label == 1
    caught = 1 - found[hidden].mean() if hidden.any() else np.nan
    return Scores((found & skin).sum() / (found | skin).sum(), found[skin].mean(), caught)


def outline_misses(made: Scene, probability: Floats) -> Floats:
    """Pixels from each point of the true outline, between the brows and the chin, to the nearest found one."""
    true, found = (np.uint8(one) - cv2.erode(np.uint8(one), None) for one in (made.label == 1, probability > 0.5))
    top, bottom = made.points[[9, 152], 1].astype(int)
    return cv2.distanceTransform(1 - found, cv2.DIST_L2, 5)[top:bottom][true[top:bottom] > 0]


def _lightness(frame: Frame) -> float:
    return float(cv2.cvtColor(frame.skin_colour[None, None] / 255, cv2.COLOR_RGB2Lab)[0, 0, 0])


def main() -> None:
    frames = [frame for frame in all_frames(data_parser(__doc__).parse_args().data) if frame.held_out]
    donors, rng = donors_among(frames), np.random.default_rng(0)
    groups: dict[str, list[tuple[Scene, Floats]]] = defaultdict(list)
    misses = []
    tones = np.digitize([_lightness(frame) for frame in frames], (42, 58))
    for number, frame in enumerate(tqdm(frames, disable=None)):
        for kind in ["none", *list(KINDS)[number % 2 :: 2]]:
            made = scene(frame, [kind], donors, rng)
            result = made, skin_probability(made.pixels, made.points, "cpu")
            for group in (kind, f"{_TONES[tones[number]]} skin", "all"):
                groups[group].append(result)
            if frame.name.startswith("own/") and kind in ("none", "background"):
                misses.append(outline_misses(*result))
    print(
        f"{len(frames)} faces\n\n| Pictures | Count | Skin IoU | Skin kept | Occluder masked |\n|---|---|---|---|---|"
    )
    for group in ("none", *KINDS, *(f"{tone} skin" for tone in _TONES), "all"):
        one = scores(groups[group])
        caught = "" if np.isnan(one.caught) else f"{one.caught:.1%}"
        print(f"| {group} | {len(groups[group])} | {one.iou:.3f} | {one.kept:.1%} | {caught} |")
    missed = np.concatenate(misses)
    print(f"\nOutline of our own heads: {missed.mean():.2f} px off on average, {np.mean(missed <= 1):.1%} within 1 px")


if __name__ == "__main__":
    main()
