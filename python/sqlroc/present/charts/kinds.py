"""Which charts each result has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlroc.errors import ArgumentError, suggestion
from sqlroc.present.charts import table_charts, threshold_charts
from sqlroc.present.charts.chart import Chart
from sqlroc.present.charts.estimate_charts import estimate_chart
from sqlroc.present.charts.matrix_chart import matrix_chart
from sqlroc.present.charts.printing import in_black_and_white, sized
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import Spec
from sqlroc.present.charts.vega import plot_package
from sqlroc.query.result import Result

_OF_CURVES = ("roc", "pr", "rates", "cost", "distribution")
_OF_ESTIMATES = ("auc", "partial_auc", "differences", "metrics", "drift", "estimate", "capacity", "trend", "slices")
# The kinds that each option is for.
_OPTIONS = {"metric": _OF_ESTIMATES, "thresholds": _OF_CURVES, "confidence": ("roc",)}

CHARTS: dict[str, Callable[[Request], Spec]] = {
    "roc": threshold_charts.roc_chart,
    "pr": threshold_charts.precision_recall_chart,
    "rates": threshold_charts.rates_chart,
    "cost": threshold_charts.cost_chart,
    "distribution": threshold_charts.distribution_chart,
    "matrix": matrix_chart,
    "reliability": table_charts.reliability_chart,
    "isotonic": table_charts.isotonic_chart,
    "gain": table_charts.gain_chart,
    "lift": table_charts.lift_chart,
    "decision": table_charts.decision_chart,
    "classes": table_charts.class_chart,
    "folds": table_charts.fold_chart,
    "bands": table_charts.band_chart,
} | dict.fromkeys(_OF_ESTIMATES, estimate_chart)

# The first of each is the default.
KINDS = {
    "roc_curve": ["roc", "pr", "rates", "distribution"],
    "pr_curve": ["pr", "roc", "rates", "distribution"],
    "threshold_metrics": ["rates", "roc", "pr", "cost", "distribution"],
    "cost_curve": ["cost", "roc", "pr", "rates", "distribution"],
    "best_threshold": ["roc", "pr", "rates", "cost", "matrix"],
    "score_counts": ["distribution"],
    "confusion_matrix": ["matrix", "roc", "pr", "rates", "distribution"],
    "roc_auc": ["auc", "roc"],
    "summary": ["auc", "roc", "pr", "distribution"],
    "leaderboard": ["auc", "roc", "pr", "matrix"],
    "partial_auc": ["partial_auc"],
    "roc_crossings": ["roc"],
    "compare_models": ["differences"],
    "compare_groups": ["differences"],
    "calibration_curve": ["reliability"],
    "calibration_summary": ["reliability"],
    "fit_isotonic": ["isotonic"],
    "lift_table": ["gain", "lift"],
    "decision_curve": ["decision"],
    "classification_report": ["classes"],
    "multiclass_auc": ["classes"],
    "cross_validated_threshold": ["folds"],
    "metric_table": ["metrics"],
    "multiclass_summary": ["metrics"],
    "compare_metrics": ["differences"],
    "calibration_tests": ["metrics", "reliability"],
    "score_drift": ["drift"],
    "estimated_metrics": ["estimate"],
    "weak_slices": ["differences"],
    "at_capacity": ["capacity"],
    "decision_bands": ["bands"],
}
_CURVES = (
    *("roc_curve", "pr_curve", "threshold_metrics", "cost_curve", "score_counts", "roc_crossings"),
    *("calibration_curve", "fit_isotonic", "lift_table", "decision_curve"),
)


def kinds_of(result: Result) -> list[str]:
    """With periods or slices there is one more. It comes first, unless the result is itself a curve."""
    if result.macro not in KINDS:
        raise ArgumentError(f"{result.macro} has no chart. To judge calibrated scores, plot their calibration_curve.")
    kinds, inputs = KINDS[result.macro], result.runner.inputs
    kinds = kinds[:1] if result.arguments.get("predicted") is not None else kinds
    added = ["trend"] if "time" in inputs else ["slices"] if inputs.get("slice_by") else []
    return kinds + added if result.macro in _CURVES else added + kinds


def chart_for(
    result: Result,
    kind: str | None = None,
    defaults: Mapping[str, Any] | None = None,
    *,
    plain: bool = False,
    size: Sequence[float] | None = None,
    **options: Any,
) -> Chart:
    """`defaults` are the evaluation's, and `options` those of a Request."""
    kinds = kinds_of(result)
    if kind is not None and kind not in kinds:
        raise ArgumentError(f"{result.macro} has no chart of kind {kind!r}. {suggestion(kind, kinds)}")
    kind = kind or kinds[0]
    for name, value in options.items():
        if value is not None and kind not in _OPTIONS[name]:
            raise ArgumentError(f"{name} is not for the {kind} chart, only for {', '.join(_OPTIONS[name])}.")
    plot_package("vl_convert")
    spec = CHARTS[kind](Request(result, defaults or {}, plain=plain, **options))
    shown = in_black_and_white(spec) if plain else spec
    return Chart(shown if size is None else sized(shown, size), spec["title"], result.runner.input_files)
