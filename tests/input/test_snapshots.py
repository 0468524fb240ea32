"""An evaluation answers for the data as it was when it was made, or says that it changed."""

import os
import shutil
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest

from sqlroc import DataError, evaluate_table
from sqlroc.sources import files, frames
from support.cases import as_csv, pairs_auc

LABELS = [1, 0, 1, 0]
FILLINGS = [[0.9, 0.2, 0.8, 0.1], [0.1, 0.8, 0.2, 0.9], [0.9, 0.8, 0.2, 0.1]]
AUCS = [pairs_auc(scores, LABELS) for scores in FILLINGS]
# Each shares its memory with the arrays that it is given.
VIEWS = {
    "dict": lambda columns: columns,
    "pandas": lambda columns: pd.DataFrame(columns, copy=False),
    "pandas on arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "arrow dataset": lambda columns: pyarrow.dataset.dataset(pa.table(columns)),
}


def cost_of_missing(evaluation):
    return evaluation.confusion_matrix(None, cost_fn="price", cost_fp=0)


@pytest.fixture
def large(monkeypatch):
    """Every frame and file counts as too large to hold a copy of."""
    monkeypatch.setattr(frames, "_SMALL", 0)
    monkeypatch.setattr(files, "_HELD_BYTES", 0)


def test_columns_are_deleted_overwritten_and_renamed():
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "p": FILLINGS[0], "y": LABELS, "price": [1, 2, 4, 8]})
    evaluation = evaluate_table(frame, score="p", label="y")
    del frame["id"]
    frame.loc[:, "p"] = FILLINGS[1]
    frame.columns = ["y", "price", "p"]
    assert (evaluation.auc, cost_of_missing(evaluation)["total_cost"]) == (1, 5)


@pytest.mark.parametrize("wrap", [np.asarray, lambda a: pd.Series(a, copy=False), pl.Series, pa.array])
def test_a_refilled_buffer(wrap):
    buffer, evaluations = np.zeros(4), []
    for scores in FILLINGS:
        buffer[:] = scores
        evaluations.append(evaluate_table(score=wrap(buffer), label=LABELS))
    assert [evaluation.auc for evaluation in evaluations] == AUCS


@pytest.mark.parametrize("wrap", [pl.Series, pa.array])
def test_a_refilled_buffer_of_one_value(wrap):
    buffer = np.ones(1)
    evaluation = evaluate_table(score=wrap(buffer), label=[1])
    buffer[0] = 2
    assert evaluation.score_counts()["score"] == 1


@pytest.mark.parametrize("kind", [*VIEWS, "lazy", "lists"])
def test_a_refilled_frame(kind, large):
    columns = {"p": [0.0] * 4 if kind == "lists" else np.zeros(4), "y": np.array(LABELS)}
    frame, evaluations = {**VIEWS, "lazy": pl.LazyFrame, "lists": dict}[kind](columns), []
    for scores in FILLINGS:
        columns["p"][:] = scores
        evaluations.append(evaluate_table(frame, score="p", label="y"))
    assert [evaluation.auc for evaluation in evaluations] == AUCS


@pytest.mark.parametrize("kind", VIEWS)
def test_a_column_first_named_later(kind, request):
    prices = np.array([1, 2, 4, 8])
    frame = VIEWS[kind]({"p": np.array(FILLINGS[0]), "y": np.array(LABELS), "price": prices})
    small = evaluate_table(frame, score="p", label="y")
    request.getfixturevalue("large")
    asked_in_time, asked_late = (evaluate_table(frame, score="p", label="y") for _ in range(2))
    result = cost_of_missing(asked_in_time)
    prices[:] = prices[::-1].copy()
    assert cost_of_missing(small)["total_cost"] == result["total_cost"] == 5
    with pytest.raises(DataError, match="column 'price' has changed"):
        cost_of_missing(asked_late).rows()
    assert asked_late.auc == 1


def test_a_polars_series_that_is_changed_in_place():
    labels = pl.Series(["yes", "no", "yes", "no"])
    evaluation = evaluate_table(score=FILLINGS[0], label=labels)
    labels.sort(in_place=True)
    assert evaluation.auc == 1


def test_words_first_named_later(large):
    frame = pd.DataFrame({"p": FILLINGS[0], "y": LABELS, "site": np.array(list("aabb"), object)}, dtype=object)
    evaluation = evaluate_table(frame, score="p", label="y")
    frame.loc[:, "site"] = list("ccdd")
    assert evaluation.compare_groups("site")["group_a"] == "a"


def test_an_array_passed_to_a_method_again():
    evaluation, prices, results = evaluate_table(score=FILLINGS[0], label=LABELS), np.zeros(4), []
    for price in (1, 10):
        prices[:] = price
        results.append(evaluation.confusion_matrix(None, cost_fn=prices, cost_fp=0))
    assert [result["total_cost"] for result in results] == [2, 20]


def test_a_lazy_frame_whose_file_changed(write):
    path = write("p,y,price\n0.9,1,5\n0.1,0,1\n")
    evaluation, untouched = (evaluate_table(pl.scan_csv(path), score="p", label="y") for _ in range(2))
    assert cost_of_missing(untouched)["total_cost"] == 5
    write("p,y,price\n0.1,1,7\n0.9,0,1\n")
    with pytest.raises(DataError, match="has changed"):
        cost_of_missing(evaluation).rows()
    assert evaluation.auc == 1


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.parquet", "a.xlsx", "a.csv.gz"])
def test_a_refilled_file(tmp_path, name):
    path, evaluations = tmp_path / name, []
    for price, scores in enumerate(FILLINGS):
        frame = pd.DataFrame({"p": scores, "y": LABELS, "price": price})
        writer = getattr(frame, "to_" + name.split(".")[1].replace("xlsx", "excel"))
        writer(path, **({"orient": "records"} if "json" in name else {}))
        # As if all were written within one tick of the clock.
        os.utime(path, (0, 0))
        evaluations.append(evaluate_table(path, score="p", label="y"))
    assert [evaluation.auc for evaluation in evaluations] == AUCS
    path.unlink()
    assert [cost_of_missing(evaluation)["total_cost"] for evaluation in evaluations] == [0, 2, 4]


@pytest.mark.parametrize("kind", ["csv", "parquet", "dataset"])
def test_a_large_file_that_changed(tmp_path, large, kind):
    path, method = tmp_path / "a", "write_csv" if kind == "csv" else "write_parquet"
    getattr(pl.DataFrame({"p": FILLINGS[0], "y": LABELS}), method)(path)
    evaluation = evaluate_table(pyarrow.dataset.dataset(path) if kind == "dataset" else path, score="p", label="y")
    getattr(pl.DataFrame({"p": FILLINGS[1] * 2, "y": LABELS * 2}), method)(path)
    with pytest.raises(DataError, match="has changed since evaluate_table"):
        evaluation.roc_auc().rows()


def test_a_glob_keeps_its_files_and_their_folders(tmp_path):
    (tmp_path / "day=1").mkdir()
    pl.DataFrame({"p": FILLINGS[0], "y": LABELS}).write_parquet(tmp_path / "day=1/a.parquet")
    evaluation = evaluate_table(tmp_path, score="p", label="y", group_by="day")
    for name in ("a", "b"):
        pl.DataFrame({"p": FILLINGS[1], "y": LABELS}).write_parquet(tmp_path / f"day=1/{name}.parquet")
    assert evaluation.roc_auc().table.values == [(1, 2, 2, 0, 1)]


def test_the_working_folder_changes(write, tmp_path, monkeypatch):
    for folder, scores in zip("ab", FILLINGS, strict=False):
        write(as_csv([("p", "y"), *zip(scores, LABELS, strict=True)]), f"{folder}/scored.csv")
    monkeypatch.chdir(tmp_path / "a")
    evaluation = evaluate_table("scored.csv", score="p", label="y")
    monkeypatch.chdir(tmp_path / "b")
    assert evaluation.auc == AUCS[0]


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
@pytest.mark.parametrize("library", [duckdb, sqlite3])
def test_a_replaced_database_file(tmp_path, library, put):
    for name, top in (("lab.db", 1), ("new.db", 0)):
        with closing(library.connect(str(tmp_path / name))) as connection:
            connection.execute(f"create table scored as select 2 as p, {top} as y union all select 1, {1 - top}")
            connection.commit()
    os.utime(tmp_path / "lab.db", (0, 0))
    old = evaluate_table("scored", connection=tmp_path / "lab.db", score="p", label="y")
    assert old.auc == 1
    put(tmp_path / "new.db", tmp_path / "lab.db")
    assert evaluate_table("scored", connection=tmp_path / "lab.db", score="p", label="y").auc == 0
    with pytest.raises(DataError, match=r"lab\.db has changed"):
        old.summary().rows()


def test_faults_wait_until_rows_are_asked_for(write):
    sources = [
        write("p,y\nhigh,1\n"),
        {"p": ["high"], "y": [1]},
        pl.LazyFrame({"p": ["high"], "y": [1]}).cast({"p": float}),
    ]
    for result in [evaluate_table(source, score="p", label="y").roc_auc() for source in sources]:
        with pytest.raises(DataError, match=r"high|holds text"):
            result.rows()
