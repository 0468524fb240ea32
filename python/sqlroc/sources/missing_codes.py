"""A lab's own codes for a missing value, such as -999."""

import re
from collections.abc import Mapping, Sequence

from sqlroc.engines.column_types import NUMBERS, ColumnType
from sqlroc.rendering.dialects import duckdb_text, quote_name

_NUMBER = r"[-+]?[0-9]+([.][0-9]*)?([eE][-+]?[0-9]+)?"


def without_codes(table: str, types: Mapping[str, ColumnType], codes: Sequence[str]) -> str:
    """The table with NULL for each code. Numbers are compared by value, and text as it is spelt."""
    numbers = [code for code in codes if re.fullmatch(_NUMBER, code)]
    texts = [*codes, *(code + zero for code in numbers for zero in (".0", ",0"))]
    columns = []
    for name, (kind, *_) in types.items():
        column = quote_name(name, "duckdb")
        if listed := ", ".join(numbers if kind in NUMBERS else map(duckdb_text, texts)):
            value = column if kind in NUMBERS else f"trim(cast({column} as varchar))"
            columns.append(f"case when {value} in ({listed}) then null else {column} end as {column}")
    return f"(select * replace ({', '.join(columns)}) from {table})" if columns else table
