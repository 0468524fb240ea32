"""What the page holds. test_browser.py checks what it does."""

import html
import re
import sqlite3
import sys
from contextlib import closing

import duckdb
import numpy
import pytest
from sklearn.calibration import calibration_curve

import sqlroc
from sqlroc import SqlrocError, evaluate_table
from sqlroc.api.result import Result
from sqlroc.present.charts.vega import browser_script

PREGNANCY = {"score": "hcg_level", "tp": "true_positive", "fp": "false_positive"} | {
    "tn": "true_negative",
    "fn": "false_negative",
}


def counts_at(text, scores, labels, weights=1, lower=False):
    """By definition, for a threshold as a reader would copy it."""
    cut = scores.dtype.type(text or 0)
    flagged = numpy.zeros(len(scores), bool) if text is None else scores <= cut if lower else scores >= cut
    return {"tp": (flagged * labels * weights).sum(), "fp": (flagged * (1 - labels) * weights).sum()}


def assert_stops_are_exact(curve, scores, labels, weights=1):
    for stop in curve["stops"]:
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


def shown_queries(page):
    found = re.findall(r"<summary>SQL: (.*?)</summary>.*?<pre[^>]*>(.*?)</pre>", page, re.DOTALL)
    return {name: html.unescape(sql) for name, sql in found}


def test_a_report_and_a_thinned_chart_on_each_engine(warehouse, scored, written, drawn):
    rows = scored(300)
    table = warehouse.table({"p": "double", "y": "whole", "region": "text"}, rows[["p", "y", "region"]].values.tolist())
    evaluation = warehouse.evaluate(table, score="p", label="y", group_by="region", cost_fn=7, cost_fp=2)
    _, curves = written(evaluation)
    chart = evaluation.cost_curve(points=10).plot()
    thinned = Result(evaluation.runner, "report_page", {"points": 4}).rows()

    assert [curve["name"] for curve in curves] == ["north", "south"]
    for curve, (region, own) in zip(curves, rows.groupby("region"), strict=True):
        scores, labels = own.p.to_numpy(), own.y.to_numpy()
        assert len(curve["stops"]) == len(own) + 1
        assert_stops_are_exact(curve, scores, labels)
        assert sum(bar["cases"] for bar in curve["histogram"]) == len(own)
        observed, _ = calibration_curve(labels, scores, n_bins=10)
        assert [bin["observed"] for bin in curve["calibration"]] == pytest.approx(observed, abs=1e-6)
        kept = {(row["fp"], row["tp"]) for row in thinned if row["region"] == region and row["sqlroc_part"] == 2}
        assert hull_corners(scores, labels) <= kept
        assert len(kept) < 40
        line = [point for point in drawn(chart, "line") if point["curve"].startswith(region)]
        costs = [7 * labels[scores < cut].sum() + 2 * (1 - labels[scores >= cut]).sum() for cut in scores]
        assert len(line) <= 11
        assert min(point["cost"] for point in line) == min(costs)


@pytest.mark.parametrize(("prevalence", "plan"), [(0.5, "sort"), (0.01, "group"), (0.9, "ranges")])
def test_a_large_table_is_thinned_but_keeps_its_hull(scored, written, prevalence, plan):
    rows = scored(120_000, prevalence)
    _, (curve,) = written(evaluate_table(rows, score="p", label="y", plan=plan))

    assert 400 < len(curve["stops"]) < 1000
    assert hull_corners(rows.p.to_numpy(), rows.y.to_numpy()) <= {(stop["fp"], stop["tp"]) for stop in curve["stops"]}
    assert_stops_are_exact(curve | {"stops": curve["stops"][::10]}, rows.p.to_numpy(), rows.y.to_numpy())


@pytest.mark.engines("duckdb", "postgres")
def test_weights_directions_and_four_byte_scores(warehouse, scored, written):
    rows = scored(300).astype({"p": "float32"})
    types = {"p": "single", "rank": "double", "y": "whole", "w": "double"}
    table = warehouse.table(types, rows[list(types)].values.tolist())
    evaluation = warehouse.evaluate(table, score=["p", "rank"], label="y", weight="w", direction={"rank": "lower"})
    _, curves = written(evaluation)

    for curve in curves:
        assert_stops_are_exact(curve, rows[curve["name"]].to_numpy(), rows.y.to_numpy(), rows.w.to_numpy())
    assert [(curve["isLower"], bool(curve["calibration"])) for curve in curves] == [(False, True), (True, False)]


def test_decimal_and_infinite_scores(written):
    query = "select s::decimal(3, 1) as exact, if(s = 0.3, '-inf', s::double) as wild, y from (values {}) t(s, y)"
    rows = query.format("(0.3, 0), (0.4, 1), (0.7, 0), (0.8, 1)").replace("'-inf'", "'-inf'::double")
    for score, last in [("exact", "0.3"), ("wild", "-inf")]:
        _, (curve,) = written(evaluate_table(sqlroc.expr(rows), score=score, label="y"))
        assert [stop["text"] for stop in curve["stops"]] == [None, "0.8", "0.7", "0.4", last]
        assert sum(bar["cases"] for bar in curve["histogram"]) == 4


@pytest.mark.parametrize("threshold", [0.4321, 2, -1, None])
def test_the_slider_opens_at_a_given_threshold(scored, written, threshold):
    rows = scored(3000)
    page, (curve,) = written(evaluate_table(rows, score="p", label="y", threshold=threshold))

    assert curve["stops"][curve["start"]]["text"] == (None if threshold is None else str(threshold))
    assert_stops_are_exact(curve, rows.p.to_numpy(), rows.y.to_numpy())
    assert "Given threshold" in page
    assert "chosen on the rows" not in page


def test_costs_from_a_column_come_with_each_stop(scored, written):
    rows = scored(3000)
    page, (curve,) = written(evaluate_table(rows, score="p", label="y", cost_fn="amount", cost_fp=40))

    def cost(cut):
        return (rows.amount * rows.y)[rows.p < cut].sum() + 40 * (1 - rows.y)[rows.p >= cut].sum()

    start = curve["stops"][curve["start"]]
    assert start["row_cost"] == cost(float(start["text"])) == min(map(cost, rows.p[rows.p < 0.3]))
    assert 'id="cost-fn"' not in page


def test_tables_of_counts(written):
    page, (curve,) = written(evaluate_table("fixtures/pregnancy_test.csv", **PREGNANCY))
    assert [stop["text"] for stop in curve["stops"]] == [None, *map(str, range(50, 0, -5))]
    assert [curve["stops"][curve["start"]][name] for name in ("text", "precision", "recall")] == ["40", 0.56, 0.86]
    assert "Scores by class" not in page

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

    assert [[stop["text"] for stop in curve["stops"]] for curve in curves] == [[None, "3.5", "2.5", "1.5"], [None, "7"]]
    assert [curve["start"] for curve in curves] == [2, 1]
    assert "untested" in page


def test_a_column_of_thresholds_is_judged_in_the_answer(written):
    page, (curve,) = written(evaluate_table(score=[1, 2, 3, 4], label=[1, 0, 1, 0], threshold=[0, 5, 0, 5]))

    assert "catches 100% of positives (recall) and clears 100%" in page
    assert [stop["tp"] for stop in curve["stops"]] == [0, 0, 1, 1, 2]


@pytest.mark.engines("duckdb", "sqlite", "postgres")
def test_one_class_and_no_rows(warehouse, written):
    table = warehouse.table({"p": "double", "y": "whole", "region": "text"}, [[0.2, 0, "north"], [0.7, 1, None]])
    page, (curve,) = written(warehouse.evaluate(table, score="p", label="y", where="y = 0"))
    assert "cannot be judged" in page
    assert curve["auc"] is None
    for group_by in (None, "region"):
        page, _ = written(warehouse.evaluate(table, score="p", label="y", where="y = 2", group_by=group_by))
        assert "There are no cases" in page


def test_the_source_is_sorted_by_one_query(scored, written, monkeypatch):
    evaluation = evaluate_table(scored(200), score="p", label="y", cost_fn=3, cost_fp=1)
    fetch, queries = evaluation.runner.engine.fetch, []
    monkeypatch.setattr(evaluation.runner.engine, "fetch", lambda sql: queries.append(sql) or fetch(sql))
    written(evaluation)

    assert len([sql for sql in queries if "sqlroc_source" in sql]) == 1


def test_the_shown_sql_runs_and_names_no_path(scored, written, tmp_path):
    rows, folder = scored(200), tmp_path / "secret_folder"
    folder.mkdir()
    rows.to_csv(folder / "rows.csv", index=False)
    hidden = f"region in (select region from '{folder}/rows.csv')"
    for source, where in [(folder / "rows.csv", None), (sqlroc.expr(f"select * from '{folder}/rows.csv'"), hidden)]:
        evaluation = evaluate_table(source, score=["p", "w"], label="y", where=where)
        page, _ = written(evaluation)

        assert not re.search("secret_folder|rows.csv|private-|patient", page)
        with duckdb.connect() as elsewhere:
            elsewhere.register("scored", rows)
            results = {name: elsewhere.sql(sql).df() for name, sql in shown_queries(page).items()}
        assert list(results) == [
            "summary",
            "compare_models",
            "best_threshold",
            "threshold_metrics",
            "score distribution",
        ]
        assert results["summary"].auc.tolist() == pytest.approx([row["auc"] for row in evaluation.roc_auc()])


def test_a_table_keeps_its_name_but_not_its_database(scored, written, tmp_path):
    with closing(sqlite3.connect(tmp_path / "secret.sqlite")) as connection:
        scored(50).to_sql("visits", connection)
        page, _ = written(evaluate_table("visits", score="p", label="y", connection=tmp_path / "secret.sqlite"))

        assert "secret" not in page
        assert connection.execute(
            f"select n_positive + n_negative from ({shown_queries(page)['summary']})"
        ).fetchall() == [(50,)]


def test_sixty_curves_fit_and_more_are_refused_before_the_sort(scored, tmp_path):
    rows = scored(61_000).assign(shop=lambda rows: rows.index % 61)
    path = evaluate_table(rows, score="p", label="y", group_by="shop", where="shop < 60").report(tmp_path / "a.html")
    assert path.stat().st_size < 2_000_000

    # These labels would be refused too, if the counting began.
    with pytest.raises(SqlrocError, match="at most 60 curves, and there are 61"):
        evaluate_table(rows, score="p", label="patient", group_by="shop").report(path)


def test_a_hull_too_large_for_a_page_is_refused(tmp_path):
    convex = sqlroc.expr("select i as score, i as positives, 40000 - i as negatives from range(40000) t(i)")
    with pytest.raises(SqlrocError, match="over 2 MB"):
        evaluate_table(convex, score="score", positives="positives", negatives="negatives").report(tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_the_input_is_not_overwritten(scored, tmp_path):
    scored(20).to_csv(source := tmp_path / "rows.csv")
    with pytest.raises(SqlrocError, match="is the input"):
        evaluate_table(source, score="p", label="y").report(source)


def test_without_the_plot_extra(scored, tmp_path, monkeypatch):
    browser_script.cache_clear()
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    evaluation = evaluate_table(scored(20), score="p", label="y")
    for draw in (lambda: evaluation.report(tmp_path / "a.html"), evaluation.roc_curve().plot):
        with pytest.raises(SqlrocError, match="`plot` extra"):
            draw()
