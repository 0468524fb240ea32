"""`sqlroc diagnostic-table` and `sqlroc two-by-two`."""

from contextlib import ExitStack
from typing import Any

import click

from sqlroc.api.evaluate import two_by_two
from sqlroc.api.study import choice_arguments
from sqlroc.catalog.declarations import Argument, Kind, argument, input_arguments
from sqlroc.cli.opening import SOURCE_OPTIONS, evaluate, take_source
from sqlroc.cli.options import argument_options, read_arguments
from sqlroc.cli.output import TABLE_OPTIONS, check_outputs, deliver
from sqlroc.cli.progress import ProgressBar
from sqlroc.present.writing import format_for

_COUNTS = {"tp": "True positives.", "fp": "False positives.", "fn": "False negatives.", "tn": "True negatives."}


def diagnostic_table_command() -> click.Command:
    return click.Command(
        "diagnostic-table",
        callback=_run_diagnostic_table,
        params=[*argument_options(_own_kinds() | input_arguments()), *SOURCE_OPTIONS, *TABLE_OPTIONS],
        help="A study's table: each marker's AUC, cut-off and rates, with intervals and methods.\n\n"
        "Without --threshold, cut-offs are chosen as best-threshold chooses them.",
        epilog="\b\nExample:\n  sqlroc diagnostic-table hcg.csv --score hcg --score progesterone --label pregnant",
    )


def two_by_two_command() -> click.Command:
    return click.Command(
        "two-by-two",
        callback=_run_two_by_two,
        params=[
            *(click.Option([f"--{name}"], type=int, required=True, help=text) for name, text in _COUNTS.items()),
            click.Option(["--confidence"], type=float, default=0.95, help=argument("confidence").help),
            click.Option(["--prevalence"], type=float, help="Restate predictive values for this share of positives."),
            *TABLE_OPTIONS,
        ],
        help="Sensitivity, specificity, predictive values and likelihood ratios from four counts, with intervals.",
        epilog="\b\nExample:\n  sqlroc two-by-two --tp 172 --fp 135 --fn 28 --tn 665",
    )


def _own_kinds() -> dict[str, Argument]:
    kinds = {name: argument(name) for name in ["threshold", "confidence", "prevalence", *choice_arguments()]}
    return kinds | {"min_sensitivity": Argument(Kind.NUMBER, "The same as --min-recall.")}


def _run_diagnostic_table(**options: Any) -> None:
    check_outputs(options)
    format_for(options["style"], options["output"])
    arguments = read_arguments(options, _own_kinds() | input_arguments())
    own = {name: arguments.pop(name) for name in _own_kinds() if name in arguments}
    with ExitStack() as when_done, ProgressBar() as bar:
        evaluation = evaluate(take_source(arguments, options), arguments, options)
        bar.follow(evaluation.runner.engine)
        deliver(evaluation.diagnostic_table(**own), options, when_done)


def _run_two_by_two(**options: Any) -> None:
    check_outputs(options)
    table = two_by_two(**{name: options[name] for name in [*_COUNTS, "confidence", "prevalence"]})
    with ExitStack() as when_done:
        deliver(table, options, when_done)
