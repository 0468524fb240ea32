"""estimated_metrics against scikit-learn, with each case once in each class, weighted by its chance of being there."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import sqlroc
from support.compare import assert_rows, only
from support.samples import scored


def expected(scores, chances, threshold, weights=1):
    labels, scores = np.repeat([1, 0], len(scores)), np.tile(scores, 2)
    shares = {"sample_weight": np.concatenate([chances * weights, (1 - chances) * weights])}
    tn, fp, fn, tp = metrics.confusion_matrix(labels, scores >= threshold, **shares).ravel()
    return {
        "auc": metrics.roc_auc_score(labels, scores, **shares),
        "average_precision": metrics.average_precision_score(labels, scores, **shares),
        "f1": metrics.f1_score(labels, scores >= threshold, **shares),
        "n_positive": tp + fn,
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
    }


def test_on_every_engine(warehouse):
    frame = scored(1, 60)
    rows = [(int(row.part), row.p, row.w) for row in frame.itertuples()] + [(0, None, 1.0)]
    table = warehouse.table({"part": "whole", "p": "double", "w": "double"}, rows)
    result = warehouse.evaluate(table, score="p", weight="w", group_by="part").estimated_metrics(0.4)
    groups = frame.groupby("part")
    assert_rows(
        result.rows(), [expected(own.p, own.p, 0.4, own.w) | {"n_missing": int(part == 0)} for part, own in groups]
    )


@pytest.mark.parametrize("decimals", [1, 12])
@pytest.mark.parametrize("plan", ["group", "ranges", "sort"])
def test_each_model_under_each_plan(plan, decimals):
    frame = scored(2, decimals=decimals)
    result = sqlroc.evaluate_table(frame, score=["p", "q"], plan=plan).estimated_metrics(0.5)
    assert_rows(result.rows(), [expected(frame[name], frame[name], 0.5) for name in ("p", "q")])


def test_costs_by_number_and_by_column():
    frame = scored(3)
    cost = np.where(frame.p >= 0.3, 2 * (1 - frame.p), frame.price * frame.p).sum()
    row = only(sqlroc.evaluate_table(frame, score="p").estimated_metrics(0.3, cost_fn="price", cost_fp=2))
    assert_rows([row], [{"total_cost": cost, "expected_cost": cost / len(frame)}])


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_fit_gives_the_chances_and_the_score_still_ranks(direction):
    sign = 1 if direction == "higher" else -1
    past, now = (scored(seed).assign(points=lambda frame: sign * (frame.p * 900).round()) for seed in (4, 5))
    fit = sqlroc.evaluate_table(past, score="points", label="y", direction=direction).fit_isotonic()
    chances = IsotonicRegression(out_of_bounds="clip").fit(sign * past.points, past.y).predict(sign * now.points)
    result = sqlroc.evaluate_table(now, score="points", direction=direction).estimated_metrics(sign * 400, fit=fit)
    assert_rows(result.rows(), [expected(sign * now.points, chances, 400)])


def test_a_platt_fit():
    past, now = scored(4), scored(5)
    fit = sqlroc.evaluate_table(past, score="p", label="y").fit_platt()
    chances = 1 / (1 + np.exp(-only(fit)["intercept"] - only(fit)["slope"] * now.p))
    assert_rows(
        sqlroc.evaluate_table(now, score="p").estimated_metrics(0.5, fit=fit).rows(), [expected(now.p, chances, 0.5)]
    )


def test_it_foretells_a_calibrated_model():
    generator = np.random.default_rng(6)
    chances = generator.beta(1, 4, 40_000).round(3)
    evaluation = sqlroc.evaluate_table(
        pd.DataFrame({"p": chances, "y": generator.random(40_000) < chances}), score="p", label="y"
    )
    assert only(evaluation.estimated_metrics())["auc"] == pytest.approx(only(evaluation.roc_auc())["auc"], abs=0.01)


@pytest.mark.parametrize("arguments", [{"score": "price"}, {"score": "p", "direction": "lower"}])
def test_scores_that_are_no_probabilities_are_refused(arguments):
    with pytest.raises(sqlroc.SqlrocError, match="probabilit"):
        sqlroc.evaluate_table(scored(1), **arguments).estimated_metrics().rows()
