"""The SQL itself raises these, so dbt and BI users get them too."""

import pytest

import sqlroc
from support.warehouse import QUICK

TYPES = {"y": "text", "s": "double", "w": "double"}
GOOD = [["1", 0.9, 3.0], ["0", 0.7, 1.0], ["0", 0.3, 1.0]]
TABLE = {"t": "double", "tp": "whole", "fp": "whole", "tn": "whole", "fn": "whole"}
COUNTED = {"score": "t", "tp": "tp", "fp": "fp", "tn": "tn", "fn": "fn"}


@pytest.mark.parametrize(
    ("row", "macro", "inputs", "own", "message"),
    [
        (["2", 0.5, 1.0], "roc_auc", {}, {}, "label y holds values that include 0, 2, 1"),
        (["-1", 0.5, 1.0], "roc_curve", {}, {}, "label y holds values that include (-1, 0|0, -1), 1"),
        (["1", 0.5, -1.0], "roc_auc", {"weight": "w"}, {}, "weight w is negative or infinite"),
        (["1", 0.5, None], "score_counts", {"count": "w"}, {}, "count w is NULL, negative or not finite"),
        (["1", 0.5, None], "cost_curve", {}, {"cost_fn": "w", "cost_fp": 1}, "cost_fn w is NULL, negative"),
        (["1", 1.5, 1.0], "calibration_summary", {}, {}, "score s has values outside 0 to 1.*fit_isotonic"),
    ],
)
@pytest.mark.engines(*QUICK)
def test_bad_rows(warehouse, row, macro, inputs, own, message):
    table = warehouse.table(TYPES, [*GOOD, row])
    with pytest.raises(sqlroc.DataError, match=message):
        getattr(warehouse.evaluate(table, score="s", label="y", **inputs), macro)(**own).rows()
    bare = sqlroc.render(macro, table, score="s", label="y", dialect=warehouse.dialect, **inputs, **own)
    with pytest.raises(sqlroc.DataError, match=message[:20]):
        warehouse.engine.fetch(f"select * from ({bare}) as dashboard")


def test_one_coding_must_fit_all_groups(warehouse):
    table = warehouse.table(TYPES, [["1", 0.9, 1.0], ["0", 0.1, 1.0], ["yes", 0.9, 2.0], ["no", 0.1, 2.0]])
    with pytest.raises(sqlroc.DataError, match="0, no, 1, yes"):
        warehouse.evaluate(table, score="s", label="y", group_by="w").roc_auc().rows()


@pytest.mark.parametrize(
    ("kind", "positive", "negative", "named"),
    [
        ("text", " Yes", "NO ", None),
        ("text", "TRUE", "false", None),
        ("double", 1.0, -1.0, None),
        ("", True, False, None),
        ("", False, True, False),
        ("whole", 2, 1, 2),
        ("double", 2.0, 1.0, "2"),
        ("text", "It's \\ ${x} Öl", "other", " it's \\ ${x} Öl "),
    ],
)
def test_label_codings(warehouse, kind, positive, negative, named):
    table = warehouse.table(
        {"y": kind, "s": "double"}, [[positive, 0.9], [negative, 0.7], [positive, 0.5], [negative, 0.1]]
    )
    assert warehouse.evaluate(table, score="s", label="y", positive=named).auc == 0.75


def test_text_in_a_score_column(warehouse):
    table = warehouse.table({"y": "whole", "s": "text"}, [[1, "10"], [0, "9"]])
    bare = sqlroc.render("roc_auc", table, score="s", label="y", dialect=warehouse.dialect)
    # BigQuery, ClickHouse and Trino refuse the types before any check can run.
    with pytest.raises(
        sqlroc.SqlrocError, match=r"score s holds text|Illegal types String|function IS_NAN|operator: varchar"
    ):
        warehouse.engine.fetch(bare)


def test_a_placeholder_is_checked_when_it_runs(warehouse):
    table = warehouse.table(TYPES, GOOD)
    sql = sqlroc.render(
        "cost_curve", table, score="s", label="y", cost_fn=sqlroc.token("-5"), cost_fp=1, dialect=warehouse.dialect
    )
    with pytest.raises(sqlroc.DataError, match="cost_fn must be a finite number, 0 or more"):
        warehouse.engine.fetch(sql)


@pytest.mark.parametrize(
    ("second", "message"),
    [([0.25, 9, 5, 5, 2], "class totals change at threshold (0.25|2.5E-1)"), ([0.25, 4, 5, 5, 6], "tp or fp falls")],
)
def test_areas_need_one_cohort(warehouse, second, message):
    ev = warehouse.evaluate(warehouse.table(TABLE, [[0.5, 5, 2, 8, 5], second]), **COUNTED)
    assert ev.pr_curve().rows()[-1]["recall"] == second[1] / (second[1] + second[4])
    with pytest.raises(sqlroc.DataError, match=message):
        ev.roc_auc().rows()


def test_a_threshold_that_the_table_lacks(warehouse):
    ev = warehouse.evaluate(warehouse.table(TABLE, [[0.5, 5, 2, 8, 5], [0.25, 9, 5, 5, 1]]), **COUNTED)
    with pytest.raises(sqlroc.DataError, match=r"no row for threshold (0.3|3.0E-1)"):
        ev.confusion_matrix(0.3).rows()


def test_a_row_of_counts_without_a_threshold_is_counted_as_missing(warehouse):
    rows = [[None, 0, 0, 10, 10], [0.5, 5, 2, 8, 5], [None, 9, 5, 5, 1]]
    ev = warehouse.evaluate(warehouse.table(TABLE, rows), **COUNTED)
    assert [row["n_missing"] for result in (ev.roc_auc(), ev.confusion_matrix(0.5)) for row in result] == [1, 1]
