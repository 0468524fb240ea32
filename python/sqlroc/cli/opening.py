"""From the options to an open source, and to a macro's result on it."""

from collections.abc import Callable, Mapping
from typing import Any

import click
from click.core import ParameterSource

from sqlroc.api.evaluate import evaluate_table
from sqlroc.api.evaluation import Evaluation
from sqlroc.api.result import Result
from sqlroc.catalog.declarations import declaration
from sqlroc.cli.options import flag_of
from sqlroc.errors import ArgumentError
from sqlroc.sources.opening import FILE_OPTIONS
from sqlroc.sources.paths import is_file

DB_OPTION = click.Option(
    ["--db"],
    metavar="FILE|URL",
    envvar="SQLROC_DB",
    show_envvar=True,
    help="A DuckDB or SQLite file, or a database URL.",
)
_FILE_OPTIONS = [
    click.Option(["--sheet"], metavar="NAME", help="The sheet of a workbook, if several hold the columns."),
    click.Option(
        ["--delimiter"], metavar="CHARACTER", help="A file's delimiter, if not a comma, semicolon, tab or bar."
    ),
    click.Option(["--decimal"], metavar=".|,", help="A file's decimal mark, if it does not show."),
    click.Option(["--encoding"], metavar="NAME", help="A file's encoding, if not UTF-8, UTF-16 or Windows-1252."),
    click.Option(["--date-format"], metavar="FORMAT", help="How a file writes dates, such as %d/%m/%Y."),
    click.Option(["--header/--no-header"], default=None, help="With no header, a file's columns are 0, 1 and so on."),
    click.Option(["--missing"], metavar="CODE", multiple=True, help="A file's code for missing, such as -999."),
]
SOURCE_OPTIONS = [click.Argument(["source"], required=False), *_FILE_OPTIONS, DB_OPTION]


def take_source(arguments: dict[str, Any], options: Mapping[str, Any]) -> Any:
    if "source" in arguments and options["source"] is not None:
        raise ArgumentError(f"the source is given twice: as {options['source']!r}, and by --expr or --token.")
    source = arguments.pop("source", options["source"])
    if source is None:
        raise ArgumentError("name the source: a file, - for standard input, or a table together with --db.")
    return source


def evaluate(source: Any, arguments: Mapping[str, Any], options: Mapping[str, Any]) -> Evaluation:
    """A database that is only set in the environment does not stand in the way of reading a file."""
    is_ambient = click.get_current_context().get_parameter_source("db") is ParameterSource.ENVIRONMENT
    connection = None if is_ambient and is_file(source, beside_database=True) else options["db"]
    dialect = options.get("dialect")
    return evaluate_table(source, connection=connection, dialect=dialect, **arguments, **file_options(options))


def file_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in FILE_OPTIONS if options[name] not in (None, ())}


def result_of(macro: str, arguments: dict[str, Any], opened: Callable[[dict[str, Any]], Evaluation]) -> Result:
    about = declaration(macro)
    for name in about.required:
        if name not in arguments:
            raise ArgumentError(f"{macro.replace('_', '-')} needs {flag_of(name)}.")
    own = {name: arguments.pop(name) for name in [*about.arguments, *about.refused] if name in arguments}
    # A column among the macro's own arguments may be what tells the header, or the sheet.
    shared = {"predicted": own["predicted"]} if "predicted" in own else {}
    result: Result = getattr(opened(arguments | shared), macro)(**own)
    return result
