"""The figures of a result that can be drawn with their intervals, whatever its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlroc.catalog.declarations import COSTS, declaration, rate_macros
from sqlroc.catalog.library import macros_for
from sqlroc.errors import ArgumentError, suggestion
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import Spec, number
from sqlroc.present.curves import Row, curve_keys, group_keys, name_of, require_few_curves, short_names, value_text
from sqlroc.present.formatting import amount, percent, rate

_MOST_ESTIMATES = 20_000
_NOISE = 0.05
_RATES = ["recall", "precision", "specificity"]
_HEADLINES = ["auc", "average_precision", *_RATES, "expected_cost"]

# What is drawn unless `metric` says otherwise. Any other result is drawn as its AUC.
_DRAWN = {
    "roc_auc": ["auc"],
    "summary": ["auc"],
    "partial_auc": ["partial_auc_standardized"],
    "confusion_matrix": _RATES,
    "best_threshold": _RATES,
    "cross_validated_threshold": _RATES,
    "calibration_summary": ["brier", "ece"],
    "calibration_tests": ["observed_expected", "calibration_intercept", "calibration_slope"],
    "score_drift": ["psi", "ks", "mean_current", "flagged_rate_current"],
    "estimated_metrics": ["auc", "recall", "precision"],
    "at_capacity": ["recall", "precision", "value_share"],
    "decision_bands": ["share", "positive_rate"],
    "classification_report": ["precision", "recall"],
    "multiclass_auc": ["auc"],
    "multiclass_summary": ["accuracy", "balanced_accuracy", "macro_f1", "mcc", "kappa"],
}
# The column that tells a curve's rows apart.
_PARTS = {"at_capacity": "k", "decision_bands": "band", "classification_report": "class", "multiclass_auc": "class"}
_PAIRS = {"compare_models": ("model_a", "model_b"), "compare_groups": ("group_a", "group_b"), "compare_metrics": "ab"}
_TITLES = {
    "auc": "AUC",
    "ks": "KS",
    "psi": "PSI",
    "mcc": "MCC",
    "npv": "NPV",
    "fpr": "False positive rate",
    "ece": "Expected calibration error",
    "brier": "Brier score",
    "macro_f1": "Macro F1",
    "youden_j": "Youden's J",
    "lr_positive": "LR+",
    "lr_negative": "LR-",
    "partial_auc": "Partial AUC",
    "partial_auc_standardized": "Standardized partial AUC",
    "observed_expected": "Observed / expected",
    "mean_current": "Mean score",
    "flagged_rate_current": "Share flagged",
    "missing_rate_current": "Share with no score",
    "value_share": "Share of the value caught",
}
# Where chance, or a perfect calibration, lies.
_GUIDES = {"auc": 0.5, "partial_auc_standardized": 0.5, "observed_expected": 1, "calibration_slope": 1}
_GUIDES |= {"calibration_intercept": 0, "psi": 0, "lr_positive": 1, "lr_negative": 1}


class Estimate(NamedTuple):
    """`role` tells apart the estimates that belong side by side, such as an expected and an observed one."""

    row: Row
    figure: str
    value: float | None
    low: float | None = None
    high: float | None = None
    guide: float | None = None
    role: str = ""
    p_holm: float | None = None
    stands_out: bool = False

    def named(self, name: str) -> str:
        return ", ".join(filter(None, (name, self.role)))

    def point(self, name: str, with_role: bool = True) -> Spec:
        def shown(value: float | None) -> str:
            return amount(value) if value is not None and abs(value) >= 10 else rate(value)

        text = shown(self.value)
        text += "" if None in (self.low, self.high) else f" ({shown(self.low)} to {shown(self.high)})"
        text += "" if self.p_holm is None else ", p < 0.001" if self.p_holm < 0.001 else f", p = {rate(self.p_holm)}"
        name = (self.named(name) if with_role else name) or self.figure
        ends = {"value": number(self.value), "low": number(self.low), "high": number(self.high)}
        return {"name": name, "figure": self.figure, "estimate": text, "stands_out": self.stands_out} | ends


@dataclass
class Estimates:
    """`keys` are the columns of the rows that tell one figure's estimates apart."""

    items: list[Estimate]
    keys: list[str]
    title: str
    notes: list[str] = field(default_factory=list)
    is_title_whole: bool = False

    def names(self, keys: Sequence[str]) -> dict[str, str]:
        return short_names([item.row for item in self.items], keys)

    def by_figure(self) -> dict[str, list[Estimate]]:
        figures = dict.fromkeys(item.figure for item in self.items)
        return {figure: [item for item in self.items if item.figure == figure] for figure in figures}

    def title_by(self, key: str | None) -> str:
        return f"{self.title} by {key}" if key and not self.is_title_whole else self.title


def estimates_of(request: Request) -> Estimates:
    result = request.result
    macro, keys = result.macro, curve_keys(result.runner)
    if macro in _PAIRS or macro == "weak_slices":
        return _differences(request, keys)
    if macro == "leaderboard" and (request.metric or any(row["n_missing"] for row in result.rows())):
        # Its rows are those that every model scored, which no other macro counts.
        return _columns(request, macro, result.rows(), ["auc"], keys)
    if _is_predicted(request) and macro == "confusion_matrix":
        macro = "multiclass_summary"
    elif macro not in (*_DRAWN, "metric_table"):
        macro = "roc_auc"
    if declaration(macro).scores_are_classes or _is_predicted(request):
        keys = group_keys(result.runner)
    else:
        require_few_curves(result.runner, "a chart of estimates", _MOST_ESTIMATES)
    rows = [row for row in _with_intervals(request, macro) if row.get("pooled", True)]
    if macro == "metric_table":
        found = _metrics(request, rows, keys)
    else:
        found = _columns(request, macro, rows, _DRAWN[macro], keys + ([_PARTS[macro]] if macro in _PARTS else []))
    if any(item.low is not None for item in found.items):
        found.notes.insert(0, f"With {percent(_level(request))} intervals.")
    return found


def _level(request: Request) -> float:
    return float(request.result.arguments.get("confidence") or 0.95)


def _with_intervals(request: Request, macro: str) -> list[dict[str, Any]]:
    """The result's own rows, unless another macro must give them or they lack intervals that they could have."""
    result = request.result
    level = {"confidence": _level(request)} if "confidence" in declaration(macro).arguments else {}
    if macro != result.macro:
        return request.rows_of(macro, **request.own("predicted"), **level)
    is_complete = not level or result.arguments.get("confidence") is not None
    return result.rows() if is_complete else request.rows_of(macro, **result.arguments | level)


def title_of(figure: str) -> str:
    return _TITLES.get(figure, figure.replace("_", " ").capitalize())


def _in_a_sentence(figure: str) -> str:
    title = title_of(figure)
    return title if title[:2].isupper() or figure in ("brier", "youden_j") else title[0].lower() + title[1:]


def _is_predicted(request: Request) -> bool:
    return request.result.arguments.get("predicted") is not None


def _picked(request: Request, known: Sequence[str], usual: Sequence[str]) -> Sequence[str]:
    if request.metric is None:
        return [name for name in usual if name in known] or known
    if known and request.metric not in known:
        raise ArgumentError(f"this chart has no metric {request.metric!r}. {suggestion(request.metric, known)}")
    return [request.metric]


def _titled(names: Sequence[str]) -> str:
    return title_of(names[0]) if len(names) == 1 else "Metrics"


def _columns(request: Request, macro: str, rows: Sequence[Row], usual: Sequence[str], keys: list[str]) -> Estimates:
    """Of a result with a column for each figure."""
    about = declaration(macro)
    known = [name for row in rows[:1] for name in row if about.kind_of(name) in ("number", "count", "cases")]
    names = _picked(request, known, usual)
    items = [
        Estimate(row, title_of(name), row[name], row.get(f"{name}_low"), row.get(f"{name}_high"), _GUIDES.get(name))
        for name in names
        for row in rows
    ]
    found = Estimates(items, keys, _titled(names or usual))
    if macro == "score_drift":
        before = {name: name.replace("_current", "_reference") for name in names if name.endswith("_current")}
        others = [
            Estimate(row, title_of(name), row[own], role="reference") for name, own in before.items() for row in rows
        ]
        return _beside(found, "current", others, "Score drift", "PSI and KS measure the distance from the reference.")
    if macro == "estimated_metrics":
        note = "An estimate holds only while the probabilities stay calibrated."
        return _beside(found, "estimated", _observed(request, names), "Estimated metrics", note)
    if macro == "partial_auc":
        found.notes += [f"Within {name} {value}." for name, value in request.result.arguments.items()]
    if macro == "calibration_tests":
        found.title = "Calibration"
    if macro == "at_capacity":
        sizes = {row["k"] for row in rows}
        found.title, found.is_title_whole = f"Flagging the top {amount(*sizes) if len(sizes) == 1 else 'k'}", True
        found.keys = keys if len(sizes) > 1 else keys[:-1]
    return found


def _beside(found: Estimates, role: str, others: list[Estimate], title: str, note: str) -> Estimates:
    items = [item._replace(role=role if others else "") for item in found.items]
    return Estimates(items + others, found.keys, title, [note])


def _observed(request: Request, names: Sequence[str]) -> list[Estimate]:
    """What the labels that have arrived say."""
    metrics = [name for name in names if name in ("auc", "average_precision", "expected_cost", *rate_macros())]
    if not (metrics and {"label", "positives"} & set(request.result.runner.inputs)):
        return []
    rows = request.rows_of("metric_table", **request.own("threshold", *COSTS), metrics=metrics)
    return [_of_metric(row)._replace(role="observed") for row in rows if row["value"] is not None]


def _of_metric(row: Row) -> Estimate:
    return Estimate(row, title_of(row["metric"]), row["value"], row["low"], row["high"], _GUIDES.get(row["metric"]))


def _metric_names(request: Request, rows: Sequence[Row]) -> Sequence[str]:
    """All that were named, or that one list can hold; else the few that matter most."""
    known = list(dict.fromkeys(row.get("metric", "auc") for row in rows))
    shows_all = request.result.arguments.get("metrics") is not None or len(rows) == len(known)
    return _picked(request, known, known if shows_all else _HEADLINES)


def _metrics(request: Request, rows: Sequence[Row], keys: list[str]) -> Estimates:
    names = _metric_names(request, rows)
    return Estimates([_of_metric(row) for name in names for row in rows if row["metric"] == name], keys, _titled(names))


def _differences(request: Request, keys: list[str]) -> Estimates:
    result = request.result
    rows, between = result.rows(), result.arguments.get("between")
    names = _metric_names(request, rows)
    what = _in_a_sentence(names[0]) if len(names) == 1 else "metrics"
    is_of_slices = result.macro == "weak_slices"
    if is_of_slices:
        title = f"Each slice's {what} less that of all other rows"
    else:
        a, b = _PAIRS[result.macro]
        rows = [row | {"pair": f"{value_text(row[a])} minus {value_text(row[b])}"} for row in rows]
        keys = [key for key in keys if key != "model" or between is not None] + ["pair"]
        title = f"Differences in {what} between {'models' if between is None else 'values of ' + name_of(between)}"
    items = []
    for name in names:
        figure = f"Difference in {_in_a_sentence(name)}"
        worse = 1 if name in macros_for().lower_is_better() else -1
        for row in (row for row in rows if row.get("metric", "auc") == name):
            ends, p_holm = [row[f"difference{end}"] for end in ("", "_low", "_high")], row["p_holm"]
            stands_out = p_holm is not None and p_holm < _NOISE and (not is_of_slices or worse * ends[0] > 0)
            items.append(Estimate(row, figure, *ends)._replace(guide=0, p_holm=p_holm, stands_out=stands_out))
    notes = [
        f"With {percent(_level(request))} intervals, each for its own difference.",
        f"Large dots: {'worse by ' if is_of_slices else ''}more than noise, as Holm's p is below {_NOISE}.",
    ]
    return Estimates(items, keys, title, notes, is_title_whole=True)
