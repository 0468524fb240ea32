"""A result's rows as DuckDB gave them, and each other form of them, with the same types whichever came first."""

from contextlib import AbstractContextManager
from importlib.util import find_spec
from typing import Any, NamedTuple

import duckdb

from sqlroc.engines.base import Rows
from sqlroc.engines.duck import as_query, private_duckdb
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.lists import store_lists

# DuckDB's own batches of a million rows are grown by copying.
BATCH_ROWS = 32_768
_FLOATS_IN_PANDAS = ("DECIMAL", "HUGEINT")
_NESTED = ("[", "STRUCT", "MAP", "UNION", "TUPLE", "VARIANT", "GEOMETRY")


class Frame(NamedTuple):
    """A pandas or Arrow table, which DuckDB builds far faster than rows."""

    table: Any
    columns: list[str]
    types: list[str]


def as_frame(library: str, relation: duckdb.DuckDBPyRelation) -> Frame | None:
    """Runs the query, unless no library at hand would keep every digit."""
    types = list(map(str, relation.types))
    if library == "pandas" and not any(name in kind for kind in types for name in _FLOATS_IN_PANDAS):
        return Frame(relation.df(), relation.columns, types)
    return Frame(relation.to_arrow_table(BATCH_ROWS), relation.columns, types) if find_spec("pyarrow") else None


def has_plain_types(rows: Rows) -> bool:
    return bool(rows.types) and not any(name in kind for kind in rows.types for name in _NESTED)


def relation_of(held: Frame | Rows) -> AbstractContextManager[duckdb.DuckDBPyRelation]:
    """Rows from another engine are typed by their values, and nested values become text."""
    engine = private_duckdb()
    query = "from result"
    if isinstance(held, Frame):
        engine.show({"result": held.table})
        names = [quote_name(name, "duckdb") for name in held.columns]
        casts = [f"cast(#{place + 1} as {kind}) as {names[place]}" for place, kind in enumerate(held.types)]
        query = f"select {', '.join(casts)} from result"
    elif has_plain_types(held):
        typed, parameters = as_query(held)
        engine.execute(f"create temp table result as {typed}", parameters)
    else:
        store_lists(engine, "result", {name: list(map(_flat, row)) for name, row in held.by_column().items()})
    return engine.relation(query)


def _flat(value: Any) -> Any:
    return str(value) if isinstance(value, list | tuple | dict) else value
