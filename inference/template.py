"""The head's fixed mesh, as stored in weights/template.npz."""

import functools
from dataclasses import dataclass

import numpy as np

from .asset import Floats, Ints, Topology
from .weights import weights_file


@dataclass(frozen=True)
class Template:
    topology: Topology
    mean: Floats  # (N, 3) the average head
    base_index: Ints  # (N,) each vertex's number in the MakeHuman base mesh, ascending
    mirror: Ints  # (N,) each vertex's twin across X = 0
    landmark_vertices: Ints  # (468, 3) the triangle that holds each MediaPipe landmark
    landmark_weights: Floats  # (468, 3) its barycentric place there

    def vertices_of(self, base_numbers: Ints | list[int]) -> Ints:
        """The template's numbers for these vertices of the MakeHuman base mesh."""
        return np.searchsorted(self.base_index, base_numbers).astype(np.int32)


@functools.cache
def load_template() -> Template:
    with np.load(weights_file("template.npz")) as stored:
        arrays = dict(stored)
    return Template(Topology(arrays.pop("faces"), arrays.pop("uv")), **arrays)
