"""CSV and its relatives."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.header import HEAD_ROWS, Header, find_header, may_be_a_case
from sqlroc.sources.kept_file import KeptFile, path_as_sql
from sqlroc.sources.text_file import FileOptions, TextFile

_LONGEST_ROW = 2_000_000
_TAIL_BYTES = 1 << 16
# A number in which the mark cannot be one between thousands.
_DECIMAL = re.compile(r"[-+<>]?(?![1-9]\d{0,2}[.,]\d{3}%?$)\d+([.,])\d+([eE][-+]?\d+)?%?")


class DelimitedFile(TextFile):
    def __init__(self, file: KeptFile, options: FileOptions, wanted: Collection[str]) -> None:
        super().__init__(file, options)
        head = self._head()
        encoding = self._encoding_of(head)
        text = head.decode(encoding).removeprefix("\ufeff")
        declared = re.match(r'(?i)"?sep=(.)"?\s*[\r\n]', text)
        delimiters = options.delimiter or (declared[1] if declared else ",;\t|")
        rows = {delimiter: list(islice(_rows(text, delimiter), HEAD_ROWS)) for delimiter in delimiters}
        if options.header is False:
            headers = {delimiter: _numbered(rows[delimiter], bool(declared), delimiter) for delimiter in delimiters}
        else:
            headers = {delimiter: find_header(rows[delimiter], wanted) for delimiter in delimiters}
        self._delimiter = max(delimiters, key=lambda delimiter: headers[delimiter].merit())
        header = headers[self._delimiter]
        self.header, self._skipped = header.cells, header.row + 1
        if not any(map(str.strip, self.header)):
            raise DataError(f"{self.name} is empty: it has no header row.")
        if "\0" in "".join(self.header):
            raise UnicodeError
        if options.header is None and may_be_a_case(header, rows[self._delimiter], wanted):
            raise DataError(
                f"{self.name} seems to have no header: {self._delimiter.join(self.header)[:80]!r} may be a case. If it "
                "is, pass header=False (--no-header) and call the columns 0, 1...; if not, header=True (--header)."
            )
        self.settles = _settled_marks(rows[self._delimiter][self._skipped :], self._delimiter)
        self._is_tidy = False
        self._starts_plainly = encoding in ("utf-8", "utf-8-sig") and self._skipped == (options.header is not False)
        self._starts_plainly &= not re.search("[\r\n]", "".join(self.header))

    def cells(self, places: Sequence[int], skip_empty_rows: bool, original: bool = False) -> str:
        if not self._starts_plainly:
            self.tidy()
        names = [f"c{place}" for place in range(len(self.header))]
        is_tidy = self._is_tidy and not original
        skipped = 1 if is_tidy else self._skipped
        query = f"""select {", ".join(names[place] for place in places)}
            from read_csv({path_as_sql(self.file.original if original else self.file.path)},
                columns = {{{", ".join(f"{name}: 'varchar'" for name in names)}}},
                delim = {duckdb_text(self._delimiter)}, quote = '"', escape = '"', strict_mode = true,
                header = {skipped > 0}, skip = {max(skipped - 1, 0)}, auto_detect = false,
                compression = '{"auto" if original else "none"}', hive_partitioning = false)"""
        if skip_empty_rows and not is_tidy:
            query += f" where regexp_matches(concat({', '.join(names)}), '\\S')"
        return query

    def last_rows(self) -> list[list[str]]:
        if not self._starts_plainly:
            self.tidy()
        lines = self.file.end(_TAIL_BYTES).decode(errors="replace").splitlines()[-HEAD_ROWS:]
        return [row for line in lines for row in _rows(line, self._delimiter) if "".join(row).strip()]

    def tidy(self) -> None:
        """The copy is UTF-8, has nothing above the header, one kind of line end and no empty rows."""
        if self._is_tidy:
            return
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
        with (
            self.file.rewriting() as copy,
            self.file.path.open(encoding=self._encoding_of(self.file.path.read_bytes()), newline="") as file,
            copy.open("w", encoding="utf-8", newline="") as written,
        ):
            if file.read(1) != codecs.BOM_UTF8.decode():
                file.seek(0)
            writer = csv.writer(written, delimiter=self._delimiter)
            # DuckDB takes the first line break for the kind of all, even one within a name.
            writer.writerow(range(len(self.header)))
            writer.writerows(self._even_rows(file))
        self._is_tidy = True

    def _even_rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        width = len(self.header)
        named = max(place for place, cell in enumerate(self.header, 1) if cell.strip())
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            for row in islice(reader, self._skipped, None):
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


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # Under a wrong delimiter, one cell may run on without end.
    with suppress(csv.Error):
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _numbered(rows: list[list[str]], skipped: int, delimiter: str) -> Header:
    """For a file with no header. Beside another delimiter, commas are decimal marks."""
    width = next((len(row) for row in rows[skipped:] if row), 0)
    return Header((width > 1) * (1 + (delimiter != ",")), skipped - 1, list(map(str, range(width))))


def _settled_marks(rows: Sequence[list[str]], delimiter: str) -> dict[str, str]:
    """The file's other numbers tell its decimal mark. Without any, only commas between the cells do."""
    marks = {match[1] for row in rows for cell in row[:200] if (match := _DECIMAL.fullmatch(cell.strip()))}
    if marks == {"."}:
        return {".": ".", ",": "."}
    if marks == {","}:
        return {",": ","} if delimiter == "," else {".": ",", ",": ","}
    return {".": "."} if delimiter == "," else {}
