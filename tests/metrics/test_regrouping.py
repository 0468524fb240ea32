"""Every public macro gives, for a period, a rolling window or a slice, what it gives on those rows alone."""

from datetime import date, timedelta
from functools import cache
from pathlib import Path

import duckdb
import pytest

import sqlroc
from sqlroc.catalog.declarations import declaration, public_macros
from sqlroc.catalog.examples import example_of
from support.compare import assert_rows

FIXTURES = Path(__file__).parents[2] / "fixtures"
FIRST = date(2025, 12, 30)
# Rows lie on days 0, 1 and 3, so that day 2 has a window but no rows of its own.
ADDED = """date '2025-12-30' + [0, 1, 3][1 + n % 3] as day, ['north', null][1 + n // 3 % 2] as region,
    n // 6 % 2 as shift, n // 12 % 2 as clinic, 0.5 + n % 5 as w, n % 47 as patient"""
SLICES = {
    (None, None): "true",
    ("region", "north"): "region = 'north'",
    ("region", None): "region is null",
    ("shift", "0"): "shift = 0",
    ("shift", "1"): "shift = 1",
}
REGROUPING = {"time": "day", "rolling": 2, "slice_by": ["region", "shift"]}
KEYS = ("slice_column", "slice_value", "period")
REGROUPED = [name for name in public_macros() if not set(REGROUPING) & set(declaration(name).refused)]


@cache
def database(source):
    connection = duckdb.connect(config={"threads": 1})
    numbered = "select *, cast(row_number() over () as integer) as n from read_csv(?)"
    connection.execute(f"create table scored as select *, {ADDED} from ({numbered})", [str(FIXTURES / source)])
    return connection


def run(macro, table="scored", **more):
    source, inputs, own = example_of(declaration(macro))
    return getattr(sqlroc.evaluate_table(table, connection=database(source), **inputs | more), macro)(**own).rows()


def has_usual_score(macro):
    return example_of(declaration(macro))[1].get("score") == "logistic"


def in_window(macro, day, length):
    condition = f"day between date '{FIRST + timedelta(day - length + 1)}' and date '{FIRST + timedelta(day)}'"
    reference = declaration(macro).example.get("reference")
    return f"({condition} or {reference})" if reference else condition


def part(rows, **keys):
    """The rows that have these keys, without them."""
    return [
        {name: value for name, value in row.items() if name not in keys}
        for row in rows
        if all(row[name] == value for name, value in keys.items())
    ]


def assert_same(actual, expected):
    assert expected
    assert [list(row) for row in actual] == [list(row) for row in expected]
    assert_rows(actual, expected, 1e-7)


def assert_cells(macro, cells, **more):
    """`cells` are the slices and days to compare. A macro that needs slices for itself keeps them."""
    has_own_slices = "slice_by" in declaration(macro).required
    rows = run(macro, **REGROUPING | more)
    assert {row["period"] for row in rows} == {FIRST + timedelta(day) for day in range(4)}
    assert has_own_slices or {(row["slice_column"], row["slice_value"]) for row in rows} == set(SLICES)
    for (column, value), day in cells:
        keys, where = {"period": FIRST + timedelta(day)}, in_window(macro, day, 2)
        if has_own_slices:
            expected = run(macro, where=where, slice_by=REGROUPING["slice_by"], **more)
        else:
            keys |= {"slice_column": column, "slice_value": value}
            expected = run(macro, where=f"{where} and {SLICES[column, value]}", **more)
        assert_same(part(rows, **keys), expected)


@pytest.mark.parametrize("macro", REGROUPED)
def test_a_period_is_its_rows_alone(macro):
    rows = run(macro, time="day")
    assert {row["period"] for row in rows} == {FIRST + timedelta(day) for day in (0, 1, 3)}
    assert_same(part(rows, period=FIRST + timedelta(1)), run(macro, where=in_window(macro, 1, 1)))


@pytest.mark.parametrize("macro", REGROUPED)
def test_a_window_of_a_slice_is_its_rows_alone(macro):
    assert_cells(macro, [((None, None), 2), (("region", None), 1), (("shift", "1"), 3)])


@pytest.mark.parametrize("macro", REGROUPED)
def test_with_groups_weights_models_and_clusters(macro):
    about = declaration(macro)
    more = {"group_by": "clinic", "weight": "w", "cluster": "patient"}
    if has_usual_score(macro):
        more["score"] = ["logistic", "forest"]
    assert_cells(macro, [(("region", "north"), 1)], **{name: more[name] for name in more if name in about.inputs})


@pytest.mark.parametrize("macro", [name for name in REGROUPED if has_usual_score(name)])
def test_stored_counts_regroup_as_their_rows_do(macro):
    source, _, own = example_of(declaration(macro))
    usual = {"score": "logistic", "label": "diagnosis", "positive": "malignant", "weight": "w"}
    counts = sqlroc.render("score_counts", "scored", **usual, group_by=["day", "region", "shift", "fold"])
    database(source).execute(f"create table if not exists counts as {counts}")
    stored = {"score": "score", "label": None, "positive": None, "positives": "positives", "negatives": "negatives"}
    if "folds" in own:
        with pytest.raises(sqlroc.ArgumentError, match="folds deals out single cases"):
            run(macro, "counts", **REGROUPING, **stored)
        return
    expected = run(macro, **REGROUPING, weight="w")
    # Counts do not keep the label's own words for the classes.
    expected = [{name: row[name] for name in row if name != "class"} for row in expected]
    assert_rows(run(macro, "counts", **REGROUPING, **stored), expected, 1e-7)


@pytest.mark.parametrize("macro", sorted(set(public_macros()) - set(REGROUPED)))
@pytest.mark.parametrize("argument", ["time", "slice_by"])
def test_the_others_refuse_by_name(macro, argument):
    _, inputs, own = example_of(declaration(macro))
    with pytest.raises(sqlroc.ArgumentError, match=f"{argument}.*{macro}"):
        sqlroc.render(macro, "scored", **inputs | own | {argument: "day"})
