"""Every counting plan against brute force and scikit-learn, over ties, weights, groups, gaps and both directions."""

import math

import duckdb
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import sqlroc
from support import definitions
from support.compare import assert_rows, counts, only
from support.definitions import as_floats

on_three_engines = pytest.mark.engines("duckdb", "sqlite", "postgres")

TYPES = {"g": "whole", "s": "double", "y": "whole", "w": "double"}
SCORES = st.one_of(
    st.sampled_from([None, math.nan, -1.5, 0.0, 0.25, 0.5]), st.integers(-300, 300).map(lambda n: n / 100)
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
    return {"duckdb": ["group", "sort", "ranges"], "postgres": ["group", "ranges"]}.get(warehouse.name, ["group"])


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
@settings(max_examples=40)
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


@on_three_engines
@given(ROWS, SHAPES)
def test_every_threshold(warehouse, rows, shape):
    curves = [definitions.curve(cases) for cases, _ in groups(rows, shape)]
    expected = [as_reported(row | definitions.rates(row), shape) for curve in curves for row in curve]
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.threshold_metrics(beta=2).rows(), expected)


@on_three_engines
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
@settings(max_examples=6)
@given(ROWS, SHAPES)
def test_best_threshold(warehouse, arguments, objective, rows, shape):
    expected = []
    for cases, _ in groups(rows, shape):
        row, n_tied = definitions.best(definitions.curve(cases), objective)
        expected.append({"feasible": bool(row), "n_tied": n_tied} | (as_reported(row, shape) if row else {"tp": None}))
    for ev in evaluations(warehouse, rows, shape):
        assert_rows(ev.best_threshold(**arguments).rows(), expected)


@on_three_engines
@settings(max_examples=12)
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


@pytest.mark.parametrize("keeps_order", [True, False])
def test_the_streaming_plan_on_many_threads(keeps_order):
    connection = duckdb.connect(config={"threads": 8, "preserve_insertion_order": keeps_order})
    connection.execute(
        "create table t as select i % 3 as g, hash(i) % 3 = 0 as y,"
        " (hash(i + 1) % 500000 + 99999 * y::int) / 7 - 9e3 as s from range(400000) as r(i)"
    )
    data = connection.sql("from t").fetchnumpy()
    ev = sqlroc.evaluate_table("t", connection=connection, score="s", label="y", plan="sort")
    fpr, tpr, _ = metrics.roc_curve(data["y"], data["s"], drop_intermediate=False)
    curve = ev.roc_curve().to_pandas()
    assert abs(curve["fpr"] - fpr).max() < 1e-12
    assert abs(curve["sensitivity"] - tpr).max() < 1e-12
    assert only(ev.best_threshold())["youden_j"] == pytest.approx(max(tpr - fpr))
    rows = ev.calibrate(sqlroc.expr(sqlroc.render("fit_isotonic", "t", score="s", label="y"))).to_pandas()
    assert rows["s"].equals(connection.sql("select s from t order by rowid").df()["s"])
    assert abs(rows["calibrated"] - IsotonicRegression().fit(data["s"], data["y"]).predict(rows["s"])).max() < 1e-9
    by_group = [metrics.roc_auc_score(data["y"][data["g"] == g], data["s"][data["g"] == g]) for g in range(3)]
    without_python = sqlroc.render("roc_auc", "t", score="s", label="y", group_by="g")
    assert [row[-1] for row in connection.sql(without_python).fetchall()] == pytest.approx(by_group, abs=1e-12)


@pytest.mark.parametrize("keeps_order", [True, False])
@pytest.mark.parametrize(
    ("plan", "weight", "n_scores"), [("sort", None, 500_000), ("auto", "w", 500_000), ("auto", None, 50_000)]
)
def test_a_curve_is_in_order_when_the_planner_expects_one_row(keeps_order, plan, weight, n_scores):
    connection = duckdb.connect(config={"threads": 8, "preserve_insertion_order": keeps_order})
    connection.execute(
        f"create table t as select hash(i) % 3 = 0 as y, hash(i // 2 % {n_scores}) / 2e19 as s, 1 + i % 5 as w,"
        " if(i % 2 = 0, 0, hash(i)) as a, if(i % 2 = 0, 0, hash(-i)) as b from range(1000000) as r(i)"
    )
    inputs = {"score": "s", "label": "y", "weight": weight, "where": "a = 0 and b = 0", "plan": plan}
    curve = connection.sql(sqlroc.render("roc_curve", "t", **inputs)).df()
    assert len(curve) == n_scores + 1
    assert curve["threshold"][1:].is_monotonic_decreasing


@pytest.mark.parametrize("kind", ["float", "double"])
def test_the_sort_key_ties_both_zeros_and_keeps_infinities_at_the_ends(kind):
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
def test_the_sort_key_holds_the_ends_of_each_type(kind, low, high):
    values = f"('{high}', 1), ('{high}', 1), ('{high}', 0), ('{low}', 0)"
    rows = sqlroc.expr(f"select cast(s as {kind}) as s, y from (values {values}) t(s, y)")
    assert duckdb.sql(sqlroc.render("roc_auc", rows, score="s", label="y", plan="sort")).fetchall() == [(2, 2, 0, 0.75)]


BAND_EDGES = [
    value
    for power in range(0, -65, -8)
    for value in (math.nextafter(2.0**power, 0), 2.0**power, math.nextafter(2.0**power, 1))
    if value >= 2.0**-64
]


@pytest.mark.parametrize("stray", [None, 2.0**-70, 5e-324, -0.25, 1.5, 1e300])
def test_probabilities_stay_exact_whatever_follows_the_rows_probed(stray):
    scores = [(number + 1) / 30_001 for number in range(30_000)] + [*BAND_EDGES, 0.0, -0.0, stray or 0.5]
    frame = pandas.DataFrame({"s": scores, "y": [number % 3 % 2 for number in range(len(scores))]})
    fpr, tpr, thresholds = metrics.roc_curve(frame["y"], frame["s"], drop_intermediate=False)
    curve = sqlroc.evaluate_table(frame, score="s", label="y").roc_curve().to_pandas()
    assert list(curve["threshold"][1:]) == list(thresholds[1:])
    assert (list(curve["fpr"]), list(curve["sensitivity"])) == (list(fpr), list(tpr))
    ev = sqlroc.evaluate_table(frame, score="s", label="y")
    assert ev.auc == pytest.approx(metrics.auc(fpr, tpr), abs=1e-13)


def test_equal_weights_do_not_drift():
    rows = sqlroc.expr("select hash(i) % 3 = 0 as y, hash(-i) / 2e19 as s, 0.1e0 as w from range(1000000) as r(i)")
    weighted = sqlroc.evaluate_table(rows, score="s", label="y", weight="w", plan="sort").roc_curve(points=2).rows()
    cases = duckdb.sql("select count_if(hash(i) % 3 <> 0) from range(1000000) as r(i)").fetchall()[0][0]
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
        for row in ev.roc_curve():
            assert counts(only(ev.confusion_matrix(row["threshold"]))) == counts(row)
