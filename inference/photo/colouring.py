"""The colouring controls that make the generated skin look like a photographed one."""

import cv2
import numpy as np

from ..asset import Floats
from ..recipe import CODE_SIZES, Recipe
from ..skin import DRAFT_SIZE
from ..skin.albedo import bare_skin
from ..skin.layers import build_layers
from ..skin.tone import lab_to_srgb, linear_to_srgb, tone_lab
from .colouring_eyes import LUMINANCE, EyeColours, eye_colours, to_linear
from .colouring_hair import hair_controls
from .colouring_spots import spot_controls
from .labels import Labels, usual
from .normalise import skin_colour
from .types import Texture

__all__ = ["EyeColours", "albedo_colour", "estimate_colouring", "eye_colours", "tone_controls"]

_LIGHTEST, _DARKEST = 75.0, 19.0  # L* of an albedo: a little beyond the ends of the tone scale
_WHITES = (0.17, 0.55)  # the luminance of the white of the eye in a well-exposed photo, on any skin
# A cast leaves skin this far from its usual hue, in radians, and chroma, as a logarithm: up to the first
# number it is the person's own, and no more than the second is let through.
_HUE_ROOM, _CHROMA_ROOM = (0.14, 0.26), (0.2, 0.34)


def albedo_colour(seen: Floats, labels: Labels, sclera: Floats | None, greyscale: bool) -> Floats:
    """(3,) the skin's sRGB albedo, from its sRGB in the photo and that of the white of the eye.

    A colour that skin can have is kept. Skin is made lighter only as far as the eyes show the photo to be dark.
    """
    tone, spread = usual(labels, "skin_tone")
    as_seen, exposed = _lab(seen), _lab(_well_exposed(seen, sclera, tone, spread))
    lightness, (_, a, b) = exposed[0], max(as_seen, exposed)  # highlights are pale already: darker must not be greyer
    if greyscale:  # monochrome prints show skin lighter than it is
        lightness = min(lightness, (lightness + tone_lab(tone, 0)[0]) / 2)
    if lightness > _LIGHTEST - 5:
        lightness = _LIGHTEST - 5 + 5 * np.tanh((lightness - _LIGHTEST + 5) / 5)
    lightness = max(lightness, _DARKEST)
    _, usual_a, usual_b = tone_lab(_tone_at(lightness), usual(labels, "undertone")[0])
    colour = complex(usual_a, usual_b)
    if not greyscale:
        cast = np.log(complex(a, b) / colour + 1e-6)
        colour *= np.exp(complex(_reined(cast.real, *_CHROMA_ROOM), _reined(cast.imag, *_HUE_ROOM)))
    return lab_to_srgb((lightness, colour.real, colour.imag))


def estimate_colouring(texture: Texture, labels: Labels, device: str = "auto") -> dict[str, float]:
    """Values of colouring controls, from a normalised texture. `graying` is there only if the hair is clearly grey."""
    colour = skin_colour(texture)
    plain = dict.fromkeys(("facial_hair", "freckles", "moles", "graying"), 0) | tone_controls(colour)
    code = [0] * CODE_SIZES["skin_code"]
    guess = Recipe(age=labels.age, gender=labels.gender, ancestry=labels.ancestry, skin_code=code, **plain)
    # Cheeks and forehead are not exactly the tone, so the guess is put right by what it paints there.
    planes = bare_skin(guess, build_layers(guess, DRAFT_SIZE, device, draft=True))
    bare = cv2.resize(cv2.merge(list(planes)), texture.confidence.shape)
    gain = (colour + 1e-4) / (skin_colour(Texture(bare, texture.confidence, texture.normals)) + 1e-4)
    tone = tone_controls(gain * lab_to_srgb(tone_lab(guess.skin_tone, guess.undertone)))
    hair = hair_controls(texture, cv2.merge(list(planes * gain[:, None, None])), guess, labels)
    return {name: round(value, 2) for name, value in (tone | hair | spot_controls(texture, labels)).items()}


def tone_controls(colour: Floats) -> dict[str, float]:
    """The `skin_tone` and `undertone` whose albedo is nearest to an sRGB colour."""
    lightness, *chroma = _lab(colour)
    tone, undertones = _tone_at(lightness), np.linspace(-1, 1, 41)
    misses = [np.hypot(*np.subtract(tone_lab(tone, undertone)[1:], chroma)) for undertone in undertones]
    return {"skin_tone": tone, "undertone": float(undertones[np.argmin(misses)])}


def _well_exposed(seen: Floats, sclera: Floats | None, tone: float, spread: float) -> Floats:
    """The sRGB that skin would have in a usual exposure, if such people's `skin_tone` has this mean and spread."""
    linear = to_linear(np.clip(seen, 0.02, 1))
    luminance = float(linear @ LUMINANCE)
    if sclera is not None:
        # The further out the white, the surer that the photo is to blame, and the nearer to a usual white it is taken.
        white = max(float(to_linear(sclera) @ LUMINANCE), 1e-3)
        exposed = luminance * (np.clip(white, *_WHITES) / white) ** 1.4
        darkish, fairish = _luminance(tone + spread), _luminance(tone - spread)
        luminance = float(np.clip(exposed, min(luminance, fairish), max(luminance, darkish)))
    # Light skin is never vivid: that is darker skin in strong light.
    lightness, a, b = _lab(seen)
    vivid = np.hypot(a, b) / np.hypot(*tone_lab(_tone_at(lightness), 0)[1:]) / np.exp(_CHROMA_ROOM[1])
    luminance = max(luminance / max(vivid, 1.0) ** 1.2, min(luminance, _luminance(tone)))
    luminance = min(luminance, (luminance * _luminance(tone - 2 * spread)) ** 0.5)
    return linear_to_srgb((linear * luminance / (linear @ LUMINANCE)).clip(0, 1))


def _tone_at(lightness: float) -> float:
    tones = np.arange(10, 0, -1)
    return float(np.interp(lightness, [tone_lab(tone, 0)[0] for tone in tones], tones))


def _luminance(skin_tone: float) -> float:
    return float(to_linear(lab_to_srgb(tone_lab(skin_tone, 0))) @ LUMINANCE)


def _lab(srgb: Floats) -> list[float]:
    return cv2.cvtColor(np.array([[srgb]], np.float32).clip(0, 1), cv2.COLOR_RGB2Lab)[0, 0].tolist()


def _reined(offset: float, free: float, most: float) -> float:
    kept = np.clip(offset, -free, free)
    return float(kept + (most - free) * np.tanh((offset - kept) / (most - free)))
