"""Resamples and folds: what is drawn, and that a seed draws it again."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

import sqlroc
from sqlroc import evaluate_table
from support import definitions, samples
from support.compare import assert_rows, counts, only

FRAME = samples.scored(40, 240).assign(patient=lambda frame: frame["id"] // 3)


def standard_error(row, scale):
    return (scale(row["high"]) - scale(row["low"])) / 2 / stats.norm.ppf(0.975)


def test_resamples_spread_as_a_bootstrap_does():
    frame = samples.scored(41, 1500, decimals=9)
    y, p, generator = frame["y"].to_numpy(), frame["p"].to_numpy(), np.random.default_rng(0)
    judges = {"auc": (roc_auc_score, special.logit), "average_precision": (average_precision_score, special.logit)}
    judges["log_loss"] = (log_loss, np.log)
    draws = generator.integers(0, len(y), (400, len(y)))
    for row in evaluate_table(frame, score="p", label="y").metric_table(list(judges), resamples=1000):
        judge, scale = judges[row["metric"]]
        assert (row["value"], row["method"]) == (pytest.approx(judge(y, p)), "resampling")
        expected = np.std([scale(judge(y[drawn], p[drawn])) for drawn in draws])
        assert standard_error(row, scale) == pytest.approx(expected, rel=0.1)


def test_a_cluster_is_drawn_whole():
    """Copies of a case tell nothing new."""
    copied = FRAME.loc[FRAME.index.repeat(5)]
    errors = [
        standard_error(only(ev.metric_table("auc", resamples=500)), special.logit)
        for ev in (
            evaluate_table(FRAME, score="p", label="y"),
            evaluate_table(copied, score="p", label="y", cluster="id"),
        )
    ]
    assert errors[1] == pytest.approx(errors[0], rel=0.12)


def test_few_clusters_are_allowed_for_as_in_the_formula():
    ev = evaluate_table(FRAME.assign(site=FRAME["id"] % 12), score="p", label="y", cluster="site")
    drawn, by_formula = (only(ev.metric_table("brier", resamples=resamples)) for resamples in (2000, None))
    expected = standard_error(by_formula, special.logit) * np.sqrt((12 + 6) / (12 + 2.5) * 12 / (12 + 1))
    assert standard_error(drawn, special.logit) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("inputs", [{"weight": "w"}, {"cluster": "patient"}])
@pytest.mark.parametrize(
    ("macro", "own"),
    [
        ("metric_table", {"metrics": "auc", "resamples": 100}),
        ("compare_metrics", {"metrics": "brier", "resamples": 100}),
        ("best_threshold", {"resamples": 100}),
        ("cross_validated_threshold", {"folds": 4}),
    ],
)
def test_a_seed_gives_one_answer_in_any_order_on_any_threads(macro, own, inputs):
    def run(frame, threads, seed):
        connection = duckdb.connect(config={"threads": threads})
        connection.execute("create table scored as from frame")
        ev = evaluate_table("scored", connection=connection, score=["p", "q"], label="y", **inputs)
        return getattr(ev, macro)(**own, seed=seed).rows()

    first = run(FRAME, 1, seed=1)
    assert_rows(run(FRAME.sample(frac=1, random_state=0), 4, seed=1), first, tolerance=1e-11)
    assert run(FRAME, 1, seed=2) != first


def test_work_past_the_limit_is_refused():
    ev = evaluate_table(samples.scored(42, 5000, decimals=9), score=["p", "q"], label="y")
    with pytest.raises(sqlroc.DataError, match="limit of 20 million"):
        ev.compare_metrics("auc", resamples=100_000).rows()


@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_the_interval_of_a_threshold_at_a_recall_is_that_of_a_quantile(direction, sign):
    frame = samples.scored(43, 1200, decimals=9)
    positives = sign * frame.query("y == 1")["p"]
    ev = evaluate_table(score=sign * frame["p"], label=frame["y"], direction=direction)
    row = only(ev.best_threshold(min_recall=0.8, resamples=500))
    expected = stats.quantile_test(positives, p=0.2 if sign > 0 else 0.8).confidence_interval()
    for got, wanted in zip((row["threshold_low"], row["threshold_high"]), expected, strict=True):
        assert abs((positives < got).sum() - (positives < wanted).sum()) <= 4
    assert row.items() >= only(ev.best_threshold(min_recall=0.8)).items()


def test_a_grade_that_is_clearly_best_is_its_own_interval():
    table = pd.DataFrame({"grade": [1, 2, 3, 4], "bad": [100, 200, 900, 2000], "good": [2000, 900, 200, 100]})
    row = only(evaluate_table(table, score="grade", positives="bad", negatives="good").best_threshold(resamples=200))
    assert (row["threshold_low"], row["threshold"], row["threshold_high"]) == (3, 3, 3)


def test_folds_are_even_in_each_class():
    *folds, pooled = evaluate_table(FRAME, score="p", label="y").cross_validated_threshold(folds=7).rows()
    assert [row["fold"] for row in folds] == list(range(1, 8))
    for cells, label in ((("tp", "fn"), 1), (("fp", "tn"), 0)):
        sizes = [sum(row[cell] for cell in cells) for row in folds]
        assert max(sizes) - min(sizes) <= 1
        assert sum(sizes) == (FRAME["y"] == label).sum()
    assert counts(pooled) == tuple(np.sum([counts(row) for row in folds], axis=0))


def test_a_fold_for_each_cluster_leaves_one_out():
    frame = FRAME.assign(site=FRAME["id"] % 5)
    expected = []
    for site, held_out in frame.groupby("site"):
        others = definitions.curve(samples.cases(frame[frame["site"] != site]))
        chosen, _ = definitions.best(others, lambda row: definitions.rates(row)["youden_j"])
        expected.append(counts(definitions.counts_at(samples.cases(held_out), chosen["threshold"])))
    rows = evaluate_table(frame, score="p", label="y", cluster="site").cross_validated_threshold(folds=5).rows()
    assert sorted(map(counts, rows[:-1])) == sorted(expected)
