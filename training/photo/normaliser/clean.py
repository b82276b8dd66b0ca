"""The clean domain: albedos of our own heads, of the scans, and of the training half of the studio set."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....inference.asset import Floats
from ....inference.photo.normalise_inputs import GAMMA, SIZE, Reduced, reduced, skin_level, smoothed, surroundings
from ....inference.photo.types import TEXTURE_SIZE, Texture
from ....inference.recipe import Recipe
from ....inference.skin import skin_maps
from ....inference.skin.atlas import field
from ....inference.skin.planes import blurred, resized, step
from ....inference.skin.wrinkles import wrinkles


@dataclass(frozen=True)
class Albedo:
    levels: Floats  # (2, 3, SIZE, SIZE) a Reduced's `mean` and `picked`
    trust: Floats  # (SIZE, SIZE) 1 where it is known
    bearded: bool = False
    creases: Floats | None = None  # (SIZE, SIZE) about 1 in a deep wrinkle

    @functools.cached_property
    def tone(self) -> Floats:
        return skin_level(self.levels[0], self.trust)


def whole_albedo(colour: Floats, trust: Floats | None = None) -> Albedo:
    """From sRGB (TEXTURE_SIZE, TEXTURE_SIZE, 3), 0 to 1."""
    maps = reduced(Texture(colour, np.ones((TEXTURE_SIZE,) * 2, np.float32), np.zeros((SIZE, SIZE, 3), np.float32)))
    return Albedo(np.stack([maps.mean, maps.picked]), maps.seen if trust is None else trust)


def generated(seed: int) -> Albedo:
    """Each tone of the Monk scale is as likely as any other, and so is each age. One in three has a beard."""
    random = np.random.default_rng(seed)
    beard = {"gender": 1.0, "facial_hair": random.uniform(0.3, 1)} if seed % 3 == 0 else {"facial_hair": 0.0}
    recipe = Recipe(seed=seed, skin_tone=1 + 9 * (seed * 0.618 % 1), age=random.uniform(18, 80), **beard)
    albedo, lines = skin_maps(recipe, device="cpu").albedo / np.float32(255), wrinkles(recipe, TEXTURE_SIZE, False)
    creases = resized(lines.sharp, SIZE) + resized(lines.soft, SIZE) + resized(lines.broad, SIZE)
    return replace(whole_albedo(albedo), bearded=seed % 3 == 0, creases=creases)


def studio_albedos(photos: Sequence[Reduced], male: Sequence[bool]) -> list[Albedo]:
    """Even a studio's light leaves highlights, and falls off toward the sides. The middle of the face is kept:
    its soft shading stands for relief that the mesh lacks, and a face is known by it.

    The fall-off that all the women share is taken out first, as on a man it cannot be told from a beard's shadow.
    """
    matt = [Albedo(_without_highlights(maps), _plainly_seen(maps)) for maps in photos]
    women = [albedo for albedo, is_male in zip(matt, male) if not is_male]
    weights = np.array([albedo.trust * _plain() for albedo in women])
    shared = np.einsum("nyx,ncyx->cyx", weights, [a.levels[0] - a.tone[:, None, None] for a in women])
    shared, weight = shared + shared[..., ::-1], weights.sum(0) + weights.sum(0)[:, ::-1]
    shared = smoothed(shared / (weight + 1e-6), weight, 4.5) * _outskirts()
    return [_evened(replace(albedo, levels=albedo.levels - shared), is_male) for albedo, is_male in zip(matt, male)]


def evenest(photos: Sequence[Reduced], count: int) -> list[Albedo]:
    """The middle of the faces whose plain skin varies least, and is least hidden."""
    inner = _plain() * (1 - _outskirts())

    def unevenness(maps: Reduced) -> float:
        straying = np.abs(maps.mean - skin_level(maps.mean, maps.seen)[:, None, None]).mean(0)
        return float(np.average(np.where(maps.seen > 0.5, straying, 0.4), weights=inner))

    chosen = sorted(photos, key=unevenness)[:count]
    middles = (Albedo(_without_highlights(maps), _plainly_seen(maps) * (1 - _outskirts())) for maps in chosen)
    return [_evened(albedo, male=True) for albedo in middles]


def _evened(albedo: Albedo, male: bool) -> Albedo:
    """Without the sitter's own fall-off, and without what one side has more of than the other, broadly."""
    ratio, weight = albedo.levels[0] - albedo.tone[:, None, None], albedo.trust * _plain()
    hairless = step(field("beard_edge", SIZE), 6, -12) if male else 1
    ratio -= smoothed(ratio, weight * hairless, 10.0) * _outskirts() * hairless
    sideways = smoothed((ratio - ratio[..., ::-1]) / 2, weight * weight[:, ::-1], 4.0)
    return replace(albedo, levels=ratio + albedo.levels - albedo.levels[0] - sideways + albedo.tone[:, None, None])


def _without_highlights(maps: Reduced) -> Floats:
    """A highlight is white light on top of the skin's: what is both brighter and whiter than the skin."""
    skin, around = np.exp(GAMMA * skin_level(maps.mean, maps.seen)), surroundings(maps)
    linear = np.exp(np.float32(GAMMA) * around)
    blueness, brighter = skin[2] / skin[0], linear[1] - 1.3 * skin[1]
    whiter = (linear[2] - blueness * linear[0]) / max(1 - blueness, 0.35)
    white = 0.85 * np.min([whiter + 0.3 * brighter, brighter, linear.min(0) - skin[2]], 0).clip(0)
    detail = (np.stack([maps.mean, maps.picked]) - around) * (1 - white / linear[1])  # glints go with it
    return np.log(linear - white) / np.float32(GAMMA) + detail


def _plainly_seen(maps: Reduced) -> Floats:
    """Away from the hair and from the outline, where the background may have come in."""
    inside = step(blurred(np.maximum(maps.seen, 1 - _outskirts()), 3.0), 0.75, 0.95)
    return step(maps.seen, 0.7, 1.0) * inside * step(field("hairline", SIZE), -12, -24)


def _plain() -> Floats:
    """Skin that is not brow, lid, nostril or lip."""
    down = np.arange(SIZE, dtype=np.float32)[:, None] / SIZE
    around_eyes = step(blurred(step(field("lid_distance", SIZE), 11.5, 8), 5.0), 0.02, 0.15) * step(down, 0.43, 0.4)
    openings = step(field("lip_distance", SIZE), 1, 5) * step(field("nostril_distance", SIZE), 1, 3.9)
    return (1 - around_eyes) * openings


def _outskirts() -> Floats:
    """0 out to the cheekbones, and 1 at the outline of the face."""
    down, across = np.mgrid[:SIZE, :SIZE].astype(np.float32) / SIZE
    oval = step(np.hypot((across - 0.5) / 0.23, (down - 0.47) / 0.32), 0.68, 1.05)
    return oval * step(np.hypot((np.abs(across - 0.5) - 0.09) / 0.11, (down - 0.32) / 0.085), 0.5, 1.3)
