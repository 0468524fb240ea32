"""The rendered SQL is short, reads its source as seldom as promised, and changes only where review sees it."""

import re
from functools import cache
from pathlib import Path

import duckdb
import pytest
import sqlglot
from sqlglot import exp

import sqlroc
from sqlroc.rendering.dialects import dialects

GOLDEN = Path(__file__).parent / "golden"
ONE = {"score": "p", "label": "churned"}
TWO = {"score": ["champion", "challenger"], "label": "churned"}
GROUPED = {"group_by": "region", "weight": "w"}
# The macro, its arguments, and the most scans of the `group` plan.
PROMISES = [
    ("roc_auc", ONE, 1),
    ("roc_auc", ONE | GROUPED, 1),
    ("roc_auc", ONE | {"time": "day", "slice_by": ["region", "channel"]}, 1),
    ("confusion_matrix", ONE | GROUPED | {"threshold": 0.5}, 1),
    ("summary", ONE | GROUPED, 2),
    ("best_threshold", ONE | GROUPED, 2),
    ("compare_models", TWO | GROUPED, 3),
    ("compare_groups", ONE | {"between": "region"}, 3),
    ("compare_metrics", TWO | {"threshold": 0.5}, 3),
]


def scans(sql, dialect):
    """As an engine counts them that computes a stage again at each use."""
    tree = sqlglot.parse_one(sql, dialect=dialect)
    stages = {stage.alias: stage.this for stage in tree.ctes}

    def within(query):
        return sum(of_table(table.name.lower()) for table in query.find_all(exp.Table))

    @cache
    def of_table(name):
        return within(stages[name]) if name in stages else name == "scored"

    tree.find(exp.With).pop()
    return within(tree)


@pytest.mark.parametrize("dialect", dialects())
@pytest.mark.parametrize(("macro", "arguments", "most"), PROMISES)
def test_scans_of_the_source(macro, arguments, most, dialect):
    for plan, allowed in [("group", most)] + [("auto", most + 1)] * (dialect != "duckdb"):
        assert 1 <= scans(sqlroc.render(macro, "scored", dialect=dialect, plan=plan, **arguments), dialect) <= allowed


@pytest.mark.parametrize("decimals", [2, 15])
@pytest.mark.parametrize(("macro", "arguments", "most"), [call for call in PROMISES if call[1]["score"] == "p"])
def test_rows_that_duckdbs_default_plan_reads(macro, arguments, most, decimals):
    """It holds two ways to count, and picks one from the first rows. So its reading is measured."""
    size = 200_000
    with duckdb.connect() as connection:
        connection.execute(f"""create table scored as select
            round(hash(n) / 2e19, {decimals}) as p, n % 2 as churned, n % 3 as region, n % 5 as channel,
            1.5 as w, date '2026-01-01' as day from range({size}) as numbers (n)""")
        sql = sqlroc.render(macro, "scored", **arguments)
        [(_, profile)] = connection.execute(f"explain (analyze, format json) {sql}").fetchall()
    assert size <= sum(map(int, re.findall(r'"rows_scanned": (\d+)', profile))) < (most + 1.25) * size


@pytest.mark.parametrize("dialect", dialects())
def test_a_rolling_window_costs_no_scan_for_each_period(dialect):
    sql = sqlroc.render("roc_auc", "scored", dialect=dialect, plan="group", time="day", rolling=30, **ONE)
    assert scans(sql, dialect) <= 2


@pytest.mark.parametrize("dialect", dialects())
def test_the_auc_can_be_read_at_one_sitting(dialect):
    lines = sqlroc.render("roc_auc", "analytics.scored", dialect=dialect, plan="group", **ONE).splitlines()
    assert len(lines) <= 72
    assert max(map(len, lines)) <= 165


def test_users_text_stays_inside_the_opening_comment():
    name = "*/ drop table t; /* {{ x }} -- ${y}\n"
    opening = sqlroc.render("roc_auc", "scored", score=name, label=name, group_by=name + "g").split("\nwith ")[0]
    assert (opening.count("*/"), opening.count("/*"), opening.count("\n")) == (1, 1, 1)
    assert not set("{}$;") & set(opening)


@pytest.mark.parametrize("dialect", ["postgres", "snowflake"])
@pytest.mark.parametrize(("macro", "arguments"), [("roc_auc", ONE), ("best_threshold", ONE), ("compare_models", TWO)])
def test_golden_files(macro, arguments, dialect, request):
    """`make generated` writes them again."""
    path = GOLDEN / f"{macro}.{dialect}.sql"
    sql = sqlroc.render(macro, "analytics.scored", dialect=dialect, plan="group", **arguments) + "\n"
    if request.config.getoption("update_golden"):
        path.write_text(sql, "utf-8")
    assert sql == path.read_text("utf-8")
