"""Intervals, and what counts and weights do to them."""

import math

import numpy as np
import pytest
from scipy import special, stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

import sqlroc
from sqlroc import evaluate_table
from support import samples
from support.compare import assert_rows, only

FRAME = samples.scored(20)
FRAME.loc[[4, 9], "p"] = None
CALLS = {
    "summary": {},
    "threshold_metrics": {"confidence": 0.95},
    "roc_curve": {"points": 7},
    "best_threshold": {"confidence": 0.95},
    "metric_table": {"metrics": ["average_precision", "recall", "f1"], "threshold": 0.5},
    "calibration_tests": {},
    "compare_models": {},
    "compare_groups": {"between": "part"},
    "cross_validated_threshold": {"fold": "part", "confidence": 0.95},
    "calibration_curve": {"strategy": "quantile"},
    "calibration_summary": {},
    "lift_table": {},
    "fit_isotonic": {},
    "fit_platt": {},
    "score_counts": {"decimals": 1},
}


def run(frame, macro, **inputs):
    return getattr(evaluate_table(frame, score=["p", "q"], label="y", **inputs), macro)(**CALLS[macro]).rows()


def without_sums(rows, *more):
    sums = {"tp", "fp", "tn", "fn", "n_positive", "n_negative", "cases", "positives", *more}
    return [{name: value for name, value in row.items() if name not in sums} for row in rows]


@pytest.mark.parametrize("macro", CALLS)
def test_count_gives_what_repeating_the_rows_gives(macro):
    assert_rows(run(FRAME, macro, count="copies"), run(FRAME.loc[FRAME.index.repeat(FRAME["copies"])], macro))


@pytest.mark.parametrize("macro", [macro for macro in CALLS if macro != "score_counts"])
def test_rescaling_weights_changes_no_rate_or_interval(macro):
    expected = without_sums(run(FRAME, macro, weight="w"))
    assert_rows(run(FRAME, macro, weight=sqlroc.expr("w * 1234.5")), expected)


@pytest.mark.parametrize("confidence", [0.5, 0.85, 0.95, 0.999999])
def test_the_logit_interval(confidence):
    row = only(evaluate_table(FRAME, score="p", label="y").summary(confidence))
    margin = stats.norm.ppf((1 + confidence) / 2) * row["auc_se"] / (row["auc"] * (1 - row["auc"]))
    expected = special.expit(special.logit(row["auc"]) + np.array([-margin, margin]))
    assert [row["auc_low"], row["auc_high"]] == pytest.approx(expected, rel=1e-10)


def test_no_interval_where_the_variance_is_zero():
    for score in ([4, 3, 2, 1], [1, 2, 3, 4], [1, 1, 1, 1]):
        row = only(
            evaluate_table(score=score, label=[1, 1, 0, 0], weight=[0.1, 0.7, 0.3, 0.9]).summary(interval="wald")
        )
        assert (row["auc_se"], row["auc_low"], row["auc_high"]) == (0, None, None)


def test_intervals_on_rates():
    row = only(evaluate_table(FRAME, score="p", label="y").confusion_matrix(0.5, confidence=0.9))
    tp, fp, tn, fn = (row[name] for name in ("tp", "fp", "tn", "fn"))
    shares = {"precision": (tp, fp), "recall": (tp, fn), "specificity": (tn, fp), "fpr": (fp, tn), "npv": (tn, fn)}
    shares |= {"accuracy": (tp + tn, fp + fn), "flagged_rate": (tp + fp, tn + fn)}
    expected = {rate: proportion_confint(part, part + rest, 0.1, "wilson") for rate, (part, rest) in shares.items()}
    expected["lr_positive"] = Table2x2([[tp, fn], [fp, tn]]).riskratio_confint(0.1)
    expected["lr_negative"] = Table2x2([[fn, tp], [tn, fp]]).riskratio_confint(0.1)
    for rate, bounds in expected.items():
        assert (row[f"{rate}_low"], row[f"{rate}_high"]) == pytest.approx(bounds, rel=1e-10)


def test_weights_by_label_map_the_sampled_interval():
    ev = evaluate_table(FRAME, score="p", label="y", weight=sqlroc.expr("20 - 19 * y"))
    row = only(ev.confusion_matrix(0.5, confidence=0.95))
    sampled = np.array(proportion_confint(row["tp"], row["tp"] + row["fp"] / 20, method="wilson"))
    assert [row["precision_low"], row["precision_high"]] == pytest.approx(sampled / (sampled + 20 * (1 - sampled)))
    recall = proportion_confint(row["tp"], row["tp"] + row["fn"], method="wilson")
    assert (row["recall_low"], row["recall_high"]) == pytest.approx(recall)
    top_band = ev.calibration_curve(edges=[0.5]).rows()[1]
    assert top_band["observed_rate_low"] == pytest.approx(row["precision_low"])


def test_predictive_values_at_a_prevalence_have_mercaldos_interval():
    row = only(evaluate_table(FRAME, score="p", label="y").confusion_matrix(0.5, confidence=0.95, prevalence=0.02))
    tp, fp, tn, fn = (row[name] for name in ("tp", "fp", "tn", "fn"))
    variances = {
        "precision": fn / tp / (tp + fn) + tn / fp / (tn + fp),
        "npv": tp / fn / (tp + fn) + fp / tn / (tn + fp),
    }
    for rate, variance in variances.items():
        expected = special.expit(stats.norm.interval(0.95, special.logit(row[rate]), math.sqrt(variance)))
        assert [row[f"{rate}_low"], row[f"{rate}_high"]] == pytest.approx(expected)


@pytest.mark.engines("duckdb", "sqlite", "postgres")
@pytest.mark.parametrize("weight", [1e-100, 1e90, 1e100])
def test_equal_weights_of_any_size_are_no_weights(warehouse, weight):
    rows = FRAME.dropna()[["p", "q", "y"]].assign(w=weight).astype(object).to_numpy().tolist()
    table = warehouse.table({"p": "double", "q": "double", "y": "whole", "w": "double"}, rows)
    plain, weighted = (warehouse.evaluate(table, score=["p", "q"], label="y", weight=name) for name in (None, "w"))
    some = {"metrics": ["average_precision", "mcc", "precision"], "threshold": 0.5}
    calls = {"summary": {}, "metric_table": some, "compare_metrics": some, "best_threshold": {"confidence": 0.95}}
    for macro, own in (calls | {"calibration_tests": {}, "calibration_curve": {}}).items():
        assert_rows(getattr(weighted, macro)(**own).rows(), without_sums(getattr(plain, macro)(**own)), tolerance=1e-7)


def test_one_row_a_cluster_gives_delongs_interval():
    rows = [evaluate_table(FRAME, score="p", label="y", cluster=cluster).summary().rows() for cluster in ("id", None)]
    assert_rows(*rows)


def test_copies_within_a_cluster_narrow_nothing():
    once, often = (
        evaluate_table(FRAME.loc[FRAME.index.repeat(copies)], score=["p", "q"], label="y", cluster="id")
        for copies in (1, 4)
    )
    for macro in ("summary", "best_threshold", "compare_models"):
        expected = without_sums(getattr(once, macro)(**CALLS[macro]), "n_missing")
        assert_rows(getattr(often, macro)(**CALLS[macro]).rows(), expected)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_score_counts_add_up_and_read_back(weight, direction):
    daily = evaluate_table(
        FRAME, score="p", label="y", weight=weight, group_by="part", direction=direction
    ).score_counts()
    again = evaluate_table(
        daily.to_arrow(), score="score", positives="positives", negatives="negatives", direction=direction
    )
    direct = evaluate_table(FRAME, score="p", label="y", weight=weight, direction=direction)
    assert_rows(again.summary().rows(), direct.summary().rows())
    assert_rows(again.score_counts().rows(), direct.score_counts().rows())


def test_weighted_counts_cannot_be_passed_off_as_cases():
    counted = evaluate_table(FRAME, score="p", label="y", weight="w").score_counts().to_pandas()
    ev = evaluate_table(
        counted[["score", "positives", "negatives"]], score="score", positives="positives", negatives="negatives"
    )
    with pytest.raises(sqlroc.DataError, match="weighted=true"):
        ev.summary().rows()


@pytest.mark.parametrize(
    ("direction", "expected"), [("higher", [math.inf, 0.29, 0.28, -0.01]), ("lower", [0, 0.29, 0.3, math.inf])]
)
@pytest.mark.parametrize("width", [np.float64, np.float32])
def test_decimals_round_toward_not_flagged(direction, expected, width):
    ev = evaluate_table(
        score=np.array([0.29, 0.2899, 0.2901, -0.001, math.inf], width), label=[1] * 5, direction=direction
    )
    assert [row["score"] for row in ev.score_counts(2)] == expected
