"""pandas, Polars and Arrow tables, and plain arrays."""

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sqlroc.catalog.arguments import ARGUMENTS, Kind
from sqlroc.engines.duck import private_duckdb
from sqlroc.errors import ArgumentError, DataError
from sqlroc.markers import Expr, Token
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.arrays import as_array, expose, is_array, is_half, library_of
from sqlroc.sources.base import Source, as_number
from sqlroc.sources.on_demand import OnDemandSource, Uses
from sqlroc.sources.uses import Use, items_of

_NAMES_COLUMNS = (Kind.COLUMN, Kind.COLUMNS, Kind.NUMBER_COLUMN, Kind.SCORES)
_LARGEST_HALF = 65504


class FrameSource(OnDemandSource):
    """`pick` gives the frame's columns at some places. Arrays passed as arguments are added after those."""

    def __init__(self, header: Sequence[Any], pick: Callable[[list[int]], list[Any]], size: int | None) -> None:
        super().__init__(private_duckdb(), list(map(str, header)), size)
        self._pick = pick
        self._added: dict[int, Any] = {}
        self._given: dict[int, tuple[Any, str]] = {}
        self._halves: set[int] = set()
        self._loads = 0

    def add(self, value: Any, name: str) -> str:
        """Takes an array as one more column, and gives that column's name."""
        with self._lock:
            if id(value) not in self._given:
                array = as_array(value, name)
                if self.size is None and self.header:
                    raise ArgumentError(f"{name} is an array, which a lazy frame cannot be matched with.")
                if self.size not in (None, len(array)):
                    raise ArgumentError(f"the arrays differ in length: {name} has {len(array)}, others {self.size}.")
                name = name or "column"
                while name.lower() in map(str.lower, self.stored):
                    name += "_"
                self.size, self.types[name], self._added[len(self.header)] = len(array), "", array
                self.header.append(name)
                self.stored.append(name)
                self._given[id(value)] = (value, name)
            return self._given[id(value)][1]

    def name_for(self, value: Any, argument: str) -> str | None:
        return self.add(value, argument) if is_array(value) else None

    def table(self, macro: str, arguments: Mapping[str, Any]) -> str:
        table = super().table(macro, arguments)
        if self._halves and isinstance(arguments, dict):
            self._narrow_thresholds(arguments)
        return table

    def load(self, uses: Uses) -> None:
        own = [place for place in uses if place not in self._added]
        arrays = self._added | dict(zip(own, self._pick(own), strict=True))
        self._loads += 1
        name = "scored" if self._loads == 1 else f"scored_{self._loads}"
        expose(self.engine, name, {self.stored[place]: arrays[place] for place in uses})
        self.size = len(arrays[next(iter(uses))])
        casts = []
        for (place, used), kind in zip(uses.items(), self.engine.column_types(name).values(), strict=True):
            column = quote_name(self.stored[place], "duckdb")
            title = f"{'score' if Use.SCORE in used else 'column'} {self.header[place]}"
            if used & {Use.SCORE, Use.AMOUNT} and as_number(column, kind, title) != column:
                casts.append(f"cast({column} as integer) as {column}")
        self._table = f"(select * replace ({', '.join(casts)}) from {name}) as scored" if casts else name
        self._halves = {place for place in uses if is_half(arrays[place])}

    def _narrow_thresholds(self, arguments: dict[str, Any]) -> None:
        """A threshold is compared at the score's own width, and SQL has no 16-bit float to do that in."""
        if all(self.place_of(score) in self._halves for score in items_of(arguments.get("score"))):
            for name in {"threshold", "thresholds"} & arguments.keys():
                arguments[name] = _as_half(arguments[name])


def _as_half(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_half(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_half, value))
    is_in_range = isinstance(value, int | float) and math.fabs(value) <= _LARGEST_HALF
    return struct.unpack("e", struct.pack("e", value))[0] if is_in_range else value


def is_frame(value: Any) -> bool:
    return isinstance(value, Mapping) or bool(library_of(value)) or hasattr(value, "__arrow_c_stream__")


def open_frame(frame: Any, arguments: Mapping[str, Any]) -> tuple[Source, dict[str, Any]]:
    """The source, and the arguments with a column's name in place of each array. With no frame, all are arrays."""
    if frame is None:
        for name in ("score", "label"):
            if isinstance(arguments.get(name), str | Token):
                raise ArgumentError(f"{name} names a column, but no source was given.")
    header, source = _opened({} if frame is None else frame)
    if not isinstance(source, FrameSource):
        return source, dict(arguments)
    # The label comes first: its length tells a list of columns from one column of pairs.
    order = sorted(arguments, key=lambda name: name != "label")
    named = {name: _named(source, header, name, arguments[name]) for name in order}
    if not source.header:
        raise ArgumentError("there are no columns. Give a source, or arrays for score and label.")
    return source, named


def _opened(frame: Any) -> tuple[Sequence[Any], Source]:
    library = library_of(frame)
    pick: Callable[[list[int]], list[Any]]
    if isinstance(frame, Mapping):
        if not all(map(is_array, frame.values())):
            raise ArgumentError("a mapping as source must hold an array for each column.")
        header, arrays = list(frame), [as_array(values, str(name)) for name, values in frame.items()]
        if len(set(map(len, arrays))) > 1:
            raise ArgumentError(f"the arrays differ in length: {sorted(set(map(len, arrays)))}.")
        size, pick = len(arrays[0]) if arrays else None, lambda places: [arrays[place] for place in places]
    elif library == "pandas" and hasattr(frame, "columns"):
        header, size, pick = frame.columns.tolist(), len(frame), lambda places: [frame.iloc[:, p] for p in places]
    elif library == "polars" and hasattr(frame, "collect"):
        header, size, pick = frame.collect_schema().names(), None, partial(_collected, frame)
    elif library == "polars" and hasattr(frame, "to_series"):
        header, size, pick = frame.columns, len(frame), lambda places: list(map(frame.to_series, places))
    elif library == "pyarrow" and hasattr(frame, "num_columns"):
        header, size, pick = frame.schema.names, len(frame), lambda places: list(map(frame.column, places))
    elif library == "numpy" and frame.dtype.names:
        header, size, pick = frame.dtype.names, len(frame), lambda places: [frame[header[p]] for p in places]
    elif hasattr(frame, "__array__") and library:
        raise ArgumentError("the source must be a table. Pass arrays by name, as in score=..., label=....")
    else:
        return [], _streamed(frame)
    return header, FrameSource(header, pick, size)


def _collected(lazy: Any, places: list[int]) -> list[Any]:
    import polars

    try:
        return list(lazy.select(polars.nth(places)).collect().get_columns())
    except polars.exceptions.PolarsError as error:
        raise DataError(f"Polars could not collect the frame: {error}") from None


def _streamed(stream: Any) -> Source:
    """An Arrow dataset can be scanned again. Any other stream may be good for one reading only, so it is stored."""
    engine = private_duckdb()
    if hasattr(stream, "scanner"):
        engine.register("scored", stream)
        return Source(engine, "scored")
    engine.register("sqlroc_stream", stream)
    engine.execute("create temp table scored as from sqlroc_stream")
    size = engine.fetch("select count(*) from scored").values[0][0]
    if not size:
        raise DataError("the Arrow stream gave no rows. A stream can be read only once: keep it with read_all().")
    return Source(engine, "scored", size)


def _named(source: FrameSource, header: Sequence[Any], argument: str, value: Any) -> Any:
    kind = ARGUMENTS[argument].kind

    def name_of(item: Any, name: str) -> Any:
        if isinstance(item, str | Expr | Token):
            return item
        if kind in _NAMES_COLUMNS and isinstance(item, int | float | tuple) and item in header:
            return str(item)
        return source.add(item, name) if is_array(item) else item

    def default_name(item: Any, number: str = "") -> str:
        """A group keeps the name of its series."""
        own = getattr(item, "name", None)
        return (
            (own if own and isinstance(own, str) else f"group{number}") if kind is Kind.COLUMNS else argument + number
        )

    if kind not in (*_NAMES_COLUMNS, Kind.NUMBER_OR_COLUMN):
        return value
    if isinstance(value, Mapping):
        named = {key: name_of(item, str(key)) for key, item in value.items()}
        return list(named.values()) if kind is Kind.COLUMNS else named
    if kind in (Kind.SCORES, Kind.COLUMNS) and _lists_columns(value, header, source.size):
        return [name_of(item, default_name(item, f"_{number}")) for number, item in enumerate(value, 1)]
    return name_of(value, default_name(value))


def _lists_columns(value: Any, header: Sequence[Any], size: int | None) -> bool:
    """Whether a list holds several columns, and not one column's values."""
    if header and library_of(value) == "pandas" and not hasattr(value, "index"):
        return True
    if not isinstance(value, list | tuple) or (isinstance(value, tuple) and value in header):
        return False
    if not value:
        return bool(size)
    if header:
        return len(value) != size or all(is_array(item) or isinstance(item, Expr) or item in header for item in value)
    return is_array(value[0]) and (bool(library_of(value[0])) or size in (None, len(value[0])))
