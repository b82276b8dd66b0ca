"""The properties, as scripts and the interface use them."""

from unittest.mock import MagicMock

import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, maps_for, pixels, reopen, vertices
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import headwright
from headwright import HeadwrightError, Recipe
from headwright.inference.controls import CONTROLS, FEATURES, Kind
from headwright.inference.pipeline import geometry
from headwright.scene import timer
from headwright.scene.images import MAP_NAMES
from headwright.scene.properties import all_heads
from headwright.scene.status import editing


def test_a_new_head_holds_its_recipe_and_every_map(head, asset):
    assert_shows(head, asset.recipe)
    for name in MAP_NAMES:
        made = getattr(asset, name)
        expected = made.reshape(1024, 1024, -1) * (255 / np.iinfo(made.dtype).max)
        assert np.abs(pixels(image_of(head, name)) - expected).max() < 0.01, name
    assert [(m.type, m.show_viewport, m.show_render) for m in head.modifiers] == [
        ("ARMATURE", True, True),
        ("SUBSURF", False, True),
    ]
    assert not head.data.validate()


def test_every_control_is_a_property_with_its_range_and_tooltip(head):
    for control in CONTROLS.values():
        if control.kind not in (Kind.MIX, Kind.CHOICE):
            declared = head.headwright.bl_rna.properties[control.name]
            assert (declared.hard_min, declared.hard_max) == (control.low, control.high)
            assert declared.description == control.tooltip


def test_a_script_gets_the_final_head_at_once(head, asset, bpy):
    head.headwright.age = 65
    older = asset.recipe.replace(age=65)
    assert_shows(head, older)
    assert np.abs(pixels(image_of(head, "normal")) - maps_for(older).normal).max() < 1.01
    evaluated = head.evaluated_get(bpy.context.evaluated_depsgraph_get())
    np.testing.assert_allclose(vertices(evaluated), geometry(older).skin, atol=1e-6)


def test_normals_follow_the_shape(head):
    def normals():
        return np.array([normal.vector for normal in head.data.vertex_normals])

    before = normals()
    drag(head, "nose_hump", 1.0)
    assert np.abs(normals() - before).max() > 0.02


def test_a_drag_shows_a_draft_and_then_the_full_maps(head, asset):
    for age in (50, 65):
        drag(head, "age", age)
    older = asset.recipe.replace(age=65)
    np.testing.assert_allclose(vertices(head), geometry(older).skin, atol=1e-6)
    draft = pixels(image_of(head))
    assert len(draft) < 1024
    assert np.abs(draft.mean(axis=(0, 1)) - maps_for(older).albedo.mean(axis=(0, 1))).max() < 3
    assert timer._when_rested() is None
    assert_shows(head, older)


def test_after_the_button_a_head_shows_at_once_and_is_whole_when_it_is_saved(bpy, asset, tmp_path):
    with editing():
        head = headwright.add_head(asset.recipe.replace(hair="buzz"))
    assert head.data.shape_keys is None and image_of(head).size[0] < 1024
    drag(head, "age", 50)
    reopen(tmp_path / "head.blend")
    head = bpy.data.objects["Head"]
    assert_shows(head, asset.recipe.replace(hair="buzz", age=50))
    assert len(head.data.shape_keys.key_blocks) == 53 and {"rig", "hair"} <= set(head.headwright.parts.keys())
    assert tuple(image_of(head, "normal").size) == (1024, 1024)


def test_with_a_window_a_drag_starts_the_timer(head, monkeypatch):
    app = MagicMock(background=False)
    monkeypatch.setattr(timer, "bpy", MagicMock(app=app))
    drag(head, "nose_width", 0)
    app.timers.register.assert_not_called()
    drag(head, "age", 65)
    app.timers.register.assert_called_once_with(timer._when_rested, first_interval=timer.REST_SECONDS)


def test_the_full_maps_come_even_if_the_artist_has_changed_mode(head, asset, bpy):
    drag(head, "age", 65)
    bpy.ops.object.mode_set(mode="EDIT")
    timer.finish_heads()
    assert_shows(head, asset.recipe.replace(age=65))


def test_a_drag_that_ends_where_it_began_leaves_no_draft(head, asset):
    for age in (50, 40):
        drag(head, "age", age)
    timer.finish_heads()
    assert_shows(head, asset.recipe)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("age", 200, "from 15 to 80"),
        ("age", float("nan"), "must be a number"),
        ("gender", "mail", "did you mean 'male'"),
        ("ancestry", "eurpean", "did you mean 'european'"),
        ("nose_widht", 1, "did you mean 'nose_width'"),
        ("recipe", "old.json", "Recipe is needed"),
    ],
)
def test_a_bad_value_raises_and_changes_nothing(head, asset, name, value, message):
    with pytest.raises(HeadwrightError, match=message):
        setattr(head.headwright, name, value)
    assert_shows(head, asset.recipe)


def test_other_objects_are_not_heads(bpy):
    bpy.ops.mesh.primitive_cube_add()
    assert not all_heads() and not bpy.context.object.is_property_set("headwright")
    with pytest.raises(HeadwrightError, match="not a Headwright head"):
        bpy.context.object.headwright.age = 30


def test_ancestry_takes_a_mix_and_its_sliders_are_relative(head):
    head.headwright.ancestry = "african=0.25,european"
    assert (head.headwright.ancestry_african, head.headwright.ancestry_latin_american) == (0.25, 0.0)
    drag(head, "ancestry_african", 0.75)
    assert head.headwright.ancestry == pytest.approx({"african": 0.5, "european": 0.5})
    assert head.headwright.ancestry_european == 0.75, "the other sliders must not move under the artist's hand"


def test_ancestry_can_pass_through_nothing(head):
    drag(head, "ancestry_latin_american", 0.0)
    assert head.headwright.ancestry == {"latin_american": 1.0}
    assert head.headwright.ancestry_latin_american == 0.0
    drag(head, "ancestry_east_asian", 0.1)
    assert head.headwright.ancestry == {"east_asian": 1.0}


def test_colouring_follows_until_it_is_set_and_the_link_hands_it_back(head, asset):
    sliders = head.headwright
    drag(head, "age", 80)
    drawn = asset.recipe.replace(age=80).graying
    assert sliders.graying == pytest.approx(drawn) and drawn > asset.recipe.graying
    drag(head, "graying", 0.125)
    drag(head, "age", 70)
    assert (sliders.graying, sliders.follow_graying) == (0.125, False)
    drag(head, "follow_graying", True)
    assert sliders.recipe == asset.recipe.replace(age=70)
    drag(head, "follow_graying", False)
    drag(head, "age", 20)
    assert sliders.graying == pytest.approx(asset.recipe.replace(age=70).graying)


def test_the_seed_sets_both_halves(head, asset):
    drag(head, "seed", 9)
    assert (head.headwright.shape_seed, head.headwright.skin_seed) == (9, 9)
    assert head.headwright.recipe == asset.recipe.replace(seed=9)


def test_the_file_keeps_codes_that_no_seed_gives(head, asset, bpy, tmp_path):
    recipe = asset.recipe.replace(shape_code=Recipe(seed=99).shape_code, nose_width=0.123456789)
    head.headwright.recipe = recipe
    reopen(tmp_path / "head.blend")
    assert bpy.data.objects["Head"].headwright.recipe == recipe


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from([c.name for c in FEATURES]), st.floats(-2, 2)), max_size=6))
def test_any_drags_and_back_give_the_same_vertices(head, asset, moves):
    for name, value in moves:
        drag(head, name, value)
    np.testing.assert_array_equal(vertices(head), geometry(head.headwright.recipe).skin)
    head.headwright.recipe = asset.recipe
    np.testing.assert_array_equal(vertices(head), asset.vertices)
