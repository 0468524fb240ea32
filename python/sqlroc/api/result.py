"""The table that a macro gives."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlroc.engines.base import Rows
from sqlroc.errors import SqlrocError
from sqlroc.query.runner import Runner

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

    from sqlroc.present.charts import Chart

_COUNTS = {
    "tp",
    "fp",
    "tn",
    "fn",
    "n_positive",
    "n_negative",
    "n_missing",
    "positives",
    "negatives",
    "cases",
    "support",
}
_TRUTHS = {"feasible", "pooled", "converged"}


class Result:
    """A query that runs when its rows are first asked for."""

    def __init__(self, runner: Runner, macro: str, arguments: Mapping[str, Any]) -> None:
        self.runner = runner
        self.macro = macro
        self.arguments = dict(arguments)

    @property
    def sql(self) -> str:
        return self.runner.sql(self.macro, self.arguments)

    @property
    def columns(self) -> list[str]:
        return self.table.columns

    @cached_property
    def table(self) -> Rows:
        """The column names, and each row as a tuple."""
        return alike_on_every_engine(self.runner.fetch(self.macro, self.arguments), self.runner)

    def rows(self) -> list[dict[str, Any]]:
        """Each row as a dict. NULL is None."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.table.values]

    def to_pandas(self) -> "pandas.DataFrame":
        return self._frame("pandas", "pandas", "DataFrame")

    def to_polars(self) -> "polars.DataFrame":
        frame: polars.DataFrame = self._frame("polars", "polars", "DataFrame")
        return frame

    def to_arrow(self) -> "pyarrow.Table":
        return self._frame("arrow", "pyarrow", "table")

    def plot(self, kind: str | None = None) -> "Chart":
        """A chart to show or `save`. `kind` picks another view where a result has several."""
        from sqlroc.present.charts import chart_for

        return chart_for(self, kind)

    def _repr_html_(self) -> str:
        from sqlroc.present.notebook import result_as_html

        return result_as_html(self)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    def __len__(self) -> int:
        return len(self.table.values)

    def __repr__(self) -> str:
        from sqlroc.present.tables import result_as_text

        return result_as_text(self)

    def _frame(self, library: str, module: str, constructor: str) -> Any:
        try:
            build = getattr(import_module(module), constructor)
        except ImportError:
            raise SqlrocError(f"to_{library}() needs the package {module}. rows() needs none.") from None
        if self.runner.engine.dialect == "duckdb" and (library != "polars" or _installed("pyarrow")):
            frame = self.runner.run(partial(self.runner.engine.frame, library=library), self.macro, self.arguments)
            if frame is not None:
                return frame
        return build({name: [row[place] for row in self.table.values] for place, name in enumerate(self.columns)})


def alike_on_every_engine(rows: Rows, runner: Runner) -> Rows:
    """Drivers give sums as decimals or floats, truths as 0 or 1, and Snowflake our names in capitals."""
    if not rows.values and runner.engine.dialect != "snowflake":
        return rows
    groups = runner.group_names
    names = [
        name.lower() if runner.engine.dialect == "snowflake" and name not in groups else name for name in rows.columns
    ]
    columns = [
        values if name in groups else _tidied(name, values)
        for name, values in zip(names, zip(*rows.values, strict=True), strict=False)
    ]
    return Rows(names, list(zip(*columns, strict=True)))


def _tidied(name: str, values: Sequence[Any]) -> Sequence[Any]:
    kinds = set(map(type, values))
    if name in _TRUTHS:
        return [None if value is None else bool(value) for value in values]
    if name in _COUNTS and kinds & {float, Decimal} and all(value is None or value % 1 == 0 for value in values):
        return [None if value is None else int(value) for value in values]
    if Decimal in kinds and not name.endswith(("threshold", "score", "fold", "group_a", "group_b")):
        return [None if value is None else float(value) for value in values]
    return values


def _installed(package: str) -> bool:
    from importlib.util import find_spec

    return find_spec(package) is not None
