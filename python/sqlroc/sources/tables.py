"""Tables, views and queries on a connection."""

from typing import Any

import duckdb

from sqlroc.catalog.library import macros_for
from sqlroc.engines.base import Engine
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import ArgumentError, DataError, EngineError
from sqlroc.rendering.dialects import quote_name, table_name_parts
from sqlroc.rendering.translation import Translator, UnseenNames
from sqlroc.sources.base import Source
from sqlroc.sources.paths import is_file


def open_table(source: Any, engine: Engine) -> Source:
    table = Translator(engine.dialect, UnseenNames(engine.dialect)).table(source, "source")
    try:
        return rereadable(Source(engine, table))
    except EngineError as error:
        if not isinstance(source, str):
            raise
        if engine.dialect == "postgres" and "does not exist" in str(error) and (other := _in_any_case(source, engine)):
            return Source(engine, other)
        if is_file(source):
            raise DataError(f"there is no file {source}, and it could not be read as a table: {error}") from None
        raise


def rereadable(source: Source) -> Source:
    """DuckDB 2 refuses to scan an Arrow stream again. DuckDB 1 gives what is left of it, which would be counted."""
    engine, table = source.engine, source.table("", {})
    if isinstance(engine, DuckDB) and duckdb.__version__.startswith("1."):
        with engine.relation(f"select * from {table}") as relation:
            is_arrow = "ARROW_SCAN" in relation.explain()
        count = f"select count(*) from {table}"
        if is_arrow and engine.fetch(count).values[0][0] and not engine.fetch(count).values[0][0]:
            raise DataError("the source is an Arrow stream, which can be read only once. Pass the stream itself.")
    return source


def _in_any_case(name: str, engine: Engine) -> str | None:
    """PostgreSQL keeps `"Scored"` and `scored` apart, and reads a bare `Scored` as the second."""
    *schema, table = table_name_parts(name)[-2:]

    def is_named(column: str, part: str, quoted: bool) -> str:
        text = macros_for("postgres").text_literal(part)
        return f"{column} = {text}" if quoted else f"lower({column}) = lower({text})"

    found = engine.fetch(f"""
        select nspname, relname
        from pg_catalog.pg_class as c
        join pg_catalog.pg_namespace as n on n.oid = c.relnamespace
        where relkind in ('r', 'v', 'm', 'f', 'p') and {is_named("relname", *table)}
            and {is_named("nspname", *schema[0]) if schema else "pg_catalog.pg_table_is_visible(c.oid)"}""").values
    names = [".".join(quote_name(part, "postgres") for part in parts) for parts in found]
    folded = [name for name in names if name == name.lower()]
    if len(folded or names) > 1:
        raise ArgumentError(f"{name} could be any of {', '.join(names)}. Give its exact name.")
    return next(iter(folded or names), None)
