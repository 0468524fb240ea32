"""Periods are the calendar's, in UTC, on every engine and whatever the session's settings."""

from collections import Counter
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta, timezone

import pandas as pd
import pytest
from sqlglot import exp, parse_one

import sqlroc
from sqlroc.rendering.inline import inline_table

# Around a Sunday, a new year, a leap day, both of New York's clock changes, and long gaps. 02:30 on 10 March
# does not exist there, and 05:30 and 06:30 UTC on 3 November are both half past one.
MOMENTS = [
    datetime.fromisoformat(text)
    for text in (
        "2023-12-31 23:59:59",
        "2024-01-01 00:00:00",
        "2024-02-29 12:00:00",
        "2024-03-10 02:30:00",
        "2024-03-10 07:00:00",
        "2024-03-31 23:30:00",
        "2024-04-01 00:30:00",
        "2024-11-03 05:30:00",
        "2024-11-03 06:30:00",
        "2024-12-29 23:00:00",
        "2024-12-31 23:59:59",
        "2025-01-01 00:00:00",
        "2025-01-05 01:00:00",
    )
]
FREQUENCIES = {"hour": "h", "day": "D", "week": "W-SUN", "month": "M", "quarter": "Q", "year": "Y"}
# From the text `plain`, which has no zone, and `zoned`, which is the same moment in India.
COLUMNS = {
    "duckdb": ("cast(plain as date)", "cast(plain as timestamp)", "cast(zoned as timestamptz)"),
    "postgres": ("cast(plain as date)", "cast(plain as timestamp)", "cast(zoned as timestamptz)"),
    "sqlite": ("date(plain)", "plain", "zoned"),
    "clickhouse": ("toDate(plain)", "toDateTime64(plain, 3, 'UTC')", "parseDateTimeBestEffort(zoned, 'Asia/Tokyo')"),
    "spark": ("cast(plain as date)", "cast(plain as timestamp_ntz)", "cast(zoned as timestamp)"),
    "trino": ("date(substr(plain, 1, 10))", "cast(plain as timestamp)", "cast(zoned as timestamp with time zone)"),
}
KINDS = ("a_date", "a_timestamp", "an_instant")
ZONES = {
    "duckdb": ("set timezone = 'America/New_York'", "reset timezone"),
    "postgres": ("set timezone = 'America/New_York'", "reset timezone"),
    "mysql": ("set time_zone = '-05:00'", "set time_zone = default"),
    "clickhouse": ("set session_timezone = 'America/New_York'", "set session_timezone = ''"),
    "spark": ("set time zone 'America/New_York'", "set time zone local"),
    "trino": ("set time zone 'America/New_York'", "set time zone local"),
}
MYSQL_IN_UTC = ("set time_zone = '+00:00'", "set time_zone = default")


@pytest.fixture(scope="session")
def table(warehouse):
    india = timezone(timedelta(hours=5, minutes=30))
    rows = [(str(moment), str(moment.replace(tzinfo=UTC).astimezone(india))) for moment in MOMENTS] + [(None, None)]
    if warehouse.dialect == "mysql":
        warehouse.execute(
            "create table moments (p double, y int, a_date date, a_timestamp datetime, an_instant timestamp null)"
        )
        source = inline_table({"plain": "text", "zoned": "text"}, rows, "mysql")
        instant = "convert_tz(plain, '+00:00', @@session.time_zone)"
        warehouse.execute(f"insert into moments select 0.5, 1, date(plain), plain, {instant} from {source}")
        return "moments"
    source = warehouse.table({"plain": "text", "zoned": "text"}, rows)
    columns = ", ".join(f"{sql} as {kind}" for kind, sql in zip(KINDS, COLUMNS[warehouse.dialect], strict=True))
    kind = {"spark": "temporary view moments", "clickhouse": "table moments engine = Memory"}.get(
        warehouse.name, "table moments"
    )
    warehouse.execute(f"create {kind} as select 0.5 as p, 1 as y, {columns} from {source}")
    return "moments"


@contextmanager
def in_zone(warehouse, setting, resetting):
    warehouse.execute(setting)
    try:
        yield
    finally:
        warehouse.execute(resetting)


def expected_counts(kind, every, rolling):
    """The cases in each window, by pandas' calendar. The row with no time has a period of its own."""
    periods = [pd.Period(moment.date() if kind == "a_date" else moment, FREQUENCIES[every]) for moment in MOMENTS]
    counts = Counter(period + age for period in periods for age in range(rolling or 1) if period + age <= max(periods))
    return [(period.start_time, counts[period]) for period in sorted(counts)] + [(None, 1)]


def assert_periods(warehouse, table, kind, every, rolling=None, is_rendered=False):
    """Python knows a column's type. Rendered SQL, as in dbt, does not."""
    arguments = {"score": "p", "label": "y", "time": kind, "every": every, "rolling": rolling}
    # In MySQL, SQL cannot tell a TIMESTAMP from a DATETIME, so the manual asks for a session in UTC.
    needs_utc = warehouse.dialect == "mysql" and is_rendered and kind == "an_instant"
    with in_zone(warehouse, *(MYSQL_IN_UTC if needs_utc else ZONES.get(warehouse.dialect, ("select 1", "select 1")))):
        if is_rendered:
            rows = warehouse.fetch(sqlroc.render("roc_auc", table, dialect=warehouse.dialect, **arguments))
        else:
            rows = warehouse.evaluate(table, **arguments).roc_auc().rows()
    periods = [row["period"] and pd.Timestamp(row["period"]).tz_localize(None) for row in rows]
    assert list(zip(periods, (row["n_positive"] for row in rows), strict=True)) == expected_counts(kind, every, rolling)
    assert warehouse.name == "sqlite" or type(rows[0]["period"]) is (datetime if every == "hour" else date)


@pytest.mark.parametrize(
    ("kind", "every", "rolling", "is_rendered"),
    [
        ("an_instant", "hour", 2, True),
        ("a_timestamp", "hour", None, False),
        ("an_instant", "day", 3, False),
        ("a_date", "week", 2, True),
        ("a_timestamp", "month", 2, True),
        ("an_instant", "quarter", 2, False),
        ("an_instant", "year", None, True),
    ],
)
def test_periods_are_the_calendars(warehouse, table, kind, every, rolling, is_rendered):
    assert_periods(warehouse, table, kind, every, rolling, is_rendered)


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
@pytest.mark.parametrize("every", FREQUENCIES)
def test_every_kind_of_column(warehouse, table, every):
    for kind in KINDS:
        for is_rendered in (False, True):
            assert_periods(warehouse, table, kind, every, 2, is_rendered)


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
@pytest.mark.parametrize("column", ["words", "number"])
def test_a_time_that_is_no_date_is_refused(warehouse, column):
    table = warehouse.table(
        {"p": "double", "y": "whole", "words": "text", "number": "whole"}, [(0.5, 1, "01/02/2026", 20260102)]
    )
    arguments = {"score": "p", "label": "y", "time": column}
    with pytest.raises(sqlroc.SqlrocError, match=f"time.*{column}.*date"):
        warehouse.evaluate(table, **arguments).roc_auc().rows()
    # An engine that checks types first gives its own message.
    with pytest.raises(sqlroc.SqlrocError, match=f"{column}|timestamp"):
        warehouse.fetch(sqlroc.render("roc_auc", table, dialect=warehouse.dialect, **arguments))


@pytest.mark.parametrize("argument", [{"every": "week"}, {"rolling": 7}], ids=str)
def test_a_length_needs_a_time(argument):
    with pytest.raises(sqlroc.ArgumentError, match="without time"):
        sqlroc.render("roc_auc", "scored", score="p", label="y", **argument)


@pytest.mark.parametrize("macro", ["roc_auc", "summary", "estimated_metrics"])
@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "clickhouse"])
def test_a_rolling_window_reads_each_stage_once(macro, dialect):
    label = {} if macro == "estimated_metrics" else {"label": "y"}
    sql = sqlroc.render(
        macro, "scored", dialect=dialect, score="p", **label, time="day", rolling=30, slice_by="shop", plan="group"
    )
    readings = Counter(table.name for table in parse_one(sql, dialect).find_all(exp.Table) if table.name)
    assert set(readings.values()) == {1}
    assert sql.index("group by") < sql.index("periods_back")
