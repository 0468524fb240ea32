"""Costs, prevalence, cross-validation, lift, partial areas and the rates as expressions."""

import math

import duckdb
import numpy as np
import pytest
from sklearn import metrics

import sqlroc
from sqlroc import evaluate_table
from sqlroc.catalog.declarations import rate_macros
from support import definitions, samples
from support.compare import assert_rows, counts, only
from support.definitions import as_floats

FRAME = samples.scored(10)


def evaluate(frame=FRAME, **arguments):
    return evaluate_table(frame, **{"score": "p", "label": "y"} | arguments)


@pytest.mark.parametrize("plan", ["group", "sort"])
def test_costs_that_differ_by_row(plan):
    def cost(threshold):
        flagged = FRAME["p"] >= (math.inf if threshold is None else threshold)
        each = np.where(FRAME["y"], np.where(flagged, -FRAME["part"], FRAME["price"]), np.where(flagged, 7, 0))
        return float(each @ FRAME["w"])

    ev = evaluate(weight="w", plan=plan, cost_fn="price", cost_fp=7, cost_tp=sqlroc.expr("-part"))
    curve = ev.cost_curve().rows()
    totals = [cost(row["threshold"]) for row in curve]
    assert_rows(curve, [{"total_cost": total, "expected_cost": total / FRAME["w"].sum()} for total in totals])
    assert only(ev.best_threshold())["total_cost"] == pytest.approx(min(totals))


def test_a_cost_may_be_null_where_it_is_not_needed():
    frame = FRAME.assign(loss=FRAME["price"].where(FRAME["y"] == 1))
    assert only(evaluate(frame).confusion_matrix(2, cost_fn="loss", cost_fp=1))["total_cost"] == frame["loss"].sum()


def test_thresholds_that_differ_by_row():
    frame = FRAME.assign(cut=FRAME["part"].map({0: 0.3, 1: 0.6}))
    tn, fp, fn, tp = metrics.confusion_matrix(frame["y"], frame["p"] >= frame["cut"]).ravel()
    assert counts(only(evaluate(frame).confusion_matrix("cut"))) == (tp, fp, fn, tn)


def test_prevalence_restates_by_bayes_rule():
    seen = only(evaluate().confusion_matrix(0.5, confidence=0.95))
    hit, alarm = seen["recall"] * 0.02, seen["fpr"] * 0.98
    expected = {name: seen[name] for name in ("tp", "fp", "tn", "fn", "recall", "recall_low", "lr_positive_high")}
    expected |= {"precision": hit / (hit + alarm), "npv": (0.98 - alarm) / (1 - hit - alarm)}
    odds = seen["lr_positive_low"] * 0.02 / 0.98
    expected |= {"precision_low": odds / (1 + odds), "accuracy_low": None}
    expected |= {"expected_cost": 10 * (0.02 - hit) + alarm}
    restated = evaluate().confusion_matrix(0.5, confidence=0.95, prevalence=0.02, cost_fn=10, cost_fp=1)
    assert_rows(restated.rows(), [expected])


@pytest.mark.parametrize(("weight", "plan"), [(None, "sort"), (None, "group"), ("w", "ranges")])
def test_cross_validation(weight, plan):
    expected = []
    for name in "pq":
        folds = []
        for part in range(3):
            training, held_out = (
                samples.cases(FRAME[(FRAME["part"] == part) == own], name, weight) for own in (False, True)
            )
            chosen, _ = definitions.best(definitions.curve(training), lambda row: -3 * row["fn"] - row["fp"])
            folds.append({"fold": part, "pooled": False} | definitions.counts_at(held_out, chosen["threshold"]))
        pooled = {count: sum(row[count] for row in folds) for count in ("tp", "fp", "tn", "fn")}
        for row in [*folds, {"fold": None, "pooled": True, "threshold": None, **pooled}]:
            expected.append(as_floats(row | {"model": name, "total_cost": 3 * row["fn"] + row["fp"]}))
    ev = evaluate(score=["p", "q"], weight=weight, plan=plan)
    assert_rows(ev.cross_validated_threshold("part", cost_fn=3, cost_fp=1).rows(), expected)


def test_an_infeasible_fold_leaves_the_pool_undefined():
    ev = evaluate_table(score=[0.9, 0.1, 0.2, 0.8], label=[1, 0, 1, 0])
    rows = ev.cross_validated_threshold(sqlroc.expr("score in (0.9, 0.1)"), min_precision=1).rows()
    assert [(row["feasible"], row["tp"]) for row in rows] == [(True, 0), (False, None), (False, None)]


def test_lift_by_rank():
    frame = samples.scored(11, 100, decimals=9).sort_values("p", ascending=False)
    caught = frame["y"].cumsum().iloc[9::10] / frame["y"].sum()
    expected = [{"bin": n, "cases": 10, "gain": gain, "lift": gain / (n / 10)} for n, gain in enumerate(caught, 1)]
    assert_rows(evaluate(frame).lift_table().rows(), expected)


def test_lift_does_not_split_ties():
    rows = evaluate_table(score=[9, 5, 5, 5, 5, 5, 2, 1], label=[1, 1, 0, 0, 1, 0, 0, 0]).lift_table(4).rows()
    assert [(row["bin"], row["threshold"], row["cases"], row["gain"]) for row in rows] == [(1, 5, 6, 1), (4, 1, 2, 1)]


@pytest.mark.parametrize("plan", ["group", "sort"])
@pytest.mark.parametrize("floor", [0.3, 0.87])
def test_partial_areas(plan, floor):
    frame = samples.scored(12, decimals=1)
    ev = evaluate(frame, weight="w", plan=plan)
    for argument, (y, p) in {
        "min_specificity": (frame["y"], frame["p"]),
        "min_sensitivity": (1 - frame["y"], -frame["p"]),
    }.items():
        expected = metrics.roc_auc_score(y, p, sample_weight=frame["w"], max_fpr=1 - floor)
        assert only(ev.partial_auc(**{argument: floor}))["partial_auc_standardized"] == pytest.approx(expected)


@pytest.mark.parametrize("rate", rate_macros())
def test_rates_as_expressions(rate):
    own = {"beta": 2} if rate == "f_beta" else {}
    sql = sqlroc.render(rate, tp="a", fp="b", tn=sqlroc.expr("c - 1"), fn="d", **own)
    (value,) = duckdb.execute(f"select {sql} from (select 80 as a, 20 as b, 181 as c, 120 as d)").fetchone()
    assert value == pytest.approx(definitions.rates({"tp": 80, "fp": 20, "tn": 180, "fn": 120})[rate])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate().roc_curve([0.5], points=5), "points cannot be used with thresholds"),
        (
            lambda: evaluate(label=None, positives="y", negatives="copies").cost_curve("price", 1),
            "cost_fn cannot be a column",
        ),
        (lambda: evaluate(direction="lower").decision_curve(), "direction cannot be 'lower'"),
        (lambda: evaluate(group_by="part").auc, "auc is for one curve"),
        (lambda: evaluate().cost_curve(-1, 1), "cost_fn must be a finite number, 0 or more"),
        (lambda: evaluate().cost_curve(1), "cost_fp is needed"),
        (lambda: evaluate().best_threshold("precison"), "Did you mean 'precision'"),
        (lambda: evaluate().best_threshold("cost"), "needs cost_fn and cost_fp"),
        (lambda: evaluate().summary(95), "confidence must be a number between 0 and 1"),
        (lambda: evaluate().confusion_matrix(), "threshold is needed"),
        (lambda: evaluate().compare_models(), "needs 2 to 30 models"),
        (lambda: evaluate(direction={"q": "lower"}).roc_auc(), "each key of direction"),
        (lambda: evaluate(positives="y", negatives="y").roc_auc(), "in one way"),
    ],
)
def test_what_has_no_meaning_is_refused(call, message):
    with pytest.raises(sqlroc.ArgumentError, match=message):
        call().rows()
