"""One subject under fixed lights, photographed from many sides. Cycles keeps the scene between frames."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ..inference.asset import Floats
from ..inference.errors import HeadwrightError
from ..inference.multi_view.cameras import FOCAL, View
from ..inference.multi_view.landmarks import alignment, landmarks_68
from ..inference.photo.geometry import Array
from ..inference.recipe import Recipe
from ..inference.steps import cores
from .blend_file import start_empty_file
from .expression import set_expression
from .hair_objects import thin_out
from .head import add_head
from .lookdev import set_up_lookdev
from .meshes import own_vertices, read_points
from .outfit import RIG
from .part_objects import parts_of
from .render import has_denoiser, use_cycles
from .rig import LOOK

_SAMPLES = {"fast": 4, "full": 32}
_PASSES = {
    "colour": "Combined.R Combined.G Combined.B Combined.A",
    "depth": "Depth.Z",
    "normal": "Normal.X Normal.Y Normal.Z",
}
_FAST_STRANDS = 3  # one in so many is kept
_FAR = 10.0  # metres


@dataclass(frozen=True)
class Frame:
    colour: Floats  # (S, S, 4) linear, premultiplied
    depth: Floats  # (S, S) metres along the camera's axis; 0 off the head
    normal: Floats  # (S, S, 3) in the world


class Studio:
    """It replaces what Blender has open."""

    def __init__(self, recipe: Recipe, size: int, quality: str, device: str = "auto") -> None:
        start_empty_file()
        self.scene, self.head = bpy.context.scene, add_head(recipe, device=device, resolution=_map_size(size))
        scene, head, layer = self.scene, self.head, bpy.context.view_layer
        self.alignment = alignment(own_vertices(head))
        head.matrix_world = Matrix(self.alignment.tolist())
        parts_of(head)[RIG][LOOK] = 0.0
        use_cycles(scene, size, _SAMPLES[quality] * (1 if has_denoiser() else 8))
        camera = set_up_lookdev(scene, head, "studio")
        camera.parent, camera.data.lens = None, FOCAL * camera.data.sensor_width
        output = scene.render
        output.use_persistent_data = output.film_transparent = layer.use_pass_z = layer.use_pass_normal = True
        output.threads_mode, output.threads, layer.pass_alpha_threshold = "FIXED", cores(), 0.5
        if hasattr(output.image_settings, "media_type"):  # from Blender 5.0
            output.image_settings.media_type = "MULTI_LAYER_IMAGE"
        output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR_MULTILAYER", "32"
        output.image_settings.exr_codec, output.image_settings.color_mode = "NONE", "RGBA"
        output.use_compositing = output.use_sequencer = output.use_file_extension = False
        if quality == "fast":
            _make_fast(scene, head)

    def pose(self, expression: Mapping[str, float]) -> Array:
        """Returns the 68 landmarks in the world. No expression moves the skull."""
        set_expression(self.head, **expression)
        basis, *blocks = self.head.data.shape_keys.key_blocks
        rest = read_points(basis.points)
        skin = rest + sum(block.value * (read_points(block.points) - rest) for block in blocks if block.value)
        return landmarks_68(skin) @ self.alignment[:3, :3].T + self.alignment[:3, 3]

    def shoot(self, view: View) -> Frame:
        self.scene.camera.matrix_world = Matrix(view.to_world.tolist())
        with tempfile.TemporaryDirectory() as folder:
            self.scene.render.filepath = str(Path(folder, "frame.exr"))
            bpy.ops.render.render(write_still=True)
            channels = _channels(self.scene.render.filepath)
        colour, depth, normal = (np.dstack([channels[name] for name in names.split()]) for names in _PASSES.values())
        return Frame(colour, np.where(depth[..., 0] < _FAR, depth[..., 0], np.float32(0)), normal)


def _map_size(size: int) -> int:
    return 1024 if size <= 768 else 2048 if size <= 1536 else 4096


def _make_fast(scene: bpy.types.Scene, head: bpy.types.Object) -> None:
    cycles, parts = scene.cycles, parts_of(head)
    if "facial_hair" in parts:  # the painted hairs under them look the same at this quality
        parts["facial_hair"].hide_render = True
    if "hair" in parts:
        thin_out(parts["hair"].data, _FAST_STRANDS)
    cycles.diffuse_bounces, cycles.glossy_bounces, cycles.transmission_bounces, cycles.max_bounces = 1, 0, 0, 1
    cycles.denoising_quality, cycles.denoising_prefilter, cycles.use_adaptive_sampling = "FAST", "FAST", False
    for node in (node for material in bpy.data.materials for node in material.node_tree.nodes):
        if node.type == "BSDF_PRINCIPLED":
            next(one for one in node.inputs if one.identifier == "Subsurface Weight").default_value = 0.0
        elif node.type == "OUTPUT_MATERIAL" and node.target != "ALL":  # hair's plain shader needs no bounces
            node.target = "CYCLES" if node.target == "EEVEE" else "EEVEE"


def _channels(path: str) -> dict[str, Floats]:
    """By their pass and letter. Blender 5 keeps each pass in a part of its own."""
    bpy.utils.expose_bundled_modules()
    import OpenImageIO

    file, part = OpenImageIO.ImageInput.open(path), 0
    channels: dict[str, Floats] = {}
    if file is None:
        raise HeadwrightError("the render wrote no picture; the temporary folder may be full")
    while file.seek_subimage(part, 0):
        names = [".".join(name.split(".")[-2:]) for name in file.spec().channelnames]
        channels |= dict(zip(names, np.moveaxis(file.read_image(part, 0, 0, len(names), "float"), -1, 0), strict=True))
        part += 1
    file.close()
    return channels
