"""Which curve a result's row belongs to, and what to call it."""

import datetime
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlroc.errors import ArgumentError
from sqlroc.markers import Expr
from sqlroc.present.formatting import exact, printable, shortest_threshold
from sqlroc.query.naming import Titled
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner

Row = Mapping[str, Any]
MOST_CURVES = 60
ALL_ROWS = "all rows"
# A printed threshold lies this close to the score, so that it reads as that score rounded.
_NEARNESS = 1e-4
_SHORT = 8


def name_of(column: Any) -> str:
    return printable(column.title if isinstance(column, Titled) else column)


def value_text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "NULL" if value is None else printable(value)


def has_models(runner: Runner) -> bool:
    return "model" in runner.inputs or not isinstance(runner.inputs.get("score", ""), str | Expr)


def group_keys(runner: Runner) -> list[str]:
    slices = ["slice_column", "slice_value"] if runner.inputs.get("slice_by") else []
    return [*runner.group_names, *slices, *(["period"] if "time" in runner.inputs else [])]


def curve_keys(runner: Runner) -> list[str]:
    return [*group_keys(runner), *(["model"] if has_models(runner) else [])]


def title(row: Row, keys: Sequence[str]) -> str:
    return ", ".join(f"{printable(key)} = {value_text(row[key])}" for key in keys)


def identity(row: Row, keys: Sequence[str]) -> str:
    """Equal for rows of one curve, even if a group is a list or NaN."""
    return repr([row[key] for key in keys])


def split(rows: Iterable[Row], keys: Sequence[str]) -> dict[str, list[Row]]:
    parts: dict[str, list[Row]] = {}
    for row in rows:
        parts.setdefault(identity(row, keys), []).append(row)
    return parts


def short_names(rows: Iterable[Row], keys: Sequence[str], alone: str = "") -> dict[str, str]:
    """A name for each identity. Values that print alike, such as NULL and 'NULL', are numbered."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for key, (row, *_) in split(rows, keys).items():
        name = plain = ", ".join(_key_text(row, column) for column in keys if column != "slice_value") or alone
        copies = 1
        while name in taken:
            copies += 1
            name = f"{plain} ({copies})"
        taken.add(name)
        names[key] = name
    return names


def slice_name(row: Row) -> str:
    if row["slice_column"] is None:
        return ALL_ROWS
    return f"{printable(row['slice_column'])} = {_key_text(row, 'slice_value')}"


def _key_text(row: Row, key: str) -> str:
    return slice_name(row) if key == "slice_column" else value_text(row[key]) or "(empty)"


def curve_names(runner: Runner, rows: Iterable[Row]) -> dict[str, str]:
    alone = name_of(runner.inputs.get("score", ""))
    return short_names(rows, curve_keys(runner), alone)


def score_name(runner: Runner, row: Row) -> str:
    listed = has_models(runner) and "model" not in runner.inputs
    return name_of(row["model"] if listed else runner.inputs["score"])


def is_lower(runner: Runner, row: Row) -> bool:
    direction = runner.inputs.get("direction")
    if isinstance(direction, Mapping):
        model = row["model"] if has_models(runner) else runner.inputs["score"]
        direction = {str(key): way for key, way in direction.items()}.get(model)
    return bool(direction == "lower")


def point_threshold(runner: Runner, row: Row) -> str | None:
    """The threshold to print for a row with `point_columns`. Copied, it gives the row's counts. None flags nobody."""
    score, left_out = row["point_score"], row["point_next_score"]
    if score is None:
        return None
    if row["threshold"] != score or not isinstance(score, float) or len(exact(score)) <= _SHORT:
        return threshold_text(runner, row)
    lower = is_lower(runner, row)
    near = score + (1 if lower else -1) * _NEARNESS * abs(score)
    if left_out is None or (math.isfinite(left_out) and abs(left_out - score) > abs(near - score)):
        left_out = near
    return shortest_threshold(score, left_out, lower, row["is_single"])


def threshold_text(runner: Runner, row: Row) -> str:
    """The row's threshold with every digit; or a level, or a result beyond a limit, as the data writes it."""
    threshold = row["threshold"]
    if isinstance(threshold, str):
        return printable(threshold)
    if math.isinf(threshold) and (spellings := runner.limit_spellings()):
        own = spellings.get(row.get("model", "")) or next(iter(spellings.values()))
        return printable(own.get(threshold, threshold))
    return exact(threshold)


def require_few_curves(runner: Runner, what: str, most: int = MOST_CURVES) -> int:
    """Counts the curves from the key columns alone, before anything is sorted."""
    if group_keys(runner) or "model" in runner.inputs:
        curves: int = Result(runner, "chart_curves", {})["curves"]
    else:
        curves = len(list(runner.inputs["score"])) if has_models(runner) else 1
    require_at_most(curves, most, what)
    return curves


def require_at_most(count: int, most: int, what: str, things: str = "curves") -> None:
    if count > most:
        raise ArgumentError(
            f"{what} holds at most {most:,} {things}, and there are {count:,}. "
            "Narrow it with where, or use fewer groups or models."
        )
