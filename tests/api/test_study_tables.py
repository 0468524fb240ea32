"""A diagnostic study's table and the 2 x 2 table: their numbers, their layout and their methods."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

import sqlroc
from sqlroc import evaluate_table, two_by_two
from sqlroc.catalog.library import data_folder
from support.compare import assert_rows

WOMEN = pd.read_csv(data_folder("fixtures") / "hcg.csv").assign(
    woman=np.arange(1000) // 2, site=["north", "south"] * 500, w=[1, 2, 3, 4] * 250, low=lambda frame: -frame["hcg"]
)
MARKERS = ["hcg", "progesterone"]


def table_of(**arguments):
    return evaluate_table(WOMEN, score=MARKERS, label="pregnant").diagnostic_table(**arguments)


def by_statsmodels(tp, fp, fn, tn, alpha=0.05):
    row = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    for name, hits, misses in (("sensitivity", tp, fn), ("specificity", tn, fp), ("ppv", tp, fp), ("npv", tn, fn)):
        low, high = proportion_confint(hits, hits + misses, alpha, "wilson")
        row |= {name: hits / (hits + misses), f"{name}_low": low, f"{name}_high": high}
    for name, counts in (("lr_positive", [[tp, fn], [fp, tn]]), ("lr_negative", [[fn, tp], [tn, fp]])):
        low, high = Table2x2(counts).riskratio_confint(alpha)
        row |= {name: Table2x2(counts).riskratio, f"{name}_low": low, f"{name}_high": high}
    return row


def cells(table):
    grid = table.grids()[-1]
    return [dict(zip((name.replace("\n", " ") for name in grid.headers), row, strict=True)) for row in grid.cells]


def test_four_counts():
    table = two_by_two(tp=np.int64(172), fp=135.0, fn=28, tn=665, confidence=0.9)
    assert_rows(table.rows(), [by_statsmodels(172, 135, 28, 665, 0.1)], 1e-7)
    assert "90% CI" in str(table)
    assert table.grids()[0].cells == [["Test positive", "172", "135"], ["Test negative", "28", "665"]]
    assert pickle.loads(pickle.dumps(table)).to_markdown() == table.to_markdown()


def test_four_counts_at_another_prevalence():
    table = two_by_two(tp=90, fp=20, fn=10, tn=80, prevalence=0.01)
    assert table["ppv"] == pytest.approx(0.009 / (0.009 + 0.99 * 0.2))
    assert "a prevalence of 1%" in table.methods
    odds = by_statsmodels(90, 20, 10, 80)["lr_positive_low"] / 99
    assert table["ppv_low"] == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize("count", [-1, 0.5, math.nan, math.inf, "7", None, True, [1]])
def test_what_is_no_count(count):
    with pytest.raises(sqlroc.ArgumentError, match="fp must be a whole number"):
        two_by_two(tp=1, fp=count, fn=1, tn=1)


def test_halves_round_up_and_nearly_perfect_is_not_perfect():
    shown = {row[""]: row["Estimate"] for row in cells(two_by_two(tp=1, fp=1, fn=15, tn=99_999))}
    assert (shown["Sensitivity, %"], shown["Specificity, %"]) == ("6.3", "99.999")


def test_empty_cells():
    table = two_by_two(tp=10, fp=0, fn=0, tn=10)
    assert [row["Estimate"] for row in cells(table)] == ["100.0"] * 4 + ["n/a", "0.00"]
    assert "n/a where" in table.methods
    assert "interval is left out" in table.methods
    assert two_by_two(tp=0, fp=0, fn=0, tn=0)["sensitivity"] is None


def test_a_given_cut_off_and_direction_for_each_marker():
    table = table_of(
        score=["low", "progesterone"], direction={"low": "lower"}, threshold={"low": -40, "progesterone": 12}
    )
    expected = []
    for marker, threshold in (("hcg", 40), ("progesterone", 12)):
        tn, fp, fn, tp = metrics.confusion_matrix(WOMEN["pregnant"], WOMEN[marker] >= threshold).ravel()
        auc = metrics.roc_auc_score(WOMEN["pregnant"], WOMEN[marker])
        expected.append({"n_positive": 200, "n_negative": 800, "auc": auc, **by_statsmodels(tp, fp, fn, tn)})
    assert_rows(table.rows(), expected, 1e-7)
    assert table["cut_off"] == ["≤ -40", "≥ 12"]
    assert cells(table)[0]["Sensitivity, %"] == "86.0\n(80.5\N{EN DASH}90.1)"
    assert "for low, one at or below it" in table.methods


def test_cut_offs_are_chosen_for_each_group_and_marker():
    expected = []
    for site, part in WOMEN.groupby("site"):
        for marker in MARKERS:
            fpr, tpr, thresholds = metrics.roc_curve(part["pregnant"], part[marker], sample_weight=part["w"])
            best = np.argmax(tpr - fpr)
            expected.append({"site": site, "marker": marker, "threshold": thresholds[best], "sensitivity": tpr[best]})
    table = table_of(group_by="site", weight="w")
    assert_rows(table.rows(), expected)
    assert list(cells(table)[0])[:3] == ["site", "Marker", "Positive weight"]


CLAIMS = ["Youden", "were given", "widened", "DeLong", "Obuchowski", "weights", "below", "left out", "these cases."]


@pytest.mark.parametrize(
    ("arguments", "claims"),
    [
        ({}, ["Youden", "widened", "DeLong", "these cases.", "95% confidence"]),
        ({"threshold": 9, "confidence": 0.975}, ["were given", "DeLong", "these cases.", "97.5% confidence"]),
        (
            {"threshold": 9, "cluster": "woman", "weight": "w", "prevalence": 0.025},
            ["were given", "Obuchowski", "within each woman", "weights", "prevalence of 2.5%"],
        ),
        (
            {"score": "low", "direction": "lower", "min_sensitivity": 0.9, "prevalence": 0.1},
            ["maximise specificity, with sensitivity at least 90%", "widened", "DeLong", "below"],
        ),
        (
            {"cost_fn": 20, "cost_fp": 1, "prevalence": 0.1},
            ["total cost (false negative: 20, false positive: 1)", "widened", "DeLong"],
        ),
    ],
    ids=range(5),
)
def test_the_methods_say_what_was_done_and_nothing_else(arguments, claims):
    methods = table_of(**arguments).methods
    assert ("log method" in methods, "MOVER" in methods) == ("threshold" in arguments, "threshold" not in arguments)
    assert {claim for claim in [*CLAIMS, *claims] if claim in methods} == set(claims), methods


def test_an_evaluations_threshold_is_used_unless_one_is_to_be_chosen():
    ev = evaluate_table(WOMEN, score="hcg", label="pregnant", threshold=20)
    assert (ev.diagnostic_table()["marker"], ev.diagnostic_table()["cut_off"]) == ("hcg", "≥ 20")
    assert ev.diagnostic_table(min_specificity=0.9)["specificity"] >= 0.9
    with pytest.raises(sqlroc.ArgumentError, match="but not both"):
        ev.diagnostic_table(30, min_recall=0.9)


def test_no_cut_off_qualifies():
    table = table_of(min_recall=0.99, min_specificity=0.99)
    assert (table["cut_off"], table["sensitivity"]) == (["n/a"] * 2, [None] * 2)
    assert "none qualified" in table.methods


def test_a_labs_codes_and_detection_limits(tmp_path):
    lines = ["dx,crp,pct", "sepsis,>200,2", "sepsis,>200,<LOD", "sepsis,12,-999", "other,<5,<LOD", "other,30,0.5"]
    (tmp_path / "lab.csv").write_text("\n".join([*lines, "other,-999,<LOD", "other,<5,<LOD"]))
    ev = evaluate_table(tmp_path / "lab.csv", score=["crp", "pct"], label="dx", positive="sepsis", missing=-999)
    table = ev.diagnostic_table()
    expected = [{"auc": 8 / 9, "n_missing": 1, "cut_off": ">200"}, {"auc": 5.5 / 8, "n_missing": 1, "cut_off": "≥ 2"}]
    assert_rows(table.rows(), expected)
    for claim in ("whose dx is sepsis", "lacks a value is left out", "<5", ">200", "<LOD"):
        assert claim in table.methods
    assert cells(table)[0]["Left out"] == "1"


def test_grades_and_cut_offs_in_a_column():
    grades = evaluate_table(
        score=["mild", "severe", "none", "none"], label=[1, 1, 0, 0], levels=["none", "mild", "severe"]
    )
    assert grades.diagnostic_table()["cut_off"] == "≥ mild"
    table = table_of(score="hcg", threshold="woman")
    assert (table["cut_off"], table["tp"]) == ("≥ woman", len(WOMEN.query("pregnant == 1 and hcg >= woman")))


def test_a_cut_off_has_the_digits_of_its_score():
    single = np.array([0.9, 0.7, 0.3, 0.1], "float32")
    ev = evaluate_table(score={"single": single, "double": single.astype(float)}, label=[1, 1, 0, 0])
    assert ev.diagnostic_table()["cut_off"] == ["≥ 0.7", f"≥ {float(single[1])}"]


def test_no_cases():
    with pytest.raises(sqlroc.DataError, match="no cases"):
        table_of(where="hcg < 0")
