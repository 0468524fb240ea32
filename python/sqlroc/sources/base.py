"""A source that an engine can read."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlroc.engines.base import Engine
from sqlroc.errors import ArgumentError, DataError, suggestion
from sqlroc.rendering.dialects import quote_name
from sqlroc.rendering.translation import Column

_INTEGER_TYPE = re.compile("U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
_NUMBER_TYPE = re.compile(rf'{_INTEGER_TYPE.pattern}|FLOAT|DOUBLE|DECIMAL\(.*\)|"?NULL"?|')


class Source:
    """A table on an engine. Names are looked up in it, ignoring letter case and outer spaces."""

    files: Sequence[Path] = ()

    def __init__(self, engine: Engine, table: str, size: int | None = None) -> None:
        self.engine = engine
        self.size = size
        self._table = table
        self.types = engine.column_types(table)

    def table(self, macro: str, arguments: Mapping[str, Any]) -> str:
        """What follows FROM, once every column of these translated arguments has been asked for."""
        return self._table

    def column(self, name: str, argument: str, numeric: bool) -> Column:
        dialect = self.engine.dialect
        found = self.find(name, argument)
        sql = quote_name(found, dialect)
        if numeric:
            sql = as_number(sql, self.types[found], f"{argument} {found}")
        return Column.of(sql, found if argument != "score" else name, dialect)

    def notice(self, expression: str) -> None:
        pass

    def find(self, name: str, argument: str) -> str:
        if name in self.types:
            return name
        alike = [column for column in self.types if loosely(column) == loosely(name)]
        if alike and f"{name}_1" in self.types:
            # DuckDB reads the columns `p` and `P` of a Parquet file as `p` and `P_1`.
            return f"{name}_1"
        if len(alike) > 1:
            raise ArgumentError(f"{argument} {name!r} could be any of {alike}. Give its exact name.")
        if not alike:
            raise ArgumentError(f"{argument}: there is no column {name!r}. {suggestion(name, self.types)}")
        return alike[0]


def loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def as_number(sql: str, kind: str, title: str) -> str:
    if kind == "BOOLEAN":
        return f"cast({sql} as integer)"
    if not _NUMBER_TYPE.fullmatch(kind):
        holds = "text" if kind.startswith(("VARCHAR", "STRING", "ENUM")) else f"values of type {kind[:40]}"
        raise DataError(f"{title} holds {holds}. Cast it to a number, as with sqlroc.expr.")
    return sql
