"""The rows behind a chart over thresholds: few, whatever the size of the source."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlroc.catalog.declarations import COSTS, declaration
from sqlroc.errors import DataError
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.score_axis import ScoreAxis, length_behind
from sqlroc.present.charts.style import Spec, number
from sqlroc.present.curves import (
    Row,
    curve_keys,
    curve_names,
    has_models,
    is_lower,
    point_threshold,
    require_few_curves,
    split,
    threshold_text,
)
from sqlroc.present.formatting import shortest_threshold

POINTS = 400
_POINTS_IN_ALL = 30_000
_LANDMARKS = 7
_FEW_POINTS = 16
_PRICED = ("prevalence", *COSTS)


@dataclass
class Curve:
    """Rows run from strict to loose. Each has `text`, its threshold as it should be printed."""

    key: str
    name: str
    model: str | None
    is_lower: bool
    is_graded: bool
    rows: list[Row]
    best: list[Row]
    given: list[Row]

    @property
    def marked(self) -> list[Row]:
        return self.given or self.best

    @property
    def line(self) -> list[Row]:
        """With the given thresholds, so that a line over the score's axis runs through their marks."""
        rows = self.rows + [row for row in self.given if row["point_score"] is not None]
        sign = 1 if self.is_lower else -1
        return sorted(rows, key=lambda row: (row["point_score"] is not None, sign * float(row["point_score"] or 0)))

    def points(self, rows: Iterable[Row], name: str | None = None, axis: ScoreAxis | None = None) -> list[Spec]:
        return [
            {
                "curve": name or self.name,
                "order": row["tp"] + row["fp"],
                "threshold": self.rule(row),
                "at": axis.place(row) if axis and _has_place(row) else None,
                "cost": row.get("total_cost"),
            }
            | {column: row[column] for column in ("tp", "fp", "recall", "fpr", "precision", "specificity")}
            for row in rows
        ]

    def rule(self, row: Row) -> str:
        if row["text"] is None:
            return "flag nobody" if _has_place(row) else "each case's own"
        if math.isinf(row["point_score"] or 0):
            return str(row["text"]) if (row["point_score"] < 0) == self.is_lower else "flag everybody"
        return f"{'≤' if self.is_lower else '≥'} {row['text']}"


def thinned_curves(request: Request, points: int = POINTS) -> list[Curve]:
    """Each curve, with its best row and the rows of the thresholds that were given."""
    runner = request.result.runner
    points = min(points, _POINTS_IN_ALL // max(require_few_curves(runner, "a chart"), 1))
    choice = request.own(*declaration("chart_rows").arguments) if _chooses(request) else request.own(*_PRICED)
    found = request.rows_of("chart_rows", **choice | {"points": points, "confidence": None})
    names = curve_names(runner, found)
    curves = []
    for key, rows in split(found, curve_keys(runner)).items():
        model = rows[0]["model"] if has_models(runner) else None
        rows = [{**row, "text": point_threshold(runner, row)} for row in rows]
        best = [row for row in rows if row["is_best"]]
        drawn = list({row["point_score"]: row for row in rows}.values())
        curves.append(
            Curve(key, names[key], model, is_lower(runner, rows[0]), any(map(_is_level, rows)), drawn, best, [])
        )
    if given := _given(request):
        for curve, rows in zip(curves, _counted_at(request, curves, given), strict=True):
            curve.given = rows
    return curves


def curves_to_draw(request: Request) -> list[Curve]:
    """Through the result's own thresholds, if it lists some."""
    curves = thinned_curves(request, min(request.result.arguments.get("points") or POINTS, POINTS))
    if _lists_its_rows(request):
        for curve, rows in zip(curves, _counted_at(request, curves, request.own("thresholds")), strict=True):
            curve.rows = rows
    return curves


def score_axes(curves: list[Curve], with_nobody: bool = True) -> dict[str | None, ScoreAxis]:
    """One for each model, which its groups share."""
    axes = {}
    for model in dict.fromkeys(curve.model for curve in curves):
        own = [curve for curve in curves if curve.model == model]
        lines = [[row for row in curve.rows if with_nobody or row["point_score"] is not None] for curve in own]
        marked = [row for curve in own for row in curve.given + curve.best if _has_place(row)]
        marked = [row for row in marked if with_nobody or row["point_score"] is not None]
        axes[model] = ScoreAxis(lines, own[0].is_lower, any(curve.is_graded for curve in own), marked)
    return axes


def areas(request: Request) -> dict[str, Row]:
    """Each curve's summary, exact whatever is drawn. Counts that are not of one cohort have none."""
    runner = request.result.runner
    try:
        rows = request.rows_of("summary", confidence=request.confidence)
    except DataError:
        if "tp" not in runner.inputs:
            raise
        return {}
    return {key: own[0] for key, own in split(rows, curve_keys(runner)).items()}


def landmarks(request: Request, curves: list[Curve]) -> list[list[Row]]:
    """For each curve, rows at a few round thresholds along it, counted exactly at those numbers."""
    rows = [[row for row in curve.rows if number(row["point_score"]) is not None] for curve in curves]
    runner = request.result.runner
    is_fixed = "tp" in runner.inputs or _lists_its_rows(request) or runner.has_levels()
    if is_fixed or all(len(own) <= _FEW_POINTS for own in rows):
        return rows
    wanted = [_round_thresholds(own, curve.is_lower) for own, curve in zip(rows, curves, strict=True)]
    if not (listed := sorted(set().union(*wanted))):
        return [[] for _ in curves]
    try:
        counted = _counted_at(request, curves, {"thresholds": listed})
    except DataError:
        # One score's round thresholds may lie past another's detection limit.
        return rows
    return [[row for row in own if row["point_score"] in kept] for own, kept in zip(counted, wanted, strict=True)]


def _chooses(request: Request) -> bool:
    return request.result.macro == "best_threshold"


def _lists_its_rows(request: Request) -> bool:
    return request.result.arguments.get("thresholds") is not None and request.result.macro != "decision_bands"


def _given(request: Request) -> dict[str, Any]:
    """The thresholds to mark: those of `plot`, else the result's, else the evaluation's."""
    marks = request.thresholds
    if isinstance(marks, Mapping):
        return {"threshold": marks}
    if marks is not None:
        return {"thresholds": list(marks) if isinstance(marks, Iterable) and not isinstance(marks, str) else [marks]}
    given = {} if _chooses(request) else {**request.defaults, **request.result.arguments}
    return {"threshold": given["threshold"]} if "threshold" in given else {}


def _counted_at(request: Request, curves: list[Curve], cuts: Mapping[str, Any]) -> list[list[Row]]:
    """Each curve's rows at one `threshold` or at several `thresholds`."""
    macro = "confusion_matrix" if "threshold" in cuts else "threshold_metrics"
    counted = split(request.rows_of(macro, **request.own(*_PRICED), **cuts), curve_keys(request.result.runner))
    graded = [curve for curve in curves if curve.is_graded]
    ranks = {(curve.model, row["text"]): row["point_score"] for curve in graded for row in curve.rows}

    def as_point(curve: Curve, row: Row) -> Row:
        if row["threshold"] is None:
            return {**row, "point_score": None, "text": None}
        text = threshold_text(request.result.runner, row)
        is_level = (curve.model, None) in ranks or not _is_number(row["threshold"])
        return {
            **row,
            "text": text,
            "point_score": ranks.get((curve.model, text)) if is_level else float(row["threshold"]),
        }

    return [[as_point(curve, row) for row in counted.get(curve.key, [])] for curve in curves]


def _is_level(row: Row) -> bool:
    """Beside a score that has levels, the thresholds of one that has none come as text too."""
    shown = row["threshold"]
    return shown is not None and not (
        _is_number(shown) and math.isclose(float(shown), row["point_score"], rel_tol=1e-6)
    )


def _is_number(threshold: Any) -> bool:
    try:
        float(threshold)
    except ValueError:
        return False
    return True


def _has_place(row: Row) -> bool:
    """A threshold that is a column has none on the score's axis, nor has a level that no case has."""
    return row["point_score"] is not None or (row["text"] is None and not row["tp"] + row["fp"])


def _round_thresholds(rows: list[Row], lower: bool) -> set[float]:
    """The shortest decimal in each of a few stretches of the curve."""
    if len(rows) < 2:
        return set()
    stretches: dict[int, list[float]] = {}
    for row in rows:
        stretch = min(int(length_behind(row) * _LANDMARKS), _LANDMARKS - 1)
        stretches.setdefault(stretch, []).append(float(row["point_score"]))
    return {
        float(shortest_threshold(scores[len(scores) // 4], scores[len(scores) * 3 // 4], lower, single=False))
        for scores in stretches.values()
    }
