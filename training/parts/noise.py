"""Seeded noise for painting."""

import cv2
import numpy as np

from ...inference.parts.meshing import Array


def noise(random: np.random.RandomState, shape: tuple[int, ...], sigma: tuple[float, float]) -> Array:
    """A tiling field with unit variance, blurred by `sigma` pixels down and across."""
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    gain = np.exp(-2 * np.pi**2 * ((down * sigma[0]) ** 2 + (across * sigma[1]) ** 2))
    field = np.fft.irfft2(np.fft.rfft2(random.normal(size=shape)) * gain, shape)
    return (field - field.mean()) / field.std()


def sample(image: Array, x: Array, y: Array) -> Array:
    """`image` at these pixel positions, wrapping at its edges."""
    maps = (np.ascontiguousarray(axis, np.float32) for axis in np.broadcast_arrays(x, y))
    return cv2.remap(image.astype(np.float32), *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def bump(x: Array, at: Array | float, width: Array | float) -> Array:
    return np.exp(-(((x - at) / width) ** 2))


def uv_of_pixels(height: int, width: int) -> tuple[Array, Array]:
    """U and V of each pixel of an image whose top row is first."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    return u, v
