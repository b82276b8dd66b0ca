"""MakeHuman's hair, hats and other assets on a head. Each mesh holds its own binding, so its files may go."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ..inference.asset import Floats, Geometry
from ..inference.errors import HeadwrightError
from ..inference.expressions.keys import shape_keys
from ..inference.makehuman.base import base_vertices, spread
from ..inference.makehuman.mhclo import Binding, Wearable, read_mhclo
from ..inference.pipeline import geometry
from . import outfit
from .assets import store_binding
from .meshes import applied_transform, mark_generated, own_vertices, track_keys, write_points
from .nodes import new_material, node
from .paint_layers import packed_image
from .part_objects import hold_part
from .properties import ASSET
from .sliders import built_recipe
from .status import check_writable

_MOVED, _ON_THE_FACE = 0.001, 0.25  # metres, and the share of its vertices that expressions move so far


def add_asset(head: bpy.types.Object, path: str | os.PathLike[str]) -> bpy.types.Object:
    """Puts a `.mhclo` asset on the head, and returns its object. One that covers the scalp takes the hair's place."""
    wearable = read_mhclo(path)
    obj = wear(head, wearable)
    if wearable.missing:
        warnings.warn(wearable.lack, stacklevel=2)
    return obj


def wear(head: bpy.types.Object, wearable: Wearable) -> bpy.types.Object:
    recipe = built_recipe(head)
    check_writable(head)
    material, label = _material(wearable), f"{head.name} {wearable.name}"
    shape = Geometry(own_vertices(head), geometry(recipe).parts)
    vertices, mesh = wearable.binding.fitted(base_vertices(shape)), bpy.data.meshes.new(label)
    mesh.from_pydata(vertices, (), wearable.faces, shade_flat=False)
    write_points(mesh.uv_layers.new(name="UVMap").uv, wearable.uv, "vector")
    mesh.materials.append(material)
    mark_generated(mesh)
    store_binding(mesh, wearable.binding)
    obj, taken = bpy.data.objects.new(label, mesh), head.headwright.parts
    hold_part(head, next(name for n in range(len(taken) + 1) if (name := f"{ASSET}{n + 1}") not in taken), obj)
    obj.matrix_parent_inverse = Matrix(applied_transform(head.data).tolist())
    _add_keys(obj, wearable.binding, vertices, shape_keys(shape, recipe)["skin"])
    outfit.connect(head)
    if wearable.covers_the_scalp:
        head.headwright.set(hair="none", hat="none")
    return obj


def _add_keys(obj: bpy.types.Object, binding: Binding, vertices: Floats, skin_keys: Mapping[str, Floats]) -> None:
    """To a beard, brows or the like. Hair and hats only turn with the skull."""
    keys = {name: binding.carried(spread(offsets)) for name, offsets in skin_keys.items()}
    if (np.abs(list(keys.values())).max((0, 2)) > _MOVED).mean() < _ON_THE_FACE:
        return
    keys = {name: offsets for name, offsets in keys.items() if np.abs(offsets).max() > _MOVED / 10}
    obj.shape_key_add(name="Basis", from_mix=False)
    for name, offsets in keys.items():
        block = obj.shape_key_add(name=name, from_mix=False)
        block.value = 0.0
        write_points(block.points, vertices + offsets)
    track_keys(obj.data, dict.fromkeys(keys, 0.0))


def _material(wearable: Wearable) -> bpy.types.Material:
    images = {kind: _texture(path) for kind, path in wearable.textures.items()}
    material = new_material(wearable.name)
    tree, inputs = material.node_tree, {"Base Color": (*(max(c, 0) ** 2.2 for c in wearable.colour), 1.0)}
    if "diffusetexture" in images:
        inputs["Base Color"], inputs["Alpha"] = node(tree, "TexImage", image=images["diffusetexture"]).outputs
    if "normalmaptexture" in images:
        images["normalmaptexture"].colorspace_settings.is_data = True
        texture = node(tree, "TexImage", image=images["normalmaptexture"])
        inputs["Normal"] = node(tree, "NormalMap", {"Color": texture.outputs[0]}).outputs[0]
    surface = node(tree, "BsdfPrincipled", inputs | {"Roughness": 0.6, "Specular IOR Level": 0.25})
    node(tree, "OutputMaterial", {0: surface.outputs[0]})
    return material


def _texture(path: Path) -> bpy.types.Image:
    try:
        return packed_image(os.fspath(path.absolute()))
    except HeadwrightError as error:
        raise HeadwrightError(f"the asset's texture: {error}") from error
