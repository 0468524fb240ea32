"""Small tables written into the SQL itself, so that nothing has to be created."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from sqlroc.catalog.library import macros_for
from sqlroc.rendering.dialects import quote_name
from sqlroc.rendering.translation import Table


def inline_table(types: Mapping[str, str], rows: Sequence[Sequence[Any]], dialect: str) -> Table:
    """`types` gives each column as double, single, whole or text; or as '' to leave it as written."""
    macros = macros_for(dialect)
    places = [f"column{number}" for number in range(1, len(types) + 1)]
    typed = [
        f"{macros[f'as_{kind}'](place) if kind else place} as {quote_name(name, dialect)}"
        for place, (name, kind) in zip(places, types.items(), strict=True)
    ]
    values = [[literal(value, dialect) for value in row] for row in rows or [[0] * len(types)]]
    empty = "" if rows else " where 1 = 0"
    constants = macros.constant_rows(values, places)
    return Table(f"(select {', '.join(typed)} from ({constants}) as sqlroc_values{empty}) as sqlroc_inline")


def literal(value: Any, dialect: str) -> str:
    macros = macros_for(dialect)
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float | Decimal):
        return str(macros.exact_number(value) if value == value else macros.not_a_number())
    kinds = {datetime.datetime: "timestamp ", datetime.date: "date "}
    return f"{kinds.get(type(value), '') if dialect != 'sqlite' else ''}{macros.text_literal(value)}"
