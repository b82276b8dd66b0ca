import errno
import json
import os

import pytest

from headwright.inference.errors import HeadwrightError
from headwright.inference.recipe import MODEL, Recipe
from headwright.inference.recipe_file import MAX_BYTES, from_json, load_recipe, save_recipe, to_json

RECIPE = Recipe(seed=7, age=40.5, gender="male", ancestry="african=0.7,european=0.3", freckles=0.25, nose_width=-0.4)
TEXT = to_json(RECIPE)


def edited(**entries):
    return json.dumps(json.loads(TEXT) | entries)


def with_controls(**controls):
    return edited(controls=json.loads(TEXT)["controls"] | controls)


def test_the_file_names_its_format_and_model_and_holds_the_codes():
    document = json.loads(TEXT)
    assert (document["format"], document["model"]) == (3, MODEL)
    assert document["controls"] | {"photo_detail": 1} == RECIPE.controls
    assert document["shape_code"] == list(RECIPE.shape_code) and document["skin_code"] == list(RECIPE.skin_code)
    assert "graying" in document["following"] and "freckles" not in document["following"]


def test_the_codes_count_and_not_the_seed():
    other = Recipe(seed=8)
    assert from_json(edited(shape_code=other.shape_code)).shape_code == other.shape_code


def test_a_loaded_head_still_turns_gray_with_age():
    assert from_json(TEXT).replace(age=80).graying == RECIPE.replace(age=80).graying > RECIPE.graying


def test_a_value_edited_by_hand_wins_over_following():
    recipe = from_json(with_controls(skin_tone=9.5))
    assert recipe.skin_tone == recipe.replace(age=70).skin_tone == 9.5


def test_a_short_recipe_draws_the_rest():
    text = json.dumps({"format": 3, "model": MODEL, "controls": {"seed": 3, "Gender": "Female"}})
    assert from_json(text) == Recipe(seed=3, gender=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_editors_encoding_reads_the_same(tmp_path, encoding, newline):
    (tmp_path / "r.json").write_text(TEXT, encoding, newline=newline)
    assert load_recipe(tmp_path / "r.json") == RECIPE


DAMAGED = {
    "is empty": "  \n",
    "damaged JSON at line": TEXT[:400],
    "not JSON text": b"\x89PNG\r\n\x1a\n\xff\xfe",
    "JSON text": "[" * 200_000,
    "too large": " " * MAX_BYTES + TEXT,
    "not a Headwright recipe": "[1, 2]",
    'with "format" and "model"': '{"name": "a package"}',
    "update Headwright": edited(format=4, hair={}),
    "must be a number, not True": edited(format=True),
    "must be 1, 2 or 3, not 0": edited(format=0),
    "made with the model 'headwright-9'": edited(model="headwright-9"),
    "'age' is given twice": TEXT.replace('"age"', '"age": 20, "age"'),
    "age is given twice": with_controls(Age=20),
    "did you mean 'controls'": edited(controlls={}),
    'age belongs inside "controls"': edited(age=30),
    "did you mean 'nose_width'": with_controls(nose_wdth=1),
    "unknown control 'shape_code'": with_controls(shape_code=[0] * 96),
    "unknown control 'self'": with_controls(self=1),
    "age must be from 15 to 80": with_controls(age=200),
    "age must be a number, not nan": with_controls(age=float("nan")),
    "skin_code must be a list of 128": edited(skin_code=[0.0] * 63),
    '"controls" must be an object': edited(controls=[]),
    '"following" must be a list': edited(following="moles"),
    "did you mean 'moles'": edited(following=["mole"]),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_gives_one_line_with_its_name_and_the_cause(tmp_path, cause):
    content = DAMAGED[cause]
    (tmp_path / "r.json").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(HeadwrightError) as raised:
        load_recipe(tmp_path / "r.json")
    assert cause in str(raised.value) and "r.json" in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize("name", ["absent.json", "."])
def test_what_is_not_a_file_is_an_error(tmp_path, name):
    with pytest.raises(HeadwrightError, match="cannot read the recipe"):
        load_recipe(tmp_path / name)


def test_saving_makes_the_folder_and_leaves_one_file(tmp_path):
    path = tmp_path / "mes têtes" / "李.json"
    save_recipe(Recipe(), path)
    save_recipe(RECIPE, str(path))
    assert load_recipe(path) == RECIPE and list(path.parent.iterdir()) == [path]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_recipe(RECIPE, tmp_path / "r.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HeadwrightError, match="No space left"):
        save_recipe(Recipe(), tmp_path / "r.json")
    assert load_recipe(tmp_path / "r.json") == RECIPE and os.listdir(tmp_path) == ["r.json"]
