"""Drawn hands, hats, clothes and other things in front of a face, and marks on it that still count as skin."""

import cv2
import numpy as np

from ....inference import landmark_ids as ids
from ....inference.asset import Floats
from .layers import (
    MM,
    Layer,
    Random,
    any_colour,
    blank,
    blurred,
    cloth,
    coverage,
    fill,
    flat,
    mixed,
    noise,
    oval,
    shaded,
    stroke,
)


def hand(picture: Floats, points: Floats, rng: Random) -> list[Layer]:
    """Covered in a patch of the face's own cheek, reaching in from below or from the side."""
    target = points[ids.OUTLINE[rng.integers(7, 30)]]
    target = target + rng.uniform(0, 0.8) * (points[ids.NOSE_TIP] - target)
    heading = -np.pi / 2 + rng.normal(0, 0.5) + 0.008 * (points[ids.NOSE_TIP, 0] - target[0])
    ahead, aside = _unit(heading), _unit(heading + np.pi / 2)
    width, fan, curl = MM * rng.uniform(15, 22), rng.uniform(0, 0.2), rng.normal(0, 0.25)
    is_fist = rng.random() < 0.3
    knuckles = target - ahead * (30 if is_fist else 65)
    palm = knuckles - ahead * 1.9 * width
    parts = [(np.stack([palm - 200 * ahead, palm]), 3 * width), (np.stack([palm - 20 * ahead, palm]), 4.2 * width)]
    fingers = [(place, place * fan, 0.0) for place in (-1.5, -0.5, 0.5, 1.5)]
    thumb = rng.choice([-1, 1])
    for place, splay, back in [*fingers, (1.9 * thumb, thumb * rng.uniform(0.3, 1), 45.0)]:
        length = (12 if is_fist and rng.random() < 0.85 else 26) * (1 - 0.08 * abs(place)) * rng.uniform(0.9, 1.1)
        joints = [knuckles + aside * place * width * 0.97 - ahead * (back + 14)]
        for joint in range(3):
            joints.append(joints[-1] + _unit(heading + splay + curl * joint) * length * (1.3, 0.9, 0.75)[joint])
        parts.append((np.array(joints), width * rng.uniform(0.9, 1.03)))

    whole, apart, creases, nails = blank(), blank(), blank(), blank()
    for number, (joints, thickness) in enumerate(parts):
        stroke(whole, [joints], thickness)
        if number > 1:
            stroke(apart, [joints[1:]], thickness + 1, 0)
            stroke(nails, [joints[3] + np.outer([0, 0.25], joints[2] - joints[3])], thickness * 0.55)
            for joint in np.repeat(joints[1:3], 3, 0) + rng.normal(0, 1.8, (6, 2)):
                stroke(creases, [joint + np.outer([-0.3, 0.3], aside * thickness)], 0.5)
        stroke(apart, [joints], thickness - 1)
    depth = cv2.distanceTransform(np.uint8(coverage(apart) > 0.9), cv2.DIST_L2, 3)
    height = blurred(np.sqrt(1 - (1 - np.minimum(depth / (0.6 * width), 1)) ** 2, dtype=np.float32), 1.2)
    slope = cv2.Sobel(height, -1, 1, 0) * rng.normal(0, 0.2) + cv2.Sobel(height, -1, 0, 1) * rng.uniform(0, 0.25)
    light = 1 - rng.uniform(0.2, 0.55) * (1 - height) + slope - rng.uniform(0, 0.4) * blurred(coverage(creases), 0.7)
    light += 0.07 * noise(rng, 9) + 0.02 * noise(rng, 90)
    light = light.clip(0.1).astype(np.float32)
    x, y = points[max((50, 280), key=lambda cheek: abs(points[cheek, 0] - points[ids.NOSE_TIP, 0]))]
    cheek = cv2.getRectSubPix(picture, (22, 22), (float(x), float(y) + 4))
    onto = cv2.getRotationMatrix2D((0, 0), np.degrees(heading), rng.uniform(1, 2.5))
    skin = cv2.warpAffine(cheek, onto, picture.shape[:2], borderMode=cv2.BORDER_REFLECT)
    tone = cheek.mean((0, 1))
    skin = mixed(flat(tone), skin, np.full_like(light, rng.uniform(0.2, 0.8)))
    gains = rng.uniform(0.9, 1.25) * rng.normal(1, 0.02, 3)
    colour = skin * cv2.merge([float(gain) * light**power for gain, power in zip(gains, (0.85, 1.1, 1.2), strict=True)])
    nail = any_colour(rng) if rng.random() < 0.2 else tone * 0.75 + 55
    colour = mixed(colour, shaded(nail, light), coverage(nails) * np.float32(rng.random()))
    return [Layer(colour, blurred(coverage(whole), rng.uniform(0.4, 1.1)), shadow=rng.uniform(0.15, 0.6))]


def hat(points: Floats, rng: Random) -> list[Layer]:
    top, brow = points[ids.OUTLINE[0]], points[ids.NASION]
    x = np.linspace(-1, 1, 21) * rng.uniform(70, 150)
    y = rng.uniform(top[1] - 8, brow[1] - 6) + rng.normal(0, 0.1) * x + rng.uniform(-0.002, 0.005) * x**2
    edge = np.stack([x + points[[234, 454], 0].mean(), y], 1)
    plane = fill(blank(), np.vstack([edge, (edge[::-1] - edge[10]) * [0.7, 1] + edge[10] - [0, rng.uniform(25, 130)]]))
    return [Layer(cloth(rng), blurred(coverage(plane), 0.6), shadow=rng.uniform(0.2, 0.75))]


def clothes(points: Floats, rng: Random) -> list[Layer]:
    """A collar, a scarf up to the mouth, a surgical mask, or a hood around the face."""
    kind, chin = rng.random(), points[ids.CHIN]
    if kind < 0.2:
        mask = np.vstack([points[list(ids.OUTLINE[9:28])], points[rng.choice([195, 4, 164])]])
        plane = fill(blank(), mask + 0.06 * (mask - mask.mean(0)))
        stroke(plane, [points[[323, 356]], points[[93, 127]]], 2)
    elif kind < 0.4:
        opening = points[list(ids.OUTLINE)]
        plane = fill(np.invert(blank()), opening.mean(0) + (opening - opening.mean(0)) * rng.uniform(0.85, 1.08, 2), 0)
    else:
        x = np.linspace(-1, 1, 31) * 200
        rise = np.minimum(np.abs(x / rng.uniform(45, 70)) ** rng.uniform(1, 3), 1) * rng.uniform(0, 45)
        edge = chin + np.stack([x, rng.uniform(-25, 45) - rise + rng.normal(0, 0.08) * x], 1)
        plane = fill(blank(), np.vstack([edge, [[500, 500], [-200, 500]]]))
    return [Layer(cloth(rng), blurred(coverage(plane), 0.6), shadow=rng.uniform(0, 0.3))]


def thing(points: Floats, rng: Random) -> list[Layer]:
    """A microphone, a phone, a cup, a straw or a wire."""
    centre = points[rng.integers(len(points))] + rng.normal(0, 18, 2) + [0, 15]
    plane, away = blank(), _unit(np.pi / 2 + rng.normal(0, 0.9))
    if rng.random() < 0.75:
        outline = oval(np.zeros(2), rng.uniform(10, 38, 2), rng.uniform(1.5, 8))
        fill(plane, centre + outline @ np.stack([away, away[::-1] * [1, -1]]))
    stroke(plane, [np.stack([centre, centre + 250 * away])], np.exp(rng.uniform(0.7, 3.3)))
    return [Layer(cloth(rng), blurred(coverage(plane), rng.uniform(0.4, 1.5)), shadow=rng.uniform(0, 0.5))]


def marks(points: Floats, skin: Floats, rng: Random) -> list[Layer]:
    """Moles, and sometimes lipstick and eye shadow."""
    moles, paint = blank(), blank()
    for place in points[rng.integers(len(points), size=rng.integers(1, 12))]:
        fill(moles, oval(place + rng.normal(0, 6, 2), rng.uniform(0.6, 2.4) * rng.uniform(0.8, 1.2, 2)))
    if rng.random() < 0.4:
        for lip in (ids.UPPER_LIP, ids.LOWER_LIP):
            fill(paint, points[[*lip[0], *lip[-1][::-1]]])
    if rng.random() < 0.4:
        for lid in ([33, 160, 158, 133, 190, 56, 27, 30, 130], [263, 387, 385, 362, 414, 286, 257, 260, 359]):
            fill(paint, points[lid])
    return [
        Layer(flat(skin * rng.uniform(0.25, 0.6)), blurred(coverage(moles), 0.6), hides=False),
        Layer(flat(any_colour(rng) * [0.8, 0.35, 0.5]), blurred(coverage(paint), 1.2) * np.float32(0.65), hides=False),
    ]


def _unit(angle: float) -> np.ndarray:
    return np.array([np.cos(angle), np.sin(angle)])
