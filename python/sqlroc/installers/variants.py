"""An installed macro's parameters, and the choices that change the structure of its query."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any

from sqlroc.catalog.arguments import ARGUMENTS, COSTS, Kind
from sqlroc.catalog.library import own_arguments
from sqlroc.installers.defaults import declared_defaults
from sqlroc.installers.placeholders import Marked, column, number, optional_number, text

# The macros that take several scores, and the longest list for which each is rendered.
COMPARISONS = {"compare_models": 8, "leaderboard": 3, "roc_crossings": 3}
# multiclass_auc is rendered for so many classes, and spare ones have no cases.
CLASS_COUNTS = (3, 5, 10, 30)

_INPUT_DEFAULTS = {"direction": "higher", "plan": "auto", "weighted": False}
_COUNTS_PER_SCORE = ["positives", "negatives"]
_COUNTS_PER_THRESHOLD = ["tp", "fp", "tn", "fn"]
_LABELS = ["label", "count", "weight"]
_OUTCOMES = [*_LABELS, "positive", *_COUNTS_PER_SCORE, "weighted", *_COUNTS_PER_THRESHOLD]
_CONSTRAINTS = ["min_precision", "min_recall", "min_specificity", "max_flagged"]


@dataclass(frozen=True)
class Option:
    """Where the SQL condition `when` is the first of its choice to hold, the macro gets `arguments`."""

    when: str
    arguments: dict[str, Any] = field(default_factory=dict)


Choice = list[Option]


@dataclass
class Signature:
    """`refusals` maps an SQL condition on the parameters to its message."""

    macro: str
    parameters: list[str]
    arguments: dict[str, Any] = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)


def signature(macro: str, dialect: str, predicted: bool = False) -> Signature:
    """With `predicted`, the form of the macro that takes predicted labels in place of a score."""
    own = ["predicted"] if predicted else [name for name in own_arguments(macro) if name != "predicted"]
    if macro == "calibrate":
        inputs = ["score", "group_by"]
    elif predicted:
        inputs = [*_LABELS, "group_by"]
    elif macro == "multiclass_auc":
        inputs = ["score", *_LABELS, "group_by", "direction"]
    else:
        inputs = ["score", "label", "group_by", "direction", *_OUTCOMES[1:]]
        inputs += ["model", "id"] if macro in COMPARISONS else []
        inputs += ["plan"] if dialect == "duckdb" else []
    made = Signature(macro, [*own, *inputs] if predicted else [*inputs[:2], *own, *inputs[2:]])
    for name in [*own, *inputs]:
        if name in own or name in ("score", "direction"):
            made.arguments[name] = _placeholder(name)
    _add_input_choices(made)
    _add_own_choices(made)
    if "cost_fn" in own:
        _add_costs(made)
    if macro in COMPARISONS:
        _add_models(made)
    if macro == "multiclass_auc":
        _add_classes(made)
    return made


def default_of(macro: str, name: str) -> Any:
    """A parameter's default. It is '' where NULL is a value like any other."""
    return (_INPUT_DEFAULTS | declared_defaults(macro)).get(name)


def _given(*names: str) -> str:
    return "(" + " or ".join('"weighted"' if name == "weighted" else f'"{name}" is not null' for name in names) + ")"


def _placeholder(name: str) -> Any:
    kind = ARGUMENTS[name].kind
    if name in ("beta", "prevalence", *_CONSTRAINTS):
        return optional_number(name)
    if kind in (Kind.NUMBER, Kind.NUMBER_OR_COLUMN):
        return number(name)
    if kind is Kind.NUMBERS:
        return Marked(f"`{name}.array`", is_array=True)
    if kind is Kind.TABLE:
        return f"`{name}.table`"
    return text(name) if kind is Kind.WORD else column(name)


def _if_given(made: Signature, *names: str) -> Choice:
    """One of `names`, or none of them."""
    absent = dict.fromkeys(names)
    options = [Option(_given(name), absent | {name: made.arguments[name]}) for name in names]
    return [*options, Option("true", absent)]


def _words(made: Signature, name: str, words: list[str]) -> Choice:
    made.refusals[f"""coalesce(sqlroc_internal.as_text("{name}"), '') not in ('{"', '".join(words)}')"""] = (
        f"{name} must be one of {', '.join(words)}."
    )
    return [Option(f"sqlroc_internal.as_text(\"{name}\") = '{word}'", {name: word}) for word in words]


def _add_input_choices(made: Signature) -> None:
    def columns(names: list[str]) -> dict[str, Any]:
        return {name: column(name) for name in names}

    if "direction" in made.parameters:
        made.refusals['not sqlroc_internal.are_directions("direction")'] = "direction must be one of higher, lower."
    if "label" in made.parameters:
        labels = columns(["label"]) | ({"positive": text("positive")} if "positive" in made.parameters else {})
        count = Marked("`count.count`", name="`count.name`")
        shapes = [
            Option(_given("weight"), labels | columns(["weight"]) | {"count": count}),
            Option(_given("count"), labels | columns(["count"])),
            Option("true", labels),
        ]
        if "plan" in made.parameters:
            # Tables of counts have only one plan.
            plans = _words(made, "plan", ["auto", "group", "sort"])
            shapes = [
                Option(f"{shape.when} and {plan.when}", shape.arguments | plan.arguments)
                for shape, plan in product(shapes, plans)
            ]
        if "tp" in made.parameters:
            per_score, per_threshold = _given(*_COUNTS_PER_SCORE), _given(*_COUNTS_PER_THRESHOLD)
            shapes[:0] = [
                Option(per_threshold, columns(_COUNTS_PER_THRESHOLD)),
                Option(_given("weighted"), columns(_COUNTS_PER_SCORE) | {"weighted": True}),
                Option(f"{per_score} and {_given('weight')}", columns([*_COUNTS_PER_SCORE, "weight"])),
                Option(per_score, columns(_COUNTS_PER_SCORE)),
            ]
            made.refusals |= {
                f"{_given('label')}::int + {per_score}::int + {per_threshold}::int <> 1": (
                    "give the outcomes in one way: label; or positives and negatives; or tp, fp, tn and fn."
                ),
                f'"label" is null and {_given("positive", "count")}': (
                    "positive and count cannot be used with a table of counts."
                ),
                f"{per_threshold} and {_given('weight')}": "weight cannot be used with counts per threshold.",
                f'"weighted" and (not {per_score} or {_given("weight")})': (
                    "weighted reads back a table from score_counts: it needs positives and negatives, and no weight."
                ),
            }
        made.choices.append(shapes)
    if made.macro == "calibrate":
        group = Marked("`group_by.fitted_key`", name="sqlroc_group", alias="`group_by.fit_key`")
    else:
        group = Marked("`group_by.key`", name="sqlroc_group", alias="sqlroc_group")
    made.choices.append([Option('sqlroc_internal.size("group_by") > 0', {"group_by": [group]}), Option("true")])


def _add_own_choices(made: Signature) -> None:
    own = made.arguments
    if "points" in own:
        made.choices.append(_if_given(made, "thresholds", "points"))
        made.refusals[f"{_given('thresholds')} and {_given('points')}"] = (
            "points cannot be used with thresholds: one thins the full curve, the other lists its rows."
        )
    elif "thresholds" in own:
        made.choices.append(_if_given(made, "thresholds"))
    if "thresholds" in own:
        made.refusals[f'{_given("thresholds")} and sqlroc_internal.size("thresholds") not between 1 and 2000'] = (
            "thresholds must list 1 to 2000 values. Leave it out for every score, or use points."
        )
        made.refusals['sqlroc_internal.has_nan("thresholds")'] = "thresholds holds NaN. Pass NULL to flag nobody."
    if made.macro == "decision_curve":
        made.refusals['not sqlroc_internal.are_risks("thresholds")'] = (
            "each of thresholds must be a number from 0 to below 1."
        )
    for name in ("confidence", "decimals"):
        if name in own:
            made.choices.append(_if_given(made, name))
    if "min_sensitivity" in own:
        own["min_specificity"] = number("min_specificity")
        made.choices.append(_if_given(made, "min_specificity", "min_sensitivity"))
        made.refusals[f"{_given('min_specificity')} and {_given('min_sensitivity')}"] = (
            f"{made.macro} needs one of min_specificity and min_sensitivity."
        )
    for name, words in {"strategy": ["uniform", "quantile"], "method": ["isotonic", "platt"]}.items():
        if name in own:
            made.choices.append(_words(made, name, words))
    if "threshold" in own:
        is_column = 'sqlroc_internal.is_column("threshold")'
        options = [Option('sqlroc_internal.is_set("threshold")'), Option("true", {"threshold": ""})]
        per_row = Option(is_column, {"threshold": column("threshold")})
        made.choices.append([per_row, *options])


def _add_costs(made: Signature) -> None:
    """Where one cost is a column, the others are constant columns."""
    per_row = Option(
        " or ".join(f'sqlroc_internal.is_column("{name}")' for name in COSTS),
        {name: Marked(f"`{name}.cost`", name=f"`{name}.name`") for name in COSTS},
    )
    no_costs = {"cost_fn": None, "cost_fp": None, "cost_tp": 0, "cost_tn": 0}
    gains = 'sqlroc_internal.is_not_zero("cost_tp") or sqlroc_internal.is_not_zero("cost_tn")'
    is_costed = f"{_given('cost_fn', 'cost_fp')} or {gains}"
    made.refusals[f'({is_costed}) and ("cost_fn" is null or "cost_fp" is null)'] = "cost_fn and cost_fp go together."
    options = [per_row, Option("true", {name: optional_number(name) for name in ("cost_fn", "cost_fp")})]
    if made.macro == "best_threshold":
        # With nothing else asked, only the rows where the curve turns can win, which is faster.
        unasked = dict.fromkeys(["metric", *_CONSTRAINTS])
        plain = f"not {_given(*unasked)}"
        is_above = 'sqlroc_internal.as_number("cost_fp") > sqlroc_internal.as_number("cost_tn")'
        cost_fp = number("cost_fp", is_above_cost_tn=True)
        options[1:1] = [
            Option(f"{plain} and {is_above}", unasked | {"cost_fp": cost_fp}),
            Option(f"{plain} and not ({is_costed})", unasked | no_costs),
        ]
    elif made.macro == "threshold_metrics":
        # On a full curve, what is not asked for would cost as much as the rest.
        unasked = dict.fromkeys(["beta", "prevalence"])
        options.insert(1, Option(f"not ({_given(*unasked)} or {is_costed})", unasked | no_costs))
    elif made.macro in ("cost_curve", "leaderboard"):
        options[1:] = [Option(is_costed), Option("true", no_costs)]
    made.choices.append(options)


def _add_models(made: Signature) -> None:
    """Each short list of scores has its rendering. Longer ones are stacked one under another, which is slower."""
    size = 'sqlroc_internal.size("score")'
    stacked = {
        "source": "`source.stacked`",
        "score": Marked("sqlroc_value", name="`score.item_name.1`"),
        "model": Marked("sqlroc_model_key", name="`model.name`"),
    }
    scores = [Marked(f"`score.item.{i}`", name=f"`score.item_name.{i}`") for i in range(1, COMPARISONS[made.macro] + 1)]
    paired = {"id": Marked("sqlroc_case", name="")} if made.macro == "compare_models" else {}
    made.arguments["direction"] = "higher"
    made.choices.append(
        [
            Option(_given("id"), stacked | {"id": column("id")}),
            Option(_given("model"), stacked),
            *(Option(f"{size} = {length}", {"score": scores[:length]}) for length in range(2, len(scores) + 1)),
            Option("true", stacked | paired),
        ]
    )
    made.refusals = {'"score" is null': "score is needed: the columns of scores."} | made.refusals
    least, most = (1, 100) if made.macro == "leaderboard" else (2, 30)
    made.refusals |= {
        f'"model" is null and {size} not between {least} and {most}': (
            f"{made.macro} needs {least} to {most} models: list their columns in score, or pass model."
        ),
        f"{_given('model')} and {size} <> 1": "model goes with one score, not with a list of them.",
        f'"model" is null and {_given("id")}': "id cannot be used without model.",
        f"{_given('tp')} and {size} > 1": (
            "counts per threshold describe one score; stack several tables and pass model."
        ),
        'sqlroc_internal.has_repeats("score")': "score lists a column twice.",
    }
    for name in ("direction", "threshold"):
        if name in made.parameters:
            made.refusals[f'"model" is null and not sqlroc_internal.names_scores("{name}", "score")'] = (
                f"each key of {name} must be one of the scores."
            )


def _add_classes(made: Signature) -> None:
    size = 'sqlroc_internal.size(sqlroc_internal.keys("score"))'
    made.choices.append(
        [
            Option(
                f"{size} <= {classes}",
                {
                    "score": {
                        f"`score.class.{i}`": Marked(f"`score.class_column.{i}`", name=f"`score.class.{i}`")
                        for i in range(1, classes + 1)
                    }
                },
            )
            for classes in CLASS_COUNTS
        ]
    )
    made.refusals[f"{size} not between 2 and {CLASS_COUNTS[-1]}"] = (
        f"multiclass_auc needs score as a mapping from each of 2 to {CLASS_COUNTS[-1]} classes to its column."
    )
