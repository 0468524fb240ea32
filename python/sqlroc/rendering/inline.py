"""Small tables written into the SQL itself, so that nothing has to be created."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from sqlroc.catalog.library import macros_for
from sqlroc.rendering.dialects import quote_unseen_name, trait
from sqlroc.rendering.translation import Table


def inline_table(types: Mapping[str, str], rows: Sequence[Sequence[Any]], dialect: str) -> Table:
    """`types` gives each column as double, single, whole, text or date; or as '' to leave it as written."""
    macros = macros_for(dialect)
    places = [f"column{number}" for number in range(1, len(types) + 1)]
    typed = [
        f"{macros.spell(kind, place) if kind else place} as {quote_unseen_name(name, dialect)}"
        for place, (name, kind) in zip(places, types.items(), strict=True)
    ]
    columns = [_constants(column, dialect) for column in zip(*rows or [[0] * len(types)], strict=True)]
    values = list(zip(*columns, strict=True))
    constants = macros.constant_rows("sqlroc_values", places, values)
    return Table(f"(select {', '.join(typed)} from {constants}{'' if rows else ' where 1 = 0'}) as sqlroc_inline")


def _constants(column: Sequence[Any], dialect: str) -> list[str]:
    """BigQuery and Redshift give a bare NULL a type of their own, so it is made from another of the values."""
    other = next((literal(value, dialect) for value in column if value is not None and value == value), None)
    null = f"nullif({other}, {other})" if other and trait(dialect, "null_text") != "null" else "null"
    return [null if value is None else literal(value, dialect) for value in column]


def literal(value: Any, dialect: str) -> str:
    macros = macros_for(dialect)
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float | Decimal):
        return str(macros.exact_number(value) if value == value else trait(dialect, "not_a_number"))
    if isinstance(value, datetime.date):
        return str(
            macros.spell("timestamp_constant" if isinstance(value, datetime.datetime) else "date_constant", value)
        )
    return str(macros.text_constant(value))
