"""The methods under a study's table, as far as they follow from the arguments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.present.formatting import amount, printable
from sqlroc.present.study_table import RATES, UNDEFINED, Row
from sqlroc.query.naming import Titled

_RATE_NAMES = {
    "recall": "sensitivity",
    "precision": "PPV",
    "npv": "NPV",
    "youden_j": "Youden's index",
    "f1": "F1",
    "f_beta": "F-beta",
    "mcc": "the Matthews correlation",
    "kappa": "Cohen's kappa",
    "lr_positive": RATES["lr_positive"],
    "flagged_rate": "the share testing positive",
}
_MINIMISED = {
    "cost": "the total cost",
    "closest_topleft": "the distance to the top left corner of the ROC plot",
    "fpr": "the false positive rate",
    "lr_negative": RATES["lr_negative"],
}
_COST_NAMES = ("false negative", "false positive", "true positive", "true negative")
_ABBREVIATIONS = "PPV and NPV, positive and negative predictive value; LR, likelihood ratio."


@dataclass
class Study:
    """`arguments` are all that the macros were given. `chosen_by` is None where the cut-offs were."""

    rows: Sequence[Row]
    arguments: Mapping[str, Any]
    chosen_by: str | None
    limits: Iterable[str]


def title_of(column: Any) -> str:
    return printable(column.title if isinstance(column, Titled) else column)


def as_percent(share: Any) -> str:
    return f"{(Decimal(f'{share:.6g}') * 100).normalize():f}%"


def marker_methods(study: Study) -> str:
    arguments, level = study.arguments, as_percent(study.arguments["confidence"])
    auc_method = "Obuchowski's" if "cluster" in arguments else "DeLong's"
    sentences = [
        *_cases(study),
        "The AUC is the area under the empirical ROC curve, with ties counted as half.",
        *_cut_offs(study),
        f"Parentheses hold {level} confidence intervals: {auc_method} on the logit scale for the AUC, "
        + _rate_methods(arguments, bool(study.chosen_by)),
    ]
    if study.chosen_by:
        sentences.append("The intervals at a cut-off are widened to allow for its choice.")
    if "weight" in arguments or arguments.get("weighted"):
        sentences.append("Estimates and intervals allow for sampling weights, and counts are sums of weights.")
    if "cluster" in arguments:
        sentences.append(f"Intervals allow for correlation within each {title_of(arguments['cluster'])}.")
    closing = [*_predictive_values(arguments), *_gaps(study.rows, ["auc", *RATES])]
    return " ".join([*sentences, *closing, f"AUC, area under the curve; {_ABBREVIATIONS}"])


def two_by_two_methods(row: Row, arguments: Mapping[str, Any]) -> str:
    opening = f"The {as_percent(arguments['confidence'])} confidence intervals (CI) are "
    closing = [*_predictive_values(arguments), *_gaps([row], RATES), _ABBREVIATIONS]
    return " ".join([opening + _rate_methods(arguments), *closing])


def _cases(study: Study) -> Iterable[str]:
    arguments = study.arguments
    if "positive" in arguments:
        yield f"Positive cases are those whose {title_of(arguments['label'])} is {printable(arguments['positive'])}."
    if any(row["n_missing"] for row in study.rows):
        yield "A case that lacks a value is left out, for each marker separately."
    if limits := list(dict.fromkeys(map(printable, study.limits))):
        yield f"Results beyond a detection limit ({', '.join(limits)}) are ranked beyond every measured value."
    if "digits" in arguments:
        yield f"Results were rounded to {arguments['digits']} significant digits for the AUC" + (
            " and the choice of cut-offs." if study.chosen_by else "."
        )


def _cut_offs(study: Study) -> Iterable[str]:
    lower = list(dict.fromkeys(printable(row["marker"]) for row in study.rows if row["direction"] == "lower"))
    if not lower or all(row["direction"] == "lower" for row in study.rows):
        yield f"A result at or {'below' if lower else 'above'} the cut-off counts as positive."
    else:
        yield f"A result at or above the cut-off counts as positive; for {_listed(lower)}, one at or below it."
    if any(row["auc"] is not None and row["auc"] < 0.5 for row in study.rows):
        yield "An AUC below 0.5 means that, in these cases, the marker points in the other direction."
    if not study.chosen_by:
        yield "Cut-offs were given to the analysis, not chosen by it."
        return
    chosen = "Each cut-off was chosen on its row's cases" if study.rows[1:] else "The cut-off was chosen on these cases"
    aim = _aim(study.chosen_by, study.arguments) + _constraints(study.arguments)
    yield f"{chosen} to {aim}, so the estimates at it may be optimistic."
    if any(row["tp"] is None for row in study.rows):
        yield f"Where the cut-off is {UNDEFINED}, none qualified."


def _aim(metric: str, arguments: Mapping[str, Any]) -> str:
    aim = f"minimise {_MINIMISED[metric]}" if metric in _MINIMISED else f"maximise {_rate_name(metric)}"
    settings = {"cost": dict(zip(COSTS, _COST_NAMES, strict=True)), "f_beta": {"beta": "beta"}}.get(metric, {})
    given = [f"{title}: {title_of(arguments[name])}" for name, title in settings.items() if arguments.get(name)]
    return f"{aim} ({', '.join(given)})" if given else aim


def _constraints(arguments: Mapping[str, Any]) -> str:
    bounds = [
        f"at most {amount(value)} cases testing positive"
        if name == "max_flagged"
        else f"{_rate_name(name[4:])} at {'least' if name.startswith('min') else 'most'} {as_percent(value)}"
        for name, value in arguments.items()
        if name.startswith(("min_", "max_"))
    ]
    return f", with {_listed(bounds)}" if bounds else ""


def _rate_methods(arguments: Mapping[str, Any], is_chosen: bool = False) -> str:
    proportions = "sensitivity and specificity" if "prevalence" in arguments else "proportions"
    ratios = "those of sensitivity and specificity combined (MOVER)" if is_chosen else "the log method's"
    return f"Wilson's for {proportions}, and for likelihood ratios {ratios}."


def _predictive_values(arguments: Mapping[str, Any]) -> Iterable[str]:
    if "prevalence" not in arguments:
        yield "Predictive values hold at the prevalence among these cases."
        return
    prevalence = as_percent(arguments["prevalence"])
    yield f"Predictive values are for a prevalence of {prevalence}; their intervals follow from the likelihood ratios'."


def _gaps(rows: Sequence[Row], names: Iterable[str]) -> Iterable[str]:
    estimates = [(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in names for row in rows]
    if any(value is None for value, *_ in estimates):
        yield f"An estimate is {UNDEFINED} where the counts leave it undefined."
    if any(value is not None and None in ends for value, *ends in estimates):
        yield "An interval is left out where the data do not determine it."


def _rate_name(name: str) -> str:
    return _RATE_NAMES.get(name, name.replace("_", " "))


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
