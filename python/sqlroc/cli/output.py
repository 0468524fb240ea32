"""The options that say where a table or chart goes, and putting it there."""

import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from sqlroc.api.result import Result
from sqlroc.cli.options import number_or_text
from sqlroc.errors import ArgumentError
from sqlroc.present.formatting import printable
from sqlroc.present.saving import check_destination, replacing
from sqlroc.present.tables import LaidOut
from sqlroc.present.writing import SUFFIXES, format_for, write

TABLE_OPTIONS = [
    click.Option(
        ["--format", "style"], type=click.Choice(list(SUFFIXES)), help="Default: table, or as --output's suffix says."
    ),
    click.Option(["--output"], metavar="FILE", help=f"Write the result to a file: {', '.join(SUFFIXES.values())}."),
]
_CHART_SETTINGS = [
    click.Option(["--kind"], metavar="NAME", help="With --plot: another view, where there are several."),
    click.Option(["--plot-metric"], metavar="NAME", help="With --plot: the column to draw for periods or slices."),
    click.Option(["--mark"], metavar="THRESHOLD", multiple=True, help="With --plot: a cut-off to mark. Repeatable."),
    click.Option(["--band"], is_flag=True, help="With --plot: draw the ROC curve's 95% confidence band."),
    click.Option(["--plain"], is_flag=True, help="With --plot: black and white, for print."),
    click.Option(["--size"], metavar="WxH", help="With --plot: the figure's size in inches, such as 3.5x3.5."),
]
CHART_OPTIONS = [
    click.Option(["--plot"], metavar="FILE", help="Save the result's chart; the suffix picks the format."),
    *_CHART_SETTINGS,
    click.Option(
        ["--ppi"], type=click.IntRange(min=1), default=144, show_default=True, help="With --plot: a PNG's resolution."
    ),
]
_MOST_ROWS_PRINTED = 2000


def check_outputs(options: Mapping[str, Any]) -> None:
    """What can be refused before any work."""
    output, plot = options["output"], options.get("plot")
    for setting in _CHART_SETTINGS:
        if options.get(setting.name or "") and not plot:
            raise ArgumentError(f"{setting.opts[0]} is for a chart, so it needs --plot.")
    if plot and output and Path(plot).resolve() == Path(output).resolve():
        raise ArgumentError("--plot and --output name the same file.")
    if options["style"] == "xlsx" and not output:
        raise ArgumentError("a workbook cannot be printed. Name its file with --output.")


def deliver(table: LaidOut, options: Mapping[str, Any], when_done: ExitStack) -> None:
    """Writes drafts, which are printed or put in place as `when_done` closes: after the progress bar has gone."""
    output, plot = options["output"], options.get("plot")
    destinations = [path for path in (plot, output) if path]
    inputs = table.input_files if destinations else []
    for destination in destinations:
        check_destination(destination, inputs)
        when_done.enter_context(_announcing(destination))
    style = format_for(options["style"], output or None)
    chart = table.plot(**_chart_settings(options)) if plot and isinstance(table, Result) else None
    if output or options["style"] or not plot:
        draft = when_done.enter_context(replacing(output, inputs) if output else _printing(style))
        write(table, style, draft, _MOST_ROWS_PRINTED if style == "table" and not output else None, last_use=True)
    if chart and plot:
        chart.save(plot, ppi=options["ppi"])


def _chart_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    size = options["size"] and tuple(number_or_text("size", side) for side in options["size"].lower().split("x"))
    if size and (len(size) != 2 or not all(isinstance(side, int | float) for side in size)):
        raise ArgumentError(f"--size must be a width and a height in inches, such as 3.5x3.5, not {options['size']!r}.")
    return {
        "kind": options["kind"],
        "metric": options["plot_metric"],
        "thresholds": [number_or_text("mark", text) for text in options["mark"]] or None,
        "confidence": 0.95 if options["band"] else None,
        "plain": options["plain"],
        "size": size or None,
    }


@contextmanager
def _announcing(destination: str) -> Iterator[None]:
    yield
    click.echo(f"Wrote {printable(destination)}", err=True)


@contextmanager
def _printing(style: str) -> Iterator[Path]:
    """Yields a file to write. It is printed if the block succeeds, so a failed query prints no rows."""
    with TemporaryDirectory(prefix="sqlroc-") as folder:
        path = Path(folder, "result")
        yield path
        if style == "table" or sys.stdout.isatty():
            with path.open(encoding="utf-8", newline="\n") as lines:
                sys.stdout.writelines(printable(line.removesuffix("\n")) + "\n" for line in lines)
        else:
            with path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
