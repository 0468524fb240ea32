"""A column of text cells, and a way to read them."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlroc.engines.duck import DuckDB
from sqlroc.rendering.dialects import duckdb_text

TEXT_TABLE = "sqlroc_text"
_FEW = 12
# NA is also Namibia and North America, and "null" a genotype, so among words these are not missing.
MISSING_WORDS = ("N/A", "n/a", "#N/A", "NULL", "\\N")
MISSING_VALUES = (*MISSING_WORDS, "NA", "na", "<NA>", "null", "Null", "None", "NaN", "nan", "NaT", ".")


class Reading(NamedTuple):
    """SQL on a cell: whether it is written this way, and then its value."""

    fits: str
    value: str
    missing: tuple[str, ...] = MISSING_VALUES
    # For a result such as `<5`: the 5, and whether the result may equal it.
    limit: str | None = None
    # Branches that settle the commonest cells more quickly. They may use the column {cell}_as_double.
    shortcuts: str = ""
    # Why the column stayed text, should an expression then want it as numbers.
    not_numbers: str | None = None

    def of(self, cell: str, otherwise: str = "null") -> str:
        missing = is_missing(cell, self.missing)
        rest = f"else {self.value}" if self.fits == "true" else f"when {self.fits} then {self.value} else {otherwise}"
        return " ".join(filter(None, ["case", self.shortcuts, f"when {missing} then null", rest, "end"]))


@dataclass
class Cells:
    """Tidied cells in the table of text, which may hold only the first rows of the file."""

    engine: DuckDB
    sql: str
    title: str
    is_whole: bool

    def first(self, condition: str) -> str | None:
        """A cell, not a missing one, for which the condition holds."""
        found = self.engine.fetch(
            f"select {self.sql} from {TEXT_TABLE} where not {is_missing(self.sql)} and ({condition}) limit 1"
        )
        return found.values[0][0] if found.values else None

    def with_shortcuts(self, reading: Reading) -> Reading:
        """Where a column has few values, DuckDB reads each of them once, while it plans."""
        values = self.engine.fetch(f"""
            select {self.sql} from {TEXT_TABLE} where {self.sql} is not null
            group by all order by count(*) desc limit {_FEW + 1}""").values
        if len(values) > _FEW or reading.limit or reading.fits == "false":
            return reading
        known = [duckdb_text(value) for (value,) in values]
        read = reading._replace(shortcuts="").of(self.sql)
        return reading._replace(
            shortcuts=" ".join(f"when {self.sql} = {text} then {read.replace(self.sql, text)}" for text in known)
        )

    def misfit(self, fits: str) -> str | None:
        return self.first(f"({fits}) is not true")

    def all_fit(self, fits: str) -> bool:
        return self.misfit(fits) is None

    def only(self, fits: str) -> bool:
        """Whether there are cells, and all fit."""
        return self.all_fit(fits) and self.first("true") is not None

    def most_fit(self, fits: str) -> bool:
        query = f"select 2 * count_if({fits}) > count(*) from {TEXT_TABLE} where not {is_missing(self.sql)}"
        return bool(self.engine.fetch(query).values[0][0])


def is_missing(cell: str, words: tuple[str, ...] = MISSING_VALUES) -> str:
    listed = ", ".join(map(duckdb_text, words))
    return f"({cell} is null or (strlen({cell}) between 1 and 4 and {cell} in ({listed})))"


def tidied(cell: str) -> str:
    """Without outer spaces, and with accents in one form. Most cells pass the first, quicker test."""
    return f"""case
        when regexp_full_match({cell}, '[!-~]([ -~]*[!-~])?') then {cell}
        else nullif(nfc_normalize(trim({cell}, concat(' ', chr(9), chr(10), chr(13), chr(160), chr(0)))), '')
    end"""


def matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {duckdb_text(pattern)})"


def round_trips(cell: str, kind: str) -> str:
    """Whether the value, in that type, is spelt as the cell is."""
    return f"cast(try_cast({cell} as {kind}) as varchar) = {cell}"


def shown(cell: str | None) -> str:
    return repr(cell if cell is None or len(cell) <= 60 else f"{cell[:60]}...")
