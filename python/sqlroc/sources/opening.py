"""Picks the way to open a source."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import Any

import duckdb

from sqlroc.engines.connect import engine_for
from sqlroc.engines.duck import DuckDB, DuckDBRelation, private_duckdb
from sqlroc.errors import ArgumentError
from sqlroc.sources.base import Source
from sqlroc.sources.files import open_file
from sqlroc.sources.frames import is_frame, open_frame
from sqlroc.sources.paths import is_file
from sqlroc.sources.tables import TableSource, open_table
from sqlroc.sources.text_file import FileOptions

FILE_OPTIONS = tuple(option.name for option in fields(FileOptions))


def open_source(
    source: Any, connection: Any, dialect: str | None, options: Mapping[str, Any], wanted: Callable[[], Collection[str]]
) -> Source:
    """With no source, there are no columns until arrays are added. `wanted` names those to look for in a file."""
    engine = None if connection is None else engine_for(connection, dialect)
    is_relation = isinstance(source, duckdb.DuckDBPyRelation)
    in_memory = not is_relation and (source is None or is_frame(source))
    on_disk = not (is_relation or in_memory) and (
        is_file(source, beside_database=engine is not None) or (engine is None and isinstance(source, str))
    )
    if not on_disk and options:
        raise ArgumentError(f"{next(iter(options))} is for reading a file, and the source is none.")
    if is_relation:
        on_relation = DuckDBRelation(source)
        return TableSource(on_relation, on_relation.name)
    if not (on_disk or in_memory):
        return open_table(source, engine or private_duckdb())
    if engine is not None and not isinstance(engine, DuckDB):
        raise ArgumentError(
            f"files, data frames and arrays are read by DuckDB, not {engine.dialect}. Leave out the connection; "
            """or, if the source is a table, put its name in quotes, as in '"analytics"."csv"'."""
        )
    if on_disk:
        return open_file(source, engine, FileOptions(**options), wanted())
    return open_frame({} if source is None else source)
