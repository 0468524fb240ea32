"""The charts that do not move with the slider: calibration, and the periods."""

from collections.abc import Sequence
from typing import Any

from sqlroc.present.charts import drawings
from sqlroc.present.charts.estimates import Estimate, title_of
from sqlroc.present.charts.style import Spec, axis, data, line_style
from sqlroc.present.charts.trends import ordered_axis, trend
from sqlroc.present.curves import Row, identity, split
from sqlroc.present.findings.study import Study
from sqlroc.present.findings.trend import METRICS, PSI_MODERATE

_RARE = 0.1
_RARE_EDGES = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7]
_KINDS = {"observed": "", "estimated without labels": "_estimate"}


def calibration_arguments(study: Study) -> dict[str, Any]:
    """Even bins would hold nearly all cases in the first, where positives are rare."""
    return {"edges": _RARE_EDGES} if all((curve.row["prevalence"] or 0) < _RARE for curve in study.curves) else {}


def calibration_drawings(study: Study) -> list[dict[str, Spec]]:
    """For each curve; none unless its scores are probabilities."""
    by_curve = split(
        study.of_probabilities(study.whole, "calibration_curve", **calibration_arguments(study)), study.keys
    )
    binned = [
        [drawings.reliability_bin(row, row["cases"]) for row in by_curve.get(identity(curve.row, study.keys), [])]
        for curve in study.curves
    ]
    # Rare positives' bins are spaced for log axes, so the lowest decides where those start.
    shown = 1 if calibration_arguments(study) else None
    return [
        {"calibration": drawings.reliability(data(bins), drawings.reliability_floor(bins[:shown]))} if bins else {}
        for bins in binned
    ]


def trend_drawings(periods: Sequence[Row]) -> dict[str, Spec]:
    x = ordered_axis("period", [row["period"] for row in periods])
    charts = {}
    for metric in METRICS:
        lines = {kind: _points(periods, metric + suffix, kind) for kind, suffix in _KINDS.items()}
        if kinds := [kind for kind, points in lines.items() if points]:
            points = [point for own in lines.values() for point in own]
            y = axis("value", title_of(metric), zero=False)
            charts[f"trend-{metric}"] = trend(points, x, y, line_style(kinds))
    if points := _points(periods, "psi", "PSI"):
        charts["drift"] = trend(points, x, axis("value", "PSI"), {}, PSI_MODERATE)
    return charts


def _points(periods: Sequence[Row], column: str, name: str) -> list[Spec]:
    """A period without a value breaks the line."""
    if all(row.get(column) is None for row in periods):
        return []
    return [
        Estimate(row, name, row.get(column), row.get(f"{column}_low"), row.get(f"{column}_high")).point(name)
        | {"curve": name, "when": str(row["period"]), "at": _in_utc(str(row["period"]))}
        for row in periods
    ]


def _in_utc(period: str) -> str:
    """A browser reads a date as UTC, but a time as local."""
    return f"{period[:10]}T{period[11:19]}Z" if period[11:] else period
