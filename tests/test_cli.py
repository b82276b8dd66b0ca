"""The command line's options, messages and results."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import headwright
from headwright.cli.main import main
from headwright.cli.parser import UsageError, parse
from headwright.cli.reference import controls_page
from headwright.inference import pipeline, weights
from headwright.inference.controls import CONTROLS
from headwright.inference.recipe import Recipe
from headwright.inference.recipe_file import load_recipe, save_recipe

MAPS = {"albedo.png", "specular.png", "roughness.png", "normal.png", "displacement.png"}
EXAMPLE = ["--seed", "7", "--age", "40", "--gender", "male", "--ancestry", "latin_american"]


def python(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, "-P", *arguments], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    cwd = tmp_path_factory.mktemp("cli")
    arguments = ["generate", *EXAMPLE, "--render", "-o", "mes têtes/李 #1"]
    result = python("-m", "headwright", *arguments, cwd=cwd, PYTHONIOENCODING="ascii")
    assert result.returncode == 0, result.stderr
    return cwd / arguments[-1], result


def test_generate_writes_a_whole_head_and_says_little(finished):
    folder, result = finished
    assert set(os.listdir(folder)) == MAPS | {"recipe.json", "head.blend", "preview.png"}
    assert len(result.stdout.splitlines()) == 3 and "Device: " in result.stdout


def test_the_files_are_what_the_api_makes(finished):
    recipe = load_recipe(finished[0] / "recipe.json")
    assert recipe == Recipe(seed=7, age=40, gender="male", ancestry="latin_american")
    asset = pipeline.generate(recipe)
    for name in MAPS:
        saved = cv2.imdecode(np.fromfile(finished[0] / name, np.uint8), cv2.IMREAD_UNCHANGED)
        expected = getattr(asset, name.removesuffix(".png"))
        assert saved.dtype == expected.dtype
        assert np.array_equal(saved[..., ::-1] if saved.ndim == 3 else saved, expected)


def test_the_preview_shows_skin_on_a_neutral_backdrop(finished):
    preview = cv2.imdecode(np.fromfile(finished[0] / "preview.png", np.uint8), cv2.IMREAD_COLOR).astype(float)
    blue, green, red = preview[200:320, 200:312].mean((0, 1))
    assert preview.shape == (512, 512, 3) and red > green > blue and 90 < red < 240
    assert np.ptp(preview[:20, :20].mean((0, 1))) < 8


def test_the_blend_renders_without_the_add_on_or_the_maps(finished, tmp_path):
    (tmp_path / "moved.blend").write_bytes((finished[0] / "head.blend").read_bytes())
    script = """
import bpy, os
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("moved.blend"))
assert all(image.packed_file for image in bpy.data.images if image.type == "IMAGE")
scene = bpy.context.scene
scene.render.resolution_percentage, scene.cycles.samples = 4, 16
bpy.ops.render.render(write_still=True)
"""
    result = python("-c", script, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    again = cv2.imread(str(tmp_path / "render.png")).astype(float)
    preview = cv2.imdecode(np.fromfile(finished[0] / "preview.png", np.uint8), cv2.IMREAD_COLOR)
    assert np.abs(again - cv2.resize(preview, again.shape[:2], interpolation=cv2.INTER_AREA)).mean() < 6


def test_maps_need_no_blender_and_a_blend_says_that_it_does(tmp_path):
    script = """
import sys
sys.modules["bpy"] = None
from headwright.cli.main import main
assert main(["generate", "--format", "none", "-o", "maps"]) == 0
assert main(["doctor"]) == 0
assert main(["generate", "-o", "blend"]) == 1
"""
    result = python("-c", script, cwd=tmp_path)
    assert result.returncode == 0 and "--format none" in result.stderr, result.stderr
    assert os.listdir(tmp_path) == ["maps"] and set(os.listdir(tmp_path / "maps")) == MAPS | {"recipe.json"}


def test_controls_edit_a_recipe_even_in_its_own_folder(tmp_path):
    start = Recipe(seed=3, nose_width=0.5)
    save_recipe(start, tmp_path / "recipe.json")
    edits = ["--age", "70", "--set", "Iris-Color=green", "--set", "jaw_width=-0.25", "--format", "none", "--force"]
    assert main(["generate", "--recipe", str(tmp_path / "recipe.json"), *edits, "-o", str(tmp_path)]) == 0
    assert load_recipe(tmp_path / "recipe.json") == start.replace(age=70, iris_color="green", jaw_width=-0.25)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "start with a command"),
        ("--seed 7", "start with a command"),
        ("genrate -o out", "did you mean 'generate'"),
        ("generate", "needs -o DIR"),
        ("generate -o out --aeg 30", "did you mean '--age'"),
        ("generate -o out --facial-hair 1", "did you mean '--set facial_hair=VALUE'"),
        ("generate -o out --age", "--age: expected one argument"),
        ("generate -o out --age 14", "age must be from 15 to 80"),
        ("generate -o out --age 30 --set age=40", "age is given twice"),
        ("generate -o out --ancestry african --ancestry european", "african,european"),
        ("generate -o out --ancestry europeen", "did you mean 'european'"),
        ("generate -o out --seed -1", "seed must be from 0"),
        ("generate -o out --set nose_wdth=1", "did you mean 'nose_width'"),
        ("generate -o out --set moles", "NAME=VALUE"),
        ("generate -o out --set moles=1 freckles=1", "its own --set"),
        ("generate -o my head", "put quotes"),
        ("generate -o out --format stl", "choose from blend, glb"),
        ("generate -o out --format blend,none", "cannot be combined"),
        ("generate -o out --resolution 512", "choose from 1024"),
        ("generate -o out --device metal", "choose from auto"),
        ("generate -o out --recipe absent.json", "cannot read the recipe 'absent.json'"),
        ("generate -o out --recipe damaged.json", "damaged JSON at line 1"),
        ("generate -o damaged.json", "is a file"),
        ("generate -o damaged.json/out", "cannot write to"),
        ("doctor --force", "unknown option"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(line, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("damaged.json").write_text('{"format": 1,')
    assert main(line.split()) in (1, 2)
    printed = capsys.readouterr()
    assert printed.err.startswith("headwright: error: ") and printed.err.count("\n") == 1 and cause in printed.err
    assert not printed.out and os.listdir() == ["damaged.json"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["-o", "--set", "--age", "--format", "--resolution", "--", "="]) | st.text(), max_size=6)
)
def test_any_arguments_parse_or_give_a_usage_error(arguments):
    try:
        assert parse(["generate", *arguments]).output is not None
    except UsageError as error:
        assert str(error)
    except SystemExit as stop:  # help
        assert stop.code == 0


def test_help_lists_every_control(capsys):
    assert main(["generate", "--help"]) == 0
    text = capsys.readouterr().out
    assert all(name in text for name in CONTROLS)


def test_the_reference_page_is_current():
    page = Path(headwright.__file__).parent / "docs" / "controls.md"
    assert page.read_text("utf-8") == controls_page(), "run: python -m headwright.cli.reference > docs/controls.md"


def test_doctor_runs_every_model(capsys):
    assert main(["doctor", "--device", "cpu"]) == 0
    rows = capsys.readouterr().out.splitlines()
    ran = [row.split()[0] for row in rows if row.endswith("ran on CPU")]
    assert ran == sorted(path.name for path in weights.WEIGHTS.glob("*.onnx")) != []


def test_doctor_fails_when_the_runtime_does_not_load(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert main(["doctor"]) == 1
    printed = capsys.readouterr()
    assert "ONNX Runtime did not load" in printed.err and "OpenCV" in printed.out
