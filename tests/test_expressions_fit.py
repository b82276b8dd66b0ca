"""The shape keys against the subdivided skin, over 200 seeds and every slider's ends. Millimetres."""

import functools

import numpy as np
import pytest
from test_parts_fit import GROUPS, MOUTH, height_above, patch, tree

from headwright.inference.expressions.keys import shape_keys
from headwright.inference.expressions.names import KEYS, MIXES, checked_expression, key_values
from headwright.inference.parts import part_topologies
from headwright.inference.parts.loops import LIP_CORNER, eye_loops, mouth_loops
from headwright.inference.pipeline import geometry
from headwright.inference.recipe import Recipe

EYES = ("eye_left", "eye_right")
EYE_POSES = [
    *({"eyeBlink": share} for share in (0.25, 0.5, 0.75, 1)),
    *({name: 1} for name in ("eyeSquint", "eyeWide", "eyeLookUp", "eyeLookDown", "eyeLookIn", "eyeLookOut")),
    *({name: 1} for name in ("browDown", "cheekSquint", "happy", "angry", "afraid")),
]
MOUTH_KEYS = [name for name in KEYS if name.startswith(("mouth", "jaw", "cheek")) and name != "mouthClose"]
MOUTH_POSES = [
    *({name: 1} for name in (*MOUTH_KEYS, *(name for name in MIXES if not name.startswith("au")))),
    {"jawOpen": 1, "mouthClose": 1},
    {"mouthSmile": 1},
]


@functools.lru_cache(maxsize=1)
def heads(group):
    recipes = [Recipe(**controls) for controls in GROUPS[group]]
    shapes = [geometry(recipe) for recipe in recipes]
    return [
        (controls, shape, shape_keys(shape, recipe)) for controls, shape, recipe in zip(GROUPS[group], shapes, recipes)
    ]


@pytest.fixture(scope="module", params=GROUPS)
def group(request):
    """As a fixture, it has all the tests of one group run before the next group's heads are made."""
    return request.param


def posed(shape, keys, name, pose):
    values, rest = key_values(checked_expression(pose)), shape.skin if name == "skin" else shape.parts[name]
    return 1e3 * (rest + sum(values[key] * offsets for key, offsets in keys.get(name, {}).items() if values[key]))


def turned_height(shape, keys, side, pose, points):
    """Above the ball as the pose has turned it."""
    rest, ball = 1e3 * shape.parts[EYES[side]], posed(shape, keys, EYES[side], pose)
    back = np.linalg.lstsq(np.c_[ball, np.ones(len(ball))], rest, rcond=None)[0]
    return height_above(rest, points @ back[:3] + back[3])


def test_no_ball_pokes_through_a_lid_and_no_blink_leaves_a_gap(group):
    for number, (controls, shape, keys) in enumerate(heads(group)):
        side = number % 2
        matrix, faces, loop = patch(side, 2, 0.03)
        for pose in EYE_POSES:
            lids = matrix @ posed(shape, keys, "skin", pose)
            assert turned_height(shape, keys, side, pose, lids[loop >= 1]).min() > 0, (controls, pose)
        skin = posed(shape, keys, "skin", {"eyeBlink": 1})
        shut = tree(matrix @ skin, faces[(loop[faces] > -1).all(axis=1)])
        line = skin[eye_loops().outside[side, 0, 14:]]
        points = np.concatenate([line, (line[1:] + line[:-1]) / 2])[:, None] + np.outer(np.arange(-12, 8), (0, 0, 0.1))
        points[..., 1] = line[:, 1].min() - 20
        assert all(shut.ray_cast(point, (0, 1, 0))[0] for point in points.reshape(-1, 3).tolist()), controls


def test_no_tooth_pokes_through_the_face(group):
    """Each head takes a fifth of the poses."""
    matrix, faces, loop = patch("mouth", 1)
    outside = faces[loop[faces].min(axis=1) >= 0.5]
    for number, (controls, shape, keys) in enumerate(heads(group)):
        upper, lower = (bite_tree(shape, keys, {}, names) for names in (MOUTH[0:4:2], MOUTH[1:4:2]))
        for pose in MOUTH_POSES[number % 5 :: 5]:
            values = key_values(checked_expression(pose))
            has_moved = any(values[key] for key in keys["teeth_lower"])
            jaws = upper, bite_tree(shape, keys, pose, MOUTH[1:4:2]) if has_moved else lower
            skin, (low, high) = (
                matrix @ posed(shape, keys, "skin", pose),
                np.transpose([box for _, box in jaws], (1, 0, 2)),
            )
            near = ((skin[outside].max(1) >= low.min(0)) & (skin[outside].min(1) <= high.max(0))).all(1)
            used, corners = np.unique(outside[near], return_inverse=True)
            face = tree(skin[used], corners.reshape(-1, 4))
            assert not any(face.overlap(jaw) for jaw, _ in jaws), (controls, pose)


def bite_tree(shape, keys, pose, names):
    """And the box around it."""
    parts = [posed(shape, keys, name, pose) for name in names]
    starts, points = np.cumsum([0, *map(len, parts)]), np.concatenate(parts)
    faces = np.concatenate([part_topologies()[name].faces + start for name, start in zip(names, starts)])
    return tree(points, faces), (points.min(0), points.max(0))


def test_lips_close_over_an_open_jaw(group):
    matrix, faces, loop = patch("mouth", 2)
    used, lips = np.unique(faces[((loop[faces] > -3) & (loop[faces] < 7.9)).all(axis=1)], return_inverse=True)
    for number, (controls, shape, keys) in enumerate(heads(group)):
        skin = posed(shape, keys, "skin", dict.fromkeys(("jawOpen", "mouthClose"), (0.4, 1)[number % 2]))
        surface = tree(matrix[used] @ skin, lips.reshape(-1, 4))
        line = skin[mouth_loops().outside[0, np.arange(1 - LIP_CORNER, LIP_CORNER)]]
        points = line[:, None] + np.outer(np.arange(-10, 10), (0, 0, 0.1))
        points[..., 1] = line[:, 1].min() - 30
        assert all(surface.ray_cast(point, (0, 1, 0))[0] for point in points.reshape(-1, 3).tolist()), controls


@functools.cache
def one_head():
    return heads("ages")[0]


def test_every_key_moves_the_skin_on_its_own_side():
    _, shape, keys = one_head()
    assert tuple(keys["skin"]) == KEYS and len(KEYS) == 52
    for name, offsets in keys["skin"].items():
        moved = np.linalg.norm(offsets, axis=1)
        assert moved.max() > 0.0005, name
        if name.endswith(("Left", "Right")) and name[:-4] not in ("jaw", "mouth", "jawR", "mouthR"):
            assert (np.average(shape.skin[:, 0], weights=moved) > 0) == name.endswith("Left"), name


@pytest.mark.parametrize(
    "pose, part, axis, sign",
    [
        ("jawOpen", "teeth_lower", 2, -1),
        ("jawLeft", "gums_lower", 0, 1),
        ("tongueOut", "tongue", 1, -1),
        ("eyeBlinkLeft", "lashes", 2, -1),
    ],
)
def test_parts_move_along(pose, part, axis, sign):
    assert sign * one_head()[2][part][pose][:, axis].mean() > 0.002


@pytest.mark.parametrize(
    "key, axis, sign", [("InLeft", 0, -1), ("InRight", 0, 1), ("UpLeft", 2, 1), ("DownRight", 2, -1)]
)
def test_the_pupil_looks_where_its_key_says(key, axis, sign):
    ball = EYES[key.endswith("Right")]
    assert sign * one_head()[2][ball][f"eyeLook{key}"][-2, axis] > 0.004
