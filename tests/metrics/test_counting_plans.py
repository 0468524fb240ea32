"""Every counting plan against brute force and scikit-learn, over ties, weights, groups, gaps and both directions."""

import math
from fractions import Fraction
from itertools import pairwise

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import sqlroc
from sqlroc.rendering.dialects import trait
from support import definitions
from support.compare import assert_rows, counts, only
from support.definitions import as_floats

on_three_engines = pytest.mark.engines("duckdb", "sqlite", "postgres")

TYPES = {"g": "whole", "s": "double", "y": "whole", "w": "double"}
SCORES = st.one_of(
    st.sampled_from([None, math.nan, -1.5, 0.0, 0.25, 0.5]),
    st.integers(-300, 300).map(lambda n: n / 100),
    # Neighbours, which a plan that counts ranges of scores must still tell apart.
    st.builds(lambda near, n: near + n * 1e-9, st.sampled_from([0.25, 0.9999]), st.integers(-6, 6)),
)
ROWS = st.lists(
    st.tuples(
        st.sampled_from([1, 1, 2, None]),
        SCORES,
        st.sampled_from([0, 0, 0, 1, 1, None]),
        st.sampled_from([0.1, 0.1, 0.3, 1.0, 7.0, 0.0, None]),
    ),
    min_size=12,
    max_size=45,
)
SHAPES = st.fixed_dictionaries(
    {
        "direction": st.sampled_from(["higher", "lower"]),
        "group_by": st.sampled_from([None, "g"]),
        "weight": st.sampled_from([None, "w"]),
    }
)


def plans(warehouse):
    return trait(warehouse.dialect, "plans")


def groups(rows, shape):
    """Each group's usable cases, oriented, and how many were left out."""
    sign = -1 if shape["direction"] == "lower" else 1
    present = [(g if shape["group_by"] else 0, s, y, w if shape["weight"] else 1) for g, s, y, w in rows]
    present = [row for row in present if row[3] != 0]
    for key in sorted({row[0] for row in present}, key=lambda g: g or 9) if shape["group_by"] else [0]:
        own = [row[1:] for row in present if row[0] == key]
        cases = [(sign * s, y, w) for s, y, w in own if s is not None and not math.isnan(s) and None not in (y, w)]
        yield cases, len(own) - len(cases)


def evaluations(warehouse, rows, shape):
    table = warehouse.table(TYPES, rows)
    return [warehouse.evaluate(table, score="s", label="y", plan=plan, **shape) for plan in plans(warehouse)]


def as_reported(row, shape):
    flip = shape["direction"] == "lower" and row["threshold"] is not None
    return as_floats(row | {"threshold": -row["threshold"] if flip else row["threshold"]})


@on_three_engines
@settings(max_examples=15)
@given(ROWS, SHAPES)
def test_areas(warehouse, rows, shape):
    expected = []
    for cases, n_missing in groups(rows, shape):
        row = {"n_missing": n_missing, "auc": definitions.auc(cases), "auc_se": definitions.auc_se(cases), "ks": None}
        if row["auc"] is not None:
            scores, labels, weights = zip(*cases, strict=True)
            assert float(row["auc"]) == pytest.approx(metrics.roc_auc_score(labels, scores, sample_weight=weights))
            row["average_precision"] = metrics.average_precision_score(labels, scores, sample_weight=weights)
            row["ks"] = max(abs(definitions.rates(point)["youden_j"]) for point in definitions.curve(cases))
        expected.append(as_floats(row))
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.summary().rows(), expected)
        assert_rows(ev.roc_auc().rows(), [{name: row[name] for name in ("n_missing", "auc")} for row in expected])


@on_three_engines
@settings(max_examples=8)
@given(ROWS, SHAPES)
def test_every_threshold(warehouse, rows, shape):
    curves = [definitions.curve(cases) for cases, _ in groups(rows, shape)]
    expected = [as_reported(row | definitions.rates(row), shape) for curve in curves for row in curve]
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.threshold_metrics(beta=2).rows(), expected)


@on_three_engines
@settings(max_examples=8)
@given(ROWS, SHAPES, st.lists(st.sampled_from([-5, -1.5, 0, 0.25, 0.3, 0.5, 9]), min_size=1, unique=True))
def test_listed_thresholds(warehouse, rows, shape, listed):
    oriented = sorted((-t if shape["direction"] == "lower" else t for t in listed), reverse=True)
    expected = [
        as_reported(definitions.counts_at(cases, t), shape) for cases, _ in groups(rows, shape) for t in oriented
    ]
    assert_rows(evaluations(warehouse, rows, shape)[0].roc_curve(listed).rows(), expected)


def by(metric, floor=None, sign=1):
    def objective(row):
        rates = definitions.rates(row)
        if rates[metric] is None or (floor and (rates[floor[0]] is None or rates[floor[0]] < floor[1] - 1e-13)):
            return None
        return sign * rates[metric]

    return objective


CHOICES = [
    ({}, by("youden_j")),
    ({"metric": "f1"}, by("f1")),
    ({"metric": "accuracy"}, by("accuracy")),
    ({"metric": "lr_negative"}, by("lr_negative", sign=-1)),
    ({"min_recall": 0.75}, by("specificity", ("recall", 0.75))),
    ({"min_precision": 0.5}, by("recall", ("precision", 0.5))),
    ({"min_specificity": 0.5}, by("recall", ("specificity", 0.5))),
    ({"max_flagged": 3}, lambda row: by("recall")(row) if row["tp"] + row["fp"] <= 3 + 1e-13 else None),
    ({"cost_fn": 2, "cost_fp": 1}, lambda row: -2 * row["fn"] - row["fp"]),
    ({"cost_fn": 1, "cost_fp": 0, "cost_tp": -1}, lambda row: row["tp"] - row["fn"]),
]


@on_three_engines
@pytest.mark.parametrize(("arguments", "objective"), CHOICES, ids=[str(choice) for choice, _ in CHOICES])
@settings(max_examples=3)
@given(ROWS, SHAPES)
def test_best_threshold(warehouse, arguments, objective, rows, shape):
    expected = []
    for cases, _ in groups(rows, shape):
        row, n_tied = definitions.best(definitions.curve(cases), objective)
        expected.append({"feasible": bool(row), "n_tied": n_tied} | (as_reported(row, shape) if row else {"tp": None}))
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.best_threshold(**arguments).rows(), expected)


@on_three_engines
@settings(max_examples=8)
@given(ROWS, SHAPES, st.integers(2, 12))
def test_points_keeps_both_ends_and_true_rows(warehouse, rows, shape, points):
    shape |= {"group_by": None}
    thinned = []
    for ev in evaluations(warehouse, rows, shape):
        full, thin = ([row["threshold"] for row in ev.roc_curve(points=n)] for n in (None, points))
        assert len(thin) <= points
        assert (thin[0], thin[-1]) == (full[0], full[-1])
        assert thin == (full if len(full) <= points else [t for t in full if t in thin])
        thinned.append(thin)
    assert thinned == thinned[:1] * len(thinned)


@on_three_engines
@settings(max_examples=8)
@given(ROWS, SHAPES, st.integers(2, 7))
def test_lift_table(warehouse, rows, shape, bins):
    expected = []
    for cases, _ in groups(rows, shape):
        curve, everyone = definitions.curve(cases), sum(Fraction(w) for *_, w in cases)
        last = {
            min(int((before["tp"] + before["fp"]) / everyone * bins + 1e-9) + 1, bins): row
            for before, row in pairwise(curve)
        }
        for number, row in last.items():
            gain = definitions.rates(row)["recall"]
            expected.append(as_reported({"bin": number, "threshold": row["threshold"], "gain": gain}, shape))
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.lift_table(bins).rows(), expected)


SETTINGS = [
    {"threads": 1},
    {"threads": 8, "preserve_insertion_order": False},
    {"threads": 3, "default_order": "desc", "default_null_order": "nulls_first"},
]


@pytest.fixture(scope="module", params=SETTINGS, ids=str)
def large(request):
    """A connection with a table of three row groups, and its columns. Some scores repeat, and most do not."""
    with duckdb.connect(config=request.param) as connection:
        connection.execute(
            "create table t as select i, i % 3 as g, hash(i) % 3 = 0 as y, 1 + i % 5 / 10 as w,"
            " (hash(i + 1) % 900000 + 99999 * y::int) / 1e6 as s from range(260000) as r(i)"
        )
        yield connection, connection.sql("from t").fetchnumpy()


@pytest.mark.parametrize("plan", ["group", "ranges", "sort"])
def test_plans_on_many_threads_and_under_any_setting(large, plan):
    connection, data = large
    y, s = data["y"], data["s"]
    ev = sqlroc.evaluate_table("t", connection=connection, score="s", label="y", plan=plan)
    fpr, tpr, thresholds = metrics.roc_curve(y, s, drop_intermediate=False)
    curve = ev.roc_curve().to_pandas()
    assert abs(curve["fpr"] - fpr).max() < 1e-12
    assert abs(curve["sensitivity"] - tpr).max() < 1e-12
    assert ev.best_threshold()["threshold"] == thresholds[np.argmax(tpr - fpr)]
    assert ev.lift_table()["threshold"] == list(np.sort(s)[::-1][len(s) // 10 - 1 :: len(s) // 10])
    assert ev.roc_auc(weight="w")["auc"] == pytest.approx(metrics.roc_auc_score(y, s, sample_weight=data["w"]), 1e-11)
    by_group = [metrics.roc_auc_score(y[data["g"] == g], s[data["g"] == g]) for g in range(3)]
    assert ev.roc_auc(group_by="g")["auc"] == pytest.approx(by_group, abs=1e-12)


@pytest.mark.parametrize("decimals", [2, 6])
def test_a_query_that_picks_its_own_plan(large, decimals):
    connection, _ = large
    source = f"select g, y, round(s, {decimals}) as s from t"
    g, y, s = connection.sql(source).fetchnumpy().values()

    def without_python(macro, **arguments):
        return connection.sql(sqlroc.render(macro, sqlroc.expr(source), score="s", label="y", **arguments)).df()

    fpr, *_ = metrics.roc_curve(y, s, drop_intermediate=False)
    assert abs(without_python("roc_curve")["fpr"] - fpr).max() < 1e-12
    by_group = [metrics.roc_auc_score(y[g == key], s[g == key]) for key in range(3)]
    assert list(without_python("roc_auc", group_by="g")["auc"]) == pytest.approx(by_group, abs=1e-12)


def test_calibrated_rows_keep_their_order(large):
    connection, data = large
    ev = sqlroc.evaluate_table("t", connection=connection, score="s", label="y")
    rows = ev.calibrate(ev.fit_isotonic()).to_pandas()
    assert rows["i"].equals(connection.sql("select i from t order by rowid asc").df()["i"])
    assert abs(rows["calibrated"] - IsotonicRegression().fit(data["s"], data["y"]).predict(rows["s"])).max() < 1e-9


@pytest.mark.parametrize(("plan", "weight"), [("sort", None), ("auto", "w")])
def test_a_curve_is_in_order_when_the_planner_expects_one_row(plan, weight):
    connection = duckdb.connect(config={"threads": 8, "preserve_insertion_order": False})
    connection.execute(
        "create table t as select hash(i) % 3 = 0 as y, hash(i // 2) / 2e19 as s, 1 + i % 5 as w,"
        " if(i % 2 = 0, 0, hash(i)) as a, if(i % 2 = 0, 0, hash(-i)) as b from range(600000) as r(i)"
    )
    inputs = {"score": "s", "label": "y", "weight": weight, "where": "a = 0 and b = 0", "plan": plan}
    curve = connection.sql(sqlroc.render("roc_curve", "t", **inputs)).df()
    assert len(curve) == 300_001
    assert curve["threshold"][1:].is_monotonic_decreasing


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("one_in", [2, 200])
def test_postgresql_with_parallel_workers(warehouse, one_in):
    table = f"one_in_{one_in}"
    warehouse.execute(
        f"create table {table} as select y, (i::bigint * 2654435761 % 9999991 / 10 * 10 + 2000000 * y)::float8 as s"
        f" from generate_series(1, 60000) as i, lateral (select (i % {one_in} = 0)::int as y) as labelled;"
        f" alter table {table} set (parallel_workers = 2); analyze {table}"
    )
    y, s = zip(*(row.values() for row in warehouse.fetch(f"select y, s from {table}")), strict=True)
    fpr, tpr, _ = metrics.roc_curve(y, s)
    expected = {"auc": metrics.auc(fpr, tpr), "average_precision": metrics.average_precision_score(y, s)}
    for plan in ["auto", *plans(warehouse)]:
        ev = warehouse.evaluate(table, score="s", label="y", plan=plan)
        assert_rows(ev.summary().rows(), [expected])
        assert ev.best_threshold()["youden_j"] == pytest.approx(max(tpr - fpr), abs=1e-12)


@pytest.mark.engines("postgres")
def test_more_positives_than_an_array_may_hold(warehouse):
    cases = [(number // 2 / 10, int(number % 5 == 0), 1) for number in range(60)]
    table = warehouse.table({"s": "double", "y": "whole", "w": "whole"}, cases)
    sql = warehouse.evaluate(table, score="s", label="y", plan="gaps").roc_auc().sql
    assert "4000000" in sql
    with_room_for_five = sql.replace("4000000", "5").replace("4000001", "6")
    assert_rows(warehouse.fetch(with_room_for_five), [{"auc": float(definitions.auc(cases))}])


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("plan", ["gaps", "ranges"])
def test_a_source_that_changes_between_two_readings_is_refused(warehouse, plan):
    warehouse.execute(
        f"create sequence {plan}_reads; create function {plan}_next() returns bigint stable"
        f" language plpgsql as $$ begin return nextval('{plan}_reads'); end $$"
    )
    rows = sqlroc.expr(f"select i % 2 as y, 1e6 + {plan}_next() % 77 as s from generate_series(1, 50) as r(i)")
    sample = warehouse.evaluate(rows, score="s", label="y", plan=plan, where=f"{plan}_next() % 7 > 0")
    with pytest.raises(sqlroc.DataError, match="different rows"):
        sample.roc_auc().rows()


@pytest.mark.parametrize("kind", ["float", "double"])
def test_sorting_ties_both_zeros_and_keeps_infinities_at_the_ends(kind):
    values = "('inf', 1), ('0.0', 0), ('-0.0', 1), ('-1e-30', 0), ('-2', 1), ('-inf', 0)"
    rows = sqlroc.expr(f"select cast(s as {kind}) as s, y from (values {values}) t(s, y)")
    assert sqlroc.evaluate_table(rows, score="s", label="y", plan="sort").auc == pytest.approx(6.5 / 9)


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [
        ("bigint", -(2**63), 2**63 - 1),
        ("uhugeint", 2**128 - 2, 2**128 - 1),
        ("decimal(38, 38)", "-0." + "9" * 38, "0." + "9" * 38),
        ("boolean", False, True),
    ],
)
def test_sorting_holds_the_ends_of_each_type(kind, low, high):
    values = f"('{high}', 1), ('{high}', 1), ('{high}', 0), ('{low}', 0)"
    rows = sqlroc.expr(f"select cast(s as {kind}) as s, y from (values {values}) t(s, y)")
    assert duckdb.sql(sqlroc.render("roc_auc", rows, score="s", label="y", plan="sort")).fetchall() == [(2, 2, 0, 0.75)]


def test_equal_weights_do_not_drift():
    rows = sqlroc.expr("select hash(i) % 3 = 0 as y, hash(-i) / 2e19 as s, 0.1e0 as w from range(300000) as r(i)")
    weighted = sqlroc.evaluate_table(rows, score="s", label="y", weight="w", plan="sort").roc_curve(points=2).rows()
    cases = duckdb.sql("select count_if(hash(i) % 3 <> 0) from range(300000) as r(i)").fetchall()[0][0]
    assert weighted[-1]["fp"] == pytest.approx(math.fsum([0.1] * cases), rel=1e-15)


def test_a_random_sample_is_counted_from_one_reading():
    sample = sqlroc.expr("select i % 2 as y, i % 2 + i / 1e6 as s from range(200000) as r(i) where random() < 0.5")
    last = sqlroc.evaluate_table(sample, score="s", label="y").roc_curve(points=2).rows()[-1]
    assert counts(last)[2:] == (0, 0)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    ("kind", "lowest", "step"),
    [
        ("tinyint", -128, 1),
        ("ubigint", 2**64 - 9, 1),
        ("bigint", 1 - 2**63, 1),
        ("hugeint", 10**30, 1),
        ("decimal(38, 30)", "1.0", "0.000000000000000000000000000001"),
        ("float", -0.25, 0.125),
        ("double", "-1e-323", "5e-324"),
    ],
)
def test_every_plan_keeps_neighbouring_scores_of_any_type_apart(kind, lowest, step, direction):
    values = "(0, 0), (1, 1), (1, 0), (2, 0), (3, 1), (4, 1)"
    rows = sqlroc.expr(
        f"select cast(cast('{lowest}' as {kind}) + n * cast('{step}' as {kind}) as {kind}) as s, y"
        f" from (values {values}) t(n, y)"
    )
    for plan in ("group", "sort", "ranges"):
        ev = sqlroc.evaluate_table(rows, score="s", label="y", plan=plan, direction=direction)
        assert ev.auc == pytest.approx(7.5 / 9 if direction == "higher" else 1.5 / 9)
        for row in ev.roc_curve().rows()[1::2]:
            assert counts(only(ev.confusion_matrix(row["threshold"]))) == counts(row)


@pytest.mark.engines("duckdb", "postgres")
def test_text_labels_are_read_alike_however_late_a_spelling_comes(warehouse):
    warehouse.execute(
        "create table spelt as select i * 1e-5::float8 as s, case when i % 7 = 0 then '' when i < 29000 then 'clean'"
        " when i % 2 = 0 then ' Fraud' else 'CLEAN ' end as y from generate_series(1, 30000) as r(i) order by i"
    )
    usable = [i for i in range(1, 30_001) if i % 7]
    auc = metrics.roc_auc_score([i >= 29_000 and i % 2 == 0 for i in usable], usable)
    for plan in ["auto", *plans(warehouse)]:
        ev = warehouse.evaluate("spelt", score="s", label="y", positive="fraud", plan=plan)
        assert_rows(ev.roc_auc().rows(), [{"auc": auc, "n_missing": 30_000 - len(usable)}])
