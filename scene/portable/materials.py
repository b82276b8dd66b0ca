"""Between Blender's materials and the plain looks that its exporters understand."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...inference.asset import Bytes
from ...inference.png import encode_png
from ...inference.portable.looks import Look, in_srgb
from ..nodes import maths, new_material, node, socket_of
from ..texture_images import shown_pixels
from ..textured_mesh import base_colour_node


def look_of(material: bpy.types.Material | None) -> Look:
    """Its base color's image, and the numbers of its Principled BSDF."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    surface = next((one for one in nodes if one.type == "BSDF_PRINCIPLED"), None)
    if material is None or surface is None:
        return Look("Plain", tuple(material.diffuse_color) if material else (0.8, 0.8, 0.8, 1.0), 0.5)
    colour, alpha, roughness, specular, metallic = (
        socket_of(surface.inputs, name).default_value
        for name in ("Base Color", "Alpha", "Roughness", "Specular IOR Level", "Metallic")
    )
    name, texture = material.name.removeprefix("Headwright "), base_colour_node(material)
    if texture is None or not texture.image.size[0]:
        return Look(name, (*colour[:3], alpha), roughness, specular, metallic)
    pixels = pixels_of(texture.image)
    is_cut_out = socket_of(surface.inputs, "Alpha").is_linked and bool((pixels[..., 3] < 128).any())
    return Look(name, pixels if is_cut_out else pixels[..., :3], roughness, specular, metallic, is_cut_out=is_cut_out)


def pixels_of(image: bpy.types.Image) -> Bytes:
    """sRGB and alpha."""
    shown = shown_pixels(image)
    return in_srgb(shown[..., :3], shown[..., 3]) if image.is_float else np.rint(255 * shown).astype(np.uint8)


def plain_material(look: Look, stem: Path, is_gltf: bool) -> bpy.types.Material:
    """Its textures are written to files whose paths begin with `stem`."""
    material = new_material(look.name)
    tree, label = material.node_tree, "".join(c if c.isalnum() else "_" for c in material.name.lower())
    inputs: dict[str, Any] = {"Metallic": look.metallic}

    def texture(kind: str, pixels: Bytes) -> Any:
        path = stem.with_name(f"{stem.name}_{label}_{kind}.png")
        path.write_bytes(encode_png(np.ascontiguousarray(pixels)))
        image = bpy.data.images.load(str(path))
        if kind != "color":
            image.colorspace_settings.is_data = True
        return node(tree, "TexImage", image=image).outputs

    if isinstance(look.colour, tuple):
        inputs |= {"Base Color": (*look.colour[:3], 1.0), "Alpha": look.colour[3]}
    else:
        inputs["Base Color"], alpha = texture("color", look.colour)
        if look.colour.shape[2] == 4:
            inputs["Alpha"] = maths(tree, "ROUND", alpha) if look.is_cut_out and is_gltf else alpha
    shine = {"Roughness": look.roughness, "Specular IOR Level": look.specular}
    if is_gltf and isinstance(look.roughness, np.ndarray):
        # Packed as glTF wants them, or the exporter would encode them again.
        packed, inputs["Specular IOR Level"] = texture("shine", np.dstack([look.roughness] * 3 + [look.specular]))
        inputs["Roughness"] = node(tree, "SeparateColor", {0: packed}).outputs[1]
    else:
        for name, value in shine.items():
            inputs[name] = texture(name.split()[0].lower(), value)[0] if isinstance(value, np.ndarray) else value
    if look.normal is not None:
        inputs["Normal"] = node(tree, "NormalMap", {"Color": texture("normal", look.normal)[0]}).outputs[0]
    node(tree, "OutputMaterial", {0: node(tree, "BsdfPrincipled", inputs).outputs[0]})
    material.use_backface_culling = look.name in ("Skin", "Eye", "Tear Lines")
    return material
