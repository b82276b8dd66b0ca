"""Training pictures: a labelled frame, moved and relit, with things put before and behind the head."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ....inference.asset import Bytes, Floats
from ....inference.photo.occlusion import SIZE
from ....inference.photo.sighting import landmark_twins
from . import glasses, hair, things
from .frames import OUTSIDE, STORED, UNSURE, Frame
from .layers import Layer, Random, blurred, cloth, mixed, noise

# How often each is put in a training picture, from the skin outward.
KINDS = {
    "background": 0.25,
    "clothes": 0.07,
    "real hair": 0.17,
    "glasses": 0.27,
    "sunglasses": 0.11,
    "curtain": 0.07,
    "fringe": 0.13,
    "strands": 0.25,
    "hat": 0.07,
    "hand": 0.17,
    "thing": 0.08,
}
_DRAWN = {
    "clothes": things.clothes,
    "glasses": glasses.glasses,
    "sunglasses": glasses.sunglasses,
    "curtain": hair.curtain,
    "fringe": hair.fringe,
    "strands": hair.strands,
    "hat": things.hat,
    "thing": things.thing,
}
_HIDDEN, _CLEAR = 0.22, 0.1  # skin is hidden under more alpha than the first, and unsure down to the second


@dataclass(frozen=True)
class Scene:
    pixels: Bytes  # (SIZE, SIZE, 3) sRGB
    points: Floats  # (468, 2)
    label: Bytes  # (SIZE, SIZE) 0, 1 for skin, or a value above 1 where that is not known
    hidden: np.ndarray  # (SIZE, SIZE) true on skin that an occluder was put over


def random_kinds(rng: Random) -> list[str]:
    return [kind for kind, share in KINDS.items() if rng.random() < share]


def scene(frame: Frame, kinds: Sequence[str], donors: Sequence[Frame], rng: Random) -> Scene:
    """`donors` are photographs that give their hair and surroundings."""
    picture, points, label = _moved(frame, rng.uniform(0.92, 1.1, 2), rng.normal(0, 5, 2), rng)
    skin = frame.skin_colour
    if rng.random() < 0.2:
        for layer in things.marks(points, skin, rng):
            picture = mixed(picture, layer.colour, layer.alpha)
    if rng.random() < 0.3:
        picture = _harsher(picture, rng)
    if frame.name.startswith("own/") or "background" in kinds:
        kept = label % OUTSIDE > 0
        backdrop = _backdrop(donors, skin, rng)
        picture = mixed(backdrop, picture, blurred(kept.astype(np.float32), rng.uniform(0.5, 1.1)))
        label %= OUTSIDE

    bare, cover = picture, np.zeros((SIZE, SIZE), np.float32)
    for kind in kinds:
        for layer in _layers(kind, bare, points, donors, rng):
            if layer.shadow:
                picture = _darkened(picture, layer.shadow * _cast(layer.alpha, rng))
            picture = mixed(picture, layer.colour, layer.alpha)
            if layer.hides:
                cover = np.maximum(cover, layer.alpha)
    hidden = (label == 1) & (cover > _HIDDEN)
    label[(label == 1) & (cover > _CLEAR)] = UNSURE
    label[cover > _HIDDEN] = 0
    return Scene(_photographed(picture, rng), points, label, hidden)


def _layers(kind: str, bare: Floats, points: Floats, donors: Sequence[Frame], rng: Random) -> list[Layer]:
    if kind == "hand":
        return things.hand(bare, points, rng)
    if kind == "real hair":
        # All that is not skin in another photograph, lowered and narrowed so that it covers part of this face.
        shift = np.array([rng.normal(0, 12), rng.uniform(0, 45)])
        picture, _, label = _moved(donors[rng.integers(len(donors))], rng.uniform(0.9, 1.2, 2), shift, rng)
        return [
            Layer(
                picture,
                blurred((_continued(label) == 0).astype(np.float32), rng.uniform(0.6, 1.3)),
                shadow=rng.uniform(0, 0.4),
            )
        ]
    return _DRAWN[kind](points, rng) if kind in _DRAWN else []


def _continued(label: Bytes) -> Bytes:
    """Outside the photograph, the label of the nearest pixel within it, which the picture there repeats."""
    outside = np.uint8(label == OUTSIDE)
    _, nearest = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    return label[outside == 0][nearest - 1]


def _moved(frame: Frame, zoom: np.ndarray, shift: np.ndarray, rng: Random) -> tuple[Floats, Floats, Bytes]:
    """The picture, landmarks and label at SIZE, mirrored half of the time."""
    angle, mirror = rng.normal(0, 0.06), rng.choice([-1, 1])
    turn = (
        np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * zoom * [mirror, 1] * SIZE / STORED
    )
    to_scene = np.c_[turn, (SIZE - 1) / 2 + shift - turn @ np.full(2, (STORED - 1) / 2)]
    picture = cv2.warpAffine(frame.pixels, to_scene, (SIZE, SIZE), borderMode=cv2.BORDER_REPLICATE)
    label = cv2.warpAffine(
        frame.label, to_scene, (SIZE, SIZE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
    )
    points = frame.points[landmark_twins()] if mirror < 0 else frame.points
    return picture.astype(np.float32), (points @ turn.T + to_scene[:, 2]).astype(np.float32), label


def _backdrop(donors: Sequence[Frame], skin: Floats, rng: Random) -> Floats:
    kind = rng.random()
    if kind < 0.45:
        return cloth(rng)
    if kind < 0.6:  # a wall in the colour of the skin
        return cv2.merge(
            [
                float(channel) * (1 + 0.05 * noise(rng, 3))
                for channel in skin * rng.uniform(0.6, 1.4) * rng.normal(1, 0.07, 3)
            ]
        )
    donor = donors[rng.integers(len(donors))]
    side = rng.integers(50, 140)
    x, y = rng.integers(30, STORED - side - 30), rng.integers(0, STORED - side)
    patch = np.where(donor.label[..., None] == 1, donor.pixels[::-1, :, ::-1], donor.pixels)[y : y + side, x : x + side]
    return cv2.resize(patch, (SIZE, SIZE)).astype(np.float32)


def _harsher(picture: Floats, rng: Random) -> Floats:
    """Deeper wrinkles and brighter highlights, which are easily taken for strands and for wire."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    detail = grey - blurred(grey, rng.uniform(2, 6))
    shine = (detail - rng.uniform(2, 10)).clip(0, 30) * np.float32(rng.uniform(0, 2.5))
    deepened = _darkened(picture, (-detail / (grey + 20)).clip(-0.3, 0.5) * np.float32(rng.uniform(0, 1.2)))
    return deepened + cv2.merge([shine] * 3)


def _cast(alpha: Floats, rng: Random) -> Floats:
    offset = np.array([[1, 0, rng.normal(0, 2.5)], [0, 1, rng.uniform(1, 8)]])
    return blurred(cv2.warpAffine(alpha, offset, (SIZE, SIZE), flags=cv2.INTER_NEAREST), rng.uniform(1.3, 4))


def _darkened(picture: Floats, amount: Floats) -> Floats:
    return picture * cv2.merge([np.float32(1 - amount)] * 3)


def _photographed(picture: Floats, rng: Random) -> Bytes:
    """Under another light, through another camera."""
    if rng.random() < 0.3:
        shade = (noise(rng, rng.integers(2, 5)) * np.exp(rng.uniform(-0.7, 2))).clip(0, 1)
        picture = _darkened(picture, shade * np.float32(rng.uniform(0.2, 0.7)))
    grey = 1.0 if rng.random() < 0.06 else rng.uniform(-0.2, 0.35)
    gains = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.05, (3, 1)))
    pixels = cv2.convertScaleAbs(
        cv2.transform(picture, gains * ((1 - grey) * np.eye(3) + grey * np.array([0.3, 0.59, 0.11]))).clip(0)
    )
    curve = (np.arange(256) / 255) ** np.exp(rng.normal(0, 0.2))
    pixels = cv2.LUT(pixels, np.uint8(255 * curve + rng.exponential(6) * (1 - curve).clip(0, 1)))
    if rng.random() < 0.25:
        pixels = blurred(pixels, rng.uniform(0.4, 1.3))
    if rng.random() < 0.3:
        grain = rng.standard_normal((SIZE, SIZE), np.float32) * np.float32(rng.uniform(1, 6))
        pixels = cv2.add(pixels, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1], 1)
    return pixels
