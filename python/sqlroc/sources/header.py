"""Finding the header among the first rows of a file."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlroc.sources.base import loosely
from sqlroc.sources.cells import MISSING_VALUES

HEAD_ROWS = 200
_NUMBER = re.compile(r"\s*[-+<>]?[\d.,]*\d[.,]?([eE][-+]?\d+)?%?\s*")


class Header(NamedTuple):
    found: int
    row: int
    cells: list[str]

    def merit(self) -> tuple[int, int, int]:
        """Where no row holds a wanted name, the one with most words will do for the message."""
        if self.found:
            return self.found, -self.row, len(self.cells)
        return 0, sum(map(is_word, self.cells)), -self.row


def find_header(rows: Sequence[list[str]], wanted: Collection[str]) -> Header:
    """The first row that holds the columns asked for."""
    names = set(map(loosely, wanted))
    headers = [Header(len(names & set(map(loosely, cells))), row, cells) for row, cells in enumerate(rows)]
    return max(headers, key=Header.merit, default=Header(0, 0, []))


def may_be_a_case(header: Header, rows: Sequence[list[str]], wanted: Collection[str]) -> bool:
    """Whether it was found by numbers, or by nothing, and none of its cells is unlike the rest of its column."""
    names = set(map(loosely, wanted))
    if not any(_NUMBER.fullmatch(cell) and (loosely(cell) in names or not header.found) for cell in header.cells):
        return False
    others = [row for place, row in enumerate(rows) if place != header.row and len(row) == len(header.cells)]
    for cell, *column in zip(header.cells, *others, strict=True):
        # pandas leaves the name of its index empty.
        is_name = (is_word(cell) or (not cell and header.row == 0)) and cell not in column
        if is_name and (loosely(cell) in names or not any(map(is_word, column))):
            return False
    return True


def is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _NUMBER.fullmatch(cell) and cell.strip() not in MISSING_VALUES
