"""One method per macro, on an open source."""

import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from sqlroc.api.result import Result
from sqlroc.errors import ArgumentError
from sqlroc.markers import UNSET, Expr, Unset
from sqlroc.query.runner import Runner

Number = float | Decimal
Name = str | Expr
Cost = Number | Name | None
Threshold = Number | Name | Mapping[str, Number | None] | None
Thresholds = Iterable[Number | None] | None
Interval = Literal["logit", "wald"]


class Evaluation:
    """Scored rows, ready to be evaluated. Print it for a report.

    A cost or threshold left out of a method is the one given to `evaluate_table`.
    """

    def __init__(self, runner: Runner, defaults: Mapping[str, Any]) -> None:
        self.runner = runner
        self.defaults = dict(defaults)

    @cached_property
    def auc(self) -> float | None:
        """The area under the one ROC curve; None unless both classes occur."""
        several = [name for name in ("group_by", "model") if self.runner.inputs.get(name)]
        rows = [] if several else self.roc_auc().rows()
        if len(rows) != 1:
            raise ArgumentError("auc is for one curve, and there are several. roc_auc() gives a row for each.")
        auc: float | None = rows[0]["auc"]
        return auc

    def roc_auc(self, confidence: float | None = None, interval: Interval = "logit") -> Result:
        """The area under the ROC curve, with its interval if `confidence` is given."""
        return self._result("roc_auc", locals())

    def summary(self, confidence: float | None = 0.95, interval: Interval = "logit") -> Result:
        """AUC with its interval, prevalence, Gini, average precision and KS."""
        return self._result("summary", locals())

    def partial_auc(self, min_specificity: float | None = None, min_sensitivity: float | None = None) -> Result:
        """The area under one end of the ROC curve, plain and standardized."""
        return self._result("partial_auc", locals())

    def threshold_metrics(
        self,
        thresholds: Thresholds = None,
        points: int | None = None,
        beta: float | None = None,
        confidence: float | None = None,
        prevalence: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
    ) -> Result:
        """Counts and every rate at each score, at `thresholds`, or at so many `points`."""
        return self._result("threshold_metrics", locals())

    def roc_curve(self, thresholds: Thresholds = None, points: int | None = None) -> Result:
        """Sensitivity against the false positive rate."""
        return self._result("roc_curve", locals())

    def pr_curve(self, thresholds: Thresholds = None, points: int | None = None) -> Result:
        """Precision against recall."""
        return self._result("pr_curve", locals())

    def cost_curve(
        self,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        thresholds: Thresholds = None,
        points: int | None = None,
        prevalence: float | None = None,
    ) -> Result:
        """What each threshold costs, in total and per case."""
        return self._result("cost_curve", locals())

    def score_counts(self, decimals: int | None = None) -> Result:
        """Positives and negatives at each score. It adds up, and reads back as a source."""
        return self._result("score_counts", locals())

    def lift_table(self, bins: int = 10) -> Result:
        """Gain and lift by rank: what the top 10%, 20%... of cases hold."""
        return self._result("lift_table", locals())

    def decision_curve(self, thresholds: Thresholds = None) -> Result:
        """Net benefit of acting on the probabilities, beside treating all and none."""
        return self._result("decision_curve", locals())

    def confusion_matrix(
        self,
        threshold: Threshold | Unset = UNSET,
        predicted: Name | None = None,
        beta: float | None = None,
        confidence: float | None = None,
        prevalence: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
    ) -> Result:
        """Counts and rates at one threshold (None flags nobody), or cases by true and predicted class."""
        return self._result("confusion_matrix", locals())

    def best_threshold(
        self,
        metric: str | None = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        min_specificity: float | None = None,
        max_flagged: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        beta: float | None = None,
        prevalence: float | None = None,
        confidence: float | None = None,
    ) -> Result:
        """The threshold that is best by `metric`, among those that meet the constraints."""
        return self._result("best_threshold", locals())

    def cross_validated_threshold(
        self,
        fold: Name,
        metric: str | None = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        min_specificity: float | None = None,
        max_flagged: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        beta: float | None = None,
        prevalence: float | None = None,
        confidence: float | None = None,
    ) -> Result:
        """How the best threshold does on rows that did not choose it: per fold, and pooled."""
        return self._result("cross_validated_threshold", locals())

    def leaderboard(
        self,
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
    ) -> Result:
        """Each model's counts, rates and areas, and the metrics that it wins."""
        return self._result("leaderboard", locals())

    def compare_models(self, confidence: float = 0.95) -> Result:
        """DeLong's paired test for each pair of models."""
        return self._result("compare_models", locals())

    def compare_groups(self, between: Name, confidence: float = 0.95) -> Result:
        """DeLong's unpaired test for each pair of values of a column."""
        return self._result("compare_groups", locals())

    def roc_crossings(self) -> Result:
        """Where two models' ROC curves cross, and which leads on each stretch."""
        return self._result("roc_crossings", locals())

    def calibration_curve(
        self, bins: int = 10, strategy: Literal["uniform", "quantile"] = "uniform", confidence: float = 0.95
    ) -> Result:
        """Mean probability beside observed rate, bin by bin."""
        return self._result("calibration_curve", locals())

    def calibration_summary(self, bins: int = 10) -> Result:
        """Brier score, log loss and expected calibration error."""
        return self._result("calibration_summary", locals())

    def fit_isotonic(self) -> Result:
        """The monotone map from score to probability that fits best."""
        return self._result("fit_isotonic", locals())

    def fit_platt(self) -> Result:
        """The logistic map from score to probability that fits best."""
        return self._result("fit_platt", locals())

    def calibrate(self, fit: Result | Name, method: Literal["isotonic", "platt"] | None = None) -> Result:
        """These rows with a `calibrated` column. `fit` is a fit's result, or a table or file that holds it."""
        from sqlroc.query.fits import fit_as_table

        table, found = fit_as_table(fit, self.runner)
        return self._result("calibrate", {"fit": table, "method": method or found})

    def classification_report(self, threshold: Threshold | Unset = UNSET, predicted: Name | None = None) -> Result:
        """Precision, recall and F1 for each class, with their averages."""
        return self._result("classification_report", locals())

    def multiclass_auc(self) -> Result:
        """Each class against the rest, with averages. `score` maps each class to its column."""
        return self._result("multiclass_auc", locals())

    def report(self, path: str | os.PathLike[str]) -> Path:
        """Writes one self-contained HTML page to decide from. It holds aggregates only."""
        from sqlroc.present.report import write_report

        return write_report(self, path)

    def _repr_html_(self) -> str:
        from sqlroc.present.notebook import evaluation_as_html

        return evaluation_as_html(self)

    def __repr__(self) -> str:
        from sqlroc.present.short_report import report_as_text

        return report_as_text(self)

    def _result(self, macro: str, given: Mapping[str, Any]) -> Result:
        own = {name: value for name, value in given.items() if name != "self"}
        absent = [name for name, value in own.items() if value is (UNSET if name == "threshold" else None)]
        defaults = dict(self.defaults)
        if "threshold" in own and "threshold" not in absent:
            defaults.pop("predicted", None)
        elif "predicted" in own and (own["predicted"] is not None or "score" not in self.runner.inputs):
            defaults = {name: value for name, value in defaults.items() if name == "predicted"}
        elif "threshold" in defaults:
            defaults.pop("predicted", None)
        for name in absent:
            if name in defaults:
                own[name] = defaults[name]
            elif name != "confidence":
                del own[name]
        if isinstance(own.get("thresholds"), Iterable) and not isinstance(own["thresholds"], str):
            own["thresholds"] = list(own["thresholds"])
        return Result(self.runner, macro, own)
