"""sql/duckdb/install.sql and sql/postgres/install.sql."""

import textwrap
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from generators.install.formulas import formulas
from generators.install.library import Library, library
from generators.install.opening import text_score
from generators.install.variants import takes_models
from sqlroc.catalog.declarations import NUMBERS_OR_NAMES, Declaration, Kind, declaration, input_arguments, public_macros
from sqlroc.catalog.library import macros_for

_HOW_IT_WORKS = """\
-- A macro's query is a chain of stages. Its recipe (part 3) lists them, and each is written once (part 2). Both are
-- made of sections, whose heading says when they apply:
--
--     -- if weight and no cluster or table     by the call's facts: its macro, its arguments, and the recipe "facts"
--     -- for each score                        once for each item of that argument, whose place stands for #
--     -- for each of low, high                 once for each word, which stands for @
--
-- What stands in backticks is filled in at the call: `previous` is the stage before, `keys` tell the curves apart, and
-- the rest are the call's quoted names and values (part 5). A ~name~ is one of the phrases that follow the stages.
-- In a recipe, a line of "sqlroc:" refuses the call."""
# Every item of a list is written with a comma. This finds that of the last.
_LAST_COMMA = r",(\n *(from |group by |order by |where |select |\)|\]))"
_FIRST = ["score", "label"]
_RESERVED = ("between", "interval", "time", "precision")
_PARAMETER_TYPES = {
    **dict.fromkeys([Kind.COLUMNS, Kind.WORDS, Kind.VALUES], "text[]"),
    **dict.fromkeys([Kind.NUMBER, Kind.COST, Kind.THRESHOLD], "float8"),
    **dict.fromkeys([Kind.NUMBERS, Kind.THRESHOLDS], "float8[]"),
    Kind.FLAG: "boolean",
    Kind.TABLE: "regclass",
}
_COLUMN_TYPES = {"text": "text", "key": "text", "flag": "boolean", "whole": "bigint"}


def duckdb() -> str:
    made, inputs = library("duckdb"), ["source", *_FIRST, *_inputs("duckdb")]
    functions = [
        f"create or replace macro {name}" + ",\n    ".join(f"({', '.join(form)}) as {sql}" for form in forms) + ";"
        for name, sql, forms in formulas("duckdb")
    ]
    support = _support("duckdb", made, functions, "create macro sqlroc_internal.{}() as $sql${}$sql$;")
    support = support.replace("INPUT_FIELDS", _wrapped(", ".join(f"{name}:\0{name}" for name in map(_name, inputs))))
    macros = [_duckdb_macro(declaration(macro), made, inputs) for macro in public_macros()]
    return support.replace("INPUTS", _wrapped(", ".join(map(_name, inputs)))) + "\n\n".join(macros) + "\n"


def postgres() -> str:
    made = library("postgres")
    functions = [
        f"create or replace function {name}({', '.join(f'{each} float8' for each in form)}) returns float8\n"
        f"language sql immutable parallel safe as $$ select {sql} $$;"
        for name, sql, forms in formulas("postgres")
        for form in forms
    ]
    text = "create function sqlroc_internal.{}() returns text language sql stable as $body$ select $sql${}$sql$ $body$;"
    inputs = _wrapped(", ".join(_parameter(name, input_arguments()[name].kind) for name in _inputs("postgres")))
    macros = "\n\n".join(_postgres_function(declaration(macro), kind, made) for macro, kind in made.columns)
    version = f"sqlroc {sha256((inputs + macros).encode()).hexdigest()[:12]}"
    support = _support("postgres", made, functions, text).replace("SIGNATURES", version).replace("INPUTS", inputs)
    return support + macros + "\n\ncommit;\n"


def _support(dialect: str, made: Library, functions: list[str], text_function: str) -> str:
    def joined(templates: Mapping[str, str]) -> str:
        return "".join(f"\n=== {name}{template}\n" for name, template in templates.items()) + "\n"

    parts = [
        *("-- 1. Formulas.", *functions),
        *("-- 2. Stages, and their phrases.", text_function.format("stages", joined(made.stages))),
        text_function.format("phrases", joined(made.phrases)),
        *("-- 3. Recipes.", text_function.format("recipes", joined(made.recipes))),
    ]
    text = Path(__file__).with_name(f"{dialect}.sql").read_text("utf-8")
    text = text.replace("HOW_IT_WORKS", _HOW_IT_WORKS).replace("LAST_COMMA", _LAST_COMMA)
    return text.replace("TEXT_SCORE", text_score(dialect)).replace("LIBRARY", "\n\n".join(parts))


def _inputs(dialect: str) -> list[str]:
    """A string is never SQL, so there is no `where`."""
    return [name for name in input_arguments() if name not in (*_FIRST, "where", "plan" * (dialect != "duckdb"))]


def _duckdb_macro(about: Declaration, made: Library, inputs: list[str]) -> str:
    own = _defaults(about, made)
    defaults = dict.fromkeys(_FIRST) | own | dict.fromkeys(inputs[1:])
    declared = ", ".join(f"{_name(name)}:={_constant(default)}" for name, default in defaults.items())
    fields = ", ".join(f"{name}:{name}" for name in map(_name, own)) or "own:null"
    lines = [
        f"create or replace macro sqlroc.{about.name}(source, {declared})",
        f"as table from query(sqlroc_internal.call('{about.name}', {{{fields}}}, {', '.join(map(_name, inputs))}));",
    ]
    return "\n".join(
        [*map(_wrapped, lines), f"comment on macro table sqlroc.{about.name} is {_constant(about.summary)};"]
    )


def _postgres_function(about: Declaration, is_predicted: bool, made: Library) -> str:
    """A function's columns are fixed, so `predicted` has one of its own."""
    own = ["predicted\0text", "label\0text=null"] if is_predicted else _postgres_parameters(about, made)
    columns = {"source_row" if about.gives_rows else "groups": "jsonb"} | {
        name: _COLUMN_TYPES.get(about.kind_of(name), "float8") for name in made.columns[about.name, is_predicted]
    }
    listed = ", ".join(f"{_name(name)}\0{kind}" for name, kind in columns.items())
    call = f"call sqlroc_internal.define('{about.name}', {_constant(about.summary)},"
    return "\n".join([call, _wrapped(f"  $${', '.join(own)}$$,"), _wrapped(f"  $${listed}$$);")])


def _postgres_parameters(about: Declaration, made: Library) -> Iterator[str]:
    """A parameter has one type, so an argument's form as a column or a mapping has a parameter of its own."""
    yield f"score\0{'text[]' if takes_models(about) else 'json' if about.scores_are_classes else 'text'}=null"
    yield "label\0text=null"
    own = {name: default for name, default in _defaults(about, made).items() if name != "predicted"}
    for name, default in own.items():
        yield _parameter(name, about.kinds[name].kind, default)
    for name in ["direction", *own]:
        if about.kinds[name].per_model and takes_models(about):
            yield f"{name}_by_model\0json=null"
        elif about.kinds[name].kind in NUMBERS_OR_NAMES:
            yield f"{name}_column\0text=null"


def _parameter(name: str, kind: Kind, default: Any = None) -> str:
    if isinstance(default, list):
        default = "{" + ", ".join(map(str, default)) + "}"
    return f"{_name(name)}\0{_PARAMETER_TYPES.get(kind, 'text')}={_constant('NaN' if default == '' else default)}"


def _defaults(about: Declaration, made: Library) -> dict[str, Any]:
    listed = {"thresholds": made.default_thresholds[about.name]} if about.name in made.default_thresholds else {}
    return dict(about.arguments) | listed


def _name(name: str) -> str:
    return f'"{name}"' if name in _RESERVED else name


def _constant(value: Any) -> str:
    return "null" if value is None else macros_for().text_constant(value) if isinstance(value, str) else str(value)


def _wrapped(text: str) -> str:
    """A NUL is a space at which no line breaks."""
    lines = textwrap.fill(text, 120, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")
