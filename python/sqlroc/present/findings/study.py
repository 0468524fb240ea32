"""The figures for all rows together, on which every other finding builds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from sqlroc.catalog.declarations import COSTS
from sqlroc.errors import DataError
from sqlroc.markers import Expr
from sqlroc.present.curves import (
    Row,
    curve_keys,
    curve_names,
    has_models,
    identity,
    is_lower,
    name_of,
    point_threshold,
    score_name,
    threshold_text,
)
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner

CONFIDENCE = {"confidence": 0.95}
COUNTS = ("tp", "fp", "tn", "fn")
REGROUPING = ("group_by", "slice_by", "time", "every", "rolling")
_POSITIVES = {"boolean": "true", "integer": "1", "single": "1", "double": "1"}
_FOLDS = 10
_MANY_CASES, _VERY_MANY_CASES, MANY_OF_AN_OUTCOME = 50_000, 1_000_000, 1000
_ROUNDING_ERROR = 0.001


class Evaluated(Protocol):
    """An open source, with the threshold, costs or predictions that it was given."""

    runner: Runner
    defaults: dict[str, Any]
    has_class_scores: bool


@dataclass
class Curve:
    """One model on all rows. `row` has its cases, its areas, and its counts and rates at the threshold in `text`."""

    name: str
    score: str
    is_lower: bool
    text: str | None
    row: Row

    @property
    def cases(self) -> float:
        return float(self.row["positive_cases"] + self.row["negative_cases"])

    @property
    def smaller_class(self) -> float:
        return float(min(self.row["positive_cases"], self.row["negative_cases"]))


class Study:
    """Runs each query when its answer is first needed. `whole` reads all rows together, where they can be pooled."""

    def __init__(self, evaluation: Evaluated) -> None:
        self.given = evaluation.runner
        self.defaults = evaluation.defaults
        self.costs = {name: self.defaults[name] for name in COSTS if name in self.defaults}
        self.threshold_is_given = "threshold" in self.defaults
        self.whole = _pooled(self.given)
        self.inputs = self.whole.inputs
        self.keys = curve_keys(self.whole)
        self.is_weighted = "weight" in self.inputs or bool(self.inputs.get("weighted"))
        self.is_pooled = self.keys in ([], ["model"])

    @cached_property
    def has_threshold_column(self) -> bool:
        threshold = self.defaults.get("threshold")
        return isinstance(threshold, Expr) or (isinstance(threshold, str) and not self.whole.has_levels())

    @property
    def has_cost_columns(self) -> bool:
        return any(isinstance(cost, str | Expr) for cost in self.costs.values())

    @cached_property
    def curves(self) -> list[Curve]:
        areas = rows_of(self.whole, "summary")
        if self.threshold_is_given:
            judged = self._by_curve(
                "confusion_matrix", threshold=self.defaults["threshold"], **self.costs, **CONFIDENCE
            )
        else:
            judged = self._by_curve("report_choice", **self.costs)
        cases = self._cases if self.is_weighted else {}
        names = curve_names(self.whole, areas)
        return [
            self._curve(name, {**_cases_of(row), **cases.get(key, {}), **judged.get(key, {}), **row})
            for (key, name), row in zip(names.items(), areas, strict=True)
        ]

    @property
    def positive(self) -> Any:
        """The label of a positive. Only one that is neither given nor told by the column's type takes a query."""
        if "positive" in self.inputs:
            return self.inputs["positive"]
        with self.whole.reading(None, {}) as (_, arguments):
            by_type = _POSITIVES.get(arguments["label"].type)
        return (
            by_type or max((row["positive_name"] or "" for row in self._cases.values()), default="") or "1, true or yes"
        )

    def is_probability(self, curve: Curve) -> bool:
        if curve.is_lower or "tp" in self.inputs or self.whole.has_levels():
            return False
        return bool(self._cases.get(identity(curve.row, self.keys), {}).get("is_share"))

    @cached_property
    def _cases(self) -> dict[str, Row]:
        return self._by_curve("report_cases")

    @property
    def has_cases(self) -> bool:
        return any(curve.cases for curve in self.curves)

    @property
    def threshold(self) -> Any:
        """What all rows are judged at, as an argument for the macros that look at some of them."""
        if self.threshold_is_given:
            return self.defaults["threshold"]
        if has_models(self.whole):
            return {curve.row["model"]: curve.row["threshold"] for curve in self.curves}
        return self.curves[0].row["threshold"]

    @cached_property
    def rounding(self) -> dict[str, int]:
        """`digits` for the queries that take many curves, where the rows are many and it leaves the AUC as it is."""
        can_round = not ({"tp", "digits"} & set(self.inputs) or self.whole.has_levels())
        for digits in (3, 5) if can_round and max(curve.cases for curve in self.curves) > _MANY_CASES else ():
            rounded = rows_of(self.whole.replacing({"digits": digits}), "roc_auc")
            if all((row["auc_error_bound"] or 0) <= _ROUNDING_ERROR for row in rounded):
                return {"digits": digits}
        return {}

    def alone(self, runner: Runner, curve: Curve) -> Runner:
        """`runner` with this curve's score only. Stacked models stay together."""
        scores = runner.inputs["score"]
        if "model" in runner.inputs or not has_models(runner):
            return runner
        model = curve.row["model"]
        score = list(scores.values() if isinstance(scores, Mapping) else scores)[self.curves.index(curve)]
        by_model = {
            name: given for name in ("direction", "levels") if isinstance(given := runner.inputs.get(name), Mapping)
        }
        own = {
            name: {key: value for key, value in given.items() if str(key) == model} or None
            for name, given in by_model.items()
        }
        return runner.replacing({"score": {model: score}, **own})

    def of_probabilities(self, runner: Runner, macro: str, judged: bool = False, **own: Any) -> list[Row]:
        """A macro's rows for the scores that are probabilities. If they are `judged`, it is given their thresholds."""
        proper = [curve for curve in self.curves if self.is_probability(curve)]
        if len(proper) == len(self.curves):
            return rows_of(runner, macro, **own, **({"threshold": self.threshold} if judged else {}))
        if "model" in self.inputs or not self.is_pooled:
            return []
        rows = []
        for curve in proper:
            threshold = {"threshold": curve.row["threshold"]} if judged else {}
            rows += rows_of(self.alone(runner, curve), macro, **own, **threshold)
        return rows

    def held_out(self, curve: Curve) -> Row | None:
        """The counts and rates when each fold is judged at the threshold that the others chose."""
        return self._held_out.get(identity(curve.row, self.keys))

    @property
    def is_too_large_to_flatter(self) -> bool:
        """Dealing folds takes longer than all else, and changes nothing where every outcome has many cases."""
        are_alike = not (self.is_weighted or "cluster" in self.inputs or self.has_cost_columns)
        return are_alike and all(
            curve.cases > _VERY_MANY_CASES and min(curve.row[count] for count in COUNTS) >= MANY_OF_AN_OUTCOME
            for curve in self.curves
        )

    @cached_property
    def folds(self) -> int:
        return int(min(_FOLDS, max(curve.smaller_class for curve in self.curves)))

    @cached_property
    def _held_out(self) -> dict[str, Row]:
        if self.is_too_large_to_flatter:
            return {}
        # Folds are dealt from single cases.
        if self.threshold_is_given or "label" not in self.inputs or "count" in self.inputs or self.folds < 2:
            return {}
        runner = self.whole.replacing(self.rounding)
        rows = rows_of(runner, "cross_validated_threshold", folds=self.folds, **self.costs, **CONFIDENCE)
        return {identity(row, self.keys): row for row in rows if row["pooled"] and row["feasible"]}

    def _by_curve(self, macro: str, **own: Any) -> dict[str, Row]:
        return {identity(row, self.keys): row for row in rows_of(self.whole, macro, **own)}

    def _curve(self, name: str, row: Row) -> Curve:
        if self.has_threshold_column:
            text: str | None = name_of(self.defaults["threshold"])
        elif row.get("threshold") is None:
            text = None
        else:
            text = threshold_text(self.whole, row) if self.threshold_is_given else point_threshold(self.whole, row)
        return Curve(name, score_name(self.whole, row), is_lower(self.whole, row), text, row)


def rows_of(runner: Runner, macro: str, **own: Any) -> list[Row]:
    return list(Result(runner, macro, own).rows())


def for_model(rows: list[Row], curve: Curve) -> list[Row]:
    return [row for row in rows if row.get("model") == curve.row.get("model")]


def _pooled(runner: Runner) -> Runner:
    """Counts per threshold cannot be added up across groups, nor can results whose detection limits differ."""
    if "tp" in runner.inputs or not any(name in runner.inputs for name in REGROUPING):
        return runner
    whole = runner.replacing(dict.fromkeys(REGROUPING))
    try:
        with whole.reading(None, {}):
            return whole
    except DataError:
        return runner


def _cases_of(areas: Mapping[str, Any]) -> dict[str, Any]:
    return {"positive_cases": areas["n_positive"], "negative_cases": areas["n_negative"]}
