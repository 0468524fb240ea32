"""pandas, Polars and Arrow tables, and plain arrays."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlroc.engines.duck import private_duckdb
from sqlroc.errors import ArgumentError, DataError
from sqlroc.sources.arrays import as_array, expose, is_array, library_of
from sqlroc.sources.base import Source, changed
from sqlroc.sources.kept_array import KeptArray
from sqlroc.sources.kept_file import KeptFile
from sqlroc.sources.needs import Needs
from sqlroc.sources.on_demand import OnDemandSource, Uses
from sqlroc.sources.tables import TableSource

# A frame of so few cells is copied whole.
_SMALL = 2_000_000


class FrameSource(OnDemandSource):
    """The frame's columns, and after them the arrays that were passed as arguments."""

    def __init__(self, columns: list[tuple[Any, Any]]) -> None:
        size = len(columns[0][1]) if columns else None
        super().__init__(private_duckdb(), "scored", [str(name) for name, _ in columns], size)
        self.labels = [name for name, _ in columns]
        self._arrays = {place: KeptArray(array, str(name)) for place, (name, array) in enumerate(columns)}
        self._indexes: dict[str, Any] = {}

    def add(self, value: Any, name: str) -> str:
        """Takes an array as one more column, and gives that column's name."""
        with self._lock:
            array = as_array(value, name)
            self.require_aligned(value, len(array), name)
            name = self._unused(name or "column")
            self._arrays[len(self.names)] = KeptArray(array, name)
            self.names.append(name)
            self.stored.append(name)
            return name

    def require_aligned(self, value: Any, size: int, name: str) -> None:
        """Arrays are matched by position, so pandas must not mean them to be matched otherwise."""
        if self.size not in (None, size):
            raise ArgumentError(f"the arrays differ in length: {name} has {size}, others {self.size}.")
        self.size = size
        index = getattr(value, "index", None) if library_of(value) == "pandas" else None
        if index is None or any(map(index.equals, self._indexes.values())):
            return
        for other, its_index in self._indexes.items():
            shared = index.to_flat_index().isin(its_index.to_flat_index())
            if shared.any() and (shared.all() or not (_is_numbered(index) or _is_numbered(its_index))):
                raise ArgumentError(
                    f"{name} and {other} have their index in different orders. To match them by index, use "
                    ".reindex(other.index); to match them by position, .to_numpy()."
                )
        self._indexes[name] = index

    def keep(self, needs: Needs) -> None:
        with self._lock:
            uses, is_small = self._uses(needs), (self.size or 0) * len(self.labels) <= _SMALL
            for place, array in self._arrays.items():
                if is_small or place in uses or place >= len(self.labels):
                    array.copy()
                else:
                    array.watch()

    def _load(self, uses: Uses, needs: Needs) -> None:
        if self._loaded:
            self.engine.show({})
            self.engine.execute("drop table if exists scored")
        self._loaded = {}
        self._types = expose(self.engine, "scored", {self.stored[place]: self._arrays[place].copy() for place in uses})
        self._loaded = uses


class LazyFrameSource(FrameSource):
    """Only the columns in use are computed. For one more, all are computed again, as the rows' order may differ."""

    def __init__(self, lazy: Any) -> None:
        super().__init__([(name, ()) for name in lazy.collect_schema().names()])
        self._lazy, self._arrays, self.size = lazy.clone(), {}, None

    def add(self, value: Any, name: str) -> str:
        raise ArgumentError(f"{name} is an array, which a lazy frame cannot be matched with.")

    def keep(self, needs: Needs) -> None:
        import polars

        with self._lock:
            places = sorted({*self._arrays, *self._uses(needs)})
            if len(places) == len(self._arrays):
                return
            try:
                frame = self._lazy.select(polars.nth(places)).collect()
            except (polars.exceptions.PolarsError, OSError) as error:
                raise DataError(f"Polars could not collect the frame: {error}") from None
            columns = dict(zip(places, frame.get_columns(), strict=True))
            before = polars.DataFrame([array.copy() for array in self._arrays.values()])
            after = polars.DataFrame([columns[place] for place in self._arrays])
            if self._arrays and not before.hash_rows().sort().equals(after.hash_rows().sort()):
                raise changed("the lazy frame")
            self._arrays = {place: KeptArray(column, column.name) for place, column in columns.items()}
            self.size = len(frame)
            for array in self._arrays.values():
                array.copy()

    def _load(self, uses: Uses, needs: Needs) -> None:
        self.keep(needs)
        super()._load(uses, needs)


def is_frame(value: Any) -> bool:
    return isinstance(value, Mapping) or bool(library_of(value)) or hasattr(value, "__arrow_c_stream__")


def columns_of(frame: Any) -> list[tuple[Any, Any]] | None:
    """Each name and array of a table in memory."""
    library = library_of(frame)
    if isinstance(frame, Mapping):
        if not all(map(is_array, frame.values())):
            raise ArgumentError("a mapping as source must hold an array for each column.")
        return [(name, as_array(values, str(name))) for name, values in frame.items()]
    if library == "pandas" and hasattr(frame, "columns"):
        return list(frame.items())
    if library == "polars" and hasattr(frame, "get_columns"):
        return [(column.name, column) for column in frame.get_columns()]
    if library == "pyarrow" and hasattr(frame, "num_columns"):
        return list(zip(frame.schema.names, frame.columns, strict=True))
    if library == "numpy" and frame.dtype.names:
        return [(name, frame[name]) for name in frame.dtype.names]
    return None


def open_frame(frame: Any) -> Source:
    if library_of(frame) == "polars" and hasattr(frame, "collect"):
        return LazyFrameSource(frame)
    if hasattr(frame, "scanner") and not hasattr(frame, "files"):
        frame = frame.to_table()
    columns = columns_of(frame)
    if columns is None and hasattr(frame, "__array__") and library_of(frame):
        raise ArgumentError("the source must be a table. Pass arrays by name, as in score=..., label=....")
    if columns is None:
        return _streamed(frame)
    source = FrameSource(columns)
    for name, array in columns if isinstance(frame, Mapping) else [("the frame", frame)]:
        source.require_aligned(array, len(array), str(name))
    return source


def _streamed(stream: Any) -> Source:
    """An Arrow dataset of files is scanned for each query. Any other stream may be good for one reading only."""
    engine = private_duckdb()
    engine.show({"sqlroc_stream": stream})
    if hasattr(stream, "files"):
        files = [KeptFile(file, Path(file)) for file in stream.files if Path(file).is_file()]
        return TableSource(engine, "sqlroc_stream", files)
    [(size,)] = engine.execute("create temp table scored as from sqlroc_stream")
    if not size:
        raise DataError("the Arrow stream gave no rows. A stream can be read only once: keep it with read_all().")
    return Source(engine, "scored", size)


def _is_numbered(index: Any) -> bool:
    """Whether it is the index that pandas gives when there is none."""
    return bool(index.equals(sys.modules["pandas"].RangeIndex(len(index))))
