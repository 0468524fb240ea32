"""Tables as an Excel workbook, in which numbers stay numbers and text stays text."""

import datetime
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from sqlroc.errors import ArgumentError, SqlrocError
from sqlroc.present.tables import Sheet

_MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15
# What XML cannot hold, and what Excel would take for the code of such a character.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def write_workbook(sheets: Sequence[Sheet], path: Path) -> None:
    try:
        from openpyxl import Workbook
    except ImportError:
        raise SqlrocError("writing a workbook needs openpyxl: pip install 'sqlroc[excel]'") from None
    for sheet in sheets:
        if len(sheet.rows) > _MOST_ROWS:
            raise ArgumentError(f"a sheet holds {_MOST_ROWS:,} rows, and this has {len(sheet.rows):,}. Save it as CSV.")
    # A sheet that is left half-written complains when it is collected, so faults are found first.
    values = [[list(map(_value, row)) for row in (sheet.headers, *sheet.rows)] for sheet in sheets]
    book = Workbook(write_only=True)
    for sheet, rows in zip(sheets, values, strict=True):
        _fill(book.create_sheet(sheet.title), rows, sheet.note)
    book.save(path)


def _fill(page: Any, rows: list[list[Any]], note: str) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    def text(value: str, **style: Any) -> Any:
        cell = WriteOnlyCell(page, value)
        # The prefix keeps it text even when somebody edits the cell.
        cell.data_type, cell.quotePrefix = "s", value.startswith(("=", "+", "-", "@"))
        for name, setting in style.items():
            setattr(cell, name, setting)
        return cell

    for place, column in enumerate(zip(*rows[:200], strict=True), 1):
        widest = max(len(value) if isinstance(value, str) else min(len(str(value)), 19) for value in column)
        page.column_dimensions[get_column_letter(place)].width = min(widest, 60) + 2
    page.freeze_panes = "A2"
    page.append([text(name, font=Font(bold=True)) for name in rows[0]])
    for row in rows[1:]:
        page.append([text(value) if isinstance(value, str) else value for value in row])
    if note:
        line = len(rows) + 2
        width = sum(column.width for column in page.column_dimensions.values())
        page.merged_cells.add(f"A{line}:{get_column_letter(len(rows[0]))}{line}")
        page.row_dimensions[line].height = 15 * (len(note) // width + 2)
        page.append([])
        page.append([text(_value(note), alignment=Alignment(wrap_text=True, vertical="top"))])


def _value(value: Any) -> Any:
    """What Excel cannot hold, such as infinity, a long id or a time with a zone, becomes text."""
    if value is None or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, int | Decimal) and math.isfinite(value) and float(f"{value:.{_MOST_DIGITS}g}") == float(value):
        return value if abs(value) < 10**_MOST_DIGITS else str(value)
    if isinstance(value, datetime.date) and value.year >= 1900 and not getattr(value, "tzinfo", None):
        return value
    text = _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
    if len(text) > _MOST_CHARACTERS:
        raise ArgumentError(f"a cell holds {_MOST_CHARACTERS:,} characters, and one has {len(text):,}. Save it as CSV.")
    return text
