"""Expressions, the rig, hair and takes on a head in Blender."""

import numpy as np
import pytest
from blender_helpers import drag, points, reopen, vertices
from hypothesis import given, settings
from hypothesis import strategies as st

import headwright
from headwright.inference.errors import HeadwrightError
from headwright.inference.expressions.keys import shape_keys
from headwright.inference.expressions.live_link import read_take
from headwright.inference.expressions.names import KEYS
from headwright.inference.parts.loops import eye_loops
from headwright.inference.pipeline import geometry
from headwright.inference.rig import ball_centre
from headwright.scene import timer
from headwright.scene.hair_objects import points_of
from headwright.scene.part_objects import parts_of
from headwright.scene.status import editing

COLUMNS = [
    "Timecode",
    "BlendShapeCount",
    *(name[0].upper() + name[1:] for name in KEYS),
    "HeadYaw",
    "HeadPitch",
    "HeadRoll",
]


def shown(bpy, obj):
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    own = points_of(evaluated.data) if obj.type == "CURVES" else points(evaluated.data.vertices)
    return own @ np.array(evaluated.matrix_world)[:3, :3].T + np.array(evaluated.matrix_world)[:3, 3]


def value(head, name):
    return head.data.shape_keys.key_blocks[name].value


def take_rows(count=121):
    rows = [COLUMNS]
    for frame in range(count):
        cells = dict.fromkeys(COLUMNS, "0.0") | {"JawOpen": f"{frame / 120:.4f}", "HeadYaw": f"{frame / 240:.4f}"}
        rows.append(list((cells | {"Timecode": f"14:03:{21 + frame // 60}:{frame % 60:02}.250"}).values()))
    return rows


def test_mixes_add_to_the_artists_own_values_and_parts_follow(bpy, head):
    teeth, rest = parts_of(head)["teeth_lower"], vertices(parts_of(head)["teeth_lower"])
    head.data.shape_keys.key_blocks["jawOpen"].value = 0.1
    head.headwright.expression.au26 = 1.0
    assert value(head, "jawOpen") == pytest.approx(0.65)
    assert (shown(bpy, teeth) - rest)[:, 2].mean() < -0.008
    head.headwright.expression.au26 = 0.0
    assert value(head, "jawOpen") == pytest.approx(0.1)
    with pytest.raises(HeadwrightError, match="did you mean 'happy'"):
        headwright.set_expression(head, hapy=1)


def test_a_frown_deepens_its_wrinkles(bpy, head):
    headwright.set_expression(head, browDownLeft=1)
    evaluated = head.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert evaluated["headwright_folds_left"][1] > 0.8 and not any(evaluated["headwright_folds_right"])


def test_another_identity_keeps_the_animation_and_gets_its_own_keys(bpy, head):
    for frame, amount in (1, 0), (11, 1):
        bpy.context.scene.frame_set(frame)
        head.headwright.expression.au43 = amount
        bpy.ops.headwright.key_expression()
    drag(head, "eye_size", 1.0)
    drag(head, "face_width", -1.0)
    timer.finish_heads()
    recipe = head.headwright.recipe
    bpy.context.scene.frame_set(1)
    np.testing.assert_allclose(shown(bpy, head), geometry(recipe).skin, atol=2e-5)
    bpy.context.scene.frame_set(11)
    keys = shape_keys(geometry(recipe), recipe)["skin"]
    np.testing.assert_allclose(
        shown(bpy, head), geometry(recipe).skin + keys["eyeBlinkLeft"] + keys["eyeBlinkRight"], atol=2e-5
    )


def test_a_sculpted_key_keeps_its_sculpting(head):
    block = head.data.shape_keys.key_blocks["mouthSmileLeft"]
    block.points[100].co.x += 0.004
    before = points(block.points) - vertices(head)
    head.headwright.age = 75
    np.testing.assert_allclose(points(block.points) - vertices(head), before, atol=1e-6)


def test_the_eyes_turn_to_their_target_about_their_own_centres(bpy, head):
    head.headwright.eye_spacing = 1.0
    own = parts_of(head)
    own["rig"].pose.bones["look_at"].location.x = 0.12
    for name in "eye_left", "eye_right":
        rest, turned = vertices(own[name]), shown(bpy, own[name])
        assert turned[-2, 0] - rest[-2, 0] > 0.003
        radii = (np.linalg.norm(ball - ball_centre(rest), axis=1) for ball in (rest, turned))
        np.testing.assert_allclose(*radii, atol=5e-5)


def test_the_bones_move_what_they_should(bpy, head):
    head.headwright.set(hair="buzz", glasses="round", strands="on")
    own, bones = parts_of(head), parts_of(head)["rig"].pose.bones
    rest = {name: shown(bpy, obj) for name, obj in (own | {"skin": head}).items() if name != "rig"}
    bones["jaw"].rotation_quaternion = 1, 0.1, 0, 0
    moved = {name: np.abs(shown(bpy, own[name]) - rest[name]).max() for name in own if name != "rig"}
    assert moved["teeth_lower"] > 0.005 > 1e-5 > max(moved["teeth_upper"], moved["hair"])
    bones["jaw"].rotation_quaternion, bones["head"].rotation_quaternion = (1, 0, 0, 0), (1, 0, 0.2, 0)
    for name in "hair", "glasses", "facial_hair", "eye_left":
        assert np.abs(shown(bpy, own[name]) - rest[name]).max() > 0.02, name
    change, lid = np.linalg.norm(shown(bpy, head) - rest["skin"], axis=1), eye_loops().outside[0, 0, 0]
    assert change[lid] > 0.02 and change[rest["skin"][:, 2] < 0].max() < 1e-3


def test_a_pose_shows_during_a_drag_and_after_one_at_rest(bpy, head):
    drag(head, "nose_width", 1.0)
    timer.finish_heads()
    parts_of(head)["rig"].pose.bones["head"].rotation_quaternion = 1, 0, 0.2, 0
    assert np.abs(shown(bpy, head) - vertices(head)).max() > 0.03
    drag(head, "nose_width", -1.0)
    assert np.abs(shown(bpy, head) - vertices(head)).max() > 0.03


def test_hair_comes_goes_and_follows_the_skull(bpy, head):
    head.headwright.hair = "crop"
    narrow = np.ptp(shown(bpy, parts_of(head)["hair"])[:, 0])
    drag(head, "face_width", 1.0)
    during = np.ptp(shown(bpy, parts_of(head)["hair"])[:, 0])
    timer.finish_heads()
    assert narrow + 0.004 < during == pytest.approx(np.ptp(shown(bpy, parts_of(head)["hair"])[:, 0]), abs=0.005)
    head.headwright.hair = "none"
    assert "hair" not in parts_of(head) and not bpy.data.hair_curves


def test_combed_hair_is_never_lost(bpy, head):
    head.headwright.hair = "buzz"
    hair = parts_of(head)["hair"]
    hair.data.attributes["position"].data[2].vector.z += 0.01
    combed = points_of(hair.data)
    head.headwright.set(age=70, face_width=0.5)
    assert parts_of(head)["hair"] == hair and np.array_equal(points_of(hair.data), combed)
    head.headwright.hair = "crop"
    assert parts_of(head)["hair"] != hair and hair.hide_render and np.array_equal(points_of(hair.data), combed)


@pytest.mark.parametrize("with_children", [True, False])
def test_a_copy_makes_its_own_face(bpy, head, with_children):
    head.headwright.hair = "buzz"
    for child in head.children:
        child.select_set(with_children)
    bpy.ops.object.duplicate()
    copy = next(obj for obj in bpy.context.selected_objects if obj.parent is None)
    rest = shown(bpy, parts_of(head)["teeth_lower"])
    headwright.set_expression(copy, jawOpen=1)
    copy.headwright.hair = "coils"
    assert np.abs(shown(bpy, parts_of(copy)["teeth_lower"]) - rest).max() > 0.01
    np.testing.assert_allclose(shown(bpy, parts_of(head)["teeth_lower"]), rest, atol=1e-6)
    assert copy.modifiers["Armature"].object == parts_of(copy)["rig"] != parts_of(head)["rig"]
    assert len(parts_of(head)["hair"].data.curves[0].points) == 3 != len(parts_of(copy)["hair"].data.curves[0].points)


def test_a_head_of_an_earlier_release_gets_keys_and_a_rig_only_when_asked(bpy, asset):
    with editing():
        head = bpy.context.view_layer.objects.active = headwright.add_head(asset.recipe)
    del head["headwright_wants_controls"]
    head.headwright.age = 60
    assert head.data.shape_keys is None and "rig" not in parts_of(head)
    bpy.ops.headwright.add_controls()
    headwright.set_expression(head, jawOpen=1)
    assert np.abs(shown(bpy, head) - vertices(head)).max() > 0.02 and "rig" in parts_of(head)


def test_a_take_plays_in_real_time_also_after_reopening(bpy, head, tmp_path):
    (tmp_path / "take é.csv").write_text("\n".join(map(",".join, take_rows())))
    bpy.ops.headwright.import_live_link(filepath=str(tmp_path / "take é.csv"))
    head.headwright.age = 70
    reopen(tmp_path / "take.blend")
    head = bpy.data.objects["Head"]
    bpy.context.scene.frame_set(25)
    assert value(head, "jawOpen") == pytest.approx(0.5, abs=0.01)
    nose = vertices(head)[:, 1].argmin()
    assert shown(bpy, head)[nose, 0] > 0.02, "a positive yaw turns to the head's own left"


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from([str, str.upper, str.lower]),
    st.booleans(),
)
def test_a_take_reads_the_same_however_it_was_saved(tmp_path_factory, separator, newline, encoding, case, titled):
    rows = [[cell.replace(".", ",") if separator == ";" else case(cell) for cell in row] for row in take_rows(70)]
    rows = [row[::-1] for row in rows] if titled else rows
    path = tmp_path_factory.mktemp("take") / "take.csv"
    path.write_bytes(newline.join(["Take 3", ""] * titled + [*map(separator.join, rows), "", ""]).encode(encoding))
    take = read_take(path)
    np.testing.assert_allclose(take.seconds, np.arange(70) / 60, atol=1e-9)
    np.testing.assert_allclose(take.values["jawOpen"], np.arange(70) / 120, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "not a Live Link Face recording"),
        ("Timecode,JawOpen\n", "no frames"),
        ("Timecode,JawOpen\n14:03:21:00,wide", "line 2: jawOpen must be a number"),
        ("Timecode,JawOpen\n14:03:21:00,0\n14:01:00:00,0", "run backwards"),
    ],
)
def test_a_bad_take_changes_nothing(head, tmp_path, text, cause):
    (tmp_path / "take.csv").write_text(text)
    headwright.set_expression(head, happy=1)
    with pytest.raises(HeadwrightError, match=cause):
        headwright.import_live_link(head, tmp_path / "take.csv")
    assert head.headwright.expression.happy == 1 and head.data.shape_keys.animation_data is None
