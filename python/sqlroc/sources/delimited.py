"""CSV and its relatives. The header is the first row that holds the columns asked for."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.base import loosely
from sqlroc.sources.text_file import HEAD_BYTES, FileOptions, TextFile
from sqlroc.sources.unpacking import Scratch, explaining_failure, path_as_sql

HEAD_ROWS = 200
_LONGEST_ROW = 2_000_000
_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum)\s*:?\s*")
# A number in which the mark cannot be one between thousands.
_DECIMAL = re.compile(r"[-+<>]?(?![1-9]\d{0,2}[.,]\d{3}%?$)\d+([.,])\d+([eE][-+]?\d+)?%?")


class Header(NamedTuple):
    found: int
    row: int
    cells: list[str]


def find_header(rows: Sequence[list[str]], wanted: Collection[str]) -> Header:
    """Where no row holds a wanted name, the one with most words will do for the message."""
    names = set(map(loosely, wanted))
    headers = [Header(len(names & set(map(loosely, cells))), row, cells) for row, cells in enumerate(rows)]
    return max(headers, key=_merit, default=Header(0, 0, []))


def _merit(header: Header) -> tuple[int, int, int]:
    if header.found:
        return header.found, -header.row, len(header.cells)
    return 0, sum(any(map(str.isalpha, cell)) for cell in header.cells), -header.row


class DelimitedFile(TextFile):
    def __init__(self, name: str, path: Path, options: FileOptions, scratch: Scratch, wanted: Collection[str]) -> None:
        super().__init__(name, path, options, scratch)
        head = self._head()
        encoding = self._encoding_of(head)
        text = head.decode(encoding).removeprefix("\ufeff")
        declared = re.match(r'(?i)"?sep=(.)"?\s*[\r\n]', text)
        delimiters = options.delimiter or (declared[1] if declared else ",;\t|")
        rows = {delimiter: list(islice(_head_rows(text, delimiter), HEAD_ROWS)) for delimiter in delimiters}
        headers = {delimiter: find_header(rows[delimiter], wanted) for delimiter in delimiters}
        self._delimiter = max(delimiters, key=lambda delimiter: _merit(headers[delimiter]))
        found, self._header_row, self.header = headers[self._delimiter]
        if not any(map(str.strip, self.header)):
            raise DataError(f"{name} is empty: it has no header row.")
        if "\0" in "".join(self.header):
            raise UnicodeError
        self.settles = _settled_marks(rows[self._delimiter][self._header_row + 1 :], self._delimiter)
        if found and len(head) < HEAD_BYTES and _TOTAL.search(text.rstrip()[-2000:]):
            self._refuse_totals(list(_head_rows(text, self._delimiter))[self._header_row + 1 :])
        self._is_tidy = False
        self._starts_plainly = encoding in ("utf-8", "utf-8-sig") and self._header_row == 0
        self._starts_plainly &= not re.search("[\r\n]", "".join(self.header))

    def cells(self, places: Sequence[int], skip_empty_rows: bool) -> str:
        if not self._starts_plainly:
            self.tidy()
        names = [f"c{place}" for place in range(len(self.header))]
        types = ", ".join(f"{name}: 'varchar'" for name in names)
        query = f"""
            select {", ".join(names[place] for place in places)}
            from read_csv({path_as_sql(self.path)}, columns = {{{types}}}, delim = {duckdb_text(self._delimiter)},
                quote = '"', escape = '"', header = true, auto_detect = false, strict_mode = true,
                compression = 'none', hive_partitioning = false)"""
        if skip_empty_rows and not self._is_tidy:
            query += f" where regexp_matches(concat({', '.join(names)}), '\\S')"
        return query

    def tidy(self) -> None:
        """The copy is UTF-8, has nothing above the header, one kind of line end and no empty rows."""
        if self._is_tidy:
            return
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
        with explaining_failure(self.name):
            copy = self._scratch.new_file()
            with (
                self.path.open(encoding=self._encoding_of(self.path.read_bytes()), newline="") as file,
                copy.open("w", encoding="utf-8", newline="") as written,
            ):
                if file.read(1) != codecs.BOM_UTF8.decode():
                    file.seek(0)
                writer = csv.writer(written, delimiter=self._delimiter)
                # DuckDB takes the first line break for the kind of all, even one within a name.
                writer.writerow(range(len(self.header)))
                writer.writerows(self._even_rows(file))
        self.path, self._is_tidy = copy, True

    def _even_rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        width = len(self.header)
        named = max(place for place, cell in enumerate(self.header, 1) if cell.strip())
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            for row in islice(reader, self._header_row + 1, None):
                if not "".join(row).strip():
                    continue
                if len(row) < named or "".join(row[width:]).strip():
                    raise DataError(
                        f"{self.name}, line {reader.line_num}: the header has {named} cells, and this row {len(row)}: "
                        f"{self._delimiter.join(row)[:80]!r}. Mend or remove it; a cell that holds "
                        f"{self._delimiter!r} needs quotes."
                    )
                yield row if len(row) == width else (row + [""] * width)[:width]
        except csv.Error as error:
            raise DataError(f"{self.name}, line {reader.line_num}: a quote is out of place ({error}).") from None

    def _refuse_totals(self, rows: list[list[str]]) -> None:
        starts = [start for row in rows if (start := next(filter(str.strip, row), None))]
        if len(starts) > 1 and _TOTAL.fullmatch(starts[-1]) and starts.count(starts[-1]) == 1:
            raise DataError(f"{self.name} ends in a row of totals ({starts[-1]!r}), which is no case. Remove it.")


def _head_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # Under a wrong delimiter, one cell may run on without end.
    with suppress(csv.Error):
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _settled_marks(rows: Sequence[list[str]], delimiter: str) -> dict[str, str]:
    """The file's other numbers tell its decimal mark. Without any, only semicolons cast doubt on a point."""
    marks = {match[1] for row in rows for cell in row[:200] if (match := _DECIMAL.fullmatch(cell.strip()))}
    if marks == {"."}:
        return {".": ".", ",": "."}
    if marks == {","}:
        return {",": ","} if delimiter == "," else {".": ",", ",": ","}
    return {".": "."} if delimiter == "," or (not marks and delimiter != ";") else {}
