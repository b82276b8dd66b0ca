"""What a recipe becomes: meshes and maps as plain arrays.

Positions are float32 metres, Z up, facing -Y, with +X on the head's own left. The origin is on the
axis of the neck, at its base. Images have their top row first.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .recipe import Recipe

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]

RESOLUTIONS = (1024, 2048, 4096)
DISPLACEMENT_RANGE = 0.002  # metres from black to white; mid-grey is the mesh's surface


@dataclass(frozen=True)
class Topology:
    """What all heads share of one mesh."""

    faces: Ints  # (F, 4) quads, counter-clockwise from outside
    uv: Floats  # (F, 4, 2) for each corner, V up


@dataclass(frozen=True)
class Geometry:
    """The vertices of one head."""

    skin: Floats  # (N, 3)
    parts: Mapping[str, Floats]  # part name -> (n, 3), in the skin's space


@dataclass(frozen=True)
class SkinMaps:
    albedo: Bytes  # (S, S, 3) sRGB
    specular: Bytes  # (S, S) linear; the Principled BSDF's Specular IOR Level
    roughness: Bytes  # (S, S) linear
    normal: Bytes  # (S, S, 3) tangent space, OpenGL convention; the same relief as `displacement`
    displacement: NDArray[np.uint16]  # (S, S) over DISPLACEMENT_RANGE


@dataclass(frozen=True)
class Part:
    vertices: Floats  # (n, 3)
    topology: Topology


@dataclass(frozen=True)
class Strands:
    """Hair."""

    points: Floats  # (strands, points, 3) from root to tip
    radius: Floats  # (strands,) at the root
    roots: Floats  # (strands, 2) shares of the map's width and height, from its top left
    whitens_at: Floats  # (strands,) the value of `graying` above which it is white
    shade: Floats  # (strands,) a factor on its colour


@dataclass(frozen=True)
class Asset(SkinMaps):
    """A finished head: the skin's maps and mesh, and the parts."""

    recipe: Recipe
    vertices: Floats  # (N, 3)
    faces: Ints  # (F, 4)
    uv: Floats  # (F, 4, 2)
    parts: Mapping[str, Part]
