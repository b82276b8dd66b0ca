"""MakeHuman's `.mhclo` assets: a mesh each of whose vertices hangs on three of the base mesh."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from ..asset import Floats, Ints
from ..errors import HeadwrightError, quoted
from ..files import read_limited
from ..template import load_template
from .base import TO_OUR_AXES, load_base

MAX_BYTES = 50_000_000
_AXES = {"x_scale": 0, "z_scale": 1, "y_scale": 2}  # in our order
_CHIN, _LEAST_ON_THE_HEAD = 0.05, 0.2  # metres above the neck's base, and a share of the vertices
_Rows = Iterator[tuple[str, list[str]]]


@dataclass(frozen=True)
class Binding:
    anchors: Ints  # (n, 3) vertices of the base mesh
    weights: Floats  # (n, 3)
    offsets: Floats  # (n, 3) metres, in our axes
    gauges: list[list[float]]  # for an axis: its number, two vertices, and their distance along it at scale 1

    def carried(self, base: Floats) -> Floats:
        """(n, 3) for any vectors (V, 3) on the base mesh."""
        return (self.weights[:, None] @ base[self.anchors])[:, 0]

    def fitted(self, base: Floats) -> Floats:
        scale = np.ones(3, np.float32)
        for axis, one, other, distance in self.gauges:
            scale[int(axis)] = abs(base[int(one), int(axis)] - base[int(other), int(axis)]) / distance
        return self.carried(base) + self.offsets * scale


@dataclass(frozen=True)
class Wearable:
    name: str
    binding: Binding
    faces: list[list[int]]
    uv: Floats  # (corners, 2)
    colour: tuple[float, ...]
    textures: dict[str, Path]  # "diffusetexture" and "normalmaptexture", where it has them
    missing: tuple[str, ...]  # the material or the textures that it names and lacks

    @property
    def lack(self) -> str:
        return f"the asset {self.name!r} lacks {', '.join(self.missing)}; it is worn without"

    @property
    def covers_the_scalp(self) -> bool:
        """As hair and hats do: some of it is above every part of the crown."""
        rest = load_base().rest
        skin, own = rest[load_template().base_index], self.binding.fitted(rest)
        crown, above = skin[skin[:, 2] > skin[:, 2].max() - 0.03], own[own[:, 2] > skin[:, 2].max() - 0.03]
        distances = np.linalg.norm(crown[:, None, :2] - above[:, :2], axis=2).min(1, initial=1.0)
        return bool(np.percentile(distances, 80) < 0.025)


def read_mhclo(path: str | os.PathLike[str]) -> Wearable:
    path = Path(path)
    try:
        return _wearable(path)
    except HeadwrightError as error:
        raise HeadwrightError(f"the asset {path.name!r}: {error}") from error


def _wearable(path: Path) -> Wearable:
    settings, binding = _settings_and_binding(path)
    if settings.get("basemesh", "hm08") != "hm08":
        raise HeadwrightError(f"it is made for the base mesh {quoted(settings['basemesh'])}, not for hm08")
    on_the_head = float((binding.fitted(load_base().rest)[:, 2] > _CHIN).mean())
    if on_the_head < _LEAST_ON_THE_HEAD:
        raise HeadwrightError(f"it is not for the head: {1 - on_the_head:.0%} of it lies below the chin")
    if (mesh := _found(settings["obj_file"], path)) is None:
        raise HeadwrightError(f"its mesh {quoted(settings['obj_file'])} is missing; put that file beside it")
    faces, uv = _mesh(mesh, len(binding.anchors))
    colour, textures, missing = (0.8, 0.8, 0.8), {}, []
    if (named := settings.get("material")) and (material := _found(named, path)):
        looks = {words[0].lower(): words[1:] for _, words in _rows(material)}
        colour = tuple(_numbers(looks.get("diffusecolor", ["1"] * 3)[:3], f"diffuseColor of {material.name!r}", 3))  # type: ignore[assignment]
        for kind in (kind for kind in ("diffusetexture", "normalmaptexture") if looks.get(kind)):
            if texture := _found(" ".join(looks[kind]), material):
                textures[kind] = texture
            else:
                missing.append(" ".join(looks[kind]))
    elif named:
        missing.append(named)
    return Wearable(settings.get("name") or path.stem, binding, faces, uv, colour, textures, tuple(missing))


def _settings_and_binding(path: Path) -> tuple[dict[str, str], Binding]:
    settings, gauges, rows, section = {}, [], [], ""
    for line, words in _rows(path):
        key = words[0].lower()
        if key[0].isdigit() or key[0] == "-":
            if section == "verts":
                rows.append(_numbers([key, key, key, "1", *"00000"] if len(words) == 1 else words, line, 9))
        elif key in _AXES:
            one, other, distance = _numbers(words[1:], line, 3)
            gauges.append([_AXES[key], one, other, 0.1 * distance])
        elif key in ("verts", "delete_verts", "weights"):
            section = key
        else:
            settings[key] = " ".join(words[1:])
    if not rows or not settings.get("obj_file"):
        raise HeadwrightError("it is not a .mhclo file: it needs a line for obj_file, and rows under verts")
    table, count = np.array(rows), len(load_base().rest)
    anchors = np.r_[table[:, :3].ravel(), [number for gauge in gauges for number in gauge[1:3]]]
    for number in anchors[(anchors % 1 != 0) | (anchors < 0) | (anchors >= count)][:1]:
        raise HeadwrightError(f"it hangs on vertex {number:g}, and the base mesh has 0 to {count - 1}")
    if any(gauge[3] < 1e-6 for gauge in gauges):
        raise HeadwrightError("x_scale, y_scale and z_scale need a distance above 0")
    weights, offsets = table[:, 3:6].astype(np.float32), (table[:, 6:] @ TO_OUR_AXES).astype(np.float32)
    return settings, Binding(table[:, :3].astype(np.int32), weights, offsets, gauges)


def _mesh(path: Path, count: int) -> tuple[list[list[int]], Floats]:
    """Blender's importer may drop or renumber vertices, and the binding goes by their order."""
    vertices, places, faces, corners = 0, [[0.0, 0.0]], [], []
    for line, (key, *words) in _rows(path):
        vertices += key == "v"
        if key == "vt":
            places.append(_numbers(words[:2], line, 2))
        elif key == "f":
            pairs = [_numbers([part or "0" for part in f"{word}/".split("/")[:2]], line, 2) for word in words]
            face = [int(vertex) + (vertices if vertex < 0 else -1) for vertex, _ in pairs]
            own = [int(place) + len(places) * (place < 0) for _, place in pairs]
            if not all(0 <= vertex < vertices for vertex in face) or not all(0 <= one < len(places) for one in own):
                raise HeadwrightError(f"{line} names a vertex that the mesh does not have")
            if len(set(face)) == len(face) > 2:
                faces.append(face)
                corners += own
    if vertices != count or not faces:
        raise HeadwrightError(f"it places {count} vertices, and {path.name!r} has {vertices} in {len(faces)} faces")
    return faces, np.array(places, np.float32)[corners]


def _rows(path: Path) -> _Rows:
    """The words of each line that has any, and where that line is."""
    for number, line in enumerate(read_limited(path, MAX_BYTES).decode("utf-8-sig", "replace").splitlines(), 1):
        if (words := line.split()) and not words[0].startswith(("#", "//")):
            yield f"line {number} of {path.name!r}", words


def _numbers(words: list[str], where: str, count: int) -> list[float]:
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(math.isfinite(number) and abs(number) < 1e9 for number in numbers):
        raise HeadwrightError(f"{where} needs {count} numbers, not {quoted(' '.join(words))}")
    return numbers


def _found(named: str, by: Path) -> Path | None:
    """Published assets often name a folder that they do not have, or differ from their files in letter case."""
    parts = PureWindowsPath(named.replace("\0", "")).parts
    for folder in by.parent.joinpath(*parts[:-1]), by.parent:
        for file in sorted(folder.iterdir()) if parts and os.path.isdir(folder) else ():
            if file.name.lower() == parts[-1].lower() and file.is_file():
                return file
    return None
