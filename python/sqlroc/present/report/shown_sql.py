"""The SQL that each section shows, safe to pass on: it names a table and nothing of where that lives."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlroc.markers import Expr
from sqlroc.query.runner import Runner
from sqlroc.rendering.render import call_macro
from sqlroc.rendering.translation import Translator

STAND_IN = "scored"
_QUOTED_NAMES = re.compile(r"""(["`])[^"`/\\]+\1(\.(["`])[^"`/\\]+\3)*""")
_SUBQUERY = re.compile(r"\b(select|from)\b", re.IGNORECASE)


class Query(NamedTuple):
    macro: str
    sql: str


class ShownSql:
    """A file, a frame or a query may hold a path or a password, and so may a filter that reads another table."""

    def __init__(self, runner: Runner) -> None:
        self.dialect = runner.engine.dialect
        self._translator = Translator(self.dialect, runner.source)
        self._inputs = dict(runner.inputs)
        where = self._inputs.get("where", "")
        self.omits_filter = _reads_a_table(where.sql if isinstance(where, Expr) else where)
        if self.omits_filter:
            del self._inputs["where"]
        table = runner.source.table("summary", self._translator.arguments(runner.inputs))
        self.is_stand_in = self.omits_filter or bool(runner.source.files) or not _QUOTED_NAMES.fullmatch(table)
        self._table = STAND_IN if self.is_stand_in else table

    def query(self, macro: str, own: Mapping[str, Any]) -> Query:
        arguments = self._translator.arguments({**self._inputs, **own})
        if self.dialect == "duckdb":
            # The portable plan reads best, and gives the same results.
            arguments["plan"] = "group"
        return Query(macro, call_macro(macro, self._table, arguments, self.dialect))


def _reads_a_table(predicate: str) -> bool:
    plain = re.sub(r"\bdistinct\s+from\b|\bextract\s*\(\s*\w+\s+from\b", "", predicate, flags=re.IGNORECASE)
    return bool(_SUBQUERY.search(plain))
