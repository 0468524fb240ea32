"""Which curve a result's row belongs to, and what to call it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlroc.errors import ArgumentError
from sqlroc.markers import Expr
from sqlroc.present.formatting import printable, shortest_threshold
from sqlroc.query.naming import Titled
from sqlroc.query.runner import Runner

Row = Mapping[str, Any]
MOST_CURVES = 60


def name_of(column: Any) -> str:
    return printable(column.title if isinstance(column, Titled) else column)


def value_text(value: Any) -> str:
    return "NULL" if value is None else printable(value)


def has_models(runner: Runner) -> bool:
    return "model" in runner.inputs or not isinstance(runner.inputs.get("score", ""), str | Expr)


def curve_keys(runner: Runner) -> list[str]:
    return [*runner.group_names, *(["model"] if has_models(runner) else [])]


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
        name = plain = ", ".join(value_text(row[column]) or "(empty)" for column in keys) or alone
        copies = 1
        while name in taken:
            copies += 1
            name = f"{plain} ({copies})"
        taken.add(name)
        names[key] = name
    return names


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
    """The threshold to print for a row of `chart_rows` or `report_page`. None flags nobody."""
    if row["point_score"] is None:
        return None
    return shortest_threshold(row["point_score"], row["point_next_score"], is_lower(runner, row), row["is_single"])


def require_few_curves(runner: Runner, what: str, most: int = MOST_CURVES) -> int:
    """Counts the curves from the key columns alone, before anything is sorted."""
    if runner.group_names or "model" in runner.inputs:
        curves = int(runner.engine.fetch(runner.sql("chart_curves", {}, plan="group")).values[0][0])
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
