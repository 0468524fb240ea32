"""`--sql`: a query that runs without sqlroc."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click

from sqlroc.api.evaluation import Evaluation
from sqlroc.cli.opening import evaluate, file_options, result_of
from sqlroc.cli.options import flag_of
from sqlroc.engines.connect import engine_for
from sqlroc.errors import ArgumentError
from sqlroc.present.formatting import printable
from sqlroc.present.saving import replacing
from sqlroc.present.writing import format_for
from sqlroc.query.fits import fit_from_file
from sqlroc.query.needs import items_of
from sqlroc.query.opening import open_runner
from sqlroc.rendering.dialects import dialect_named, dialects
from sqlroc.rendering.render import render
from sqlroc.rendering.translation import Translator, UnseenNames
from sqlroc.sources.paths import STANDARD_INPUT, files_named_in, is_file, is_remote, remote_as_sql

SQL_OPTIONS = [
    click.Option(["--sql"], is_flag=True, help="Print the SQL, and run nothing."),
    click.Option(["--dialect"], metavar="NAME", help=f"For --sql: {', '.join(dialects())}."),
]


def show_sql(macro: str, source: Any, arguments: dict[str, Any], options: Mapping[str, Any]) -> None:
    for name, flag in (("plot", "--plot"), ("style", "--format")):
        if options[name]:
            raise ArgumentError(f"{flag} cannot be used with --sql.")
    sql, inputs = _sql_and_inputs(macro, source, arguments, options)
    if not options["output"]:
        click.echo(sql if not sys.stdout.isatty() else "\n".join(map(printable, sql.split("\n"))), color=True)
        return
    with replacing(options["output"], inputs) as draft:
        format_for("sql", options["output"])
        draft.write_text(f"{sql}\n", "utf-8")


def _sql_and_inputs(
    macro: str, source: Any, arguments: dict[str, Any], options: Mapping[str, Any]
) -> tuple[str, list[Path]]:
    """A file is opened, so that the SQL reads it as a run would. So is a database, unless a dialect is given."""
    database, on_disk = options["db"], is_file(source, beside_database=bool(options["db"]))
    if database and not (options["tokens"] or options["dialect"] or on_disk):
        result = result_of(macro, arguments, partial(evaluate, source, options=options))
        return result.sql, result.runner.input_files
    dialect = dialect_named(
        options["dialect"] or (engine_for(database).dialect if database and not on_disk else "duckdb")
    )
    if on_disk and dialect != "duckdb":
        raise ArgumentError(f"{dialect} cannot read the file {source}. Name the table that holds its rows.")
    if source == STANDARD_INPUT:
        raise ArgumentError("SQL that stands alone cannot read standard input. Name a file or a table.")
    if on_disk and not is_remote(source):
        opened = partial(open_runner, source, file_options=file_options(options), standalone=True)
        result = result_of(macro, arguments, lambda inputs: Evaluation(*opened(inputs)))
        return result.sql, result.runner.input_files
    for name in file_options(options):
        raise ArgumentError(f"{flag_of(name)} is for reading a local file, and the source is none.")
    inputs = [Path(database)] if database else []
    if is_file(arguments.get("fit")):
        groups = Translator(dialect, UnseenNames(dialect), True).arguments({"group_by": arguments.get("group_by")})
        names = [group.name for group in items_of(groups["group_by"])]
        arguments["fit"], method, files = fit_from_file(arguments["fit"], arguments, dialect, names)
        arguments.setdefault("method", method)
        inputs += files
    sql = render(macro, remote_as_sql(source) if on_disk else source, dialect=dialect, **arguments)
    return sql, [*inputs, *files_named_in(sql)]
