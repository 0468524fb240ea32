"""Dialect names and quoting."""

import re
from functools import lru_cache

from sqlroc.errors import ArgumentError, suggestion

DIALECTS = (
    "athena",
    "bigquery",
    "clickhouse",
    "databricks",
    "duckdb",
    "mysql",
    "postgres",
    "redshift",
    "snowflake",
    "spark",
    "sqlite",
    "trino",
)
_OTHER_NAMES = {
    "postgresql": "postgres",
    "mariadb": "mysql",
    "awsathena": "athena",
    "clickhousedb": "clickhouse",
}


def dialect_named(name: str) -> str:
    dialect = _OTHER_NAMES.get(name.lower(), name.lower())
    if dialect not in DIALECTS:
        raise ArgumentError(f"unknown dialect {name!r}. {suggestion(name, DIALECTS)}")
    return dialect


@lru_cache(maxsize=1024)
def quote_name(name: str, dialect: str) -> str:
    """Exactly this column or table, whatever its characters."""
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} cannot be the name of a column or table.")
    if dialect in ("spark", "databricks") and "${" in name:
        raise ArgumentError(f"Spark would read part of the name {name!r} as a variable. Rename the column.")
    if dialect in ("clickhouse", "bigquery"):
        # These read backslash escapes inside a quoted name.
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
    # SQLite reads a double-quoted name that is no column as a string, and a backticked one never.
    quote = "`" if dialect in ("databricks", "mysql", "spark", "sqlite") else '"'
    return quote + name.replace(quote, quote * 2) + quote


def duckdb_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quote_unseen_name(name: str, dialect: str) -> str:
    """A name that cannot be looked up. Snowflake stores a plain `score` as `SCORE`."""
    folds_up = dialect == "snowflake" and re.fullmatch(r"[a-z_][a-z0-9_$]*", name)
    return quote_name(name.upper() if folds_up else name, dialect)


def table_name_parts(name: str) -> list[tuple[str, bool]]:
    """Each part of `schema.table`, and whether it was quoted: `"a.b"` is one part."""
    parts = re.findall(r'"((?:[^"]|"")+)"(?=\.|$)|`([^`]+)`(?=\.|$)|([^.]+)', name)
    return [(double.replace('""', '"') or back or bare, not bare) for double, back, bare in parts]


def quote_table(name: str, dialect: str) -> str:
    parts = table_name_parts(name)
    if not parts:
        raise ArgumentError(f"{name!r} cannot be the name of a table.")
    return ".".join((quote_name if quoted else quote_unseen_name)(part, dialect) for part, quoted in parts)
