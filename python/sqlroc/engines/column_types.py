"""Each engine's types, in the terms that all share."""

import re
from functools import cache
from typing import Any, NamedTuple

NUMBERS = ("integer", "half", "single", "double", "decimal")
_BY_NAME = {
    "boolean": "bool(ean)?",
    "integer": r"u?(tiny|small|big|huge)?int(eger|\d+)?|bignum",
    "single": "float(32)?|real",
    "double": "double|float64",
    "decimal": r"decimal\d*|(big)?numeric",
    "text": r"(var)?char|(fixed)?string|enum\d*",
    "date": "date(32)?",
    "timestamp": "timestamp(_m?s|_ns|_ntz)?",
    "instant": "timestamp(tz_ns| with time zone|_ltz)|datetime(64)?",
}
# What a name means on one engine only, and the numbers that some drivers give in place of names.
_POSTGRES = {16: "bool", 20: "int", 21: "int", 23: "int", 700: "real", 701: "double", 1700: "decimal", 1082: "date"}
_POSTGRES |= {25: "char", 1042: "char", 1043: "char", 1114: "timestamp", 1184: "timestamp_ltz"}
_MYSQL = {4: "real", 5: "double", 246: "decimal", 10: "date", 12: "timestamp", 7: "timestamp_ltz"}
_MYSQL |= dict.fromkeys((1, 2, 3, 8, 9), "int") | dict.fromkeys((15, 252, 253, 254), "char")
_SNOWFLAKE = {0: "decimal", 1: "double", 2: "char", 3: "date", 8: "timestamp", 13: "bool"}
_OWN_NAMES: dict[str, dict[Any, str]] = {
    "bigquery": {"float": "double", "timestamp": "timestamp_ltz", "datetime": "timestamp"},
    "databricks": {"timestamp": "timestamp_ltz"},
    "mysql": _MYSQL,
    "postgres": _POSTGRES,
    "redshift": _POSTGRES,
    "snowflake": _SNOWFLAKE | dict.fromkeys((6, 7), "timestamp_ltz"),
    "spark": {"timestamp": "timestamp_ltz"},
}


class ColumnType(NamedTuple):
    kind: str = ""
    # The engine's name for a type that is none of the shared kinds, such as a list.
    other: str = ""
    levels: tuple[Any, ...] | None = None


@cache
def column_type(code: Any, dialect: str) -> ColumnType:
    """`code` is the type's name or number, as the driver gives it."""
    own = _OWN_NAMES.get(dialect, {})
    given = code if isinstance(code, str) else own.get(code, "") if isinstance(code, int) else ""
    name = re.sub(r"^((nullable|lowcardinality)\()+|\(.*\)|\)", "", given.lower())
    name = own.get(name, name)
    if name in ("", '"null"', "nothing", "null", "unknown", "void"):
        return ColumnType()
    kind = next((kind for kind, pattern in _BY_NAME.items() if re.fullmatch(pattern, name)), "")
    return ColumnType(kind, "" if kind else given)
