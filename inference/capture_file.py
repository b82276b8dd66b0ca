"""A capture's three files as text, for a recipe file or a .blend."""

import base64
import io
import warnings
from collections.abc import Mapping
from typing import Any

from .errors import HeadwrightError, quoted
from .likeness import Capture

FILES = ("vertices", "albedo", "seen")
MAX_SIDE = 4096


def encoded(capture: Capture) -> dict[str, str]:
    """Base64 for each of FILES."""
    return {name: base64.b64encode(getattr(capture, f"{name}_file")).decode() for name in FILES}


def decoded(entries: Mapping[str, Any], digest: object) -> Capture:
    """The capture that `encoded` gave `entries` for. It is checked now, so that no later edit finds it damaged."""
    capture = Capture(*(_file(entries, name) for name in FILES))
    if capture.digest != digest:
        raise HeadwrightError(f"the photo layer is damaged: its content does not have the digest {quoted(digest)}")
    _check_header("albedo", capture.albedo_file, "JPEG")
    _check_header("seen", capture.seen_file, "PNG")
    for name in FILES:
        getattr(capture, name)
    return capture


def _file(entries: Mapping[str, Any], name: str) -> bytes:
    if name not in entries:
        raise HeadwrightError(f'the photo layer is damaged: it has no "{name}"')
    try:
        return base64.b64decode(entries[name], validate=True)
    except (TypeError, ValueError) as error:
        raise HeadwrightError(f'the photo layer is damaged: "{name}" is not base64 text') from error


def _check_header(name: str, file: bytes, kind: str) -> None:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            is_too_large = max(Image.open(io.BytesIO(file), formats=[kind]).size) > MAX_SIDE
    except Image.DecompressionBombError:
        is_too_large = True
    except (OSError, ValueError) as error:
        raise HeadwrightError(f'the photo layer is damaged: "{name}" is not a {kind} image') from error
    if is_too_large:
        raise HeadwrightError(f'the photo layer\'s "{name}" is over the limit of {MAX_SIDE} pixels a side')
