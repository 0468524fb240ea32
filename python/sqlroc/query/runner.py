"""Renders macros for one open source and runs them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from sqlroc.catalog.arguments import INPUT_ARGUMENTS
from sqlroc.catalog.library import macros_for
from sqlroc.engines.base import Rows
from sqlroc.errors import DataError
from sqlroc.rendering.render import call_macro
from sqlroc.rendering.translation import Translator
from sqlroc.sources.base import Source

T = TypeVar("T")

# Below the probe's own sample, the simplest plan is also the quickest to prepare.
_SMALL = 20_000


class Runner:
    def __init__(self, source: Source, inputs: Mapping[str, Any]) -> None:
        self.source = source
        self.engine = source.engine
        self.input_files = [*source.files, *source.engine.files]
        self.inputs = {name: value for name, value in inputs.items() if value is not None}
        if "positives" in self.inputs and {"positives_squares", "negatives_squares"} <= source.types.keys():
            self.inputs.setdefault("weighted", True)
        self._translator = Translator(self.engine.dialect, source)
        self._translated = self._translator.arguments(self.inputs)
        groups = self._translated.get("group_by", [])
        self.group_names = [group.name for group in (groups if isinstance(groups, list) else [groups])]
        self._plan: str | None = None

    def sql(self, macro: str, own: Mapping[str, Any], **settings: Any) -> str:
        """`own` may also replace input arguments. `settings` go to the macro untranslated."""
        arguments = self._translated | self._translator.arguments(own)
        table = self.source.table(macro, arguments)
        if self._chooses_plan() and "plan" not in settings:
            arguments["plan"] = self._probed_plan(table, arguments)
        return call_macro(macro, table, {**arguments, **settings}, self.engine.dialect)

    def fetch(self, macro: str, own: Mapping[str, Any], **settings: Any) -> Rows:
        return self.run(self.engine.fetch, macro, own, **settings)

    def run(self, fetch: Callable[[str], T], macro: str, own: Mapping[str, Any], **settings: Any) -> T:
        is_fragile = self.engine.failure_aborts_transaction()
        sql = self.sql(macro, own, **settings)
        if is_fragile:
            self._raise_first_problem(macro, own, settings)
        try:
            return fetch(sql)
        except DataError as error:
            unstable = macros_for(self.engine.dialect).unstable_source_message().removeprefix("sqlroc: ")
            if unstable[:40] not in str(error):
                # Each engine wraps or cuts a guard's message in its own way. As a value it comes whole.
                self._raise_first_problem(macro, own, settings)
            elif self._plan != "group" and self.inputs.get("plan", "auto") == "auto":
                self._plan = "group"
                return fetch(self.sql(macro, own, **settings | {"plan": "group"}))
            raise

    def _raise_first_problem(self, macro: str, own: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
        # The first guard alone comes first: it holds the limits that keep later stages small.
        queries = [
            self.sql(macro, own, **{**settings, "plan": "group", "problems_only": of}) for of in ("first", "all")
        ]
        for sql in dict.fromkeys(queries):
            for (problem,) in self.engine.fetch(sql).values:
                raise DataError(problem.removeprefix("sqlroc: ")) from None

    def _chooses_plan(self) -> bool:
        return self.engine.dialect == "duckdb" and self.inputs.get("plan", "auto") == "auto"

    def _probed_plan(self, table: str, arguments: Mapping[str, Any]) -> str:
        small = self.source.size is not None and self.source.size < _SMALL
        if small or arguments.get("score") is None or arguments.get("label") is None:
            return "group"
        if self._plan is None:
            inputs = {name: value for name, value in arguments.items() if name in INPUT_ARGUMENTS}
            self._plan = self.engine.fetch(call_macro("probe_plan", table, inputs, "duckdb")).values[0][0]
        return self._plan
