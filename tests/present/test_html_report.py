"""What the page holds. test_browser.py checks what it does."""

import datetime
import html
import re
import sqlite3
import sys
from contextlib import closing

import duckdb
import numpy
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

import sqlroc
from sqlroc import SqlrocError, evaluate_table
from sqlroc.present.charts.vega import browser_script

PREGNANCY = {"score": "hcg_level", "tp": "true_positive", "fp": "false_positive"} | {
    "tn": "true_negative",
    "fn": "false_negative",
}


def counts_at(text, scores, labels, weights=1, lower=False):
    """By definition, for a threshold as a reader would copy it."""
    text = None if text == "none" else text
    cut = scores.dtype.type(text or 0)
    flagged = numpy.zeros(len(scores), bool) if text is None else scores <= cut if lower else scores >= cut
    return {"tp": (flagged * labels * weights).sum(), "fp": (flagged * (1 - labels) * weights).sum()}


def assert_stops_are_exact(curve, scores, labels, weights=1, part=0):
    for stop in curve["parts"][part]["stops"]:
        expected = counts_at(stop["text"], scores, labels, weights, curve["isLower"])
        assert {"tp": stop["tp"], "fp": stop["fp"]} == pytest.approx(expected, rel=1e-10), stop["text"]


def hull_corners(scores, labels):
    """Andrew's monotone chain over every threshold, in whole numbers."""
    order = numpy.argsort(-scores)
    ends = numpy.append(scores[order][1:] != scores[order][:-1], True)
    corners = [(0, 0)]
    for x, y in zip((1 - labels[order]).cumsum()[ends].tolist(), labels[order].cumsum()[ends].tolist(), strict=True):
        while len(corners) > 1:
            (ax, ay), (bx, by) = corners[-2:]
            if (by - ay) * (x - bx) > (bx - ax) * (y - by):
                break
            corners.pop()
        corners.append((x, y))
    return set(corners)


def shown_queries(page, **blanks):
    """Each query's last form, with its blanks filled as the page's script would."""
    found = re.findall(r"<summary>SQL: (.*?)</summary>.*?<pre[^>]*>(.*?)</pre>", page, re.DOTALL)
    return {
        name: re.sub(r"@sqlroc_(\w+)@", lambda blank: str(blanks.get(blank[1], 1)), html.unescape(sql))
        for name, sql in found
    }


def marks(spec, mark):
    return next(layer["data"]["values"] for layer in reversed(spec["layer"]) if layer["mark"]["type"] == mark)


def test_a_report_on_each_engine(warehouse, scored, written):
    rows = scored(300)
    table = warehouse.table({"p": "double", "y": "whole"}, rows[["p", "y"]].values.tolist())
    page, (curve,) = written(warehouse.evaluate(table, score="p", label="y", cost_fn=7, cost_fp=2))
    scores, labels = rows.p.to_numpy(), rows.y.to_numpy()

    assert len(curve["stops"]) == len(rows) + 1
    assert_stops_are_exact(curve, scores, labels)
    assert sum(bar["cases"] for bar in curve["parts"][0]["histogram"]) == len(rows)
    observed, _ = calibration_curve(labels, scores, n_bins=10)
    assert [bin["observed"] for bin in marks(curve["drawings"]["calibration"], "circle")] == pytest.approx(observed)
    costs = [7 * stop["fn"] + 2 * stop["fp"] for stop in curve["stops"]]
    assert costs[curve["opening"]] == min(costs)
    assert "On held-out cases" in page


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "clickhouse")
def test_groups_and_periods(warehouse, scored, written):
    rows = scored(200).assign(day=lambda rows: [datetime.date(2026, 1 + n % 4, 1 + n % 27) for n in rows.index])
    types = {"p": "double", "y": "whole", "region": "text", "day": "date"}
    table = warehouse.table(types, rows[list(types)].values.tolist())
    inputs = {"group_by": "region", "time": "day", "every": "month", "threshold": 0.4}
    page, (curve,) = written(warehouse.evaluate(table, score="p", label="y", **inputs))

    assert [part["name"] for part in curve["parts"]] == ["all rows", "north", "south"]
    for part, (_, own) in enumerate(rows.groupby("region"), 1):
        assert_stops_are_exact(curve, own.p.to_numpy(), own.y.to_numpy(), part=part)
    observed = [point["value"] for point in marks(curve["drawings"]["trend-auc"], "line") if point["low"]]
    assert observed == pytest.approx([roc_auc_score(own.y, own.p) for _, own in rows.groupby(rows.index % 4)], abs=1e-5)
    assert [point["value"] is None for point in marks(curve["drawings"]["drift"], "line")] == [
        True,
        False,
        False,
        False,
    ]
    assert "From 2026-04-01 on, nothing differs" in page


@pytest.mark.parametrize(("prevalence", "plan"), [(0.5, "sort"), (0.01, "group"), (0.9, "ranges")])
def test_a_large_table_is_thinned_but_keeps_its_hull(scored, written, prevalence, plan):
    rows = scored(40_000, prevalence)
    _, (curve,) = written(evaluate_table(rows, score="p", label="y", plan=plan, threshold=0.5))
    corners = hull_corners(rows.p.to_numpy(), rows.y.to_numpy())
    points = [(stop["fp"], stop["tp"]) for stop in curve["stops"]]

    assert 500 < len(points) < 1200
    assert corners <= set(points)
    assert_stops_are_exact(curve | {"parts": [{"stops": curve["stops"][::20]}]}, rows.p.to_numpy(), rows.y.to_numpy())
    for price in (0.001, 0.3, 1, 2, 19, 977, 1e6):
        cheapest = min(corners, key=lambda corner: (corner[0] - price * corner[1], corner[0]))
        passed = [corner for corner in curve["corners"][1:] if corner["price"] < price]
        assert points[(curve["corners"][:1] + passed)[-1]["place"]] == cheapest


@pytest.mark.engines("duckdb", "postgres")
def test_weights_directions_and_four_byte_scores(warehouse, scored, written):
    rows = scored(300).astype({"p": "float32"})
    types = {"p": "single", "rank": "double", "y": "whole", "w": "double"}
    table = warehouse.table(types, rows[list(types)].values.tolist())
    evaluation = warehouse.evaluate(table, score=["p", "rank"], label="y", weight="w", direction={"rank": "lower"})
    _, curves = written(evaluation)

    for curve in curves:
        assert_stops_are_exact(curve, rows[curve["name"]].to_numpy(), rows.y.to_numpy(), rows.w.to_numpy())
    assert [(curve["isLower"], "calibration" in curve["drawings"]) for curve in curves] == [
        (False, True),
        (True, False),
    ]


def test_decimal_and_infinite_scores(written):
    query = "select s::decimal(3, 1) as exact, if(s = 0.3, '-inf', s::double) as wild, y from (values {}) t(s, y)"
    rows = query.format("(0.3, 0), (0.4, 1), (0.7, 0), (0.8, 1)").replace("'-inf'", "'-inf'::double")
    for score, last in [("exact", "0.3"), ("wild", "-inf")]:
        _, (curve,) = written(evaluate_table(sqlroc.expr(rows), score=score, label="y"))
        assert [stop["text"] for stop in curve["stops"]] == ["none", "0.8", "0.7", "0.4", last]
        assert sum(bar["cases"] for bar in curve["parts"][0]["histogram"]) == 4


@pytest.mark.parametrize("threshold", [0.4321, 2, -1, None])
def test_the_slider_opens_at_a_given_threshold(scored, written, threshold):
    rows = scored(300)
    page, (curve,) = written(evaluate_table(rows, score="p", label="y", threshold=threshold))

    assert curve["stops"][curve["opening"]]["text"] == ("none" if threshold is None else str(threshold))
    assert_stops_are_exact(curve, rows.p.to_numpy(), rows.y.to_numpy())
    assert "held-out" not in page.lower()


def test_costs_from_a_column_come_with_each_stop(scored, written):
    rows = scored(3000)
    page, (curve,) = written(evaluate_table(rows, score="p", label="y", cost_fn="amount", cost_fp=40))

    def cost(cut):
        return (rows.amount * rows.y)[rows.p < cut].sum() + 40 * (1 - rows.y)[rows.p >= cut].sum()

    start = curve["stops"][curve["opening"]]
    assert start["total_cost"] == cost(float(start["text"])) == min(map(cost, rows.p[rows.p < 0.3]))
    assert 'id="cost_fn"' not in page


def test_tables_of_counts(written):
    page, (curve,) = written(evaluate_table("fixtures/pregnancy_test.csv", **PREGNANCY))
    assert [stop["text"] for stop in curve["stops"]] == ["none", *map(str, range(50, 0, -5)), "all"]
    assert [curve["stops"][curve["opening"]][name] for name in ("text", "precision", "recall")] == ["40", 0.56, 0.86]
    assert curve["parts"][0]["histogram"] == []

    ratings = evaluate_table("fixtures/hanley_mcneil.csv", score="rating", positives="abnormal", negatives="normal")
    page, (curve,) = written(ratings)
    assert [stop["tp"] for stop in curve["stops"]] == [0, 33, 44, 46, 48, 51]
    assert "AUC 0.893" in page


@pytest.mark.engines("duckdb", "sqlite", "postgres")
def test_stacked_tables_of_counts_at_a_threshold_each(warehouse, written):
    types = {"model": "text", "cut": "double", "tp": "whole", "fp": "whole", "tn": "whole", "fn": "whole"}
    rows = [["a", 1.5, 8, 4, 6, 2], ["a", 2.5, 5, 1, 9, 5], ["a", 3.5, 5, 1, 9, 5], ["b", 7, 6, 2, 8, 4]]
    counts = {name: name for name in ("tp", "fp", "tn", "fn", "model")}
    evaluation = warehouse.evaluate(warehouse.table(types, rows), score="cut", threshold={"a": 2.5, "b": 7}, **counts)
    page, curves = written(evaluation)

    assert [[stop["text"] for stop in curve["stops"]] for curve in curves] == [
        ["none", "3.5", "2.5", "1.5", "all"],
        ["none", "7", "all"],
    ]
    assert [curve["opening"] for curve in curves] == [2, 1]
    assert "untested" in page


def test_a_column_of_thresholds_is_judged_in_the_answer(written):
    _, (curve,) = written(evaluate_table(score=[1, 2, 3, 4], label=[1, 0, 1, 0], threshold=[0, 5, 0, 5]))

    assert curve["stops"][curve["opening"]]["effect"].startswith("It catches 100% of positives and misses 0, with 0 ")
    assert [stop["tp"] for stop in curve["stops"] if stop["at"] is not None] == [0, 0, 1, 1, 2]


@pytest.mark.engines("duckdb", "sqlite", "postgres")
def test_one_class_and_no_rows(warehouse, written):
    table = warehouse.table({"p": "double", "y": "whole", "region": "text"}, [[0.2, 0, "north"], [0.7, 1, None]])
    page, (curve,) = written(warehouse.evaluate(table, score="p", label="y", where="y = 0"))
    assert "cannot be judged" in page
    assert curve["parts"][0]["auc"] is None
    for group_by in (None, "region"):
        page, _ = written(warehouse.evaluate(table, score="p", label="y", where="y = 2", group_by=group_by))
        assert "There are no cases" in page


def test_the_shown_sql_runs_and_names_no_path(scored, written, tmp_path):
    rows, folder = scored(200), tmp_path / "secret_folder"
    folder.mkdir()
    rows.to_csv(folder / "rows.csv", index=False)
    hidden = f"region in (select region from '{folder}/rows.csv')"
    for source, where in [(folder / "rows.csv", None), (sqlroc.expr(f"select * from '{folder}/rows.csv'"), hidden)]:
        evaluation = evaluate_table(source, score=["p", "w"], label="y", where=where, group_by="region")
        page, _ = written(evaluation)

        assert not re.search("secret_folder|rows.csv|private-|patient", page)
    with duckdb.connect() as elsewhere:
        elsewhere.register("scored", rows)
        queries = shown_queries(page, threshold_0=0.5, cost_fn=3)
        results = {name: elsewhere.sql(sql).df() for name, sql in queries.items()}
    assert {"best_threshold", "compare_metrics", "cross_validated_threshold", "weak_slices"} < set(results)
    assert results["summary"].auc[0] == pytest.approx(roc_auc_score(*rows[rows.region == "north"][["y", "p"]].T.values))
    flagged = rows.p >= 0.5
    cost = 3 * (rows.y * ~flagged).sum() + ((1 - rows.y) * flagged).sum()
    assert results["confusion_matrix"].query("model == 'p'").total_cost.sum() == cost


def test_a_table_keeps_its_name_but_not_its_database(scored, written, tmp_path):
    with closing(sqlite3.connect(tmp_path / "secret.sqlite")) as connection:
        scored(50).to_sql("visits", connection)
        page, _ = written(evaluate_table("visits", score="p", label="y", connection=tmp_path / "secret.sqlite"))

        assert "secret" not in page
        assert connection.execute(
            f"select n_positive + n_negative from ({shown_queries(page)['summary']})"
        ).fetchall() == [(50,)]


def test_sixty_curves_fit_and_more_are_refused_before_the_sort(scored, tmp_path):
    rows = scored(6100).assign(shop=lambda rows: rows.index % 61)
    path = evaluate_table(rows, score="p", label="y", group_by="shop", where="shop < 60").report(tmp_path / "a.html")
    assert path.stat().st_size < 2_000_000

    # These labels would be refused too, if the counting began.
    with pytest.raises(SqlrocError, match="at most 60 curves, and there are 61"):
        evaluate_table(rows, score="p", label="patient", group_by="shop").report(path)


def test_a_hull_too_large_for_a_page_is_refused(tmp_path):
    convex = sqlroc.expr("select i as score, i as positives, 21000 - i as negatives from range(21000) t(i)")
    with pytest.raises(SqlrocError, match="over 2 MB"):
        evaluate_table(convex, score="score", positives="positives", negatives="negatives").report(tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_the_input_is_not_overwritten(scored, tmp_path):
    scored(20).to_csv(source := tmp_path / "rows.csv")
    with pytest.raises(SqlrocError, match="is the input"):
        evaluate_table(source, score="p", label="y").report(source)


def test_only_a_web_page_is_written(scored, tmp_path):
    with pytest.raises(SqlrocError, match=r"must end in \.html"):
        evaluate_table(scored(20), score="p", label="y").report(tmp_path / "s.docx")
    assert not list(tmp_path.iterdir())


def test_without_the_plot_extra(scored, tmp_path, monkeypatch):
    browser_script.cache_clear()
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    evaluation = evaluate_table(scored(20), score="p", label="y")
    for draw in (lambda: evaluation.report(tmp_path / "a.html"), evaluation.roc_curve().plot):
        with pytest.raises(SqlrocError, match="`plot` extra"):
            draw()
