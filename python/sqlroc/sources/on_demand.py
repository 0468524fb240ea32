"""A source whose columns reach DuckDB only when a query needs them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import ArgumentError
from sqlroc.rendering.dialects import quote_name
from sqlroc.rendering.translation import Column
from sqlroc.sources.base import Source, loosely
from sqlroc.sources.uses import Use, pieces_of_sql, use_of

Uses = dict[int, frozenset[Use]]
_WEIGHTED_COUNTS = ("positives_cases", "negatives_cases", "positives_squares", "negatives_squares")


class OnDemandSource(Source, ABC):
    """Columns are known by their place in the header. `stored` gives the names that they have in DuckDB."""

    engine: DuckDB

    def __init__(self, engine: DuckDB, header: Sequence[str], size: int | None = None) -> None:
        self.engine = engine
        self.size = size
        self.header = list(header)
        self.types = dict.fromkeys(self.header, "")
        self.stored = _distinct_names(self.header)
        self._places: dict[str, int] = {}
        self._loaded: Uses = {}
        self._lock = threading.RLock()

    @abstractmethod
    def load(self, uses: Uses) -> None:
        """Makes `self._table` hold these columns."""

    def table(self, macro: str, arguments: Mapping[str, Any]) -> str:
        with self._lock:
            uses = self._loaded | self._uses(arguments)
            if macro == "calibrate":
                uses = dict.fromkeys(range(len(self.header)), frozenset[Use]()) | uses
            if uses != self._loaded or not uses:
                self.load(dict(sorted(uses.items())) or {0: frozenset()})
                self._loaded = uses
            return self._table

    def column(self, name: str, argument: str, numeric: bool) -> Column:
        place = self._place(name, argument)
        sql = quote_name(self.stored[place], "duckdb")
        self._places[sql] = place
        return Column.of(sql, name if argument == "score" else self.header[place], "duckdb")

    def notice(self, expression: str) -> None:
        self.places_in(expression)

    def place_of(self, column: str) -> int | None:
        """None for an expression."""
        return self._places.get(column)

    def _place(self, name: str, argument: str) -> int:
        found = self.find(name, argument)
        if self.header.count(found) > 1:
            raise ArgumentError(
                f"{argument}: there are {self.header.count(found)} columns {found!r}. Rename the others."
            )
        return self.header.index(found)

    def places_in(self, expression: str) -> list[int]:
        from sqlroc.rendering.user_sql import columns_in

        mentions = columns_in(expression, "duckdb")
        if mentions.takes_all:
            return list(range(len(self.header)))
        places = []
        for name in mentions.names:
            alike = [place for place, column in enumerate(self.header) if loosely(column) == loosely(name)]
            if len(alike) > 1:
                raise ArgumentError(f"in {expression!r}, SQL cannot tell the columns named like {name!r} apart.")
            places += alike or ([self._place(name, f"in {expression!r}")] if mentions.are_certain else [])
        return places

    def _uses(self, arguments: Mapping[str, Any]) -> Uses:
        found = []
        for argument, sql in pieces_of_sql(arguments):
            if isinstance(sql, Column) and sql in self._places:
                found.append((self._places[sql], use_of(argument)))
            else:
                found += [(place, Use.SQL) for place in self.places_in(sql)]
        if arguments.get("weighted"):
            found += [(self._place(name, "weighted"), Use.AMOUNT) for name in _WEIGHTED_COUNTS]
        uses: Uses = {}
        for place, use in found:
            uses[place] = uses.get(place, frozenset()) | {use}
        return uses


def _distinct_names(header: list[str]) -> list[str]:
    """DuckDB would take `p` and `P` for one column."""
    if "" not in header and len(set(map(str.lower, header))) == len(header):
        return list(header)
    taken = set(map(str.lower, header))
    seen, names = set(), []
    for place, name in enumerate(header, 1):
        if not name or name.lower() in seen:
            name = f"{name or 'column'}_{place}"
            while name.lower() in taken:
                name += "_"
        seen.add(name.lower())
        names.append(name)
    return names
