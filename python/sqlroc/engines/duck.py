"""DuckDB: the caller's connection or relation, or a database of our own."""

import atexit
import os
import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from operator import methodcaller
from pathlib import Path
from typing import Any

import duckdb

from sqlroc.engines.base import Engine, Rows
from sqlroc.engines.interrupts import stopping

# DuckDB's own batches of a million rows are grown by copying.
_BATCH_ROWS = 32_768
_TO_FRAME = {
    "pandas": methodcaller("df"),
    "polars": methodcaller("pl", _BATCH_ROWS),
    "arrow": methodcaller("to_arrow_table", _BATCH_ROWS),
}
_OPENING = threading.Lock()


class DuckDB(Engine):
    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection, borrowed: bool = True) -> None:
        self.connection = connection
        self._borrowed = borrowed
        self._in_transaction = borrowed
        self._lock = threading.RLock()

    @contextmanager
    def _running(self) -> Iterator[None]:
        """DuckDB 2 notices Ctrl-C only between tasks, and one task may be the whole query."""
        with self._lock, self.explaining_errors(), stopping(self.connection.interrupt):
            yield

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
        """Binds first and runs on fetching: a query that does not bind then aborts no transaction."""
        with self._running():
            yield self.connection.sql(sql)

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        """For statements on a private connection."""
        with self._running():
            self.connection.execute(sql, parameters or None)

    def register(self, name: str, frame: Any) -> None:
        """Shows a frame to a private connection as a view."""
        with self._running():
            self.connection.register(name, frame)

    def fetch(self, sql: str) -> Rows:
        return self._related(sql) if self._in_transaction else self._executed(sql)

    def column_types(self, table: str) -> dict[str, str]:
        with self.relation(f"select * from {table}") as relation:
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def frame(self, sql: str, library: str) -> Any:
        with self.relation(sql) as relation:
            return _TO_FRAME[library](relation)

    def failure_aborts_transaction(self) -> bool:
        # Outside a transaction, each statement gets a new id.
        self._in_transaction = self._borrowed and self._transaction_id() == self._transaction_id()
        return self._in_transaction

    def _transaction_id(self) -> Any:
        return self._executed("select txid_current()").values

    def _related(self, sql: str) -> Rows:
        with self.relation(sql) as relation:
            return Rows(relation.columns, relation.fetchall())

    def _executed(self, sql: str) -> Rows:
        """Skips the relation's second binding, a third of the time on small tables."""
        with self._running():
            cursor = self.connection.execute(_parsed(sql))
            return Rows([column[0] for column in cursor.description], cursor.fetchall())


class DuckDBRelation(DuckDB):
    """A relation does not tell its connection, but runs a query in which it has a name."""

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        self.name = f"sqlroc_{uuid.uuid4().hex[:8]}"
        self._relation = relation
        self._borrowed = self._in_transaction = True
        self._lock = threading.RLock()

    def _executed(self, sql: str) -> Rows:
        return self._related(sql)

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
        with self._lock, self.explaining_errors(), stopping(lambda: None):
            try:
                relation = self._relation.query(self.name, sql)
                assert relation is not None
                yield relation
            finally:
                self._relation.query(self.name, f"drop view if exists {self.name}")


@lru_cache(maxsize=64)
def _parsed(sql: str) -> duckdb.Statement:
    """Parsing is a sixth of a repeated query's time on a small table."""
    [statement] = private_duckdb().connection.extract_statements(sql)
    return statement


def private_duckdb() -> DuckDB:
    """A session of our in-memory database. Its temporary tables are its own, and go with it."""
    with _OPENING:
        return DuckDB(_private_database(os.getpid()).cursor(), borrowed=False)


def open_duckdb_file(path: Path) -> DuckDB:
    config = {"temp_directory": _spill_folder(path.resolve())}
    return DuckDB(duckdb.connect(path, read_only=True, config=dict(config)), borrowed=False)


@cache
def _private_database(process: int) -> duckdb.DuckDBPyConnection:
    """One per process: opening a database takes longer than evaluating a small table."""
    # Without replacements, a name in a user's query never resolves to one of our own Python variables.
    return duckdb.connect(config={"temp_directory": _spill_folder(process), "python_enable_replacements": False})


@cache
def _spill_folder(database: int | Path) -> str:
    """DuckDB would spill into the working directory. It makes this folder only when it needs it.

    There is one for each database, as DuckDB opens a file again only under the same settings.
    """
    folder = Path(tempfile.gettempdir(), f"sqlroc-{uuid.uuid4().hex}")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return str(folder)
