"""A matrix with a column for each class, such as predict_proba gives, as the arguments that the macros take."""

from collections.abc import Mapping
from typing import Any

from sqlroc.errors import ArgumentError
from sqlroc.markers import Expr
from sqlroc.sources.arrays import is_array
from sqlroc.sources.frames import columns_of


def by_class(matrix: Any, classes: Any) -> dict[Any, Any]:
    """Each class and its column."""
    names = [name.item() if hasattr(name, "item") else name for name in classes] if is_array(classes) else []
    if len(names) < 2 or len(set(map(str, names))) < len(names):
        raise ArgumentError("classes must list two or more different classes, as a model's classes_ does.")
    columns = _columns(matrix)
    if len(columns) != len(names):
        raise ArgumentError(f"score must have a column for each of the {len(names)} classes, and has {len(columns)}.")
    return dict(zip(names, columns, strict=True))


def as_scores(columns: Mapping[Any, Any], positive: Any) -> dict[str, Any]:
    """Two columns are one score, the second being positive unless `positive` names the first."""
    if len(columns) > 2:
        return {"score": columns}
    names = list(columns)
    chosen = [name for name in names if positive is None or positive == name]
    if not chosen:
        raise ArgumentError(f"positive is {positive!r}, which is not among the classes {names}.")
    return {"score": columns[chosen[-1]], "positive": chosen[-1]}


def _columns(matrix: Any) -> list[Any]:
    if not is_array(matrix) or len(getattr(matrix, "shape", (0, 0))) != 2:
        return [matrix]
    if columns := columns_of(matrix):
        return [array for _, array in columns]
    if hasattr(matrix, "__array__"):
        return list(matrix.__array__().T)
    rows = list(matrix)
    if all(isinstance(row, str | Expr) for row in rows):
        return rows
    if not all(map(is_array, rows)) or len(set(map(len, rows))) > 1:
        raise ArgumentError("with classes, score must be a matrix: a row for each case, and a column for each class.")
    return list(map(list, zip(*rows, strict=True)))
