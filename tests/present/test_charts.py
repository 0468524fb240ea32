"""Charts: what they draw, and the files that they make."""

import datetime
import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pandas
import pytest
from scipy import stats
from sklearn import metrics

from sqlroc import SqlrocError, evaluate_table, expr
from sqlroc.catalog.declarations import public_macros
from sqlroc.present.charts.kinds import CHARTS, KINDS

ARGUMENTS = {
    "confusion_matrix": {"threshold": 0.5},
    "classification_report": {"threshold": 0.5},
    "partial_auc": {"min_specificity": 0.8},
    "compare_groups": {"between": "region"},
    "cross_validated_threshold": {"fold": "region"},
    "score_drift": {"reference": "amount < 200", "threshold": 0.5},
    "estimated_metrics": {"threshold": 0.5},
    "weak_slices": {"min_cases": 5},
    "at_capacity": {"k": [5, 20]},
    "decision_bands": {"min_recall": 0.95, "min_specificity": 0.95},
    "metric_table": {"metrics": ["auc", "recall", "lr_positive"], "threshold": 0.5},
    "compare_metrics": {"metrics": ["auc", "recall"], "threshold": 0.5},
}
PAIRED = ("compare_models", "compare_metrics", "leaderboard", "roc_crossings")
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
    "bands": "review",
    "metrics": "LR+",
    "drift": "Share flagged, reference",
    "estimate": "AUC, observed",
    "capacity": "top k",
}


def texts(chart):
    """Parsing also proves that the SVG is well formed."""
    return "\n".join(ElementTree.fromstring(chart._repr_svg_()).itertext())


def result_of(rows, macro, **inputs):
    score = ["p", "rank"] if macro in PAIRED else "p"
    score = {0: "rank", 1: "p"} if macro.startswith("multiclass") else score
    inputs = {"slice_by": "region"} | inputs if macro == "weak_slices" else inputs
    evaluation = evaluate_table(rows, score=score, label="y", cost_fn=5, cost_fp=1, **inputs)
    return getattr(evaluation, macro)(**ARGUMENTS.get(macro, {}))


def test_only_the_platt_fit_and_calibrated_rows_lack_a_chart():
    assert set(public_macros()) - set(KINDS) == {"fit_platt", "calibrate"}


@pytest.mark.parametrize("kind", sorted(set(CHARTS) - {"trend", "slices"}))
def test_each_kind_draws_and_has_tooltips(scored, kind):
    macro = next(macro for macro, kinds in KINDS.items() if kind in kinds)
    chart = result_of(scored(80), macro).plot(kind)

    assert WORDS[kind] in texts(chart)
    assert all('"tooltip"' in json.dumps(panel) for panel in chart.spec.get("concat", [chart.spec]))


@pytest.mark.parametrize("macro", KINDS)
def test_each_result_plots_with_groups_one_class_and_no_rows(scored, macro):
    rows = scored(80).assign(kept=lambda rows: rows.y | (rows.index % 2))
    for inputs in ({"group_by": "kept"}, {"where": "y = 2"}):
        if macro == "score_drift" and "where" in inputs:
            continue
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


@pytest.mark.parametrize(("score", "direction"), [("rank", "lower"), ("p", "higher")])
def test_each_bar_holds_the_scores_that_it_names_and_an_outlier_does_not_squash_them(scored, drawn, score, direction):
    rows = scored(5000)
    rows.loc[0, score] = 1e12
    bars = drawn(evaluate_table(rows, score=score, label="y", direction=direction).score_counts().plot(), "rect")

    assert len({bar["at"] for bar in bars}) > 15
    assert sum(bar["cases"] for bar in bars) == len(rows)
    for bar in bars:
        own = rows[rows.y == (bar["class"] == "positives")]
        bounds = bar["scores"].replace("≥", ">=").replace("≤", "<=").split(", ")
        assert bar["cases"] == len(own.query(" and ".join(f"`{score}` {bound}" for bound in bounds)))
        assert bar["share"] == pytest.approx(bar["cases"] / len(own), rel=1e-3)


def test_auc_by_date_is_a_series(scored, drawn):
    rows = scored(600).assign(day=[datetime.date(2026, 3, day) for day in (1, 2, 9)] * 200)
    band = drawn(evaluate_table(rows, score="p", label="y", group_by="day").roc_auc().plot(), "area")

    assert [(point["at"] - band[0]["at"]) / 86_400_000 for point in band] == [0, 1, 8]
    for point, (_, own) in zip(band, rows.groupby("day"), strict=True):
        assert point["low"] < point["value"] == pytest.approx(metrics.roc_auc_score(own.y, own.p))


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
        (lambda: evaluation.pr_curve().plot(confidence=0.95), "confidence is not for the pr chart"),
        (lambda: evaluation.roc_curve().plot(confidence=95), "confidence must be"),
        (lambda: evaluation.summary().plot(metric="gnii"), "Did you mean 'gini'"),
        (lambda: evaluation.roc_curve().plot(size=(85, 85)), "from 2 to 30 inches"),
        (lambda: evaluation.score_counts(group_by="region").plot(size=(4, 4)), "one panel"),
        (lambda: evaluation.roc_curve(group_by=expr("amount % 9")).plot(plain=True), "at most 8 curves"),
        (evaluation.fit_platt().plot, "has no chart"),
        (evaluate_table(rows, score=["p", "w"], label="y", group_by="patient").roc_curve().plot, "60 curves.* 200"),
    ]:
        with pytest.raises(SqlrocError, match=message):
            draw()


def test_the_manual_lists_each_results_kinds():
    lines = re.findall(r"^\| (`.*`) \| (`.*`) \|$", Path("docs/charts.md").read_text("utf-8"), re.MULTILINE)
    listed = {macro: re.findall(r"\w+", kinds) for macros, kinds in lines for macro in re.findall(r"\w+", macros)}
    assert listed == KINDS


def x_axis(chart):
    """The title of a score's axis, and the place of each label."""
    look = chart.spec["layer"][0]["encoding"]["x"]["axis"]
    ticks = json.loads(look["values"]["expr"].removeprefix("pluck(").removesuffix(", 'at')"))
    assert {tick["label"] for tick in ticks} <= set(texts(chart).splitlines())
    return look["title"], {tick["label"]: tick["at"] for tick in ticks}


@pytest.mark.parametrize(
    ("squeeze", "title"),
    [
        (lambda odds: numpy.log(odds), "Threshold on s"),
        (lambda odds: 1e-4 * odds**3, "Threshold on s (log scale)"),
        (lambda odds: 1 / (1 + odds**-8), "Threshold on s (rank scale)"),
        (lambda odds: -(odds**-3), "Threshold on s (rank scale)"),
    ],
)
def test_the_scores_axis_spreads_out_skewed_scores(scored, drawn, squeeze, title):
    rows = scored(20_000, prevalence=0.01).assign(s=lambda rows: squeeze(rows.p / (1 - rows.p)))
    chart = evaluate_table(rows, score="s", label="y").threshold_metrics().plot()
    shown, ticks = x_axis(chart)
    nobody, *line = drawn(chart, "line")
    falling = [point["at"] for point in line if 0.1 < point["recall"] < 0.9]

    assert shown == title
    assert max(falling) - min(falling) > 0.2
    assert ticks.pop("nobody") == nobody["at"]
    assert len(ticks) >= 3
    for label, place in ticks.items():
        offsets = [(float(point["threshold"][2:]) - float(label), point["at"] - place) for point in line]
        assert all(score * along >= 0 or abs(along) < 0.005 for score, along in offsets)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_flagging_nobody_has_a_mark_at_the_strict_end(drawn, direction):
    evaluation = evaluate_table(score=[1, 2, 3, 4], label=[0, 1, 1, 0], direction=direction)
    chart = evaluation.cost_curve(1, 100).plot()
    mark = drawn(chart, "circle")[-1]

    assert (mark["threshold"], mark["cost"], mark["at"]) == ("flag nobody", 2, x_axis(chart)[1]["nobody"])
    assert (mark["at"] > 0.5) == (direction == "higher")
    assert "2 (flag nobody)" in texts(chart)


def test_a_given_threshold_is_marked_in_place_of_the_best(scored, drawn):
    rows = scored(300).assign(cut=lambda rows: rows.amount / 500)
    plain, given = (evaluate_table(rows, score="p", label="y", **own) for own in ({}, {"threshold": 0.8}))
    for chart, cut in [
        (given.threshold_metrics().plot(), 0.8),
        (given.threshold_metrics().plot(thresholds=[0.3]), 0.3),
        (plain.confusion_matrix(0.6).plot("rates"), 0.6),
        (plain.confusion_matrix("cut").plot("rates"), rows.cut),
    ]:
        (mark,) = drawn(chart, "rule")
        assert (mark["tp"], mark["fp"]) == (rows.y[rows.p >= cut].sum(), (1 - rows.y)[rows.p >= cut].sum())
    assert "the given threshold (≥ 0.8)" in given.roc_curve().plot().caption
    assert "Youden" in given.best_threshold().plot().caption
    markers = evaluate_table(rows, score=["p", "rank"], label="y", direction={"rank": "lower"})
    assert {"≥ 0.4", "≤ 45"} <= set(texts(markers.roc_curve().plot(thresholds={"p": 0.4, "rank": 45})).splitlines())


def test_detection_limits_and_levels_are_shown_as_the_data_writes_them(tmp_path, drawn):
    (tmp_path / "lab.csv").write_text("x,y\n<5,0\n<5,0\n8,0\n20,1\n70,0\n>1000,1\n>1000,1\n")
    lab = evaluate_table(tmp_path / "lab.csv", score="x", label="y")
    assert list(x_axis(lab.threshold_metrics().plot())[1])[-2:] == [">1000", "nobody"]
    assert next(iter(x_axis(lab.score_counts().plot())[1])) == "<5"
    assert "Youden's J (>1000)" in lab.best_threshold(min_specificity=1, metric="youden_j").plot().caption.replace(
        " with min_specificity 1", ""
    )

    levels = ["low", 'it\'s "fair"', "high"]
    graded = evaluate_table(score=[*levels, "high"], label=[0, 0, 1, 1], levels=levels, threshold=levels[1])
    chart = graded.threshold_metrics().plot()
    (mark,) = drawn(chart, "rule")
    assert list(x_axis(chart)[1]) == [*levels, "nobody"]
    assert (mark["at"], mark["fp"]) == (x_axis(chart)[1][levels[1]], 1)
    unused = evaluate_table(score=["low", "high", None], label=[0, 1, 1], levels=levels, group_by=[1, 1, 2])
    assert [mark["at"] for mark in drawn(unused.threshold_metrics().plot(thresholds=levels[1]), "rule")] == [None] * 2


def test_intervals_that_one_cluster_cannot_give_are_left_out(scored, drawn):
    evaluation = evaluate_table(scored(100).assign(site=1), score="p", label="y", cluster="site")
    reliability, roc = evaluation.calibration_curve().plot(), evaluation.roc_curve().plot(confidence=0.95)

    assert {point["low"] for point in drawn(reliability, "circle")} == {None}
    assert {point["recall_high"] for point in drawn(roc, "area")} <= {None}
    assert "NaN" not in reliability._repr_svg_() + roc._repr_svg_()


def test_rare_events_get_a_reliability_diagram_on_log_axes(scored):
    rows = scored(2000).assign(rare=lambda rows: rows.p / 100)
    shown = [texts(evaluate_table(rows, score=score, label="y").calibration_curve().plot()) for score in ("p", "rare")]
    assert ["log scale" in text for text in shown] == [False, True]


@pytest.fixture(scope="module")
def months(scored):
    """The last month has no labels yet, and the scores of shop 0 say nothing."""
    rows = scored(1800).assign(day=pandas.to_datetime(["2026-01-10", "2026-02-10", "2026-03-10"] * 600))
    rows["shop"] = rows.index // 300
    rows.loc[rows.shop == 0, "p"] = rows.p[rows.shop == 1].to_numpy()
    return rows.assign(y=rows.y.where(rows.day < "2026-03"))


@pytest.mark.parametrize("by", [{"time": "day", "every": "month"}, {"slice_by": "shop"}], ids=["trend", "slices"])
def test_every_result_with_periods_or_slices_has_a_chart_of_them(months, by):
    rows, kind = months[::10], "trend" if "time" in by else "slices"
    for macro in KINDS:
        result = result_of(rows, macro, **by)
        shown = json.dumps(result.plot(kind).spec)

        assert ('"2026-02-01"' if "time" in by else "shop = 3") in shown, macro
        assert not re.search("NULL|00:00", shown), macro


def test_a_trend_has_each_periods_value_and_interval(months, drawn):
    evaluation = evaluate_table(months, score="p", label="y", time="day", every="month")
    january, _, march = drawn(evaluation.confusion_matrix(0.5).plot(metric="recall"), "area")
    positives = months[(months.day < "2026-02") & (months.y == 1)]
    expected = stats.binomtest(int((positives.p >= 0.5).sum()), len(positives))

    assert (january["when"], march["value"]) == ("2026-01-01", None)
    assert [january[end] for end in ("value", "low", "high")] == pytest.approx(
        [expected.statistic, *expected.proportion_ci(method="wilson")]
    )


def test_an_estimate_stands_beside_what_was_observed(months, drawn):
    inputs = {"score": "p", "time": "day", "every": "month", "threshold": 0.5}
    line = drawn(evaluate_table(months, label="y", **inputs).estimated_metrics().plot(metric="precision"), "line")
    flagged = months[months.p >= 0.5].groupby("day")

    assert [point["curve"] for point in line] == ["estimated"] * 3 + ["observed"] * 2
    assert [point["value"] for point in line] == pytest.approx([*flagged.p.mean(), *flagged.y.mean()[:2]])
    assert "observed" not in texts(evaluate_table(months, **inputs).estimated_metrics().plot())


def test_only_a_slice_that_is_worse_stands_out(months, drawn):
    evaluation = evaluate_table(months, score="p", label="y", slice_by=[expr("shop = 0 as broken"), "region"])
    for metric in ("auc", "brier"):
        dots = drawn(evaluation.weak_slices(metric=metric).plot(), "circle")
        assert [dot["name"] for dot in dots if dot["stands_out"]] == ["broken = true"]


def test_many_groups_over_time_get_a_panel_each_on_one_scale(months):
    panels = evaluate_table(months, score="p", label="y", time="day", group_by="shop").roc_auc().plot().spec["concat"]

    assert [panel["title"]["text"] for panel in panels] == list("012345")
    assert len({str(panel["layer"][0]["encoding"]["y"]["scale"]) for panel in panels}) == 1


def test_a_leaderboard_is_drawn_on_the_rows_that_every_model_scored(scored, drawn):
    rows = scored(200).assign(other=lambda rows: rows.w.where(rows.index >= 100))
    dots = drawn(evaluate_table(rows, score=["p", "other"], label="y").leaderboard().plot(), "circle")
    assert dots[0]["value"] == pytest.approx(metrics.roc_auc_score(rows.y[100:], rows.p[100:]))
