"""The `sqlroc` command: finds the subcommand, and turns errors into one message."""

import io
import os
import signal
import sys

import click

from sqlroc.catalog.declarations import declaration, public_macros
from sqlroc.cli.check import check_command
from sqlroc.cli.commands import macro_command, report_command
from sqlroc.cli.study import diagnostic_table_command, two_by_two_command
from sqlroc.errors import SqlrocError, suggestion
from sqlroc.present.formatting import printable
from sqlroc.sources.paths import is_file

_EXAMPLES = """\b
Examples:
  sqlroc scored.csv --score p --label churned
  sqlroc roc-auc scored.parquet --score p --label churned --group-by region --format json
  sqlroc best-threshold scored --db postgresql://me@host/db --score p --label churned --min-recall 0.9
  sqlroc roc-auc analytics.scored --score p --label churned --sql --dialect bigquery
"""
_OTHER_COMMANDS = {
    "report": report_command,
    "diagnostic-table": diagnostic_table_command,
    "two-by-two": two_by_two_command,
    "check": check_command,
}


class Commands(click.Group):
    """Builds only the command that is called, and takes a first word that names none as a source."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_OTHER_COMMANDS, *(macro.replace("_", "-") for macro in public_macros())]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        macro = cmd_name.replace("-", "_")
        if macro in public_macros():
            return macro_command(macro)
        build = _OTHER_COMMANDS.get(cmd_name.replace("_", "-"))
        return build() if build else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names = self.list_commands(ctx)
        if args and args[0].replace("_", "-") not in [*names, "-h", "--help", "--version"]:
            if len(args) > 1 and not args[0].startswith("-") and not args[1].startswith("-"):
                if is_file(args[0]):
                    ctx.fail("Give one source. For several files, put a glob in quotes, as in 'days/*.csv'.")
                ctx.fail(f"There is no command {args[0]!r}. {suggestion(args[0], names)}")
            args = ["report", *args]
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, (build().help or "").split("\n")[0]) for name, build in _OTHER_COMMANDS.items()])
        with formatter.section("Commands that run one macro"):
            formatter.write_dl([(macro.replace("_", "-"), declaration(macro).summary) for macro in public_macros()])


@click.group(
    cls=Commands,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="sqlroc")
def sqlroc() -> None:
    """Evaluate a classifier or diagnostic test in SQL, where the data lives."""


def main() -> None:
    # Unwinding, unlike being killed, removes spill files and half-written output.
    for number in (getattr(signal, name, signal.SIGTERM) for name in ("SIGTERM", "SIGHUP", "SIGQUIT")):
        # nohup asks for the work to go on.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sqlroc(prog_name="sqlroc", standalone_mode=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(130)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except BrokenPipeError:
        _drop_output()
        sys.exit(1)
    except Exception as error:
        if os.environ.get("SQLROC_DEBUG"):
            raise
        _drop_output()
        is_expected = isinstance(error, SqlrocError | OSError)
        cause = error if is_expected else f"{error!r}. Set SQLROC_DEBUG=1 to see where."
        click.echo(f"Error: {printable(cause)}", err=True)
        sys.exit(1)


def _drop_output() -> None:
    """Python flushes once more on exit, and would complain of a closed pipe or a full disk again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
