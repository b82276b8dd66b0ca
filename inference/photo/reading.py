"""A photo file as upright sRGB pixels, with the focal length that its EXIF tells."""

import contextlib
import io
import math
import os
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ExifTags import IFD, Base

from ..errors import HeadwrightError, quoted
from ..files import os_errors
from .types import Photo

MAX_PIXELS = 160_000_000  # above the largest medium-format backs, and below where Pillow itself refuses

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "TGA")
_RAW_SUFFIXES = {".3fr", ".arw", ".cr2", ".cr3", ".dng", ".iiq", ".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".srw"}
_KEPT_SIDE = 4000  # a larger photo is halved while its long side stays above this
_BACKGROUND = (128, 128, 128)
_FILM_DIAGONAL = math.hypot(36, 24)  # mm
_UNIT_MM = {2: 25.4, 3: 10.0, 4: 1.0}  # by FocalPlaneResolutionUnit
_SENSORS = ((21.5, 24), (35, 37))  # widths in mm of APS-C and full frame; other cameras state the film equivalent
_LENSES = (10, 1200)  # believable focal lengths, in mm on 35 mm film


def read_photo(path: str | os.PathLike[str]) -> Photo:
    """The format is taken from the content, whatever the file's extension."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise HeadwrightError(f"{quoted(path)} is not a valid path of a photo")
    path = Path(path)
    if os.path.isdir(path):
        raise _unreadable(path, "it is a folder, not a photo")
    if os.path.exists(path) and not os.path.isfile(path):  # opening a pipe would wait for ever
        raise _unreadable(path, "it is not a regular file")
    # Pillow warns of large pictures, which have their own limit here, and of flaws in metadata.
    with os_errors("read", path), path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return _decoded(_opened(file, path), path)
        except HeadwrightError:
            raise
        except Exception as error:  # Pillow's decoders raise many kinds
            cause = " ".join(str(error).split())[:80] or type(error).__name__
            raise _unreadable(path, f"the file is truncated or damaged ({cause})") from error


def _opened(file: BinaryIO, path: Path) -> Image.Image:
    """Reads the header alone."""
    too_large = f"over the limit of {MAX_PIXELS // 10**6} megapixels; scale it down or crop it"
    is_raw = path.suffix.lower() in _RAW_SUFFIXES
    if not (start := file.read(16)):
        raise _unreadable(path, "the file is empty")
    try:
        image = Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise _unreadable(path, f"it is {too_large}") from None
    except UnidentifiedImageError:
        image = None
    # Many RAW files are TIFFs, of which Pillow would give the thumbnail.
    if (image is None and is_raw) or (
        image and image.format == "TIFF" and (is_raw or Base.DNGVersion in image.getexif())
    ):
        raise _unreadable(path, "camera RAW is not supported; export it as JPEG, PNG or TIFF")
    if image is None:
        if b"ftyphei" in start or path.suffix.lower() in (".heic", ".heif", ".hif"):
            raise _unreadable(path, "HEIC is not supported; export it as JPEG, PNG or TIFF")
        raise _unreadable(path, f"it is damaged, or not an image in a supported format ({', '.join(_FORMATS)})")
    if image.width * image.height > MAX_PIXELS:
        raise _unreadable(path, f"at {image.width} x {image.height} it is {too_large}")
    if image.mode in ("I", "F"):
        raise _unreadable(path, "32-bit images are not supported; export it with 8 or 16 bits")
    return image


def _decoded(image: Image.Image, path: Path) -> Photo:
    stored_size, profile = image.size, image.info.get("icc_profile")
    factor = 2 ** int(math.log2(max(max(stored_size) / _KEPT_SIDE, 1)))
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    image.load()
    focal = _focal(image.getexif().get_ifd(IFD.Exif), stored_size)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("LA" if image.mode in ("L", "LA") else "RGBA")
    elif image.mode not in ("L", "RGB", "CMYK", "LAB"):
        image = image.convert("RGB")
    if factor > 1 and max(image.size) == max(stored_size):  # only JPEG decodes reduced
        image = image.reduce(factor)
    colour = _in_srgb(image.convert("L") if image.mode == "LA" else image, profile)
    if image.mode in ("LA", "RGBA"):
        colour = Image.composite(colour, Image.new("RGB", image.size, _BACKGROUND), image.getchannel("A"))
    return Photo(path.name, np.asarray(colour), focal and focal * max(image.size) / max(stored_size))


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        # Viewers too show a picture as sRGB if its profile is broken, or is for other channels.
        with contextlib.suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")


def _focal(tags: dict[int, Any], size: tuple[int, int]) -> float | None:
    """In pixels of a picture of `size`. None if it has been cropped, since its centre is then off the lens's axis."""

    def number(tag: int) -> float:
        value = tags.get(tag, 0)
        return float(value) if hasattr(value, "__float__") and 0 < float(value) < math.inf else 0.0

    short, long = sorted((number(Base.ExifImageWidth), number(Base.ExifImageHeight)))
    if short and not math.isclose(long / short, max(size) / min(size), rel_tol=0.01):
        return None
    per_film_mm = math.hypot(*size) / _FILM_DIAGONAL
    focal = number(Base.FocalLengthIn35mmFilm) * per_film_mm
    if not focal and short:
        per_mm = number(Base.FocalPlaneXResolution) / _UNIT_MM.get(int(number(Base.FocalPlaneResolutionUnit)), 25.4)
        # Editors that resize or crop rewrite the size but not the resolution, which shows as a sensor of an odd size.
        if per_mm and any(low < long / per_mm < high for low, high in _SENSORS):
            focal = number(Base.FocalLength) * per_mm * max(size) / long
    return focal if _LENSES[0] <= focal / per_film_mm <= _LENSES[1] else None


def _unreadable(path: Path, cause: str) -> HeadwrightError:
    return HeadwrightError(f"cannot read {str(path)!r}: {cause}")
