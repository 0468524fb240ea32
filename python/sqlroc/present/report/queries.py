"""Which queries each section shows. Their thresholds and costs are blanks, so that they follow the page."""

from collections.abc import Iterator
from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.present.curves import has_models
from sqlroc.present.findings.groups import Groups, Slices
from sqlroc.present.findings.models import is_pairable
from sqlroc.present.findings.study import CONFIDENCE, Study
from sqlroc.present.findings.trend import METRICS, Trend
from sqlroc.present.report.fixed_drawings import calibration_arguments
from sqlroc.present.report.shown_sql import Query, ShownSql, blank
from sqlroc.query.runner import Runner


class Queries:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.shown = ShownSql(study.whole)

    def answer(self) -> list[Query]:
        study, whole = self.study, self.study.whole
        queries = [self.shown.query(whole, "summary"), *self._priced(whole, "best_threshold", CONFIDENCE)]
        if any(map(study.held_out, study.curves)):
            rounded = whole.replacing(study.rounding)
            queries += self._priced(rounded, "cross_validated_threshold", {"folds": study.folds})
        return queries

    def models(self) -> list[Query]:
        return list(self._judged(self.study.whole, "compare_metrics")) if is_pairable(self.study) else []

    def threshold(self) -> list[Query]:
        """A table of counts has no row for some stops, and curves that are not pooled have a threshold each."""
        if "tp" in self.study.inputs or not self.study.is_pooled:
            return []
        return list(self._judged(self.study.whole, "confusion_matrix", CONFIDENCE))

    def curves(self) -> list[Query]:
        study = self.study
        queries = list(self._priced(study.whole, "threshold_metrics"))
        if all(map(study.is_probability, study.curves)):
            queries.append(self.shown.query(study.whole, "calibration_curve", calibration_arguments(study)))
        return queries

    def groups(self, groups: Groups) -> list[Query]:
        return [
            self.shown.query(groups.runner, "summary"),
            *self._judged(groups.runner, "confusion_matrix", CONFIDENCE),
        ]

    def slices(self, slices: Slices) -> list[Query]:
        return list(self._judged(slices.runner, "weak_slices", {"metric": "recall"}, is_priced=False))

    def trend(self, trend: Trend) -> list[Query]:
        study = self.study
        queries = list(self._judged(trend.runner, "metric_table", {"metrics": list(METRICS)}, is_priced=False))
        if all(map(study.is_probability, study.curves)) and not study.has_threshold_column:
            queries += self._judged(trend.runner, "estimated_metrics", is_priced=False)
        if trend.first_current is not None:
            drift = self.shown.query(trend.runner, "report_drift", {"baseline": str(trend.first_current)})
            queries.append(drift._replace(title="score_drift"))
        return queries

    def _judged(self, runner: Runner, macro: str, own: Any = (), is_priced: bool = True) -> Iterator[Query]:
        study = self.study
        by_model = {curve.row.get("model"): blank(f"threshold_{place}") for place, curve in enumerate(study.curves)}
        ways = [("", own, {"threshold": by_model if has_models(study.whole) else by_model[None]})]
        if study.has_threshold_column:
            ways = [("!isApart", *ways[0][1:]), ("isApart", dict(own, threshold=study.threshold), {})]
        for when, arguments, blanks in ways:
            if is_priced:
                queries = list(self._priced(runner, macro, arguments, blanks))
            else:
                queries = [self.shown.query(runner, macro, dict(arguments), blanks)]
            yield from (query._replace(when=f"{when} {query.when}".strip()) for query in queries)

    def _priced(self, runner: Runner, macro: str, own: Any = (), blanks: Any = ()) -> Iterator[Query]:
        """Without given costs the query has two forms: before the reader enters any, and after."""
        study, arguments = self.study, dict(own, **self.study.costs)
        costs = {} if study.has_cost_columns else {name: blank(name) for name in COSTS[:2]}
        if not study.costs:
            yield self.shown.query(runner, macro, arguments, dict(blanks))._replace(when="!hasCosts")
        yield self.shown.query(runner, macro, arguments, dict(blanks, **costs))._replace(when="hasCosts")
