"""Parquet files, streamed. Their folders may give columns, as in day=2024-01-31/."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.util import find_spec
from operator import itemgetter
from pathlib import Path
from urllib.parse import unquote

from sqlroc.engines.column_types import ColumnType
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError, EngineError
from sqlroc.rendering.dialects import duckdb_text, quote_name
from sqlroc.sources.arrays import levels_of
from sqlroc.sources.base import Source, loosely
from sqlroc.sources.kept_file import KeptFile, path_as_sql
from sqlroc.sources.missing_codes import without_codes
from sqlroc.sources.needs import Needs, Use

_NULL_FOLDERS = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")
_FOLDER_TYPES = {"bigint": r"0|-?[1-9][0-9]{0,17}", "date": r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"}
# Types that differ between files, and still mean the same when merged. Integers must fit the float's digits.
_MERGING = ({"boolean", "integer", "decimal", "double"}, {"boolean", "integer", "single"}, {"date", "timestamp"})
_EXACT_UP_TO = {"single": 2**24, "double": 2**53}


class ParquetSource(Source):
    def __init__(
        self, engine: DuckDB, name: str, files: list[KeptFile], codes: Sequence[str], has_folders: bool
    ) -> None:
        self._kept, self._codes = files, codes
        self._declared: dict[tuple[str, Use], ColumnType] = {}
        try:
            with engine.session():
                self._own = engine.column_types(self._reader(files))
                size = engine.fetch(f"select count(*) from {self._reader(files)}").values[0][0]
                self._folders = _folder_columns([file.original for file in files], self._own) if has_folders else []
                super().__init__(engine, self._rows(), size)
        except EngineError as error:
            raise DataError(f"cannot read {name}: {error}") from None

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        with self.engine.session(), ExitStack() as stack:
            for file in self._kept:
                stack.enter_context(file.unchanged())
            yield without_codes(self._rows(), self._types, self._codes)

    def _rows(self) -> str:
        if not self._folders:
            return self._reader(self._kept)
        reader = self._reader(self._kept, ", filename = 'sqlroc_file'")
        return f"(select * exclude (sqlroc_file), {', '.join(self._folders)} from {reader}) as scored"

    def _reader(self, files: Sequence[KeptFile], more: str = "") -> str:
        # Otherwise the first file's types would be forced on the others, rounding their scores.
        more += ", union_by_name = true" * (len(files) > 1)
        return f"read_parquet({_listed(files)}, hive_partitioning = false{more})"

    def _type_of(self, name: str, use: Use) -> ColumnType:
        if (name, use) not in self._declared:
            self._declared[name, use] = self._agreed_type(name, use)
        return self._declared[name, use]

    def _agreed_type(self, name: str, use: Use) -> ColumnType:
        merged = self._types[name]
        kinds = {kind: file for file, types in self._schemas if (kind := types.get(loosely(name)))}
        is_lossy = len(kinds) > 1 and not any(kinds.keys() <= merging for merging in _MERGING)
        if not is_lossy and "integer" in kinds and merged.kind in _EXACT_UP_TO:
            column = quote_name(name, "duckdb")
            largest = f"select max(abs({column})) from {self._rows()} where isfinite({column})"
            is_lossy = (self.engine.fetch(largest).values[0][0] or 0) >= _EXACT_UP_TO[merged.kind]
        if is_lossy:
            spelt = {"half": "FLOAT16", "single": "FLOAT"}
            found = " and ".join(f"{spelt.get(kind, kind.upper())} in {file.name}" for kind, file in kinds.items())
            raise DataError(f"column {name!r} is {found}. Write all files with one type, or cast it with sqlroc.expr.")
        if kinds.keys() == {"half"}:
            return ColumnType("half")
        if kinds.keys() == {"text"} and use is Use.SCORE and find_spec("pyarrow"):
            return merged._replace(levels=self._levels(name))
        return merged

    @cached_property
    def _schemas(self) -> list[tuple[KeptFile, dict[str, str]]]:
        """One file for each schema that occurs, and the kind of each of its columns."""
        by_path = {str(file.path): file for file in self._kept}
        found = self.engine.fetch(f"""
            select file_name, list((name, duckdb_type, logical_type))
            from parquet_schema({_listed(self._kept)})
            group by file_name""")
        schemas = []
        for columns, path in {
            frozenset(columns): path for path, columns in sorted(found.values, key=itemgetter(0))
        }.items():
            halves = {name for name, _, logical in columns if "Float16" in str(logical)}
            types = self.engine.column_types(self._reader([by_path[path]]))
            kinds = {
                loosely(name): "half" if name in halves else kind or other for name, (kind, other, _) in types.items()
            }
            schemas.append((by_path[path], kinds))
        return schemas

    def _levels(self, name: str) -> tuple[str, ...] | None:
        """Only pyarrow reads the order that pandas, Polars and it record."""
        import pyarrow.parquet

        orders = set()
        for file in self._kept:
            with pyarrow.parquet.ParquetFile(file.path) as opened:
                if opened.metadata.num_rows and name in opened.schema_arrow.names:
                    orders.add(levels_of(opened.read_row_group(0, [name])[name]))
        return orders.pop() if len(orders) == 1 else None


def _listed(files: Sequence[KeptFile]) -> str:
    paths = [path_as_sql(file.path) for file in files]
    return paths[0] if len(paths) == 1 else f"[{', '.join(paths)}]"


def _folder_columns(paths: list[Path], own: dict[str, ColumnType]) -> list[str]:
    """DuckDB's own would replace a column that the files have, and take the folders 007 and 7 for one."""
    folders = dict.fromkeys(folder for path in paths for folder in path.parent.parts if "=" in folder[1:])
    pairs = [folder.split("=", 1) for folder in folders]
    columns = []
    for key in {key.lower(): key for key, _ in pairs if loosely(unquote(key)) not in map(loosely, own)}.values():
        values = {unquote(value) for other, value in pairs if other.lower() == key.lower()} - set(_NULL_FOLDERS)
        fitting = (kind for kind, form in _FOLDER_TYPES.items() if all(re.fullmatch(form, text) for text in values))
        folder = duckdb_text(rf"(?i).*[/\\]{re.escape(key)}=([^/\\]*)[/\\]")
        text = f"url_decode(regexp_extract(sqlroc_file, {folder}, 1))"
        known = f"case when not regexp_full_match({text}, '{'|'.join(_NULL_FOLDERS)}') then {text} end"
        columns.append(f"cast({known} as {next(fitting, 'varchar')}) as {quote_name(unquote(key), 'duckdb')}")
    return columns
