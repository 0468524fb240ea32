"""sql/duckdb/install.sql: a table macro for each public macro, and a scalar one for each rate."""

from importlib.resources import files
from itertools import groupby

from sqlroc.catalog.library import description, macro_files
from sqlroc.installers.dispatch import literal, query_text
from sqlroc.installers.packing import Packed, piece_numbers
from sqlroc.installers.rates import rates
from sqlroc.installers.templates import Templates, all_templates
from sqlroc.installers.variants import default_of


def script() -> str:
    macros = all_templates("duckdb")
    # Each call splits its whole store into pieces, so there is a small one for each folder of macros.
    stores = {
        folder: Packed(query for made in macros if _folder(made) == folder for query in made.queries)
        for folder in sorted(set(map(_folder, macros)))
    }
    statements = [files(__package__).joinpath("duckdb_support.sql").read_text("utf-8").strip()]
    statements += [_unpacked(folder, packed) for folder, packed in stores.items()]
    for name, forms in groupby(macros, lambda made: made.signature.macro):
        overloads = ",\n".join(_overload(made, stores[_folder(made)]) for made in forms)
        statements.append(
            f"create or replace macro sqlroc.{name}{overloads};\n"
            f"comment on macro table sqlroc.{name} is {literal(description(name))};"
        )
    for rate in rates("duckdb"):
        overloads = ",\n    ".join(f"({', '.join(form)}) as {rate.sql}" for form in rate.forms)
        statements.append(f"create or replace macro sqlroc.{rate.name}{overloads};")
    return "\n\n".join(statements) + "\n"


def _folder(made: Templates) -> str:
    return macro_files()[made.signature.macro].parent.name


def _unpacked(folder: str, packed: Packed) -> str:
    text = piece_numbers(packed, "cast(number as varchar)")
    return (
        "-- The queries, each distinct piece and run of pieces stored once.\n"
        f"create or replace macro sqlroc_internal.unpacked_{folder}(number) as sqlroc_internal.looked_up({text}, '',\n"
        f"{literal(packed.pieces)});"
    )


def _overload(made: Templates, packed: Packed) -> str:
    macro = made.signature.macro
    parameters = [
        f'"{name}"' if name == "predicted" else f'"{name}" := {_constant(default_of(macro, name))}'
        for name in made.signature.parameters
    ]
    query = query_text(made, packed, "duckdb", f"unpacked_{_folder(made)}")
    return f"(source, {', '.join(parameters)}) as table (from query({query}))"


def _constant(value: object) -> str:
    return literal(value) if isinstance(value, str) else "null" if value is None else str(value).lower()
