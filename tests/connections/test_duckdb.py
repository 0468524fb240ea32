"""The caller's DuckDB is read and left as it was."""

import duckdb
import pytest

import sqlroc
from sqlroc import evaluate_table, expr

ROWS = "(values (1, 0.9, 1), (0, 0.7, 2), (1, 0.5, 1), (0, 0.1, 0)) as t (y, s, three)"
CATALOG = "select table_name from duckdb_tables() union all select view_name from duckdb_views() where not internal"


def test_a_read_only_file_gains_nothing(tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb") as writer:
        writer.execute(f"create table scored as from {ROWS}")
    before = (tmp_path / "a.duckdb").read_bytes()
    with duckdb.connect(tmp_path / "a.duckdb", read_only=True) as connection:
        for source in ("scored", connection.table("scored").filter("s > 0"), sqlroc.expr("select * from scored;")):
            ev = evaluate_table(source, connection=connection, score="s", label="y")
            assert ev.auc == 0.75
            assert "AUC 0.750" in str(ev)
            assert connection.sql(CATALOG).fetchall() == [("scored",)]
    assert (tmp_path / "a.duckdb").read_bytes() == before


@pytest.mark.parametrize("as_relation", [False, True])
@pytest.mark.parametrize(
    ("inputs", "message"), [({"label": "three"}, "holds values"), ({"label": "y", "where": "nope > 1"}, "nope")]
)
def test_an_open_transaction_survives_an_error(inputs, message, as_relation):
    connection = duckdb.connect()
    connection.execute(f"begin; create temp table scored as from {ROWS}")
    source = connection.table("scored") if as_relation else "scored"
    with pytest.raises(sqlroc.SqlrocError, match=message):
        evaluate_table(source, connection=connection, score="s", **inputs).roc_auc().rows()
    assert evaluate_table(source, connection=connection, score="s", label="y").auc == 0.75
    connection.execute("rollback")
    assert connection.sql(CATALOG).fetchall() == []


def test_a_transaction_begun_between_two_calls_survives_too():
    connection = duckdb.connect()
    connection.execute(f"create table scored as from {ROWS}")
    ev = evaluate_table("scored", connection=connection, score="s", label="y")
    assert ev.auc == 0.75
    connection.execute("begin; update scored set y = three")
    with pytest.raises(sqlroc.DataError):
        ev.summary().rows()
    assert connection.sql("select max(y) from scored").fetchall() == [(2,)]


def test_the_group_plan_reads_each_row_once():
    connection, seen = duckdb.connect(), []
    connection.create_function("noting", lambda s: seen.append(s) or s, ["DOUBLE"], "DOUBLE", side_effects=True)
    connection.execute(f"create view scored as select y, noting(s) as s from {ROWS}")
    assert evaluate_table("scored", connection=connection, score="s", label="y", plan="group").auc == 0.75
    assert len(seen) == 4


@pytest.mark.parametrize("library", ["pandas", "polars", "arrow"])
def test_results_as_frames(warehouse, library):
    table = warehouse.table({"y": "whole", "s": "double"}, [[1, 0.9], [0, 0.7]])
    frame = getattr(warehouse.evaluate(table, score="s", label="y").roc_curve(), f"to_{library}")()
    assert [int(str(value)) for value in frame["fp"]] == [0, 0, 1]


@pytest.mark.parametrize("begin", ["", "begin;"])
@pytest.mark.parametrize("label", ["null", "2"])
def test_a_label_added_between_two_calls_is_noticed(label, begin):
    connection = duckdb.connect()
    connection.execute(f"create table scored as from {ROWS}")
    ev = evaluate_table("scored", connection=connection, score="s", label="y")
    first = ev.roc_auc()
    assert first.rows()[0]["auc"] == 0.75
    copied = first.sql
    connection.execute(f"{begin} insert into scored values ({label}, 0.8, 0)")
    if label == "null":
        assert connection.sql(copied).fetchall() == [(2, 2, 1, 0.75)]
        assert [(row["n_missing"], row["auc"]) for row in ev.summary()] == [(1, 0.75)]
    else:
        with pytest.raises(sqlroc.DataError, match="holds values that include 0, 2, 1"):
            ev.summary().rows()
    assert connection.sql("select count(*) from scored").fetchall() == [(5,)]


@pytest.mark.parametrize("size", [3, 5_000])
@pytest.mark.parametrize("source", ["scored", "frame", "{folder}/scored.parquet"])
def test_the_callers_loop_goes_on(size, source, tmp_path):
    connection = duckdb.connect()
    connection.execute(f"copy (from {ROWS}) to '{tmp_path}/scored.parquet'")
    connection.register("frame", connection.sql(f"from {ROWS}").df())
    connection.execute(f"begin; create temp table scored as from {ROWS}")
    query = f"select range as n, 'nan'::double as x, date '2024-01-31', [1.50], null, 'é' from range({size})"
    expected = connection.execute(query).fetchall()
    description, seen = connection.execute(query).description, []
    while row := connection.fetchone():
        seen.append(row)
        if len(seen) < 3:
            ev = evaluate_table(source.format(folder=tmp_path), connection=connection, score="s", label="y")
            assert (ev.auc, ev.roc_auc().to_pandas()["auc"][0]) == (0.75, 0.75)
            with pytest.raises(sqlroc.DataError):
                ev.confusion_matrix(1, cost_fn=expr("-s"), cost_fp=1).rows()
    assert repr(seen) == repr(expected)
    assert repr(connection.description) == repr(description)
    connection.execute("rollback")
    assert connection.sql(CATALOG).fetchall() == [("frame",)]


def test_an_unread_result_never_blocks_the_connection():
    connection = duckdb.connect().execute(f"create table scored as from {ROWS}")
    for _ in range(2):
        assert evaluate_table("scored", connection=connection, score="s", label="y").auc == 0.75
        assert connection.sql("select 1").fetchall() == [(1,)]
        connection.execute("from range(5000)").fetchone()


def test_a_result_too_large_to_set_aside_is_not_ended_in_silence():
    connection = duckdb.connect().execute(f"create table scored as from {ROWS}")
    connection.execute("select range, range, range, range from range(10_000_000_000)").fetchone()
    with pytest.raises(sqlroc.EngineError, match=r"over 250,000 unread rows.*cursor\(\)"):
        evaluate_table("scored", connection=connection, score="s", label="y").roc_auc().rows()
    assert evaluate_table("scored", connection=connection, score="s", label="y").auc == 0.75
