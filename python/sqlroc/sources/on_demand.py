"""A source whose columns reach DuckDB only when a query needs them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import ArgumentError
from sqlroc.sources.base import Source, loosely
from sqlroc.sources.needs import Needs, Use

Uses = dict[int, frozenset[Use]]


class OnDemandSource(Source, ABC):
    engine: DuckDB

    def __init__(self, engine: DuckDB, table: str, names: Sequence[str], size: int | None = None) -> None:
        super().__init__(engine, table, size, names)
        self._taken: set[str] = set()
        self.stored = [self._unused(name or f"column_{place}") for place, name in enumerate(names, 1)]
        self._loaded: Uses = {}
        self._lock = threading.RLock()

    @abstractmethod
    def _load(self, uses: Uses, needs: Needs) -> None:
        """Makes the table hold these columns, and notes their types."""

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        with self._lock:
            uses = self._uses(needs)
            if not uses.items() <= self._loaded.items():
                self._load(uses, needs)
            yield self._table

    def notice(self, expression: str) -> None:
        self._places_in(expression)

    def _uses(self, needs: Needs) -> Uses:
        uses: Uses = dict.fromkeys(range(len(self.names)) if needs.every_column else (), frozenset())
        for sql, use in needs.pieces:
            is_column = use is not Use.SQL and sql in self._places
            for place in [self._places[sql]] if is_column else self._places_in(sql):
                uses[place] = uses.get(place, frozenset()) | {use if is_column else Use.SQL}
        return dict(sorted(uses.items())) or {0: frozenset()}

    def _places_in(self, expression: str) -> list[int]:
        from sqlroc.rendering.user_sql import columns_in

        mentions = columns_in(expression, "duckdb")
        if mentions.takes_all:
            return list(range(len(self.names)))
        places = []
        for name in mentions.names:
            alike = [place for place, column in enumerate(self.names) if loosely(column) == loosely(name)]
            if len(alike) > 1:
                raise ArgumentError(f"in {expression!r}, SQL cannot tell the columns named like {name!r} apart.")
            places += alike or ([self._place(name, f"in {expression!r}")] if mentions.are_certain else [])
        return places

    def _unused(self, name: str) -> str:
        """DuckDB would take `p` and `P` for one column."""
        while name.lower() in self._taken:
            name += "_"
        self._taken.add(name.lower())
        return name
