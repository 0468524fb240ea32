"""Writing a table in each format. Both front doors come here."""

import json
import math
import os
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from sqlroc.errors import ArgumentError
from sqlroc.present.saving import replacing
from sqlroc.present.tables import Grid, LaidOut, grid_as_text
from sqlroc.present.typesetting import grid_as_latex, grid_as_markdown
from sqlroc.present.workbook import write_workbook
from sqlroc.query.table import Table
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.spreadsheet_formulas import escaped, escaped_in_sql

SUFFIXES = {"table": ".txt", "csv": ".csv", "json": ".json", "markdown": ".md", "latex": ".tex", "xlsx": ".xlsx"}
_OTHER_SUFFIXES = {
    *(".tsv", ".jsonl", ".parquet", ".xls", ".docx", ".pdf", ".html", ".png", ".svg"),
    *(".gz", ".zip", ".duckdb", ".sqlite", ".db"),
}
_AS_TEXT: dict[str, Callable[[Grid], str]] = {
    "table": grid_as_text,
    "markdown": grid_as_markdown,
    "latex": grid_as_latex,
}
_PLAIN_TYPES = ("int", "integer", "float", "double", "decimal", "boolean")


def format_for(style: str | None, path: str | os.PathLike[str] | None) -> str:
    """`style`, unless the path's suffix promises another; or else the suffix's."""
    suffix = Path(path or "").suffix.lower()
    promised = next((name for name, own in SUFFIXES.items() if own == suffix), None)
    if path is not None and not (style or promised):
        raise ArgumentError(f"cannot tell the format of {path}. End it in one of {', '.join(SUFFIXES.values())}.")
    style = style or promised or "table"
    # Any format is also plain text.
    if suffix in _OTHER_SUFFIXES or (promised not in (None, style) and (suffix != ".txt" or style == "xlsx")):
        raise ArgumentError(f"cannot write {path}: its name promises another format than {style}.")
    return style


def save(table: LaidOut, path: str | os.PathLike[str], style: str | None = None, last_use: bool = False) -> Path:
    with replacing(path, table.input_files) as draft:
        write(table, format_for(style, path), draft, last_use=last_use)
    return Path(path).expanduser()


def write(table: LaidOut, style: str, path: Path, most_rows: int | None = None, last_use: bool = False) -> None:
    """`most_rows` cuts a table that is to be read. On its `last_use`, its rows may go straight to a CSV file."""
    if style == "csv":
        table.streamed(partial(_write_csv, table, path), last_use)
    elif style == "xlsx":
        write_workbook(table.sheets(), path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            if style == "json":
                file.writelines(_json_lines(table))
            else:
                print(as_text(table.grids(most_rows), style), file=file)


def as_text(grids: Sequence[Grid], style: str = "table") -> str:
    return "\n\n".join(map(_AS_TEXT[style], grids))


def _write_csv(table: Table, path: Path, relation: duckdb.DuckDBPyRelation) -> None:
    cells = []
    for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        cell = f"#{place}"
        if kind.id == "double" and table.kind_of(name) in ("count", "cases"):
            whole = f"{cell} = trunc({cell}) and abs({cell}) < 1e15"
            cell = f"case when {whole} then {cell}::bigint::varchar else {cell}::varchar end"
        elif not kind.id.endswith(_PLAIN_TYPES):
            cell = escaped_in_sql(f"cast({cell} as varchar)")
        cells.append(f"{cell} as {quote_name(escaped(name), 'duckdb')}")
    relation.project(", ".join(cells)).write_csv(str(path), header=True, compression="none")


def _json_lines(table: Table) -> Iterator[str]:
    columns, rows = table.table
    encode = json.JSONEncoder(default=str, allow_nan=False).encode
    yield "["
    for number, row in enumerate(rows):
        yield ",\n " * bool(number) + encode(dict(zip(columns, map(_json_value, row), strict=True)))
    yield "]\n"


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
