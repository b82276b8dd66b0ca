"""The binding that a MakeHuman asset's mesh holds, by which it follows the head's shape."""

import bpy
import numpy as np

from ..inference.asset import Geometry
from ..inference.makehuman.base import base_vertices
from ..inference.makehuman.mhclo import Binding
from .meshes import KEYED, move_vertices, read_points, settle_keys, write_points
from .properties import ASSET

_ARRAYS = {name: f".headwright_{name}" for name in ("anchors", "weights", "offsets")}
_GAUGES = "headwright_gauges"


def store_binding(mesh: bpy.types.Mesh, binding: Binding) -> None:
    for name, attribute in _ARRAYS.items():
        write_points(mesh.attributes.new(attribute, "FLOAT_VECTOR", "POINT").data, getattr(binding, name), "vector")
    mesh[_GAUGES] = [len(binding.anchors), *map(float, np.ravel(binding.gauges))]


def assets_among(parts: dict[str, bpy.types.Object]) -> list[bpy.types.Object]:
    return [obj for name, obj in parts.items() if name.startswith(ASSET)]


def refit(obj: bpy.types.Object, shape: Geometry) -> None:
    """One that has gained or lost vertices stays as it is."""
    count, *gauges = obj.data.get(_GAUGES, [0])
    if count != len(obj.data.vertices):
        return
    anchors, weights, offsets = (read_points(obj.data.attributes[name].data, "vector") for name in _ARRAYS.values())
    binding = Binding(anchors.astype(np.int32), weights, offsets, np.reshape(gauges, (-1, 4)).tolist())
    move_vertices(obj, binding.fitted(base_vertices(shape)))
    if KEYED in obj.data and obj.data.shape_keys:
        settle_keys(obj.data)
