"""A last row of totals is no case. It has a word that its neighbours lack: Total, or any beside the others' sums."""

import math
import re
from collections.abc import Mapping

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.sources.header import is_word
from sqlroc.sources.text_file import TextFile

_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum)\s*:?\s*")


def last_word(part: TextFile) -> str | None:
    """A word that marks the last row. Refuses one that says by itself what the row is."""
    *others, last = part.last_rows() or [[]]
    words = [
        cell
        for place, cell in enumerate(last)
        if is_word(cell) and all([cell] != row[place : place + 1] for row in others)
    ]
    if len(others) > 1 and words and words[0] == next(filter(str.strip, last)) and _TOTAL.fullmatch(words[0]):
        raise _refusal(part, words[0])
    return words[0] if words else None


def refuse_sums(
    part: TextFile, word: str, engine: DuckDB, table: str, rows: range, numbers: Mapping[str, bool]
) -> None:
    """`numbers` are the columns to judge by, and whether each holds amounts. One sum alone may be chance."""
    sums = signs = 0
    for column, is_amount in numbers.items():
        last = f"select cast({column} as double) from {table} where rowid = {rows.stop - 1}"
        others = (
            f"select sum({column}), max({column}) from {table} where rowid >= {rows.start} and rowid < {rows.stop - 1}"
        )
        [(value, total, largest)] = engine.execute(f"select ({last}), * from ({others})")
        is_sum = bool(value and total) and math.isclose(value, total) and (is_amount or value > largest)
        sums, signs = sums + is_sum, signs + (is_sum or value is None)
    if sums and signs > 1:
        raise _refusal(part, word)


def _refusal(part: TextFile, word: str) -> DataError:
    return DataError(f"{part.name} ends in a row of totals ({word!r}). Remove it; or if it is a case, move it up.")
