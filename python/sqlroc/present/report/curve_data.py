"""What the page's script knows of each curve: the slider's stops, and the bins to draw."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.errors import SqlrocError
from sqlroc.markers import Expr
from sqlroc.present.charts.drawings import distribution_bins, reliability_bin
from sqlroc.present.charts.style import number
from sqlroc.present.curves import Row, curve_keys, curve_names, point_threshold, split
from sqlroc.present.findings import Findings, report_arguments
from sqlroc.present.formatting import exact, rate, shortest_threshold
from sqlroc.query.result import Result

if TYPE_CHECKING:
    from sqlroc.api.evaluation import Evaluation

_FINDINGS, _STOP, _HISTOGRAM, _CALIBRATION = 1, 2, 3, 4
_POINTS_IN_ALL, _MOST_POINTS = 3000, 2000
# Where report_page cuts its result off.
_MOST_ROWS = 30_000
_COUNTS = ("tp", "fp", "tn", "fn")
_RATES = (
    *(f"{name}{end}" for name in ("recall", "precision", "specificity") for end in ("", "_low", "_high")),
    "fpr",
    "flagged_rate",
)
TOO_LARGE = (
    "the report would be over 2 MB. Use fewer groups or models, or report on score_counts with decimals, "
    "whose curves have fewer corners."
)


@dataclass
class CurveData:
    """`stops` run from the strictest threshold to the loosest, and the slider opens at `start`."""

    name: str
    findings: Findings
    stops: list[Row]
    start: int
    histogram: list[Row]
    calibration: list[Row]

    def for_script(self) -> dict[str, Any]:
        row, by_row = self.findings.row, has_cost_columns(self.findings.evaluation)
        return {
            "name": self.name,
            "score": self.findings.score_name,
            "isLower": self.findings.is_lower,
            "auc": None if row["auc"] is None else rate(row["auc"]),
            "averagePrecision": rate(row["average_precision"]),
            "prevalence": row["prevalence"],
            "start": self.start,
            "stops": _packed([_stop(stop, by_row) for stop in self.stops]),
            "histogram": _packed(distribution_bins(self.histogram)),
            "calibration": _packed([reliability_bin(row, row["bin_cases"]) for row in self.calibration]),
        }


def has_cost_columns(evaluation: "Evaluation") -> bool:
    return any(isinstance(evaluation.defaults.get(name), str | Expr) for name in COSTS)


def read_curves(evaluation: "Evaluation", count: int) -> list[CurveData]:
    """One query. The `count` curves share a fixed number of points, so that the page stays small."""
    runner = evaluation.runner
    points = min(_MOST_POINTS, _POINTS_IN_ALL // max(count, 1))
    rows = Result(runner, "report_page", report_arguments(evaluation) | {"points": points}).rows()
    if len(rows) >= _MOST_ROWS:
        raise SqlrocError(TOO_LARGE)
    names = curve_names(runner, rows)
    curves = [_curve(evaluation, names[key], own) for key, own in split(rows, curve_keys(runner)).items()]
    # A score is no probability just because one group's values happen to lie within 0 to 1.
    improper = {curve.findings.score_name for curve in curves if curve.histogram and not curve.calibration}
    for curve in curves:
        if curve.findings.score_name in improper and "model" not in runner.inputs:
            curve.calibration = []
    return curves


def _curve(evaluation: "Evaluation", name: str, rows: Sequence[Row]) -> CurveData:
    def part(number: int) -> list[Row]:
        return [row for row in rows if row["sqlroc_part"] == number]

    findings = Findings(evaluation, part(_FINDINGS)[0])
    stops: list[Row] = [
        {**row, "threshold": row["point_score"], "text": point_threshold(evaluation.runner, row)} for row in part(_STOP)
    ]
    return CurveData(name, findings, stops, _add_judged_stop(findings, stops), part(_HISTOGRAM), part(_CALIBRATION))


def _add_judged_stop(findings: Findings, stops: list[Row]) -> int:
    """Puts the threshold that the findings speak of among the stops, and gives its place."""
    row = findings.row
    if row["threshold"] is None:
        return 0
    if "threshold" in report_arguments(findings.evaluation):
        text = exact(row["threshold"])
    else:
        text = shortest_threshold(row["threshold"], row["best_next_score"], findings.is_lower, row["is_single"])
    sign = 1 if findings.is_lower else -1
    place = bisect(stops, sign * row["threshold"], lo=1, key=lambda stop: sign * stop["threshold"])
    if place > 1 and all(math.isclose(stops[place - 1][count], row[count], rel_tol=1e-12) for count in _COUNTS):
        place -= 1
        del stops[place]
    stops.insert(place, {**row, "text": text})
    return place


def _stop(row: Row, with_cost: bool) -> dict[str, Any]:
    at = number(row["threshold"])
    return {
        "text": row["text"],
        # A place to draw at needs fewer digits than a threshold to copy, unless the scores lie very close.
        "at": None if at is None else float(f"{at:.{max(6, len(row['text']) + 1)}g}"),
        **{count: row[count] for count in _COUNTS},
        **{name: None if row[name] is None else float(rate(row[name])) for name in _RATES},
        **({"row_cost": row["total_cost"]} if with_cost else {}),
    }


def _packed(rows: Sequence[Row]) -> list[list[Any]]:
    """The field names once, then each row's values."""
    return [list(rows[0]) if rows else [], *(list(row.values()) for row in rows)]
