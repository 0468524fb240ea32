"""What a report claims, and what it will not claim. The rows are synthetic, with planted faults."""

import re

import numpy
import pandas
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, log_loss, recall_score, roc_auc_score

from sqlroc import SqlrocError, evaluate_table

CANCER = {"label": "diagnosis", "positive": "malignant"}
COUNTS = {name: name for name in ("tp", "fp", "tn", "fn")}


def said(evaluation):
    return " ".join(str(evaluation).split())


def lines(evaluation, start):
    """The cells of each table line that starts so."""
    return [re.split(r"\s{2,}", line.strip()) for line in str(evaluation).splitlines() if re.match(start, line)]


def test_rates_come_with_wilsons_intervals(scored):
    rows = scored(500)
    (line,) = lines(evaluate_table(rows, score="p", label="y", threshold=0.5), "recall")
    test = binomtest(int((rows.y * (rows.p >= 0.5)).sum()), int(rows.y.sum()))
    shown = [float(number) / 100 for number in re.findall(r"([\d.]+)%", " ".join(line))]

    assert shown == pytest.approx([test.statistic, *test.proportion_ci(method="wilson")], abs=0.0005)


def test_held_out_figures_expose_a_threshold_fitted_to_noise():
    random = numpy.random.default_rng(5)
    gains = []
    for _ in range(8):
        evaluation = evaluate_table(score=random.random(60), label=[0, 1] * 30)
        recall, specificity = lines(evaluation, "recall|specificity")
        gains.append([sum(float(line[cell][:-1]) for line in (recall, specificity)) - 100 for cell in (2, 4)])
    on_the_same_rows, held_out = numpy.mean(gains, axis=0)

    assert on_the_same_rows > 10
    assert abs(held_out) < 8


@pytest.mark.parametrize(("scores", "text"), [([0.1, 0.22], "0.22"), ([0.1, 0.2234567891], "0.22345")])
def test_a_threshold_reads_as_the_score_that_best_threshold_gives(scores, text):
    assert f"flag when score >= {text}. " in said(evaluate_table(score=scores, label=[0, 1]))


def test_a_result_beyond_a_limit_is_written_as_the_file_has_it(tmp_path):
    (path := tmp_path / "lab.csv").write_text("x,y\n>1000,1\n>1000,1\n500,0\n<5,0\n")
    assert "flag when x is >1000." in said(evaluate_table(path, score="x", label="y"))


def test_flagging_everybody_can_beat_a_short_table_of_counts():
    table = {"cut": [0.8, 0.5], "tp": [5, 8], "fp": [1, 10], "tn": [79, 70], "fn": [15, 12]}
    text = said(evaluate_table(table, score="cut", cost_fn=200, cost_fp=10, **COUNTS))
    assert "Best threshold: flag everybody" in text
    assert "Cost: 800 in all" in text


def test_groups_share_one_threshold_which_shows_the_broken_one(monitored):
    rows = monitored.dropna()
    evaluation = evaluate_table(rows, score="p", label="y", group_by="shop")
    text = said(evaluation)
    flagged = rows.p >= float(re.search(r"flag when p >= ([\d.]+\d)", text)[1])
    everyone, *shops = lines(evaluation, r"(all rows|\d+)\s{2}")

    assert everyone[:2] == ["all rows", f"{rows.y.sum():,.0f}"]
    for line, (_, own) in zip(shops, rows.groupby("shop"), strict=True):
        assert (line[3], line[5]) == (
            f"{roc_auc_score(own.y, own.p):.3f}",
            f"{recall_score(own.y, flagged[own.index]):.3f}",
        )
    assert re.findall(r"(\w+ = \d+) is weaker than the other rows: (\w+)", text) == [("shop = 7", "recall")]


def test_no_group_is_named_for_noise(scored):
    rows = scored(3000).assign(shop=lambda rows: rows.index % 12)
    assert "No slice is weaker than the other rows by more than noise (12 tested" in said(
        evaluate_table(rows, score="p", label="y", group_by="shop")
    )


def test_groups_that_cannot_be_pooled_keep_their_own_thresholds(tmp_path):
    (path := tmp_path / "lab.csv").write_text("x,y,assay\n<50,0,a\n70,1,a\n<5,0,b\n30,1,b\n")
    evaluation = evaluate_table(path, score="x", label="y", group_by="assay")

    assert [line[-3] for line in lines(evaluation, r"[ab]\s")] == ["70", "30"]
    assert "they share no threshold" in said(evaluation)


def test_a_winner_needs_a_test(scored):
    close = said(evaluate_table("fixtures/breast_cancer.csv", score=["logistic", "forest", "naive_bayes"], **CANCER))
    assert "No model clearly ranks best" in close
    assert "logistic cannot be told from forest, though it beats naive_bayes" in close
    assert "decides best" not in close

    rows = scored(1000).assign(twin=lambda rows: rows.p / 2)
    clear = said(evaluate_table(rows, score=["w", "p"], label="y", cost_fn=3, cost_fp=1))
    assert "p ranks best." in clear
    assert "p costs least." in clear
    tied = said(evaluate_table(rows, score=["p", "twin"], label="y", cost_fn=3, cost_fp=1))
    assert "The models tie on AUC. The models tie on cost per case." in tied


@pytest.mark.parametrize("is_stacked", [False, True])
def test_the_model_that_removed_rows_is_named(is_stacked):
    rows = pandas.DataFrame(
        {"a": [0.9, 0.8, 0.3, 0.4, 0.2, 0.1], "c": [0.5, None, None, 0.1, None, None], "y": [1, 1, 1, 0, 0, 0]}
    )
    evaluation = evaluate_table(rows, score=["a", "c"], label="y")
    if is_stacked:
        stacked = rows.reset_index().melt(["index", "y"]).dropna()
        evaluation = evaluate_table(stacked, score="value", model="variable", id="index", label="y")

    assert f"{8 / 9:.3f}" in lines(evaluation, r"a\s")[0]
    assert re.findall(r"(\w) has no score for (\d)", said(evaluation)) == [("c", "4")]


def test_the_periods_show_what_was_planted(monitored):
    rows = monitored[monitored.shop != 7]
    evaluation = evaluate_table(rows, score="p", label="y", time="day", every="month", threshold=0.3)
    text, periods = said(evaluation), lines(evaluation, r"2026-\d\d-01\s{2}")

    for line, (_, own) in zip(periods, rows.groupby(rows.day.dt.month), strict=True):
        twice, weights = numpy.tile(own.p, 2), numpy.concatenate([own.p, 1 - own.p])
        expected = roc_auc_score(numpy.repeat([1, 0], len(own)), twice, sample_weight=weights)
        observed = "-" if own.y.isna().all() else f"{roc_auc_score(own.y, own.p):.3f}"
        assert (line[2], line[4]) == (observed, f"{expected:.3f}")
    assert "From 2026-09-01 on, AUC fell" in text
    assert re.search(r"before 2026-04-01, those of 2026-12-01 have a PSI of [\d.]+: [^.]*a large shift", text)
    assert "2026-12-01, which has no labels yet" in text

    quiet = said(evaluate_table(rows[rows.day < "2026-10"], score="p", label="y", time="day", every="month"))
    assert "nothing differs from before" in quiet
    assert "little or no shift" in quiet


def test_more_than_two_classes(written):
    wine = pandas.read_csv("fixtures/wine.csv")
    matrix = wine[["p_a", "p_b", "p_c"]].to_numpy()
    evaluation = evaluate_table(score=matrix, classes=["a", "b", "c"], label=wine.cultivar)
    predicted = numpy.array(["a", "b", "c"])[matrix.argmax(axis=1)]
    figures = [
        accuracy_score(wine.cultivar, predicted),
        log_loss(wine.cultivar, matrix / matrix.sum(axis=1, keepdims=True)),
        recall_score(wine.cultivar == "b", predicted == "b"),
        roc_auc_score(wine.cultivar == "b", matrix[:, 1]),
    ]

    for text in (str(evaluation), written(evaluation)[0]):
        assert "178 cases in 3 classes" in text
        assert [figure for figure in figures if f"{figure:.3f}" not in text] == []


def test_predicted_labels(written):
    rows = {"y": list("abcc"), "guess": list("abca"), "by": list("xxyy")}
    evaluation = evaluate_table(rows, predicted="guess", label="y", group_by="by")
    for text in (said(evaluation), written(evaluation)[0]):
        assert "right for 75% of cases" in text
        assert "takes c for a" in text
    assert [line[:3] for line in lines(evaluation, r"[xy]\s")] == [["x", "2", "1.000"], ["y", "2", "0.500"]]

    stacked = evaluate_table(rows, predicted="guess", label="y", model="by")
    assert [line[2] for line in lines(stacked, r"[xy]\s+accuracy")] == ["1", "0.5"]
    with pytest.raises(SqlrocError, match="one model's predictions"):
        written(stacked)


@pytest.mark.parametrize(
    ("inputs", "printed", "page"),
    [({}, 3, 6), ({"threshold": 0.5}, 2, 5), ({"score": ["p", "rank"], "group_by": "region"}, 9, 15)],
    ids=["chosen", "given", "models and groups"],
)
def test_how_many_queries_read_the_source(scored, written, monkeypatch, inputs, printed, page):
    evaluation = evaluate_table(scored(100), **{"score": "p", "label": "y"} | inputs)
    fetch, queries = evaluation.runner.engine.fetch, []
    monkeypatch.setattr(evaluation.runner.engine, "fetch", lambda sql: queries.append(sql) or fetch(sql))

    for make, count in [(str, printed), (written, page)]:
        queries.clear()
        make(evaluation)
        assert len(re.findall(r"/\* sqlroc (?!report_corners)", " ".join(queries))) == count
