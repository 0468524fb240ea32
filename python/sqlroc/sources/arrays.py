"""Arrays of any library as one DuckDB table. They are read where they lie if they share a library."""

import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

from sqlroc.engines.duck import DuckDB
from sqlroc.errors import ArgumentError, DataError
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.lists import store_lists

# From here on, text is worth encoding as categories.
_LONG = 20_000


def library_of(value: Any) -> str:
    """Told without importing any of them."""
    packages = [kind.__module__.partition(".")[0] for kind in type(value).__mro__]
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
            f"{name} must hold one value for each case, and has the shape {shape}. Pass one column of it, "
            "such as [:, 1]; or, for several scores, a mapping from each name to its column."
        )
    if len(shape) > 1 or (not library_of(value) and hasattr(value, "__array__")):
        import numpy

        return numpy.asanyarray(value).reshape(-1)
    return value if library_of(value) else list(value)


def is_half(array: Any) -> bool:
    return str(getattr(array, "dtype", getattr(array, "type", ""))).lower() in ("float16", "halffloat")


def expose(engine: DuckDB, table: str, arrays: Mapping[str, Any]) -> None:
    """Makes `table` show the arrays side by side."""
    parts: dict[str, dict[str, Any]] = {}
    for name, array in arrays.items():
        readable = _readable(array, name)
        parts.setdefault(library_of(readable), {})[name] = readable
    host = next((library for library in ("pyarrow", "polars", "pandas") if library in parts), None)
    if host and "numpy" in parts:
        parts[host] |= parts.pop("numpy")
    if len(parts) == 1 and "" not in parts:
        [(library, columns)] = parts.items()
        engine.register(table, _frame(library, {name: columns[name] for name in arrays}))
        return
    for library, columns in parts.items():
        if library:
            engine.register(f"sqlroc_{library}", _frame(library, columns))
        else:
            store_lists(engine, table if len(parts) == 1 else "sqlroc_", columns)
    if len(parts) > 1:
        names = ", ".join(quote_name(name, "duckdb") for name in arrays)
        joined = " positional join ".join(f"sqlroc_{library}" for library in parts)
        engine.execute(f"create or replace temp table {table} as select {names} from {joined}")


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
        return _ArrowStream(sys.modules[library].DataFrame(columns))
    return sys.modules[library].DataFrame(columns, copy=False) if library == "pandas" else columns


def _readable(array: Any, name: str) -> Any:
    """The same values in a form that DuckDB reads exactly. It has no 16-bit float."""
    library = library_of(array)
    if library == "pandas":
        return _from_pandas(array, name)
    if library == "numpy":
        return _from_numpy(array, name)
    if library == "polars":
        if str(array.dtype) in ("Object", "Int128", "UInt128", "Null"):
            return array.to_list()
        return array.cast(sys.modules["polars"].Float32) if is_half(array) else array
    return array.cast("float32") if is_half(array) else array


def _from_numpy(array: Any, name: str) -> Any:
    import numpy

    if array.dtype.kind == "f" and array.dtype.itemsize > 8:
        if not numpy.array_equal(array.astype("float64"), array, equal_nan=True):
            raise DataError(f"{name} has more digits than a 64-bit float keeps. Convert it with astype(float).")
        array = array.astype("float64")
    if array.dtype.kind == "M":
        return array.tolist() if array.dtype == "datetime64[D]" else array.astype("datetime64[us]")
    if hasattr(array, "mask") and array.dtype.kind == "f":
        array = array.filled(numpy.nan)
    if array.dtype.kind in "OU" and len(array) > _LONG and not hasattr(array, "mask") and sys.modules.get("pandas"):
        pandas = sys.modules["pandas"]
        if pandas.api.types.infer_dtype(array) == "string":
            return pandas.Categorical(array)
    if array.dtype.kind not in "biuf" or hasattr(array, "mask"):
        return (array.astype(str) if array.dtype.kind == "S" else array).tolist()
    return numpy.ascontiguousarray(
        array, "float32" if array.itemsize == 2 and array.dtype.kind == "f" else array.dtype.newbyteorder("=")
    )


def _from_pandas(series: Any, name: str) -> Any:
    """DuckDB would type a column of objects by a sample of it, and align series by their index."""
    if library_of(series.dtype) == "numpy":
        return _from_numpy(series.to_numpy(), name)
    values = getattr(series, "array", series)
    if str(series.dtype) == "category":
        if values.categories.inferred_type in ("string", "interval") and len(values.categories):
            return values.rename_categories([str(category) for category in values.categories])
        if (values.codes >= 0).all():
            return _from_pandas(values.categories.take(values.codes), name)
    is_plain = hasattr(values, "__arrow_array__") and not str(series.dtype).startswith(("period", "interval"))
    if is_plain and (pyarrow := sys.modules.get("pyarrow")):
        return _readable(pyarrow.array(values), name)
    if str(series.dtype) == "Float32":
        return values.to_numpy("float32", na_value=float("nan"))
    return values.astype(object).tolist()
