"""Results such as `<5` and `>1000` are stored as infinities. That is sound only where their rank is certain."""

from collections.abc import Callable, Mapping
from typing import Any

from sqlroc.errors import DataError
from sqlroc.query.needs import items_of
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.rendering.translation import Column
from sqlroc.sources.base import Source


def check_limits(source: Source, arguments: Mapping[str, Any], needs_values: bool) -> None:
    for name, score, rows, limit in _censored(source, arguments):
        fetch, title = source.engine.fetch, f"column {score.name!r}"
        if needs_values:
            for (spelt,) in fetch(f"select {limit}.spelt from {rows} where {limit} is not null limit 1").values:
                raise DataError(f"{title} holds {spelt!r}, which has a rank but no value to compute with.")
        for spelt, rival in fetch(_uncertain_order(rows, score, limit, arguments)).values:
            raise DataError(
                f"{title} holds {spelt!r} and also {rival}, so their order is not certain. "
                "Write every result beyond the limit as that limit, or group by the assay."
            )
        for query in _uncertain_flags(rows, name, score, limit, arguments):
            for spelt, threshold in fetch(query).values:
                raise DataError(
                    f"{title} holds {spelt!r}, which may lie on either side of the threshold {threshold:g}. "
                    "Choose a threshold within the measured range."
                )


def spellings(source: Source, arguments: Mapping[str, Any]) -> dict[str, dict[float, str]]:
    """For each score with limits, how -inf and inf are written. Of `<2` and `<5`, the one that is true of both."""
    found = {}
    for name, score, rows, limit in _censored(source, arguments):
        widest = f"sign({score}) * {limit}.bound nulls last, {limit}.included desc, {limit}.spelt"
        query = (
            f"select {score}, first({limit}.spelt order by {widest}) from {rows} where {limit} is not null group by 1"
        )
        found[name] = {row[0]: row[1] for row in source.engine.fetch(query).values}
    return found


def _censored(source: Source, arguments: Mapping[str, Any]) -> list[tuple[str, Column, str, str]]:
    """Each such score's name and column, the rows that count, and the column of its limits."""
    scores = arguments.get("score")
    by_name = scores if isinstance(scores, Mapping) else {score.name: score for score in items_of(scores)}
    return [
        (name, score, f"(from {limits.table} where {arguments.get('where') or 'true'})", limits.column)
        for name, score in by_name.items()
        if (limits := source.limits(score))
    ]


def _uncertain_order(rows: str, score: Column, limit: str, arguments: Mapping[str, Any]) -> str:
    """Within each curve, no other result may reach into the range that a limit leaves open."""
    keys = [key for name in ("group_by", "model") for key in items_of(arguments.get(name))]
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


def _uncertain_flags(rows: str, name: str, score: Column, limit: str, arguments: Mapping[str, Any]) -> list[str]:
    def for_model(value: Any, as_sql: Callable[[Any], str]) -> str:
        if not isinstance(value, Mapping):
            return as_sql(value)
        model = duckdb_text(name) if arguments.get("model") is None else f"cast({arguments['model']} as varchar)"
        cases = " ".join(f"when {duckdb_text(key)} then {as_sql(item)}" for key, item in value.items())
        return f"case {model} {cases} end"

    listed = [value for value in items_of(arguments.get("thresholds")) if abs(value) < 1e308]
    thresholds = [_number(value) for value in ([min(listed), max(listed)] if listed else [])]
    if arguments.get("threshold") is not None:
        thresholds.append(for_model(arguments["threshold"], _number))
    direction = for_model(arguments.get("direction") or "higher", duckdb_text)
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


def _number(value: Any) -> str:
    return f"try_cast({value if isinstance(value, Column) else duckdb_text(str(value))} as double)"
