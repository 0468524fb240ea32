"""One command per macro, and the report."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import click

from sqlroc.catalog.declarations import Argument, argument, declaration, input_arguments
from sqlroc.catalog.examples import example_of
from sqlroc.cli.opening import SOURCE_OPTIONS, evaluate, result_of, take_source
from sqlroc.cli.options import argument_options, as_options, read_arguments
from sqlroc.cli.output import CHART_OPTIONS, TABLE_OPTIONS, check_outputs, deliver
from sqlroc.cli.progress import ProgressBar
from sqlroc.cli.sql import SQL_OPTIONS, show_sql
from sqlroc.errors import ArgumentError
from sqlroc.present.formatting import printable
from sqlroc.query.classes import by_class
from sqlroc.query.opening import DEFAULTS

_CLASSES_OPTION = click.Option(
    ["--classes"],
    metavar="A,B,...",
    help="The class of each --score, in order. The highest is predicted.",
)


def macro_command(macro: str) -> click.Command:
    name, about = macro.replace("_", "-"), declaration(macro)
    source, inputs, own = example_of(about)
    return click.Command(
        name,
        callback=partial(_run_macro, macro),
        params=[
            *argument_options(_kinds(macro), about.refused),
            *([_CLASSES_OPTION] if about.scores_are_classes or "predicted" in about.arguments else []),
            *SOURCE_OPTIONS,
            *SQL_OPTIONS,
            *TABLE_OPTIONS,
            *CHART_OPTIONS,
        ],
        help=f"{about.summary}\n\n{about.notes}",
        epilog=f"\b\nExample:\n  sqlroc {name} {source} {as_options(inputs | own, about.kinds)}",
    )


def report_command() -> click.Command:
    return click.Command(
        "report",
        callback=_run_report,
        params=[
            *argument_options(_report_kinds()),
            _CLASSES_OPTION,
            *SOURCE_OPTIONS,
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
    arguments = read_arguments(options, _kinds(macro), declaration(macro).scores_are_classes and not options["classes"])
    if options.get("classes"):
        arguments["score"] = by_class(arguments.get("score"), options["classes"].split(","))
    source = take_source(arguments, options)
    check_outputs(options)
    if options["sql"]:
        show_sql(macro, source, arguments, options)
        return
    if options["dialect"] and not options["db"] and options["dialect"].lower() != "duckdb":
        raise ArgumentError("--dialect needs --sql, or a --db that speaks it.")
    with ExitStack() as when_done, ProgressBar() as bar:
        result = result_of(macro, arguments, partial(evaluate, source, options=options))
        bar.follow(result.runner.engine)
        deliver(result, options, when_done)


def _run_report(**options: Any) -> None:
    arguments = read_arguments(options, _report_kinds())
    if options["classes"]:
        arguments["classes"] = options["classes"].split(",")
    with ProgressBar() as bar:
        evaluation = evaluate(take_source(arguments, options), arguments, options)
        bar.follow(evaluation.runner.engine)
        text = f"Wrote {printable(evaluation.report(options['output']))}" if options["output"] else str(evaluation)
    click.echo(text)
