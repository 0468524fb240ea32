"""One command per macro, and the report."""

import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from sqlroc.api.evaluate import evaluate_table
from sqlroc.api.evaluation import Evaluation
from sqlroc.api.result import Result
from sqlroc.catalog.declarations import Argument, argument, declaration, input_arguments
from sqlroc.catalog.examples import example_of
from sqlroc.cli.options import argument_options, as_options, flag_of, read_arguments
from sqlroc.cli.output import FORMATS, format_for, printing, write_result
from sqlroc.cli.progress import ProgressBar
from sqlroc.engines.connect import engine_for
from sqlroc.errors import ArgumentError
from sqlroc.present.formatting import printable
from sqlroc.present.saving import check_destination, replacing
from sqlroc.query.fits import fit_from_file
from sqlroc.query.needs import items_of
from sqlroc.query.opening import DEFAULTS, open_runner
from sqlroc.rendering.dialects import dialect_named, dialects
from sqlroc.rendering.render import render
from sqlroc.rendering.translation import Translator, UnseenNames
from sqlroc.sources.opening import FILE_OPTIONS
from sqlroc.sources.paths import STANDARD_INPUT, files_named_in, is_file, is_remote, remote_as_sql

DB_OPTION = click.Option(
    ["--db"],
    metavar="FILE|URL",
    envvar="SQLROC_DB",
    show_envvar=True,
    help="A DuckDB or SQLite file, or a database URL.",
)
SQL_OPTIONS = [
    click.Option(["--sql"], is_flag=True, help="Print the SQL, and run nothing."),
    click.Option(["--dialect"], metavar="NAME", help=f"For --sql: {', '.join(dialects())}."),
]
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
_RESULT_OPTIONS = [
    click.Option(
        ["--format", "style"], type=click.Choice(FORMATS), help="Default: table, or as --output's suffix says."
    ),
    click.Option(["--output"], metavar="FILE", help="Write the result to a .csv, .json or .txt file."),
    click.Option(["--plot"], metavar="FILE", help="Save the result's chart; the suffix picks the format."),
    click.Option(["--kind"], metavar="NAME", help="With --plot: another view, where there are several."),
    click.Option(
        ["--ppi"], type=click.IntRange(min=1), default=144, show_default=True, help="With --plot: a PNG's resolution."
    ),
]


def macro_command(macro: str) -> click.Command:
    name, about = macro.replace("_", "-"), declaration(macro)
    source, inputs, own = example_of(about)
    return click.Command(
        name,
        callback=partial(_run_macro, macro),
        params=[
            click.Argument(["source"], required=False),
            *argument_options(_kinds(macro), about.refused),
            *_FILE_OPTIONS,
            DB_OPTION,
            *SQL_OPTIONS,
            *_RESULT_OPTIONS,
        ],
        help=f"{about.summary}\n\n{about.notes}",
        epilog=f"\b\nExample:\n  sqlroc {name} {source} {as_options(inputs | own, about.kinds)}",
    )


def report_command() -> click.Command:
    return click.Command(
        "report",
        callback=_run_report,
        params=[
            click.Argument(["source"], required=False),
            *argument_options(_report_kinds()),
            *_FILE_OPTIONS,
            DB_OPTION,
            click.Option(["--output"], metavar="FILE.html", help="Write a self-contained HTML report."),
        ],
        help="How well the score separates, and which threshold to use. This is the default command.",
        epilog="\b\nExample:\n  sqlroc scored.csv --score p --label y --cost-fn 10000 --cost-fp 500",
    )


def _kinds(macro: str) -> dict[str, Argument]:
    about = declaration(macro)
    return {name: about.kinds[name] for name in [*about.arguments, *input_arguments()]}


def _report_kinds() -> dict[str, Argument]:
    return {name: argument(name) for name in [*input_arguments(), *DEFAULTS]}


def _run_macro(macro: str, /, **options: Any) -> None:
    arguments = read_arguments(options, _kinds(macro), declaration(macro).scores_are_classes)
    source = _source(arguments, options)
    if options["kind"] and not options["plot"]:
        raise ArgumentError("--kind picks a chart, so it needs --plot.")
    if options["sql"]:
        _show_sql(macro, source, arguments, options)
        return
    if options["dialect"] and not options["db"] and options["dialect"].lower() != "duckdb":
        raise ArgumentError("--dialect needs --sql, or a --db that speaks it.")
    output, plot = options["output"], options["plot"]
    if plot and output and Path(plot).resolve() == Path(output).resolve():
        raise ArgumentError("--plot and --output name the same file.")
    with ExitStack() as outputs, ProgressBar() as bar:
        result = _result(macro, arguments, partial(_evaluate, source, options=options))
        bar.follow(result.runner.engine)
        inputs = result.runner.input_files if output or plot else []
        for destination in filter(None, (plot, output)):
            check_destination(destination, inputs)
        style = format_for(options["style"], output)
        chart = result.plot(options["kind"]) if plot else None
        if output or options["style"] or not plot:
            draft = outputs.enter_context(replacing(output, inputs) if output else printing(style))
            write_result(result, style, draft, every_row=bool(output))
        if chart:
            chart.save(plot, ppi=options["ppi"])
    for destination in filter(None, (options["output"], options["plot"])):
        click.echo(f"Wrote {printable(destination)}", err=True)


def _run_report(**options: Any) -> None:
    arguments = read_arguments(options, _report_kinds())
    with ProgressBar() as bar:
        evaluation = _evaluate(_source(arguments, options), arguments, options)
        bar.follow(evaluation.runner.engine)
        text = f"Wrote {printable(evaluation.report(options['output']))}" if options["output"] else str(evaluation)
    click.echo(text)


def _source(arguments: dict[str, Any], options: Mapping[str, Any]) -> Any:
    if "source" in arguments and options["source"] is not None:
        raise ArgumentError(f"the source is given twice: as {options['source']!r}, and by --expr or --token.")
    source = arguments.pop("source", options["source"])
    if source is None:
        raise ArgumentError("name the source: a file, - for standard input, or a table together with --db.")
    return source


def _evaluate(source: Any, arguments: Mapping[str, Any], options: Mapping[str, Any]) -> Evaluation:
    """A database that is only set in the environment does not stand in the way of reading a file."""
    is_ambient = click.get_current_context().get_parameter_source("db") is ParameterSource.ENVIRONMENT
    connection = None if is_ambient and is_file(source, beside_database=True) else options["db"]
    dialect = options.get("dialect")
    return evaluate_table(source, connection=connection, dialect=dialect, **arguments, **_file_options(options))


def _file_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in FILE_OPTIONS if options[name] not in (None, ())}


def _result(macro: str, arguments: dict[str, Any], evaluate: Callable[[dict[str, Any]], Evaluation]) -> Result:
    about = declaration(macro)
    for name in about.required:
        if name not in arguments:
            raise ArgumentError(f"{macro.replace('_', '-')} needs {flag_of(name)}.")
    own = {name: arguments.pop(name) for name in [*about.arguments, *about.refused] if name in arguments}
    # A column among the macro's own arguments may be what tells the header, or the sheet.
    shared = {"predicted": own["predicted"]} if "predicted" in own else {}
    result: Result = getattr(evaluate(arguments | shared), macro)(**own)
    return result


def _show_sql(macro: str, source: Any, arguments: dict[str, Any], options: Mapping[str, Any]) -> None:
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
        result = _result(macro, arguments, partial(_evaluate, source, options=options))
        return result.sql, result.runner.input_files
    dialect = dialect_named(
        options["dialect"] or (engine_for(database).dialect if database and not on_disk else "duckdb")
    )
    if on_disk and dialect != "duckdb":
        raise ArgumentError(f"{dialect} cannot read the file {source}. Name the table that holds its rows.")
    if source == STANDARD_INPUT:
        raise ArgumentError("SQL that stands alone cannot read standard input. Name a file or a table.")
    if on_disk and not is_remote(source):
        opened = partial(open_runner, source, file_options=_file_options(options), standalone=True)
        result = _result(macro, arguments, lambda inputs: Evaluation(*opened(inputs)))
        return result.sql, result.runner.input_files
    for name in _file_options(options):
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
