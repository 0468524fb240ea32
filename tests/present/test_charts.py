"""Charts: what they draw, and the files that they make."""

import datetime
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest
from sklearn import metrics

from sqlroc import SqlrocError, evaluate_table
from sqlroc.catalog.declarations import public_macros
from sqlroc.present.charts.kinds import CHARTS, KINDS

ARGUMENTS = {
    "confusion_matrix": {"threshold": 0.5},
    "classification_report": {"threshold": 0.5},
    "partial_auc": {"min_specificity": 0.8},
    "compare_groups": {"between": "region"},
    "cross_validated_threshold": {"fold": "region"},
}
WORDS = {
    "roc": "AUC 0.",
    "pr": "AP 0.",
    "rates": "specificity",
    "cost": "Total cost",
    "distribution": "positives",
    "matrix": "false alarms",
    "auc": " to 0.",
    "partial_auc": "min_specificity 0.8",
    "differences": "p minus rank",
    "reliability": "Observed share",
    "isotonic": "Calibrated probability",
    "gain": "Positives caught",
    "lift": "Lift",
    "decision": "Net benefit",
    "classes": "macro avg",
    "folds": "pooled",
}


def texts(chart):
    """Parsing also proves that the SVG is well formed."""
    return "\n".join(ElementTree.fromstring(chart._repr_svg_()).itertext())


def result_of(rows, macro, **inputs):
    score = ["p", "rank"] if macro in ("compare_models", "leaderboard", "roc_crossings") else "p"
    score = {0: "rank", 1: "p"} if macro == "multiclass_auc" else score
    evaluation = evaluate_table(rows, score=score, label="y", cost_fn=5, cost_fp=1, **inputs)
    return getattr(evaluation, macro)(**ARGUMENTS.get(macro, {}))


def test_only_the_platt_fit_and_calibrated_rows_lack_a_chart():
    assert set(public_macros()) - set(KINDS) == {"fit_platt", "calibrate"}


@pytest.mark.parametrize("kind", CHARTS)
def test_each_kind_draws(scored, kind):
    macro = next(macro for macro, kinds in KINDS.items() if kind in kinds)
    chart = result_of(scored(80), macro).plot(kind)

    assert WORDS[kind] in texts(chart)


@pytest.mark.parametrize("macro", KINDS)
def test_each_result_plots_with_groups_one_class_and_no_rows(scored, macro):
    rows = scored(80).assign(kept=lambda rows: rows.y | (rows.index % 2))
    for inputs in ({"group_by": "kept"}, {"where": "y = 2"}):
        chart = result_of(rows, macro, **inputs).plot()
        shown = texts(chart)

        assert chart.spec["title"]["text"] in shown
        assert not re.search("NaN|null|None", shown)


def test_a_chart_of_many_rows_is_light_and_keeps_its_shape_and_best_point(scored, drawn):
    rows = scored(200_000, prevalence=0.01)
    fpr, recall, _ = metrics.roc_curve(rows.y, rows.p, drop_intermediate=False)
    evaluation = evaluate_table(rows, score="p", label="y")
    chart = evaluation.roc_curve().plot()
    line = [point for point in drawn(chart, "line") if "curve" in point]

    assert len(line) <= 401
    assert line[0]["curve"] == f"p (AUC {metrics.roc_auc_score(rows.y, rows.p):.3f})"
    assert max(point["recall"] - point["fpr"] for point in line) == pytest.approx(max(recall - fpr))
    along = [point["fpr"] + point["recall"] for point in line]
    assert abs(numpy.interp(fpr + recall, along, [point["recall"] for point in line]) - recall).max() < 0.005
    costs = 90 * (1 - recall) * rows.y.sum() + fpr * (1 - rows.y).sum()
    cheapest = min(point["cost"] for point in drawn(evaluation.cost_curve(90, 1).plot(), "line"))
    assert cheapest == pytest.approx(costs.min())


@pytest.mark.parametrize(("score", "direction"), [("p", "higher"), ("rank", "lower")])
def test_thresholds_printed_along_a_curve_give_their_points(scored, drawn, score, direction):
    rows = scored(2000)
    chart = evaluate_table(rows, score=score, label="y", direction=direction).roc_curve().plot()
    labels = [point for point in drawn(chart, "text") if "label" in point]

    assert len({point["label"] for point in labels}) >= 4
    for point in labels:
        cut = float(point["label"].split()[-1])
        flagged = rows[score] <= cut if direction == "lower" else rows[score] >= cut
        assert (point["tp"], point["fp"]) == (rows.y[flagged].sum(), (1 - rows.y)[flagged].sum())


def test_constraints_prevalence_and_listed_thresholds_reach_the_chart(scored, drawn):
    rows = scored(500)
    evaluation = evaluate_table(rows, score="p", label="y")
    floor = numpy.sort(rows.p[rows.y == 1])[::-1][int(numpy.ceil(0.95 * rows.y.sum())) - 1]
    (marked,) = drawn(evaluation.best_threshold(min_recall=0.95).plot("rates"), "rule")
    assert marked["fp"] == (1 - rows.y)[rows.p >= floor].sum()

    line = drawn(evaluation.threshold_metrics(thresholds=[0, 0.5], prevalence=0.02).plot(), "line")
    assert [point["threshold"] for point in line] == ["≥ 0.5", "≥ 0"]
    assert line[-1]["precision"] == pytest.approx(0.02)
    assert "No threshold meets" in texts(evaluation.best_threshold(min_recall=1, max_flagged=1).plot())


def test_groups_that_cross_are_marked_there(drawn):
    # One curve runs through (0, 0.5) and the other through (0.5, 1), so they meet at (1/3, 2/3).
    evaluation = evaluate_table(
        score=[2, 1, 2, 1], positives=[1, 1, 2, 0], negatives=[0, 2, 1, 1], group_by=["early", "early", None, None]
    )
    (crossing,) = drawn(evaluation.roc_curve().plot(), "point")

    assert (crossing["fpr"], crossing["recall"]) == pytest.approx((1 / 3, 2 / 3), abs=1e-4)
    assert crossing["crossing"] == "early leads at stricter thresholds, NULL at looser ones"


def test_the_distribution_matches_numpy_and_an_outlier_does_not_squash_it(scored, drawn):
    rows = scored(5000)
    rows.loc[0, "rank"] = 1e12
    bars = drawn(evaluate_table(rows, score="rank", label="y", direction="lower").score_counts().plot(), "rect")

    assert max(bar["to"] for bar in bars) < 150
    for name, label in [("negatives", 0), ("positives", 1)]:
        own = [bar for bar in bars if bar["class"] == name]
        edges = [-numpy.inf, *(bar["at"] for bar in own[1:]), numpy.inf]
        assert [bar["cases"] for bar in own] == numpy.histogram(rows["rank"][rows.y == label], edges)[0].tolist()


def test_auc_by_date_is_a_series(scored, drawn):
    rows = scored(600).assign(day=[datetime.date(2026, 3, day) for day in (1, 2, 9)] * 200)
    band = drawn(evaluate_table(rows, score="p", label="y", group_by="day").roc_auc().plot(), "area")

    assert [(point["at"] - band[0]["at"]) / 86_400_000 for point in band] == [0, 1, 8]
    for point, (_, own) in zip(band, rows.groupby("day"), strict=True):
        assert point["low"] < point["auc"] == pytest.approx(metrics.roc_auc_score(own.y, own.p))


def test_a_matrix_of_classes_has_its_empty_cells(drawn):
    chart = evaluate_table(label=["a", "a", "b"], predicted=["a", "b", "b"]).confusion_matrix().plot()
    assert [cell["cases"] for cell in drawn(chart, "rect")] == [1, 1, 0, 1]


@pytest.mark.parametrize("macro", ["roc_curve", "cost_curve", "score_counts", "summary"])
def test_names_that_look_like_code_stay_text(awkward, macro):
    rows, inputs, names = awkward
    shown = texts(getattr(evaluate_table(rows, cost_fn=2, cost_fp=1, **inputs), macro)().plot())

    assert all(name[:25] in shown for name in names)


def test_saving(scored, tmp_path):
    chart = evaluate_table(scored(50), score="p", label="y").lift_table().plot()
    widths = [struct.unpack(">I", chart.save(tmp_path / "a.png", ppi).read_bytes()[16:20])[0] for ppi in (72, 216)]

    assert widths[1] == pytest.approx(3 * widths[0], abs=3)
    assert chart.save(tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    assert "Cumulative gain" in chart.save(tmp_path / "a.svg").read_text("utf-8")
    assert chart.altair.properties(title="Mine").to_dict()["title"] == "Mine"
    with pytest.raises(SqlrocError, match=r"must end in one of \.png"):
        chart.save(tmp_path / "a.gif")
    with pytest.raises(SqlrocError, match="ppi must be"):
        chart.save(tmp_path / "a.png", ppi=1e6)


def test_refusals(scored):
    rows = scored(100)
    evaluation = evaluate_table(rows, score="p", label="y")
    for draw, message in [
        (lambda: evaluation.threshold_metrics().plot("rate"), "Did you mean 'rates'"),
        (lambda: evaluation.threshold_metrics().plot("cost"), "needs cost_fn and cost_fp"),
        (evaluation.fit_platt().plot, "has no chart"),
        (evaluate_table(rows, score=["p", "w"], label="y", group_by="patient").roc_curve().plot, "60 curves.* 200"),
    ]:
        with pytest.raises(SqlrocError, match=message):
            draw()


def test_the_manual_lists_each_results_kinds():
    lines = re.findall(r"^\| (`.*`) \| (`.*`) \|$", Path("docs/charts-and-report.md").read_text("utf-8"), re.MULTILINE)
    listed = {macro: re.findall(r"\w+", kinds) for macros, kinds in lines for macro in re.findall(r"\w+", macros)}
    assert listed == KINDS
