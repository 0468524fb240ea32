"""What the generic tests judge. test_package.py runs the same gates through dbt."""

import pytest
from dbt.gates import FIRST_DAY, GATES, ROWS, SOURCES, TYPES, assert_fails_as_expected

from sqlroc.catalog.library import macros_for
from sqlroc.errors import ArgumentError

ON_EVERY_ENGINE = ["weighted_groups", "period_worse", "empty_periods"]


@pytest.fixture(scope="module")
def table(warehouse):
    return warehouse.table(TYPES, [list(row.values()) for row in ROWS])


def failures_sql(dialect, test, source, arguments):
    return macros_for(dialect)[f"{test}_failures"](source, arguments)


def on_its_engines(name):
    slow = ["clickhouse", "trino", "spark"] if name in ON_EVERY_ENGINE else []
    return pytest.param(name, marks=pytest.mark.engines("duckdb", "postgres", *slow))


@pytest.mark.parametrize("name", [on_its_engines(name) for name in GATES])
def test_gate(warehouse, table, name):
    gate = GATES[name]
    source = f"({SOURCES[gate.source].format(table)}) as tested"
    sql = failures_sql(warehouse.dialect, gate.test, source, gate.arguments)
    assert_fails_as_expected(gate, warehouse.fetch(sql))


@pytest.mark.engines("duckdb")
def test_stored_weighted_counts_keep_their_share_of_missing_rows(warehouse, table):
    counts = macros_for().score_counts(table, score="patchy", label="y", weight="w")
    arguments = {"score": "score", "positives": "positives", "negatives": "negatives", "weighted": True, "floor": 0}
    [row] = warehouse.fetch(failures_sql("duckdb", "metric_at_least", f"({counts}) as counts", arguments))
    assert row["sqlroc_missing_rate"] == pytest.approx(sum(row["patchy"] is None for row in ROWS) / len(ROWS))


@pytest.mark.parametrize(
    ("test", "arguments", "message"),
    [
        ("metric_at_least", {}, "floor is needed"),
        ("metric_at_least", {"floor": 0, "threshold": 0.5}, "threshold cannot be used with auc"),
        ("metric_at_least", {"floor": 0, "metric": "recall"}, "'recall' needs threshold"),
        ("metric_at_least", {"floor": 0, "metric": "acu"}, "metric must be one of"),
        ("metric_at_least", {"floor": 0, "max_missing_rate": 50}, "max_missing_rate must be a number from 0 to 1"),
        ("metric_at_least", {"floor": 0, "min_positive": 5}, "metric_at_least takes no argument 'min_positive'"),
        ("metric_at_least", {"floor": 0, "every": "week"}, "every cannot be used without time"),
        ("metric_at_most", {"ceiling": 1}, "metric is needed"),
        ("metric_not_worse", {}, "one of baseline and reference"),
        ("metric_not_worse", {"baseline": "q", "reference": FIRST_DAY}, "one of baseline and reference"),
        ("metric_not_worse", {"reference": FIRST_DAY, "time": "day", "rolling": 7}, "rolling cannot be used"),
        ("drift_at_most", {"ceiling": 1, "label": None}, "reference is needed"),
    ],
)
def test_refusals_name_their_cause(test, arguments, message):
    with pytest.raises(ArgumentError, match=message):
        failures_sql("duckdb", test, "t", {"score": "p", "label": "y"} | arguments)
