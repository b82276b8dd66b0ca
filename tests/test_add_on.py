"""Registration, the public API, the buttons, and a runtime that does not load."""

import json
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from blender_helpers import assert_shows, drag, image_of, pixels, run_python, vertices

import headwright
from headwright import HeadwrightError, panels
from headwright.inference.controls import CONTROLS, Kind
from headwright.inference.expressions.names import MIXES
from headwright.scene.properties import SHARES


def test_generate_needs_no_bpy():
    code = "import sys; sys.modules['bpy'] = None; import headwright as h; print(h.generate(h.Recipe()).albedo.shape)"
    assert "(1024, 1024, 3)" in run_python(code)


def test_enabling_loads_nothing_heavy_and_disabling_leaves_nothing():
    run_python("""
import sys, bpy
for name in ("numpy", "cv2", "onnxruntime"):
    sys.modules[name] = None
def handlers():
    return [len(value) for value in bpy.app.handlers if isinstance(value, list)]
before = handlers()
import headwright
for _ in range(2):
    headwright.register(); headwright.register()
    assert bpy.ops.headwright.add_head.poll()
    bpy.context.scene.frame_set(2); bpy.ops.mesh.primitive_cube_add(); bpy.context.view_layer.update()
    headwright.unregister()
    assert handlers() == before and not hasattr(bpy.types.Object, "headwright") and not dir(bpy.ops.headwright)
assert "headwright.inference.recipe" not in sys.modules
""")


def test_add_head_refuses_what_is_not_its_recipe(bpy, asset):
    with pytest.raises(HeadwrightError, match="needs a Recipe"):
        headwright.add_head({"age": 30})
    with pytest.raises(HeadwrightError, match="another recipe"):
        headwright.add_head(headwright.Recipe(), asset=asset)
    with pytest.raises(HeadwrightError, match="unknown device"):
        headwright.add_head(device="gpu")
    assert not bpy.data.objects and not bpy.data.images


def test_each_added_head_is_another_person_at_the_cursor(bpy):
    bpy.ops.headwright.add_head()
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.headwright.add_head()
    assert bpy.context.selected_objects == [bpy.context.object]
    assert bpy.context.object.location[:] == (1, 2, 3)
    assert_shows(bpy.context.object, headwright.Recipe(seed=1))


def test_randomize_keeps_what_is_locked_or_set(head, asset, bpy):
    settings = head.headwright
    settings.set(nose_width=0.5, iris_color="blue")
    settings.lock_age = settings.lock_ancestry = settings.lock_shape = True
    bpy.ops.headwright.randomize()
    new, old = settings.recipe, asset.recipe
    assert (new.age, new.ancestry, new.shape_code) == (old.age, old.ancestry, old.shape_code)
    assert (new.nose_width, new.iris_color) == (0.5, 0.0) and new.skin_code != old.skin_code
    settings.lock_age = settings.lock_ancestry = settings.lock_shape = False
    bpy.ops.headwright.randomize()
    assert settings.recipe == headwright.Recipe(
        seed=settings.seed, nose_width=0.5, iris_color="blue", hair="none", strands="off"
    )


def test_each_half_is_rerolled_alone(head, asset, bpy):
    bpy.ops.headwright.reroll(half="shape")
    shape = vertices(head)
    assert np.abs(shape - asset.vertices).max() > 0.001
    assert np.abs(pixels(image_of(head)) - asset.albedo).max() < 0.01
    bpy.ops.headwright.reroll(half="skin")
    np.testing.assert_array_equal(vertices(head), shape)
    assert np.abs(pixels(image_of(head)) - asset.albedo).max() > 10


def test_features_are_reset_by_group_or_all(head, asset, bpy):
    head.headwright.set(nose_width=1, ear_size=1)
    bpy.context.view_layer.objects.active = head.children[0]
    bpy.ops.headwright.reset_features(group="Nose")
    assert head.headwright.recipe == asset.recipe.replace(ear_size=1)
    bpy.ops.headwright.reset_features()
    assert_shows(head, asset.recipe)


def test_a_recipe_is_saved_and_loaded(head, asset, bpy, tmp_path):
    path = str(tmp_path / "mon héros 头.json")
    bpy.ops.headwright.save_recipe(filepath=path)
    head.headwright.nose_width = 1
    bpy.ops.headwright.load_recipe(filepath=path)
    assert_shows(head, asset.recipe)
    bpy.context.view_layer.objects.active = None
    bpy.ops.headwright.load_recipe(filepath=path)
    assert bpy.context.object != head and bpy.context.object.headwright.recipe == asset.recipe


def test_a_damaged_recipe_is_one_line_and_changes_nothing(head, asset, bpy, tmp_path):
    (tmp_path / "cut.json").write_text(head.headwright.recipe_json[:200])
    with pytest.raises(RuntimeError, match=r"\AError: Recipe .*damaged JSON.*\n\Z"):
        bpy.ops.headwright.load_recipe(filepath=str(tmp_path / "cut.json"))
    assert_shows(head, asset.recipe)


def test_lookdev_comes_and_goes(head, bpy):
    scene = bpy.context.scene
    bpy.ops.headwright.lookdev(lighting="rim", turntable=True)
    start = scene.camera.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation.copy()
    scene.frame_set(100)
    assert (scene.camera.matrix_world.translation - start).length > 0.5
    bpy.ops.headwright.remove_lookdev()
    assert set(scene.objects) == {head, *head.children}


def test_the_panels_show_every_control_once(photo_head, bpy):
    head = photo_head
    layout = MagicMock()
    layout.column.return_value = layout.row.return_value = layout
    context = SimpleNamespace(object=head, window_manager=bpy.context.window_manager, scene=bpy.context.scene)
    drag(head, "nose_width", 1)
    layout.grid_flow.return_value = layout.split.return_value = layout
    for panel in panels._CLASSES:
        stand_in = SimpleNamespace(layout=layout, bl_label=panel.bl_label)
        if hasattr(panel, "draw_controls"):
            stand_in.draw_controls = panel.draw_controls.__get__(stand_in)
        if panel is panels.skin_edits.HEADWRIGHT_PT_texture:  # it is for other objects
            continue
        assert not hasattr(panel, "poll") or panel.poll(context)
        for draw in ("draw", "draw_header_preset"):
            getattr(panel, draw, lambda *_: None)(stand_in, context)
    shown = [call.args[1] for call in layout.prop.call_args_list if getattr(call.args[0], "id_data", None) == head]
    for name in (
        *MIXES,
        *SHARES.values(),
        *(name for name, control in CONTROLS.items() if control.kind is not Kind.MIX),
    ):
        assert shown.count(name) == 1 + (name in ("freckles", "facial_hair")), name  # these are skin edits too


WITH_A_FAULT = """
import json, sys, bpy, headwright
from types import SimpleNamespace
from unittest.mock import MagicMock
from headwright.inference import providers
from headwright.panels.main import HEADWRIGHT_PT_main
if sys.argv[2] != "gpu":
    sys.modules[sys.argv[2]] = None
else:
    providers.is_offered = lambda gpu: gpu == "cuda"  # offered, but this build cannot start it
headwright.register()
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
head = bpy.data.objects["Head"]
for name, value in (("nose_width", 1), ("age", 65)):
    bpy.types.bpy_struct.__setattr__(head.headwright, name, value)
bpy.ops.wm.save_mainfile()
layout = MagicMock()
layout.box.return_value = layout.column.return_value = layout.row.return_value = layout
context = SimpleNamespace(object=head, region=SimpleNamespace(width=280), preferences=bpy.context.preferences)
HEADWRIGHT_PT_main.draw(SimpleNamespace(layout=layout), context)
print("PANEL", json.dumps(" ".join(call.kwargs["text"] for call in layout.label.call_args_list)))
"""


@pytest.mark.parametrize(
    ("fault", "age", "words"),
    [
        ("onnxruntime", 40, ["ONNX Runtime did not load: import of onnxruntime"]),
        ("gpu", 65, ["CUDA failed", "Device: CPU"]),
        ("cv2", 65, ["library did not load (import of cv2"]),  # the head catches up when the file is next opened
    ],
)
def test_a_load_failure_is_named_and_the_head_still_shows(head, asset, bpy, tmp_path, fault, age, words):
    path = str(tmp_path / "head.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    panel = json.loads(run_python(WITH_A_FAULT, path, fault).partition("PANEL")[2].splitlines()[0])
    assert all(panel.count(phrase) == 1 for phrase in words), panel
    bpy.ops.wm.open_mainfile(filepath=path)
    assert_shows(bpy.data.objects["Head"], asset.recipe.replace(nose_width=1, age=age))
