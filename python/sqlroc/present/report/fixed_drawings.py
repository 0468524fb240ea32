"""The charts that do not move with the slider: calibration, and the periods."""

from collections.abc import Sequence
from typing import Any

from sqlroc.present.charts import drawings
from sqlroc.present.charts.style import COLOURS, DASHED, Spec, axis, colour, data, layer, tooltip
from sqlroc.present.curves import Row, identity, split
from sqlroc.present.findings.parts import metric_name
from sqlroc.present.findings.study import Study
from sqlroc.present.findings.trend import METRICS, PSI_LARGE, PSI_MODERATE

_RARE = 0.1
_RARE_EDGES = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7]
_MOST_DOTTED = 40
_KINDS = ["observed", "estimated without labels"]
_TIME = {"field": "at", "type": "temporal", "scale": {"type": "utc"}, "axis": {"title": None, "tickCount": 6}}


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
    charts = {f"trend-{metric}": _metric(periods, metric) for metric in METRICS} | {"drift": _drift(periods)}
    return {name: spec for name, spec in charts.items() if spec}


def _metric(periods: Sequence[Row], metric: str) -> Spec:
    """A period without a value breaks the line."""
    points = [
        _point(row, kind=kind, value=row.get(column), low=row.get(f"{column}_low"), high=row.get(f"{column}_high"))
        for kind, column in zip(_KINDS, (metric, f"{metric}_estimate"), strict=True)
        if any(row.get(column) is not None for row in periods)
        for row in periods
    ]
    if not points:
        return {}
    source, y = data(points), axis("value", metric_name(metric), zero=False)
    kinds = [kind for kind in _KINDS if any(point["kind"] == kind for point in points)]
    place = {"x": _TIME, "y": y, "color": colour(kinds, field="kind")}
    band = {"x": _TIME, "y": y | {"field": "low"}, "y2": {"field": "high"}}
    tip = {"tooltip": tooltip("period", "kind", value=".3f", low=".3f", high=".3f")}
    observed = [{"filter": f"datum.kind == '{_KINDS[0]}'"}]
    return {
        "layer": [
            layer(source, "area", band, observed, color=COLOURS[0], opacity=0.2, aria=False),
            layer(source, "line", place, strokeWidth=2 if len(periods) <= _MOST_DOTTED else 1.2),
            _dots(source, place | tip, len(periods)),
        ]
    }


def _drift(periods: Sequence[Row]) -> Spec:
    if all(row.get("psi") is None for row in periods):
        return {}
    source = data([_point(row, psi=row.get("psi")) for row in periods])
    place = {"x": _TIME, "y": axis("psi", "PSI")}
    tip = {"tooltip": tooltip("period", psi=".3f"), "color": {"value": COLOURS[0]}}
    return {
        "layer": [
            layer(data([{"psi": PSI_MODERATE}, {"psi": PSI_LARGE}]), "rule", {"y": place["y"]}, **DASHED),
            layer(source, "line", place, color=COLOURS[0], strokeWidth=1.5),
            _dots(source, place | tip, len(periods)),
        ]
    }


def _dots(source: Spec, encoding: Spec, periods: int) -> Spec:
    """Where they would crowd the line they are not seen, but still give tooltips."""
    return layer(source, "circle", encoding, size=36, opacity=int(periods <= _MOST_DOTTED))


def _point(row: Row, **values: Any) -> Spec:
    moment = str(row["period"]).replace(" ", "T")
    rounded = {name: round(value, 5) if isinstance(value, float) else value for name, value in values.items()}
    return {"period": str(row["period"]), "at": moment[:19] + "Z" if "T" in moment else moment, **rounded}
