"""Projects a texture's face into the generator: the recipe that paints it, with the texture as its photo layer."""

import contextlib
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from ..asset import Bytes
from ..likeness import Capture, Likeness
from ..photo.colouring import estimate_colouring
from ..photo.faces import NoFace
from ..photo.inversion import invert
from ..photo.labels import Labels, estimate_labels
from ..photo.landmarks import find_landmarks, whole
from ..photo.types import TEXTURE_SIZE, Texture
from ..recipe import CODE_SIZES, Recipe
from ..skin.atlas import field
from ..skin.planes import resized, step
from ..skin.regions import whole_face
from ..skin.tone import linear_to_srgb
from ..steps import Progress
from ..template import load_template
from ..thumbnail import portrait
from .layouts import by_landmarks, feature_miss, known_layout
from .placement import Placement
from .through_mesh import Mesh, through_mesh

_SEARCHED = 2048  # pixels along the longer side of the picture in which the face is looked for
_READ_AGES, _AGES = (16, 24, 30, 40, 70), (16, 24, 35, 50, 80)  # the mesh does not age with the texture
_LEAST = 0.05  # of freckles and facial hair, so that those which the estimate has missed can be taken away too


@dataclass(frozen=True)
class Projection:
    placement: Placement
    recipe: Recipe  # its controls are the estimates, and its likeness holds the texture's face


def projecting(
    pixels: np.ndarray,
    name: str,
    mesh: Mesh | None = None,
    face: int | None = None,
    corrections: Mapping[str, Any] | None = None,
    device: str = "auto",
) -> Generator[Progress, None, Projection]:
    """`pixels` is a `checked_texture`. `corrections` replace estimates, as `Recipe.corrected` takes them."""
    yield Progress(0.0, "Finding the face")
    placement = _placement(as_picture(pixels, _SEARCHED), name, mesh, face, device)
    yield Progress(0.5, "Reading the face")
    fullest = TEXTURE_SIZE * max(pixels.shape[:2]) / placement.density(pixels.shape)
    albedo = placement.in_our_layout(as_picture(pixels, round(1.5 * fullest)), TEXTURE_SIZE)
    seen = resized(placement.seen * step(resized(whole_face(), len(placement.seen)), 0.0, 0.2), TEXTURE_SIZE)
    skin = seen * step(field("lid_distance", TEXTURE_SIZE), 0, 1) * step(field("mouth_distance", TEXTURE_SIZE), 0, 1)
    facing = np.zeros((TEXTURE_SIZE // 4, TEXTURE_SIZE // 4, 3), np.float32)  # no light is taken out of an albedo
    texture, labels = Texture(albedo / np.float32(255), skin, facing), _labels(albedo, device)
    colouring = estimate_colouring(texture, labels, device)
    colouring |= {name: max(colouring[name], _LEAST) for name in ("freckles", "facial_hair")}
    # A texture says little about gender, and an edit has more room from nearer the middle.
    person = Recipe(
        age=labels.age,
        gender=round(0.2 + 0.6 * labels.gender, 2),
        ancestry=labels.ancestry,
        hair="none",
        scalp_stubble=0,
        **colouring,
    )
    yield Progress(0.75, "Matching the generated skin")
    anchor = invert(texture, person, device)
    capture = Capture.of(load_template().mean, albedo, cv2.convertScaleAbs(seen[::2, ::2], alpha=255))
    recipe = anchor.with_likeness(Likeness(capture, anchor))
    return Projection(placement, recipe.corrected(**corrections or {}))


def as_picture(pixels: np.ndarray, longest: int) -> Bytes:
    """(H, W, 3) sRGB, no larger than `longest` pixels a side."""
    colour = reduced(pixels, longest)[..., :3]
    if colour.dtype.kind == "f":
        return np.asarray(cv2.convertScaleAbs(linear_to_srgb(np.nan_to_num(colour).clip(0, 1)), alpha=255))
    return np.asarray(cv2.convertScaleAbs(colour, alpha=255 / np.iinfo(colour.dtype).max))


def reduced(pixels: np.ndarray, longest: int) -> np.ndarray:
    zoom = longest / max(pixels.shape[:2])
    if zoom >= 1:
        return pixels
    size = [max(1, round(zoom * side)) for side in pixels.shape[1::-1]]
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))


def _placement(picture: Bytes, name: str, mesh: Mesh | None, face: int | None, device: str) -> Placement:
    """The surest way that works."""
    if face is None and (placement := known_layout(picture, device)):
        return placement
    ways: list[Callable[[], Placement | None]] = [partial(by_landmarks, picture, name, face, device)]
    if mesh and face is None:
        ways.insert(0, partial(through_mesh, picture, mesh, device))
    for way in ways:
        with contextlib.suppress(NoFace):
            if (placement := way()) and np.isfinite(feature_miss(picture, placement.theirs, device)):
                return placement
    where = "in its layout or on its mesh" if mesh else "in one piece; a face that is cut up or mirrored needs its mesh"
    raise NoFace(f"no face found in {name!r}: it must show eyes, nose and lips {where}")


def _labels(albedo: Bytes, device: str) -> Labels:
    """Read from the texture on a head that is nobody in particular. Without hair, a unisex one reads as a man."""
    nobody = Recipe(age=40, gender=0.2, ancestry="latin_american", shape_code=[0] * CODE_SIZES["shape_code"])
    picture = portrait(nobody, np.asarray(cv2.resize(albedo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)), 208)
    labels = estimate_labels(picture, find_landmarks(picture, whole(picture), device)[0], device)
    # An albedo has no shadow that could pass for stubble, so a man's may be read from its colours.
    return replace(
        labels,
        age=round(float(np.interp(labels.age, _READ_AGES, _AGES))),
        facial_hair=max(labels.facial_hair, 0.25 * labels.gender),
    )
