"""Python values as a DuckDB column, with no library in between."""

import datetime
import json
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.rendering.dialects import quote_name

_NONE = type(None)


def store_lists(engine: DuckDB, table: str, lists: Mapping[str, list[Any]]) -> None:
    """Each list travels as one JSON text, since DuckDB takes microseconds over each Python object."""
    columns, texts = [], []
    for name, values in lists.items():
        kind, plain = _typed(name, values)
        carrier = kind if kind in ("boolean", "bigint", "double") else "varchar"
        columns.append(f"""cast(unnest(from_json(?, '["{carrier}"]')) as {kind}) as {quote_name(name, "duckdb")}""")
        texts.append(json.dumps(plain, default=str))
    engine.execute(f"create or replace temp table {table} as select {', '.join(columns)}", texts)


def _typed(name: str, values: list[Any]) -> tuple[str, list[Any]]:
    kinds = set(map(type, values)) - {_NONE}
    if kinds <= {float}:
        return "double", values
    if {kind.__name__ for kind in kinds} <= {"float16", "float32"}:
        return "float", [None if value is None else float(value) for value in values]
    if len(kinds) > 1 or not kinds <= {bool, int, str}:
        values = list(map(_plain, values))
        kinds = set(map(type, values)) - {_NONE}
    if any(issubclass(kind, list | tuple | dict) or hasattr(kind, "shape") for kind in kinds):
        raise DataError(f"{name} must hold one value for each case, not a list of them.")
    if kinds == {bool}:
        return "boolean", values
    if kinds <= {bool, int, float, Decimal}:
        return _numbers(name, values, kinds)
    if all(issubclass(kind, datetime.date) for kind in kinds):
        zoned = {getattr(value, "tzinfo", None) is not None for value in values if value is not None}
        if len(zoned) > 1:
            raise DataError(f"{name} mixes times with and without a time zone. Give all of them one.")
        return "timestamptz" if zoned.pop() else "date" if kinds == {datetime.date} else "timestamp", values
    return "varchar", values if kinds == {str} else [None if value is None else str(value) for value in values]


def _plain(value: Any) -> Any:
    """pandas writes a missing value as NaN, NA or NaT, whatever the column's type."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if getattr(value, "shape", None) == ():
        value = (value.astype("datetime64[us]") if str(value.dtype) == "datetime64[ns]" else value).item()
    return None if isinstance(value, numbers.Number) and value != value else value


def _numbers(name: str, values: list[Any], kinds: set[type]) -> tuple[str, list[Any]]:
    present = [value for value in values if value is not None]
    if bool in kinds:
        values = [int(value) if isinstance(value, bool) else value for value in values]
    if kinds <= {bool, int}:
        largest = max(max(present, default=0), -min(present, default=0))
        return ("bigint", values) if largest < 2**63 else ("hugeint", [v if v is None else str(v) for v in values])
    if kinds <= {int, Decimal} and all(Decimal(value).is_finite() for value in present):
        scale = max(0, *(-int(Decimal(value).as_tuple().exponent) for value in present))
        digits = scale + max(1, *(Decimal(value).adjusted() + 1 for value in present))
        if digits <= 38:
            return f"decimal({max(digits, 18)}, {scale})", [v if v is None else f"{Decimal(v):f}" for v in values]
    distinct = set(present)
    if len(distinct) != len(set(map(float, distinct))):
        raise DataError(f"{name} mixes numbers that no one type keeps apart. Make them all integers or all floats.")
    return "double", [None if value is None else float(value) for value in values]
