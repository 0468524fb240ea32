"""Telling a file from a table's name, and finding the files that a name stands for."""

import glob
import os
import re
from pathlib import Path
from typing import Any

from sqlroc.errors import ArgumentError, DataError, suggestion
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.rendering.translation import Table

STANDARD_INPUT = "-"
_SUFFIX = re.compile(r"(?i)\.(csv|tsv|tab|psv|txt|dat|parquet|pq|json|jsonl|ndjson|xlsx|xlsm|xls)(\.(gz|bz2|xz))?$")
_QUOTED_TABLE = re.compile(r"""([^/\\]*\.)?("[^"]*"|`[^`]*`)+(\.[^/\\]*)?""")


def is_file(value: Any, beside_database: bool = False) -> bool:
    """Beside a database, `analytics.csv` is a table unless there is such a file. A name in quotes is always a table."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike) or hasattr(value, "read")
    if value == STANDARD_INPUT:
        return True
    if _QUOTED_TABLE.fullmatch(value):
        return False
    if "/" in value or os.sep in value:
        return True
    return bool(_SUFFIX.search(value)) and (not beside_database or bool(_matches(value)))


def is_remote(name: str) -> bool:
    return re.match(r"\w{2,}://", name) is not None


def suffix_of(name: str) -> str:
    """Without the dot, and without the suffix of a compression."""
    return match[1].lower() if (match := _SUFFIX.search(name)) else ""


def as_pattern(name: str) -> str:
    """An absolute glob. A name that exists is itself, whatever its characters; a folder is its Parquet files."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on `~$lock.xlsx`.
    if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        itself = glob.escape(str(path.absolute()))
        return str(Path(itself, "**", "*.parquet")) if path.is_dir() else itself
    return str(Path(glob.escape(str(Path.cwd())), path))


def matching_files(name: str) -> list[Path]:
    if found := _matches(name):
        return found
    path = Path(name)
    if os.path.isdir(name):  # noqa: PTH112
        raise DataError(f"{name} is a folder with no Parquet files. Name a file, or a glob such as '{path / '*.csv'}'.")
    if re.search(r"[*?]", name):
        raise DataError(f"no file matches {name}.")
    hint = suggestion(path.name, [neighbour.name for neighbour in path.parent.glob("*")])
    table = "" if suffix_of(name) else " If it is a table, pass its connection (--db)."
    raise DataError(f"there is no file {name}.{f' {hint}' if hint.endswith('?') else ''}{table}")


def file_as_sql(name: str) -> Table:
    """DuckDB's own reader on the file, for SQL that must stand alone."""
    suffix = suffix_of(name)
    if name == STANDARD_INPUT or suffix.startswith("xls"):
        raise ArgumentError("SQL that stands alone can read CSV, Parquet and JSON files only. Name a table.")
    path = duckdb_text(glob.escape(name) if os.path.isfile(name) else name)  # noqa: PTH113
    if suffix in ("parquet", "pq"):
        return Table(f"read_parquet({path}, union_by_name = true)")
    return Table(f"read_{'json' if 'json' in suffix else 'csv'}({path}, sample_size = -1, union_by_name = true)")


def _matches(name: str) -> list[Path]:
    found = glob.glob(as_pattern(name), recursive=True) if "\0" not in name else []  # noqa: PTH207
    return [Path(match) for match in sorted(found) if not Path(match).is_dir()]
