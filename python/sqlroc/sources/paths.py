"""Telling a file from a table's name, and finding the files that a name stands for."""

# pathlib raises on a name that is too long, or such as `~$lock.xlsx`, where os.path gives an answer.
# ruff: noqa: PTH110, PTH111, PTH112, PTH207

import glob
import os
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from sqlroc.errors import DataError, suggestion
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


def matching_files(name: str) -> list[Path]:
    path = Path(name)
    if os.path.isdir(path / "_delta_log"):
        raise DataError(f"{name} is a Delta table, whose files also hold deleted rows. Read it with a Delta reader.")
    if found := _matches(name):
        return found
    if os.path.isdir(name):
        raise DataError(f"{name} is a folder with no Parquet files. Name a file, or a glob such as '{path / '*.csv'}'.")
    if re.search(r"[*?]", name):
        raise DataError(f"no file matches {name}.")
    hint = suggestion(path.name, [neighbour.name for neighbour in path.parent.glob("*")])
    table = "" if suffix_of(name) else " If it is a table, pass its connection (--db)."
    raise DataError(f"there is no file {name}.{f' {hint}' if hint.endswith('?') else ''}{table}")


def remote_as_sql(name: str) -> Table:
    """DuckDB's own reader on a URL."""
    suffix, url = suffix_of(name), duckdb_text(name)
    if suffix in ("parquet", "pq"):
        return Table(f"read_parquet({url}, union_by_name = true)")
    return Table(f"read_{'json' if 'json' in suffix else 'csv'}({url}, sample_size = -1, union_by_name = true)")


def files_named_in(sql: str) -> list[Path]:
    """The files that any text or name in the SQL stands for. Some it may only mention."""
    found = re.findall(r"""'((?:[^']|'')*)'|"((?:[^"]|"")*)"|([\w.]+)""", re.sub(r"'\s*\|\|\s*'", "", sql))
    names = {text.replace("''", "'") or name.replace('""', '"') or word for text, name, word in found}
    names |= {f"{folder}/**" for folder in re.findall(r"(?i)read_\w+\(\s*'([^']+)'", sql)}
    return [file for name in names for file in _globbed(name.removeprefix("file://"))]


def _matches(name: str) -> list[Path]:
    """A folder is its Parquet files. What a writer marks as not data, such as _temporary/, no wildcard matches."""
    if os.path.isdir(os.path.expanduser(name)):
        name = str(Path(glob.escape(name), "**", "*.parquet"))
    asked_for = [part for part in _absolute(name).parts if part.startswith("_")]
    return [path for path in _globbed(name) if not any(_is_aside(part, asked_for) for part in path.parts)]


def _is_aside(part: str, asked_for: list[str]) -> bool:
    is_marked = part.startswith("_") and "=" not in part and suffix_of(part) in ("", "parquet", "pq")
    return is_marked and not any(part == given or fnmatch(part, given) for given in asked_for)


def _globbed(name: str) -> list[Path]:
    """A name that exists is itself, whatever its characters."""
    path = _absolute(name)
    if os.path.lexists(path) or "\0" in name:
        found = [str(path)]
    else:
        pattern = Path(glob.escape(str(Path.cwd())), os.path.expanduser(name))
        found = glob.glob(str(pattern), recursive=True)
    return [Path(match) for match in sorted(found) if os.path.exists(match) and not os.path.isdir(match)]


def _absolute(name: str) -> Path:
    return Path(os.path.expanduser(name)).absolute()
