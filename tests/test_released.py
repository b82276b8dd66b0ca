"""Files that a release wrote keep giving the same person. Change the figures only along with a migration."""

from pathlib import Path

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
