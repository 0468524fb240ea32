"""Slices against brute force, and weak_slices on simulated tables with and without a fault."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

import sqlroc
from sqlroc.catalog.library import macros_for
from support.compare import assert_rows
from support.samples import scored

DEFINITIONS = {
    "auc": lambda rows: metrics.roc_auc_score(rows.y, rows.p, sample_weight=rows.w),
    "recall": lambda rows: metrics.recall_score(rows.y, rows.p >= 0.5, sample_weight=rows.w),
    "brier": lambda rows: metrics.brier_score_loss(rows.y, rows.p, sample_weight=rows.w),
}


def sliced(seed, size):
    return scored(seed, size).assign(shop=lambda frame: np.array(["x", "z", None, "x"])[frame.id % 4])


def slices_of(frame):
    """(column, value) -> which rows are in it."""
    slices = {("part", str(part)): frame.part == part for part in range(3)}
    return slices | {("shop", shop): frame.shop.fillna("") == (shop or "") for shop in ("x", "z", None)}


def by_slice(result):
    return {(row["slice_column"], row["slice_value"]): row for row in result}


def assert_against_the_rest(result, frame, metric):
    rows, slices = by_slice(result), slices_of(frame)
    assert rows.keys() == slices.keys()
    for key, inside in slices.items():
        value, rest = DEFINITIONS[metric](frame[inside]), DEFINITIONS[metric](frame[~inside])
        assert_rows([rows[key]], [{"value": value, "value_rest": rest, "difference": value - rest}])


def simulated(tables, size, prevalence, seed=0):
    """Column a has 15 values, from common to rare. No slice differs from the rest."""
    generator, count = np.random.default_rng(seed), tables * size
    y = generator.random(count) < prevalence
    p = (1 / (1 + np.exp(2 - 2 * y - generator.normal(size=count)))).round(2)
    a, b = np.minimum(generator.geometric(0.15, count), 15), generator.integers(0, 3, count)
    return pd.DataFrame({"trial": np.arange(count) // size, "y": y, "p": p, "a": a, "b": b})


def test_on_every_engine(warehouse):
    frame = sliced(1, 130).assign(w=1)
    rows = [(row.p, int(row.y), int(row.part), row.shop if pd.notna(row.shop) else None) for row in frame.itertuples()]
    table = warehouse.table({"p": "double", "y": "whole", "part": "whole", "shop": "text"}, rows)
    evaluation = warehouse.evaluate(table, score="p", label="y", slice_by=["part", "shop"])
    expected = [
        {"slice_column": column, "slice_value": value, "auc": DEFINITIONS["auc"](frame[inside])}
        for (column, value), inside in ({(None, None): frame.id >= 0} | slices_of(frame)).items()
    ]
    assert_rows(evaluation.roc_auc().rows(), expected)
    assert_against_the_rest(evaluation.weak_slices("recall", 0.5), frame, "recall")


@pytest.mark.parametrize("metric", DEFINITIONS)
def test_each_slice_against_the_rest_worst_first(metric):
    frame = sliced(2, 300)
    evaluation = sqlroc.evaluate_table(frame, score="p", label="y", weight="w", slice_by=["part", "shop"])
    result = evaluation.weak_slices(metric, 0.5)
    assert_against_the_rest(result, frame, metric)
    differences = [row["difference"] for row in result]
    assert differences == sorted(differences, reverse=metric == "brier")


def test_large_slices_get_the_usual_tests_of_two_proportions():
    frame = sliced(3, 3000)
    rows = by_slice(
        sqlroc.evaluate_table(frame, score="p", label="y", slice_by=["part", "shop"]).weak_slices("recall", 0.5)
    )
    expected, caught = [], (frame.p >= 0.5) & (frame.y == 1)
    for inside in slices_of(frame).values():
        hits, trials = ([column[side].sum() for side in (inside, ~inside)] for column in (caught, frame.y))
        low, high = confint_proportions_2indep(hits[0], trials[0], hits[1], trials[1], method="newcomb")
        expected.append({"p_value": proportions_ztest(hits, trials)[1], "difference_low": low, "difference_high": high})
    for row, adjusted in zip(
        expected, multipletests([row["p_value"] for row in expected], method="holm")[1], strict=True
    ):
        row["p_holm"] = adjusted
    assert_rows([rows[key] for key in slices_of(frame)], expected, 1e-6)


@pytest.mark.parametrize(
    ("metric", "threshold"),
    [("auc", 0.3), ("average_precision", 0.3), ("brier", 0.3), ("f1", 0.3), ("recall", 0.15), ("precision", 0.3)],
)
def test_noise_is_not_named(metric, threshold):
    """With 3% positives, many slices hold one or two. At a true rate of 5%, 1 seed in 200 would give over 11."""
    evaluation = sqlroc.evaluate_table(
        simulated(100, 1500, 0.03), score="p", label="y", group_by="trial", slice_by=["a", "b"]
    )
    rows = evaluation.weak_slices(metric, threshold).to_pandas()
    assert rows.p_holm.notna().mean() > 0.5
    assert rows.trial[rows.p_holm < 0.05].nunique() <= 11


@pytest.mark.parametrize("metric", DEFINITIONS)
def test_a_broken_slice_is_named_first(metric):
    frame = simulated(20, 3000, 0.2)
    frame.loc[frame.a == 5, "p"] = np.random.default_rng(1).permutation(frame.p[frame.a == 5])
    evaluation = sqlroc.evaluate_table(frame, score="p", label="y", group_by="trial", slice_by=["a", "b"])
    first = evaluation.weak_slices(metric, 0.5).to_pandas().drop_duplicates("trial")
    assert ((first.slice_column == "a") & (first.slice_value == "5") & (first.p_holm < 0.05)).sum() >= 16


def test_a_sure_fault_comes_before_a_larger_doubtful_one():
    cases = {"tiny": (0, 1), "broken": (300, 500), "sound": (1600, 2000)}
    rows = [(shop, 1, float(case < caught)) for shop, (caught, size) in cases.items() for case in range(size)]
    evaluation = sqlroc.evaluate_table(
        pd.DataFrame(rows, columns=["shop", "y", "p"]), score="p", label="y", slice_by="shop"
    )
    assert [row["slice_value"] for row in evaluation.weak_slices("recall", 0.5, min_cases=1)] == [
        "broken",
        "tiny",
        "sound",
    ]


def test_a_small_slice_is_not_tried_but_stays_in_the_rest():
    frame = sliced(4, 120).assign(w=1)
    result = sqlroc.evaluate_table(frame, score="p", label="y", slice_by="shop").weak_slices(min_cases=31)
    assert_rows(result.rows(), [{"slice_value": "x", "value_rest": DEFINITIONS["auc"](frame[frame.shop != "x"])}])


def test_a_slice_of_all_rows_has_no_rest():
    result = sqlroc.evaluate_table(scored(4).assign(shop="x"), score="p", label="y", slice_by="shop").weak_slices()
    assert_rows(result.rows(), [{"value_rest": None, "difference": None, "p_holm": None}])


def test_too_many_slices_are_an_error():
    with pytest.raises(sqlroc.DataError, match="more than 1000 slices"):
        sqlroc.evaluate_table(scored(5, 1001), score="p", label="y", slice_by="id").weak_slices(min_cases=1).rows()
    with pytest.raises(sqlroc.ArgumentError, match="limit is 50"):
        sqlroc.render("roc_auc", "scored", score="p", label="y", slice_by=[f"c{number}" for number in range(51)])


def test_an_expression_needs_no_name():
    frame = scored(6).assign(w=1)
    expected = [{"auc": DEFINITIONS["auc"](own)} for _, own in frame.groupby(frame.part > 0)]
    rows = sqlroc.evaluate_table(frame, score="p", label="y", group_by=sqlroc.expr("part > 0")).roc_auc().rows()
    assert_rows(rows, [{"part > 0": False} | expected[0], {"part > 0": True} | expected[1]])

    # As dbt calls it, where a column's name must be fit for a table.
    roc_auc = macros_for("duckdb").roc_auc
    with duckdb.connect() as connection:
        connection.register("scored", frame)
        rows = connection.sql(roc_auc("scored", score="p", label="y", group_by="part > 0")).df().to_dict("records")
    assert_rows(rows, [{"part_0": False} | expected[0], {"part_0": True} | expected[1]])
    with pytest.raises(sqlroc.ArgumentError, match="two columns called part_0"):
        roc_auc("scored", score="p", label="y", group_by=["part > 0", "part = 0"])
