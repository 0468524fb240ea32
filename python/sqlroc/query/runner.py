"""Renders macros for one open source and runs them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlroc.catalog.arguments import ARGUMENTS, INPUT_ARGUMENTS, Kind
from sqlroc.catalog.library import macros_for
from sqlroc.engines.base import Rows
from sqlroc.errors import DataError, SqlrocError
from sqlroc.markers import Expr
from sqlroc.query.detection_limits import check_limits, spellings
from sqlroc.query.naming import named
from sqlroc.query.needs import GIVE_EVERY_COLUMN, NEED_VALUES, USES, items_of, needs_of, typed
from sqlroc.rendering.render import call_macro
from sqlroc.rendering.translation import Translator
from sqlroc.sources.base import Source
from sqlroc.sources.paths import files_named_in

T = TypeVar("T")

# Below the probe's own sample, the simplest plan is also the quickest to prepare.
_SMALL = 20_000


class Runner:
    """A `standalone` one only renders: SQL that runs without sqlroc, and may hold a BI tool's placeholders."""

    def __init__(self, source: Source, inputs: Mapping[str, Any], standalone: bool = False) -> None:
        self.source = source
        self.engine = source.engine
        self.other_files: list[Path] = []
        self._standalone = standalone
        self._users_sql = {source.query}
        self.inputs = self._named({name: value for name, value in inputs.items() if value is not None})
        if "positives" in self.inputs and {"positives_squares", "negatives_squares"} <= set(source.names):
            self.inputs.setdefault("weighted", True)
        self._translator = Translator(self.engine.dialect, source, allows_tokens=standalone)
        self._translated = self._translator.arguments(self.inputs)
        self.group_names = [group.name for group in items_of(self._translated.get("group_by"))]
        self._plan: str | None = None
        self._keep({})

    @property
    def input_files(self) -> list[Path]:
        """Every file that a query so far may read, and that no output may replace."""
        stored = [str(self.engine.path)] if self.engine.path else []
        # Rows that were read can be drawn after their connection is closed.
        with suppress(SqlrocError):
            stored += self.engine.stored_in()
        mentioned = [file for sql in (*self._users_sql, *stored) for file in files_named_in(sql)]
        databases = [Path(name + log) for name in stored for log in ("", ".wal", "-wal", "-journal")]
        return [*self.source.files, *self.other_files, *mentioned, *databases]

    def accepted(self, macro: str, own: Mapping[str, Any]) -> dict[str, Any]:
        """A macro's own arguments with names for arrays. The columns that they use are kept as they are now."""
        own = self._named(own)
        if macro in GIVE_EVERY_COLUMN or any(ARGUMENTS[name].kind in USES for name in own):
            self._keep(own, macro in GIVE_EVERY_COLUMN)
        return own

    @contextmanager
    def reading(self, macro: str, own: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The table and the translated arguments. `own` may also replace input arguments."""
        arguments = self._translated | self._translator.arguments(own)
        with self.source.reading(needs_of(arguments, self.source, macro in GIVE_EVERY_COLUMN)) as table:
            if not self._standalone:
                check_limits(self.source, arguments, macro in NEED_VALUES)
            yield self.source.standalone(table) if self._standalone else table, typed(arguments, self.source)

    def limit_spellings(self) -> dict[str, dict[float, str]]:
        """For each score with detection limits, by its name, how its file writes -inf and inf: '<5', '>1000'."""
        with self.source.reading(needs_of(self._translated, self.source)):
            return spellings(self.source, self._translated)

    def sql(self, macro: str, own: Mapping[str, Any], **settings: Any) -> str:
        """`settings` go to the macro untranslated."""
        with self.reading(macro, own) as (table, arguments):
            return self._rendered(macro, table, arguments, settings)

    def fetch(self, macro: str, own: Mapping[str, Any], **settings: Any) -> Rows:
        return self.run(self.engine.fetch, macro, own, **settings)

    def run(self, fetch: Callable[[str], T], macro: str, own: Mapping[str, Any], **settings: Any) -> T:
        with self.reading(macro, own) as (table, arguments):

            def sql(**more: Any) -> str:
                return self._rendered(macro, table, arguments, settings | more)

            is_fragile = self.engine.failure_aborts_transaction()
            query = sql()
            if is_fragile:
                self._raise_first_problem(sql)
            try:
                return fetch(query)
            except DataError as error:
                unstable = macros_for(self.engine.dialect).unstable_source_message().removeprefix("sqlroc: ")
                if unstable[:40] not in str(error):
                    # Each engine wraps or cuts a guard's message in its own way. As a value it comes whole.
                    self._raise_first_problem(sql)
                elif self._plan != "group" and self.inputs.get("plan", "auto") == "auto":
                    self._plan = "group"
                    return fetch(sql(plan="group"))
                raise

    def _named(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        arguments = named(arguments, self.source)
        for name, value in arguments.items():
            self._users_sql.update(item.sql for item in items_of(value) if isinstance(item, Expr))
            if ARGUMENTS[name].kind in (Kind.PREDICATE, Kind.TABLE) and isinstance(value, str):
                self._users_sql.add(value)
        return arguments

    def _keep(self, own: Mapping[str, Any], every_column: bool = False) -> None:
        # A fault is raised again when rows are first asked for.
        with suppress(SqlrocError):
            self.source.keep(needs_of(self._translated | self._translator.arguments(own), self.source, every_column))

    def _rendered(self, macro: str, table: str, arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> str:
        if self._chooses_plan() and "plan" not in settings:
            settings = {**settings, "plan": self._probed_plan(table, arguments)}
        return call_macro(macro, table, {**arguments, **settings}, self.engine.dialect)

    def _raise_first_problem(self, sql: Callable[..., str]) -> None:
        # The first guard alone comes first: it holds the limits that keep later stages small.
        for query in dict.fromkeys(sql(plan="group", problems_only=of) for of in ("first", "all")):
            for (problem,) in self.engine.fetch(query).values:
                raise DataError(problem.removeprefix("sqlroc: ")) from None

    def _chooses_plan(self) -> bool:
        return self.engine.dialect == "duckdb" and self.inputs.get("plan", "auto") == "auto" and not self._standalone

    def _probed_plan(self, table: str, arguments: Mapping[str, Any]) -> str:
        small = self.source.size is not None and self.source.size < _SMALL
        if small or arguments.get("score") is None or arguments.get("label") is None:
            return "group"
        if self._plan is None:
            inputs = {name: value for name, value in arguments.items() if name in INPUT_ARGUMENTS}
            self._plan = self.engine.fetch(call_macro("probe_plan", table, inputs, "duckdb")).values[0][0]
        return self._plan
