"""Results as tables of text, for a terminal or a notebook."""

import shutil
import sys
import textwrap
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlroc.present.formatting import amount, exact, printable
from sqlroc.query.result import Result
from sqlroc.query.table import Table

_MOST_CLASSES = 30
_WIDEST_NOTE = 120


class Grid(NamedTuple):
    headers: Sequence[str]
    cells: Sequence[Sequence[str]]
    alignment: Sequence[str]
    note: str = ""


class Sheet(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""


class LaidOut(Table):
    """A table that can be written in every format."""

    @property
    @abstractmethod
    def input_files(self) -> list[Path]:
        """The files that no output may replace."""

    @abstractmethod
    def grids(self, most_rows: int | None = None) -> list[Grid]:
        """As people read it. `most_rows` is given for a screen."""

    @abstractmethod
    def sheets(self) -> list[Sheet]:
        """As a workbook holds it."""


def tabulated(grid: Grid, style: str) -> str:
    # Slow to import, and most calls show no table.
    from tabulate import tabulate

    alignment = grid.alignment if grid.cells else None
    return tabulate(grid.cells, grid.headers, tablefmt=style, colalign=alignment, disable_numparse=True)


def grid_as_text(grid: Grid) -> str:
    text = tabulated(grid, "simple" if grid.headers else "plain")
    width = min(shutil.get_terminal_size().columns, _WIDEST_NOTE) if sys.stdout.isatty() else _WIDEST_NOTE
    return "\n".join([text, *textwrap.wrap(grid.note, width, break_on_hyphens=False)])


def result_as_grids(result: Result, most_rows: int | None = 40) -> list[Grid]:
    """One row reads downward; a long table shows its two ends."""
    columns, rows = result.table
    is_matrix = result.macro == "confusion_matrix"
    if is_matrix and columns[:2] == ["actual", "predicted"] and (grid := _class_grid(result.rows())):
        return [grid]
    if len(rows) == 1:
        row = result.rows()[0]
        lines = Grid(
            [], [(printable(name), cell(result, name, value)) for name, value in row.items()], ["left", "right"]
        )
        return [two_by_two(row), lines] if is_matrix and "tp" in row else [lines]
    most_rows = most_rows or len(rows)
    shown = rows if len(rows) <= most_rows else [*rows[: most_rows // 2], *rows[-most_rows // 2 :]]
    cells = [[cell(result, name, value) for name, value in zip(columns, row, strict=True)] for row in shown]
    note = ""
    if len(shown) < len(rows):
        cells.insert(most_rows // 2, ["..."] * len(columns))
        note = f"{len(shown):,} of {len(rows):,} rows shown. CSV, JSON and rows() give them all; points thins a curve."
    alignment = [
        "left" if any(isinstance(row[place], str) for row in shown) else "right" for place in range(len(columns))
    ]
    return [Grid([printable(name) for name in columns], cells, alignment, note)]


def cell(result: Result, name: str, value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, float):
        return printable(value)
    if name.endswith(("threshold", "score")) or name in result.group_names or result.macro.startswith("fit_"):
        return exact(value) if name != "mean_score" else f"{value:.6g}"
    return f"{value:.6g}" if abs(value) < 1e5 else amount(value)


def two_by_two(counts: Mapping[str, Any]) -> Grid:
    alarms = "false alarm" if counts["fp"] == 1 else "false alarms"
    cells = [
        ["positive", f"{amount(counts['tp'])} caught", f"{amount(counts['fn'])} missed"],
        ["negative", f"{amount(counts['fp'])} {alarms}", f"{amount(counts['tn'])} cleared"],
    ]
    return Grid(["", "flagged", "not flagged"], cells, ["left", "left", "left"])


def _class_grid(rows: list[dict[str, Any]]) -> Grid | None:
    """None where the classes are too many to lie side by side."""
    cases = {(row["actual"], row["predicted"]): row["cases"] for row in rows}
    classes = list(dict.fromkeys([actual for actual, _ in cases] + [predicted for _, predicted in cases]))
    if len(classes) > _MOST_CLASSES:
        return None
    cells = [[printable(actual), *(amount(cases.get((actual, other), 0)) for other in classes)] for actual in classes]
    return Grid(["actual \\ predicted", *map(printable, classes)], cells, ["left"] + ["right"] * len(classes))
