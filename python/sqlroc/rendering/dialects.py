"""Dialect names and quoting, as the macros in macros/dialects give them."""

import re
from functools import cache, lru_cache
from typing import Any

from sqlroc.catalog.library import macro_files, macros_for
from sqlroc.errors import ArgumentError, suggestion


@cache
def dialects() -> list[str]:
    return [name.removeprefix("dialect_") for name in macro_files() if name.startswith("dialect_")]


def trait(dialect: str, name: str) -> Any:
    return macros_for(dialect).dialect()[name]


@cache
def dialects_by(key: str) -> dict[str, str]:
    """The dialect of each of the `other_names`, or of the `drivers`."""
    return {name: dialect for dialect in dialects() for name in macros_for()[f"dialect_{dialect}"]().get(key, [])}


def dialect_named(name: str) -> str:
    dialect = name.lower() if name.lower() in dialects() else dialects_by("other_names").get(name.lower())
    if dialect is None:
        raise ArgumentError(f"unknown dialect {name!r}. {suggestion(name, dialects())}")
    return dialect


@lru_cache(maxsize=1024)
def quote_name(name: str, dialect: str) -> str:
    """Exactly this column or table, whatever its characters."""
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} cannot be the name of a column or table.")
    return str(macros_for(dialect).quoted_name(name))


@lru_cache(maxsize=1024)
def duckdb_text(text: str) -> str:
    return str(macros_for("duckdb").text_constant(text))


def quote_unseen_name(name: str, dialect: str) -> str:
    """A name as the engine would store it unquoted. Snowflake stores a plain `score` as `SCORE`."""
    folds_up = trait(dialect, "names_fold_up") and re.fullmatch(r"[a-z_][a-z0-9_$]*", name)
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
