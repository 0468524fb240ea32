"""A result's values have the same types whichever engine gave them."""

from datetime import date, datetime

import pytest

import sqlroc


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb")
@pytest.mark.parametrize(("every", "start"), [("month", date(2026, 3, 1)), ("hour", datetime(2026, 3, 4, 9))])
def test_a_period_is_a_date_or_a_time(warehouse, every, start):
    kind = {"sqlite": "text", "mysql": "datetime"}.get(warehouse.dialect, "timestamp")
    source = sqlroc.expr(f"select 1 as p, 1 as y, cast('2026-03-04 09:30:00' as {kind}) as t")
    assert warehouse.evaluate(source, score="p", label="y", time="t", every=every).roc_auc()["period"] == start
