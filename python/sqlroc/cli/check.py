"""`sqlroc check`."""

from typing import Any

import click

from sqlroc.api.checks import all_checks
from sqlroc.cli.opening import DB_OPTION
from sqlroc.cli.sql import SQL_OPTIONS
from sqlroc.engines.connect import engine_for
from sqlroc.engines.duck import private_duckdb
from sqlroc.rendering.dialects import dialect_named


def check_command() -> click.Command:
    return click.Command(
        "check",
        callback=_check,
        params=[DB_OPTION, *SQL_OPTIONS],
        help="Prove the macros on the fixtures, here or in your own database. It creates nothing.",
        epilog="\b\nExamples:\n  sqlroc check --db postgresql://me@host/db\n  sqlroc check --sql --dialect snowflake",
    )


def _check(**options: Any) -> None:
    engine = engine_for(options["db"], options["dialect"]) if options["db"] else private_duckdb()
    if options["sql"]:
        dialect = dialect_named(options["dialect"] or engine.dialect)
        click.echo("\n\n".join(f"{check.sql(dialect)};" for check in all_checks(dialect)))
        return
    checks = all_checks(engine.dialect)
    failed = 0
    for check in checks:
        fault = check.fault(engine)
        click.echo(f"{'FAIL' if fault else 'pass'}  {check.name}{f': {fault}' if fault else ''}")
        failed += bool(fault)
    click.echo(f"{len(checks) - failed} passed, {failed} failed on {engine.dialect}")
    if failed:
        raise SystemExit(1)
