"""The pieces that a report is made of, and the phrases that several findings share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlroc.present.curves import Row
from sqlroc.present.formatting import rate
from sqlroc.present.tables import Grid

Show = Callable[[float | None], str]
SIGNIFICANT = 0.05
_MOST_NAMED = 6


class Paragraph(NamedTuple):
    lines: list[str]


class Notes(NamedTuple):
    lines: list[str]


Part = Grid | Paragraph | Notes


def paragraph(*lines: str | None) -> Paragraph:
    return Paragraph([line for line in lines if line])


def grid(headers: Sequence[str], cells: Sequence[Sequence[str]], names: int = 1, note: str = "") -> Grid:
    """A table whose first columns are `names`, and whose others are figures."""
    return Grid(headers, cells, ["left"] * names + ["right"] * (len(headers) - names), note)


def cut_note(shown: int, count: int, things: str, macro: str, end: str = "first") -> str:
    return f"The {end} {shown} of {count:,} {things} are shown. {macro} gives them all." if shown < count else ""


def figure(value: float | None, show: Show = rate) -> str:
    return "-" if value is None else show(value)


def interval(row: Row, name: str, show: Show = rate) -> str:
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    return "-" if low is None or high is None else f"{show(low)} to {show(high)}"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def metric_name(metric: str) -> str:
    return {"auc": "AUC", "f1": "F1", "expected_cost": "cost per case"}.get(metric, metric)


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
