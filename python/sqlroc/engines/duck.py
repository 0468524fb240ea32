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
from pathlib import Path
from typing import Any

import duckdb

from sqlroc.engines.base import Engine, Rows, lock_of
from sqlroc.engines.column_types import ColumnType, column_type
from sqlroc.engines.interrupts import stopping
from sqlroc.errors import EngineError
from sqlroc.rendering.dialects import duckdb_text, quote_name

IS_VERSION_1 = duckdb.__version__.startswith("1.")
_MOST_CELLS_SET_ASIDE = 1_000_000
_CALL = compile("sqlroc_method(*sqlroc_arguments)", "<sqlroc>", "eval")
_OPENING = threading.Lock()


class DuckDB(Engine):
    """A connection that sqlroc opened."""

    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._frames: dict[str, Any] = {}
        self._lock = lock_of(connection)

    def show(self, frames: dict[str, Any]) -> None:
        """Makes these tables in Python's memory, and no earlier ones, known by name."""
        earlier, self._frames = self._frames, frames
        if IS_VERSION_1:
            # It can crash on an Arrow table that it found among variables.
            with self.running() as connection:
                for name in earlier:
                    connection.unregister(name)
                for name, frame in frames.items():
                    connection.register(name, frame)

    @contextmanager
    def running(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """DuckDB 2 notices Ctrl-C only between tasks, and one task may be the whole query."""
        with self._lock, self.explaining_errors(), stopping(self.connection.interrupt):
            yield self.connection

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
        """Binds first and runs on fetching: a query that does not bind then aborts no transaction."""
        with self.running() as connection:
            yield self._among_frames(connection.sql, sql)

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        with self.running() as connection:
            self._among_frames(connection.execute, sql, parameters or None)
            return connection.fetchall()

    def fetch(self, sql: str) -> Rows:
        """Skips a relation's second binding, a third of the time on small tables."""
        with self.running() as connection:
            names, types, *_ = zip(*self._among_frames(connection.execute, _parsed(sql)).description, strict=True)
            return Rows(list(names), connection.fetchall(), list(map(str, types)))

    def column_types(self, table: str) -> dict[str, ColumnType]:
        with self.relation(f"select * from {table}") as relation:
            return dict(zip(relation.columns, map(_column_type, relation.types), strict=True))

    def failure_aborts_transaction(self) -> bool:
        return False

    def stored_in(self) -> list[str]:
        query = "select path from duckdb_databases() union all select sql from duckdb_views() where not internal"
        with self.session():
            return [text for (text,) in self.fetch(query).values if text]

    def _among_frames(self, method: Any, *arguments: Any) -> Any:
        """DuckDB looks for a table among its caller's variables. That is quicker than a view, and sees only these."""
        return eval(_CALL, {"sqlroc_method": method, "sqlroc_arguments": arguments, **self._frames})

    def _fetch_bound(self, sql: str) -> Rows:
        with self.relation(sql) as relation:
            return Rows(relation.columns, relation.fetchall(), list(map(str, relation.types)))


class CallersDuckDB(DuckDB):
    """Only the connection itself sees the caller's temporary tables and transaction, so no cursor will do."""

    _in_transaction = True
    _is_set_aside = False

    def fetch(self, sql: str) -> Rows:
        with self.session():
            return self._fetch_bound(sql) if self._in_transaction else super().fetch(sql)

    def failure_aborts_transaction(self) -> bool:
        # Outside a transaction, each statement gets a new id.
        with self.session():
            self._in_transaction = super().fetch("select txid_current()") == super().fetch("select txid_current()")
        return self._in_transaction

    @contextmanager
    def session(self) -> Iterator[None]:
        """Any query ends the result that the caller is reading. So its rest is set aside, and handed back after."""
        with self._lock:
            was_set_aside, rest = self._is_set_aside, None if self._is_set_aside else self._unread_rows()
            self._is_set_aside = True
            try:
                yield
            finally:
                self._is_set_aside = was_set_aside
                if rest:
                    query, columns = as_query(rest)
                    # Unlike a SELECT, a CALL runs to its end, and leaves the connection free.
                    given = ", ".join(f"${place}" for place in range(1, len(columns) + 1))
                    with self.running() as connection:
                        connection.execute(f"call query(if(row({given}) is null, '', {duckdb_text(query)}))", columns)

    def _unread_rows(self) -> Rows | None:
        with self.running() as connection:
            names, types, *_ = [*zip(*connection.description or (), strict=True), (), ()]
            most = _MOST_CELLS_SET_ASIDE // max(len(names), 1)
            try:
                rows = connection.fetchmany(most + 1) if names else []
            except duckdb.InvalidInputException as error:
                if "No open result" not in str(error) and "result closed" not in str(error):
                    raise
                return None
            if len(rows) > most:
                connection.execute("select 1").fetchall()
                raise EngineError(
                    f"the connection had over {most:,} unread rows of an earlier query, which are now lost. "
                    "To evaluate while reading so many, read them on connection.cursor(). Otherwise call again."
                )
        # A statement that writes leaves its count of rows, which nobody is waiting for.
        is_awaited = len(rows) > (names == ("Count",))
        return Rows(list(names), rows, list(map(str, types))) if is_awaited else None


class DuckDBRelation(DuckDB):
    """A relation does not tell its connection, but runs a query in which it has a name."""

    _lock = threading.RLock()

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        self.name = f"sqlroc_{uuid.uuid4().hex[:8]}"
        self._relation = relation

    def fetch(self, sql: str) -> Rows:
        return self._fetch_bound(sql)

    def failure_aborts_transaction(self) -> bool:
        return self.fetch("select txid_current()") == self.fetch("select txid_current()")

    def stored_in(self) -> list[str]:
        return [*super().stored_in(), self._relation.sql_query()]

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
        with self._lock, self.explaining_errors(), stopping(lambda: None):
            try:
                relation = self._relation.query(self.name, sql)
                assert relation is not None
                yield relation
            finally:
                if IS_VERSION_1:
                    self._relation.query(self.name, f"drop view if exists {self.name}")


def as_query(rows: Rows) -> tuple[str, list[list[Any]]]:
    """A query that gives rows from DuckDB again, in their types, and its parameters."""
    columns = [
        f"unnest(${place}::{kind}[]) as {quote_name(name, 'duckdb')}"
        for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
    ]
    # DuckDB would take a NaN for NULL.
    lists = [
        ["nan" if row[place] != row[place] else row[place] for row in rows.values] for place in range(len(columns))
    ]
    return f"select {', '.join(columns)}", lists


def _column_type(kind: Any) -> ColumnType:
    return (
        ColumnType("text", levels=tuple(kind.children[0][1])) if kind.id == "enum" else column_type(str(kind), "duckdb")
    )


@lru_cache(maxsize=64)
def _parsed(sql: str) -> duckdb.Statement:
    """Parsing is a sixth of a repeated query's time on a small table."""
    [statement] = private_duckdb().connection.extract_statements(sql)
    return statement


def private_duckdb() -> DuckDB:
    """A session of our in-memory database. Its temporary tables are its own, and go with it."""
    with _OPENING:
        return DuckDB(_private_database(os.getpid()).cursor())


def open_duckdb_file(path: Path) -> DuckDB:
    """Attached, as `connect` would hand back the database that it opened earlier under that name."""
    stem = path.name.split(".")[0]
    name = quote_name(f"{stem}_db" if stem.lower() in ("", "main", "memory", "system", "temp") else stem, "duckdb")
    return DuckDB(_new_database().execute(f"attach {duckdb_text(str(path))} as {name} (read_only); use {name}"))


@cache
def _private_database(process: int) -> duckdb.DuckDBPyConnection:
    """One per process: opening a database takes longer than evaluating a small table."""
    return _new_database()


def _new_database() -> duckdb.DuckDBPyConnection:
    # DuckDB would spill into the working directory. It makes this folder only when it needs it.
    folder = Path(tempfile.gettempdir(), f"sqlroc-{uuid.uuid4().hex}")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return duckdb.connect(config={"temp_directory": str(folder)}).execute("set global timezone = 'UTC'")
