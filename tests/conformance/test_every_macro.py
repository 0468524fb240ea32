"""Every public macro gives DuckDB's results on every engine and plan. tests/metrics holds those to outside values."""

import pytest
import sqlglot

import sqlroc
from sqlroc.catalog.declarations import declaration, public_macros
from sqlroc.rendering.dialects import trait
from support.compare import assert_rows
from support.scenarios import (
    CALLS,
    ONE_CALL_EACH,
    SCENARIOS,
    expected_rows,
    rendered,
    run,
    stored_arguments,
    yardstick,
)
from support.warehouse import ALL, QUICK, SLOW

# From Python, fit_platt runs everywhere by repeated queries.
NEEDS_RECURSION = {"fit_isotonic", "fit_platt"}
# What an input argument does is the same for every macro, so the slow engines see most of them through a few.
FOR_EVERY_MACRO = ("plain", "classes", "predicted", "new rows")
REPRESENTATIVES = ("summary", "best_threshold", "compare_models")
ON_QUICK_ENGINES = pytest.mark.engines(*QUICK)


def plans_to_try(warehouse, scenario):
    """The expected rows are from DuckDB's `group` plan."""
    plans = trait(warehouse.dialect, "plans")
    if warehouse.name in SLOW:
        return ["group" if scenario in ("stacked", "large counts") else "auto"]
    if warehouse.dialect == "duckdb":
        return [plan for plan in plans if plan != "group"]
    return plans if scenario in ("plain", "everything", "no rows", "classes") else ["group"]


def on_its_engines(call):
    macro, scenario = call
    is_for_all = scenario in FOR_EVERY_MACRO or macro in REPRESENTATIVES or call in ONE_CALL_EACH
    # ZetaSQL joins by nested loops, which takes minutes over the resamples.
    spared = SLOW if not is_for_all else ["zetasql"] if scenario == "resamples" else []
    return pytest.param(*call, marks=pytest.mark.engines(*set(ALL) - set(spared)))


def can_render(macro, dialect):
    return macro not in NEEDS_RECURSION or trait(dialect, "has_recursion")


def test_every_macro_and_scenario_is_covered():
    assert {macro for macro, _ in CALLS} == set(public_macros())
    assert {scenario for _, scenario in CALLS} == set(SCENARIOS)


@pytest.mark.parametrize(("macro", "scenario"), list(map(on_its_engines, CALLS)))
def test_same_results_as_duckdb(warehouse, macro, scenario):
    if not can_render(macro, warehouse.dialect) and not declaration(macro).fits_by_rounds:
        with pytest.raises(sqlroc.ArgumentError, match=f"{macro} cannot run on {warehouse.dialect}"):
            run(warehouse, macro, scenario, "auto")
        return
    expected = expected_rows(macro, scenario)
    assert expected or scenario == "no rows"
    assert all(value == value for row in expected for value in row.values()), "an undefined value must be NULL, not NaN"
    for plan in plans_to_try(warehouse, scenario):
        actual = run(warehouse, macro, scenario, plan)
        assert list(map(list, actual)) == list(map(list, expected))
        assert_rows(actual, expected)


@pytest.mark.parametrize(
    ("macro", "scenario"),
    [pytest.param(*call, marks=[] if call[0] in REPRESENTATIVES else [ON_QUICK_ENGINES]) for call in ONE_CALL_EACH],
)
def test_runs_bare_in_a_subquery_and_in_a_cte(warehouse, macro, scenario):
    if not can_render(macro, warehouse.dialect):
        with pytest.raises(sqlroc.ArgumentError, match=f"{macro} cannot run on {warehouse.dialect}"):
            rendered(macro, scenario, warehouse.dialect)
        return
    table, inputs, own = stored_arguments(warehouse, macro, scenario)
    sql = sqlroc.render(macro, table, dialect=warehouse.dialect, **inputs, **own)
    nested = f"with inner_query as (select * from ({sql}) as dashboard) select count(*) as n from inner_query"
    assert warehouse.fetch(nested) == [{"n": len(expected_rows(macro, scenario))}]


@pytest.mark.parametrize(
    ("macro", "scenario"),
    [call for call in CALLS if call[1] in ("plain", "clusters", "no rows") and not declaration(call[0]).gives_rows],
)
def test_duckdb_picks_a_plan_without_python(macro, scenario):
    table, inputs, own = stored_arguments(yardstick(), macro, scenario)
    assert_rows(yardstick().fetch(sqlroc.render(macro, table, **inputs, **own)), expected_rows(macro, scenario))


@pytest.mark.parametrize("dialect", ["athena", "databricks", "redshift", "snowflake"])
def test_what_cannot_be_run_parses_as_one_select(dialect):
    for macro, scenario in {*ONE_CALL_EACH, *[call for call in CALLS if call[0] in REPRESENTATIVES]}:
        if can_render(macro, dialect):
            sql = rendered(macro, scenario, dialect)
            (tree,) = sqlglot.parse(sql, dialect=dialect)
            assert isinstance(tree, sqlglot.exp.Select)
            assert not sql.endswith(";")
