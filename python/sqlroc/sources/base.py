"""A source that an engine can read."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlroc.engines.base import Engine
from sqlroc.engines.column_types import NUMBERS, ColumnType
from sqlroc.errors import ArgumentError, DataError, suggestion
from sqlroc.rendering.dialects import duckdb_text, quote_name
from sqlroc.rendering.translation import Column
from sqlroc.sources.needs import Needs, Use

TIMES = ("date", "timestamp", "instant")


class Limits(NamedTuple):
    """Where to find each result such as `<5`: a column of {bound, included, spelt}, NULL for measured ones."""

    table: str
    column: str


class Source:
    """A table on an engine. Columns are known by their place among `names`, and have `stored` names in SQL."""

    files: Sequence[Path] = ()
    # The table's name or query, as SQL.
    query = ""
    # Added to the message for a column that is not there.
    hint = ""

    def __init__(self, engine: Engine, table: str, size: int | None = None, names: Sequence[str] | None = None) -> None:
        self.engine, self.size, self._table = engine, size, table
        self._types = engine.column_types(table) if names is None else {}
        self.names = list(self._types if names is None else names)
        self.stored = list(self.names)
        self._places: dict[str, int] = {}

    def column(self, name: str, role: str, numeric: bool) -> Column:
        place = self._place(name, role)
        sql = quote_name(self.stored[place], self.engine.dialect)
        self._places[sql] = place
        return Column.of(sql, name if role == "score" else self.names[place], self.engine.dialect)

    def notice(self, expression: str) -> None:
        pass

    def keep(self, needs: Needs) -> None:
        """Called as soon as columns are named, so that the answer is for the data as it is now."""

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        """Yields what follows FROM. Call `typed`, and run the query, inside the block."""
        with self.engine.session():
            yield self._table

    def standalone(self, table: str) -> str:
        """The same rows, in SQL that runs without sqlroc."""
        return table

    def limits(self, column: Column) -> Limits | None:
        return None

    def typed(self, column: Column, use: Use, role: str) -> Column:
        """The column with its type and levels, if it is fit for its use. An expression stays as it is."""
        if column not in self._places:
            return column
        name, sql = self.stored[self._places[column]], str(column)
        kind, other, levels = self._type_of(name, use)
        title = name if loosely(name) == role else f"{role} {name}"
        levels = levels if use in (Use.SCORE, Use.KEY) else None
        if use in (Use.SCORE, Use.AMOUNT) and not levels:
            if kind == "boolean":
                sql, kind = f"case when {sql} then 1 when not {sql} then 0 end", "integer"
            elif other or kind not in (*NUMBERS, ""):
                raise DataError(f"{title} holds {_no_numbers(sql, kind, other, use)}")
        elif use is Use.TIME and (other or kind not in (*TIMES, "")):
            raise DataError(f"{title} holds {other or kind} values, not dates. {as_dates(sql, kind)}")
        elif use is Use.KEY and levels and kind == "text" and self.engine.dialect == "duckdb":
            sql = f"cast({sql} as enum({', '.join(map(duckdb_text, levels))}))"
        typed = Column.of(sql, column.name, self.engine.dialect)
        typed.type, typed.levels = kind, list(levels) if levels and use is Use.SCORE else None
        return typed

    def _type_of(self, name: str, use: Use) -> ColumnType:
        return self._types.get(name, ColumnType())

    def _place(self, name: str, role: str) -> int:
        """Letter case and outer spaces count only where they tell two columns apart."""
        alike = [name] * self.names.count(name) or [found for found in self.names if loosely(found) == loosely(name)]
        if alike and name not in alike and f"{name}_1" in self.names:
            # DuckDB reads the columns `p` and `P` of a Parquet file as `p` and `P_1`.
            alike = [f"{name}_1"]
        if not alike:
            raise ArgumentError(f"{role}: there is no column {name!r}. {suggestion(name, self.names)}{self.hint}")
        if len(set(alike)) > 1:
            raise ArgumentError(f"{role} {name!r} could be any of {alike}. Give its exact name.")
        if len(alike) > 1:
            raise ArgumentError(f"{role}: there are {len(alike)} columns {alike[0]!r}. Rename the others.")
        return self.names.index(alike[0])


def loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def changed(name: str) -> DataError:
    return DataError(f"{name} has changed since evaluate_table was called. Call it again, or read each result at once.")


def as_dates(sql: str, kind: str) -> str:
    if kind not in NUMBERS:
        return "Cast it, as with sqlroc.expr."
    return f"For a spreadsheet's serial dates, such as 45292, use date '1899-12-30' + cast(floor({sql}) as int)."


def _no_numbers(sql: str, kind: str, other: str, use: Use) -> str:
    """What the column holds, and the way out."""
    if kind == "text":
        grades = "If they are grades, list them in rising order with levels. " if use is Use.SCORE else ""
        return f"text. {grades}Cast it to a number, as with sqlroc.expr."
    if other == "vector":
        return "Spark ML vectors. Take the second value with pyspark.ml.functions.vector_to_array(column)[1]."
    if other.lower().startswith('struct("type" tinyint, size'):
        return f"""Spark ML vectors. Take the second value with sqlroc.expr('{sql}."values"[2]')."""
    if any(word in other.lower() for word in ("[", "array", "struct", "map", "row(", "json")):
        return f"nested values ({other[:40]}). Pick one number from each, with sqlroc.expr."
    return f"values of type {other[:40] or kind}. Cast it to a number, as with sqlroc.expr."
