"""From what a caller passes to a runner."""

from collections.abc import Mapping
from typing import Any

from sqlroc.catalog.declarations import COSTS
from sqlroc.errors import ArgumentError
from sqlroc.markers import Token
from sqlroc.query.naming import named
from sqlroc.query.needs import names_asked_for
from sqlroc.query.runner import Runner
from sqlroc.sources.opening import open_source

# These are the macros' own arguments, for which an evaluation holds defaults.
DEFAULTS = ("threshold", *COSTS, "predicted")


def open_runner(
    source: Any,
    arguments: Mapping[str, Any],
    file_options: Mapping[str, Any],
    connection: Any = None,
    dialect: str | None = None,
    standalone: bool = False,
) -> tuple[Runner, dict[str, Any]]:
    """The runner, and the defaults among the arguments."""
    for name in ("score", "label") if source is None else ():
        if isinstance(arguments.get(name), str | Token):
            raise ArgumentError(f"{name} names a column, but no source was given.")
    options = {name: value for name, value in file_options.items() if value is not None}
    opened = open_source(source, connection, dialect, options, lambda: names_asked_for(named(arguments, None)))
    runner = Runner(opened, {name: value for name, value in arguments.items() if name not in DEFAULTS}, standalone)
    defaults = runner.accepted({name: arguments[name] for name in DEFAULTS if name in arguments})
    if not opened.names:
        raise ArgumentError("there are no columns. Give a source, or arrays for score and label.")
    return runner, defaults
