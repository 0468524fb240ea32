"""CSV, JSON and workbook files, parsed into a temporary table that holds the columns in use."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError, EngineError
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.base import loosely
from sqlroc.sources.cells import TEXT_TABLE, Cells, Reading, tidied
from sqlroc.sources.detection_limits import Censored, check_limits
from sqlroc.sources.on_demand import OnDemandSource, Uses
from sqlroc.sources.readings import choose_reading
from sqlroc.sources.spreadsheet_formulas import unescaped, unescaped_in_sql
from sqlroc.sources.text_file import FileOptions, TextFile
from sqlroc.sources.unpacking import explaining_failure
from sqlroc.sources.uses import items_of, pieces_of_sql

_LARGE_BYTES = 2_000_000
_SAMPLE_ROWS = 20_000
_MISFIT = "error('sqlroc: a cell is unlike the first ones')"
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
        header = [name.strip() for name in parts[0].header]
        known = set(map(loosely, header))
        for name in (name for part in parts[1:] for name in part.header if loosely(name) not in known):
            header.append(name.strip())
            known.add(loosely(name))
        super().__init__(engine, header)
        stem = Path(parts[0].name).name.split(".")[0]
        is_readable = len(parts) == 1 and re.fullmatch(r"(?!sqlroc_)\w+", stem, re.IGNORECASE | re.ASCII)
        self._table = quote_name(stem if is_readable else "scored", "duckdb")
        self._parts = parts
        self._options = options
        self._settles = dict(set.intersection(*(set(part.settles.items()) for part in parts)))
        self._classes: list[str] = []
        self._read_as: dict[int, Reading] = {}

    def table(self, macro: str, arguments: Mapping[str, Any]) -> str:
        score = arguments.get("score")
        named = list(score) if isinstance(score, Mapping) else []
        self._classes = [str(name) for name in [*named, arguments.get("positive")] if name is not None]
        table = super().table(macro, arguments)
        censored = [
            Censored(column, f"sqlroc_limit_{place}")
            for column in items_of(score)
            if (place := self.place_of(column)) is not None and self._read_as[place].limit
        ]
        if censored:
            check_limits(self.engine, table, censored, macro, arguments)
        self._explain_text_in_arithmetic(arguments)
        if censored and macro == "calibrate":
            return f"(select * exclude ({censored[0].limit}) from {table}) as {table}"
        return table

    def _explain_text_in_arithmetic(self, arguments: Mapping[str, Any]) -> None:
        """DuckDB would say only that the column is text, and not which cell made it so."""
        for _, sql in pieces_of_sql(arguments):
            places = [] if self.place_of(sql) is not None else self.places_in(sql)
            reasons = [reason for place in places if (reason := self._read_as[place].not_numbers)]
            if not reasons:
                continue
            try:
                self.engine.column_types(f"(select {sql} from {self._table})")
            except EngineError as error:
                if "VARCHAR" not in str(error):
                    raise
                raise DataError(f"in {sql!r}: {' '.join(reasons)}") from None

    def load(self, uses: Uses) -> None:
        """A large file is typed by its first rows and read in one pass, unless a later cell proves that wrong."""
        with explaining_failure(self._parts[0].name):
            is_large = sum(part.path.stat().st_size for part in self._parts) > _LARGE_BYTES
        try:
            if not (is_large and not self._is_own and self._load_in_one_pass(uses)):
                self._load_through_text(uses)
            self.engine.execute(f"drop table if exists {self._table}; alter table sqlroc_typed rename to {self._table}")
        finally:
            self.engine.execute(f"drop table if exists {TEXT_TABLE}; drop table if exists sqlroc_typed")
        self.size = self.engine.fetch(f"select count(*) from {self._table}").values[0][0]

    def _load_in_one_pass(self, uses: Uses) -> bool:
        # Only the other columns can tell an empty row from a case with missing values.
        blank = " and ".join(f"cell_{place} is null" for place in uses)
        not_blank = f"where case when {blank} then {_MISFIT} else true end"
        try:
            self._fill(TEXT_TABLE, self._parts[:1], uses, self._tidied(uses), f"limit {_SAMPLE_ROWS}")
            readings = self._readings(uses, is_whole=False)
            self._fill("sqlroc_typed", self._parts, uses, self._typed(readings, _MISFIT), not_blank)
        except (DataError, EngineError):
            return False
        self._read_as = readings
        return True

    def _load_through_text(self, uses: Uses) -> None:
        self._fill(TEXT_TABLE, self._parts, uses, self._tidied(uses), skip_empty_rows=True)
        readings = self._readings(uses, is_whole=True)
        self.engine.execute(
            f"create or replace temp table sqlroc_typed as select {self._typed(readings)} from {TEXT_TABLE}"
        )
        self._read_as = readings

    def _readings(self, uses: Uses, is_whole: bool) -> dict[int, Reading]:
        readings = {}
        for place, used in uses.items():
            cells = Cells(self.engine, f"cell_{place}", f"column {self.header[place]!r}", is_whole)
            reading = choose_reading(cells, used, self._options, self._settles, self._classes)
            readings[place] = reading if is_whole else cells.with_shortcuts(reading)
        return readings

    def _tidied(self, uses: Uses) -> str:
        cells = [f"cell_{place}" for place in uses]
        return ", ".join(f"{tidied(unescaped_in_sql(cell) if self._is_own else cell)} as {cell}" for cell in cells)

    def _typed(self, readings: Mapping[int, Reading], otherwise: str = "null") -> str:
        columns = []
        for place, reading in readings.items():
            columns.append(f"{reading.of(f'cell_{place}', otherwise)} as {quote_name(self.stored[place], 'duckdb')}")
            if reading.limit:
                columns.append(f"{reading._replace(value=reading.limit).of(f'cell_{place}')} as sqlroc_limit_{place}")
        return ", ".join(columns)

    def _fill(
        self,
        table: str,
        parts: Sequence[TextFile],
        uses: Uses,
        columns: str,
        clause: str = "",
        skip_empty_rows: bool = False,
    ) -> None:
        names = ", ".join(f"cell_{place}" for place in uses)
        for part in parts:
            verb = f"create or replace temp table {table} as" if part is parts[0] else f"insert into {table}"
            places = [self._place_in(part, place) for place in uses]
            statement = (f"{verb} select {columns} from (", f") as sqlroc_cells({names}) {clause}")
            try:
                self.engine.execute(part.cells(places, skip_empty_rows).join(statement))
            except EngineError as error:
                if "Invalid Input" not in str(error):
                    raise
                part.tidy()
                with part.explaining_errors():
                    self.engine.execute(part.cells(places, skip_empty_rows).join(statement))

    def _place_in(self, part: TextFile, place: int) -> int:
        """The files of a glob may order their columns differently."""
        name = self.header[place]
        if part.header == self._parts[0].header and place < len(part.header):
            return place
        alike = [there for there, column in enumerate(part.header) if loosely(column) == loosely(name)]
        if len(alike) != 1:
            raise DataError(
                f"{part.name} has {'several columns' if alike else 'no column'} {name!r}, unlike other files."
            )
        return alike[0]
