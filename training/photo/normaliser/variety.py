"""Many albedos from few. Whatever is drawn here is something that the normaliser learns to keep."""

import cv2
import numpy as np
from numpy.random import Generator

from ....inference.asset import Floats
from ....inference.photo.normalise_inputs import SIZE, to_levels
from ....inference.skin.atlas import field
from ....inference.skin.planes import blurred, step
from ....inference.skin.tone import lab_to_srgb, tone_lab
from .clean import Albedo
from .lights import noise

_HAIR_LEVEL = -2.0
_REDNESS = np.array([0.15, -1.0, -0.8], np.float32)[:, None, None]
_MELANIN = np.array([-0.75, -1.0, -1.2], np.float32)[:, None, None]


def varied(random: Generator, generated: Albedo, real: Albedo | None) -> tuple[Floats, Floats]:
    """A real face, if any, set into a generated head and given that head's tone: an Albedo's levels and creases."""
    tone, creases = generated.tone, generated.creases
    assert creases is not None
    ratio = generated.levels - tone[:, None, None]
    ratio *= np.float32(random.uniform(0.85, 1.45))
    if real:
        own = real.tone
        # Brows and lashes are as dark on any skin, so they stand out less on a dark one.
        # And what is left of the sheen on a dark skin would stand out less on a light one.
        low, high = sorted((tone[1] - _HAIR_LEVEL, own[1] - _HAIR_LEVEL))
        contrast = (low / high) ** 0.6 * random.uniform(0.95, 1.35)
        face = (real.levels - own[:, None, None]) * np.float32(contrast)
        if random.random() < 0.5:  # the sitters are young
            face += _plain_detail(ratio)
        else:
            creases = 0.25 * creases
        cover = real.trust * step(blurred(real.trust, 1.5), 0.3, 0.8)
        if generated.bearded:
            cover *= 1 - step(field("beard_edge", SIZE), -8, 2) * step(field("lip_distance", SIZE), -1, 1)
        ratio += cover * (face - ratio)
    ratio[1] = ratio[0] + np.float32(random.uniform(0.3, 1.4)) * (ratio[1] - ratio[0])
    ratio += _marks(random) + _heavier_brows(random, ratio[0])
    undertone = to_levels(lab_to_srgb(tone_lab(5, random.normal(0, 0.8)))) - to_levels(lab_to_srgb(tone_lab(5, 0)))
    levels = ratio + (tone + undertone + np.float32(random.normal(0, 0.04)))[:, None, None]
    if not generated.bearded and random.random() < 0.35:
        _make_up(random, levels, tone)
    *planes, creases = _warped(random, [*levels[0], *levels[1], creases])
    return np.reshape(planes, levels.shape).clip(*to_levels(np.array([0, 1], np.float32))), creases


def _plain_detail(ratio: Floats) -> Floats:
    return (ratio - np.stack([blurred(plane, 2.5) for plane in ratio[0]])).clip(-0.08, 0.08) * field(
        "detail_trust", SIZE
    )


def _heavier_brows(random: Generator, ratio: Floats) -> Floats:
    """(3, SIZE, SIZE) the brows once more, a little shifted: thicker and darker than the sitters' and our own."""
    rows = slice(SIZE * 23 // 100, SIZE * 33 // 100)
    dark = np.zeros_like(ratio)
    dark[:, rows] = ratio[:, rows] * step(ratio[1, rows], -0.08, -0.25)
    dark *= step(field("lid_distance", SIZE), 9, 11.9) * step(field("hairline", SIZE), -12, -22)
    return np.roll(dark, -random.integers(3), 1) * np.float32(random.uniform(-0.6, 0.8)).clip(0)


def _marks(random: Generator) -> Floats:
    """(3, SIZE, SIZE) soft forms that both sides share, flushes, dark rings, spots and moles."""
    flush = sum(random.exponential(0.025) * field(name, SIZE) for name in ("cheeks", "nose", "chin"))
    flush = flush * (1 + 0.4 * noise(random, 30)) + random.uniform(0, 0.02) * noise(random, random.integers(8, 40))
    rings = random.exponential(0.03) * field("under_eyes", SIZE) + random.exponential(0.02) * field("sockets", SIZE)
    spots = np.zeros((SIZE, SIZE), np.float32)
    for _ in range(random.poisson(5)):
        centre = random.integers(SIZE // 4, 3 * SIZE // 4, 2).tolist()
        cv2.circle(spots, centre, int(random.exponential(0.9)), random.uniform(0.1, 0.5), -1)
    forms = random.uniform(0, 0.025) * noise(random, random.integers(14, 44))
    return np.asarray(forms + forms[:, ::-1] + _REDNESS * flush + _MELANIN * (rings + blurred(spots, 0.6)), np.float32)


def _make_up(random: Generator, levels: Floats, tone: Floats) -> None:
    lipstick = lab_to_srgb((random.uniform(25, 58), random.uniform(22, 58), random.uniform(-8, 30)))
    lips = step(field("lip_distance", SIZE) - random.normal(0, 0.6), 0.7, -0.7) * random.uniform(0.3, 1)
    lid, upper = field("lid_distance", SIZE), field("upper_lid", SIZE)
    shadow = step(lid, random.uniform(5, 11.9), 2) * (0.35 + 0.65 * upper) * random.uniform(0, 1)
    liner = step(lid - random.uniform(0.5, 2.5) * (0.4 + upper), 1, 0) * random.uniform(0, 1)
    levels += lips * (to_levels(lipstick) - tone - (-0.1, -0.3, -0.22)).astype(np.float32)[:, None, None]
    levels += shadow * (random.normal(-0.2, 0.15) + random.normal(0, 0.1, 3)).astype(np.float32)[:, None, None]
    levels += liner * (np.float32(_HAIR_LEVEL) - levels)


def _warped(random: Generator, planes: list[Floats]) -> list[Floats]:
    """A fit is never exact, and a face is not symmetric. The nearest texel is taken, so that no detail is lost."""
    y, x = np.mgrid[:SIZE, :SIZE].astype(np.float32)
    if random.random() < 0.5:
        x = SIZE - 1 - x
    free = 0.3 + 0.7 * step(np.minimum(field("lid_distance", SIZE), 2 * field("lip_distance", SIZE)), 2, 11)
    x, y = (place + 1.1 * free * noise(random, 8) for place in (x, y))
    return [cv2.remap(plane, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE) for plane in planes]
