"""`digits` against decimal arithmetic, and its promises: exact counts, a bound on the AUC, and counts that add up."""

import math
from collections import Counter
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlroc
from support import definitions
from support.compare import assert_rows, only

on_three_engines = pytest.mark.engines("duckdb", "sqlite", "postgres")

TYPES = {"s": "double", "y": "whole", "w": "double"}
EXTREMES = [0.0, -0.0, math.inf, -math.inf, 5e-324, -1e-300, 1e300, -1.7e308]
ROUND_NUMBERS = st.builds(
    lambda digits, power: float(f"{digits}e{power}"),
    st.sampled_from([1, -1, 29, -29, 9999, -9999]),
    st.sampled_from([-200, -33, -29, -9, -4, -2, -1, 0, 1, 3, 6, 17, 25, 200]),
)
NUDGES = st.lists(st.sampled_from([0, 2e-16, -2e-16, 1e-13, -1e-13, 1e-9, -1e-9, -1e-5, 0.003]), min_size=3, max_size=6)
NEARLY_EQUAL = st.builds(lambda score, nudges: [score * (1 + nudge) for nudge in nudges], ROUND_NUMBERS, NUDGES)
SCORES = st.lists(
    st.one_of(NEARLY_EQUAL, st.lists(st.sampled_from(EXTREMES) | st.floats(-3, 3), max_size=3)), min_size=5, max_size=9
)


@st.composite
def cases(draw):
    scores = [0.5, 0.25, *(score for some in draw(SCORES) for score in some)]
    labels = [1, 0, *(draw(st.integers(0, 1)) for _ in scores[2:])]
    return [(score, label, draw(st.sampled_from([1.0, 1.0, 2.5]))) for score, label in zip(scores, labels, strict=True)]


def rounded_down(score, digits):
    return float(Context(digits, ROUND_FLOOR).plus(Decimal(str(score))))


@on_three_engines
@given(cases(), st.sampled_from([1, 2, 4, 4, 7, 10]), st.sampled_from([1, -1]))
def test_counts_are_exact_and_the_auc_is_within_its_bound(warehouse, rows, digits, sign):
    inputs = {"weight": "w", "digits": digits, "direction": "higher" if sign > 0 else "lower"}
    ev = warehouse.evaluate(warehouse.table(TYPES, rows), score="s", label="y", **inputs)
    oriented = [(sign * score, label, weight) for score, label, weight in rows]
    row = only(ev.roc_auc())
    assert abs(row["auc"] - definitions.auc(oriented)) <= row["auc_error_bound"] + 1e-15
    for row in ev.roc_curve().rows()[1:]:
        exact = definitions.counts_at(oriented, sign * row["threshold"])
        assert (row["tp"], row["fp"]) == (exact["tp"], exact["fp"])


def test_the_bound_is_reached_where_rounding_ties_every_pair():
    ev = sqlroc.evaluate_table(score=[0.5, 0.5 + 1e-9], label=[0, 1], digits=4)
    assert_rows(ev.roc_auc().rows(), [{"auc": 0.5, "auc_error_bound": 0.5}])


def test_every_engine_rounds_as_decimal_arithmetic_does(warehouse):
    sizes = [0.29, 0.1, 0.09999999999999999, 0.99999, 1.0, 1.005, 999.9999999999999, 1000.0, 123456.0, 3.14159e-9, 7e15]
    scores = [0.0, *sizes, *(-size for size in sizes)]
    table = warehouse.table(TYPES, [(score, 1, 1.0) for score in scores])
    found = warehouse.evaluate(table, score="s", label="y", digits=3).score_counts()
    assert {row["score"]: row["positives"] for row in found} == Counter(rounded_down(score, 3) for score in scores)


def test_a_narrow_float_is_rounded_as_it_is_written():
    scores = np.array([0.01, 0.7, 0.29, 0.69999, -0.1, -0.3, 1e-5, 12345.678], dtype="float32")
    found = sqlroc.evaluate_table(score=scores, label=[1] * len(scores), digits=2).score_counts()
    assert {row["score"]: row["positives"] for row in found} == Counter(rounded_down(score, 2) for score in scores)


def test_counts_add_up_across_days():
    generator = np.random.default_rng(0)
    y, day = generator.random(3000) < 0.1, generator.integers(0, 3, 3000)
    s = np.exp(generator.normal(size=3000) + y - 4.0 * day)
    days = [sqlroc.evaluate_table(score=s[day == n], label=y[day == n], digits=2).score_counts() for n in range(3)]
    stored = {name: [value for counted in days for value in counted[name]] for name in days[0].columns}
    added = sqlroc.evaluate_table(stored, score="score", positives="positives", negatives="negatives")
    expected = definitions.curve([(rounded_down(score, 2), label, 1) for score, label in zip(s, y, strict=True)])
    assert_rows(added.roc_curve().rows(), expected)
