"""The rows behind a chart over thresholds: few, whatever the size of the source."""

import math
from dataclasses import dataclass
from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.errors import DataError
from sqlroc.present.charts.style import Spec, number
from sqlroc.present.curves import (
    Row,
    curve_keys,
    curve_names,
    is_lower,
    point_threshold,
    require_few_curves,
    split,
)
from sqlroc.present.formatting import exact, shortest_threshold
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner

POINTS = 400
_CHOICE = ("metric", "min_precision", "min_recall", "min_specificity", "max_flagged", "beta", "prevalence", *COSTS)
_LANDMARKS = 7
_FEW_POINTS = 16


@dataclass
class Curve:
    """Each row has `text`, its threshold as it should be printed. They run from strict to loose."""

    key: str
    name: str
    sign: str
    rows: list[Row]
    best: Row | None

    def point(self, row: Row, name: str | None = None) -> Spec:
        return {
            "curve": name or self.name,
            "order": row["tp"] + row["fp"],
            "threshold": self.rule(row),
            "at": number(row["threshold"]),
            "cost": row.get("total_cost"),
        } | {column: row[column] for column in ("tp", "fp", "recall", "fpr", "precision", "specificity")}

    def points(self, name: str | None = None) -> list[Spec]:
        return [self.point(row, name) for row in self.rows]

    def rule(self, row: Row) -> str:
        return "flag nobody" if row["text"] is None else f"{self.sign} {row['text']}"


def thinned_curves(result: Result) -> list[Curve]:
    """The result's own thresholds if it lists some; else its curves thinned, each with its best row."""
    runner, arguments = result.runner, result.arguments
    require_few_curves(runner, "a chart")
    keys = curve_keys(runner)
    choice = {name: arguments[name] for name in _CHOICE if name in arguments}
    points = min(arguments.get("points") or POINTS, POINTS)
    found = Result(runner, "chart_rows", choice | {"points": points}).rows()
    listed = arguments.get("thresholds")
    own = {} if listed is None else _at_thresholds(runner, listed, choice)
    names = curve_names(runner, found)
    curves = []
    for key, rows in split(found, keys).items():
        rows = [{**row, "text": point_threshold(runner, row)} for row in rows]
        best = [row for row in rows if row["sqlroc_part"] == 1]
        drawn = [row for row in rows if row["sqlroc_part"] == 2]
        lower = is_lower(runner, rows[0])
        drawn += [row for row in best if all(row["threshold"] != other["threshold"] for other in drawn)]
        drawn.sort(key=lambda row: -math.inf if row["threshold"] is None else row["threshold"] * (1 if lower else -1))
        curves.append(Curve(key, names[key], "≤" if lower else "≥", own.get(key, drawn), best[0] if best else None))
    return curves


def areas(runner: Runner) -> dict[str, Row]:
    """Each curve's summary, exact whatever is drawn. Counts that are not of one cohort have none."""
    try:
        rows = Result(runner, "summary", {"confidence": None}).rows()
    except DataError:
        if "tp" not in runner.inputs:
            raise
        return {}
    return {key: own[0] for key, own in split(rows, curve_keys(runner)).items()}


def landmarks(result: Result, curves: list[Curve]) -> dict[str, list[Row]]:
    """Rows at a few round thresholds along each curve, counted exactly at those numbers."""
    runner = result.runner
    given = "tp" in runner.inputs or result.arguments.get("thresholds") is not None
    rows = {curve.key: [row for row in curve.rows if number(row["threshold"]) is not None] for curve in curves}
    if given or all(len(own) <= _FEW_POINTS for own in rows.values()):
        return rows
    wanted = {curve.key: _round_thresholds(rows[curve.key], curve.sign == "≤") for curve in curves}
    if not (listed := sorted(set().union(*wanted.values()))):
        return {}
    counted = _at_thresholds(runner, listed, result.arguments)
    return {key: [row for row in counted[key] if float(row["threshold"]) in own] for key, own in wanted.items()}


def _round_thresholds(rows: list[Row], lower: bool) -> set[float]:
    """The shortest decimal in each of a few stretches of the curve."""
    if len(rows) < 2:
        return set()
    stretches: dict[int, list[float]] = {}
    for row in rows:
        along = ((row["recall"] or 0) + (row["fpr"] or 0)) / 2
        stretches.setdefault(min(int(along * _LANDMARKS), _LANDMARKS - 1), []).append(float(row["threshold"]))
    return {
        float(shortest_threshold(scores[len(scores) // 4], scores[len(scores) * 3 // 4], lower, single=False))
        for scores in stretches.values()
    }


def _at_thresholds(runner: Runner, thresholds: Any, arguments: dict[str, Any]) -> dict[str, list[Row]]:
    own = {name: arguments[name] for name in ("prevalence", *COSTS) if name in arguments}
    rows = Result(runner, "threshold_metrics", own | {"thresholds": thresholds}).rows()
    texts = [row | {"text": None if row["threshold"] is None else exact(row["threshold"])} for row in rows]
    return split(texts, curve_keys(runner))
