"""What a refit keeps of the artist's work, and what it takes from the new fit."""

from hypothesis import given, settings
from hypothesis import strategies as st

from headwright import Recipe
from headwright.inference.controls import CONTROLS, Kind
from headwright.inference.likeness import Capture, Likeness
from headwright.inference.photo.edits import as_photographed, estimates, refitted


def fitted(seed, **estimated):
    codes = {name: getattr(Recipe(seed=seed + 100), name) for name in ("shape_code", "skin_code")}
    anchor = Recipe(seed=seed, gender=0.1, **estimated, **codes)
    return anchor.with_likeness(Likeness(Capture(bytes([seed]), b"", b""), anchor))


FIRST = fitted(1, age=28, ancestry="european", iris_color=0.8, facial_hair=0.1)
SECOND = fitted(2, age=31, ancestry="european,east_asian", iris_color=0.2, facial_hair=0.0)
NUMBERS = [control for control in CONTROLS.values() if control.kind is Kind.NUMBER]
EDITS = st.dictionaries(st.sampled_from([c.name for c in NUMBERS]), st.sampled_from([0.03, 0.47, 0.91])).map(
    lambda shares: {n: CONTROLS[n].low + s * (CONTROLS[n].high - CONTROLS[n].low) for n, s in shares.items()}
)


def refit(recipe):
    return refitted(recipe, estimates(FIRST), SECOND)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(EDITS)
def test_edits_stay_and_all_else_is_the_new_fits(edits):
    assert refit(FIRST.replace(**edits)) == SECOND.replace(**edits)


def test_corrections_stay_corrections():
    assert refit(FIRST.corrected(age=40).replace(age=70)) == SECOND.corrected(age=40).replace(age=70)
    assert refit(FIRST.corrected(ancestry="african")) == SECOND.corrected(ancestry="african")


def test_colouring_that_was_handed_back_goes_on_following():
    assert refit(FIRST.replace(iris_color=None)) == SECOND.replace(iris_color=None)


def test_a_half_that_was_drawn_again_stays_and_the_other_is_refitted():
    recipe = refit(FIRST.replace(seed=9, shape_seed=FIRST.shape_seed))
    assert recipe.shape_code == SECOND.shape_code and recipe.likeness_of("shape_seed") == SECOND.likeness
    assert recipe.skin_code == Recipe(seed=9).skin_code and not recipe.likeness_of("skin_seed")
    assert as_photographed(recipe) == SECOND
