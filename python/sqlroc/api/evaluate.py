"""The Python entry point."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

from sqlroc.api.evaluation import Evaluation
from sqlroc.api.methods import Cost, Threshold
from sqlroc.api.study import StudyTable, counts_table, require_level
from sqlroc.catalog.declarations import input_arguments
from sqlroc.errors import ArgumentError
from sqlroc.markers import UNSET, Expr, Unset
from sqlroc.query.classes import as_scores, by_class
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
    columns = {} if classes is None else by_class(arguments.get("score"), classes)
    if columns:
        arguments |= as_scores(columns, positive)
    file_options = {name: given[name] for name in FILE_OPTIONS}
    runner, defaults = open_runner(source, arguments, file_options, connection, dialect)
    if len(columns) != 2:
        return Evaluation(runner, defaults, runner if columns else None)
    columns[arguments["positive"]] = runner.inputs["score"]
    return Evaluation(runner, defaults, runner.replacing({"score": columns, "positive": None}))


def two_by_two(
    *, tp: int, fp: int, fn: int, tn: int, confidence: float = 0.95, prevalence: float | None = None
) -> StudyTable:
    """Sensitivity, specificity, predictive values and likelihood ratios from four counts, each with its interval.

    Arguments:
        tp, fp, fn, tn: True positives, false positives, false negatives and true negatives.
        confidence: Level of the intervals.
        prevalence: Restates the predictive values for this share of positives.

    Columns:
        tp, fp, fn, tn: The counts.
        sensitivity, specificity, ppv, npv, lr_positive, lr_negative: Each also with _low and _high.

    Example:
        sqlroc.two_by_two(tp=172, fp=135, fn=28, tn=665)
    """
    for name, count in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items():
        if isinstance(count, bool) or not isinstance(count, Real | Decimal) or count % 1 != 0 or count < 0:
            raise ArgumentError(f"{name} must be a whole number of cases, 0 or more, not {count!r}.")
    counts = evaluate_table(score=[1, 0], positives=[int(tp), int(fn)], negatives=[int(fp), int(tn)], threshold=1)
    return counts_table(counts.confusion_matrix(confidence=require_level(confidence), prevalence=prevalence))
