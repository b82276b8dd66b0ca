"""The skin's maps: what each control does to them, and where things land on the mesh."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headwright.inference.asset import DISPLACEMENT_RANGE
from headwright.inference.controls import ANCESTRIES, COLOURING, MAX_SEED
from headwright.inference.errors import HeadwrightError
from headwright.inference.hair_color import WHITE_HAIR, hair_albedo
from headwright.inference.recipe import Recipe
from headwright.inference.skin import DRAFT_SIZE, draft_albedo, network, skin_albedo, skin_maps, tone_lab
from headwright.inference.skin.atlas import field
from headwright.inference.skin.noise import mottle
from headwright.inference.skin.sweep import Sweep
from headwright.inference.template import load_template

MAN = Recipe(
    hair="none",
    seed=5,
    age=30,
    gender="male",
    ancestry="european",
    skin_tone=3,
    undertone=0,
    hair_color=0.8,
    hair_redness=0.1,
).replace(facial_hair=0, freckles=0, moles=0, graying=0)
MAPS = ("albedo", "specular", "roughness", "normal", "displacement")
# MediaPipe landmarks
CHEEKS, BROWS, LOWER_LIP, BELOW_LIP, CHIN, JAW = [50, 280, 205, 425], [65, 52, 295, 282], [16], [200], [199], [172, 397]


def maps_of(recipe, resolution=1024):
    return skin_maps(recipe, resolution, "cpu")


def draft_of(recipe):
    return draft_albedo(recipe, "cpu")


def lab(albedo):
    return cv2.cvtColor(albedo.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def vertex_uv():
    topology = load_template().topology
    uv = np.zeros((topology.faces.max() + 1, 2))
    uv[topology.faces] = topology.uv
    return uv


def texels(image, uv):
    x, y = (np.c_[uv[:, 0], 1 - uv[:, 1]] * len(image)).astype(int).T
    return image[y, x]


def at(image, landmarks):
    """The mean of an image around these landmarks of the mesh."""
    template = load_template()
    uv = np.einsum("lk,lkc->lc", template.landmark_weights, vertex_uv()[template.landmark_vertices])
    return texels(cv2.GaussianBlur(image.astype(np.float32), (0, 0), len(image) / 400), uv[landmarks]).mean(0)


def millimetres(maps):
    return (maps.displacement / 65535 - 0.5) * DISPLACEMENT_RANGE * 1000


def difference(one, other):
    return np.abs(one.astype(float) - other)[field("outer_skin", len(one)) > 0.5].mean()


@pytest.fixture(scope="module")
def plain():
    return maps_of(MAN)


def test_maps_have_the_declared_form_and_repeat(plain):
    assert [(getattr(plain, name).shape[2:], getattr(plain, name).dtype) for name in MAPS] == [
        ((3,), np.uint8),
        ((), np.uint8),
        ((), np.uint8),
        ((3,), np.uint8),
        ((), np.uint16),
    ]
    maps_of(MAN.replace(seed=6, age=70, facial_hair=1, freckles=1, moles=1))  # must leave no trace in the caches
    again = maps_of(MAN)
    assert all(np.array_equal(getattr(plain, name), getattr(again, name)) for name in MAPS)


def test_a_larger_map_is_the_same_skin(plain):
    large = maps_of(MAN, 2048)
    assert all(getattr(large, name).shape[:2] == (2048, 2048) for name in MAPS)
    # Grain and hairs are drawn again, so the two agree over a few millimetres and not texel by texel.
    assert difference(*(cv2.resize(m.albedo, (64, 64), interpolation=cv2.INTER_AREA) for m in (large, plain))) < 1


@pytest.mark.parametrize("resolution", [512, 1000, 8192, 0, -1024, "1024", 1024.0, None])
def test_other_resolutions_are_refused(resolution):
    with pytest.raises(HeadwrightError, match="resolution must be one of 1024, 2048, 4096"):
        maps_of(MAN, resolution)


@pytest.mark.parametrize("changes", [{}, {"age": 78, "gender": 0}, {"facial_hair": 1, "skin_tone": 8}])
def test_the_draft_looks_like_the_final(changes):
    recipe = MAN.replace(**changes)
    small = [
        cv2.resize(a, (128, 128), interpolation=cv2.INTER_AREA) for a in (draft_of(recipe), maps_of(recipe).albedo)
    ]
    assert difference(*small) < 2


def test_a_draft_runs_no_network(monkeypatch):
    before = draft_of(MAN)
    monkeypatch.setattr(network, "open_session", None)
    assert difference(draft_of(MAN.replace(skin_seed=9, age=50, skin_tone=7, facial_hair=0.5)), before) > 20


@pytest.mark.parametrize("tone", [1, 3, 5.5, 8, 10])
def test_cheeks_have_the_tone(tone):
    assert np.abs(at(lab(draft_of(MAN.replace(skin_tone=tone))), CHEEKS) - tone_lab(tone, 0)).max() < 6


def test_tones_darken_and_undertones_turn_from_pink_to_golden():
    assert (np.diff([tone_lab(tone, 0)[0] for tone in np.linspace(1, 10, 19)]) < 0).all()
    cool, warm = tone_lab(4, -1), tone_lab(4, 1)
    assert cool[0] == warm[0] and cool[1] > warm[1] and cool[2] < warm[2]


def test_hair_darkens_reddens_and_whitens():
    assert (np.diff([hair_albedo(shade, 0.2).sum() for shade in np.linspace(0, 1, 9)]) < 0).all()
    ash, red = hair_albedo(0.3, 0), hair_albedo(0.3, 1)
    assert red[0] / red[2] > 2 * ash[0] / ash[2]
    assert np.allclose(hair_albedo(1, 0, graying=1), WHITE_HAIR)


@pytest.mark.parametrize("tone", [2, 9])
def test_black_brows_are_darker_than_any_skin(tone):
    lightness = lab(draft_of(MAN.replace(skin_tone=tone, hair_color=1)))[..., 0]
    assert at(lightness, BROWS) < 0.72 * at(lightness, CHEEKS)


def test_a_beard_covers_the_jaw_and_leaves_the_cheekbones(plain):
    shaven, bearded = lab(plain.albedo)[..., 0], lab(maps_of(MAN.replace(facial_hair=1)).albedo)[..., 0]
    white = lab(draft_of(MAN.replace(facial_hair=1, graying=1)))[..., 0]
    assert at(shaven, CHIN) > 0.85 * at(shaven, CHEEKS)
    for place in (CHIN, JAW, [152]):
        assert at(bearded, place) < 0.75 * at(shaven, place) < at(white, place)
    assert at(bearded, [117, 346]) == pytest.approx(at(shaven, [117, 346]), abs=0.2)


def test_scalp_stubble_darkens_the_scalp_alone():
    shaved, smooth = (draft_of(MAN.replace(scalp_stubble=amount)) for amount in (1, 0))
    scalp = (field("hairline", DRAFT_SIZE) > 20) & (field("outer_skin", DRAFT_SIZE) > 0.5)
    assert shaved[scalp].mean() < 0.8 * smooth[scalp].mean()
    assert np.array_equal(at(shaved, CHEEKS), at(smooth, CHEEKS))


def test_lips_are_on_the_lips(plain):
    redness = lab(plain.albedo)[..., 1]
    assert at(redness, LOWER_LIP) > at(redness, BELOW_LIP) + 6


def test_colour_is_not_relief(plain):
    other = maps_of(MAN.replace(skin_tone=10, undertone=1, freckles=1, moles=1, hair_color=0))
    assert np.array_equal(other.displacement, plain.displacement)
    assert np.array_equal(other.normal, plain.normal)
    assert at(millimetres(plain), BROWS) > 0


@pytest.mark.parametrize("control", ["freckles", "moles"])
def test_spots_only_darken_and_grow_in_number(control, plain):
    counts = []
    for amount in (0.3, 1.0):
        darker = plain.albedo[..., 2].astype(int) - maps_of(MAN.replace(**{control: amount})).albedo[..., 2]
        assert darker.min() >= -1
        counts.append((darker > 10).sum())
    assert 0 < 1.5 * counts[0] < counts[1]


def test_relief_deepens_with_age():
    face = field("colour_trust", 1024) > 0.5
    depths = [millimetres(maps_of(MAN.replace(age=age)))[face].std() for age in (20, 45, 75)]
    assert depths[2] > 1.4 * depths[1] > 2 * depths[0]


def test_the_normal_map_is_the_displacement_s_slope():
    maps = maps_of(MAN.replace(age=75))
    down, right = np.gradient(millimetres(maps))
    face = field("colour_trust", 1024) > 0.5
    assert np.corrcoef(maps.normal[..., 0][face], -right[face])[0, 1] > 0.9
    assert np.corrcoef(maps.normal[..., 1][face], down[face])[0, 1] > 0.9  # green is up, and rows run down


def test_the_t_zone_and_lips_are_glossier_than_brows(plain):
    assert max(at(plain.roughness, [4]), at(plain.roughness, LOWER_LIP)) < at(plain.roughness, JAW)
    assert at(plain.roughness, JAW) < at(plain.roughness, BROWS)


@pytest.mark.parametrize(
    "changes",
    [
        [{"age": age} for age in range(15, 81, 2)],
        [{"gender": gender} for gender in np.linspace(0, 1, 21)],
        [{"ancestry": {"european": 1 - share, "east_asian": share}} for share in np.linspace(0, 1, 11)],
        [{"facial_hair": amount} for amount in np.linspace(0, 1, 41)],
    ],
    ids=["age", "gender", "ancestry", "facial_hair"],
)
def test_a_slider_moves_the_skin_without_a_jump(changes):
    drafts = np.array([draft_of(MAN.replace(**change)) for change in changes], dtype=np.int16)
    steps = np.abs(np.diff(drafts, axis=0)).mean((1, 2, 3))
    assert 0 < steps.max() < 0.3 * np.abs(drafts[-1] - drafts[0]).mean()


def test_seeds_differ_more_than_ten_years_do():
    drafts = [draft_of(MAN.replace(skin_seed=seed)) for seed in range(4)]
    aged = difference(draft_of(MAN.replace(skin_seed=0, age=40)), drafts[0])
    assert min(difference(drafts[0], other) for other in drafts[1:]) > aged


def test_the_seam_at_the_back_does_not_show():
    template = load_template()
    uv = template.topology.uv[np.abs(template.mean[template.topology.faces, 0]) < 1e-5]
    seam = uv[(uv[:, 0] > 0.52) & (texels(field("mouth_cavity", 256), uv) == 0)]
    other_side, inward = seam * [-1, 1] + [1, 0], 0.5 + (seam - 0.5) * 0.985  # about 4 mm
    noise = mottle(3, 6.5, 256)[0]
    assert len(seam) > 20 and np.corrcoef(texels(noise, seam), texels(noise, other_side))[0, 1] > 0.9
    # The grain differs from texel to texel everywhere, so the step across is judged against one along the skin.
    albedo = cv2.GaussianBlur(maps_of(MAN.replace(age=70)).albedo.astype(np.float32), (0, 0), 1.5)
    across, beside = (np.abs(texels(albedo, seam) - texels(albedo, place)).mean() for place in (other_side, inward))
    assert across < 1.2 * beside


def test_noise_is_standard_and_differs_between_the_sides():
    noise = mottle(3, 6.5, 256)[0]
    skin = field("outer_skin", 256) > 0.5
    assert abs(noise[skin].mean()) < 0.1 and 0.8 < noise[skin].std() < 1.2
    assert abs(np.corrcoef(noise[skin], noise[:, ::-1][skin])[0, 1]) < 0.2


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, MAX_SEED),
    age=st.floats(15, 80),
    gender=st.floats(0, 1),
    ancestry=st.sampled_from(ANCESTRIES),
    colouring=st.fixed_dictionaries({c.name: st.sampled_from([c.low, c.high, None]) for c in COLOURING}),
    code=st.sampled_from([None, [10.0] * 128, [-10.0] * 128]),
)
def test_any_recipe_gives_skin(seed, age, gender, ancestry, colouring, code):
    recipe = Recipe(seed=seed, age=age, gender=gender, ancestry=ancestry, skin_code=code, **colouring)
    with np.errstate(invalid="raise", divide="raise", over="raise"):
        draft = draft_of(recipe)
    assert draft.shape == (DRAFT_SIZE, DRAFT_SIZE, 3) and draft.dtype == np.uint8
    assert draft.min() > 0 and (draft == 255).mean() <= (0.001 if code else 0)
    assert abs(at(lab(draft), CHEEKS)[0] - tone_lab(recipe.skin_tone, recipe.undertone)[0]) < 12


def test_a_drag_makes_few_drafts_and_shows_nearly_the_same():
    made, sweep = [], Sweep()

    def make(recipe):
        made.append(recipe.age)
        return draft_of(recipe)

    for age in [*range(30, 60), *range(60, 25, -1)]:
        before, shown = len(made), sweep.draft(MAN.replace(age=age), make)
        assert len(made) - before <= 1
        if age % 7 == 0:
            assert np.abs(shown - draft_of(MAN.replace(age=age)).astype(float)).mean() < 0.5
    assert len(made) < 11
    another = MAN.replace(age=26, skin_tone=9)
    assert np.array_equal(sweep.draft(another, make), draft_of(another))


def test_the_albedo_alone_is_that_of_all_the_maps():
    recipe = MAN.replace(redness=1, redness_region="nose")
    assert np.array_equal(skin_albedo(recipe), skin_maps(recipe).albedo)
