"""An object's base-color image, and the triangles that wear it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from ..inference.errors import HeadwrightError

if TYPE_CHECKING:
    from ..inference.texture.through_mesh import Mesh

_COLOUR_INPUTS = {"BSDF_PRINCIPLED": "Base Color", "BSDF_DIFFUSE": "Color", "SUBSURFACE_SCATTERING": "Color"}
_IMPORTERS = {
    ".obj": "wm.obj_import",
    ".fbx": "import_scene.fbx",
    **dict.fromkeys((".glb", ".gltf"), "import_scene.gltf"),
}


def colour_sockets(material: bpy.types.Material | None) -> list[bpy.types.NodeSocket]:
    """The linked base colors of its shaders. Of a shader that is a group, the input that is named like one."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    found = [s for node in nodes for s in node.inputs if s.identifier == _COLOUR_INPUTS.get(node.type) and s.is_linked]
    groups = [node for node in nodes if node.type == "GROUP" and any(s.type == "SHADER" for s in node.outputs)]
    words = ("base", "albedo", "diffuse", "color")
    inputs = [s for node in groups for s in node.inputs if s.is_linked and s.type == "RGBA"]
    return found or [socket for word in words for socket in inputs if word in socket.name.lower()]


def base_colour_node(material: bpy.types.Material | None) -> bpy.types.Node | None:
    """The lowest image under whatever is mixed over it."""
    return next((node for socket in colour_sockets(material) for node in _images_before(socket)), None)


def _images_before(socket: bpy.types.NodeSocket, depth: int = 0) -> Iterator[bpy.types.Node]:
    for node in (link.from_node for link in socket.links if depth < 32):
        if node.type == "TEX_IMAGE" and node.image:
            yield node
        for earlier in (one for one in node.inputs if one.type == "RGBA" and one.enabled):
            yield from _images_before(earlier, depth + 1)


def mesh_wearing(obj: bpy.types.Object, material: bpy.types.Material | None = None) -> Mesh | None:
    """In the world's axes, without modifiers. Without `material`, all of it."""
    import numpy as np

    from ..inference.texture.through_mesh import Mesh

    data = obj.data
    layer = next((one for one in data.uv_layers if one.active_render), None) if obj.type == "MESH" else None
    if layer is None or data.is_editmode:
        return None

    def read(collection: bpy.types.bpy_prop_collection, name: str, width: int, kind: type) -> np.ndarray:
        values: np.ndarray = np.empty((len(collection), width), kind)
        collection.foreach_get(name, values.ravel())
        return values

    slots = [number for number, slot in enumerate(obj.material_slots) if slot.material == material]
    worn = np.isin(read(data.loop_triangles, "material_index", 1, np.int32)[:, 0], slots) | (material is None)
    corners, loops = (read(data.loop_triangles, name, 3, np.int32)[worn] for name in ("vertices", "loops"))
    vertices = read(data.vertices, "co", 3, np.float32) @ np.array(obj.matrix_world)[:3, :3].T
    return Mesh(vertices, corners.astype(np.int64), read(layer.uv, "vector", 2, np.float32)[loops])


def mesh_in_file(path: Path) -> Mesh:
    """The largest mesh that has a UV map. It replaces what Blender has open."""
    from .blend_file import start_empty_file

    if path.suffix.lower() not in _IMPORTERS or not path.is_file():
        cause = f"it must end in {', '.join(_IMPORTERS)}" if path.is_file() else "there is no such file"
        raise HeadwrightError(f"cannot read the mesh {str(path)!r}: {cause}")
    start_empty_file()
    group, name = _IMPORTERS[path.suffix.lower()].split(".")
    try:
        getattr(getattr(bpy.ops, group), name)(filepath=str(path.resolve()))
    except RuntimeError as error:
        raise HeadwrightError(f"cannot read the mesh {str(path)!r}: {' '.join(str(error).split())[-200:]}") from error
    for obj in sorted(bpy.data.objects, key=lambda one: -one.dimensions.length):
        if mesh := mesh_wearing(obj):
            return mesh
    raise HeadwrightError(f"{str(path)!r} holds no mesh with a UV map")
