"""Each metric's value, and its variance against the influences that nudging each case's weight shows."""

from functools import cache

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

import sqlroc
from sqlroc import evaluate_table
from support import definitions, samples
from support.compare import assert_rows, only

FRAME = samples.scored(50, 61).assign(patient=lambda frame: frame["id"] // 3)
OPTIONS = {"threshold": 0.5, "cost_fn": 5, "cost_fp": 1, "beta": 2, "min_specificity": 0.7}
Y, Z = FRAME["y"].to_numpy(), stats.norm.ppf(0.975)
ON_CURVE = {"average_precision": 5, "ks": 0, "partial_auc": 2.5}
WIDTHS = {"mcc": (-1, 1), "kappa": (-1, 1), "youden_j": (-1, 1), "partial_auc": (0, 0.3)}
BY_DELTA = ["balanced_accuracy", "f1", "f_beta", "mcc", "kappa", "youden_j", "lr_positive", "lr_negative"]
BY_DELTA += ["expected_cost", "brier", "log_loss", *ON_CURVE]


def values(score, weights):
    p = FRAME[score].to_numpy()
    flagged = p >= OPTIONS["threshold"]
    cells = {"tp": Y * flagged, "fp": (1 - Y) * flagged, "fn": Y * ~flagged, "tn": (1 - Y) * ~flagged}
    cells = {name: weights @ cases for name, cases in cells.items()}
    fpr, recall, _ = metrics.roc_curve(Y, p, sample_weight=weights, drop_intermediate=False)
    inside = np.r_[fpr[fpr < 0.3], 0.3]
    return definitions.rates(cells) | {
        "auc": np.trapezoid(recall, fpr),
        "average_precision": metrics.average_precision_score(Y, p, sample_weight=weights),
        "ks": np.abs(recall - fpr).max(),
        "partial_auc": np.trapezoid(np.r_[recall[fpr < 0.3], np.interp(0.3, fpr, recall)], inside),
        "expected_cost": (5 * cells["fn"] + cells["fp"]) / weights.sum(),
        "brier": np.average((p - Y) ** 2, weights=weights),
        "log_loss": -np.average(np.log(np.where(Y, p, 1 - p)), weights=weights),
    }


@cache
def influences(score):
    nudged = [values(score, 1 + 1e-7 * nudge) for nudge in np.eye(len(Y))]
    return {
        name: np.array([row[name] - value for row in nudged]) / 1e-7
        for name, value in values(score, np.ones(len(Y))).items()
    }


def variance(influence, name, cluster):
    allowance = ON_CURVE.get(name, 2.5)
    if cluster:
        sums = np.bincount(FRAME[cluster], influence)
        return (sums**2).sum() * (len(sums) + allowance) / (len(sums) - 1)
    classes = [influence[label == Y] for label in (0, 1)]
    return sum((own**2).sum() * ((len(own) + allowance) / (len(own) - 1) if name in ON_CURVE else 1) for own in classes)


@pytest.mark.parametrize("cluster", [None, "patient"])
def test_an_interval_follows_from_the_influences(cluster):
    rows = evaluate_table(FRAME, score="p", label="y", cluster=cluster).metric_table(BY_DELTA, **OPTIONS).rows()
    expected = []
    for name in BY_DELTA:
        value, error = values("p", np.ones(len(Y)))[name], np.sqrt(variance(influences("p")[name], name, cluster))
        margins = np.array([-Z - 0.7 * (name == "ks"), Z]) * error
        if name in ("lr_positive", "lr_negative", "expected_cost", "log_loss"):
            low, high = value * np.exp(margins / value)
        else:
            start, end = WIDTHS.get(name, (0, 1))
            share = (value - start) / (end - start)
            logits = special.logit(share) + margins / (end - start) / (share * (1 - share))
            low, high = start + (end - start) * special.expit(logits)
        expected.append({"metric": name, "value": value, "low": low, "high": high})
    assert_rows(rows, expected, tolerance=1e-5)


@pytest.mark.parametrize("cluster", [None, "patient"])
def test_a_paired_test_follows_from_their_differences(cluster):
    ev = evaluate_table(FRAME, score=["p", "q"], label="y", cluster=cluster)
    expected = []
    for name in BY_DELTA:
        a, b = (values(score, np.ones(len(Y)))[name] for score in "pq")
        error = np.sqrt(variance(influences("p")[name] - influences("q")[name], name, cluster))
        expected.append({"metric": name, "a": "p", "b": "q", "ratio": a / b, "difference_low": a - b - Z * error})
        if name.startswith("lr_"):
            error = np.sqrt(variance(influences("p")[name] / a - influences("q")[name] / b, name, cluster))
            a, b = np.log([a, b])
        expected[-1]["p_value"] = 2 * stats.norm.sf(abs(a - b) / error)
    assert_rows(ev.compare_metrics(BY_DELTA, **OPTIONS).rows(), expected, tolerance=1e-5)


def test_weighted_values():
    expected = values("p", FRAME["w"].to_numpy())
    expected["gini"] = 2 * expected["auc"] - 1
    rows = evaluate_table(FRAME, score="p", label="y", weight="w").metric_table(**OPTIONS)
    assert {row["metric"]: row["value"] for row in rows} == pytest.approx(expected)


def test_a_proportion_has_wilsons_interval():
    caught = FRAME.query("y == 1")["p"] >= 0.5
    low, high = proportion_confint(caught.sum(), len(caught), method="wilson")
    rows = evaluate_table(FRAME, score="p", label="y").metric_table(["auc", "recall"], threshold=0.5).rows()
    assert_rows(rows, [{"method": "DeLong"}, {"method": "Wilson", "low": low, "high": high}])


def test_losses_are_given_by_default_only_for_probabilities():
    ev = evaluate_table(FRAME, score=sqlroc.expr("10 * p as points"), label="y")
    assert [row["metric"] for row in ev.metric_table()] == ["auc", "gini", "average_precision", "ks"]
    with pytest.raises(sqlroc.DataError, match="outside 0 to 1"):
        ev.metric_table("brier").rows()


@pytest.mark.parametrize(
    ("score", "label", "reason"),
    [([1, 2], [0, 0], "undefined"), ([1, 2, 3], [0, 1, 0], "too few cases"), ([1, 2, 3, 4], [0, 0, 1, 1], "no spread")],
)
def test_a_missing_interval_has_its_reason(score, label, reason):
    row = only(evaluate_table(score=score, label=label).metric_table("auc"))
    assert (row["low"], row["high"]) == (None, None)
    assert reason in row["method"]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize(
    "inputs", [{"score": "p", "weight": "w"}, {"score": ["p", "q"]}, {"score": "p", "group_by": "g"}]
)
def test_many_distinct_scores_give_the_same_by_any_plan(warehouse, inputs):
    columns = "nullif(n % 3, 2) as y, nullif(n % 5, 0) / 3 as g, 1 + n % 7 as w, abs(sin(n)) as p, abs(cos(n)) as q"
    warehouse.execute(f"create table if not exists sines as select {columns} from generate_series(1, 110000) as t (n)")
    tables = [warehouse.evaluate("sines", label="y", plan=plan, **inputs) for plan in ("auto", "group")]
    fast, plain = (ev.metric_table(["average_precision", "ks", "f1", "brier"], threshold=0.5) for ev in tables)
    assert_rows(fast.rows(), plain.rows())
