"""Parquet files, streamed. Their folders may give columns, as in day=2024-01-31/."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from sqlroc.engines.column_types import ColumnType, column_type
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError, EngineError
from sqlroc.rendering.dialects import duckdb_text, quote_name
from sqlroc.sources.arrays import levels_of
from sqlroc.sources.base import Source, loosely
from sqlroc.sources.kept_file import KeptFile, all_unchanged, path_as_sql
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
                own = engine.column_types(self._reader())
                size = engine.fetch(f"select count(*) from {self._reader()}").values[0][0]
        except EngineError as error:
            raise DataError(f"cannot read {name}: {error}") from None
        folders = _folder_columns([file.original for file in files], own) if has_folders else {}
        super().__init__(engine, "", size, [*own, *folders])
        self._types = own | {name: column_type(kind, "duckdb") for name, (_, kind) in folders.items()}
        self._folders = [
            f"cast({sql} as {kind}) as {quote_name(name, 'duckdb')}" for name, (sql, kind) in folders.items()
        ]

    @contextmanager
    def reading(self, needs: Needs) -> Iterator[str]:
        with self.engine.session(), all_unchanged(self._kept):
            yield without_codes(self._rows(), self._types, self._codes)

    def _rows(self) -> str:
        if not self._folders:
            return self._reader()
        reader = self._reader(", filename = 'sqlroc_file'")
        return f"(select * exclude (sqlroc_file), {', '.join(self._folders)} from {reader}) as scored"

    def _reader(self, more: str = "") -> str:
        # Otherwise the first file's types would be forced on the others, rounding their scores.
        more += ", union_by_name = true" * (len(self._kept) > 1)
        return f"read_parquet({_listed(self._kept)}, hive_partitioning = false{more})"

    def _type_of(self, name: str, use: Use) -> ColumnType:
        if (name, use) not in self._declared:
            self._declared[name, use] = self._agreed_type(name, use)
        return self._declared[name, use]

    def _agreed_type(self, name: str, use: Use) -> ColumnType:
        merged = self._types[name]
        kinds = self._kinds.get(name.lower(), {}) if len(self._kept) > 1 or merged.kind == "single" else {}
        is_lossy = len(kinds) > 1 and not any(kinds.keys() <= merging for merging in _MERGING)
        if not is_lossy and "integer" in kinds and merged.kind in _EXACT_UP_TO:
            column = quote_name(name, "duckdb")
            largest = f"select max(abs({column})) from {self._rows()} where isfinite({column})"
            is_lossy = (self.engine.fetch(largest).values[0][0] or 0) >= _EXACT_UP_TO[merged.kind]
        if is_lossy:
            spelt = {"half": "FLOAT16", "single": "FLOAT"}
            found = " and ".join(f"{spelt.get(kind, kind.upper())} in {file}" for kind, file in kinds.items())
            raise DataError(f"column {name!r} is {found}. Write all files with one type, or cast it with sqlroc.expr.")
        if kinds.keys() == {"half"}:
            return ColumnType("half")
        if merged.kind == "text" and use is Use.SCORE and find_spec("pyarrow"):
            return merged._replace(levels=self._levels(name))
        return merged

    @cached_property
    def _kinds(self) -> dict[str, dict[str, str]]:
        """For each column, its kinds among the files, and a file of each kind. A nested field may share its name."""
        shown = {str(file.path): file.name for file in self._kept}
        found = self.engine.fetch(f"""
            select name, kind, min(file_name) as file from (
                select lower(name) as name, file_name,
                    any_value(if(logical_type like 'Float16%', 'half', duckdb_type)) as kind
                from parquet_schema({_listed(self._kept)})
                group by all
                having count(*) = 1
            )
            group by all
            order by file asc""")
        kinds: dict[str, dict[str, str]] = {}
        for name, spelt, path in found.values:
            if kind := "".join(column_type(spelt, "duckdb")[:2]):
                kinds.setdefault(name, {})[kind] = shown.get(path, path)
        return kinds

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


def _folder_columns(paths: list[Path], own: dict[str, ColumnType]) -> dict[str, tuple[str, str]]:
    """Each one's text and type. DuckDB's own would replace a file's column, and take 007 and 7 for one value."""
    folders = dict.fromkeys(folder for path in paths for folder in path.parent.parts if "=" in folder[1:])
    pairs = [folder.split("=", 1) for folder in folders]
    columns = {}
    for key in {key.lower(): key for key, _ in pairs if loosely(unquote(key)) not in map(loosely, own)}.values():
        values = {unquote(value) for other, value in pairs if other.lower() == key.lower()} - set(_NULL_FOLDERS)
        fitting = (kind for kind, form in _FOLDER_TYPES.items() if all(re.fullmatch(form, text) for text in values))
        folder = duckdb_text(rf"(?i).*[/\\]{re.escape(key)}=([^/\\]*)[/\\]")
        text = f"url_decode(regexp_extract(sqlroc_file, {folder}, 1))"
        known = f"case when not regexp_full_match({text}, '{'|'.join(_NULL_FOLDERS)}') then {text} end"
        columns[unquote(key)] = (known, next(fitting, "varchar"))
    return columns
