"""A clip to a recipe, a performance, and the frames that show the person's range of expressions."""

import json
import os
import tempfile
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..asset import Bytes, Floats
from ..errors import HeadwrightError
from ..expressions.live_link import HEAD_TURNS, Take
from ..expressions.names import ACTION_UNITS, KEYS, key_values
from ..photo.fit import fit_head
from ..photo.landmarks import region_around
from ..photo.look import look_of
from ..photo.pipeline import fit_photos
from ..photo.types import Photo, Source
from ..photo.unwrap import unwrap
from ..png import encode_png
from ..recipe import Recipe
from ..shape import skin_vertices
from ..steps import Progress, completed, part_of
from ..template import load_template
from .choosing import Choice, chosen, cluster_plot
from .clip import Track, face_number, frames_of, tracking
from .units import Reading, reading_of

_JAW_GAP, _LIP_GAP = 0.55, 0.16  # the mouth's aspect ratio with the jaw, or the lips alone, fully open
_STEADYING = 0.03  # seconds: the sigma of the blur that takes the landmarks' jitter out of the keyframes


@dataclass(frozen=True)
class VideoHead:
    recipe: Recipe
    take: Take
    rate: float  # frames a second
    files: Mapping[str, bytes]  # by their paths in the head's folder


def from_video(clip: str | os.PathLike[str], *, face: int | None = None, device: str = "auto") -> VideoHead:
    """`face` picks among several, from 1 at the left of the first frame that has any."""
    return completed(fit_video(Path(clip), face, device))


def fit_video(path: Path, face: int | None, device: str) -> Generator[Progress, None, VideoHead]:
    track = yield from part_of(tracking(path, face, device), 0, 3)
    reading = reading_of(track)
    choice = chosen(reading)
    wanted = {int(track.numbers[place]): place for place in (*choice.typical, *choice.for_the_head)}
    frames = zip(range(max(wanted) + 1), frames_of(path))
    pictures = {wanted[number]: frame[..., ::-1].copy() for number, (_, frame) in frames if number in wanted}
    recipe = yield from part_of(_fitting(path, track, choice, pictures, device), 1, 3)
    files = {"frames/neutral.png": encode_png(pictures[choice.neutral])}
    for number, place in enumerate(choice.typical):
        yield Progress((2 + number / len(choice.typical)) / 3, "Fitting the expressions")
        files |= _frame_files(f"{number + 1:02d}", pictures[place], track.landmarks[place], recipe, device)
    faces = [region_around(track.landmarks[place]).crop(pictures[place], 128) for place in choice.typical]
    files["clusters.png"] = encode_png(cluster_plot(reading.units, choice, faces))
    return VideoHead(recipe, _take(track, reading), track.rate, files | _tables(track, reading, choice))


def _fitting(
    path: Path, track: Track, choice: Choice, pictures: Mapping[int, Bytes], device: str
) -> Generator[Progress, None, Recipe]:
    with tempfile.TemporaryDirectory() as folder:
        sources = []
        for place in choice.for_the_head:
            file = Path(folder, f"frame {track.numbers[place] + 1} of {path.name[:100]}")
            file.write_bytes(encode_png(pictures[place]))
            photo = Photo(file.name, pictures[place], None)
            try:
                sources.append(Source(file, face_number(photo, track.landmarks[place], device)))
            except HeadwrightError:
                if place == choice.neutral:  # the turned ones only add to it
                    raise
        return (yield from fit_photos(sources, device=device)).recipe


def _frame_files(name: str, pixels: Bytes, landmarks: Floats, recipe: Recipe, device: str) -> dict[str, bytes]:
    look = look_of(Photo(name, pixels, None), landmarks, device)
    posed = fit_head([look.sighting], skin_vertices(recipe)).views[0]
    texture = unwrap(pixels, posed, look.mask)
    colour = np.asarray(cv2.convertScaleAbs(np.dstack([texture.colour, texture.confidence]), alpha=255), np.uint8)
    colour[colour[..., 3] == 0] = 0
    return {
        f"frames/{name}.png": encode_png(pixels),
        f"frames/{name}_texture.png": encode_png(colour),
        f"frames/{name}.obj": _as_obj(name, posed.surface).encode(),
        f"frames/{name}.mtl": f"newmtl skin\nmap_Kd {name}_texture.png\n".encode(),
    }


def _as_obj(name: str, vertices: Floats) -> str:
    """Metres, with Y up as the format has it."""
    topology = load_template().topology
    places, corners = np.unique(topology.uv.reshape(-1, 2), axis=0, return_inverse=True)
    lines = [f"mtllib {name}.mtl", *(f"v {x:.6f} {z:.6f} {-y:.6f}" for x, y, z in vertices.tolist())]
    lines += [*(f"vt {u:.5f} {v:.5f}" for u, v in places.tolist()), "usemtl skin", "s 1"]
    pairs = np.dstack([topology.faces, corners.reshape(-1, 4)]) + 1
    return "\n".join([*lines, *("f " + " ".join(f"{v}/{t}" for v, t in face) for face in pairs.tolist()), ""])


def _take(track: Track, reading: Reading) -> Take:
    def steadied(values: np.ndarray, sigma: float) -> np.ndarray:
        return cv2.GaussianBlur(values, (1, 0), 0, sigmaY=sigma * track.rate, borderType=cv2.BORDER_REPLICATE)

    rows = [key_values(dict(zip(ACTION_UNITS, row))) for row in steadied(reading.units, _STEADYING).tolist()]
    values = {name: np.array([row[name] for row in rows]) for name in KEYS}
    # The two eyes blink as one unless they differ by more than the landmarks' noise.
    apart = reading.blinks - reading.blinks.mean(1, keepdims=True)
    blinks = reading.blinks - apart * (np.abs(apart) < 0.2)
    values |= {"eyeBlinkRight": blinks[:, 0], "eyeBlinkLeft": blinks[:, 1]}
    for side in "Left", "Right":
        for name in "eyeSquint", "eyeWide":  # or a lid would move twice
            values[name + side] *= 1 - values[f"eyeBlink{side}"]
        # The head's lips are closed even if the neutral frame's were not, so their gap is taken as it is.
        parted = (steadied(reading.mouth[:, None], _STEADYING)[:, 0] - 0.05 - _JAW_GAP * values["jawOpen"]) / _LIP_GAP
        for name, share in ("mouthLowerDown", 1.0), ("mouthUpperUp", 0.55):
            values[name + side] = np.maximum(values[name + side].clip(max=0.7), share * parted.clip(0, 1))
    return Take(track.seconds, values | dict(zip(HEAD_TURNS, steadied(reading.turns, 2 * _STEADYING).T, strict=True)))


def _tables(track: Track, reading: Reading, choice: Choice) -> dict[str, bytes]:
    names = ["frame", "seconds", "cluster", *ACTION_UNITS, "yaw", "pitch", "roll", "eye_ratio", "mouth_ratio"]
    columns = [track.numbers + 1, track.seconds, choice.cluster_of + 1, reading.units, np.degrees(reading.turns)]
    rows = np.column_stack([*columns, reading.eyes.mean(1), reading.mouth]).round(4).tolist()
    table = "\n".join([",".join(names), *(",".join(f"{cell:.10g}" for cell in row) for row in rows), ""])
    listed = [
        {
            "name": f"frame_{track.numbers[place] + 1}",
            "picture": f"frames/{number:02d}.png",
            "action_units": dict(zip(ACTION_UNITS, reading.units[place].round(3).tolist(), strict=True)),
        }
        for number, place in enumerate(choice.typical, 1)
    ]
    head = [int(track.numbers[place]) + 1 for place in choice.for_the_head]
    document = {"neutral_frame": head[0], "frames_of_the_head": head, "expressions": listed}
    return {"action_units.csv": table.encode(), "expressions.json": json.dumps(document, indent=1).encode()}
