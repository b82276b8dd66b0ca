"""Takes the light out of a photo's texture, and leaves the albedo.

A convolutional estimator reads the whole texture and puts out a few parameters on a coarse grid. A small network then
maps each texel's colour, with those parameters, to albedo. So a texel's detail can only come from the photo.
"""

from dataclasses import replace

import cv2
import numpy as np

from ..asset import Floats
from ..sessions import open_session
from ..skin.atlas import field
from ..skin.planes import step
from . import normalise_inputs as inputs
from .types import TEXTURE_SIZE, Texture

ESTIMATOR_FILE = "photo_normalise_grid.onnx"
PIXEL_FILE = "photo_normalise_pixel.onnx"
_MOST_YELLOW, _MOST_RED = 0.13, 0.4  # radians, nearly, from the skin's hue
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)
_BAND = 32  # rows at a time, so that the pixel network's work stays in the processor's cache


def skin_colour(texture: Texture) -> Floats:
    """(3,) sRGB: the mean of cheeks and forehead, less beard, shadow and highlight."""
    maps = inputs.reduced(texture)
    return inputs.to_srgb(inputs.skin_level(maps.mean, maps.seen))


def normalise(texture: Texture, target: Floats, device: str = "auto") -> Texture:
    """The albedo, with the skin colour `target` (3,) sRGB. Texels that were not seen take that colour."""
    maps, wanted = inputs.reduced(texture), inputs.to_levels(np.asarray(target, np.float32))
    own = inputs.skin_level(maps.mean, maps.seen)
    [grid] = open_session(ESTIMATOR_FILE, device).run({"maps": inputs.estimator_input(maps, own, wanted)[None]})
    parameters = _enlarged(np.pad(grid[0], ((0, 0), *inputs.MARGINS), "edge"))
    around = _enlarged(inputs.surroundings(maps))
    seen, network = texture.confidence > 0, open_session(PIXEL_FILE, device)

    albedo = np.zeros_like(texture.colour)
    for rows in (slice(top, top + _BAND) for top in range(0, TEXTURE_SIZE, _BAND)):
        if (here := seen[rows]).any():
            levels = inputs.to_levels(texture.colour[rows][here].clip(0, 1))
            pixels = inputs.pixel_input(levels.T, around[rows][here].T, own)
            [change] = network.run({"pixels": pixels, "parameters": parameters[rows][here]})
            albedo[rows][here] = inputs.to_srgb(levels + change + (wanted - own))

    made = inputs.reduced(replace(texture, colour=albedo))
    stray = _stray_colour(made)
    # The networks come within a few percent of the target, and the rest is made up exactly.
    missed = wanted - inputs.skin_level(made.mean - stray, made.seen)
    albedo = inputs.to_srgb(inputs.to_levels(albedo) + _enlarged(missed[:, None, None] - stray))
    albedo[~seen] = target
    return replace(texture, colour=albedo)


def _stray_colour(albedo: inputs.Reduced) -> Floats:
    """(3, SIZE, SIZE) levels: the broad hues that neither skin nor hair has, which coloured light can leave behind.

    Lids and lips may be painted any colour.
    """
    skin = inputs.skin_level(albedo.mean, albedo.seen)
    red, green, blue = inputs.smoothed(albedo.mean, albedo.seen, 2.0)
    own = complex(skin[0] - skin[1], skin[2] - skin[1])
    way = own / abs(own) if abs(own) > 0.02 else 0
    # Turned so that the real part runs from grey to the skin's hue, and the imaginary part from yellow to red.
    colour = (red - green + 1j * (blue - green)) * np.conj(way)
    strength = colour.real.clip(0)
    natural = strength + 1j * colour.imag.clip(-_MOST_YELLOW * strength, _MOST_RED * strength)
    bare = step(field("lip_distance", inputs.SIZE), 0, 4) * step(field("lid_distance", inputs.SIZE), 8, 11.9)
    stray = (colour - natural) * way * bare
    planes = np.stack([stray.real, np.zeros_like(green), stray.imag]).astype(np.float32)
    return planes - np.tensordot(_LUMA, planes, 1)


def _enlarged(planes: Floats) -> Floats:
    """Planes (C, n, n) as an image (TEXTURE_SIZE, TEXTURE_SIZE, C)."""
    image = np.ascontiguousarray(planes.transpose(1, 2, 0))
    return np.asarray(cv2.resize(image, (TEXTURE_SIZE, TEXTURE_SIZE), interpolation=cv2.INTER_LINEAR))
