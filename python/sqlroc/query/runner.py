"""Renders macros for one open source and runs them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlroc.catalog.declarations import Kind, argument, declaration
from sqlroc.catalog.library import macros_for
from sqlroc.engines.base import Rows
from sqlroc.errors import DataError, SqlrocError
from sqlroc.markers import Expr
from sqlroc.query.detection_limits import check_limits, spellings
from sqlroc.query.naming import named
from sqlroc.query.needs import USES, items_of, needs_of, typed
from sqlroc.query.probing import ONE_READING, Prober
from sqlroc.query.rounds import fitted_by_rounds
from sqlroc.rendering.dialects import trait
from sqlroc.rendering.render import call_macro
from sqlroc.rendering.translation import Translator
from sqlroc.sources.base import Source
from sqlroc.sources.paths import files_named_in

T = TypeVar("T")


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
        self._prober = Prober(source)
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

    def accepted(self, own: Mapping[str, Any], every_column: bool = False) -> dict[str, Any]:
        """A macro's own arguments with names for arrays. The columns that they use are kept as they are now."""
        own = self._named(own)
        if every_column or any(argument(name).kind in USES for name in own):
            self._keep(own, every_column)
        return own

    def replacing(self, inputs: Mapping[str, Any]) -> "Runner":
        """The same source with some other input arguments. None removes one."""
        other = Runner(self.source, {**self.inputs, **inputs}, self._standalone)
        other.other_files, other._prober = self.other_files, self._prober
        other._users_sql |= self._users_sql
        return other

    @contextmanager
    def reading(self, macro: str | None, own: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The table and the translated arguments. `own` may also replace input arguments."""
        about = declaration(macro) if macro else None
        inputs = {name: value for name, value in self._translated.items() if not about or name not in about.ignored}
        arguments = inputs | self._translate(own)
        with self.source.reading(needs_of(arguments, self.source, bool(about and about.gives_rows))) as table:
            if not self._standalone:
                check_limits(self.source, arguments, bool(about and about.needs_values))
            yield self.source.standalone(table) if self._standalone else table, typed(arguments, self.source)

    def limit_spellings(self) -> dict[str, dict[float, str]]:
        """For each score with detection limits, by its name, how its file writes -inf and inf: '<5', '>1000'."""
        with self.source.reading(needs_of(self._translated, self.source)):
            return spellings(self.source, self._translated)

    def sql(self, macro: str, own: Mapping[str, Any]) -> str:
        with self.reading(macro, own) as (table, arguments):
            return self._renderer(macro, table, arguments)()

    def fetch(self, macro: str, own: Mapping[str, Any]) -> Rows:
        return self.run(self.engine.fetch, macro, own)

    def run(self, fetch: Callable[[str], T], macro: str, own: Mapping[str, Any]) -> T:
        with self.reading(macro, own) as (table, arguments):
            is_fragile = self.engine.failure_aborts_transaction()
            sql = self._renderer(macro, table, arguments)
            query = sql()
            if is_fragile:
                self._raise_first_problem(sql)
            try:
                return fetch(query)
            except DataError as error:
                if macros_for().unstable_source()[:40] not in str(error):
                    # Each engine wraps or cuts a guard's message in its own way. As a value it comes whole.
                    self._raise_first_problem(sql)
                elif (arguments.get("plan") or "auto") == "auto":
                    self._prober.is_unstable = True
                    return fetch(sql(**ONE_READING))
                raise

    def _named(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        arguments = named(arguments, self.source)
        for name, value in arguments.items():
            self._users_sql.update(item.sql for item in items_of(value) if isinstance(item, Expr))
            if argument(name).kind in (Kind.PREDICATE, Kind.TABLE) and isinstance(value, str):
                self._users_sql.add(value)
        return arguments

    def _translate(self, own: Mapping[str, Any]) -> dict[str, Any]:
        cuts = [value for name, value in own.items() if argument(name).kind in (Kind.THRESHOLD, Kind.THRESHOLDS)]
        may_be_levels = any(isinstance(item, str) for value in cuts for item in items_of(value))
        return self._translator.arguments(own, may_be_levels and self.has_levels())

    def has_levels(self) -> bool:
        with self.source.reading(needs_of(self._translated, self.source)):
            scores = items_of(typed(self._translated, self.source).get("score"))
        return "levels" in self.inputs or any(score.levels for score in scores)

    def _keep(self, own: Mapping[str, Any], every_column: bool = False) -> None:
        # A fault is raised again when rows are first asked for.
        with suppress(SqlrocError):
            self.source.keep(needs_of(self._translated | self._translate(own), self.source, every_column))

    def _renderer(self, macro: str, table: str, arguments: Mapping[str, Any]) -> Callable[..., str]:
        """Renders the macro with what only the data can tell it, and any further settings."""

        def render(**settings: Any) -> str:
            return call_macro(macro, table, {**arguments, **settings}, self.engine.dialect)

        about = declaration(macro)
        if self._standalone or "plan" in about.refused:
            return render
        if about.fits_by_rounds and not trait(self.engine.dialect, "has_recursion"):
            return partial(render, fitted_so_far=fitted_by_rounds(self.engine, lambda last: render(fitted_so_far=last)))
        return partial(render, **self._prober.settings(render, table, arguments))

    def _raise_first_problem(self, sql: Callable[..., str]) -> None:
        # The first guard alone comes first: it holds the limits that keep later stages small.
        for query in dict.fromkeys(sql(problems_only=of) for of in ("first", "all")):
            for (problem,) in self.engine.fetch(query).values:
                raise DataError(problem.removeprefix("sqlroc: ")) from None
