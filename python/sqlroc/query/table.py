"""Rows with named columns, in each form that a caller may want."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, cast

import duckdb

from sqlroc.engines.base import Rows
from sqlroc.errors import ArgumentError, SqlrocError, suggestion
from sqlroc.query.duckdb_rows import BATCH_ROWS, relation_of

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class NoSuchColumn(ArgumentError, KeyError):
    __str__ = ArgumentError.__str__


class Table(ABC):
    @property
    @abstractmethod
    def table(self) -> Rows:
        """The column names, and each row as a tuple."""

    @property
    def columns(self) -> list[str]:
        return list(self.table.columns)

    def rows(self) -> list[dict[str, Any]]:
        """Each row as a dict. NULL is None."""
        columns, values = self.table
        return [dict(zip(columns, row, strict=True)) for row in values]

    def to_arrow(self) -> "pyarrow.Table":
        library = _package("pyarrow", "to_arrow")
        return self._as("arrow", library.Table, library.table, lambda relation: relation.to_arrow_table(BATCH_ROWS))

    def to_pandas(self) -> "pandas.DataFrame":
        library = _package("pandas", "to_pandas")
        frame = self._as("pandas", library.DataFrame, library.DataFrame, lambda relation: relation.df())
        # The caller may change it. From version 3 on, pandas copies a column only then.
        return frame.copy(deep=library.__version__ < "3")

    def to_polars(self) -> "polars.DataFrame":
        library = _package("polars", "to_polars")
        if find_spec("pyarrow"):
            return cast("polars.DataFrame", library.from_arrow(self.to_arrow(), rechunk=False))
        return cast("polars.DataFrame", library.DataFrame(self.table.by_column()))

    def streamed(self, write: Callable[[duckdb.DuckDBPyRelation], None], last_use: bool = False) -> None:
        """Hands the rows to a writer. On their `last_use`, rows that are not yet read need not be kept."""
        with relation_of(self.table) as relation:
            write(relation)

    def kind_of(self, column: str) -> str:
        """As a macro declares it: count, score, number and so on."""
        return "key"

    def __getitem__(self, name: str) -> Any:
        """A column's value if there is one row, and otherwise its values as a list."""
        if name not in self.columns:
            raise NoSuchColumn(f"the result has no column {name!r}. {suggestion(str(name), self.columns)}")
        place = self.columns.index(name)
        values = [row[place] for row in self.table.values]
        return values[0] if len(values) == 1 else values

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    def __len__(self) -> int:
        return len(self.table.values)

    def _as(
        self, library: str, kind: type, from_lists: Callable[[Any], Any], from_relation: Callable[[Any], Any]
    ) -> Any:
        return from_lists(self.table.by_column())


def _package(name: str, method: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise SqlrocError(f"{method}() needs the package {name}. rows() needs none.") from None
