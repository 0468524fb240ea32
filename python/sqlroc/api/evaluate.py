"""The Python entry point."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from sqlroc.api.evaluation import Cost, Evaluation, Threshold
from sqlroc.catalog.arguments import COSTS, INPUT_ARGUMENTS
from sqlroc.markers import UNSET, Expr, Unset
from sqlroc.query.runner import Runner
from sqlroc.sources.opening import FILE_OPTIONS, open_source

Direction = Literal["higher", "lower"]


def evaluate_table(
    source: Any = None,
    *,
    score: Any = None,
    label: Any = None,
    positive: Any = None,
    direction: Direction | Mapping[str, Direction] | None = None,
    model: Any = None,
    id: Any = None,
    group_by: str | Expr | Sequence[Any] | None = None,
    where: str | Expr | None = None,
    count: Any = None,
    weight: Any = None,
    positives: Any = None,
    negatives: Any = None,
    weighted: bool | None = None,
    tp: Any = None,
    fp: Any = None,
    tn: Any = None,
    fn: Any = None,
    plan: Literal["auto", "group", "sort", "ranges"] | None = None,
    predicted: Any = None,
    threshold: Threshold | Unset = UNSET,
    cost_fn: Cost = None,
    cost_fp: Cost = None,
    cost_tp: Cost = None,
    cost_tn: Cost = None,
    connection: Any = None,
    dialect: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    date_format: str | None = None,
) -> Evaluation:
    """Opens a source of scored rows. The methods of the result each run one macro on it.

    `source` is a table or view on `connection`; a file or glob; a pandas, Polars or Arrow table;
    a DuckDB relation; or `expr("select ...")`. Leave it out to pass arrays in place of names.
    `predicted`, `threshold` and the costs are defaults for the methods and the report.
    `connection` is a DB-API connection, a SQLAlchemy engine or connection, a Spark session,
    a database file or a URL; `dialect` is needed only where its driver does not tell.
    `sheet`, `delimiter`, `decimal`, `encoding` and `date_format` settle what a file leaves open.
    """
    given = locals()
    arguments = {name: given[name] for name in (*INPUT_ARGUMENTS, "predicted", *COSTS) if given[name] is not None}
    if threshold is not UNSET:
        arguments["threshold"] = threshold
    file_options = {name: given[name] for name in FILE_OPTIONS if given[name] is not None}
    opened, arguments = open_source(source, connection, dialect, arguments, file_options)
    inputs = {name: arguments.pop(name) for name in INPUT_ARGUMENTS if name in arguments}
    return Evaluation(Runner(opened, inputs), defaults=arguments)
