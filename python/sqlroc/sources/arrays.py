"""Arrays of any library as one DuckDB table."""

import sys
from collections.abc import Iterable, Mapping, Set
from functools import cache
from importlib.util import find_spec
from typing import Any

from sqlroc.engines.column_types import ColumnType, column_type
from sqlroc.engines.duck import IS_VERSION_1, DuckDB
from sqlroc.errors import ArgumentError, DataError
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.lists import store_lists

# From here on, text is worth encoding as categories.
_LONG = 20_000


def library_of(value: Any) -> str:
    """Told without importing any of them."""
    return _library(value.__class__)


@cache
def _library(kind: type) -> str:
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next((package for package in packages if package in ("numpy", "pandas", "polars", "pyarrow")), "")


def is_array(value: Any) -> bool:
    if isinstance(value, str | bytes | Mapping | Set) or getattr(value, "shape", None) == ():
        return False
    return isinstance(value, Iterable) or hasattr(value, "__array__")


def as_array(value: Any, name: str) -> Any:
    """One value for each case, in something that has a length."""
    shape = tuple(getattr(value, "shape", ()))
    if len(shape) > 1 and shape[1:] != (1,):
        raise ArgumentError(
            f"{name} must hold one value for each case, and has the shape {shape}. Pass one column of it, such as "
            "[:, 1]; or, for a score with a column for each class, name them with classes."
        )
    if len(shape) > 1 or (not library_of(value) and hasattr(value, "__array__")):
        import numpy

        return numpy.asanyarray(value).reshape(-1)
    return value if library_of(value) else list(value)


def unwrapped(array: Any) -> Any:
    """The NumPy, Arrow or pandas array in a Series. DuckDB would align series by their index."""
    if library_of(array) != "pandas":
        return array
    if library_of(array.dtype) == "numpy":
        return array.to_numpy()
    values = getattr(array, "array", array)
    return (
        values.__arrow_array__()
        if hasattr(array.dtype, "pyarrow_dtype") or "Arrow" in type(values).__name__
        else values
    )


def expose(engine: DuckDB, table: str, arrays: Mapping[str, Any]) -> dict[str, ColumnType]:
    """Makes `table` show unwrapped arrays side by side. If they share a library, nothing is copied."""
    readable = {name: _readable(array, name) for name, array in arrays.items()}
    libraries = set(map(library_of, readable.values()))
    host = next((library for library in ("pyarrow", "polars", "pandas") if library in libraries), "numpy")
    parts: dict[str, dict[str, Any]] = {}
    for name, array in readable.items():
        parts.setdefault(host if library_of(array) == "numpy" else library_of(array), {})[name] = array
    frames = {f"sqlroc_{library}": _frame(library, part) for library, part in parts.items() if library}
    engine.show(frames if len(parts) > 1 else dict(zip([table], frames.values(), strict=False)))
    if "" in parts:
        store_lists(engine, table if len(parts) == 1 else "sqlroc_", parts[""])
    if len(parts) > 1:
        # A positional join runs on one thread, so it is run once.
        names = ", ".join(quote_name(name, "duckdb") for name in arrays)
        rows = " positional join ".join(f"sqlroc_{library}" for library in parts)
        engine.execute(f"create or replace temp table {table} as select {names} from {rows}")
    if libraries == {"numpy"} and all(array.dtype.kind in "biuf" for array in readable.values()):
        # Asking DuckDB would take a tenth of a small call.
        types = {name: column_type(array.dtype.name, "duckdb") for name, array in readable.items()}
    else:
        types = engine.column_types(table)
    return {name: _declared(arrays[name], found) for name, found in types.items()}


def levels_of(array: Any) -> tuple[Any, ...] | None:
    """The categories of an ordered categorical, in rising order."""
    kind = getattr(array, "dtype", None) if library_of(array) != "pyarrow" else array.type
    if type(kind).__name__ == "Enum":
        return tuple(kind.categories)  # type: ignore[union-attr]
    if not getattr(kind, "ordered", False):
        return None
    if library_of(array) == "pandas":
        return tuple(array.categories.tolist())
    orders = {tuple(chunk.dictionary.to_pylist()) for chunk in getattr(array, "chunks", [array])}
    return orders.pop() if len(orders) == 1 else None


def _declared(array: Any, found: ColumnType) -> ColumnType:
    """With what DuckDB cannot see: that a FLOAT was narrower, and whether categories are ordered."""
    levels = levels_of(array)
    levels = tuple(map(str, levels)) if levels and found.kind == "text" else levels
    return ColumnType("half" if _is_half(array) else found.kind, found.other, levels)


def _is_half(array: Any) -> bool:
    if isinstance(array, list):
        return bool(array) and all(value is None or type(value).__name__ == "float16" for value in array)
    if library_of(array) == "numpy":
        return bool(array.dtype.char == "e")
    return str(getattr(array, "dtype", None) or array.type) in ("Float16", "halffloat")


class _ArrowStream:
    """Shows DuckDB only the Arrow interface of a Polars frame, for which it needs no pyarrow."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self._frame.__arrow_c_stream__(requested_schema)


def _frame(library: str, columns: dict[str, Any]) -> Any:
    if library == "pyarrow":
        return sys.modules[library].table(columns)
    if library == "polars":
        frame = sys.modules[library].DataFrame(columns)
        # DuckDB 1 filters through pyarrow if it is there, which cannot filter Polars' own kind of text.
        return frame.to_arrow() if IS_VERSION_1 and find_spec("pyarrow") else _ArrowStream(frame)
    return sys.modules[library].DataFrame(columns, copy=False) if library == "pandas" else columns


def _readable(array: Any, name: str) -> Any:
    """The same values in a form that DuckDB reads exactly. It has no 16-bit float."""
    library = library_of(array)
    if library == "pandas":
        return _from_pandas(array, name)
    if library == "numpy":
        return _from_numpy(array, name)
    if library == "polars" and str(array.dtype) in ("Object", "Int128", "UInt128", "Null"):
        return array.to_list()
    if library and _is_half(array):
        return array.cast(sys.modules["polars"].Float32 if library == "polars" else "float32")
    return array


def _from_numpy(array: Any, name: str) -> Any:
    import numpy

    kind, is_masked = array.dtype.kind, hasattr(array, "mask")
    if kind == "f":
        wide = array.astype("float64" if array.itemsize > 4 else "float32", copy=False)
        if array.itemsize > 8 and not numpy.array_equal(wide, array, equal_nan=True):
            raise DataError(f"{name} has more digits than a 64-bit float keeps. Convert it with astype(float).")
        return wide.filled(numpy.nan) if is_masked else wide
    if kind == "M":
        return array.tolist() if array.dtype == "datetime64[D]" else array.astype("datetime64[us]")
    if kind in "biu" and not is_masked:
        return array.astype(array.dtype.newbyteorder("="), copy=False)
    pandas = sys.modules.get("pandas")
    if len(array) > _LONG and not is_masked and pandas and pandas.api.types.infer_dtype(array) == "string":
        return pandas.Categorical(array)
    return (array.astype(str) if kind == "S" else array).tolist()


def _from_pandas(values: Any, name: str) -> Any:
    """DuckDB would type a column of objects by a sample of it."""
    kind = str(values.dtype)
    if kind == "category" and values.categories.inferred_type in ("string", "interval") and len(values.categories):
        return values.rename_categories([str(category) for category in values.categories])
    if kind == "category" and (values.codes >= 0).all():
        return _readable(unwrapped(values.categories.take(values.codes)), name)
    if kind.startswith(("Int", "UInt", "Float", "boolean", "datetime64")):
        return values
    return _from_numpy(values.astype(object), name)
