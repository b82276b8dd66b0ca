"""A portrait of one head, made in a scene of its own so that the artist's stays as it is."""

import os
import tempfile
from pathlib import Path

import bpy

from ..inference.errors import HeadwrightError, quoted, unknown_name
from ..inference.files import os_errors, write_whole
from ..inference.map_choices import MAP_NAMES
from ..inference.values import to_number, to_whole
from .lookdev import remove_lookdev, set_up_lookdev
from .skin_material import new_map_material

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def render(
    head: bpy.types.Object,
    path: str | os.PathLike[str],
    size: int = 512,
    samples: int = 16,
    yaw: float = 0,
    lighting: str = "studio",
    show: str = "skin",
) -> Path:
    """Renders `head` and its parts with Cycles to a square PNG or JPEG, and returns the file's path.

    `yaw` is in degrees; a positive one shows the head's own left side. `show` may name one map, to see it unlit.
    """
    target = picture_path(path)
    if show not in ("skin", *MAP_NAMES):
        raise unknown_name("map", str(show), ("skin", *MAP_NAMES))
    size, samples = to_whole("size", size, 16, 16384), to_whole("samples", samples, 1, 65536)
    had_result = any(image.type == "RENDER_RESULT" for image in bpy.data.images)
    artists_scene, scene = bpy.context.scene, bpy.data.scenes.new("Headwright Render")
    try:
        use_cycles(scene, size, samples)
        scene.cycles.device = artists_scene.cycles.device
        scene.unit_settings.scale_length = artists_scene.unit_settings.scale_length
        scene.frame_current = artists_scene.frame_current
        scene.render.image_settings.file_format = _FORMATS[target.suffix.lower()]
        set_up_lookdev(scene, head, lighting, yaw=to_number("yaw", yaw))
        if head.hide_render:
            raise HeadwrightError(f"the head {head.name!r} is disabled in renders; enable it in the Outliner")
        if show != "skin":
            scene.view_layers[0].material_override = new_map_material(head, show)
            scene.cycles.use_denoising = False
        for obj in (head, *(head.children_recursive if show == "skin" else ())):
            scene.collection.objects.link(obj)
        write_whole(target, _picture(scene, target))
    finally:
        remove_lookdev(scene)
        if override := scene.view_layers[0].material_override:
            bpy.data.materials.remove(override)
        bpy.data.scenes.remove(scene)
        if not had_result:
            bpy.data.batch_remove([image for image in bpy.data.images if image.type == "RENDER_RESULT"])
    return target


def picture_path(path: str | os.PathLike[str]) -> Path:
    target = Path(bpy.path.abspath(os.fspath(path)))
    if target.suffix.lower() not in _FORMATS:
        raise HeadwrightError(f"a render's file name must end in .png or .jpg, not {quoted(target.name)}")
    return target


def use_cycles(scene: bpy.types.Scene, size: int, samples: int) -> None:
    """Sets `scene` up for a quick, clean portrait of `size` pixels a side."""
    if not hasattr(scene, "cycles"):
        raise HeadwrightError("rendering needs Cycles; enable it in Preferences > Add-ons")
    output, cycles = scene.render, scene.cycles
    output.engine = "CYCLES"
    output.resolution_x, output.resolution_y, output.resolution_percentage = size, size, 100
    output.image_settings.color_mode = "RGB"
    cycles.samples = samples
    cycles.use_denoising = has_denoiser()
    cycles.denoising_quality = "BALANCED"  # the prefilter stays accurate: the fast one wipes pores away
    cycles.filter_width = 1.2  # the default 1.5 blurs lashes and pores away
    cycles.diffuse_bounces, cycles.glossy_bounces, cycles.transmission_bounces = 3, 3, 6
    cycles.transparent_max_bounces = 32  # lashes overlap many times
    cycles.sample_clamp_indirect = 4.0
    cycles.use_light_tree = False  # it costs more than it saves with three lamps


def has_denoiser() -> bool:
    """Some Linux distributions build Blender without it, and a render that asks for it then fails."""
    import _cycles

    return bool(_cycles.with_openimagedenoise)


def _picture(scene: bpy.types.Scene, target: Path) -> bytes:
    # Blender reads '#' and braces in a path as templates, so it writes under a plain name first.
    with os_errors("write", target), tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "render")
        scene.render.filepath, scene.render.use_file_extension = str(file), False
        try:
            bpy.ops.render.render(write_still=True, scene=scene.name)
        except RuntimeError as error:
            raise HeadwrightError(f"the render failed: {' '.join(str(error).split())}") from error
        if not file.is_file():
            raise HeadwrightError("the render was cancelled")
        return file.read_bytes()
