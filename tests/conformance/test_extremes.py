"""Extreme magnitudes, awkward names, and models with different rows. The answers are worked out by hand."""

import pytest

import sqlroc
from support.compare import assert_rows, counts, only
from support.warehouse import QUICK

pytestmark = pytest.mark.engines(*QUICK)
TYPES = {"y": "whole", "s": "double"}
ROWS = [[1, 0.9], [0, 0.7], [1, 0.5], [0, 0.1]]


@pytest.mark.parametrize("kind", ["double", "single"])
@pytest.mark.parametrize(("threshold", "expected"), [(1e-50, (2, 2, 0, 0)), (1e300, (0, 0, 2, 2))])
def test_a_threshold_past_the_range_of_a_narrow_score(warehouse, kind, threshold, expected):
    table = warehouse.table(TYPES | {"s": kind}, ROWS)
    assert counts(only(warehouse.evaluate(table, score="s", label="y").confusion_matrix(threshold))) == expected
    sql = sqlroc.render("confusion_matrix", table, dialect=warehouse.dialect, score="s", label="y", threshold=threshold)
    assert list(map(counts, warehouse.fetch(sql))) == [expected]


def test_the_lowest_integer_as_a_score_that_points_down(warehouse):
    table = warehouse.table({"y": "whole", "s": "whole"}, [[1, -(2**63) + 1], [0, 1], [1, 6], [0, 10]])
    warehouse.execute(f"create view lowest as select y, s - 1 as s from {table}")
    ev = warehouse.evaluate("lowest", score="s", label="y", direction="lower")
    assert ev.auc == 0.75
    assert ev.best_threshold(min_specificity=1)["threshold"] == -(2**63)


@pytest.mark.parametrize("size", [1e-100, 1e90, 1e100])
def test_the_scale_of_weights_changes_no_rate_or_interval(warehouse, size):
    table = warehouse.table(TYPES | {"w": "double"}, [[*row, size] for row in [*ROWS, [1, 0.8], [0, 0.2]]])
    ev = warehouse.evaluate(table, score="s", label="y", weight="w")
    assert_rows(ev.summary().rows(), [{"auc": 8 / 9, "auc_se": 2**0.5 / 9}])
    assert_rows(ev.confusion_matrix(0.5).rows(), [{"mcc": 0.5**0.5, "kappa": 2 / 3}])


def test_a_model_is_judged_on_its_own_rows_and_a_pair_on_those_it_shares(warehouse):
    rows = [[1, 0.9, 0.5], [1, 0.8, None], [1, 0.3, None], [0, 0.4, 0.1], [0, 0.2, None], [0, 0.1, None]]
    ev = warehouse.evaluate(
        warehouse.table({"y": "whole", "a": "double", "c": "double"}, rows), score=["a", "c"], label="y"
    )
    assert_rows(ev.roc_auc().rows(), [{"auc": 8 / 9, "n_missing": 0}, {"auc": 1.0, "n_missing": 4}])
    assert_rows(ev.compare_models().rows(), [{"auc_a": 1.0, "auc_b": 1.0, "n_missing": 4}])
    assert_rows(ev.leaderboard().rows(), [{"auc": 1.0, "n_missing": 4}] * 2)


@pytest.mark.parametrize(
    ("label", "score"), [("sqlroc_label", "sqlroc_score"), ("score", "label"), ("fault", "spelling"), ("tp", "weight")]
)
def test_columns_named_like_inner_ones(warehouse, label, score):
    table = warehouse.table({label: "whole", score: "double", "w": "double"}, [[*row, 2.0] for row in ROWS])
    assert warehouse.evaluate(table, score=score, label=label, weight="w").auc == 0.75


def test_two_codings_of_the_same_classes(warehouse):
    table = warehouse.table({"y": "text", "guess": "whole"}, [["yes", 1], ["no", 0], ["yes", 1], ["no", 0]])
    report = warehouse.evaluate(table, label="y").classification_report(predicted="guess").rows()
    assert [row["f1"] for row in report] == [1] * 5


@pytest.mark.parametrize(
    ("own", "message"),
    [({"max_flagged": 0.01}, "max_flagged_rate"), ({"max_flagged": 3, "prevalence": 2 / 202}, "weight")],
)
def test_arguments_whose_units_disagree(own, message):
    with pytest.raises(sqlroc.ArgumentError, match=message):
        sqlroc.render("best_threshold", "scored", score="s", label="y", **own)


@pytest.mark.parametrize("name", ["label", "weight"])
def test_an_argument_that_a_macro_cannot_use(name):
    with pytest.raises(sqlroc.ArgumentError, match=f"{name} cannot be used with calibrate"):
        sqlroc.render("calibrate", "scored", score="s", fit="fit", **{name: "y"})
