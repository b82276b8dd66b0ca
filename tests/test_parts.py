"""The parts' meshes, colours and pattern images. How they meet the skin is in test_parts_fit.py."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headwright.inference.controls import COLOURING, CONTROLS, FEATURES, Kind
from headwright.inference.parts import PART_NAMES, fit, fit_parts, part_topologies
from headwright.inference.parts.colours import part_colours
from headwright.inference.parts.lashes import PER_STRAND
from headwright.inference.parts.loops import eye_loops, mouth_loops
from headwright.inference.pipeline import geometry
from headwright.inference.recipe import Recipe
from headwright.inference.shape import skin_vertices
from headwright.inference.template import load_template
from headwright.inference.weights import weights_file
from headwright.training.mesh import half_edges, islands
from headwright.training.parts.__main__ import PAINTERS


def on_mean(**controls):
    return fit_parts(load_template().mean, Recipe(**controls))


def area_vectors(vertices, faces):
    corners = vertices[faces].astype(float)
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]), corners.mean(axis=1)


@pytest.mark.parametrize("name", PART_NAMES)
def test_meshes_are_clean_quads_that_face_outward(name):
    topology, vertices = part_topologies()[name], on_mean().parts[name]
    assert vertices.dtype == topology.uv.dtype == np.float32 and topology.faces.dtype == np.int32
    assert np.array_equal(np.unique(topology.faces), np.arange(len(vertices)))
    assert topology.uv.shape == (*topology.faces.shape, 2) and 0 <= topology.uv.min() <= topology.uv.max() <= 1.0001
    assert len(np.unique(half_edges(topology.faces), axis=0)) == topology.faces.size  # neighbours wind alike
    normals, middles = area_vectors(vertices, topology.faces)
    assert np.linalg.norm(normals, axis=1).min() > 0
    pieces = islands(topology.faces)
    for piece in np.unique(pieces):
        normal, middle = normals[pieces == piece], middles[pieces == piece]
        if name == "tear_lines":
            assert normal.sum(axis=0)[1] < 0
        elif name.startswith("gums"):
            assert (normal.sum(axis=0)[2] < 0) == (name == "gums_upper")
        else:
            assert np.sum(normal * (middle - middle.mean(axis=0))) > 0


@pytest.mark.parametrize("name", ["teeth_upper", "teeth_lower"])
def test_each_jaw_has_fourteen_teeth_in_seven_shapes(name):
    faces, vertices = part_topologies()[name].faces, on_mean().parts[name] * 1e3
    pieces = islands(faces)
    teeth = [vertices[np.unique(faces[pieces == piece])] for piece in np.unique(pieces)]
    assert len(teeth) == 14
    sizes = np.array([np.linalg.svd(tooth - tooth.mean(axis=0), compute_uv=False) for tooth in teeth[:7]])
    assert np.linalg.norm(sizes[:, None] - sizes, axis=-1)[np.triu_indices(7, 1)].min() > 0.5
    assert 55 < np.ptp(vertices[:, 0]) < 70  # across the second molars


def test_only_lids_lips_and_linings_move_and_the_input_is_kept():
    recipe = Recipe(seed=3)
    skin = skin_vertices(recipe)
    before, fitted = skin.copy(), fit_parts(skin, recipe).skin
    assert np.array_equal(skin, before)
    eyes, mouth = eye_loops(), mouth_loops()
    ours = np.concatenate([rows.ravel() for rows in (eyes.outside, eyes.inside, mouth.outside, mouth.inside)])
    assert np.array_equal(np.delete(fitted, ours, axis=0), np.delete(skin, ours, axis=0))


def test_resting_lids_keep_their_place_over_the_iris_and_the_slider_still_opens_them():
    margin, mean = eye_loops().outside[0, 0], load_template().mean
    assert np.abs(on_mean().skin - mean)[margin[[5, 6, 7, 8, 20, 21, 22]]][:, [0, 2]].max() < 5e-4
    for seed in range(20):
        recipes = [Recipe(seed=seed, eye_opening=value) for value in (-1, 0, 1)]
        narrow, rest, wide = (np.ptp(fit_parts(skin_vertices(r), r).skin[margin, 2]) * 1e3 for r in recipes)
        assert narrow + 0.7 < rest < wide - 0.7 and 6.5 < rest < 12.5, seed


def test_parts_follow_a_skin_that_no_recipe_made():
    shift = np.float32([0.01, -0.02, 0.03])
    here, there = on_mean(), fit_parts(load_template().mean + shift, Recipe())
    for name in PART_NAMES:
        assert np.allclose(there.parts[name], here.parts[name] + shift, atol=2e-6)


def test_lashes_are_longer_on_women_and_sparser_in_old_age():
    def lengths(**controls):
        strands = on_mean(**controls).parts["lashes"].reshape(-1, PER_STRAND, 3) * 1e3
        length = np.linalg.norm(strands[:, -1] - strands[:, 0], axis=1)
        return length[length > 1]

    woman, man, old = lengths(gender=0, age=25), lengths(gender=1, age=25), lengths(gender=0, age=80)
    assert 7 < woman.max() < 12 and woman.mean() > 1.1 * man.mean()
    assert len(old) < 0.85 * len(woman)


def test_colours_follow_their_controls():
    def colour(part, key, **controls):
        return np.array(part_colours(part, Recipe(**{"age": 25, "skin_tone": 2} | controls))[key])

    blue, green, brown = (colour("eye_left", "iris_red", iris_color=name) for name in ("blue", "green", "brown"))
    assert (blue.argmax(), green.argmax(), brown.argmax()) == (2, 1, 0)
    young, old = colour("eye_left", "red"), colour("eye_left", "red", age=80)
    assert old[2] / old[0] < young[2] / young[0] - 0.1
    assert colour("eye_left", "red", skin_tone=10).max() < 0.75 * young.max() < 0.55
    assert colour("lashes", "red", hair_color=0).sum() > 3 * colour("lashes", "red", hair_color=1).sum()
    assert len({part_colours("eye_left", Recipe(seed=seed))["iris_tile"] for seed in range(30)}) == 4


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.fixed_dictionaries(
        {"seed": st.integers(0, 2**31 - 1), "age": st.floats(15, 80), "gender": st.floats(0, 1)}
        | {control.name: st.floats(control.low, control.high) for control in (*COLOURING, *FEATURES)}
    )
)
def test_any_recipe_gives_parts_inside_the_head_and_real_colours(controls):
    recipe = Recipe(**controls)
    shape = fit_parts(skin_vertices(recipe), recipe)
    assert tuple(shape.parts) == PART_NAMES
    for name, part in shape.parts.items():
        assert (part > shape.skin.min(axis=0) - 0.01).all() and (part < shape.skin.max(axis=0)).all()
        colours = np.array([value for key, value in part_colours(name, recipe).items() if key != "iris_turn"])
        assert colours.min() >= 0 and colours.max() < 0.8


@pytest.mark.parametrize("name", PAINTERS)
def test_the_bundled_patterns_are_what_the_command_paints(name):
    stored = cv2.imdecode(np.fromfile(weights_file(f"parts_{name}.png"), np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    assert np.abs(stored - np.clip(PAINTERS[name](), 0, 1) * 255).mean() < 0.5


def test_the_last_heads_eyes_are_reused_only_where_they_are_the_same():
    skin = geometry(Recipe(seed=3)).skin
    for name, control in CONTROLS.items():
        if control.kind in (Kind.NUMBER, Kind.SEED):
            fit.fit_parts(skin, Recipe(seed=3))
            other = Recipe(seed=3).replace(**{name: control.high})
            reused = fit.fit_parts(skin, other)
            fit._last_eyes.clear()
            assert all(np.array_equal(reused.parts[k], v) for k, v in fit.fit_parts(skin, other).parts.items()), name
