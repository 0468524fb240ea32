"""Results as CSV, JSON or a table, printed or saved."""

import json
import math
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from sqlroc.api.result import Result
from sqlroc.catalog.declarations import declaration
from sqlroc.errors import ArgumentError
from sqlroc.present.formatting import printable
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.spreadsheet_formulas import escaped, escaped_in_sql

FORMATS = ("table", "csv", "json")
_BY_SUFFIX = {".txt": "table", ".csv": "csv", ".json": "json"}
_OTHER_FORMATS = {
    *(".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".xls", ".docx", ".pdf", ".html", ".png", ".svg"),
    *(".gz", ".zip", ".duckdb", ".sqlite", ".db"),
}
_PLAIN_TYPES = ("int", "integer", "float", "double", "decimal", "boolean")


def format_for(style: str | None, output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    if output and not style and suffix not in _BY_SUFFIX:
        raise ArgumentError(f"cannot tell the format of {output}. End it in .csv, .json or .txt, or give --format.")
    style = style or _BY_SUFFIX.get(suffix, "table")
    if suffix in _OTHER_FORMATS and suffix != f".{style}":
        raise ArgumentError(f"cannot write {output}: its name promises another format than {style}.")
    return style


@contextmanager
def printing(style: str) -> Iterator[Path]:
    """Yields a file to write. It is printed if the block succeeds, so a failed query prints no rows."""
    with TemporaryDirectory(prefix="sqlroc-") as folder:
        path = Path(folder, "result")
        yield path
        if style == "table" or sys.stdout.isatty():
            with path.open(encoding="utf-8", newline="\n") as lines:
                sys.stdout.writelines(printable(line.removesuffix("\n")) + "\n" for line in lines)
        else:
            with path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)


def write_result(result: Result, style: str, path: Path, every_row: bool) -> None:
    """`every_row` is for a table, which is otherwise cut to what a person will read."""
    if style == "csv":
        result.streamed(partial(_write_csv, result, path))
        return
    columns, rows = result.table
    with path.open("w", encoding="utf-8", newline="") as file:
        if style == "table":
            from sqlroc.present.tables import MOST_ROWS, result_as_text

            print(result_as_text(result, len(rows) if every_row else MOST_ROWS), file=file)
        else:
            encode = json.JSONEncoder(default=str, allow_nan=False).encode
            objects = (encode(dict(zip(columns, map(_json_value, row), strict=True))) for row in rows)
            file.write("[")
            file.writelines(f",\n {text}" if number else text for number, text in enumerate(objects))
            file.write("]\n")


def _write_csv(result: Result, path: Path, relation: duckdb.DuckDBPyRelation) -> None:
    cells = []
    for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        cell = f"#{place}"
        if kind.id == "double" and declaration(result.macro).kind_of(name) in ("count", "cases"):
            whole = f"{cell} = trunc({cell}) and abs({cell}) < 1e15"
            cell = f"case when {whole} then {cell}::bigint::varchar else {cell}::varchar end"
        elif not kind.id.endswith(_PLAIN_TYPES):
            cell = escaped_in_sql(f"cast({cell} as varchar)")
        cells.append(f"{cell} as {quote_name(escaped(name), 'duckdb')}")
    relation.project(", ".join(cells)).write_csv(str(path), header=True, compression="none")


def _json_value(value: Any) -> Any:
    """JSON has no infinity, so an infinite threshold is a string."""
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, Decimal):
        return float(value) if value.is_finite() and Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, list | tuple):
        return list(map(_json_value, value))
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    return value
