"""A connection to any engine, on which tests can put small tables."""

import itertools
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlparse

import duckdb

import sqlroc
from sqlroc.engines.connect import engine_for
from sqlroc.rendering.inline import inline_table
from support import servers

EMBEDDED = ["duckdb", "sqlite"]
ALL = [*EMBEDDED, "postgres", "mysql", "mariadb", "clickhouse", "spark", "trino", "zetasql"]
# Each query takes these a second or more.
SLOW = ["spark", "trino", "zetasql"]
QUICK = [name for name in ALL if name not in SLOW]

# Compiling each query to Java takes far longer than running it on a few rows.
SMALL_DATA = {"spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN"}


class Warehouse:
    def __init__(self, name, connection, url=None):
        self.name, self.connection, self.url = name, connection, url
        self.engine = engine_for(connection, "bigquery" if name == "zetasql" else None)
        self.dialect = self.engine.dialect
        self._numbers = itertools.count(1)

    def execute(self, statement):
        if self.name == "spark":
            self.connection.sql(statement).collect()
        elif self.name == "duckdb":
            self.connection.execute(statement)
        else:
            with closing(self.connection.cursor()) as cursor:
                cursor.execute(statement)

    def fetch(self, sql):
        columns, rows = self.engine.fetch(sql)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def table(self, types, rows):
        """Stores the rows, and gives the table's name. `types` is as for `inline_table`."""
        name = f"scored_{next(self._numbers)}"
        kind = {"spark": "temporary view {}", "clickhouse": "table {} engine = Memory"}.get(self.name, "table {}")
        self.execute(f"create {kind.format(name)} as select * from {inline_table(types, rows, self.dialect)}")
        return name

    def evaluate(self, table, **arguments):
        return sqlroc.evaluate_table(table, connection=self.connection, dialect=self.dialect, **arguments)


@contextmanager
def open_warehouse(name):
    with ExitStack() as stack:
        url = None
        if name == "duckdb":
            connection = duckdb.connect()
        elif name == "sqlite":
            connection = sqlite3.connect(":memory:", isolation_level=None)
        elif name == "postgres":
            import psycopg

            url = stack.enter_context(servers.postgres())
            connection = psycopg.connect(url, autocommit=True)
        elif name in ("mysql", "mariadb"):
            import pymysql

            url = stack.enter_context(servers.mysql(name))
            connection = pymysql.connect(
                host="127.0.0.1", port=urlparse(url).port, user="root", database="sqlroc", autocommit=True
            )
        elif name == "clickhouse":
            from chdb import dbapi

            connection = dbapi.connect()
        elif name == "zetasql":
            from support.zetasql_connection import Connection

            connection = Connection()
        elif name == "trino":
            import trino

            url = stack.enter_context(servers.trino())
            connection = trino.dbapi.connect(
                "127.0.0.1", urlparse(url).port, user="sqlroc", catalog="memory", schema="default"
            )
        else:
            connection = stack.enter_context(servers.spark(**SMALL_DATA))
        if name != "spark":
            stack.callback(connection.close)
        yield Warehouse(name, connection, url)
