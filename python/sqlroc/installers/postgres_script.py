"""sql/postgres/install.sql: a table function for each public macro, and a scalar one for each rate."""

from importlib.resources import files
from typing import NamedTuple

from sqlroc.catalog.arguments import ARGUMENTS, Kind
from sqlroc.catalog.library import description
from sqlroc.installers.dispatch import literal, query_text
from sqlroc.installers.packing import Packed, piece_numbers
from sqlroc.installers.rates import rates
from sqlroc.installers.templates import Templates, all_templates, column_type
from sqlroc.installers.variants import COMPARISONS, default_of

_TYPES = {
    Kind.COLUMNS: "text[]",
    Kind.NUMBER: "double precision",
    Kind.NUMBERS: "double precision[]",
    Kind.NUMBER_OR_COLUMN: "double precision",
    Kind.FLAG: "boolean",
    Kind.TABLE: "regclass",
}


class _Parameter(NamedTuple):
    name: str
    type: str
    default: str | None = "null"


def script() -> str:
    macros = all_templates("postgres")
    packed = Packed(query for made in macros for query in made.queries)
    statements = [files(__package__).joinpath("postgres_support.sql").read_text("utf-8").strip(), _unpacked(packed)]
    statements += [_function(made, packed) for made in macros]
    for rate in rates("postgres"):
        for form in rate.forms:
            parameters = ", ".join(f"{name} double precision" for name in form)
            statements.append(
                f"create or replace function sqlroc.{rate.name}({parameters}) returns double precision\n"
                f"language sql immutable parallel safe as $$ select {rate.sql} $$;"
            )
    return "\n\n".join(statements) + "\n"


def _unpacked(packed: Packed) -> str:
    text = piece_numbers(packed, "cast(number as text)")
    return (
        "-- The queries, each distinct piece and run of pieces stored once.\n"
        "create or replace function sqlroc_internal.unpacked(number integer) returns text\n"
        "language plpgsql stable as $body$\n"
        f"begin return sqlroc_internal.looked_up({text}, '',\n$pieces${packed.pieces}$pieces$); end $body$;"
    )


def _function(made: Templates, packed: Packed) -> str:
    macro = made.signature.macro
    forms = {name: _forms(macro, name) for name in made.signature.parameters}
    parameters = [_Parameter("source", "regclass", None), *(each[0] for each in forms.values())]
    parameters += [other for each in forms.values() for other in each[1:]]
    declared = ",\n    ".join(
        f'"{name}" {kind}' + (f" default {default}" if default else "") for name, kind, default in parameters
    )
    types = ", ".join(parameter.type for parameter in parameters)
    columns = ", ".join(f'"{name}" {column_type(name)}' for name in made.columns)
    given = ", ".join(f'{_as_json(each)} as "{name}"' for name, each in forms.items())
    return f"""create or replace function sqlroc.{macro}(
    {declared}
) returns table ({columns})
language sql stable set extra_float_digits = 3 as $body$
select result.*
from (select {given}) as given,
sqlroc_internal.run({query_text(made, packed, "postgres")}) as result ({columns})
$body$;
comment on function sqlroc.{macro}({types}) is {literal(description(macro))};"""


def _forms(macro: str, name: str) -> list[_Parameter]:
    """A parameter has one type, so an argument's column or mapping form has a parameter of its own."""
    argument, default = ARGUMENTS[name], default_of(macro, name)
    kind = _TYPES.get(argument.kind, "text")
    if name == "score":
        kind = "text[]" if macro in COMPARISONS else "json" if macro == "multiclass_auc" else kind
    constant = "'NaN'" if default == "" else "null" if default is None else literal(str(default))
    forms = [_Parameter(name, kind, None if name == "predicted" else constant)]
    if argument.per_model and macro in COMPARISONS:
        forms.append(_Parameter(f"{name}_by_model", "json"))
    elif argument.kind is Kind.NUMBER_OR_COLUMN:
        forms.append(_Parameter(f"{name}_column", "text"))
    return forms


def _as_json(forms: list[_Parameter]) -> str:
    """The support functions take every argument as JSON, which has room for each of its forms."""
    name, kind, default = forms[0]
    if kind in ("boolean", "regclass"):
        return f'"{name}"'
    value = f'to_json("{name}")'
    if default == "'NaN'":
        value = f"""case when "{name}" = 'NaN' then to_json(text '') else {value} end"""
    return f'coalesce(to_json("{forms[1].name}"), {value})' if forms[1:] else value
