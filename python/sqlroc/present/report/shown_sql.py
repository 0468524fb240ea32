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
from sqlroc.rendering.translation import Column, Scalar

STAND_IN = "scored"
_QUOTED_NAMES = re.compile(r"""(["`])[^"`/\\]+\1(\.(["`])[^"`/\\]+\3)*""")


class Query(NamedTuple):
    """It is shown `when` those conditions of the page's state hold."""

    title: str
    sql: str
    when: str = ""


class Blank(Scalar):
    """A place in the SQL that the page's script fills from its state, with a constant that needs no cast."""

    is_exact = True


def blank(name: str) -> Blank:
    return Blank(f"@sqlroc_{name}@")


class ShownSql:
    """A file, a query or an expression may hold a path or a password. A plain name stands in for each."""

    def __init__(self, runner: Runner) -> None:
        self.dialect = runner.engine.dialect
        with runner.reading(None, {}) as (table, arguments):
            self.omits_filter = is_private(arguments.get("where") or "")
        self.is_stand_in = self.omits_filter or bool(runner.source.files) or not _QUOTED_NAMES.fullmatch(table)
        self._table = STAND_IN if self.is_stand_in else table

    def query(self, runner: Runner, macro: str, own: Mapping[str, Any] = {}, blanks: Mapping[str, Any] = {}) -> Query:
        with runner.reading(macro, own) as (_, given):
            arguments = {name: mapped(value, partial(self._public, name), str) for name, value in given.items()}
        if self.omits_filter:
            del arguments["where"]
        if self.dialect == "duckdb":
            # The portable plan reads best, and gives the same results.
            arguments["plan"] = "group"
        return Query(macro, call_macro(macro, self._table, {**arguments, **blanks}, self.dialect))

    def _public(self, name: str, sql: str) -> str:
        if isinstance(sql, Column) and sql.startswith("(") and is_private(sql):
            return Column.of(sql.alias, sql.name, self.dialect)
        is_condition = argument(name).kind is Kind.PREDICATE
        return quote_name(name, self.dialect) if is_condition and is_private(sql) else sql
