"""A multi-view dataset agrees with its own cameras."""

import json

import cv2
import numpy as np
import pytest
from blender_helpers import vertices

import headwright
from headwright.cli.main import main
from headwright.inference.errors import HeadwrightError
from headwright.inference.multi_view.cameras import views
from headwright.inference.multi_view.expressions import expressions_of
from headwright.inference.multi_view.landmarks import landmarks_68
from headwright.inference.photo.geometry import similarity
from headwright.inference.template import load_template

SIZE = 128
COMMAND = ["--views", "7", "--expressions", "3", "--size", str(SIZE), "--jobs", "1"]


@pytest.fixture(scope="module")
def subject(asset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    headwright.save_recipe(asset.recipe, folder / "ana.json")
    assert main(["dataset", str(folder / "ana.json"), *COMMAND, "-o", str(folder / "out é")]) == 0
    return folder / "out é" / "ana"


def transforms(subject, name):
    return json.loads((subject / name / "transforms.json").read_text())


def picture(subject, name, path):
    return cv2.imdecode(np.fromfile(subject / name / path, np.uint8), cv2.IMREAD_UNCHANGED)


def through(document, frame, points):
    """As nerfstudio reads the file."""
    x, y, z = (np.c_[points, np.ones(len(points))] @ np.linalg.inv(frame["transform_matrix"]).T).T[:3]
    return np.c_[document["cx"] - document["fl_x"] * x / z, document["cy"] + document["fl_y"] * y / z]


def test_the_default_views_and_expressions():
    assert sorted({view.pitch for view in views(120)}) == [-30, -15, 0, 15, 30, 45]
    np.testing.assert_allclose([view.yaw for view in views(120)[:20]], np.linspace(-90, 90, 20), atol=1e-5)
    assert [len(views(count)) for count in range(1, 60)] == list(range(1, 60)) and len(expressions_of(20)) == 20
    with pytest.raises(HeadwrightError, match="from 1 to 20"):
        expressions_of("21")


def test_landmarks_through_the_written_cameras_land_on_the_rendered_ones(bpy, asset, subject):
    """Each is rendered as a small bead on a vertex of Blender's own subdivided, posed and aligned mesh."""
    from mathutils.bvhtree import BVHTree

    from headwright.scene.multi_view import Studio

    document, studio = transforms(subject, "03_mouth_stretch"), Studio(asset.recipe, SIZE, "fast")
    studio.pose(expressions_of(3)["mouth_stretch"])
    subdivision = studio.head.modifiers["Subdivision"]
    subdivision.show_viewport, subdivision.levels = True, subdivision.render_levels
    mesh, matrix = (
        studio.head.evaluated_get(bpy.context.evaluated_depsgraph_get()).data,
        np.array(studio.head.matrix_world),
    )
    skin = BVHTree.FromPolygons(
        (
            vertices(studio.head.evaluated_get(bpy.context.evaluated_depsgraph_get())) @ matrix[:3, :3].T
            + matrix[:3, 3]
        ).tolist(),
        [p.vertices[:] for p in mesh.polygons],
    )
    on_skin = np.array([skin.find_nearest(point)[0] for point in document["landmarks_3d"]])
    for obj in (studio.head, *studio.head.children):
        obj.hide_render = True
    studio.scene.cycles.samples, studio.scene.cycles.use_denoising = 128, False
    bpy.ops.mesh.primitive_ico_sphere_add(radius=0.005, subdivisions=3)
    for number in range(0, 68, 3):
        bpy.context.object.location, frame = on_skin[number], document["frames"][number % 7]
        alpha = studio.shoot(views(7)[number % 7]).colour[..., 3]
        rendered = [np.average(np.arange(SIZE) + 0.5, weights=alpha.sum(axis)) for axis in (0, 1)]
        written = through(document, frame, document["landmarks_3d"])
        np.testing.assert_allclose(written, frame["landmarks"], atol=0.01)
        assert np.linalg.norm(written[number] - rendered) * 256 / SIZE < 0.5


def test_depth_normals_and_mask_are_of_the_same_surface(subject):
    document = transforms(subject, "01_neutral")
    for frame in document["frames"]:
        image, mask, depth, normal = (picture(subject, "01_neutral", frame[key]) for key in list(frame)[:4])
        assert image.shape == (SIZE, SIZE, 4) and ((mask > 0) != (depth > 0)).mean() < 0.01 < 0.15 < (mask > 0).mean()
        to_camera, seen = np.linalg.inv(frame["transform_matrix"]), np.array(frame["visible"], bool)
        x, y = np.array(frame["landmarks"])[seen].astype(int).T
        expected = -(np.c_[document["landmarks_3d"], np.ones(68)] @ to_camera[2])[seen]
        assert np.median(np.abs(depth[y, x] * document["integer_depth_scale"] - expected)) < 0.003
        assert ((normal[mask > 0][:, ::-1] / 127.5 - 1) @ to_camera[2, :3]).mean() > 0.5
        if frame["yaw"] == 90:
            assert seen[16] and not seen[0] and not seen[38]


def test_subjects_are_aligned_and_expressions_share_one_skull(subject, asset):
    neutral, opened = transforms(subject, "01_neutral"), transforms(subject, "03_mouth_stretch")
    linear, shift = similarity(np.array(neutral["landmarks_3d"]), landmarks_68(load_template().mean))
    np.testing.assert_allclose(np.r_[linear, [shift]], np.eye(4)[:, :3], atol=1e-4)
    assert (
        neutral["alignment"] == opened["alignment"]
        and opened["landmarks_3d"][8][2] < neutral["landmarks_3d"][8][2] - 0.015
    )
    crowns = [picture(subject, name, "depth/0001.png")[: SIZE // 3] for name in ("01_neutral", "03_mouth_stretch")]
    assert np.array_equal(*crowns) and crowns[0].any()
    assert (opened["action_units"]["au26"], opened["action_units"]["au12"]) == (1, 0)
    assert (tuple(opened["shape_code"]), tuple(opened["appearance_code"])) == (
        asset.recipe.shape_code,
        asset.recipe.skin_code,
    )


def test_a_shard_in_a_fresh_worker_gives_the_same_files_and_a_second_run_does_nothing(subject, tmp_path):
    recipe, options = subject.parent.parent / "ana.json", {"views": 7, "expressions": 3, "size": SIZE, "jobs": 1}
    assert headwright.dataset([recipe], subject.parent, **options).kept == 3
    assert headwright.dataset([recipe], tmp_path, shard="3/3", **options).made == 1
    for path in (tmp_path / "ana").rglob("*.*"):
        assert path.read_bytes() == (subject / path.relative_to(tmp_path / "ana")).read_bytes(), path
