"""Each format comes back into Blender as the same head."""

import json
import os
import struct

import cv2
import numpy as np
import pytest
from blender_helpers import image_of, paint, points, vertices
from conftest import PERSON

import headwright
from headwright.cli.main import main
from headwright.inference.errors import HeadwrightError
from headwright.inference.expressions.names import KEYS
from headwright.inference.makehuman.base import TO_OUR_AXES, load_base
from headwright.inference.parts.loops import eye_loops
from headwright.inference.photo.geometry import similarity
from headwright.inference.template import load_template
from headwright.scene.part_objects import parts_of
from headwright.scene.textured_mesh import base_colour_node

IMPORTERS = {"glb": "import_scene.gltf", "fbx": "import_scene.fbx", "usdz": "wm.usd_import", "obj": "wm.obj_import"}
BONES = {"root", "neck", "head", "jaw", "eye.L", "eye.R"}


def imported(bpy, path):
    """The face's object, and its vertices in the world."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    group, name = IMPORTERS[path.suffix[1:]].split(".")
    getattr(getattr(bpy.ops, group), name)(filepath=str(path))
    bpy.context.view_layer.update()
    face = next(obj for obj in bpy.data.objects if obj.type == "MESH" and obj.name.startswith("Face"))
    matrix = np.array(face.matrix_world)
    return face, vertices(face) @ matrix[:3, :3].T + matrix[:3, 3]


def gltf_of(path):
    content = path.read_bytes()
    return json.loads(content[20 : 20 + struct.unpack("<I", content[12:16])[0]])


def counts(bpy):
    kinds = ("scenes", "objects", "meshes", "materials", "images", "armatures", "actions", "shape_keys")
    return [len(getattr(bpy.data, kind)) for kind in kinds], bpy.context.scene, bpy.context.object, os.getcwd()


@pytest.mark.parametrize("kind", IMPORTERS)
def test_a_format_comes_back_with_its_size_textures_keys_and_rig(bpy, head, tmp_path, kind):
    head.headwright.set(hair="bob", glasses="round")
    head.location, head.scale, bpy.context.scene.unit_settings.scale_length = (3, 0, 0), (100,) * 3, 0.01
    paint(image_of(head), np.s_[500:520, 500:520], (0, 0, 1))
    head.modifiers["Subdivision"].show_viewport = True
    skin, before = vertices(head), counts(bpy)
    jaw = np.abs(points(head.data.shape_keys.key_blocks["jawOpen"].points) - skin).max()
    bpy.ops.headwright.export(filepath=str(tmp_path / "tête 头"), format=kind)
    assert counts(bpy) == before
    face, found = imported(bpy, tmp_path / f"tête 头.{kind}")
    np.testing.assert_allclose([found.min(0), found.max(0)], [skin.min(0), skin.max(0)], atol=5e-4)
    images = {slot.name.split(".")[0]: base_colour_node(slot.material).image for slot in face.material_slots}
    assert {"Skin", "Eye", "Teeth", "Gums", "Tongue", "Lashes"} <= set(images) and all(
        i.size[0] for i in images.values()
    )
    start = 4 * (1024 * (1023 - 510) + 510)
    assert tuple(images["Skin"].size) == (1024, 1024) and images["Skin"].pixels[start : start + 3] == (0, 0, 1)
    assert {"Hair", "Glasses"} <= {obj.name.split(".")[0] for obj in bpy.data.objects}
    if kind != "obj":
        basis, *keys = face.data.shape_keys.key_blocks
        assert sorted(key.name for key in keys) == sorted(KEYS)
        opened = next(key for key in keys if key.name == "jawOpen")
        assert np.abs(points(opened.points) - points(basis.points)).max() == pytest.approx(jaw, rel=0.15)
        assert {bone.name.replace("_", ".") for bone in bpy.data.armatures[0].bones} == BONES


def test_the_levels_of_detail_differ_and_all_blink(bpy, head, tmp_path):
    lids, triangles = vertices(head)[eye_loops().outside[0, 0]], []
    ball = vertices(parts_of(head)["eye_left"])
    headwright.set_expression(head, eyeBlink=1)
    for lod in "low", "medium", "high":
        headwright.export(head, tmp_path / f"{lod}.obj", lod=lod)
    for lod in "low", "medium", "high":
        face, _ = imported(bpy, tmp_path / f"{lod}.obj")
        triangles.append(len(face.data.loop_triangles))
        for x in np.linspace(-0.006, 0.006, 5):
            for z in np.linspace(lids[:, 2].min() - 0.001, lids[:, 2].max(), 30):
                ray = bpy.context.scene.ray_cast(
                    bpy.context.evaluated_depsgraph_get(), (ball[-2, 0] + x, -1, z), (0, 1, 0)
                )
                assert not face.material_slots[face.data.polygons[ray[3]].material_index].name.startswith("Eye"), lod
    assert 3 * triangles[0] < triangles[1] < 0.6 * triangles[2]


@pytest.mark.parametrize("kind", ["glb", "fbx", "usdz"])
def test_an_animation_goes_along(bpy, head, tmp_path, kind):
    bone, bpy.context.scene.frame_end = parts_of(head)["rig"].pose.bones["head"], 5
    for frame, amount in (1, 0), (5, 1):
        head.headwright.expression.au26, bone.rotation_quaternion = amount, (1, 0, 0.2 * amount, 0)
        head.keyframe_insert("headwright.expression.au26", frame=frame)
        bone.keyframe_insert("rotation_quaternion", frame=frame)
        head.headwright.nose_width = amount
        head.keyframe_insert("headwright.nose_width", frame=frame)
    bpy.context.scene.frame_set(1)
    headwright.export(head, tmp_path / f"head.{kind}", lod="low")
    assert head.headwright.nose_width == head.headwright.recipe.nose_width == 0
    face, rest = imported(bpy, tmp_path / f"head.{kind}")
    bpy.context.scene.frame_set(6)
    assert face.data.shape_keys.key_blocks["jawOpen"].value == pytest.approx(0.55, abs=0.01)
    evaluated, nose = face.evaluated_get(bpy.context.evaluated_depsgraph_get()), rest[:, 1].argmin()
    assert (evaluated.matrix_world @ evaluated.data.vertices[nose].co).x > 0.03


def test_the_eye_shows_the_heads_own_iris_without_refraction(head, tmp_path):
    colours = {}
    for name in "blue", "brown":
        head.headwright.iris_color = name
        headwright.export(head, tmp_path / f"{name}.obj", lod="low")
        eye = cv2.imread(str(tmp_path / f"{name}_eye_color.png")).astype(float)
        colours[name] = eye[380:388, 450:480].mean((0, 1))
        assert eye[380:388, 380:388].max() < 30 and eye[380:388, 530:560].mean() > 110
    assert colours["blue"][0] > colours["blue"][2] + 15 and colours["brown"][2] > colours["brown"][0] + 15


def test_a_target_gives_makehumans_mesh_this_face_and_leaves_its_body(head, asset, tmp_path):
    headwright.export(head, tmp_path / "me.target")
    rows, base, own = np.loadtxt(tmp_path / "me.target"), load_base(), load_template().base_index
    moved = base.rest.copy()
    moved[rows[:, 0].astype(int)] += rows[:, 1:] @ TO_OUR_AXES
    face = asset.vertices[:, 2] > 0.09
    linear, shift = similarity(asset.vertices[face], moved[own][face])
    np.testing.assert_allclose(linear, np.eye(3), atol=1e-3)
    np.testing.assert_allclose(asset.vertices[face] + shift, moved[own][face], atol=3e-4)
    assert not np.intersect1d(rows[:, 0], np.r_[np.setdiff1d(base.body, own), own[base.neck]]).size
    relaid = cv2.imread(str(tmp_path / "me_makehuman_albedo.png"))[..., ::-1]

    def at_faces(image, uv):
        u, v = (uv.mean(1) * len(image)).astype(int).T
        return image[-1 - v, u].astype(float)

    assert np.median(np.abs(at_faces(relaid, base.uv) - at_faces(asset.albedo, asset.uv)).max(1)) < 4


def test_nothing_is_replaced_unasked(head, tmp_path):
    (tmp_path / "head.mtl").write_text("mine")
    with pytest.raises(HeadwrightError, match=r"head\.mtl.*already exists"):
        headwright.export(head, tmp_path / "head.obj", lod="low")
    assert [path.name for path in tmp_path.iterdir()] == ["head.mtl"]
    with pytest.raises(HeadwrightError, match=r"must end in \.glb"):
        headwright.export(head, tmp_path / "head.stl")


def test_the_command_writes_the_formats_and_force_takes_only_its_own_away(bpy, tmp_path):
    command = ["generate", *(f"--set={name}={value}" for name, value in PERSON.items()), "-o", str(tmp_path)]
    (tmp_path / "head.fbx").write_text("mine")
    assert main([*command, "--format", "glb,obj", "--lod", "low", "--expression", "jawOpen=0.5"]) == 0
    mesh = next(mesh for mesh in gltf_of(tmp_path / "head.glb")["meshes"] if "weights" in mesh)
    assert dict(zip(mesh["extras"]["targetNames"], mesh["weights"]))["jawOpen"] == 0.5
    assert (tmp_path / "head_skin_color.png").exists()
    assert main([*command, "--format", "none", "--force"]) == 0
    assert [path.name for path in tmp_path.glob("head*")] == ["head.fbx"] and not (tmp_path / "files.json").exists()
