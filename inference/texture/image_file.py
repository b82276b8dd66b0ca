"""A texture file's own values, at its own bit depth. Pixels are (H, W, 3 or 4) RGB or RGBA, top row first."""

import io
import os
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..errors import HeadwrightError, quoted
from ..files import os_errors
from ..photo.reading import MAX_PIXELS

_BYTES, _WORDS, _FLOATS = map(np.dtype, (np.uint8, np.uint16, np.float32))
_DEPTHS = {_BYTES: "8-bit", _WORDS: "16-bit", _FLOATS: "floating-point"}
# What each kind of file can hold: its depths, and whether alpha.
_HOLDS = {
    ".png": ((_BYTES, _WORDS), True),
    **dict.fromkeys((".tif", ".tiff"), ((_BYTES, _WORDS, _FLOATS), True)),
    ".exr": ((_FLOATS,), True),
    ".tga": ((_BYTES,), True),
    **dict.fromkeys((".jpg", ".jpeg", ".bmp"), ((_BYTES,), False)),
}
LOSSY = (".jpg", ".jpeg")
_BEST_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 100, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_LZW = [cv2.IMWRITE_TIFF_COMPRESSION, 5]
_SETTINGS = dict.fromkeys(LOSSY, _BEST_JPEG) | dict.fromkeys((".tif", ".tiff"), _LZW)


def read_image(path: Path) -> np.ndarray:
    """Grey comes back as (H, W). An orientation in the file is left alone, as renderers leave it."""
    if not os.path.isfile(path):
        raise _unreadable(path, "it is not a file" if os.path.exists(path) else "there is no such file")
    with os_errors("read", path):
        return decoded(path.read_bytes(), path)


def decoded(content: bytes, path: Path) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"):
            header = Image.open(io.BytesIO(content))
        if header.width * header.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if header.format == "TGA":  # OpenCV has no TGA
            return np.asarray(header.convert("RGBA" if header.has_transparency_data else "RGB"))
    except Image.DecompressionBombError:
        raise _unreadable(path, f"it is over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except (OSError, ValueError, SyntaxError):
        pass  # Pillow lacks kinds that OpenCV reads, such as EXR
    pixels = cv2.imdecode(np.frombuffer(content or b"\0", np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise _unreadable(path, "it is damaged, or not a PNG, JPEG, TIFF, TGA, EXR, WebP or BMP image")
    return _swapped(pixels)


def checked_texture(pixels: object, name: str) -> np.ndarray:
    if not isinstance(pixels, np.ndarray) or pixels.ndim not in (2, 3) or not pixels.size:
        raise HeadwrightError(f"a texture is a file's path or an array of rows, not {quoted(pixels)}")
    if pixels.ndim == 2 or pixels.shape[2] not in (3, 4):
        raise HeadwrightError(f"{name!r} is not in color; give the albedo, or base color, map")
    if pixels.dtype not in _DEPTHS:
        raise HeadwrightError(f"{name!r} holds {pixels.dtype}; a texture has 8 or 16 bits, or linear 32-bit floats")
    return pixels


def check_holds(path: Path, pixels: np.ndarray) -> None:
    """Refuses a kind of file in which the texture would lose its depth or its alpha."""
    has_alpha = pixels.shape[2] == 4
    fitting = [suffix for suffix, (depths, alpha) in _HOLDS.items() if pixels.dtype in depths and alpha >= has_alpha]
    if path.suffix.lower() not in fitting:
        kind = _DEPTHS[pixels.dtype] + " with alpha" * has_alpha
        raise HeadwrightError(f"the texture is {kind}, so {quoted(path.name)} must end in {', '.join(fitting)}")


def encoded(pixels: np.ndarray, suffix: str) -> bytes:
    if suffix.lower() == ".tga":
        Image.fromarray(pixels).save(file := io.BytesIO(), "TGA")
        return file.getvalue()
    return cv2.imencode(suffix.lower(), _swapped(pixels), _SETTINGS.get(suffix.lower(), []))[1].tobytes()


def _swapped(pixels: np.ndarray) -> np.ndarray:
    """Between RGB and OpenCV's order."""
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]].copy()


def _unreadable(path: Path, cause: str) -> HeadwrightError:
    return HeadwrightError(f"cannot read {str(path)!r}: {cause}")
