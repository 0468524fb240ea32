"""Folders and globs of Parquet files."""

from datetime import date
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

from sqlroc import DataError, evaluate_table, expr


@pytest.fixture
def put(tmp_path):
    def put(name, **columns):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pa.table({"p": [0.9, 0.1], "y": [1, 0]} | columns), tmp_path / name)

    return put


def groups(source, name, **more):
    return [row[name] for row in evaluate_table(source, score="p", label="y", group_by=name, **more).roc_auc()]


@pytest.mark.parametrize("pattern", ["fold=3/out/*.parquet", "fold=3", "*/*/*.parquet", "."])
def test_a_folders_name_never_replaces_a_column(put, tmp_path, pattern):
    put("fold=3/out/a.parquet", Fold=[1, 2])
    assert groups(f"{tmp_path}/{pattern}", "Fold") == [1, 2]


@pytest.mark.parametrize(
    ("folders", "values"),
    [
        (["10", "9", "__HIVE_DEFAULT_PARTITION__"], [9, 10, None]),
        (["7", "007"], ["007", "7"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["2024-02-01", "2024-01-31"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["a%2Fb", "it's", "c+d"], ["a/b", "c+d", "it's"]),
    ],
)
def test_folders_give_a_column_as_it_is_spelt(put, tmp_path, folders, values):
    for folder in folders:
        put(f"site={folder}/a.parquet")
    assert groups(tmp_path, "site") == values


def test_a_filter_on_a_folder(put, tmp_path):
    for month in (2, 9, 10):
        put(f"year=2024/month={month}/a.parquet")
    assert groups(tmp_path, "month", where="month > 2 and year = 2024") == [9, 10]


@pytest.mark.parametrize("pattern", ["_out", "_out/**/*.parquet", "_out/**"])
def test_what_a_writer_set_aside_is_skipped(put, tmp_path, pattern):
    for name in ("a", "_k=1/a", "_temporary/0/a", ".hidden", ".staging/a", "_copy"):
        put(f"_out/{name}.parquet")
    (tmp_path / "_out/_SUCCESS").touch()
    assert evaluate_table(f"{tmp_path}/{pattern}", score="p", label="y").roc_auc()["n_positive"] == 2
    assert evaluate_table(tmp_path / "_out/_temporary", score="p", label="y").roc_auc()["n_positive"] == 1


def test_a_delta_table_is_not_its_files(put, tmp_path):
    put("a.parquet")
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(DataError, match="Delta table"):
        evaluate_table(tmp_path, score="p", label="y")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (np.float32([0.7, 0.1]), [0.7, 0.1], r"FLOAT in .*a\.parquet and DOUBLE in .*b\.parquet"),
        (np.float16([0.7, 0.1]), np.float32([0.7, 0.1]), "FLOAT16 in .* and FLOAT in"),
        (["0.7", "0.1"], [0.7, 0.1], "TEXT in .* and DOUBLE in"),
        ([2**53 + 1, 2**53], [0.7, 0.1], "INTEGER in .* and DOUBLE in"),
        ([2**24 + 1, 2**24], np.float32([0.7, 0.1]), "INTEGER in .* and FLOAT in"),
    ],
)
def test_types_that_do_not_merge(put, tmp_path, first, second, message):
    put("a.parquet", p=first, q=[2, 1])
    put("b.parquet", p=second, q=[2, 1])
    with pytest.raises(DataError, match=message):
        evaluate_table(tmp_path, score="p", label="y").confusion_matrix(0.7).rows()
    assert evaluate_table(tmp_path, score="q", label="y").auc == 1
    assert evaluate_table(tmp_path, score=expr("cast(p as float)"), label="y").roc_auc()["n_positive"] == 2


@pytest.mark.parametrize("first", [[1, 0], [True, False], [Decimal("0.7"), Decimal("0.1")]])
def test_types_that_merge(put, tmp_path, first):
    put("a.parquet", p=first)
    put("b.parquet", p=[0.7, 0.1])
    put("c.parquet", p=[None, None])
    result = evaluate_table(tmp_path, score="p", label="y").confusion_matrix(0.7)
    assert (result["tp"], result["fp"], result["n_missing"]) == (2, 0, 2)


def test_a_labs_codes(put, tmp_path):
    put("a.parquet", p=np.float32([0.9, 0.1, -999, -99.9, 0.5]), y=["yes", "no", "yes", "yes", "n.d."])
    result = evaluate_table(tmp_path / "a.parquet", score="p", label="y", missing=[-999, -99.9, "n.d."]).roc_auc()
    assert (result["auc"], result["n_missing"]) == (1, 3)


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'desc'",
        "integer_division = true",
        "default_collation = 'nocase'",
        "default_null_order = 'nulls_first'",
    ],
)
def test_under_any_setting_of_the_callers_connection(put, tmp_path, setting):
    put("day=1/a.parquet", p=[1, 0])
    put("day=2/a.parquet", p=[0.1, 0.9])
    put("day=3/a.parquet")
    connection = duckdb.connect().execute(f"set {setting}")
    evaluation = evaluate_table(tmp_path, connection=connection, score="p", label="y", group_by="day", plan="group")
    assert {row["day"]: row["n_positive"] for row in evaluation.roc_auc()} == {1: 1, 2: 1, 3: 1}


def test_spark_ml_vectors(put, tmp_path):
    fields = {"type": pa.int8(), "size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())}
    put("a.parquet", p=pa.array([{"type": 1, "values": [1 - p, p]} for p in (0.9, 0.1)], pa.struct(fields)))
    with pytest.raises(DataError, match="Spark ML vectors") as refusal:
        evaluate_table(tmp_path, score="p", label="y").roc_auc().rows()
    assert evaluate_table(tmp_path, score=expr(str(refusal.value).split("'")[1]), label="y").auc == 1
