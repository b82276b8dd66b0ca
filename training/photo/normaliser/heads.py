"""Our own heads in the UV layout, with what it takes to light them there: normals, and the shadows that they cast."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from ....inference.asset import Bytes, Floats
from ....inference.photo.normalise_inputs import SIZE
from ....inference.recipe import Recipe
from ....inference.shape import skin_vertices
from ....inference.template import load_template
from ....inference.weights import weights_file
from ... import mesh
from ...skin.surface import subdivided

_SMILE = ("mouthSmileLeft", "mouthSmileRight", "cheekSquintLeft", "cheekSquintRight")


@dataclass(frozen=True)
class Head:
    normals: Floats  # (3, SIZE, SIZE)
    directions: Floats  # (D, 3) unit vectors, toward a light or a camera
    open_to: Bytes  # (D, SIZE, SIZE) 255 where nothing hides the texel from that direction

    def visibility(self, direction: Floats, breadth: int) -> Floats:
        """(SIZE, SIZE) the share of the `breadth` nearest directions that each texel is open to."""
        nearest = np.argsort(self.directions @ -direction)[:breadth]
        return self.open_to[nearest].sum(0, dtype=np.float32) / np.float32(255 * breadth)

    @functools.cached_property
    def sky(self) -> Floats:
        """(SIZE, SIZE) the share of an even sky's light that reaches each texel."""
        light = np.einsum("dc,cyx->dyx", self.directions, self.normals).clip(0) + np.float32(1e-4)
        return (light * self.open_to).sum(0) / (255 * light.sum(0))


def directions(count: int) -> Floats:
    """(count, 3) spread evenly over the sphere, less the cap behind the head."""
    back = np.linspace(-1, 0.7, 2 * count + 1)[1::2]
    turn = np.arange(count) * np.pi * (3 - 5**0.5)
    return np.c_[np.sqrt(1 - back**2) * np.cos(turn), back, np.sqrt(1 - back**2) * np.sin(turn)].astype(np.float32)


def lit_heads(count: int, direction_count: int = 80) -> list[Head]:
    """Every other one smiles."""
    template = subdivided(load_template())
    with np.load(weights_file("expressions.npz")) as stored:
        smile = stored["offsets"][np.isin(stored["names"], _SMILE)].astype(np.float32).sum(0)
    heads = []
    for seed in range(count):
        points = 1000 * (template.subdivide @ (skin_vertices(Recipe(seed=seed)) + 0.8 * (seed % 2) * smile))
        surface = replace(template, points=points, normals=mesh.vertex_normals(points, template.triangles))
        # Each head has the directions in another place, so that shadows fall in more ways than there are directions.
        ways = directions(direction_count + seed)
        open_to = [template.texels(255.0 * surface.seen_from(way, 320), SIZE) for way in ways]
        normals = [template.texels(axis, SIZE) for axis in surface.normals.T]
        heads.append(Head(np.array(normals, np.float32), ways, np.array(open_to).round().astype(np.uint8)))
    return heads
