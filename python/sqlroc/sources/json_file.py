"""JSON: an array of objects, or one object a line."""

import codecs
from collections.abc import Sequence

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.kept_file import KeptFile, path_as_sql
from sqlroc.sources.text_file import FileOptions, TextFile

NESTED = "Pick a value from it, as with sqlroc.expr(\"cast(model ->> 'p' as double)\"), or save one flat object a case."
_OBJECTS_FOR_HEADER = 20_000


class JSONFile(TextFile):
    def __init__(self, file: KeptFile, options: FileOptions, engine: DuckDB) -> None:
        super().__init__(file, options)
        self.settles = {".": "."}
        head = self._head()
        if head.startswith(codecs.BOM_UTF8) or self._encoding_of(head) != "utf-8":
            self.tidy()
        # DuckDB takes an array that ends after a comma for a whole one.
        if file.start(4096).lstrip().startswith(b"[") and not file.end(4096).rstrip().endswith(b"]"):
            raise DataError(f"cannot read {self.name}: it is cut short, as its array has no closing bracket.")
        with self.explaining_errors():
            objects = engine.fetch(f"""
                select json_keys(json) as names, any_value(json_type(json, '$.*'))
                from (from read_json_objects({self._as_it_is(False)}) limit {_OBJECTS_FOR_HEADER})
                group by names
                order by len(names) desc, names""").values
        self.header = list(dict.fromkeys(key for keys, _ in objects for key in keys or () if key))
        if not self.header:
            raise DataError(f"{self.name} has no rows. It should be an array of objects, or one object a line.")
        if nested := [key for key, kind in zip(*objects[0], strict=False) if kind in ("OBJECT", "ARRAY")]:
            self.hint = f" In {self.name}, {nested[0]!r} holds nested JSON. {NESTED}"

    def cells(self, places: Sequence[int], skip_empty_rows: bool, original: bool = False) -> str:
        types = ", ".join(f"{duckdb_text(self.header[place])}: 'varchar'" for place in places)
        return f"from read_json({self._as_it_is(original)}, columns = {{{types}}}, format = 'auto', records = true)"

    def tidy(self) -> None:
        """The copy is UTF-8 with no byte-order mark."""
        with self.file.rewriting() as copy:
            content = self.file.path.read_bytes()
            copy.write_bytes(content.decode(self._encoding_of(content)).removeprefix("\ufeff").encode())
        self._encoding = "utf-8"

    def _as_it_is(self, original: bool) -> str:
        path, compression = (self.file.original, "auto_detect") if original else (self.file.path, "uncompressed")
        return f"{path_as_sql(path)}, compression = '{compression}', hive_partitioning = false"
