"""A result is read once, and every view of it shows the same rows."""

import copy
import itertools
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import pytest

from sqlroc import ArgumentError, SqlrocError, evaluate_table

VIEWS = {
    "rows": lambda result: result.rows(),
    "arrow": lambda result: result.to_arrow().to_pylist(),
    "polars": lambda result: result.to_polars().to_dicts(),
    "pandas": lambda result: (
        result.to_pandas().astype(object).pipe(lambda f: f.where(f.notna(), None)).to_dict("records")
    ),
    "pickle": lambda result: pickle.loads(pickle.dumps(result)).rows(),
}


@pytest.mark.engines("duckdb", "sqlite", "postgres")
@pytest.mark.parametrize("first", VIEWS)
def test_a_table_that_changes_between_views(warehouse, first):
    table = warehouse.table({"y": "whole", "p": "double"}, [[1, 0.9], [0, 0.7]])
    result = warehouse.evaluate(table, score="p", label="y").score_counts()
    VIEWS[first](result)
    warehouse.execute(f"insert into {table} values (1, 0.8)")
    expected = [{"score": 0.9, "positives": 1, "negatives": 0}, {"score": 0.7, "positives": 0, "negatives": 1}]
    assert [view(result) for view in VIEWS.values()] == [expected] * len(VIEWS)
    assert len(result) == 2


@pytest.mark.parametrize(
    ("score", "top"),
    [
        ("0.1::float", 0.10000000149011612),
        (f"{2**62 + 1}::bigint", 2**62 + 1),
        (f"{2**100 + 1}::hugeint", 2**100 + 1),
        ("1.00000000000000000001", Decimal("1.00000000000000000001")),
    ],
)
def test_neither_types_nor_digits_depend_on_which_view_came_first(score, top):
    rows = duckdb.connect().sql(f"""
        select {score} * y as p, y, date '2024-01-31' as day, 'b'::enum('b', 'a') as site, null::int as unknown
        from (values (1::tinyint), (0::tinyint)) as t (y)""")
    evaluation = evaluate_table(rows, score="p", label="y", group_by=["day", "site", "unknown"])
    untouched = evaluation.roc_curve
    for view in VIEWS.values():
        result = evaluation.roc_curve()
        view(result)
        assert result["threshold"] == [None, top, 0]
        assert result["day"] == [date(2024, 1, 31)] * 3
        assert result.to_arrow().equals(untouched().to_arrow())
        pd.testing.assert_frame_equal(result.to_pandas(), untouched().to_pandas())


def test_nested_and_empty_results():
    evaluation = evaluate_table(duckdb.sql("select 0.5::double as p, [1, 2] as pair, 1 as y"), score="p", label="y")
    for first, second in itertools.permutations(["rows", "arrow", "polars"], 2):
        result = evaluation.calibrate(evaluation.fit_isotonic())
        assert VIEWS[first](result) == VIEWS[second](result) == [{"p": 0.5, "pair": [1, 2], "y": 1, "calibrated": 1}]
    empty = evaluate_table(score=[], label=[]).score_counts()
    assert (empty["score"], list(empty.to_pandas()), empty.to_arrow().num_rows) == ([], empty.columns, 0)


def test_changing_a_view_leaves_the_result():
    result = evaluate_table(score=[2, 1], label=[1, 0]).score_counts()
    frame = result.to_pandas()
    frame.loc[0, "positives"] = 99
    result.columns.clear()
    assert result["positives"] == result.to_pandas()["positives"].tolist() == [1, 0]


def test_views_without_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
from decimal import Decimal
from sqlroc import evaluate_table
for scores in ([2, 1], [Decimal(2), Decimal("1.5")]):
    result = evaluate_table(score=scores, label=[1, 0]).score_counts()
    print(list(result.to_pandas()["positives"]), list(result.to_polars()["positives"]), result["score"] == scores)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1, 0] [1, 0] True\n" * 2


def test_a_result_from_a_process_pool():
    job = "sqlroc.evaluate_table(score=[0.9, 0.7, 0.5, 0.1], label=[1, 0, 1, 0], group_by=['a'] * 4).fit_isotonic()"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        fit = pool.submit(eval, f"__import__('sqlroc').{job.removeprefix('sqlroc.')}").result()
    assert fit["probability"] == copy.deepcopy(fit)["probability"] == [0, 0.5, 1]
    assert "probability" in repr(fit) and "select" in fit.sql
    assert evaluate_table(score=[0.6], group_by={"group": ["a"]}).calibrate(fit)["calibrated"] == 0.5
    with pytest.raises(SqlrocError, match="pickled"):
        fit.plot()


def test_a_column_by_name():
    evaluation = evaluate_table(score=[0.9, 0.7, 0.5, 0.1], label=[1, 0, 1, 0])
    assert evaluation.summary()["auc"] == 0.75
    assert evaluation.roc_curve()["tp"] == pd.DataFrame(evaluation.roc_curve())["tp"].tolist() == [0, 1, 1, 2, 2]
    for error in (KeyError, ArgumentError):
        with pytest.raises(error, match=r"^the result has no column 'acu'\. Did you mean 'auc'"):
            evaluation.roc_auc()["acu"]
