"""More than two classes: predicted labels, or a score for each class."""

from functools import cached_property

from sqlroc.present.curves import MOST_CURVES, Row, group_keys, name_of, value_text
from sqlroc.present.findings.parts import cut_note, figure, grid, listed
from sqlroc.present.findings.ranking import left_out
from sqlroc.present.findings.study import REGROUPING, Evaluated, rows_of
from sqlroc.present.formatting import amount, percent, printable, rate
from sqlroc.present.tables import Grid, result_as_grids
from sqlroc.query.result import Result

_FIGURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "mcc": "MCC",
    "kappa": "kappa",
    "log_loss": "log loss",
    "brier": "Brier score",
}
_AVERAGES = 3


def is_of_classes(evaluation: Evaluated) -> bool:
    return evaluation.has_class_scores or (
        "score" not in evaluation.runner.inputs and "predicted" in evaluation.defaults
    )


class Classes:
    """All rows together come first. From scores, the class with the highest is predicted.

    Stacked models cannot be added up, so `are_stacked` ones have only their tables.
    """

    def __init__(self, evaluation: Evaluated) -> None:
        self.given = evaluation.runner
        self.whole = self.given.replacing(dict.fromkeys(REGROUPING))
        self.are_stacked = "model" in self.given.inputs
        self.has_scores = evaluation.has_class_scores
        self.own = {} if self.has_scores else {"predicted": evaluation.defaults["predicted"]}

    @cached_property
    def summary(self) -> Row:
        return rows_of(self.whole, "multiclass_summary", **self.own)[0]

    @cached_property
    def matrix(self) -> Result:
        return Result(self.whole, "confusion_matrix", self.own)

    @cached_property
    def _report(self) -> list[Row]:
        return rows_of(self.whole, "classification_report", **self.own)

    def cases(self) -> str:
        row = self.summary
        if not row["cases"]:
            return f"There are no cases to evaluate. {left_out(row['n_missing'] or 0)}"
        classes = sum(1 for own in self._report[:-_AVERAGES] if own["support"])
        label = name_of(self.whole.inputs["label"])
        return f"{amount(row['cases'])} cases in {classes:,} classes of {label}. {left_out(row['n_missing'])}"

    def verdict(self) -> list[str]:
        largest = max(self._report[:-_AVERAGES], key=lambda row: row["support"])
        subject = "The class with the highest score" if self.has_scores else "The prediction"
        said = [
            f"{subject} is right for {percent(self.summary['accuracy'])} of cases.",
            f"Always saying {printable(largest['class'])} would be right for {amount(largest['support'])} "
            f"of {amount(self.summary['cases'])}.",
        ]
        if errors := [row for row in self.matrix if row["actual"] != row["predicted"]]:
            most = max(row["cases"] for row in errors)
            pairs = [
                f"{printable(row['actual'])} for {printable(row['predicted'])}"
                for row in errors
                if row["cases"] == most
            ]
            said.append(f"The commonest error takes {listed(pairs)} ({amount(most)} of the cases).")
        return said

    def figures(self) -> dict[str, str]:
        return {
            title: rate(self.summary[name]) for name, title in _FIGURES.items() if self.summary.get(name) is not None
        }

    def per_class(self) -> Grid:
        areas = {row["class"]: row["auc"] for row in rows_of(self.whole, "multiclass_auc")} if self.has_scores else {}
        cells = [
            [
                printable(row["class"]),
                *(figure(row[name]) for name in ("precision", "recall", "f1")),
                *([figure(areas.get(row["class"]))] if areas else []),
                amount(row["support"]),
            ]
            for row in [*self._report[:-_AVERAGES][:MOST_CURVES], *self._report[1 - _AVERAGES :]]
        ]
        count = len(self._report) - _AVERAGES
        headers = ["class", "precision", "recall", "F1", *(["AUC"] if areas else []), "cases"]
        return grid(headers, cells, note=cut_note(MOST_CURVES, count, "classes", "classification_report"))

    def matrix_grids(self) -> list[Grid]:
        return result_as_grids(self.matrix)

    def stacked_grids(self) -> list[Grid]:
        macros = ("classification_report", "confusion_matrix")
        return [grid for macro in macros for grid in result_as_grids(Result(self.given, macro, self.own))]

    def by_group(self) -> list[Grid]:
        if not (keys := group_keys(self.given)):
            return []
        rows = rows_of(self.given, "multiclass_summary", **self.own)
        names = [name for name in _FIGURES if self.summary.get(name) is not None]
        cells = [
            [*(value_text(row[key]) for key in keys), amount(row["cases"]), *(figure(row[name]) for name in names)]
            for row in rows[:MOST_CURVES]
        ]
        headers = [*map(printable, keys), "cases", *(_FIGURES[name] for name in names)]
        return [grid(headers, cells, len(keys), cut_note(len(cells), len(rows), "groups", "multiclass_summary"))]
