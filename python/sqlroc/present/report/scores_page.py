"""What the page shows of scores for two classes."""

from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.catalog.library import macros_for
from sqlroc.present.charts.crossings import crossings
from sqlroc.present.charts.style import COLOURS
from sqlroc.present.curves import MOST_CURVES, has_models, name_of, require_few_curves
from sqlroc.present.findings import cautions, decision, ranking
from sqlroc.present.findings.groups import Groups, Slices
from sqlroc.present.findings.models import contest, favourite
from sqlroc.present.findings.study import Curve, Study
from sqlroc.present.findings.trend import Trend
from sqlroc.present.report.curve_data import curve_data, shared_drawings
from sqlroc.present.report.fixed_drawings import calibration_drawings, trend_drawings
from sqlroc.present.report.queries import Queries
from sqlroc.present.report.stops import Stops, read_stops


def contents(study: Study) -> dict[str, Any]:
    groups, slices, trend = Groups(study), Slices(study), Trend(study)
    lines = require_few_curves(groups.runner if groups.names else study.whole, "a report", MOST_CURVES)
    heading = {"title": _title(study), "cases": ranking.cases(study)}
    if not study.has_cases:
        return heading | {"data": None}
    all_stops = read_stops(study, lines)
    found = [_findings(study, curve, slices, trend) for curve in study.curves]
    curves = [
        curve_data(study, stops, groups, own["weakness"].weak if own["weakness"] else [])
        for stops, own in zip(all_stops, found, strict=True)
    ]
    for curve, own, calibration in zip(curves, study.curves, calibration_drawings(study), strict=True):
        curve["drawings"] |= calibration | (trend_drawings(trend.periods(own)) if trend.timing else {})
    return heading | {
        "study": study,
        "curves": found,
        "contest": contest(study),
        "groups": groups,
        "slices": slices,
        "trend": trend,
        "queries": Queries(study),
        "formulas": macros_for("sqlite").report_formulas(),
        "data": {
            "curves": curves,
            "first": study.curves.index(favourite(study.curves)),
            "costs": _costs(study),
            "hasCostColumns": study.has_cost_columns,
            "thresholdIsGiven": study.threshold_is_given,
            "crossings": _crossings(all_stops),
            "mostLines": len(COLOURS),
            "drawings": shared_drawings(),
        },
    }


def _title(study: Study) -> str:
    outcome = f"predict {name_of(study.inputs['label'])}" if "label" in study.inputs else "find the positives"
    subject = "do the models" if has_models(study.whole) else f"does {name_of(study.inputs['score'])}"
    return f"How well {subject} {outcome}?"


def _findings(study: Study, curve: Curve, slices: Slices, trend: Trend) -> dict[str, Any]:
    """What is said of one curve at the threshold and costs that the page opens with."""
    return {
        "curve": curve,
        "separation": ranking.separation(curve.row, curve.name if study.keys else "The score"),
        "areas": ranking.areas(curve.row),
        "cases": None if ranking.share_cases(study) else ranking.cases(study, curve),
        "ties": decision.ties(curve),
        "threshold": decision.threshold_cell(curve.text, curve.row),
        "held_out": decision.held_out(study, curve),
        "cautions": cautions.cautions(study, curve),
        "weakness": slices.weakness(curve) if slices.columns else None,
        "trend": trend.sentences(curve) if trend.timing else [],
    }


def _costs(study: Study) -> dict[str, float] | None:
    if not study.costs or study.has_cost_columns:
        return None
    return {name: float(study.costs.get(name, 0)) for name in COSTS}


def _crossings(all_stops: list[Stops]) -> list[dict[str, Any]]:
    return [crossing.as_point() for crossing in crossings({stops.curve.name: stops.on_curve for stops in all_stops})]
