"""Several models side by side. A winner is named only where `compare_metrics` supports it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from sqlroc.present.curves import MOST_CURVES, Row, has_models, value_text
from sqlroc.present.findings.decision import criterion, threshold_cell
from sqlroc.present.findings.parts import SIGNIFICANT, cut_note, figure, grid, interval, listed, metric_name, p_text
from sqlroc.present.findings.ranking import share_cases
from sqlroc.present.findings.study import Curve, Study, rows_of
from sqlroc.present.formatting import amount, printable, rate
from sqlroc.present.tables import Grid

MOST_COMPARED = 30
_QUESTIONS = {"auc": "ranks best", "expected_cost": "costs least", "f1": "decides best"}


class Verdict(NamedTuple):
    claim: str
    evidence: str = ""

    def __str__(self) -> str:
        return f"{self.claim} {self.evidence}".strip()


@dataclass
class Contest:
    """`deciding` holds only at the thresholds and costs that the study was made with."""

    ranking: Verdict
    deciding: Verdict | None
    gaps: list[str]


def contest(study: Study) -> Contest | None:
    if not has_models(study.whole) or len(study.curves) < 2:
        return None
    if not is_pairable(study):
        needs = f"2 to {MOST_COMPARED} models scored on the same cases, paired by id"
        return Contest(Verdict("Any lead is untested.", f"A test takes {needs}."), None, [])
    metrics = compared_metrics(study)
    judging = {"threshold": study.threshold, **study.costs} if metrics[1:] else {}
    tests = rows_of(study.whole, "compare_metrics", metrics=metrics, **judging)
    ranking, *deciding = [_verdict(study.curves, metric, tests) for metric in metrics]
    return Contest(ranking, next(iter(deciding), None), list(_gaps(study, tests)))


def is_pairable(study: Study) -> bool:
    inputs = study.inputs
    is_paired = "tp" not in inputs and ("model" not in inputs or "id" in inputs)
    return study.is_pooled and is_paired and 2 <= len(study.curves) <= MOST_COMPARED


def compared_metrics(study: Study) -> list[str]:
    """Without costs or a threshold, nobody has said what a good decision is."""
    return ["auc", *(["expected_cost"] if study.costs else ["f1"] if study.threshold_is_given else [])]


def curves_table(study: Study) -> Grid:
    """One line for each curve."""
    counted = {"positive": "positive_cases", "negative": "negative_cases", "left out": "n_missing"}
    counted = {} if share_cases(study) else counted
    costs = {"cost": "total_cost"} if study.costs else {}
    cells = [
        [
            *(value_text(curve.row[key]) for key in study.keys),
            *(amount(curve.row[column]) for column in counted.values()),
            figure(curve.row["auc"]),
            interval(curve.row, "auc"),
            figure(curve.row["average_precision"]),
            threshold_cell(curve.text, curve.row),
            *(figure(curve.row[column]) for column in ("recall", "precision")),
            *(figure(curve.row[column], amount) for column in costs.values()),
        ]
        for curve in study.curves[:MOST_CURVES]
    ]
    headers = [*map(printable, study.keys), *counted, "AUC", "95% interval", "AP", "threshold", "recall", "precision"]
    return grid(
        [*headers, *costs], cells, len(study.keys), cut_note(len(cells), len(study.curves), "curves", "summary")
    )


def curves_legend(study: Study) -> str:
    judged = "the given threshold" if study.threshold_is_given else f"its own threshold with {criterion(study)}"
    apart = "" if study.is_pooled else " The groups' rows cannot be added up, so they share no threshold."
    return f"AP is average precision. Each is judged at {judged}.{apart}"


def favourite(curves: Sequence[Curve]) -> Curve:
    """The one to look at first: the cheapest a case, or else the best ranker."""
    judged = [curve for curve in curves if curve.row["auc"] is not None] or curves
    return min(judged, key=lambda curve: (curve.row.get("expected_cost") or 0, -(curve.row["auc"] or 0)))


def _verdict(curves: Sequence[Curve], metric: str, tests: Sequence[Row]) -> Verdict:
    sign, name = -1 if metric == "expected_cost" else 1, metric_name(metric)
    show = amount if metric == "expected_cost" else rate
    values = {curve.row["model"]: curve.row[metric] for curve in curves if curve.row[metric] is not None}
    tests = [test for test in tests if test["metric"] == metric and test["difference"] is not None]
    if tests and not any(test["difference"] for test in tests):
        return Verdict(f"The models tie on {name}.")
    leader = max(values, key=lambda model: sign * values[model], default=None)
    own = [test for test in tests if leader in (test["a"], test["b"]) and test["p_holm"] is not None]
    if not own:
        return Verdict(f"There are too few cases, or too little spread, to test any lead in {name}.")
    beaten = {
        test["b" if test["a"] == leader else "a"]: test["p_holm"]
        for test in own
        if test["p_holm"] < SIGNIFICANT and sign * test["difference"] * (1 if test["a"] == leader else -1) > 0
    }
    others = [printable(model) for model in values if model != leader and model not in beaten]
    lead = f"{name} of {show(values[leader])}"
    if not others:
        evidence = f"paired test, Holm-adjusted {p_text(max(beaten.values()))}"
        return Verdict(
            f"{printable(leader)} {_QUESTIONS[metric]}.", f"Its {lead} leads by more than noise ({evidence})."
        )
    ahead = f", though it beats {listed([printable(model) for model in beaten])}" if beaten else ""
    return Verdict(
        f"No model clearly {_QUESTIONS[metric]}.",
        f"With its {lead}, {printable(leader)} cannot be told from {listed(others)}{ahead} "
        "(paired tests, Holm-adjusted).",
    )


def _gaps(study: Study, tests: Sequence[Row]) -> Iterator[str]:
    """Names each model whose missing scores took cases out of a comparison."""
    curves = {curve.row["model"]: curve for curve in study.curves}
    is_stacked = "model" in study.inputs
    removed: dict[str, float] = {}
    for test in tests:
        for model, rival in permutations((test["a"], test["b"])):
            count = test["n_missing"] - curves[rival].row["n_missing"]
            if is_stacked:
                # The pair's missing cases do not say which of the two has no row for them.
                count = curves[rival].cases - curves[model].cases or min(count, 1)
            removed[model] = max(removed.get(model, 0), count)
    for model, count in removed.items():
        if count > 0:
            yield (
                f"{printable(model)} has no score for {amount(count)}{' or more' if is_stacked else ''} of the cases "
                "that another model scores. Each model's figures use all its own cases, and a test uses those that "
                "the pair shares."
            )
