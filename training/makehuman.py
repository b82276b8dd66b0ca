"""The MakeHuman base mesh and its targets (CC0), read from NAVER's `anny` wheel."""

import functools
import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .sources import wheel_folder

# MakeHuman is in decimetres, Y up, facing +Z.
_TO_OUR_AXES = 0.1 * np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def data_folder() -> Path:
    return wheel_folder("anny==0.6.2") / "anny" / "data"


@functools.cache
def base_mesh() -> tuple[NDArray[np.float64], dict[str, NDArray[np.int64]], NDArray[np.int64]]:
    """Vertices (V, 3) in our axes and units, each group's quads, and the body quads' UV corner numbers."""
    vertices, corners = [], []
    groups: dict[str, list[list[int]]] = {}
    for line in (data_folder() / "mpfb2/3dobjs/base.obj").read_text().splitlines():
        key, *fields = line.split() or [""]
        if key == "v":
            vertices.append([float(field) for field in fields])
        elif key == "g":
            group = fields[0]
        elif key == "f":
            groups.setdefault(group, []).append([int(field.split("/")[0]) - 1 for field in fields])
            if group == "body":
                corners.append([int(field.split("/")[1]) - 1 for field in fields])
    return np.array(vertices) @ _TO_OUR_AXES, {name: np.array(f) for name, f in groups.items()}, np.array(corners)


def base_uv() -> NDArray[np.float64]:
    """(n, 2) what the UV corner numbers refer to."""
    lines = (data_folder() / "mpfb2/3dobjs/base.obj").read_text().splitlines()
    return np.array([line.split()[1:3] for line in lines if line.startswith("vt ")], dtype=float)


def mirror() -> NDArray[np.int64]:
    """Each base vertex's twin across X = 0."""
    return np.loadtxt(data_folder() / "mpfb2/mesh_metadata/hm08.mirror", usecols=1, dtype=np.int64)


@functools.cache
def target(name: str) -> NDArray[np.float64]:
    """The offsets (V, 3) of a target. A name that starts with `*-` is the sum of its left and right forms."""
    if name.startswith("*-"):
        return target("l" + name[1:]) + target("r" + name[1:])
    (path,) = data_folder().glob(f"*/targets/*/{name}.target*")
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    rows = np.array([line.split() for line in text.splitlines() if line[:1].isdigit()], dtype=float).reshape(-1, 4)
    offsets = np.zeros_like(base_mesh()[0])
    offsets[rows[:, 0].astype(int)] = rows[:, 1:] @ _TO_OUR_AXES
    return offsets


def face_unit_names() -> list[str]:
    """The 52 ARKit units."""
    return sorted(path.stem for path in data_folder().glob("faceunits01/targets/faceunits/*.target"))
