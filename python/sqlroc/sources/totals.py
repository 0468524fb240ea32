"""A last row of totals is no case. It has a word that its neighbours lack: Total, or any beside the others' sums."""

import math
import re
from collections.abc import Mapping

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.sources.header import is_word
from sqlroc.sources.text_file import TextFile

_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum)\s*:?\s*")
_LIKE_A_TOTAL = re.compile(r"(?i)tota|sum|all\b|gesamt")


def last_word(part: TextFile) -> str:
    """A word that marks the last row, if any. Refuses one that says by itself what the row is."""
    *others, last = part.last_rows() or [[]]
    words = [
        cell
        for place, cell in enumerate(last)
        if is_word(cell) and all([cell] != row[place : place + 1] for row in others)
    ]
    if len(others) > 1 and words and words[0] == next(filter(str.strip, last)) and _TOTAL.fullmatch(words[0]):
        raise _refusal(part, words[0])
    return words[0] if words else ""


def refuse_sums(
    part: TextFile, word: str, engine: DuckDB, table: str, rows: range, numbers: Mapping[str, bool]
) -> None:
    """`numbers` are the columns to judge by, and whether each holds amounts. One sum of a few rows may be chance."""
    if not word or len(rows) < 3:
        return
    sums, signs = 0, int(bool(_LIKE_A_TOTAL.search(word)))
    for column, is_amount in numbers.items():
        [(value, total, largest)] = engine.execute(f"""
            select (select {column} from {table} where rowid = {rows[-1]}), sum({column}), max({column})
            from {table}
            where rowid between {rows[0]} and {rows[-2]}""")
        is_sum = bool(value and total) and math.isclose(value, total) and (is_amount or value > largest)
        is_of_many = is_sum and is_amount and value > largest and len(rows) > 4
        sums, signs = sums + is_sum, signs + is_sum + is_of_many + (value is None)
    if sums and signs > 1:
        raise _refusal(part, word)


def _refusal(part: TextFile, word: str) -> DataError:
    return DataError(f"{part.name} ends in a row of totals ({word!r}). Remove it; or if it is a case, move it up.")
