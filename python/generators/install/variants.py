"""A macro's parameters, and the kinds of call that it is rendered for. Both follow from its declaration."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

from generators.install import holes
from generators.install.layout import KEY, LISTED
from sqlroc.catalog.declarations import COSTS, Declaration, Kind, declaration, public_macros
from sqlroc.catalog.library import macros_for

TABLE = ["tp", "fp", "tn", "fn"]
# The macros accept NULL for these as "not given", so one rendering serves any choice of them.
_TUNING = ["metric", "beta", "prevalence", *macros_for().constraints(), "cost_fn", "cost_fp"]
# Words that the macros can choose by in SQL.
_CHOSEN_IN_SQL = ("interval", "metric")
# A case with a weight of 1 is a plain case, so most macros are rendered with weights alone. These differ without.
_TELL_WEIGHTS = ("calibration_curve", "calibration_tests", "score_counts")
# DuckDB sorts single cases with no groups. There is room to sort with groups or amounts in these alone.
_ALWAYS_SORT = ("roc_auc", "summary")
# What the scripts have no room or no words for, and the condition on a call that asks for it.
LEFT_OUT = {
    "this macro": "compare_metrics or weak_slices",
    "resamples": "resamples",
    "digits, except in score_counts": "digits and no score_counts",
    "levels where there are thresholds or several scores": "levels and threshold or levels and shows_scores"
    " or levels and listed",
    "cluster here": "cluster and no roc_auc and no summary",
    "cluster with weighted": "cluster and weighted",
    "fit or costs here": "estimated_metrics and fit or estimated_metrics and tuned",
    "weights here": "calibration_tests and weights",
    "rolling here": "score_drift and rolling",
    "model here: put its column in group_by": "model and no takes_models",
    "score here": "multiclass_summary and no predicted",
    "counts per threshold here": "any_metric and table",
    "cost_tp or cost_tn here": "any_metric and gains",
    "a partial AUC here": "any_metric and min_specificity or any_metric and min_sensitivity",
    "a column of costs or thresholds here": "any_metric and cost column or any_metric and threshold column",
}


@dataclass(frozen=True)
class Option:
    """The `arguments` to render with, for calls of which the `facts` are true and those of its rivals false."""

    facts: tuple[str, ...] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)


def takes_models(about: Declaration) -> bool:
    return isinstance(about.example.get("score"), list)


def takes_any_metric(about: Declaration) -> bool:
    return "min_sensitivity" in about.arguments and "threshold" in about.arguments


def parameters(about: Declaration, dialect: str) -> list[str]:
    """Those that a call may use."""
    absent = {"where", *([] if takes_models(about) else ["model", "id"]), *(["plan"] * (dialect != "duckdb"))}
    return [*about.arguments, *(name for name in about.inputs if name not in absent)]


@cache
def kinds_of_macro() -> dict[str, list[str]]:
    """Facts that hold for every call of some macros."""
    abouts = [declaration(macro) for macro in public_macros()]
    tests: dict[str, Callable[[Declaration], bool]] = {
        "any_metric": takes_any_metric,
        "takes_models": takes_models,
        "gives_rows": lambda about: about.gives_rows,
        "unlabelled": lambda about: not about.needs_outcomes,
        "shows_scores": lambda about: any(kind == "score" for _, kind, _ in about.columns),
    }
    return {fact: [about.name for about in abouts if test(about)] for fact, test in tests.items()}


@cache
def named_facts() -> dict[str, list[list[str]]]:
    """Facts that stand for conditions on the arguments. Each is a list of alternatives."""
    abouts = [declaration(macro) for macro in public_macros()]
    counts, weights = ["positives", "negatives"], ["weight", "weighted"]
    # The reference rows of a drift belong to no period, so the opening stages leave periods to that macro.
    periods = ["time", *(f"no {about.name}" for about in abouts if "reference" in about.arguments)]
    amounts, keys = ["count", "weight", "positives"], ["group_by", "time", "slice_by"]
    sortable = ["no plan = group", "no cluster", "no tp"]
    plain, ungrouped = ([f"no {name}" for name in names] for names in (amounts, keys))
    return {fact: [[macro] for macro in macros] for fact, macros in kinds_of_macro().items()} | {
        "counts": [[name] for name in counts],
        "table": [[name] for name in TABLE],
        "weights": [[name] for name in weights],
        "amounts": [[name] for name in amounts],
        "sorting": [sortable + plain + ungrouped]
        + [[macro, *sortable, *own] for macro in _ALWAYS_SORT for own in (plain, ungrouped)],
        "periods": [periods],
        "groups": [["group_by"], periods, ["slice_by"]],
        "nested": [["several group_by"], periods, ["slice_by"]],
        "listed": [[about.name, "no model"] for about in abouts if takes_models(about)]
        + [[about.name, "score"] for about in abouts if about.scores_are_classes],
        "by_class": [["predicted"], *([about.name] for about in abouts if about.scores_are_classes)],
        "tuned": [[name] for name in _TUNING],
        "gains": [[name, f"no {name} = 0", f"no {name} = 0.0"] for name in ("cost_tp", "cost_tn")],
        "cost column": [[f"{name} column"] for name in COSTS],
    }


def variants(about: Declaration, dialect: str) -> Iterator[tuple[dict[str, bool], dict[str, Any]]]:
    """The facts and the arguments of each kind of call. Every call that is not left out is of one kind."""
    choices = [*_outcomes(about, dialect), _groups(about, dialect), *_inputs(about), *_own(about)]
    false = {fact: False for choice in choices for option in choice for fact in option.facts}
    own = {macro: macro == about.name for macro in public_macros()}
    own |= {fact: about.name in macros for fact, macros in kinds_of_macro().items()}
    for options in product(*choices):
        facts = own | false | {fact: True for option in options for fact in option.facts}
        if not facts.get("sorting"):
            # Only a sort is rendered apart for these.
            facts = {fact: is_true for fact, is_true in facts.items() if fact not in ("groups", "amounts")}
        words = {fact if is_true else f"no {fact}" for fact, is_true in facts.items()}
        if not any(words >= set(term.split(" and ")) for each in LEFT_OUT.values() for term in each.split(" or ")):
            arguments = {name: value for option in options for name, value in option.arguments.items()}
            if (facts.get("predicted") or about.scores_are_classes) and "label" in arguments:
                arguments["label"] = holes.column("label")
            yield facts, arguments | ({"score": None, "direction": None} if facts.get("predicted") else {})


def _outcomes(about: Declaration, dialect: str) -> Iterator[list[Option]]:
    """The opening stages bring labels and counts per score to one shape."""
    if about.gives_rows:
        return
    known = parameters(about, dialect)
    label = {"label": holes.Sql("is_positive", name="`name label`", type="boolean")} if about.needs_outcomes else {}
    weight = {"weight": holes.column("weight")}
    cases = label | ({} if about.name in _TELL_WEIGHTS else weight)
    options = [
        Option((), cases),
        Option(("cluster",), cases | {"cluster": holes.column("cluster")}),
        Option(("table",), {name: holes.column(name) for name in TABLE}),
    ]
    if "plan" in known and about.name not in _TELL_WEIGHTS:
        more = [("groups",), ("amounts",)] * (about.name in _ALWAYS_SORT)
        options += [Option(("sorting", *own), cases | {"plan": "sort"}) for own in [(), *more]]
    yield [
        Option(each.facts, {"plan": "group", **each.arguments})
        for each in options
        if each.arguments.keys() <= set(known)
    ]
    if about.name in _TELL_WEIGHTS:
        yield [Option(), Option(("weights",), weight)]
    if "digits" in known:
        yield [Option(), Option(("digits",), {"digits": holes.number("digits")})]


def _groups(about: Declaration, dialect: str) -> list[Option]:
    """All keys travel as one value."""
    if about.gives_rows:
        key = holes.Sql("`key group_by`", name=KEY, alias="groups" if dialect == "postgres" else "`key group_by`")
        return [Option(), Option(("group_by",), {"group_by": [key]})]
    return [Option((), {"group_by": [holes.Sql(KEY, name=KEY, alias=KEY)]})]


def _inputs(about: Declaration) -> Iterator[list[Option]]:
    score = holes.Sql("`column score`", name="`name score`") if about.gives_rows else holes.column("score")
    scores = [holes.listed_score(place + 1) for place in range(LISTED)]
    single = {"score": score} | ({"direction": holes.text("direction")} if "direction" in about.inputs else {})
    yield [Option((), single)]
    if about.scores_are_classes and "predicted" not in about.arguments:
        yield [Option(("listed",), {"score": {each.name: each for each in scores}})]  # type: ignore[attr-defined]
    if takes_models(about):
        stacked = {"model": holes.column("model")}
        yield [
            Option(("listed",), {"score": scores}),
            Option(("model",), stacked),
            Option(("model", "id"), stacked | {"id": holes.column("id")}),
        ]
    if "reference" in about.arguments:
        time = {"time": holes.column("time", type="timestamp"), "every": holes.EVERY}
        yield [
            Option(),
            Option(("time",), time),
            Option(("time", "rolling"), time | {"rolling": holes.number("rolling")}),
        ]


def _own(about: Declaration) -> Iterator[list[Option]]:
    tuning = [name for name in about.arguments if name in _TUNING and about.kinds[name].within != "share below 1"]
    if tuning:
        yield _tunings(about, tuning)
    for name, default in about.arguments.items():
        argument = about.kinds[name]
        if name in (*tuning, *COSTS) or argument.kind is Kind.WORDS:
            continue
        if argument.kind is Kind.THRESHOLD:
            given = Option((name,), {name: holes.number(name)})
            per_row = Option((name, f"{name} column"), {name: holes.column(name)})
            yield [Option((), given.arguments)] if takes_any_metric(about) else [Option(), given, per_row]
        elif argument.kind is Kind.WORD and name not in _CHOSEN_IN_SQL:
            wrong = Option((), {name: f"`name {name}`"})
            yield [*(Option((f"{name} = {word}",), {name: word}) for word in argument.choices), wrong]
        elif default is None or name in about.may_be_none:
            yield [Option((), {name: None}), Option((name,), {name: _hole(name, argument.kind)})]
        else:
            yield [Option((), {name: _hole(name, argument.kind)})]


def _tunings(about: Declaration, names: list[str]) -> list[Option]:
    optional = {name: holes.text(name) if name == "metric" else holes.number(name, is_optional=True) for name in names}
    if "cost_fn" not in names:
        return [Option(), Option(("tuned",), optional)]
    optional |= {name: holes.number(name) for name in COSTS if name not in names}
    if takes_any_metric(about):
        return [Option((), optional | {"cost_tp": 0, "cost_tn": 0})]
    per_row = optional | {name: holes.column(name) for name in COSTS}
    return [Option(), Option(("tuned",), optional), Option(("tuned", "cost column"), per_row)]


def _hole(name: str, kind: Kind) -> str:
    if kind in (Kind.THRESHOLDS, Kind.NUMBERS):
        return holes.numbers(name)
    if kind is Kind.TABLE:
        return holes.Sql(f"`table {name}`")
    if kind is Kind.NUMBER:
        return holes.number(name)
    return holes.text(name) if kind in (Kind.WORD, Kind.VALUE) else holes.column(name)
