"""The SQL that each section shows, safe to pass on: it names a table and nothing of where that lives."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from sqlroc.catalog.declarations import Kind, argument
from sqlroc.query.naming import is_private
from sqlroc.query.needs import mapped
from sqlroc.query.runner import Runner
from sqlroc.rendering.dialects import quote_name
from sqlroc.rendering.render import call_macro
from sqlroc.rendering.translation import Column

STAND_IN = "scored"
_QUOTED_NAMES = re.compile(r"""(["`])[^"`/\\]+\1(\.(["`])[^"`/\\]+\3)*""")


class Query(NamedTuple):
    macro: str
    sql: str


class ShownSql:
    """A file, a query or an expression may hold a path or a password. A plain name stands in for each."""

    def __init__(self, runner: Runner) -> None:
        self.dialect = runner.engine.dialect
        self._runner = runner
        with runner.reading("", {}) as (table, arguments):
            self.omits_filter = is_private(arguments.get("where") or "")
        self.is_stand_in = self.omits_filter or bool(runner.source.files) or not _QUOTED_NAMES.fullmatch(table)
        self._table = STAND_IN if self.is_stand_in else table

    def query(self, macro: str, own: Mapping[str, Any]) -> Query:
        with self._runner.reading("", own) as (_, given):
            arguments = {name: mapped(value, partial(self._public, name), str) for name, value in given.items()}
        if self.omits_filter:
            del arguments["where"]
        if self.dialect == "duckdb":
            # The portable plan reads best, and gives the same results.
            arguments["plan"] = "group"
        return Query(macro, call_macro(macro, self._table, arguments, self.dialect))

    def _public(self, argument: str, sql: str) -> str:
        if isinstance(sql, Column) and sql.startswith("(") and is_private(sql):
            return Column.of(sql.alias, sql.name, self.dialect)
        is_condition = ARGUMENTS[argument].kind is Kind.PREDICATE
        return quote_name(argument, self.dialect) if is_condition and is_private(sql) else sql
