"""What a count, a table or a folder asks for. No head is made here."""

import collections
import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headwright.cli.batch.rows import Row, rows_of
from headwright.inference.errors import HeadwrightError
from headwright.inference.recipe import Recipe
from headwright.inference.tables import as_cell

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)
TABLE = [
    ["name", "seed", "age", "ancestry", "nose_width", "hair"],
    ["Zoë", "3", "34.5", "african=0.7,european=0.3", "-0.25", "side_part"],
    ["Bo", "1200", "70", "east_asian", "", "none"],
]


def recipes(source, **controls):
    return [row.made("cpu") for row in rows_of(source, controls)]


def table(tmp_path, text):
    (tmp_path / "heads.csv").write_text(text, encoding="utf-8")
    return tmp_path / "heads.csv"


def test_a_count_is_balanced_and_a_head_depends_on_its_seed_alone():
    crowd = recipes(36)
    assert set(collections.Counter(tuple(one.ancestry) for one in crowd).values()) == {4}
    assert sum(one.gender for one in crowd) == 18 and [one.seed for one in crowd] == list(range(36))
    assert recipes(5, seed=20) == crowd[20:25]


def test_ranges_curves_and_weights():
    crowd = recipes(400, age="20..30", nose_width="0.2~0.1", hair="bob:3/long", gender="female")
    ages, noses = (np.array([getattr(one, name) for one in crowd]) for name in ("age", "nose_width"))
    assert 20 <= ages.min() < 20.3 and 29.7 < ages.max() <= 30 and abs(np.corrcoef(ages, noses)[0, 1]) < 0.15
    assert noses.mean() == pytest.approx(0.2, abs=0.02) and noses.std() == pytest.approx(0.1, abs=0.02)
    assert collections.Counter(one.hair for one in crowd) == {"bob": 300, "long": 100}


@pytest.mark.parametrize(
    ("controls", "cause"),
    [
        ({"age": "20..90"}, "from 15 to 80"),
        ({"age": "60..20"}, "backwards"),
        ({"age": "30~0"}, "above 0"),
        ({"hair": "bob/lnog"}, "did you mean 'long'"),
        ({"hair": "bob:0.5/long"}, "whole number"),
        ({"agee": 30}, "did you mean 'age'"),
    ],
)
def test_a_wrong_draw_is_refused_before_any_work(controls, cause):
    with pytest.raises(HeadwrightError, match=cause):
        rows_of(1000, controls)


@seeded
@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from([str, str.upper, lambda cell: f" {cell.replace('_', ' ').title()} "]),
    st.sampled_from([[], [["Cast list"], []], [["Age", "of the crowd"]]]),
    st.booleans(),
    st.permutations(range(6)),
)
def test_a_table_reads_the_same_however_it_was_saved(
    tmp_path_factory, separator, newline, encoding, case, title, commas, order
):
    rows = [[case(row[k].replace(".", ",") if commas else row[k]) for k in order] + [""] for row in TABLE]
    text, path = io.StringIO(), tmp_path_factory.mktemp("table") / "heads.csv"
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows([*title, *rows[:2], [""] * 7, rows[2], []])
    path.write_bytes(text.getvalue().encode(encoding))
    assert recipes(path) == [Recipe(**{k: v for k, v in zip(TABLE[0][1:], row[1:]) if v}) for row in TABLE[1:]]


def test_a_bad_row_is_only_its_own_problem(tmp_path):
    lines = ["name;seed;age;photo", "a;1;200", "b;1.000;30", "c;2;30;nobody.jpg", "d;3;30;;x", "e;4;30", "E;5;30"]
    problems = [row.problem for row in rows_of(table(tmp_path, "\n".join(lines)), {})]
    causes = ("from 15 to 80", "thousands", "no photo 'nobody.jpg'", "no column", "", "line 6 has the folder")
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True)) and not problems[4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("age,hiar\n30,bob", "did you mean 'hair'"),
        ("age,Age\n1,2", "two columns"),
        ("1,2", "no header"),
        ("age", "no rows"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, cause):
    with pytest.raises(HeadwrightError, match=cause):
        rows_of(table(tmp_path, text), {})


def test_options_fill_empty_cells_and_shares_may_have_columns(tmp_path):
    first, second = recipes(table(tmp_path, "age;African;european;freckles\n30;0,25;0,75;60 %\n;1;;"), age=50, seed=10)
    assert (first.age, first.seed, first.freckles, dict(first.ancestry)) == (
        30,
        10,
        0.6,
        {"african": 0.25, "european": 0.75},
    )
    assert (second.age, second.seed) == (50, 11)


@seeded
@given(
    st.one_of(
        st.text(max_size=300), st.sampled_from(["../..", "C:\\x", "/etc", "NUL", "manifest.csv", ".draft-a", "\t=1"])
    )
)
def test_no_name_becomes_a_path_or_a_formula(name):
    folder = Row(name, "", 0, {}).folder
    assert 0 < len(folder.encode()) < 245 and not set(folder) & set('./\\:*?"<>| \0') and folder.lower() != "nul"
    assert as_cell(name).lstrip()[:1] not in ("=", "+", "@") and as_cell(name).removeprefix("'") == name.removeprefix(
        "'"
    )
