"""Finalise, and what editing, painting, undo, rendering and saving do to a head with large maps."""

import functools
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, maps_for, paint, pixels, reopen
from hypothesis import given, settings
from hypothesis import strategies as st
from test_skin_material import node_of, picture, stage

import headwright
from headwright import HeadwrightError
from headwright.inference import skin
from headwright.inference.map_choices import MAP_NAMES
from headwright.scene import map_records, packing, timer
from headwright.scene import paint as layers
from headwright.scene.status import editing, job_progress

BLUE = pytest.approx((0, 0, 255), abs=1)


@functools.cache
def large_maps(recipe, size=2048):
    return skin.skin_maps(recipe, size)


def sizes(head):
    return {image.size[0] for image in map_records.maps_of(head)}


def assert_final(head, recipe):
    assert sizes(head) == {2048} and map_records.is_final(head)
    assert np.abs(pixels(image_of(head)) - large_maps(recipe).albedo).max() < 1.01


@pytest.fixture
def final_head(head, bpy):
    bpy.ops.headwright.finalise(resolution="2048")
    return head


def test_edits_show_at_1k_and_a_render_and_a_save_are_final(final_head, asset, bpy, tmp_path):
    assert_final(final_head, asset.recipe)
    drag(final_head, "nose_width", 0.5)
    timer.finish_heads()
    assert sizes(final_head) == {2048}, "the shape is no reason to give them up"
    drag(final_head, "age", 65)
    timer.finish_heads()
    assert_shows(final_head, asset.recipe.replace(age=65, nose_width=0.5))
    assert not map_records.is_final(final_head) and final_head.headwright.resolution == 2048
    stage(bpy, final_head, size=16, samples=1)
    picture(bpy, tmp_path)
    assert_final(final_head, asset.recipe.replace(age=65))
    drag(final_head, "age", 40)
    reopen(tmp_path / "head.blend")
    assert_final(bpy.data.objects["Head"], asset.recipe)


def test_a_script_gets_final_maps_and_a_button_working_ones(final_head, asset):
    final_head.headwright.age = 65
    assert_final(final_head, asset.recipe.replace(age=65))
    with editing():
        final_head.headwright.age = 40
    assert_shows(final_head, asset.recipe)
    final_head.headwright.resolution = 1024
    assert map_records.is_final(final_head) and final_head.headwright.resolution == 1024
    with pytest.raises(HeadwrightError, match="resolution must be one of"):
        final_head.headwright.resolution = 3000


def test_undo_takes_finalise_back(head, asset, bpy):
    bpy.ops.ed.undo_push()
    bpy.ops.headwright.finalise(resolution="2048")
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert_shows(bpy.data.objects["Head"], asset.recipe)
    assert bpy.data.objects["Head"].headwright.resolution == 1024
    bpy.ops.ed.redo()
    assert_final(bpy.data.objects["Head"], asset.recipe)


def test_finalising_a_copy_leaves_the_original(head, asset, bpy):
    bpy.ops.object.duplicate(linked=True)
    bpy.ops.headwright.finalise(resolution="2048")
    bpy.ops.headwright.relief(method="displacement")
    assert_final(bpy.context.object, asset.recipe)
    assert_shows(head, asset.recipe)
    assert (head.headwright.resolution, head.headwright.relief) == (1024, "bump")


@pytest.mark.parametrize("steps", [1, 4, 10])
def test_esc_leaves_the_head_as_it_was(head, asset, bpy, steps):
    from headwright.operators.maps import HEADWRIGHT_OT_finalise as operator

    running, context = SimpleNamespace(_timer=object(), report=MagicMock(), resolution="2048"), MagicMock()
    running.cancel, running._steps = operator.cancel.__get__(running), operator.steps(running, bpy.context)
    for _ in range(steps):
        assert operator.modal(running, context, SimpleNamespace(type="TIMER")) == {"RUNNING_MODAL"}
    assert operator.modal(running, context, SimpleNamespace(type="ESC")) == {"CANCELLED"} and job_progress() is None
    assert_shows(head, asset.recipe)
    assert head.headwright.resolution == 1024


def test_paint_goes_up_and_down_in_size_and_stays_as_fine_as_it_was_made(head, bpy):
    paint(image_of(head), np.s_[500:540, 400:440], (0, 0, 1))
    bpy.ops.headwright.finalise(resolution="2048")
    assert pixels(image_of(head))[1040, 840] == BLUE
    paint(image_of(head), np.s_[301, 900:1000], (0, 0, 1))
    drag(head, "age", 65)
    timer.finish_heads()
    assert sizes(head) == {1024} and pixels(image_of(head))[520, 420] == BLUE
    paint(image_of(head), np.s_[700:710, 400:440], (0, 0, 1))
    timer.finish_heads(final=True)
    shown = pixels(image_of(head))
    assert [shown[place].tolist() for place in ((1040, 840), (301, 950), (1410, 840))] == [BLUE] * 3
    assert shown[300, 950, 0] > 100


def test_a_4k_file_is_small_and_its_saved_maps_are_lossless(bpy, tmp_path):
    busiest = {"age": 80, "facial_hair": 1, "freckles": 1, "skin_tone": 1, "pore_strength": 2, "wrinkle_depth": 2}
    asset = headwright.generate(headwright.Recipe(seed=12, gender=1, **busiest), 4096)
    head = bpy.context.view_layer.objects.active = headwright.add_head(asset.recipe, asset=asset)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "head.blend"), compress=True)  # as the command line does
    assert (tmp_path / "head.blend").stat().st_size < 60e6
    for name, most in ("albedo", 1), ("normal", 2), ("displacement", 20):
        stored = packing.unpacked(image_of(head, name).packed_file.data)
        assert cv2.absdiff(stored, getattr(asset, name)).mean() < most, name
    paint(image_of(head), np.s_[2000:2040, 1600:1640], (0, 0, 1))
    bpy.ops.headwright.save_maps(directory=str(tmp_path / "maps"), cavity=True)
    asset.albedo[2000:2040, 1600:1640] = (0, 0, 255)
    for name in MAP_NAMES:
        assert np.array_equal(packing.unpacked((tmp_path / f"maps/{name}.png").read_bytes()), getattr(asset, name)), (
            name
        )
    with pytest.raises(RuntimeError, match="already exists"):
        bpy.ops.headwright.save_maps(directory=str(tmp_path / "maps"))


def test_packing_losses_are_not_taken_for_paint(head, bpy, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "_LOSSLESS_UP_TO", 0)
    head.headwright.age = 65
    paint(image_of(head), np.s_[500:540, 400:440], (0, 0, 1))
    reopen(tmp_path / "head.blend")
    head = bpy.data.objects["Head"]
    head.headwright.skin_tone = 9
    stroked = layers.painted_over(np.zeros((1024, 1024, 3), np.uint8), image_of(head)["headwright"]["paint"])
    assert stroked.any(-1).sum() == pytest.approx(1600, rel=0.1)


def test_save_maps_in_mid_drag_writes_no_draft(head, asset, bpy, tmp_path):
    drag(head, "age", 65)
    bpy.ops.headwright.save_maps(directory=str(tmp_path))
    assert np.array_equal(
        packing.unpacked((tmp_path / "albedo.png").read_bytes()), maps_for(asset.recipe.replace(age=65)).albedo
    )


def test_true_displacement_moves_the_outline_and_bump_does_not(head, bpy, tmp_path):
    stage(bpy, head, size=96, samples=1).render.film_transparent = True
    bpy.context.scene.render.image_settings.color_mode = "RGBA"
    node_of(head, "DISPLACEMENT").inputs["Midlevel"].default_value = -3  # so that it shows at this size
    covered = []
    for method in "bump", "displacement", "bump":
        bpy.ops.headwright.relief(method=method)
        assert head.headwright.relief == method
        assert node_of(head, "NORMAL_MAP").outputs[0].links[0].is_muted == (method == "displacement")
        picture(bpy, tmp_path)
        covered.append(cv2.imread(str(tmp_path / "still.png"), cv2.IMREAD_UNCHANGED)[..., 3].mean())
    assert covered[1] > 1.05 * covered[0] and covered[2] == covered[0]
    with pytest.raises(HeadwrightError, match="unknown relief"):
        head.headwright.relief = "true"


def test_one_map_can_be_seen_and_nothing_stays_behind(head, bpy, tmp_path):
    materials = set(bpy.data.materials)
    middle = cv2.imread(str(headwright.render(head, tmp_path / "n.png", size=32, samples=1, show="normal")))[8, 16]
    assert middle.tolist() == pytest.approx((255, 128, 128), abs=20) and set(bpy.data.materials) == materials
    bpy.ops.headwright.view_map(map="roughness")
    assert head.active_material.node_tree.nodes.active.image == image_of(head, "roughness")
    with pytest.raises(HeadwrightError, match="unknown map"):
        headwright.render(head, tmp_path / "n.png", show="bump")


def test_the_contact_sheet_has_three_lights_and_two_views(head, bpy, tmp_path):
    bpy.ops.headwright.contact_sheet(filepath=str(tmp_path / "sheet.png"), size=24, samples=1)
    sheet = cv2.imread(str(tmp_path / "sheet.png")).astype(int)
    assert sheet.shape == (48, 72, 3) and len({tuple(sheet[1, x]) for x in (1, 25, 49)}) == 3
    assert np.abs(sheet[:24] - sheet[24:]).mean() > 3


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(st.sampled_from([16, 32, 64]), st.integers(0, 3), st.integers(0, 3), st.booleans()), max_size=5)
)
def test_the_last_stroke_in_a_place_wins_at_every_size(strokes):
    layer, last = "", {}
    for size, row, column, is_white in strokes:
        below, side = np.full((size, size, 3), 128, np.uint8), size // 4
        shown = np.dstack([layers.painted_over(below, layer) / 255, np.ones((size, size))]).astype(np.float32)
        shown[row * side : (row + 1) * side, column * side : (column + 1) * side, :3] = last[row, column] = is_white
        layer = layers.lifted(shown, below, layer)
    for size in 16, 32, 64:
        middles = layers.painted_over(np.full((size, size, 3), 60, np.uint8), layer)[
            size // 8 :: size // 4, size // 8 :: size // 4, 0
        ]
        assert middles.tolist() == [[255 * last[r, c] if (r, c) in last else 60 for c in range(4)] for r in range(4)]
