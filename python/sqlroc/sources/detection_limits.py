"""Results such as `<5` and `>1000` are stored as infinities. That is sound only where their rank is certain."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlroc.catalog.library import macros_for
from sqlroc.engines.duck import DuckDB
from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.rendering.translation import Column
from sqlroc.sources.uses import items_of

_NEED_VALUES = ("calibrate", "calibration_curve", "calibration_summary", "decision_curve", "fit_isotonic", "fit_platt")


class Censored(NamedTuple):
    """A score, and the column that holds the limit of each of its unmeasured results."""

    score: Column
    limit: str


def check_limits(
    engine: DuckDB, table: str, columns: Sequence[Censored], macro: str, arguments: Mapping[str, Any]
) -> None:
    rows = f"(select * from {table} where {arguments.get('where') or 'true'})"
    for column in columns:
        title = f"score {column.score.name}"
        example = engine.fetch(f"select {column.limit}.spelt from {rows} where {column.limit} is not null limit 1")
        if not example.values:
            continue
        if macro in _NEED_VALUES:
            raise DataError(f"{title} holds {example.values[0][0]!r}, which has a rank but no value, as {macro} needs.")
        for spelt, rival in engine.fetch(_uncertain_order(rows, column, arguments)).values:
            raise DataError(
                f"{title} holds {spelt!r} and also {rival}, so their order is not certain. "
                "Write every result beyond the limit as that limit, or group by the assay."
            )
        for query in _uncertain_flags(rows, column, arguments):
            for spelt, threshold in engine.fetch(query).values:
                raise DataError(
                    f"{title} holds {spelt!r}, which may lie on either side of the threshold {threshold:g}. "
                    "Choose a threshold within the measured range."
                )


def _uncertain_order(rows: str, column: Censored, arguments: Mapping[str, Any]) -> str:
    """Within each curve, no other result may reach into the range that a limit leaves open."""
    score, limit = column
    keys = [key for name in ("group_by", "model") for key in items_of(arguments.get(name)) if key is not None]
    curve = f"over (partition by {', '.join(keys)})" if keys else "over ()"
    nearest = f"coalesce({limit}.bound, {score})"
    below, above = f"{limit} is not null and {score} < 0", f"{limit} is not null and {score} > 0"
    return f"""
        select {limit}.spelt, sqlroc_rival from (
            select {limit}, {score}, case
                when {below} then min(case when not ({below}) then {nearest} end) {curve}
                when {above} then max(case when not ({above}) then {nearest} end) {curve}
            end as sqlroc_rival
            from {rows}
            where not isnan({score})
        )
        where ({below} and sqlroc_rival < {limit}.bound) or ({above} and sqlroc_rival > {limit}.bound)
            or ({limit}.included and sqlroc_rival = {limit}.bound)
        limit 1"""


def _uncertain_flags(rows: str, column: Censored, arguments: Mapping[str, Any]) -> list[str]:
    score, limit = column
    number = macros_for("duckdb").real_number
    listed = [value for value in items_of(arguments.get("thresholds")) if value is not None and abs(value) < 1e308]
    thresholds = [number(value) for value in ([min(listed), max(listed)] if listed else [])]
    if arguments.get("threshold") is not None:
        thresholds.append(_for_model(arguments["threshold"], number, score, arguments))
    direction = _for_model(arguments.get("direction") or "higher", duckdb_text, score, arguments)
    # `<=5` may be 5, which a threshold of 5 flags; under "lower" it is flagged in any case.
    at_risk = f"{limit}.included and ({score} < 0) = (coalesce({direction}, 'higher') = 'higher')"
    return [
        f"""
        select {limit}.spelt, {threshold} from {rows}
        where isfinite({threshold}) and (
            ({score} < 0 and {threshold} < {limit}.bound) or ({score} > 0 and {threshold} > {limit}.bound)
            or ({threshold} = {limit}.bound and {at_risk}))
        limit 1"""
        for threshold in thresholds
    ]


def _for_model(value: Any, as_sql: Any, score: Column, arguments: Mapping[str, Any]) -> str:
    """An argument that may differ by model, as SQL."""
    if not isinstance(value, Mapping):
        return str(as_sql(value))
    scores = arguments["score"]
    name = next(key for key, item in scores.items() if item is score) if isinstance(scores, Mapping) else score.name
    model = duckdb_text(name) if arguments.get("model") is None else f"cast({arguments['model']} as varchar)"
    cases = " ".join(f"when {duckdb_text(key)} then {as_sql(item)}" for key, item in value.items())
    return f"case {model} {cases} end"
