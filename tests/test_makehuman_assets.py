"""`.mhclo` assets, made here on the base mesh. MakeHuman's own are read too where HEADWRIGHT_DATA has them."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from blender_helpers import reopen, vertices
from hypothesis import given, settings
from hypothesis import strategies as st

import headwright
from headwright.inference.errors import HeadwrightError
from headwright.inference.makehuman.base import load_base
from headwright.inference.makehuman.mhclo import read_mhclo
from headwright.inference.template import load_template
from headwright.scene.part_objects import parts_of

MEAN, NUMBERS = load_template().mean, load_template().base_index
CHIN = np.argsort(np.linalg.norm(MEAN - (0, -0.12, 0.075), axis=1))[:4]


def write_asset(folder, anchors=NUMBERS[CHIN], material="looks/Stud.MHMAT"):
    """A quad that floats 1 mm before four vertices."""
    rows = [f"{n} {n} {n} 0.5 0.25 0.25 0 0 0.01" for n in anchors]
    lines = ["# A stud", "basemesh hm08", "name Stud é", "obj_file stud.obj", f"material {material}", "verts 0", *rows]
    (folder / "stud.mhclo").write_text("\n".join([*lines, "delete_verts", "1 - 9"]), encoding="utf-8")
    (folder / "stud.obj").write_text("v 0 0 0\n" * len(anchors) + "vt 0 0\nvt 1 1\nf 1/1 2/2 3/1 4/2\n")
    (folder / "stud.mhmat").write_text("diffuseColor 1 0 0\ndiffuseTexture a stud.png\n")
    cv2.imwrite(str(folder / "a stud.png"), np.full((8, 8, 4), 200, np.uint8))
    return folder / "stud.mhclo"


def test_an_asset_follows_the_shape_and_the_jaw_without_its_files(bpy, head, tmp_path):
    (tmp_path / "asset").mkdir()
    bpy.ops.headwright.add_asset(filepath=str(write_asset(tmp_path / "asset")))
    for file in (tmp_path / "asset").iterdir():
        file.unlink()
    reopen(tmp_path / "stud.blend")
    head, stud = bpy.data.objects["Head"], bpy.data.objects["Head Stud é"]
    head.headwright.set(chin_projection=1, gender=0)
    np.testing.assert_allclose(vertices(stud), vertices(head)[CHIN] - (0, 0.001, 0), atol=1e-5)
    headwright.set_expression(head, jawOpen=1)
    opened = [vertices(obj.evaluated_get(bpy.context.evaluated_depsgraph_get())) for obj in (stud, head)]
    np.testing.assert_allclose(opened[0], opened[1][CHIN], atol=0.004)
    assert bpy.data.images["a stud.png"].size[0] == 8


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "stud.obj").unlink(), "its mesh 'stud.obj' is missing"),
        (lambda folder: (folder / "stud.obj").write_text("v 0 0 0\n" * 3 + "f 1 2 3"), "places 4 vertices"),
        (lambda folder: (folder / "stud.mhclo").write_text("hello"), "not a .mhclo file"),
        (lambda folder: (folder / "a stud.png").write_text("hello"), "damaged"),
        (lambda folder: write_asset(folder, np.argsort(load_base().rest[:, 2])[:4]), "not for the head: 100%"),
        (lambda folder: write_asset(folder, [1, 2, 3, 99999]), "vertex 99999"),
    ],
)
def test_a_bad_asset_is_refused_and_adds_nothing(bpy, head, tmp_path, spoil, cause):
    path, before = write_asset(tmp_path), len(bpy.data.objects)
    spoil(tmp_path)
    with pytest.raises(HeadwrightError, match=cause):
        headwright.add_asset(head, path)
    assert len(bpy.data.objects) == before


def test_a_missing_texture_is_named(head, tmp_path):
    path = write_asset(tmp_path)
    (tmp_path / "a stud.png").unlink()
    with pytest.warns(UserWarning, match=r"lacks a stud\.png"):
        assert headwright.add_asset(head, path).parent == head


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["mhclo", "obj", "mhmat"]),
    st.integers(0, 330),
    st.integers(0, 12),
    st.text("0123456789 -./\\\nefnv_#\0", max_size=8),
)
def test_any_damage_gives_an_asset_or_a_message(tmp_path_factory, suffix, start, length, inserted):
    path = write_asset(tmp_path_factory.mktemp("asset"))
    text = path.with_suffix(f".{suffix}").read_text(encoding="utf-8")
    start %= len(text)
    path.with_suffix(f".{suffix}").write_text(text[:start] + inserted + text[start + length :], encoding="utf-8")
    try:
        wearable = read_mhclo(path)
    except HeadwrightError as error:
        assert "stud.mhclo" in str(error) and "\n" not in str(error)
    else:
        fitted = wearable.binding.fitted(load_base().rest)
        assert np.isfinite(fitted).all() and max(map(max, wearable.faces)) < len(fitted)


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\n", "cp1252")])
def test_an_asset_reads_the_same_however_it_was_saved(tmp_path, newline, encoding):
    clean = read_mhclo(write_asset(tmp_path))
    for file in tmp_path.glob("stud.*"):
        file.write_bytes(file.read_text(encoding="utf-8").replace("\n", f" {newline}").encode(encoding))
    saved = read_mhclo(tmp_path / "stud.mhclo")
    assert (saved.faces, saved.textures, saved.colour) == (clean.faces, clean.textures, clean.colour)
    np.testing.assert_array_equal(saved.binding.offsets, clean.binding.offsets)


@pytest.mark.skipif("HEADWRIGHT_DATA" not in os.environ, reason="HEADWRIGHT_DATA does not name the data folder")
@pytest.mark.filterwarnings("ignore:the asset 'fedora' lacks")
@pytest.mark.parametrize("name", ["bob02", "short02", "fedora", "teeth_base"])
def test_makehumans_own_assets_fit(head, name):
    head.headwright.hair = "buzz"
    own = vertices(headwright.add_asset(head, Path(os.environ["HEADWRIGHT_DATA"], "mhclo", f"{name}.mhclo")))
    if name == "teeth_base":
        assert np.linalg.norm(own.mean(0) - vertices(parts_of(head)["teeth_upper"]).mean(0)) < 0.02
    else:
        assert 0 < own[:, 2].max() - vertices(head)[:, 2].max() < 0.07
    assert ("hair" in parts_of(head)) == (name == "teeth_base")
