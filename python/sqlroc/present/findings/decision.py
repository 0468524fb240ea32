"""Which threshold to use, and what it catches, misses and costs."""

from collections.abc import Mapping
from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.markers import Expr
from sqlroc.present.curves import Row, name_of
from sqlroc.present.findings.parts import figure, grid, interval, listed
from sqlroc.present.findings.study import MANY_OF_AN_OUTCOME, Curve, Study
from sqlroc.present.formatting import amount, percent
from sqlroc.present.tables import Grid

RATES = {
    "recall": "positives caught",
    "specificity": "negatives cleared",
    "precision": "flags that are right",
    "npv": "clearances that are right",
    "flagged_rate": "cases flagged",
}
OUTCOMES = dict(zip(COSTS, ("a miss", "a false alarm", "a catch", "a cleared negative"), strict=True))
YOUDEN = "the highest Youden's J (sensitivity + specificity - 1)"


def rule(curve: Curve, text: str | None, counts: Row) -> str:
    """`text` is the threshold as printed, which may be a result beyond a detection limit, such as >1000."""
    if text is None:
        return "flag everybody" if counts["tp"] or counts["fp"] else "flag nobody"
    if text[:1] not in ("<", ">", "≤", "≥"):
        return f"flag when {curve.score} {'<=' if curve.is_lower else '>='} {text}"
    return f"flag when {curve.score} is {text}" if counts["tn"] or counts["fn"] else "flag everybody"


def threshold_cell(text: str | None, counts: Row) -> str:
    return text if text is not None else "all" if counts["tp"] or counts["fp"] else "none"


def costs_text(costs: Mapping[str, Any]) -> str:
    return listed(
        [
            f"{_cost(costs[name])} {outcome}"
            for name, outcome in OUTCOMES.items()
            if name in COSTS[:2] or costs.get(name)
        ]
    )


def criterion(study: Study) -> str:
    return f"the lowest cost, at {costs_text(study.costs)}" if study.costs else YOUDEN


def choice(study: Study, curve: Curve) -> str:
    own = rule(curve, curve.text, curve.row)
    if study.threshold_is_given:
        return f"Given threshold: {own}."
    return f"Best threshold: {own}. It has {criterion(study)}. {ties(curve)}".strip()


def ties(curve: Curve) -> str:
    tied = curve.row.get("n_tied", 0)
    return f"{tied:,} thresholds tie; this one raises the fewest false alarms." if tied > 1 else ""


def effect(row: Row) -> str:
    """What flagging so catches and misses."""
    alarms = f"{amount(row['fp'])} false alarm{'' if row['fp'] == 1 else 's'}"
    caught = f"It raises {alarms}."
    if row["recall"] is not None:
        caught = f"It catches {percent(row['recall'])} of positives and misses {amount(row['fn'])}, with {alarms}."
    if row["precision"] is None:
        return f"{caught} Precision is undefined, as nobody is flagged."
    return f"{caught} Of those flagged, {percent(row['precision'])} are positive."


def cost(row: Row) -> str | None:
    if "total_cost" not in row:
        return None
    return f"Cost: {amount(row['total_cost'])} in all, {amount(row['expected_cost'])} a case."


def rates_table(study: Study, curve: Curve) -> Grid:
    row, held_out = curve.row, study.held_out(curve)
    cells = [
        [
            name.replace("_", " "),
            meaning,
            figure(row[name], percent),
            interval(row, name, percent),
            *([figure(held_out[name], percent)] if held_out else []),
        ]
        for name, meaning in RATES.items()
    ]
    return grid(["", "", "value", "95% interval", *(["held out"] if held_out else [])], cells, names=2)


def held_out(study: Study, curve: Curve) -> str | None:
    """What to expect of a chosen threshold on new cases."""
    if study.is_too_large_to_flatter and not study.threshold_is_given:
        return (
            f"Each of the four outcomes has {MANY_OF_AN_OUTCOME:,} cases or more, so choosing the threshold on them "
            "flatters it little. None were held out; cross_validated_threshold does that."
        )
    if (row := study.held_out(curve)) is None:
        return None
    costs = f", at a cost of {amount(row['expected_cost'])} a case" if study.costs else ""
    return (
        f"On held-out cases, which did not choose it ({study.folds} folds), such a threshold catches "
        f"{percent(row['recall'])} of positives and clears {percent(row['specificity'])} of negatives{costs}."
    )


def _cost(cost: Any) -> str:
    return f"the case's own {name_of(cost)} for" if isinstance(cost, str | Expr) else amount(cost)
