"""The table that a macro gives. It is read once, in the form that is first asked for."""

import threading
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from sqlroc.catalog.declarations import declaration
from sqlroc.engines.base import Rows
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import SqlrocError
from sqlroc.query.duckdb_rows import Frame, as_frame, has_plain_types, relation_of
from sqlroc.query.runner import Runner
from sqlroc.query.table import Table
from sqlroc.rendering.dialects import trait

T = TypeVar("T")


class Result(Table):
    """A query that runs when its rows are first asked for."""

    def __init__(
        self, runner: Runner, macro: str, arguments: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
    ) -> None:
        self.macro = macro
        self.defaults = dict(defaults or {})
        self.arguments = runner.accepted(arguments, declaration(macro).gives_rows)
        self.group_names = runner.group_names
        self._runner: Runner | None = runner
        self._sql = ""
        self._files: list[Path] = []
        self._rows: Rows | None = None
        self._frame: Frame | None = None
        self._lock = threading.RLock()

    @property
    def runner(self) -> Runner:
        if self._runner is None:
            raise SqlrocError("this result was pickled, so it has its rows but not its source. Plot it before that.")
        return self._runner

    @property
    def input_files(self) -> list[Path]:
        """The files that no output may replace."""
        return self._runner.input_files if self._runner else self._files

    @property
    def sql(self) -> str:
        return self._sql or self.runner.sql(self.macro, self.arguments)

    @property
    def columns(self) -> list[str]:
        return list((self._frame or self.table).columns)

    @property
    def table(self) -> Rows:
        """The column names, and each row as a tuple."""
        with self._lock:
            if self._rows is None and self._frame:
                with relation_of(self._frame) as relation:
                    rows = Rows(self._frame.columns, relation.fetchall(), self._frame.types)
                self._rows = self._alike_on_every_engine(rows)
            elif self._rows is None:
                self._rows = self._alike_on_every_engine(self._read(self.runner.engine.fetch))
            return self._rows

    def streamed(self, write: Callable[[duckdb.DuckDBPyRelation], None], last_use: bool = False) -> None:
        with self._lock:
            if self._is_unread_on_duckdb() and last_use:
                self._read(partial(self._on_relation, write))
                return
            if self._is_unread_on_duckdb():
                self._frame = self._read(partial(self._on_relation, partial(as_frame, "arrow")))
        with relation_of(self._frame or self.table) as relation:
            write(relation)

    def kind_of(self, column: str) -> str:
        return declaration(self.macro).kind_of(column)

    def __len__(self) -> int:
        return len(self._frame.table if self._frame else self.table.values)

    def __getstate__(self) -> dict[str, Any]:
        """The rows travel, and the source stays."""
        left_behind: dict[str, Any] = {"_frame": None, "_runner": None, "_lock": None, "defaults": {}}
        return {**vars(self), "_rows": self.table, "_sql": self.sql, "_files": self.input_files, **left_behind}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _as(
        self, library: str, kind: type, from_lists: Callable[[Any], Any], from_relation: Callable[[Any], Any]
    ) -> Any:
        with self._lock:
            if self._is_unread_on_duckdb():
                self._frame = self._read(partial(self._on_relation, partial(as_frame, library)))
        if self._frame and isinstance(self._frame.table, kind):
            return self._frame.table
        if not (self._frame or has_plain_types(self.table)):
            return from_lists(self.table.by_column())
        with relation_of(self._frame or self.table) as relation:
            return from_relation(relation)

    def _is_unread_on_duckdb(self) -> bool:
        return self._rows is None and self._frame is None and isinstance(self.runner.engine, DuckDB)

    def _on_relation(self, use: Callable[[duckdb.DuckDBPyRelation], T], sql: str) -> T:
        assert isinstance(self.runner.engine, DuckDB)
        with self.runner.engine.relation(sql) as relation:
            return use(relation)

    def _read(self, fetch: Callable[[str], T]) -> T:
        found, self._sql = self.runner.run(lambda sql: (fetch(sql), sql), self.macro, self.arguments)
        return found

    def _alike_on_every_engine(self, rows: Rows) -> Rows:
        """Drivers give sums as decimals or floats, truths as 0 or 1, SQLite dates as text, and Snowflake our
        names in capitals.
        """
        about = declaration(self.macro)
        users = [*self.group_names, *(self.runner.source.names if about.gives_rows else ())]
        names = rows.columns
        if trait(self.runner.engine.dialect, "names_fold_up"):
            own = {name.upper(): name for name in users} | {name: name for name in users}
            names = [own.get(name, name.lower()) for name in names]
        period = {"period": "period"} if "time" in self.runner.inputs else {}
        columns = [
            values if name in users else _tidied(period.get(name) or about.kind_of(name), values)
            for name, values in zip(names, zip(*rows.values, strict=True), strict=False)
        ]
        return Rows(names, list(zip(*columns, strict=True)), rows.types)


def _tidied(kind: str, values: Sequence[Any]) -> Sequence[Any]:
    types = set(map(type, values))
    if kind == "flag":
        return [None if value is None else bool(value) for value in values]
    if kind == "period" and str in types:
        return [value and (datetime if " " in value else date).fromisoformat(value) for value in values]
    if types & {float, Decimal} and kind in ("count", "cases") and all(v is None or v % 1 == 0 for v in values):
        return [None if value is None else int(value) for value in values]
    if Decimal in types and kind not in ("score", "key"):
        return [None if value is None else float(value) for value in values]
    return values
