"""CSV, JSON and workbook files, parsed into a temporary table that holds the columns in use."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate, pairwise
from pathlib import Path

from sqlroc.engines.column_types import NUMBERS, ColumnType
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import ArgumentError, DataError, EngineError, SqlrocError
from sqlroc.rendering.dialects import quote_name
from sqlroc.rendering.translation import Column
from sqlroc.sources.base import Limits, as_dates, loosely
from sqlroc.sources.cells import TEXT_TABLE, Cells, Reading, tidied
from sqlroc.sources.kept_file import all_unchanged
from sqlroc.sources.missing_codes import without_codes
from sqlroc.sources.needs import Needs, Use
from sqlroc.sources.on_demand import OnDemandSource, Uses
from sqlroc.sources.readings import choose_reading
from sqlroc.sources.spreadsheet_formulas import unescaped, unescaped_in_sql
from sqlroc.sources.text_file import FileOptions, TextFile
from sqlroc.sources.totals import last_word, refuse_sums

_LARGE_BYTES = 2_000_000
_SAMPLE_ROWS = 20_000
_MISFIT = "error('sqlroc: a cell is unlike the others of its column.')"
_TYPED = "sqlroc_typed"
# The results that are read back: score_counts, the two fits, and counts per threshold.
_OWN_RESULTS = (
    {"score", "positives", "negatives"},
    {"min_score", "max_score", "probability"},
    {"intercept", "slope"},
    {"threshold", "tp", "fp", "tn", "fn"},
)


class TextSource(OnDemandSource):
    def __init__(self, engine: DuckDB, parts: Sequence[TextFile], options: FileOptions) -> None:
        self._is_own = any(columns <= set(parts[0].header) for columns in _OWN_RESULTS)
        for part in parts if self._is_own else ():
            part.header = list(map(unescaped, part.header))
        known = set(map(loosely, parts[0].header))
        more = {loosely(name): name for part in parts[1:] for name in part.header if loosely(name) not in known}
        stem = Path(parts[0].name).name.split(".")[0]
        is_readable = len(parts) == 1 and re.fullmatch(r"(?!sqlroc_)\w+", stem, re.IGNORECASE | re.ASCII)
        names = [name.strip() for name in (*parts[0].header, *more.values())]
        super().__init__(engine, quote_name(stem if is_readable else "scored", "duckdb"), names)
        self._parts, self._options, self.hint = parts, options, parts[0].hint
        self._settles = dict(set.intersection(*(set(part.settles.items()) for part in parts)))
        self._readings: dict[int, Reading] = {}

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        with super().reading(needs) as table:
            limits = [f"sqlroc_limit_{place}" for place, reading in self._readings.items() if reading.limit]
            if limits and needs.every_column:
                table = f"(select * exclude ({', '.join(limits)}) from {table}) as {table}"
            try:
                yield table
            except EngineError:
                self._explain_wrong_types(needs)
                raise

    def limits(self, column: Column) -> Limits | None:
        place = self._places.get(column)
        if place is None or not self._readings[place].limit:
            return None
        return Limits(self._table, f"sqlroc_limit_{place}")

    def standalone(self, table: str) -> str:
        """DuckDB's readers, and the same readings. They are tried, as a file may need more than those can do."""
        readings = {}
        for place, reading in self._readings.items():
            # This cast fails by itself on a cell that does not fit.
            fits = "true" if reading.value == f"cast(cell_{place} as double)" else reading.fits
            readings[place] = reading._replace(fits=fits, shortcuts="", limit=None)
        digest = f"select sum(hash({', '.join(quote_name(self.stored[place], 'duckdb') for place in readings)})) from"
        for tidy in (False, True):
            cells = " union all ".join(self._cells(part, self._loaded, tidy, original=True) for part in self._parts)
            with suppress(SqlrocError):
                rows = f"({self._typed(f'({cells})', readings)}) as scored"
                if self.engine.execute(f"{digest} {rows}") == self.engine.execute(f"{digest} {self._table}"):
                    return rows
        raise ArgumentError(
            f"SQL that stands alone cannot read {self._parts[0].name} as sqlroc does. Save it as a CSV file in UTF-8 "
            "with its header on the first line, or name a table."
        )

    def _explain_wrong_types(self, needs: Needs) -> None:
        """DuckDB would name only the types, and not the cell that made a column text, nor why a date is a number."""
        for sql in (sql for sql, use in needs.pieces if use is Use.SQL or sql not in self._places):
            try:
                self.engine.execute(f"select {sql} from {self._table} limit 1")
            except EngineError as error:
                places = self._places_in(sql)
                texts = [reason for place in places if (reason := self._readings[place].not_numbers)]
                numbers = [self.stored[place] for place in places if self._types[self.stored[place]].kind in NUMBERS]
                if texts and "VARCHAR" in str(error):
                    raise DataError(f"in {sql!r}: {' '.join(texts)}") from None
                if numbers and re.search(r"DATE|TIMESTAMP|'\d{4}-\d", str(error)):
                    advice = as_dates(quote_name(numbers[0], "duckdb"), "double")
                    raise DataError(f"in {sql!r}: column {numbers[0]!r} holds numbers, not dates. {advice}") from None

    def _load(self, uses: Uses, needs: Needs) -> None:
        """A large file is typed by its first rows and read in one pass, unless a later cell proves that wrong."""
        uses = dict(sorted((self._loaded | uses).items()))
        try:
            with all_unchanged(part.file for part in self._parts):
                words = [last_word(part) for part in self._parts]
                is_large = sum(part.file.path.stat().st_size for part in self._parts) > _LARGE_BYTES
                in_one_pass = self._load_in_one_pass(uses, needs) if is_large and not self._is_own else None
                readings, sizes = in_one_pass or self._load_through_text(uses, needs)
            types = self.engine.column_types(_TYPED)
            numbers = {
                quote_name(self.stored[place], "duckdb"): Use.AMOUNT in used
                for place, used in uses.items()
                if used & {Use.SCORE, Use.AMOUNT, Use.LABEL} and types[self.stored[place]].kind in NUMBERS
            }
            for part, word, ends in zip(self._parts, words, pairwise(accumulate([0, *sizes])), strict=True):
                refuse_sums(part, word, self.engine, _TYPED, range(*ends), numbers)
            self._loaded = {}
            self.engine.execute(f"drop table if exists {self._table}; alter table {_TYPED} rename to {self._table}")
        finally:
            self.engine.execute(f"drop table if exists {TEXT_TABLE}; drop table if exists {_TYPED}")
        self._loaded, self._readings, self._types, self.size = uses, readings, types, sum(sizes)

    def _load_in_one_pass(self, uses: Uses, needs: Needs) -> tuple[dict[int, Reading], list[int]] | None:
        # Only the other columns can tell an empty row from a case with missing values.
        blank = " and ".join(f"cell_{place} is null" for place in uses)
        not_blank = f"case when {blank} then {_MISFIT} else true end"
        doubles = ", ".join(f"try_cast(cell_{place} as double) as cell_{place}_as_double" for place in uses)

        def sample(part: TextFile) -> str:
            return f"{self._cells(part, uses, tidy=True)} limit {_SAMPLE_ROWS}"

        def typed(part: TextFile) -> str:
            cells = self._cells(part, uses, tidy=False)
            return self._typed(f"(select *, {doubles} from ({cells}) where {not_blank})", readings)

        with suppress(DataError, EngineError):
            self._fill(TEXT_TABLE, self._parts[:1], sample)
            readings = self._chosen_readings(uses, needs, is_whole=False)
            return readings, self._fill(_TYPED, self._parts, typed)
        return None

    def _load_through_text(self, uses: Uses, needs: Needs) -> tuple[dict[int, Reading], list[int]]:
        sizes = self._fill(TEXT_TABLE, self._parts, lambda part: self._cells(part, uses, tidy=True))
        readings = self._chosen_readings(uses, needs, is_whole=True)
        self.engine.execute(f"create or replace temp table {_TYPED} as {self._typed(TEXT_TABLE, readings)}")
        return readings, sizes

    def _chosen_readings(self, uses: Uses, needs: Needs, is_whole: bool) -> dict[int, Reading]:
        readings = {}
        for place, used in uses.items():
            cells = Cells(self.engine, f"cell_{place}", f"column {self.names[place]!r}", is_whole)
            reading = choose_reading(cells, used, self._options, self._settles, needs.values)
            readings[place] = reading if is_whole else cells.with_shortcuts(reading)
        return readings

    def _cells(self, part: TextFile, uses: Uses, tidy: bool, original: bool = False) -> str:
        """A query for the cells in use. With `tidy`, they have no outer spaces, and there are no empty rows."""
        names = [f"cell_{place}" for place in uses]
        query = part.cells([self._place_in(part, place) for place in uses], tidy, original)
        cells = [f"{tidied(unescaped_in_sql(name) if self._is_own else name)} as {name}" for name in names]
        rows = f"({query}) as sqlroc_cells({', '.join(names)})"
        rows = without_codes(rows, dict.fromkeys(names, ColumnType("text")), self._options.missing)
        return f"select {', '.join(cells if tidy else names)} from {rows}"

    def _typed(self, cells: str, readings: Mapping[int, Reading]) -> str:
        columns = []
        for place, reading in readings.items():
            columns.append(f"{reading.of(f'cell_{place}', _MISFIT)} as {quote_name(self.stored[place], 'duckdb')}")
            if reading.limit:
                columns.append(f"{reading._replace(value=reading.limit).of(f'cell_{place}')} as sqlroc_limit_{place}")
        query = "select\n    " + ",\n    ".join(columns) + f"\nfrom {cells}"
        if not self._options.missing:
            return query
        numbers = {name: kind for name, kind in self.engine.column_types(f"({query})").items() if kind.kind in NUMBERS}
        return f"from {without_codes(f'({query})', numbers, self._options.missing)}"

    def _fill(self, table: str, parts: Sequence[TextFile], query: Callable[[TextFile], str]) -> list[int]:
        """Gives each file's number of rows."""
        sizes = []
        for part in parts:
            verb = f"create or replace temp table {table} as" if part is parts[0] else f"insert into {table}"
            try:
                [(size,)] = self.engine.execute(f"{verb} {query(part)}")
            except EngineError as error:
                if "Invalid Input" not in str(error):
                    raise
                part.tidy()
                with part.explaining_errors():
                    [(size,)] = self.engine.execute(f"{verb} {query(part)}")
            sizes.append(size)
        return sizes

    def _place_in(self, part: TextFile, place: int) -> int:
        """The files of a glob may order their columns differently."""
        name = self.names[place]
        if part.header == self._parts[0].header and place < len(part.header):
            return place
        alike = [there for there, column in enumerate(part.header) if loosely(column) == loosely(name)]
        if len(alike) != 1:
            raise DataError(
                f"{part.name} has {'several columns' if alike else 'no column'} {name!r}, unlike other files."
            )
        return alike[0]
