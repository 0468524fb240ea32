"""Excel workbooks. One sheet is written out as CSV, and read as that."""

import csv
import datetime
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlroc.errors import ArgumentError, DataError, SqlrocError, suggestion
from sqlroc.sources.base import loosely
from sqlroc.sources.delimited import DelimitedFile
from sqlroc.sources.header import HEAD_ROWS, find_header
from sqlroc.sources.kept_file import KeptFile
from sqlroc.sources.text_file import FileOptions


def open_sheet(file: KeptFile, options: FileOptions, wanted: Collection[str]) -> DelimitedFile:
    try:
        import openpyxl
    except ImportError:
        raise SqlrocError(f"reading {file.name} needs openpyxl: install sqlroc's `excel` extra.") from None
    with (
        file.rewriting() as copy,
        file.path.open("rb") as packed,
        copy.open("w", encoding="utf-8", newline="") as written,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            with closing(openpyxl.load_workbook(packed, read_only=True, data_only=True)) as book:
                sheet = _chosen_sheet(file.name, book.worksheets, options.sheet, wanted)
                width = max(map(len, islice(_rows(sheet), HEAD_ROWS)), default=0)
                csv.writer(written).writerows((row + [""] * width)[:width] for row in _rows(sheet, options.decimal))
        except SqlrocError:
            raise
        except Exception as error:
            # A damaged workbook fails in zipfile, in the XML parser, or anywhere in openpyxl.
            raise DataError(f"{file.name} is not a readable .xlsx workbook: {error}") from None
    return DelimitedFile(file, replace(options, delimiter=",", encoding="utf-8"), wanted)


def _chosen_sheet(name: str, sheets: list[Any], given: str | None, wanted: Collection[str]) -> Any:
    """The one named, or else the only one that holds the wanted columns."""
    if given is not None:
        for sheet in sheets:
            if loosely(sheet.title) == loosely(str(given)):
                return sheet
        raise ArgumentError(f"{name} has no sheet {given!r}. {suggestion(str(given), [one.title for one in sheets])}")
    found = [find_header(list(islice(_rows(sheet), HEAD_ROWS)), wanted).found for sheet in sheets]
    best = [sheet for sheet, count in zip(sheets, found, strict=True) if count == max(found)]
    if len(best) > 1 and max(found):
        titles = ", ".join(repr(sheet.title) for sheet in best[:20])
        raise ArgumentError(f"{name} has these columns in several sheets: {titles}. Pick one with sheet (--sheet).")
    return best[0]


def _rows(sheet: Any, mark: str | None = None) -> Iterator[list[str]]:
    # Some programs record a sheet's size wrongly, and openpyxl would stop there.
    sheet.reset_dimensions()
    return ([_as_text(value, mark or ".") for value in row] for row in sheet.iter_rows(values_only=True))


def _as_text(value: Any, mark: str) -> str:
    if isinstance(value, float):
        return str(value).replace(".", mark)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
