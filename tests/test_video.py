"""A rendered clip with known action units, through the command and the button."""

import json

import cv2
import numpy as np
import pytest

import headwright
from headwright.cli.main import main
from headwright.inference.errors import HeadwrightError
from headwright.inference.expressions.names import ACTION_UNITS
from headwright.inference.multi_view.expressions import expressions_of
from headwright.inference.steps import completed
from headwright.inference.video import choosing, clip
from headwright.inference.video.units import Reading
from headwright.operators import base
from headwright.scene.status import editing

ACTED = [
    {"au26": 0.5},
    {"au26": 1},
    {"au12": 0.5},
    {"au12": 1},
    {"au43": 1},
    {},
    {"au1": 0.75, "au2": 0.75},
    {"au1": 1, "au2": 1},
    {"au43": 0.6, "au12": 0.7},
]
TRUTH = np.array([[row.get(name, 0) for name in ACTION_UNITS] for row in ACTED], float)


@pytest.fixture(scope="module")
def take(asset, tmp_path_factory):
    from headwright.training.evaluation.action_units import write_clip

    folder = tmp_path_factory.mktemp("clip")
    write_clip(folder / "clip.mp4", asset.recipe.replace(facial_hair=0), TRUTH, sway=5)
    return (folder / "clip.mp4").rename(folder / "prise 1 é.mp4")


def frames_in(path):
    return [frame for _, frame in clip.frames_of(path)]


def write(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 8, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def test_the_command_finds_the_units_the_neutral_frame_and_the_performance(bpy, take, tmp_path):
    assert main(["from-video", str(take), "-o", str(tmp_path)]) == 0
    table = np.genfromtxt(tmp_path / "action_units.csv", delimiter=",", names=True)
    for name in "au26", "au12", "au1", "au2", "au43":
        assert np.corrcoef(table[name], TRUTH[:, ACTION_UNITS.index(name)])[0, 1] > 0.8, name
    assert json.loads((tmp_path / "expressions.json").read_text())["neutral_frame"] == 6
    assert len(expressions_of(tmp_path / "expressions.json")) == len(list(tmp_path.glob("frames/*.obj"))) == len(ACTED)
    assert cv2.imread(str(tmp_path / "frames/02_texture.png"), cv2.IMREAD_UNCHANGED)[..., 3].mean() > 25
    bpy.ops.wm.obj_import(filepath=str(tmp_path / "frames/02.obj"))
    assert 0.25 < max(bpy.context.object.dimensions) < 0.36
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "head.blend"))
    scene, keys = bpy.context.scene, bpy.data.objects["Head"].data.shape_keys.key_blocks
    assert (scene.render.fps, scene.frame_end) == (8, len(ACTED)) and bpy.data.objects[
        "Head"
    ].headwright.recipe.likeness
    for frame, name, least in (2, "jawOpen", 0.3), (5, "eyeBlinkLeft", 0.8):
        scene.frame_set(frame)
        assert keys[name].value > least


def test_the_button_adds_the_head_and_keeps_a_folder_that_is_there(bpy, take, tmp_path, monkeypatch):
    path = write(tmp_path / "short.mp4", frames_in(take)[4:6])
    (tmp_path / "short frames").mkdir()
    monkeypatch.setattr(base, "editing", lambda is_invoked: editing(True))  # as after a click
    assert bpy.ops.headwright.from_video(filepath=str(path)) == {"FINISHED"}
    assert bpy.context.object.data.shape_keys.animation_data.action.name == "short"
    assert (tmp_path / "short frames 2/clusters.png").exists() and not list((tmp_path / "short frames").iterdir())


def test_frames_without_the_face_are_left_out_and_one_of_two_people_is_followed(take, tmp_path):
    frames = frames_in(take)
    blank = np.full_like(frames[0], 120)
    track = completed(
        clip.tracking(write(tmp_path / "gaps.mp4", [*[blank] * 4, *frames[:2], blank, frames[2]]), None, "cpu")
    )
    assert track.numbers.tolist() == [4, 5, 7] and track.seconds.tolist() == [0.5, 0.625, 0.875]
    pair = write(tmp_path / "pair.mp4", [np.hstack([frames[5], frame]) for frame in frames[:3]])
    with pytest.raises(HeadwrightError, match="shows 2 faces"):
        headwright.from_video(pair)
    assert (completed(clip.tracking(pair, 2, "cpu")).landmarks[..., 0] > len(frames[0])).all()


def test_a_bad_clip_gets_its_cause(tmp_path, monkeypatch):
    (tmp_path / "text.mp4").write_text("hello")
    write(tmp_path / "wall.mp4", [np.full((96, 96, 3), 120, np.uint8)] * 5)
    for name, cause in ("gone", "no such file"), ("text", "not a video"), ("wall", "no face"):
        with pytest.raises(HeadwrightError, match=cause):
            headwright.from_video(tmp_path / f"{name}.mp4")
    monkeypatch.setattr(clip, "MAX_FRAMES", 4)
    with pytest.raises(HeadwrightError, match="over the limit"):
        headwright.from_video(tmp_path / "wall.mp4")


def test_each_of_twenty_expressions_gets_its_most_typical_frame():
    noise = np.random.default_rng(0).normal(0, 0.02, (20, 9, 20))
    noise[:, 4] = 0
    units = (np.eye(20)[:, None] + noise).reshape(180, 20)
    choice = choosing.chosen(Reading(units, np.zeros((180, 3)), None, None, None, np.arange(180.0)))
    assert choice.typical == list(range(4, 180, 9)) and choice.cluster_of.tolist() == np.arange(20).repeat(9).tolist()
