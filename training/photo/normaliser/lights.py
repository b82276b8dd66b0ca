"""Photographs an albedo in the UV layout, under random lights and through a random camera."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ....inference.asset import Floats
from ....inference.photo.normalise_inputs import GAMMA, SIZE, Reduced, skin_level, to_levels, to_srgb
from ....inference.skin.atlas import field
from ....inference.skin.planes import blurred, step
from .heads import Head

_BLACK, _WHITE = to_levels(np.array([0, 1], np.float32))
_REFLECTANCE = 0.03  # of skin's surface, seen head on


@dataclass(frozen=True)
class Lamp:
    direction: Floats  # (3,)
    colour: Floats  # (3,) linear, with its strength
    breadth: int  # how many of a head's directions it covers: 1 is the sun, and 9 a window


def noise(random: Generator, cells: int, rows: int | None = None) -> Floats:
    """(SIZE, SIZE) smooth noise with a deviation near 1."""
    lattice = random.standard_normal((rows or cells, cells), np.float32)
    return np.asarray(cv2.resize(lattice, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC))


def heading(yaw: float, pitch: float) -> Floats:
    """The unit vector that is so many degrees around the head from the nose, and so many up."""
    yaw, pitch = np.radians([yaw, pitch])
    return np.array([np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)], np.float32)


def random_view(random: Generator) -> Floats:
    return heading(random.normal(0, 9) if random.random() < 0.8 else random.uniform(-65, 65), random.normal(0, 7))


def seen_from(random: Generator, head: Head, view: Floats) -> Floats:
    """(SIZE, SIZE) the skin that a camera sees, between hair, collar and whatever else hides it."""
    facing = np.tensordot(view, head.normals, 1)
    seen = step(facing - random.uniform(0.08, 0.35), 0, 0.08) * step(head.visibility(view, 2), 0.3, 0.7)
    seen *= (field("lid_distance", SIZE) > random.uniform(-0.5, 1.5)) & (field("mouth_distance", SIZE) > -0.5)
    ragged = noise(random, 7)
    hair = field("hairline", SIZE) + 9 * ragged - random.uniform(-28, 20)
    seen *= step(hair, 2, -2) * _face_and_beard()
    if random.random() < 0.25:
        seen *= step(noise(random, random.integers(6, 30)) - random.uniform(0.9, 1.8), 0.1, -0.1)
    return seen


@functools.cache
def _face_and_beard() -> Floats:
    """Unwrapping leaves out ears, neck and the back of the head."""
    no_neck = np.maximum(step(field("neck", SIZE), 0.65, 0.5), step(field("beard_edge", SIZE), 7, 11))
    no_ears = step(blurred(field("ears", SIZE), 1.5), 0.3, 0.2) * step(field("position", SIZE)[1], -24, -27)
    return no_neck * no_ears * field("outer_skin", SIZE)


def photographed(random: Generator, albedo: Floats, creases: Floats, head: Head, view: Floats, seen: Floats) -> Reduced:
    """`albedo` (2, 3, SIZE, SIZE) holds the levels of a Reduced's `mean` and `picked`, and `creases` their depth."""
    drama = random.beta(1.3, 1.3)
    tone = skin_level(albedo[0], seen)
    folds = creases * np.float32(
        -random.uniform(0.2, 1) * (0.25 + 1.5 * drama)
    )  # an old face in hard light is mostly these
    diffuse, gloss = _light(random, head, folds, view, seen, drama)
    gloss *= step(albedo[0, 0] - tone[0], -0.7, -0.1)  # hair has no sheen of the skin's kind
    glints = np.exp(random.uniform(0.1, 0.7) * random.standard_normal((SIZE, SIZE), np.float32) - 0.1)
    linear = np.exp(np.float32(GAMMA) * albedo) * diffuse
    linear[0] += gloss * (0.75 + 0.25 * glints)
    linear[1] += gloss * glints
    levels = _developed(random, np.log(linear + np.float32(1e-5)) / np.float32(GAMMA), tone, seen, drama)
    # A fit's normals are only near to the true ones.
    normals = head.normals + 0.06 * np.stack([noise(random, 14) for _ in range(3)])
    return Reduced(levels[0], levels[1], seen, normals)


def _lamps(random: Generator, view: Floats, drama: float) -> list[Lamp]:
    yaw = np.degrees(np.arctan2(view[0], -view[1]))

    def lamp(around: float, up: float, strength: float, tint: float) -> Lamp:
        breadth = random.choice([1, 2, 4, 9], p=[0.25 * drama, 0.25 * drama, 0.4, 0.6 - 0.5 * drama])
        return Lamp(heading(yaw + around, up), np.float32(strength) * _tint(random, tint), int(breadth))

    around = random.normal(0, 10 + 55 * drama)
    lamps = [lamp(around, random.normal(10 + 18 * drama, 8 + 14 * drama), 1.0, 0.06)]
    if random.random() < 0.55:
        strength = random.uniform(0.1, 1 - 0.6 * drama)
        lamps.append(lamp(random.normal(-0.7 * around, 25), random.normal(5, 22), strength, 0.05 + 0.2 * drama))
    for side in (-1, 1):
        if random.random() < 0.08 + 0.25 * drama:
            lamps.append(lamp(side * random.uniform(75, 130), random.normal(15, 20), random.uniform(0.2, 1.6), 0.25))
    return lamps


def _tint(random: Generator, spread: float) -> Floats:
    """Mostly between warm and cool, and now and then a strong colour."""
    spread *= 3.5 if random.random() < 0.07 else 1
    logarithm = random.normal(0, spread) * np.array([1, 0, -1.2]) + random.normal(0, 0.35 * spread, 3)
    return np.exp(logarithm - logarithm.max() / 2).astype(np.float32)


def _light(
    random: Generator, head: Head, folds: Floats, view: Floats, seen: Floats, drama: float
) -> tuple[Floats, Floats]:
    """Both (3, SIZE, SIZE) linear: the light that the albedo scatters, and that which the surface reflects."""
    normals = _bumpy(random, head.normals, folds)
    grazing = (1 - np.tensordot(view, normals, 1)).clip(0, 1)
    up = random.normal((0, -0.5, 0.35), 0.12 + 0.35 * drama).astype(np.float32)
    sky = np.exp(np.tensordot(up, normals, 1) - 0.5) * (1 - random.uniform(0.6, 1.0) * (1 - head.sky)) ** np.float32(
        1 + drama
    )
    strength = np.float32(random.uniform(0.25, 1.3) * np.exp(-2.0 * drama))
    diffuse = (strength * _tint(random, 0.04 + 0.14 * drama))[:, None, None] * sky
    gloss = diffuse * (random.uniform(0.1, 0.6) * (_REFLECTANCE + 0.35 * (grazing * grazing) ** 2))
    sharpness = random.uniform(14, 70)
    for number, lamp in enumerate(_lamps(random, view, drama)):
        wrap = 0.03 * lamp.breadth
        lit = ((np.tensordot(lamp.direction, normals, 1) + wrap) / (1 + wrap)).clip(0)
        lit *= blurred(head.visibility(lamp.direction, lamp.breadth), 0.5 + 0.3 * lamp.breadth)
        if number == 0 and random.random() < 0.25 * drama:  # the shadow of a hat, of hair or of leaves
            lit *= step(noise(random, random.integers(3, 12)) + 0.5, -random.uniform(0.05, 0.8), 0.1)
        half = (lamp.direction + view) / np.linalg.norm(lamp.direction + view)
        power = np.float32(sharpness / (1 + 0.12 * lamp.breadth))
        fresnel = _REFLECTANCE + (1 - float(half @ view)) ** 5
        lobe = np.exp(power * (np.tensordot(half, normals, 1) - 1)) * np.float32(fresnel * (power + 2) / 8)
        diffuse += lamp.colour[:, None, None] * lit
        gloss += lamp.colour[:, None, None] * (lobe * lit / (1.15 - grazing))
    # Red light spreads furthest under the skin, and it is what bounces into the shadows.
    diffuse[0] = 0.5 * diffuse[0] + 0.5 * blurred(diffuse[0], random.uniform(0.8, 2.5))
    # Hair and collar shade the skin beside them, and no lamp is infinitely far.
    shade = random.uniform(0, 1.6) * (1 - _broad(seen)) ** 2 * (1 - field("colour_trust", SIZE) ** 4 * 0.7)
    shade = np.exp((0.03 + 0.15 * drama) * noise(random, 5) - shade * (1 + 0.4 * noise(random, 6)))
    shade *= np.exp(1.5 * folds)
    oil = random.lognormal(-0.35, 0.55) * (0.55 + 0.7 * field("t_zone", SIZE)) * np.exp(0.25 * noise(random, 40))
    bounce = np.float32(random.uniform(0.003, 0.05)) * np.array([1, 0.45, 0.28], np.float32)[:, None, None]
    return diffuse * shade + bounce, gloss * (shade * oil)


def _broad(seen: Floats) -> Floats:
    small = blurred(cv2.resize(seen, (SIZE // 4,) * 2, interpolation=cv2.INTER_AREA), 2.0)
    return np.asarray(cv2.resize(small, (SIZE, SIZE)))


def _bumpy(random: Generator, normals: Floats, folds: Floats) -> Floats:
    """A real face has forms that the mesh lacks."""
    rough = random.uniform(0.3, 1.3)
    bumpy = normals.copy()
    for axis in (0, 2):
        form = 0.075 * noise(random, 16) + 0.04 * rough * noise(random, 36)
        bumpy[axis] += form + (axis - 1) * form[:, ::-1]
    bumpy[0] -= cv2.Sobel(folds, -1, 1, 0, scale=0.3)
    bumpy[2] += cv2.Sobel(folds, -1, 0, 1, scale=0.3)
    return bumpy / np.sqrt((bumpy * bumpy).sum(0))


def _developed(random: Generator, levels: Floats, tone: Floats, seen: Floats, drama: float) -> Floats:
    """Exposure, white balance, contrast, saturation, the shoulder of the tone curve, and clipping."""
    lit = skin_level(levels[0], seen)
    levels -= lit[:, None, None]
    levels *= np.float32(np.exp(random.normal(0.08 * drama, 0.04 + 0.06 * drama)))
    saturation = random.normal(0, 0.03 + 0.12 * drama)
    levels += np.float32(saturation) * (levels - levels[:, 1:2])
    # Cameras expose dark skin up, and balance out most of the light's colour.
    exposure = random.normal(0.13 - 0.1 * drama - 0.12 * (tone[1] + 0.6), 0.08 + 0.08 * drama)
    cast = 0.6 * (lit - tone - (lit - tone).mean()) + np.log(_tint(random, 0.1)) / GAMMA
    levels += (tone + exposure + cast + saturation * (tone - tone[1])).astype(np.float32)[:, None, None]
    knee = np.float32(random.uniform(0.03, 0.35))
    over = (levels - (_WHITE - knee)).clip(0)
    levels -= over * over / (over + np.float32(1.3) * knee)
    # A curve with a deep toe takes blue to black first, and so makes shadows redder.
    toe = np.float32(random.uniform(0, 0.2 * drama))
    levels -= toe * (np.float32(tone[1] + exposure - 0.15) - levels).clip(0)
    if random.random() < 0.5 * drama + 0.1:  # vivid colour, as an editor gives it: skin may be left with no blue at all
        srgb = to_srgb(levels)
        srgb += np.float32(random.uniform(0.1, 1.1)) * (srgb - 0.4 * srgb[:, :1] - 0.6 * srgb[:, 1:2])
        levels = to_levels(srgb.clip(0, 1))
    return levels.clip(_BLACK, _WHITE)
