"""What every report says of several curves side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlroc.present.curves import Row, curve_keys, curve_names, name_of, value_text
from sqlroc.present.findings import Findings
from sqlroc.present.formatting import amount, printable, rate
from sqlroc.present.tables import Grid

if TYPE_CHECKING:
    from sqlroc.api.evaluation import Evaluation

_MOST_NAMED = 6


def overview(evaluation: "Evaluation", rows: Sequence[Row]) -> Grid:
    """One line for each curve."""
    keys = curve_keys(evaluation.runner)
    counted = {"positive": "positive_cases", "negative": "negative_cases", "left out": "n_missing"}
    counted = {} if _share_cases(evaluation) else counted
    rates = {"recall": "recall", "precision": "precision", "F1": "f1"}
    costs = {"cost": "total_cost"} if "total_cost" in rows[0] else {}
    cells = [
        [
            *(value_text(row[key]) for key in keys),
            *(amount(row[column]) for column in counted.values()),
            _rate(row["auc"]),
            "-" if row["auc_low"] is None else f"{rate(row['auc_low'])} to {rate(row['auc_high'])}",
            _rate(row["average_precision"]),
            _rate(row["prevalence"]),
            Findings(evaluation, row).threshold(),
            *(_rate(row[column]) for column in rates.values()),
            *(amount(row[column]) for column in costs.values()),
        ]
        for row in rows
    ]
    headers = [*map(printable, keys), *counted, "AUC", "95% interval", "AP", "chance", "threshold", *rates, *costs]
    return Grid(headers, cells, ["left"] * len(keys) + ["right"] * (len(headers) - len(keys)))


def overview_legend(evaluation: "Evaluation", rows: Sequence[Row]) -> str:
    findings = Findings(evaluation, rows[0])
    judged = "the given threshold" if findings.threshold_is_given else f"the threshold with {findings.criterion()}"
    return f"AP is average precision, and chance its level for a useless score. Each row is judged at {judged}."


def notes_on(evaluation: "Evaluation", rows: Sequence[Row]) -> list[str]:
    """Each caution once, with the curves that it holds for unless that is all of them."""
    if len(rows) == 1:
        return [caution.text for caution in Findings(evaluation, rows[0]).cautions()]
    judged = [row for row in rows if row["auc"] is not None]
    holders: dict[str, list[str]] = {}
    for row, name in zip(judged, curve_names(evaluation.runner, judged).values(), strict=True):
        for caution in Findings(evaluation, row).cautions():
            holders.setdefault(caution.general, []).append(name)
    return [text if len(names) == len(judged) else f"{_some_of(names)}: {text}" for text, names in holders.items()]


def auc_range(evaluation: "Evaluation", rows: Sequence[Row]) -> str | None:
    """The best and the worst of several curves."""
    names = curve_names(evaluation.runner, rows).values()
    ranked = sorted((row["auc"], name) for row, name in zip(rows, names, strict=True) if row["auc"] is not None)
    if len(ranked) < 2:
        return None
    (low, worst), (high, best) = ranked[0], ranked[-1]
    return f"AUC runs from {rate(low)} ({worst}) to {rate(high)} ({best}). Chance is 0.5."


def cases_of_all(evaluation: "Evaluation", rows: Sequence[Row]) -> str | None:
    """The cases if all curves share them, or else what counts as positive."""
    findings = Findings(evaluation, max(rows, key=lambda row: row["positive_cases"]))
    if len(rows) == 1 or _share_cases(evaluation):
        return findings.cases()
    if "label" not in findings.inputs:
        return None
    positive = findings.inputs.get("positive", findings.row["positive_name"])
    return f"Positive means {name_of(findings.inputs['label'])} = {printable(positive)}."


def _share_cases(evaluation: "Evaluation") -> bool:
    inputs = evaluation.runner.inputs
    return not evaluation.runner.group_names and ("model" not in inputs or "id" in inputs)


def _rate(value: float | None) -> str:
    return "-" if value is None else rate(value)


def _some_of(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + rest
