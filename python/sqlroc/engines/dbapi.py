"""DB-API connections, bare or held by SQLAlchemy."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

from sqlroc.engines.base import Engine, Rows
from sqlroc.engines.interrupts import stopping

_POSTGRES_IDLE = 0
_POSTGRES_TEXT_TYPES = (25, 1042, 1043)
_MYSQL_IN_TRANSACTION = 1


class DBAPI(Engine):
    def __init__(self, connection: Any, dialect: str) -> None:
        self._connection = connection
        self.dialect = dialect

    def fetch(self, sql: str) -> Rows:
        description, rows = self._query(sql)
        return Rows([column[0] for column in description], rows)

    def column_types(self, table: str) -> dict[str, str]:
        description, _ = self._query(f"select * from {table} limit 0")
        return {name: "VARCHAR" if self._is_text(code) else "" for name, code, *_ in description}

    def failure_aborts_transaction(self) -> bool:
        # Neither has savepoints.
        if self.dialect == "trino":
            return getattr(self._connection, "transaction", None) is not None
        return self.dialect == "redshift" and not getattr(self._connection, "autocommit", True)

    def _connected(self) -> AbstractContextManager[Any]:
        return nullcontext(self._connection)

    def _query(self, sql: str) -> tuple[Any, list[tuple[Any, ...]]]:
        with (
            self.explaining_errors(),
            self._connected() as connection,
            _transaction_untouched(connection, self.dialect),
            closing(connection.cursor()) as cursor,
            stopping(connection.interrupt) if self.dialect == "sqlite" else nullcontext(),
        ):
            # With no parameters, no driver reads % or ? in the text.
            cursor.execute(sql)
            rows = [tuple(row.values() if isinstance(row, Mapping) else row) for row in cursor.fetchall()]
            return cursor.description, rows

    def _is_text(self, type_code: Any) -> bool:
        """Where an engine would fail on a text score before our own check could name it."""
        if self.dialect in ("postgres", "redshift"):
            return type_code in _POSTGRES_TEXT_TYPES
        return isinstance(type_code, str) and ("char" in type_code.lower() or "string" in type_code.lower())


class SQLAlchemyEngine(DBAPI):
    """Takes a connection from the pool for each query."""

    def __init__(self, engine: Any, dialect: str, secrets: tuple[str, ...] = ()) -> None:
        super().__init__(None, dialect)
        self._engine = engine
        self.secrets = secrets

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        with closing(self._engine.raw_connection()) as pooled:
            yield pooled.dbapi_connection


@contextmanager
def _transaction_untouched(connection: Any, dialect: str) -> Iterator[None]:
    """Ends a transaction that our query began, and shields one that the caller had open."""
    undo = []
    if hasattr(getattr(connection, "info", None), "transaction_status"):
        began = connection.info.transaction_status == _POSTGRES_IDLE
        if not began and dialect == "postgres":
            _execute(connection, "savepoint sqlroc")
            undo = ["rollback to savepoint sqlroc", "release savepoint sqlroc"]
    elif hasattr(connection, "server_status"):
        # PyMySQL does not refresh the status after a SELECT.
        _execute(connection, "do 0")
        began = not connection.server_status & _MYSQL_IN_TRANSACTION
    else:
        began = dialect == "mysql" and not getattr(connection, "in_transaction", True)
    try:
        yield
    finally:
        if began:
            connection.rollback()
        for statement in undo:
            _execute(connection, statement)


def _execute(connection: Any, statement: str) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute(statement)
