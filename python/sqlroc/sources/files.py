"""Opens a file, a glob or standard input by what it holds."""

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sqlroc.engines.duck import DuckDB, private_duckdb
from sqlroc.errors import ArgumentError, DataError, EngineError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.base import Source
from sqlroc.sources.delimited import DelimitedFile
from sqlroc.sources.json_file import JSONFile
from sqlroc.sources.paths import STANDARD_INPUT, as_pattern, file_as_sql, is_remote, matching_files, suffix_of
from sqlroc.sources.text_file import FileOptions, TextFile
from sqlroc.sources.text_source import TextSource
from sqlroc.sources.unpacking import Scratch, explaining_failure, first_bytes, path_as_sql, unpacked
from sqlroc.sources.workbook import open_sheet

_UNREAD = {
    b"\xd0\xcf\x11\xe0": "is an old .xls or an encrypted workbook. Save it as .xlsx or CSV.",
    b"\x28\xb5\x2f\xfd": "is compressed with zstd. Pipe it through `zstd -dc`.",
    b"SQLite format 3": "is a database. Name a table in it, and pass the file as the connection (--db).",
    b"ARROW1": "is an Arrow file. Save it as Parquet, or pass the table from Python.",
}


def open_file(source: Any, engine: DuckDB | None, options: FileOptions, wanted: Collection[str]) -> Source:
    """Parquet is streamed, on the caller's connection if there is one. `wanted` names columns to look for."""
    scratch = Scratch()
    name = "the stream" if hasattr(source, "read") else os.fspath(source)
    if is_remote(name):
        return Source(engine or private_duckdb(), file_as_sql(name))
    originals, paths = _plain_files(source, name, scratch)
    opened: Source
    if all(first_bytes(path).startswith(b"PAR1") for path in paths.values()):
        opened = ParquetSource(engine or private_duckdb(), name, list(paths.values()), originals, scratch)
    else:
        engine = private_duckdb()
        parts = [_text_file(shown, path, options, scratch, wanted, engine) for shown, path in paths.items()]
        opened = TextSource(engine, parts, options)
    opened.files = originals
    return opened


class ParquetSource(Source):
    def __init__(self, engine: DuckDB, name: str, paths: list[Path], originals: list[Path], scratch: Scratch) -> None:
        self._scratch = scratch
        if len(paths) == 1 and os.path.isfile(name):  # noqa: PTH113
            # A folder called `score=1` above a single file is no partition of it.
            reader = f"read_parquet({path_as_sql(paths[0])}, hive_partitioning = false)"
        else:
            files = duckdb_text(as_pattern(name)) if paths == originals else f"[{', '.join(map(path_as_sql, paths))}]"
            # Otherwise the first file's types would be forced on the others, rounding their scores.
            reader = f"read_parquet({files}, union_by_name = true)"
        try:
            super().__init__(engine, reader)
            self.size = engine.fetch(f"select count(*) from {reader}").values[0][0]
        except EngineError as error:
            raise DataError(f"cannot read {name}: {error}") from None


def _plain_files(source: Any, name: str, scratch: Scratch) -> tuple[list[Path], dict[str, Path]]:
    """The files that must not be written over, and the plain file behind each name that messages use."""
    if hasattr(source, "read") or source == STANDARD_INPUT:
        if source == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
            raise ArgumentError("nothing is piped in. Name a file in place of -.")
        name, stream = (name, source) if hasattr(source, "read") else ("standard input", sys.stdin.buffer)
        behind = "/dev/stdin" if source == STANDARD_INPUT else getattr(source, "name", None)
        with explaining_failure(name):
            return [Path(behind)] if isinstance(behind, str) else [], {name: unpacked(scratch.copy_of(stream), scratch)}
    originals = matching_files(name)
    paths = {}
    for original in originals:
        shown = name if os.path.exists(name) and len(originals) == 1 else str(original)  # noqa: PTH110
        with explaining_failure(shown):
            paths[shown] = unpacked(original, scratch)
    return originals, paths


def _text_file(
    name: str, path: Path, options: FileOptions, scratch: Scratch, wanted: Collection[str], engine: DuckDB
) -> TextFile:
    with explaining_failure(name):
        start, suffix = first_bytes(path), suffix_of(name)
        for magic, reason in _UNREAD.items():
            if start.startswith(magic):
                raise DataError(f"{name} {reason}")
        if start[8:12] == b"DUCK":
            raise DataError(f"{name} {_UNREAD[b'SQLite format 3']}")
        if start.startswith(b"PAR1") or suffix in ("parquet", "pq"):
            raise DataError(f"{name} is either not Parquet, or among files that are not.")
        if start.startswith(b"PK\3\4"):
            return open_sheet(name, path, options, scratch, wanted)
        if options.sheet is not None:
            raise ArgumentError(f"sheet is for .xlsx workbooks, and {name} is none.")
        if "json" in suffix or (not suffix and re.match(rb'\s*(\[\s*)?{\s*"', start)):
            return JSONFile(name, path, options, scratch, engine)
        return DelimitedFile(name, path, options, scratch, wanted)
