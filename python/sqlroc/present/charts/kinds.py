"""Which charts each result has."""

from collections.abc import Callable

from sqlroc.errors import ArgumentError, suggestion
from sqlroc.present.charts import interval_charts, table_charts, threshold_charts
from sqlroc.present.charts.chart import Chart
from sqlroc.present.charts.matrix_chart import matrix_chart
from sqlroc.present.charts.style import Spec
from sqlroc.present.charts.vega import plot_package
from sqlroc.query.result import Result

CHARTS: dict[str, Callable[[Result], Spec]] = {
    "roc": threshold_charts.roc_chart,
    "pr": threshold_charts.precision_recall_chart,
    "rates": threshold_charts.rates_chart,
    "cost": threshold_charts.cost_chart,
    "distribution": threshold_charts.distribution_chart,
    "matrix": matrix_chart,
    "auc": interval_charts.auc_chart,
    "partial_auc": interval_charts.partial_auc_chart,
    "differences": interval_charts.difference_chart,
    "reliability": table_charts.reliability_chart,
    "isotonic": table_charts.isotonic_chart,
    "gain": table_charts.gain_chart,
    "lift": table_charts.lift_chart,
    "decision": table_charts.decision_chart,
    "classes": table_charts.class_chart,
    "folds": table_charts.fold_chart,
}

# The first of each is the default.
KINDS = {
    "roc_curve": ["roc", "pr", "rates", "distribution"],
    "pr_curve": ["pr", "roc", "rates", "distribution"],
    "threshold_metrics": ["rates", "roc", "pr", "cost", "distribution"],
    "cost_curve": ["cost", "roc", "pr", "rates", "distribution"],
    "best_threshold": ["roc", "pr", "rates", "cost", "matrix"],
    "score_counts": ["distribution"],
    "confusion_matrix": ["matrix"],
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
}


def chart_for(result: Result, kind: str | None = None) -> Chart:
    kinds = KINDS.get(result.macro)
    if kinds is None:
        raise ArgumentError(f"{result.macro} has no chart. To judge calibrated scores, plot their calibration_curve.")
    if kind is not None and kind not in kinds:
        raise ArgumentError(f"{result.macro} has no chart of kind {kind!r}. {suggestion(kind, kinds)}")
    plot_package("vl_convert")
    return Chart(CHARTS[kind or kinds[0]](result), result.runner.input_files)
