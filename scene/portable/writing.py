"""`export`: one of Blender's exporters, run on a plain copy of the head."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import bpy

from ...inference.asset import Geometry, SkinMaps
from ...inference.errors import HeadwrightError, quoted, unknown_name
from ...inference.files import os_errors, write_all
from ...inference.makehuman.target import target_files
from ...inference.pipeline import geometry
from ...inference.portable.choices import DEFAULT_LOD, FORMATS, LODS
from ...inference.rig import PARENTS, joints
from ...inference.steps import completed
from ...inference.template import load_template
from .. import timer
from ..meshes import has_topology, own_vertices
from ..outfit import RIG
from ..part_objects import parts_of
from ..rig import new_armature
from ..skin_sync import exporting
from ..sliders import built_recipe
from ..status import identities_held
from .materials import plain_material
from .motion import motion_of, play_on
from .pieces import new_object
from .reading import pieces_of

_MADE = ("scenes", "objects", "meshes", "armatures", "materials", "images", "actions")
_ADD_ONS = {"glb": "io_scene_gltf2", "fbx": "io_scene_fbx"}


def export(
    head: bpy.types.Object,
    path: str | os.PathLike[str],
    lod: str = DEFAULT_LOD,
    animation: bool = True,
    force: bool = False,
) -> list[Path]:
    """Writes the head in the format that the path's ending names, and returns the paths of all its files.

    With `animation`, keyframed expressions and poses go along, over the scene's frames. Only `force` replaces a file.
    """
    target = Path(bpy.path.abspath(os.fspath(path)))
    if (kind := target.suffix.lower()[1:]) not in FORMATS:
        raise HeadwrightError(f"the file's name must end in .{', .'.join(FORMATS)}, not {quoted(target.name)}")
    if lod not in LODS:
        raise unknown_name("level of detail", lod, LODS)
    built_recipe(head)
    _check_free([target], force)
    timer.finish_heads()
    files = exported(head, completed(exporting(head, built_recipe(head))), target.stem, [kind], lod, animation)
    files[target.name] = files.pop(f"{target.stem}.{kind}")
    _check_free([target.parent / name for name in files], force)
    return write_all(target.parent, files)


def exported(
    head: bpy.types.Object, maps: SkinMaps, stem: str, kinds: Sequence[str], lod: str, animation: bool = True
) -> dict[str, bytes]:
    """Each file's content, by its name."""
    recipe = built_recipe(head)
    files: dict[str, bytes] = {}
    if head.data.is_editmode:
        raise HeadwrightError(f"switch to Object Mode to export {head.name!r}")
    shape = geometry(recipe)
    if "target" in kinds:
        if not has_topology(head.data, load_template().topology):
            raise HeadwrightError(f"a target needs the head's own vertices, and those of {head.name!r} were changed")
        files |= target_files(stem, Geometry(own_vertices(head), shape.parts), maps)
    if not (kinds := [kind for kind in kinds if kind != "target"]):
        return files
    with identities_held():
        motion, places = motion_of(head, parts_of(head).get(RIG), animation and kinds != ["obj"]), joints(shape)
    with _scratch_scene():
        pieces = pieces_of(head, recipe, maps, lod)
    for kind in kinds:
        with _scratch_scene() as scene, os_errors("write", Path(stem)), tempfile.TemporaryDirectory() as folder:
            scene.frame_start, scene.frame_end = int(motion.frames[0]), int(motion.frames[-1])
            armature = new_armature("Armature", {bone: (*places[bone], parent) for bone, parent in PARENTS.items()})
            scene.collection.objects.link(armature)
            objects = {name: new_object(name, piece) for name, piece in pieces.items()}
            for name, obj in objects.items():
                obj.parent = obj.modifiers.new("Armature", "ARMATURE").object = armature
                for look in pieces[name].looks:
                    obj.data.materials.append(plain_material(look, Path(folder, stem), kind == "glb"))
            bpy.context.view_layer.update()
            play_on(motion, objects["Face"], armature, posed=kind == "obj")
            written = Path(folder, f"{stem}.{kind}")
            _write(kind, written, lod, len(motion.frames) > 1)
            files |= {file.name: file.read_bytes() for file in (Path(folder).iterdir() if kind == "obj" else [written])}
    return files


def _write(kind: str, path: Path, lod: str, animated: bool) -> None:
    if kind == "usdz" and not bpy.app.build_options.usd:
        raise HeadwrightError("this build of Blender has no USD; take the one from blender.org, or another format")
    if kind in _ADD_ONS and _ADD_ONS[kind] not in bpy.context.preferences.addons:
        bpy.ops.preferences.addon_enable(module=_ADD_ONS[kind])
    try:
        if kind == "glb":
            bpy.ops.export_scene.gltf(
                filepath=str(path),
                use_active_scene=True,
                export_morph_normal=lod == "high",  # they double the time and the size, and engines work them out
                export_animations=animated,
                export_animation_mode="ACTIVE_ACTIONS",
                export_nla_strips_merged_animation_name="Performance",
            )
        elif kind == "fbx":
            bpy.ops.export_scene.fbx(
                filepath=str(path),
                apply_scale_options="FBX_SCALE_UNITS",
                use_mesh_modifiers=False,
                mesh_smooth_type="FACE",
                add_leaf_bones=False,
                bake_anim=animated,
                bake_anim_use_nla_strips=False,
                bake_anim_use_all_actions=False,
                path_mode="COPY",
                embed_textures=True,
            )
        elif kind == "usdz":
            with contextlib.chdir(path.parent):  # Blender 4.5 leaves the process in another folder
                bpy.ops.wm.usd_export(filepath=str(path), export_animation=animated, convert_orientation=True)
        else:
            bpy.ops.wm.obj_export(filepath=str(path), export_pbr_extensions=True, path_mode="STRIP")
    except RuntimeError as error:
        raise HeadwrightError(f"cannot write {path.name}: {' '.join(str(error).split())[-200:]}") from error


def _check_free(paths: Sequence[Path], force: bool) -> None:
    for path in (path for path in paths if os.path.lexists(path) and not force):
        raise HeadwrightError(f"{str(path)!r} already exists; choose another name, or ask to replace it")


@contextlib.contextmanager
def _scratch_scene() -> Iterator[bpy.types.Scene]:
    """The context's scene for a while. It goes again, with all that was made meanwhile."""
    before, artists = {block for kind in _MADE for block in getattr(bpy.data, kind)}, bpy.context.scene
    scene, window = bpy.data.scenes.new("Head"), bpy.context.window
    scene.render.fps, scene.render.fps_base = artists.render.fps, artists.render.fps_base
    layer = window and window.view_layer
    try:
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0], active_object=None, object=None):
            yield scene
    finally:
        if window and window.scene != artists:  # the glTF exporter changes it
            window.scene, window.view_layer = artists, layer
        bpy.data.batch_remove([block for kind in _MADE for block in getattr(bpy.data, kind) if block not in before])
