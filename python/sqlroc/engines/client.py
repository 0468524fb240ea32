"""Any connection but DuckDB's. Its transaction stays as it was, and its settings do not change what is fetched."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from typing import Any

from sqlroc.engines.base import Engine, Rows, lock_of
from sqlroc.engines.column_types import ColumnType, column_type
from sqlroc.engines.drivers import Answer, driver_of

_RUN_SIDE_BY_SIDE = ("athena", "bigquery", "snowflake", "spark")
_FIRST_OID_OF_USERS = 16384
# Fewer digits would round the scores on their way here. Compiling a long query takes longer than running it.
_POSTGRES_SETTINGS = """select set_config('extra_float_digits', '3', true), set_config('datestyle', 'ISO', true),
    set_config('jit', 'off', true)"""


class Client(Engine):
    """`connection` may also be a SQLAlchemy engine, whose pool then lends a connection for each query."""

    def __init__(self, connection: Any, dialect: str, secrets: tuple[str, ...] = ()) -> None:
        self._connection, self.dialect, self.secrets = connection, dialect, secrets

    def fetch(self, sql: str) -> Rows:
        description, rows = self._query(sql)
        return Rows([column[0] for column in description], rows)

    def column_types(self, table: str) -> dict[str, ColumnType]:
        types = {}
        for name, code, *_ in self._query(f"select * from {table} limit 0")[0]:
            types[name] = column_type(code, self.dialect)
            if self.dialect == "postgres" and isinstance(code, int) and code >= _FIRST_OID_OF_USERS:
                labels = f"select enumlabel::text from pg_catalog.pg_enum where enumtypid = {code}"
                if levels := tuple(label for (label,) in self.fetch(f"{labels} order by enumsortorder").values):
                    types[name] = ColumnType("text", levels=levels)
        return types

    def failure_aborts_transaction(self) -> bool:
        # Neither has savepoints.
        return self.dialect in ("redshift", "trino") and bool(_in_transaction(self._connection))

    def stored_in(self) -> list[str]:
        return [path for *_, path in self.fetch("pragma database_list").values] if self.dialect == "sqlite" else []

    def _query(self, sql: str) -> Answer:
        if self.dialect == "mysql" and not re.search(r"(?i)\blimit \d+\s*$", sql):
            # Only a limit of our own lifts sql_select_limit.
            sql += f"\nlimit {2**63 - 1}"
        with (
            self.explaining_errors(),
            self._connected() as connection,
            nullcontext() if self.dialect in _RUN_SIDE_BY_SIDE else lock_of(connection),
            _transaction_untouched(connection, self.dialect),
        ):
            return driver_of(connection)[1](connection, sql)

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        if hasattr(self._connection, "raw_connection"):
            with closing(self._connection.raw_connection()) as pooled:
                yield pooled.dbapi_connection
        else:
            yield self._connection


def _in_transaction(connection: Any) -> bool | None:
    """None where the driver does not tell."""
    if hasattr(getattr(connection, "info", None), "transaction_status"):
        return bool(connection.info.transaction_status)
    if hasattr(connection, "server_status"):
        # PyMySQL does not refresh the status after a SELECT.
        _execute(connection, "do 0")
        return bool(connection.server_status & 1)
    if hasattr(connection, "start_transaction") and hasattr(connection, "transaction"):
        return connection.transaction is not None
    return getattr(connection, "in_transaction", None)


@contextmanager
def _transaction_untouched(connection: Any, dialect: str) -> Iterator[None]:
    """Ends a transaction that our query began, and shields one that the caller had open."""
    was_open = _in_transaction(connection)
    with ExitStack() as undo:
        if dialect == "postgres" and was_open:
            _execute(connection, "savepoint sqlroc")
            undo.callback(_undo, connection, "rollback to savepoint sqlroc", "release savepoint sqlroc")
        elif dialect == "postgres" and was_open is False and connection.autocommit:
            _execute(connection, "begin")
            undo.callback(_undo, connection, "rollback")
        elif was_open is False and dialect != "sqlite":
            undo.callback(_undo, connection)
        if dialect == "postgres" and was_open is not None:
            _execute(connection, _POSTGRES_SETTINGS)
        yield


def _undo(connection: Any, *statements: str) -> None:
    """A lost connection has nothing left to undo, and the query's own error says why."""
    with suppress(Exception):
        for statement in statements:
            _execute(connection, statement)
        if not statements:
            connection.rollback()


def _execute(connection: Any, statement: str) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute(statement)
