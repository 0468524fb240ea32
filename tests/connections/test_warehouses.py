"""Each way to name a connection, the caller's transaction, and passwords."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from urllib.parse import urlparse

import pytest
import sqlalchemy

import sqlroc
from sqlroc import evaluate_table
from sqlroc.engines.connect import engine_for

TYPES = {"y": "whole", "s": "double", "three": "whole", "100% of ?": "double", "words": "text"}
ROWS = [[1, 0.9, 1, 0.9, "a"], [0, 0.7, 2, 0.7, "b"], [1, 0.5, 1, 0.5, "c"], [0, 0.1, 0, 0.1, "d"]]
SERVERS = ("postgres", "mysql", "mariadb", "trino")


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "sqlroc", *arguments], capture_output=True, text=True)


def sqlalchemy_engine(warehouse):
    driver = {"postgres": "+psycopg", "trino": ""}.get(warehouse.name, "+pymysql")
    return sqlalchemy.create_engine(warehouse.url.replace("://", f"{driver}://"))


def test_names_are_looked_up(warehouse):
    table = warehouse.table(TYPES, ROWS)
    assert warehouse.evaluate(table, score="100% of ?", label="Y", where="words like '%'").auc == 0.75
    with pytest.raises(sqlroc.ArgumentError, match="Did you mean 'three'"):
        warehouse.evaluate(table, score="s", label="thre")
    with pytest.raises(sqlroc.DataError, match="score words holds text"):
        warehouse.evaluate(table, score="words", label="y").roc_auc().rows()


@pytest.mark.engines(*SERVERS)
def test_sqlalchemy_and_urls(warehouse):
    table, engine = warehouse.table(TYPES, ROWS), sqlalchemy_engine(warehouse)
    with engine.connect() as connection:
        for way in (engine, connection, warehouse.url):
            assert evaluate_table(table, connection=way, score="100% of ?", label="y").auc == 0.75
        assert not connection.in_transaction()
    engine.dispose()
    done = command("roc-auc", table, "--db", warehouse.url, "--score", "s", "--label", "y", "--format", "csv")
    assert done.stdout.splitlines()[-1] == "2,2,0,0.75"


@pytest.mark.engines("postgres", "mysql", "mariadb")
def test_the_callers_transaction_is_left_as_it_was(warehouse):
    table, engine = warehouse.table(TYPES, ROWS), sqlalchemy_engine(warehouse)
    with engine.connect() as connection:
        driver = connection.connection.dbapi_connection
        assert evaluate_table(table, connection=driver, score="s", label="y").auc == 0.75
        # A transaction left open by that query would hold a snapshot, or a lock against this.
        warehouse.execute(f"alter table {table} add column later integer")
        connection.exec_driver_sql(f"delete from {table} where s = 0.7")
        with pytest.raises(sqlroc.DataError):
            evaluate_table(table, connection=driver, score="s", label="s").roc_auc().rows()
        assert evaluate_table(table, connection=driver, score="s", label="y").auc == 1
        assert warehouse.evaluate(table, score="s", label="y").auc == 0.75
        connection.commit()
    engine.dispose()
    assert warehouse.evaluate(table, score="s", label="y").auc == 1


@pytest.mark.engines("postgres", "mysql")
@pytest.mark.parametrize("password", ["hunter2secret", "hunter2%40secret", "hunter2@secret"])
def test_a_password_is_in_no_message(warehouse, password):
    scheme, rest = warehouse.url.split("://")
    url = f"{scheme}://nobody:{password}@{rest.split('@')[1]}"
    with pytest.raises(sqlroc.SqlrocError) as raised:
        evaluate_table("scored", connection=url, score="s", label="y")
    done = command("check", "--db", url)
    said = "".join(traceback.format_exception(raised.value)) + done.stdout + done.stderr
    assert done.returncode == 1
    assert "hunter2" not in said
    assert "secret" not in said.replace("secrets", "")


@pytest.mark.engines("postgres")
def test_check_creates_nothing_and_can_be_pasted(warehouse):
    done = command("check", "--db", f"{warehouse.url}?options=-c%20default_transaction_read_only%3Don")
    assert (done.returncode, done.stdout.splitlines()[-1].split(", ")[1]) == (0, "0 failed on postgres")
    script = command("check", "--sql", "--dialect", "postgres").stdout
    pasted = subprocess.run(["psql", "-XAt", warehouse.url], input=script, capture_output=True, text=True, check=True)
    assert [line.split("|")[-1] for line in pasted.stdout.splitlines()] == ["pass"] * (
        len(done.stdout.splitlines()) - 1
    )


def test_check_on_duckdb():
    done = command("check")
    assert (done.returncode, done.stdout.splitlines()[-1].split(", ")[1]) == (0, "0 failed on duckdb")


def test_a_sqlite_file_is_opened_read_only_and_never_made(tmp_path):
    with sqlite3.connect(tmp_path / "a.db") as writer:
        writer.executescript("create table t (y, s); insert into t values (1, 2), (0, 1)")
    assert evaluate_table("t", connection=f"sqlite:///{tmp_path}/a.db", score="s", label="y").auc == 1
    with pytest.raises(sqlroc.ArgumentError, match="no database file"):
        evaluate_table("t", connection=tmp_path / "b.db", score="s", label="y")
    assert [path.name for path in tmp_path.iterdir()] == ["a.db"]


@pytest.mark.engines("duckdb", "postgres", "mysql", "mariadb")
def test_threads_share_a_connection(warehouse):
    table = warehouse.table(TYPES, ROWS)

    def recall(threshold):
        return warehouse.evaluate(table, score="s", label="y").confusion_matrix(threshold)["recall"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(recall, [0.5, 0.6, 1] * 8)) == [1, 0.5, 0] * 8


def test_a_sqlite_file_in_other_threads(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as writer:
        writer.executescript("create table t (y, s); insert into t values (1, 2), (0, 1)")
    evaluation = evaluate_table("t", connection=tmp_path / "a.db", score="s", label="y")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda cut: evaluation.confusion_matrix(cut)["tp"], [2, 3] * 4)) == [1, 0] * 4


def assert_fetched_whole(connection, table):
    rows = evaluate_table(table, connection=connection, score="s", label="y", group_by="g").score_counts().table.values
    assert rows == [("é", 0.1 + 0.2, 1, 0), ("é", 0.3, 0, 1)]


NEAR = {"g": "text", "y": "whole", "s": "double"}, [["é", 1, 0.1 + 0.2], ["é", 0, 0.3]]


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("row_factory", [sqlite3.Row, lambda cursor, row: row[0]])
def test_sqlites_factories(warehouse, row_factory):
    table, connection = warehouse.table(*NEAR), warehouse.connection
    connection.row_factory, connection.text_factory = row_factory, bytes
    try:
        assert_fetched_whole(connection, table)
        assert (connection.row_factory, connection.text_factory) == (row_factory, bytes)
    finally:
        connection.row_factory, connection.text_factory = None, str


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("state", ["autocommit", "idle", "in a transaction"])
def test_postgres_settings_and_factories(warehouse, state):
    import psycopg.rows

    table = warehouse.table(*NEAR)
    options = {"options": "-c extra_float_digits=-3", "row_factory": psycopg.rows.scalar_row, "prepare_threshold": 0}
    with psycopg.connect(warehouse.url, autocommit=state == "autocommit", **options) as connection:
        if state == "in a transaction":
            connection.execute("select 1")
        status = connection.info.transaction_status
        assert_fetched_whole(connection, table)
        assert connection.info.transaction_status == status
        assert connection.execute("show extra_float_digits").fetchone() == "-3"


@pytest.mark.engines("mysql", "mariadb")
def test_mysql_settings_and_cursors(warehouse):
    import pymysql.cursors

    table, options = warehouse.table(*NEAR), {"init_command": "set sql_select_limit = 1"}
    place = {"host": "127.0.0.1", "port": urlparse(warehouse.url).port, "user": "root", "database": "sqlroc"}
    with pymysql.connect(**place, cursorclass=pymysql.cursors.SSDictCursor, **options) as connection:
        assert_fetched_whole(connection, table)
        assert len(evaluate_table(table, connection=connection, score="s", label="y").roc_curve()) == 3


@pytest.mark.engines("spark")
def test_spark_ml_vectors(warehouse):
    from pyspark.ml.functions import array_to_vector

    rows = warehouse.connection.sql("select array(0.1d, 0.9d) as a, 1 as y")
    rows.select(array_to_vector("a").alias("probability"), "y").createOrReplaceTempView("predictions")
    with pytest.raises(sqlroc.DataError, match=r"Spark ML vectors.*vector_to_array"):
        warehouse.evaluate("predictions", score="probability", label="y").roc_auc().rows()


@pytest.mark.engines("spark", "trino")
def test_ctrl_c_cancels_the_query(warehouse):
    if warehouse.name == "spark":
        source, running = "range(1000000000000)", warehouse.connection.sparkContext.statusTracker().getActiveJobsIds
    else:
        source = ", ".join(f"unnest(sequence(1, 10000)) as {name} ({name})" for name in ("id", "b", "c"))
        others = "select 1 from system.runtime.queries where state = 'RUNNING' and query not like '%runtime%'"
        running = partial(engine_for(warehouse.url).fetch, others)
    query = sqlroc.expr(f"select id % 2 as y, rand() * 0 + id % 7 as s from {source}")
    result = warehouse.evaluate(query, score="s", label="y", plan="group").roc_auc()

    def is_running():
        return bool(getattr(found := running(), "values", found))

    def press_ctrl_c():
        wait_until(is_running)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        result.rows()
    assert wait_until(lambda: not is_running())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()
