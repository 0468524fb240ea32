"""What sqlroc needs of a connection."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sqlroc.engines.column_types import ColumnType
from sqlroc.errors import DataError, EngineError, SqlrocError

_LOCKS: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()
_FINDING_LOCK = threading.Lock()


@dataclass
class Rows:
    """Unpacks as `columns, values`. Only DuckDB gives `types`."""

    columns: list[str]
    values: Sequence[Sequence[Any]]
    types: Sequence[str] = field(default=(), compare=False)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.columns, self.values))

    def by_column(self) -> dict[str, list[Any]]:
        return {name: [row[place] for row in self.values] for place, name in enumerate(self.columns)}


class Engine(ABC):
    dialect: str
    secrets: tuple[str, ...] = ()
    # The database file, if sqlroc opened it.
    path: Path | None = None

    @abstractmethod
    def fetch(self, sql: str) -> Rows:
        """Runs one query and leaves the connection as it was."""

    @abstractmethod
    def column_types(self, table: str) -> dict[str, ColumnType]: ...

    @abstractmethod
    def failure_aborts_transaction(self) -> bool:
        """Whether the caller has a transaction open that a failed query would end."""

    @abstractmethod
    def stored_in(self) -> list[str]:
        """The paths of an embedded database's files, and the SQL of its views, which may name more."""

    def session(self) -> AbstractContextManager[Any]:
        """Surrounds several queries in a row."""
        return nullcontext()

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Drivers share no base class for their errors, and may quote a password in them."""
        try:
            yield
        except (SqlrocError, ImportError):
            raise
        except Exception as error:
            if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise engine_error(error, self.dialect, self.secrets) from None


def lock_of(connection: Any) -> threading.RLock:
    """One for all who use the connection. Keep the connection as long as the lock."""
    with _FINDING_LOCK:
        return _LOCKS.setdefault(id(connection), threading.RLock())


def engine_error(error: Exception, dialect: str, secrets: Sequence[str]) -> SqlrocError:
    text = str(error).strip() or type(error).__name__
    for secret in secrets:
        text = text.replace(secret, "***")
    # What follows the first paragraph is a copy of the query or a stack trace.
    text = " ".join(text.split("\n\n")[0].split("\nLINE ")[0].split())[:600]
    if "sqlroc: " in text:
        return DataError(text.split("sqlroc: ", 1)[1])
    return EngineError(f"{dialect} said: {text}")
