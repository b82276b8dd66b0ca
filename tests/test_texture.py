"""Edits on any albedo, through the API and the command line."""

import functools
import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from texture_helpers import PERSON, laid_out, mesh_in, write

import headwright
from headwright.cli.main import main
from headwright.inference.errors import HeadwrightError
from headwright.inference.photo.colouring_eyes import to_linear
from headwright.inference.skin import skin_maps
from headwright.inference.skin.atlas import looked_up, sample
from headwright.inference.skin.regions import region_mask, whole_face
from headwright.inference.texture.image_file import read_image
from headwright.inference.texture.through_mesh import Mesh
from headwright.inference.texture_edits import TEXTURE_EDITS

EVERYTHING = {"age": 25, "facial_hair": 0.6, "redness": 1, "lip_color": 1, "brow_thickness": 0.5}
SCANS = Path(os.environ.get("HEADWRIGHT_DATA", "no data"), "scans")


@functools.cache
def own():
    return headwright.project_texture(skin_maps(PERSON).albedo)


def run(capsys, *arguments):
    status = main(["edit-texture", *map(str, arguments)])
    captured = capsys.readouterr()
    return status, captured.out + captured.err


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "tête 头.png", own().pixels)


def assert_edits_land(texture, places):
    """Lip colour on the lips, and nothing away from the face. `places` are each texel's in our layout."""
    places = np.moveaxis(places, -1, 0)
    lips = np.abs(texture.edited(lip_color=1).astype(int) - texture.pixels).sum(-1)
    assert lips.max() > 25 and np.average(sample("lip_distance", places) < 1.5, weights=lips) > 0.8
    changed = (texture.edited(**EVERYTHING) != texture.pixels).any(-1)
    near = looked_up(cv2.dilate(whole_face(), np.ones((17, 17))), places) > 0
    assert changed[looked_up(whole_face(), places) == 1].mean() > 0.4 and changed[~near].mean() < 0.003


@pytest.mark.parametrize(
    "layout, turns, found",
    [
        ("makehuman", 0, "MakeHuman"),
        ("makehuman", 2, "landmarks"),
        ("round", 0, "landmarks"),
        ("round", 1, "landmarks"),
    ],
)
def test_the_face_is_found_in_other_layouts_at_any_turn(layout, turns, found):
    pixels, places = (
        np.rot90(one, turns).copy() for one in laid_out(layout, size=1536 if layout == "makehuman" else 1024)
    )
    texture = headwright.project_texture(pixels)
    assert found in texture.found
    assert_edits_land(texture, places)


@pytest.mark.parametrize("axes", [np.eye(3), 100 * np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]), np.diag([-1, -1, 1])])
def test_half_a_face_is_found_through_its_mesh_however_that_stands(axes):
    (pixels, places), mesh = laid_out("mirrored"), mesh_in("mirrored")
    texture = headwright.project_texture(pixels, mesh=Mesh(mesh.vertices @ axes + 7, mesh.triangles, mesh.uv))
    assert "mesh" in texture.found
    assert_edits_land(texture, places)


def test_on_our_layout_nothing_outside_the_face_changes():
    changed = (own().edited(**EVERYTHING) != own().pixels).any(-1)
    assert "Headwright" in own().found
    assert changed.mean() > 0.15 and not changed[cv2.resize(whole_face(), (1024, 1024)) == 0].any()


def test_a_zero_edit_is_the_input_and_the_input_is_never_changed():
    before = own().pixels.copy()
    own().edited(**EVERYTHING)
    for edits in {}, dict.fromkeys(TEXTURE_EDITS, 0), {"age": "+0"}:
        np.testing.assert_array_equal(own().edited(**edits), before)


@pytest.mark.parametrize("name", TEXTURE_EDITS)
def test_each_edit_grows_with_its_value_both_ways(name):
    texture = headwright.project_texture(skin_maps(PERSON.replace(age=50, facial_hair=0.4, freckles=0.4)).albedo)
    for end in TEXTURE_EDITS[name].low, TEXTURE_EDITS[name].high:
        some, more = (cv2.absdiff(texture.edited(**{name: k * end}), texture.pixels).sum() for k in (0.2, 0.6))
        assert 0 < some < more


def test_the_texture_keeps_its_own_fine_detail():
    grain = np.random.default_rng(0).integers(-6, 7, (1400, 1400, 1))
    pixels = (cv2.resize(own().pixels, (1400, 1400)) + grain).clip(0, 255).astype(np.uint8)
    edited = headwright.project_texture(pixels).edited(redness=1, age=10)[600:720, 480:560, 0].astype(np.float32)
    assert np.corrcoef((edited - cv2.blur(edited, (5, 5))).ravel(), grain[600:720, 480:560].ravel())[0, 1] > 0.8


def test_a_region_and_a_mask_limit_an_edit():
    mask = np.zeros((256, 256), np.uint8)
    mask[:, :100] = 255
    in_region, in_mask = (
        (own().edited(**limit, **EVERYTHING) != own().pixels).any(-1) for limit in ({"region": "nose"}, {"mask": mask})
    )
    assert in_region.any() and not in_region[region_mask("nose", b"", 1024) == 0].any()
    assert in_mask.any() and not in_mask[:, 404:].any()


@pytest.mark.parametrize(
    "suffix, kind, alpha",
    [(".png", np.uint16, True), (".tif", np.uint16, False), (".exr", np.float32, True), (".tga", np.uint8, True)],
)
def test_a_file_keeps_its_size_depth_and_alpha(suffix, kind, alpha, tmp_path, capsys):
    random = np.random.default_rng(1)
    shares = np.dstack([cv2.resize(own().pixels, (900, 700)) / 255, random.random((700, 900))])[..., : 3 + alpha]
    shares = (shares + random.random(shares.shape) / 300).clip(0, 1)
    pixels = to_linear(shares) if kind is np.float32 else (shares * np.iinfo(kind).max).astype(kind)
    source, output = tmp_path / f"in{suffix}", tmp_path / f"out{suffix.upper()}"
    Image.fromarray(pixels).save(source) if suffix == ".tga" else write(source, pixels)
    assert run(capsys, source, "--set", "under-eye darkness=1", "-o", output)[0] == 0
    edited = read_image(output)
    assert (edited.dtype, edited.shape) == (kind, pixels.shape)
    np.testing.assert_array_equal(edited[..., 3:], pixels[..., 3:])
    np.testing.assert_array_equal(edited[400:], pixels[400:])
    assert edited[..., 1].sum(dtype=float) < pixels[..., 1].sum(dtype=float)
    assert kind is np.uint8 or len(np.unique(edited[edited != pixels])) > 1000


def test_a_zero_edit_of_a_jpeg_is_the_same_file(tmp_path, capsys):
    source = write(tmp_path / "in.jpg", own().pixels)
    assert run(capsys, source, "--set", "age=0", "-o", tmp_path / "out.jpg")[0] == 0
    assert (tmp_path / "out.jpg").read_bytes() == source.read_bytes()


def test_steps_go_from_the_original_to_the_edit(file, capsys):
    assert run(capsys, file, "--set", "age=+20", "--steps", 3, "-o", file.with_name("age.png"))[0] == 0
    for number, years in enumerate((0, 10, 20), 1):
        np.testing.assert_array_equal(read_image(file.with_name(f"age_00{number}.png")), own().edited(age=years))


def test_the_original_is_never_written_over(file, capsys):
    before, link = file.read_bytes(), file.with_name("link.png")
    link.symlink_to(file)
    for output in file, link:
        status, message = run(capsys, file, "--set", "age=20", "-o", output, "--force")
        assert status == 1 and "is an original" in message
    assert file.read_bytes() == before


def test_another_file_is_replaced_only_by_force(file, capsys):
    (output := file.with_name("out.png")).write_text("mine")
    assert "already exists" in run(capsys, file, "-o", output)[1] and output.read_text() == "mine"
    assert run(capsys, file, "-o", output, "--force")[0] == 0 and output.read_bytes() == file.read_bytes()


@pytest.mark.parametrize(
    "pixels, cause",
    [
        (np.full((300, 500, 3), (200, 150, 130), np.uint8), "no face found"),
        (np.random.default_rng(0).integers(0, 255, (512, 512, 3), np.uint8), "no face found"),
        (np.zeros((1, 1, 3), np.uint8), "no face found"),
        (np.zeros((2, 3000, 3), np.uint16), "no face found"),
        (np.zeros((64, 64), np.uint8), "not in color"),
        (np.zeros((64, 64, 3), np.int64), "holds int64"),
    ],
)
def test_a_texture_without_a_face_is_named(pixels, cause):
    with pytest.raises(HeadwrightError, match=cause):
        headwright.project_texture(pixels, mesh=mesh_in("round"))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--set", "nose_width=1"], "unknown edit 'nose_width'"),
        (["--set", "age=100"], "age must be from -65 to 65"),
        (["--set", "redness=0,5"], "write decimals with a point"),
        (["--set", "age=1", "--set", "age=2"], "given twice"),
        (["--set", "age=1", "--set", "skin_age=2"], "given twice"),
        (["--age", "20"], "--set age=VALUE"),
        (["--steps", "1"], "steps must be"),
        (["--region", "ears"], "choose from"),
        (["--mask", "missing.png"], "no such file"),
        (["-o", "out.exr"], "8-bit, so 'out.exr' must end in"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, cause, file, capsys, monkeypatch):
    monkeypatch.chdir(file.parent)
    status, message = run(capsys, file, "-o", "out.png", *arguments)
    assert status and cause in message and len(message.splitlines()) == 1
    assert os.listdir() == [file.name]


@pytest.mark.parametrize("content", [b"", b"not an image", "cut"])
def test_a_damaged_file_is_named(content, file, capsys):
    file.write_bytes(file.read_bytes()[:5000] if content == "cut" else content)
    assert "damaged" in run(capsys, file, "-o", file.with_name("out.png"))[1]


@pytest.mark.skipif(not SCANS.is_dir(), reason="HEADWRIGHT_DATA does not name the data folder")
@pytest.mark.parametrize(
    "name", ["perry_smith/albedo.jpg", "rocketbox/color.jpg", "makehuman_skins/young_darkskinned_male.jpg"]
)
def test_the_scans_textures_are_edited_on_their_faces_alone(name):
    texture = headwright.project_texture(SCANS / name)
    assert 0.02 < (texture.edited(**EVERYTHING) != texture.pixels).any(-1).mean() < 0.2
