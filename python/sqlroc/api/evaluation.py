"""An open source, with a method for each macro and its reports."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlroc.api.methods import Methods, Threshold
from sqlroc.api.result import Result
from sqlroc.api.study import StudyTable, choice_arguments, marker_table, require_level
from sqlroc.catalog.declarations import Declaration, declaration, input_arguments
from sqlroc.errors import ArgumentError
from sqlroc.markers import UNSET, Unset
from sqlroc.query.runner import Runner
from sqlroc.rendering.render import require_known


class Evaluation(Methods):
    """Scored rows, ready to be evaluated. Print it for a report.

    A cost or threshold left out of a method is the one given to `evaluate_table`.
    """

    def __init__(self, runner: Runner, defaults: Mapping[str, Any], by_class: Runner | None = None) -> None:
        """`by_class` reads a score for each class. With more than two classes it is `runner` itself."""
        self.runner = runner
        self.defaults = dict(defaults)
        self.has_class_scores = by_class is runner
        self._by_class = by_class

    @cached_property
    def auc(self) -> float | None:
        """The area under the one ROC curve; None unless both classes occur."""
        several = [name for name in ("group_by", "slice_by", "time", "model") if self.runner.inputs.get(name)]
        rows = [] if several else self.roc_auc().rows()
        if len(rows) != 1:
            raise ArgumentError("auc is for one curve, and there are several. roc_auc() gives a row for each.")
        auc: float | None = rows[0]["auc"]
        return auc

    def diagnostic_table(
        self,
        threshold: Threshold | Unset = UNSET,
        *,
        confidence: float = 0.95,
        prevalence: float | None = None,
        min_sensitivity: float | None = None,
        **arguments: Any,
    ) -> StudyTable:
        """The table that a diagnostic study prints, with a row for each marker and the methods under it.

        Arguments:
            threshold: The cut-off, or one for each marker. Left out, best_threshold chooses them.
            confidence: Level of the intervals.
            prevalence: Restates the predictive values for this share of positives.
            min_sensitivity: The lowest acceptable sensitivity, which best_threshold calls min_recall.
            arguments: Others by which best_threshold chooses, such as min_specificity; and input arguments.

        Columns:
            marker, n_positive, n_negative, n_missing: Each score, and its cases.
            direction, threshold, cut_off: Which results count as positive.
            tp, fp, fn, tn: The counts at the cut-off.
            auc, sensitivity, specificity, ppv, npv, lr_positive, lr_negative: Each also with _low and _high.

        Example:
            ev = evaluate_table("hcg.csv", score=["hcg", "progesterone"], label="pregnant")
            ev.diagnostic_table(min_sensitivity=0.9)
        """
        choosing = choice_arguments()
        require_known("diagnostic_table", arguments, [*input_arguments(), *choosing])
        if min_sensitivity is not None and arguments.setdefault("min_recall", min_sensitivity) != min_sensitivity:
            raise ArgumentError("min_sensitivity and min_recall are the same thing. Pass one.")
        choice = {name: value for name, value in arguments.items() if name in choosing and value is not None}
        inputs = {name: value for name, value in arguments.items() if name not in choosing}
        if choice and threshold is not UNSET:
            raise ArgumentError("give the cut-off as threshold, or say how to choose it, but not both.")
        areas = self.roc_auc(confidence=require_level(confidence), **inputs)
        shared = {"confidence": confidence, "prevalence": prevalence, **inputs}
        if choice or (threshold is UNSET and "threshold" not in self.defaults):
            return marker_table(areas, self.best_threshold(**choice, **shared))
        return marker_table(areas, self.confusion_matrix(threshold=threshold, **shared))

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
        about = declaration(macro)
        require_known(macro, given["inputs"], [*input_arguments(), *about.arguments])
        inputs = {name: value for name, value in given["inputs"].items() if name in about.inputs}
        runner = self.runner if "score" in inputs else self._runner_for(about, given)
        runner = runner.replacing(inputs) if inputs else runner
        own = self._with_defaults({name: given[name] for name in about.arguments}, runner)
        own |= {name: value for name, value in given["inputs"].items() if name in about.refused}
        if "fit" in own:
            from sqlroc.query.fits import fit_as_table

            own["fit"], method = fit_as_table(own["fit"], runner)
            own.setdefault("method", method)
        return Result(runner, macro, own, self.defaults)

    def _runner_for(self, about: Declaration, given: Mapping[str, Any]) -> Runner:
        """Given no threshold, a macro that can compare classes takes the highest score as the prediction."""
        may_predict = "predicted" in about.arguments and given["predicted"] is None and "predicted" not in self.defaults
        has_threshold = given.get("threshold", UNSET) is not UNSET or "threshold" in self.defaults
        if self._by_class and (about.scores_are_classes or (may_predict and not has_threshold)):
            return self._by_class
        if self.has_class_scores and about.needs_outcomes and (may_predict or "predicted" not in about.arguments):
            raise ArgumentError(
                f"{about.name} is for two classes. Use multiclass_auc, multiclass_summary or classification_report. "
                "For one class against the rest, pass its score and a label that is true for it."
            )
        return self.runner

    def _with_defaults(self, own: Mapping[str, Any], runner: Runner) -> dict[str, Any]:
        """Of a default threshold and default predictions, the one is used that suits the call."""
        absent = [name for name, value in own.items() if value is (UNSET if name == "threshold" else None)]
        defaults = dict(self.defaults)
        if "threshold" in own and "threshold" not in absent:
            defaults.pop("predicted", None)
        elif "predicted" in own and (own["predicted"] is not None or "score" not in runner.inputs):
            defaults = {name: value for name, value in defaults.items() if name == "predicted"}
        elif "threshold" in defaults:
            defaults.pop("predicted", None)
        given = {name: value for name, value in own.items() if name not in absent or name == "confidence"}
        given |= {name: defaults[name] for name in absent if name in defaults}
        return {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
