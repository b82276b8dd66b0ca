"""Files that a release wrote keep giving the same person. Change the figures only along with a migration."""

from pathlib import Path

import cv2
import numpy as np

import headwright

RELEASED = Path(__file__).parent / "released"


def test_a_recipe_of_0_1_0_gives_the_same_head():
    recipe = headwright.load_recipe(RELEASED / "recipe-0.1.0.json")
    assert (recipe.age, recipe.nose_width, recipe.ancestry["african"]) == (40, 0.3, 0.25)
    asset = headwright.generate(recipe, device="cpu")
    millimetres = [
        [-37.3, -114.4, 179.9],
        [-32.0, -117.6, 112.1],
        [-21.5, -98.2, 116.6],
        [4.9, -126.8, 101.0],
        [36.8, -112.5, 169.4],
    ]
    assert np.allclose(1000 * asset.vertices[::900], millimetres, atol=0.2)
    assert np.allclose(asset.albedo[250:750, 300:724].mean((0, 1)), [132.2, 93.4, 75.8], atol=2)


def test_a_recipe_without_a_photo_is_still_saved_as_0_1_0_did(tmp_path):
    recipe = headwright.load_recipe(RELEASED / "recipe-0.1.0.json")
    headwright.save_recipe(recipe, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (RELEASED / "recipe-0.1.0.json").read_text()
    assert recipe.photo_detail == 1 and recipe.likeness is None


def test_a_recipe_of_format_2_gives_the_same_photographed_head():
    """It was fitted to a render of a generated head, and its layer was then made small."""
    recipe = headwright.load_recipe(RELEASED / "recipe-format-2.json")
    assert (recipe.age, recipe.likeness.anchor.age, recipe.photo_detail) == (45, 29, 0.9)
    asset, capture = headwright.generate(recipe, device="cpu"), recipe.likeness.capture
    millimetres = [
        [-32.8, -109.3, 175.9],
        [-28.3, -115.7, 116.4],
        [-21.3, -97.1, 121.2],
        [4.4, -123.5, 105.8],
        [32.8, -108.7, 166.4],
    ]
    assert np.allclose(1000 * asset.vertices[::900], millimetres, atol=0.2)
    assert np.allclose(asset.albedo[250:750, 300:724].mean((0, 1)), [179.9, 134.6, 117.4], atol=2)
    shown = cv2.resize(asset.albedo, capture.albedo.shape[:2], interpolation=cv2.INTER_AREA).astype(float)
    seen = cv2.resize(capture.seen, capture.albedo.shape[:2]) > 250
    assert np.abs(shown - capture.albedo)[seen].mean() < 3.5, "the generated skin alone is twice as far"
