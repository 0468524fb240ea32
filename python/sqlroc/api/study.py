"""A diagnostic study's tables, put together from the macros' results."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlroc.api.result import Result
from sqlroc.api.shown import Shown
from sqlroc.catalog.library import macros_for
from sqlroc.engines.base import Rows
from sqlroc.errors import ArgumentError, DataError
from sqlroc.present.study_methods import Study, as_percent, marker_methods, title_of, two_by_two_methods
from sqlroc.present.study_table import ENDS, UNDEFINED, Row, cut_off, fitted, marker_grid, rates_of, two_by_two_grids
from sqlroc.present.tables import Grid, Sheet
from sqlroc.query.needs import items_of
from sqlroc.query.runner import Runner


class StudyTable(Shown):
    """A table for a paper, with `methods`, the text that goes under it. `rows()` has the unrounded numbers."""

    def __init__(self, rows: Sequence[Row], grids: Sequence[Grid], input_files: Sequence[Path] = ()) -> None:
        self.methods = grids[-1].note
        self._rows = Rows(list(rows[0]), [tuple(row.values()) for row in rows])
        self._grids, self._input_files = list(grids), list(input_files)

    @property
    def table(self) -> Rows:
        return self._rows

    @property
    def input_files(self) -> list[Path]:
        return self._input_files

    def grids(self, most_rows: int | None = None) -> list[Grid]:
        if most_rows and sys.stdout.isatty():
            return [part for grid in self._grids for part in fitted(grid, shutil.get_terminal_size().columns)]
        return self._grids

    def sheets(self) -> list[Sheet]:
        def on_one_line(row: Sequence[str]) -> list[str]:
            return [text.replace("\n", " ") for text in row]

        grid = self._grids[-1]
        laid_out = Sheet("Table", on_one_line(grid.headers), list(map(on_one_line, grid.cells)), self.methods)
        return [laid_out, Sheet("Numbers", *self._rows)]


def choice_arguments() -> list[str]:
    """The arguments by which best_threshold chooses."""
    return [name for name in macros_for().choice_arguments() if name not in ("confidence", "prevalence")]


def require_level(confidence: float | None) -> float:
    if confidence is None:
        raise ArgumentError("a study's table has intervals, so confidence must be a level such as 0.95.")
    return confidence


def marker_table(areas: Result, rates: Result) -> StudyTable:
    """`areas` is from roc_auc, and `rates` from best_threshold or confusion_matrix."""
    runner = areas.runner
    given = {name: value for name, value in {**runner.inputs, **rates.arguments}.items() if value is not None}
    keys = areas.columns[: areas.columns.index("n_positive")]
    # A repr, since a group may be a list or NaN.
    rates_by_key = {repr([row[key] for key in keys]): row for row in rates}
    limits, rows = runner.limit_spellings(), []
    types = _score_types(runner)
    for area in areas:
        at_cut_off = rates_by_key.get(repr([area[key] for key in keys]), {})
        marker = area["model"] if "model" in keys else _only_marker(given["score"])
        direction = _of_marker(given.get("direction"), marker) or "higher"
        threshold = at_cut_off.get("threshold")
        # Stacked models share one column.
        column = marker if len(types) > 1 else next(iter(types))
        value = _shown_threshold(threshold, given, marker)
        shown = cut_off(value, direction == "lower", limits.get(column, {}), types.get(column) == "single")
        rows.append(
            {key: area[key] for key in keys if key != "model"}
            | {"marker": marker, **{name: area[name] for name in ("n_positive", "n_negative", "n_missing")}}
            | {f"auc{end}": area[f"auc{end}"] for end in ENDS}
            | {"direction": direction, "threshold": threshold}
            | {"cut_off": UNDEFINED if at_cut_off.get("tp") is None else shown}
            | rates_of(at_cut_off)
        )
    if not any(row["n_positive"] or row["n_negative"] for row in rows):
        raise DataError("there are no cases with both a result and an outcome.")
    chosen_by = rates.rows()[0]["metric"] if rates.macro == "best_threshold" else None
    methods = marker_methods(Study(rows, given, chosen_by, [text for own in limits.values() for text in own.values()]))
    shown_keys = [*(key for key in keys if key != "model"), "marker"]
    grid = marker_grid(rows, shown_keys, "weight" in given or bool(given.get("weighted")), methods)
    return StudyTable(rows, [grid], runner.input_files)


def counts_table(matrix: Result) -> StudyTable:
    row = rates_of(matrix.rows()[0])
    methods = two_by_two_methods(row, matrix.arguments)
    return StudyTable([row], two_by_two_grids(row, as_percent(matrix.arguments["confidence"]), methods))


def _only_marker(score: Any) -> str:
    return title_of(next(iter(score)) if isinstance(score, Mapping) else items_of(score)[0])


def _of_marker(value: Any, marker: str) -> Any:
    return {str(key): item for key, item in value.items()}.get(marker) if isinstance(value, Mapping) else value


def _score_types(runner: Runner) -> dict[str, str]:
    with runner.reading(None, {}) as (_, arguments):
        scores = arguments["score"]
    named = scores if isinstance(scores, Mapping) else {score.name: score for score in items_of(scores)}
    return {name: score.type for name, score in named.items()}


def _shown_threshold(threshold: Any, given: Mapping[str, Any], marker: str) -> Any:
    """A cut-off that is a column has no value, and goes by its name."""
    column = _of_marker(given.get("threshold"), marker)
    return title_of(column) if threshold is None and column is not None else threshold
