"""The Python entry point."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from sqlroc.api.evaluation import Evaluation
from sqlroc.api.methods import Cost, Threshold
from sqlroc.catalog.declarations import input_arguments
from sqlroc.markers import UNSET, Expr, Unset
from sqlroc.query.classes import by_class
from sqlroc.query.opening import DEFAULTS, open_runner
from sqlroc.sources.opening import FILE_OPTIONS

Direction = Literal["higher", "lower"]


def evaluate_table(
    source: Any = None,
    *,
    score: Any = None,
    label: Any = None,
    positive: Any = None,
    classes: Iterable[Any] | None = None,
    levels: Sequence[Any] | Mapping[str, Sequence[Any]] | None = None,
    direction: Direction | Mapping[str, Direction] | None = None,
    digits: int | None = None,
    model: Any = None,
    id: Any = None,
    group_by: str | Expr | Sequence[Any] | None = None,
    slice_by: str | Expr | Sequence[Any] | None = None,
    time: Any = None,
    every: Literal["hour", "day", "week", "month", "quarter", "year"] | None = None,
    rolling: int | None = None,
    where: str | Expr | None = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    positives: Any = None,
    negatives: Any = None,
    weighted: bool | None = None,
    tp: Any = None,
    fp: Any = None,
    tn: Any = None,
    fn: Any = None,
    plan: Literal["auto", "group", "ranges", "sort", "gaps"] | None = None,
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
    header: bool | None = None,
    missing: Any = None,
) -> Evaluation:
    """Opens a source of scored rows. The methods of the result each run one macro on it.

    `source` is a table or view on `connection`; a file or glob; a pandas, Polars or Arrow table;
    a DuckDB relation; or `expr("select ...")`. Leave it out to pass arrays in place of names.
    `predicted`, `threshold` and the costs are defaults for the methods and the report.
    With `classes`, `score` is a matrix with a column for each, such as `predict_proba` gives.
    `connection` is a vendor's own client, a DB-API connection, a SQLAlchemy engine or connection,
    a Spark session, a database file or a URL; `dialect` is needed only where its driver does not tell.
    `sheet`, `delimiter`, `decimal`, `encoding`, `date_format`, `header` and `missing` settle what a file leaves open.

    Arrays, frames and files are evaluated as they are now. A table is read when a result is.
    """
    given = dict(locals())
    # None is a threshold: the one that flags nobody.
    names = [*input_arguments(), *DEFAULTS]
    arguments = {name: given[name] for name in names if given[name] is not None or name == "threshold"}
    if threshold is UNSET:
        del arguments["threshold"]
    if classes is not None:
        arguments = by_class(arguments, classes)
    file_options = {name: given[name] for name in FILE_OPTIONS}
    runner, defaults = open_runner(source, arguments, file_options, connection, dialect)
    return Evaluation(runner, defaults, classes is not None and isinstance(arguments["score"], Mapping))
