"""The stages and recipes that every macro shares, from opening.jinja."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from generators.install import holes
from generators.install.formulas import WithFormulas
from generators.install.holes import Sql
from generators.install.layout import stages_of
from generators.install.rendering import Renderer
from generators.install.templates import section
from generators.install.variants import LEFT_OUT, TABLE, named_facts, parameters
from sqlroc.catalog.declarations import Argument, Kind, declaration, public_macros
from sqlroc.catalog.library import macros_for
from sqlroc.errors import ArgumentError

_COLUMN_KINDS = (Kind.LABEL, Kind.COLUMN, Kind.TIME, Kind.AMOUNT, Kind.PREDICATE)


def opening(dialect: str) -> tuple[dict[str, str], dict[str, str]]:
    """The stages, and the recipes."""
    windows = _windows(dialect)
    template = jinja2.Template(
        Path(__file__).with_suffix(".jinja").read_text("utf-8"), undefined=jinja2.StrictUndefined
    )
    text = re.sub(r"\n\s*\n", "\n", template.render(_context(dialect), windows=windows))
    facts = "".join(section(fact, " or ".join(map(" and ".join, terms))) for fact, terms in named_facts().items())
    _, *parts = re.split(r"^=== (.*)", f"{text}\n=== recipe facts{facts}", flags=re.MULTILINE)
    stages, recipes = windows, dict[str, str]()
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        own = recipes if name.startswith("recipe ") else stages
        own[name.removeprefix("recipe ")] = _with_denials_last(re.sub(r"\n {5,}", "\n    ", body.rstrip()))
    return stages, recipes


def _context(dialect: str) -> dict[str, Any]:
    macros, taken = macros_for(dialect), _arguments_taken(dialect)
    label = macros.read_label({"label": holes.column("label"), "positive": holes.text("positive")})
    [level_fault] = macros.level_faults({"value": "grade", "name": "`name score`"}, ["a", "b"])
    level_fault["when"] = "given_score is null and " + level_fault["when"].replace(", 'a', 'b'", "")
    amounts = macros.amounts_of("labels", {"cases": "", "weight": ""})["amounts"]
    columns = [name for name, uses in taken.items() if uses[0][1].kind in _COLUMN_KINDS]
    return {
        "sqlroc": macros,
        "dialect": dialect,
        "left_out": LEFT_OUT,
        "unusable": _unusable(macros),
        "columns": [name for name in columns if name not in ["positives", "negatives", *TABLE]],
        "argument_checks": list(_argument_checks(macros, taken)),
        "allowed_metrics": _allowed_metrics(macros),
        "label": label,
        "level_faults": [level_fault],
        "text_score": text_score(dialect),
        "weighted": {name: sql.replace("weight", "known_weight") for name, sql in amounts.items()},
        "every": holes.EVERY,
        "column": lambda name: macros.read_column(holes.column(name)),
        "flag": partial(_flag, Renderer(dialect)),
        "faults_of": partial(_faults, macros),
        "refused": partial(_refused, macros),
    }


def _with_denials_last(template: str) -> str:
    """The scripts look for the facts that must be false at the end of each alternative."""

    def ordered(found: re.Match[str]) -> str:
        terms = [
            sorted(term.split(" and "), key=lambda word: word.startswith("no ")) for term in found[2].split(" or ")
        ]
        return found[1] + " or ".join(map(" and ".join, terms))

    return re.sub(r"^(-- .*?\bif )(.*)", ordered, template, flags=re.MULTILINE)


def text_score(dialect: str) -> Any:
    """The message for a score of text, whose column is called NAME."""
    return _faults(macros_for(dialect), ["label"], score=Sql("score", name="NAME"))[0]["message"]


def _arguments_taken(dialect: str) -> dict[str, list[tuple[str, Argument]]]:
    """The macros that take each argument, and what it is to each."""
    taken = defaultdict(list)
    for about in map(declaration, public_macros()):
        for name in parameters(about, dialect):
            taken[name].append((about.name, about.kinds[name]))
    return taken


def _argument_checks(macros: Any, taken: dict[str, list[tuple[str, Argument]]]) -> Iterator[tuple[str, str, Any]]:
    """The condition, the loop and the checks of each rule."""
    by_rule = defaultdict(list)
    for name, uses in taken.items():
        rules = defaultdict(list)
        for macro, argument in uses:
            rules[argument.within].append(macro)
        argument = uses[0][1]
        if choices := argument.choices or ["auto", *macros.dialect()["plans"]] * (name == "plan"):
            yield name, f"for each {name} ", macros.check_choice(name, Sql(f"`text {name} #`", is_scalar=True), choices)
        for rule, own in filter(lambda entry: entry[0], rules.items()):
            condition = name if len(rules) == 1 else " or ".join(f"{name} and {macro}" for macro in own)
            if argument.kind in (Kind.THRESHOLDS, Kind.NUMBERS):
                [check] = macros.check_number(f"each of {name}", Sql("item"), rule)
                when = f"exists (select 1 from unnest(`numbers {name}`) as items (item)\n    where {check['when']})"
                yield condition, "", [check | {"when": when}]
            elif len(rules) > 1:
                yield condition, "", macros.check_number(name, holes.number(name), rule)
            else:
                by_rule[rule].append(name)
    for rule, names in by_rule.items():
        yield "@ and no @ column", f"for each of {', '.join(names)} ", macros.check_number("@", holes.number("@"), rule)


def _unusable(macros: Any) -> dict[tuple[str, str], list[str]]:
    """Every macro has all input parameters. These are the macros that cannot use some, by those and the reason."""
    unusable = defaultdict(list)
    for macro in public_macros():
        for reason, names in macros.unusable_arguments(macros[f"about_{macro}"]()).items():
            if names := [name for name in names if name != "digits"]:
                unusable[", ".join(names), reason].append(macro)
    return unusable


def _allowed_metrics(macros: Any) -> list[tuple[str, list[str]]]:
    """Runs of metrics, each with the condition under which they can be given."""
    everything = {"threshold": 1, "beta": 1, "cost_fn": 1, "cost_fp": 1, "score": "score", "label": "label"}
    changes: dict[str, dict[str, Any]] = {
        "threshold": {"threshold": ""},
        "beta": {"beta": None},
        "cost_fn": {"cost_fn": None, "cost_fp": None},
        "no direction = lower": {"direction": "lower"},
        "no levels": {"levels": ["a", "b"]},
    }

    def allowed(change: dict[str, Any]) -> Any:
        input = macros.read_input(macros.about_metric_table(), "source", [], everything | change)
        return macros.read_metrics(input, None)["names"]

    without = {fact: allowed(change) for fact, change in changes.items()}
    runs = groupby(allowed({}), lambda name: " and ".join(fact for fact in without if name not in without[fact]))
    return [(condition, list(names)) for condition, names in runs]


def _windows(dialect: str) -> dict[str, str]:
    """The stages that copy a row into each period whose window holds it."""
    layout = WithFormulas(dialect)
    layout.prefix = "input_"
    query, rows = layout.macros.new_query(), {"name": "`previous`", "curve_keys": [], "columns": []}
    arguments = {"every": holes.EVERY, "rolling": holes.number("rolling"), "arguments": {"plan": "group"}}
    layout.macros.per_window(query, arguments, rows)
    return {name: "".join(f"\n{line.text}" for line in stage.text) for name, stage in stages_of(query).items()}


def _flag(renderer: Renderer, score: str, column: str = "", model: bool = False, listed: bool = False) -> Any:
    own = {"value": score, "column": score.removeprefix("given_"), "type": ""}
    input = {
        "direction": holes.text("direction"),
        "has_models": model or listed,
        "is_listed": listed,
        "threshold_is_column": bool(column),
    }
    return renderer.macros.flag(input, own, column or renderer.macros.given_threshold(input, own))


def _faults(macros: Any, columns: list[str], **arguments: Any) -> Any:
    arguments |= {name: holes.column(name) for name in columns}
    score = Sql("given_score", name="score", type="double")
    return macros.read_input(macros.about_roc_auc(), "source", [], {"score": score} | arguments)["faults"]


def _refused(macros: Any, macro: str, **arguments: Any) -> str:
    """The macro's own words for what is wrong with these arguments."""
    try:
        macros[macro]("source", **{"score": "score", "label": "label"} | arguments)
    except ArgumentError as error:
        return f"sqlroc: {error}"
    raise ValueError(f"{macro} now takes {arguments}, which the install scripts refuse")
