"""Recipe files that hold a photo layer."""

import base64
import dataclasses
import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headwright import HeadwrightError, Recipe, load_recipe, save_recipe
from headwright.inference.likeness import VERTEX_COUNT, Capture, Likeness
from headwright.inference.recipe import MODEL
from headwright.inference.recipe_file import from_json, to_json

RANDOM = np.random.default_rng(0)
CAPTURE = Capture.of(
    RANDOM.uniform(-0.1, 0.1, (VERTEX_COUNT, 3)),
    RANDOM.integers(0, 255, (32, 32, 3), np.uint8),
    RANDOM.integers(0, 255, (8, 8), np.uint8),
)
ANCHOR = Recipe(seed=5, age=31, skin_tone=4.5, shape_code=RANDOM.normal(size=165))
RECIPE = ANCHOR.with_likeness(Likeness(CAPTURE, ANCHOR)).corrected(age=34).replace(age=70, photo_detail=0.5)
TEXT = to_json(RECIPE)
PHOTO = json.loads(TEXT)["photo"]


def with_photo(**entries):
    photo = {key: value for key, value in (PHOTO | entries).items() if value is not None}
    return json.dumps(json.loads(TEXT) | {"photo": photo})


def with_files(**files):
    """A digest that agrees with the files, so that they themselves are at fault."""
    return to_json(RECIPE.with_likeness(Likeness(dataclasses.replace(CAPTURE, **files), ANCHOR)))


def png_declaring(side):
    header = b"IHDR" + struct.pack(">II", side, side) + CAPTURE.seen_file[24:29]
    return CAPTURE.seen_file[:12] + header + struct.pack(">I", zlib.crc32(header)) + CAPTURE.seen_file[33:]


def jpeg_declaring(side):
    at = CAPTURE.albedo_file.index(b"\xff\xc0") + 5
    return CAPTURE.albedo_file[:at] + struct.pack(">HH", side, side) + CAPTURE.albedo_file[at + 4 :]


@pytest.mark.parametrize("recipe", [RECIPE, RECIPE.replace(seed=9), RECIPE.with_likeness(None)])
def test_one_file_gives_back_an_equal_recipe(recipe, tmp_path):
    save_recipe(recipe, tmp_path / "her.json")
    assert load_recipe(tmp_path / "her.json") == recipe
    assert json.loads((tmp_path / "her.json").read_text())["format"] == 3


def test_a_value_can_be_edited_by_hand_and_the_layer_deleted():
    edited = from_json(TEXT.replace('"age": 70.0', '"age": 55'))
    assert (edited.age, edited.likeness) == (55, RECIPE.likeness)
    assert from_json(TEXT.replace('"age": 34.0', '"age": 40')).likeness.anchor.age == 40
    without = {key: value for key, value in json.loads(TEXT).items() if key != "photo"}
    assert from_json(json.dumps(without)) == RECIPE.with_likeness(None)


def test_what_is_left_out_is_the_photos_and_not_the_seeds():
    text = json.dumps({"format": 3, "model": MODEL, "controls": {"age": 70, "gender": None}, "photo": PHOTO})
    assert from_json(text) == RECIPE.replace(photo_detail=1)


def test_a_text_can_refer_to_its_capture_by_digest():
    text = to_json(RECIPE, with_capture=False)
    assert len(text) < 16_000 and from_json(text, {CAPTURE.digest: CAPTURE}.get) == RECIPE


DAMAGED = {
    '"photo" must be an object': json.dumps(json.loads(TEXT) | {"photo": "her.jpg"}),
    "did you mean 'albedo'": with_photo(albeda=""),
    'has no "albedo"': with_photo(albedo=None),
    '"seen" is not base64': with_photo(seen=PHOTO["seen"][:-1] + "é"),
    '"vertices" is not base64': with_photo(vertices=[1, 2]),
    "does not have the digest '": with_photo(albedo=PHOTO["albedo"][:-400]),
    "does not have the digest None": with_photo(digest=None),
    '"anchor" must be an object': with_photo(anchor=None),
    '"anchor", age must be from 15': with_photo(anchor={"controls": {"age": 5}}),
    "\"anchor\", unknown recipe key 'photo'": with_photo(anchor=PHOTO["anchor"] | {"photo": PHOTO}),
    "shape is damaged": with_files(vertices_file=CAPTURE.vertices_file[:-6]),
    '"albedo" is not a JPEG': with_files(albedo_file=CAPTURE.seen_file),
    '"seen" is not a PNG': with_files(seen_file=b""),
    "skin layer is damaged": with_files(seen_file=CAPTURE.seen_file[:-40]),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_layer_is_named_on_loading(tmp_path, cause):
    (tmp_path / "r.json").write_text(DAMAGED[cause])
    with pytest.raises(HeadwrightError) as raised:
        load_recipe(tmp_path / "r.json")
    assert cause in str(raised.value) and "r.json" in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize("side", [4097, 16_000, 60_000])
def test_an_absurd_size_is_refused_before_decoding(side, monkeypatch):
    monkeypatch.setattr(cv2, "imdecode", None)
    for text in (with_files(seen_file=png_declaring(side)), with_files(albedo_file=jpeg_declaring(side))):
        with pytest.raises(HeadwrightError, match="over the limit of 4096"):
            from_json(text)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["vertices", "albedo", "seen"]), st.integers(0, 10**6), st.integers(1, 255))
def test_no_changed_byte_goes_unnoticed(name, place, change):
    file = bytearray(base64.b64decode(PHOTO[name]))
    file[place % len(file)] ^= change
    with pytest.raises(HeadwrightError, match="damaged"):
        from_json(with_photo(**{name: base64.b64encode(file).decode()}))
