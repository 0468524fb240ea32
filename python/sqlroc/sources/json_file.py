"""JSON: an array of objects, or one object a line."""

import codecs
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.text_file import FileOptions, TextFile
from sqlroc.sources.unpacking import Scratch, explaining_failure, path_as_sql

_OBJECTS_FOR_HEADER = 20_000
_AS_IT_IS = "compression = 'uncompressed', hive_partitioning = false"


class JSONFile(TextFile):
    def __init__(self, name: str, path: Path, options: FileOptions, scratch: Scratch, engine: DuckDB) -> None:
        super().__init__(name, path, options, scratch)
        self.settles = {".": "."}
        head = self._head()
        if head.startswith(codecs.BOM_UTF8) or self._encoding_of(head) != "utf-8":
            self.tidy()
        with self.explaining_errors():
            self.header = self._keys(engine)
        if not self.header:
            raise DataError(f"{name} has no rows. It should be an array of objects, or one object a line.")

    def cells(self, places: Sequence[int], skip_empty_rows: bool) -> str:
        types = ", ".join(f"{duckdb_text(self.header[place])}: 'varchar'" for place in places)
        return f"""
            from read_json({path_as_sql(self.path)}, columns = {{{types}}}, format = 'auto', records = true,
                {_AS_IT_IS})"""

    def tidy(self) -> None:
        """The copy is UTF-8 with no byte-order mark."""
        with explaining_failure(self.name):
            content = self.path.read_bytes()
            self._options, encoding = replace(self._options, encoding="utf-8"), self._encoding_of(content)
            self.path = self._scratch.new_file()
            self.path.write_bytes(content.decode(encoding).removeprefix("\ufeff").encode())

    def _keys(self, engine: DuckDB) -> list[str]:
        orders = engine.fetch(f"""
            select json_keys(json) as names
            from (
                from read_json_objects({path_as_sql(self.path)}, {_AS_IT_IS})
                limit {_OBJECTS_FOR_HEADER}
            )
            group by names
            order by len(names) desc, names""")
        return list(dict.fromkeys(key for (keys,) in orders.values for key in keys or () if key))
