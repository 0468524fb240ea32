"""Opens a file, a glob or standard input by what it holds."""

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sqlroc.engines.duck import DuckDB, private_duckdb
from sqlroc.errors import ArgumentError, DataError
from sqlroc.sources.base import Source
from sqlroc.sources.delimited import DelimitedFile
from sqlroc.sources.json_file import JSONFile
from sqlroc.sources.kept_file import KeptFile
from sqlroc.sources.parquet import ParquetSource
from sqlroc.sources.paths import STANDARD_INPUT, is_remote, matching_files, remote_as_sql, suffix_of
from sqlroc.sources.text_file import FileOptions, TextFile
from sqlroc.sources.text_source import TextSource
from sqlroc.sources.workbook import open_sheet

# Up to so many bytes are held in memory, so that an evaluation outlives a change to its files.
_HELD_BYTES = 32_000_000
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "is an old .xls or an encrypted workbook. Save it as .xlsx or CSV.",
    rb"\x28\xb5\x2f\xfd": "is compressed with zstd. Pipe it through `zstd -dc`.",
    rb"SQLite format 3|(?s:.{8})DUCK": "is a database. Name a table in it, and pass the file as the connection (--db).",
    rb"ARROW1": "is an Arrow file. Save it as Parquet, or pass the table from Python.",
    rb"(?i)(\xef\xbb\xbf)?(%[^\n]*\n|\s)*@relation\s": "is an ARFF file. Save it as CSV, or pass a frame from Python.",
    rb"PAR1": "is Parquet, among files that are not.",
}


def open_file(source: Any, engine: DuckDB | None, options: FileOptions, wanted: Collection[str]) -> Source:
    """Parquet is streamed, on the caller's connection if there is one. `wanted` names columns to look for."""
    name = "the stream" if hasattr(source, "read") else os.fspath(source)
    if is_remote(name):
        if options != FileOptions():
            raise ArgumentError("a URL is read by DuckDB's own readers, which take none of the options for files.")
        return Source(engine or private_duckdb(), remote_as_sql(name))
    files = _kept_files(source, name)
    opened: Source
    if all(file.start().startswith(b"PAR1") for file in files):
        is_one_file = os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113
        opened = ParquetSource(engine or private_duckdb(), name, files, options.missing, has_folders=not is_one_file)
    else:
        engine = private_duckdb()
        opened = TextSource(engine, [_text_file(file, options, wanted, engine) for file in files], options)
    opened.files = [file.original for file in files]
    return opened


def _kept_files(source: Any, name: str) -> list[KeptFile]:
    if hasattr(source, "read"):
        behind = getattr(source, "name", None)
        return [
            KeptFile(name, Path(behind if isinstance(behind, str) else os.devnull).absolute()).unpack(False, source)
        ]
    if source == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise ArgumentError("nothing is piped in. Name a file in place of -.")
        return [KeptFile("standard input", Path("/dev/stdin")).unpack(False, sys.stdin.buffer)]
    paths = matching_files(name)
    hold = sum(path.stat().st_size for path in paths) <= _HELD_BYTES
    return [KeptFile(name if path == Path(name).absolute() else str(path), path).unpack(hold) for path in paths]


def _text_file(file: KeptFile, options: FileOptions, wanted: Collection[str], engine: DuckDB) -> TextFile:
    with file.explaining_failure():
        start, suffix = file.start(1 << 16), suffix_of(file.name)
        for pattern, reason in _UNREAD.items():
            if re.match(pattern, start):
                raise DataError(f"{file.name} {reason}")
        if suffix in ("parquet", "pq"):
            raise DataError(f"{file.name} is not Parquet.")
        if start.startswith(b"PK\3\4"):
            return open_sheet(file, options, wanted)
        if options.sheet is not None:
            raise ArgumentError(f"sheet is for .xlsx workbooks, and {file.name} is none.")
        if "json" in suffix or (not suffix and re.match(rb'\s*(\[\s*)?{\s*"', start)):
            return JSONFile(file, options, engine)
        return DelimitedFile(file, options, wanted)
