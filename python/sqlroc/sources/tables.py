"""Tables, views and queries on a connection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlroc.engines.base import Engine
from sqlroc.engines.duck import IS_VERSION_1, DuckDB
from sqlroc.errors import ArgumentError, DataError, EngineError
from sqlroc.rendering.dialects import quote_name, table_name_parts
from sqlroc.rendering.translation import Translator, UnseenNames
from sqlroc.sources.base import Source
from sqlroc.sources.kept_file import KeptFile, all_unchanged
from sqlroc.sources.needs import Needs
from sqlroc.sources.paths import is_file

# Elsewhere a look at the types takes about as long as a small query.
_QUICK_TO_DESCRIBE = ("duckdb", "mysql", "postgres")


class TableSource(Source):
    """It gives the rows that it has when a query runs. `watched` are files that must not change meanwhile."""

    def __init__(self, engine: Engine, table: str, watched: Sequence[KeptFile] = ()) -> None:
        super().__init__(engine, table)
        self.query, self._watched = table, watched
        self.files = [file.original for file in watched if not engine.path]
        if isinstance(engine, DuckDB) and IS_VERSION_1:
            _refuse_arrow_stream(engine, table)

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        with all_unchanged(self._watched), super().reading(needs) as table:
            if self.engine.dialect in _QUICK_TO_DESCRIBE:
                self._types = self.engine.column_types(table)
            yield table


def open_table(source: Any, engine: Engine) -> Source:
    table = Translator(engine.dialect, UnseenNames(engine.dialect)).table(source, "source")
    watched = [KeptFile(engine.path.name, engine.path)] if engine.path else []
    try:
        return TableSource(engine, table, watched)
    except EngineError as error:
        if not isinstance(source, str):
            raise
        if engine.dialect == "postgres" and "does not exist" in str(error) and (other := _in_any_case(source, engine)):
            return TableSource(engine, other)
        if is_file(source):
            raise DataError(f"there is no file {source}, and it could not be read as a table: {error}") from None
        raise


def _refuse_arrow_stream(engine: DuckDB, table: str) -> None:
    """DuckDB 2 refuses to scan one again. DuckDB 1 gives what is left of it, which would be counted."""
    with engine.session():
        with engine.relation(f"select * from {table}") as relation:
            is_arrow = "ARROW_SCAN" in relation.explain()
        count = f"select count(*) from {table}"
        if is_arrow and engine.fetch(count).values[0][0] and not engine.fetch(count).values[0][0]:
            raise DataError("the source is an Arrow stream, which can be read only once. Pass the stream itself.")


def _in_any_case(name: str, engine: Engine) -> str | None:
    """PostgreSQL keeps `"Scored"` and `scored` apart, and reads a bare `Scored` as the second."""
    parts = table_name_parts(name)[-2:]
    tables = engine.fetch(f"""
        select nspname::text, relname::text
        from pg_catalog.pg_class as c
        join pg_catalog.pg_namespace as n on n.oid = c.relnamespace
        where relkind in ('r', 'v', 'm', 'f', 'p') {"and pg_catalog.pg_table_is_visible(c.oid)" * (len(parts) == 1)}""")
    names = [
        ".".join(quote_name(part, "postgres") for part in found)
        for found in tables.values
        if all(
            own == part if quoted else own.lower() == part.lower()
            for own, (part, quoted) in zip(found[-len(parts) :], parts, strict=True)
        )
    ]
    folded = [name for name in names if name == name.lower()]
    if len(folded or names) > 1:
        raise ArgumentError(f"{name} could be any of {', '.join(names)}. Give its exact name.")
    return next(iter(folded or names), None)
