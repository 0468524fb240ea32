"""The SQL, alike on both engines, that turns an installed macro's parameters into its query."""

from math import prod
from textwrap import fill

from sqlroc.installers.packing import Packed
from sqlroc.installers.placeholders import PLACEHOLDER, placeholder_sql
from sqlroc.installers.templates import Templates


def query_text(made: Templates, packed: Packed, dialect: str, unpacker: str = "unpacked") -> str:
    """An expression for the text of the query. It fails, with a message, on arguments that are refused."""
    placeholders = sorted({name for query in set(made.queries) for name in PLACEHOLDER.findall(query)})
    numbers = fill(", ".join(str(packed.numbers[query]) for query in made.queries), 200, subsequent_indent=" " * 8)
    refusals = {'"source" is null': "source is needed: the table of scored rows."} | made.signature.refusals
    if "groups" in made.columns and dialect == "duckdb":
        names = ", ".join(map(literal, made.columns[1:]))
        refusals[f'sqlroc_internal.names_any("group_by", [{names}])'] = (
            "a group_by column has the name of a result column. Give it another in a view or CTE."
        )
    problem = "".join(f"\n        when {when} then {literal(message)}" for when, message in refusals.items())
    return f"""sqlroc_internal.filled(
    case{problem}
    end,
    sqlroc_internal.{unpacker}((array[{numbers}])[{_variant_place(made)}]),
    array[{", ".join(map(literal, placeholders))}],
    array[{", ".join(map(placeholder_sql, placeholders))}]
)"""


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _variant_place(made: Templates) -> str:
    choices, terms = made.signature.choices, ["1"]
    for place, choice in enumerate(choices):
        stride = prod(map(len, choices[place + 1 :]))
        branches = " ".join(f"when {option.when} then {number * stride}" for number, option in enumerate(choice[:-1]))
        terms.append(f"case {branches} else {(len(choice) - 1) * stride} end")
    return "\n        + ".join(terms)
