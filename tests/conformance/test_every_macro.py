"""Every public macro gives DuckDB's results on every engine and plan.

No macro is listed here. Each is offered every scenario, takes the options that it has, and runs
unless it refuses. tests/metrics holds DuckDB's results to outside values.
"""

import random
from functools import cache

import duckdb
import pytest
import sqlglot

import sqlroc
from sqlroc.catalog.declarations import declaration, public_macros
from sqlroc.rendering.dialects import dialects
from sqlroc.rendering.inline import inline_table
from support.compare import assert_rows
from support.warehouse import ALL, Warehouse

NEEDS_RECURSION = {"fit_isotonic", "fit_platt"}


def scored_rows():
    generator = random.Random(7)
    for number in range(90):
        y = int(generator.random() < 0.4)
        p, q = (round(min(1, max(0, generator.gauss(0.35 + lift * y, 0.2))), 2) for lift in (0.3, 0.2))
        region = [None, "north", "south"][number % 3]
        animal, guess = generator.choice(["cat", "dog", "fox"]), generator.choice(["cat", "dog", "owl"])
        extras = [generator.choice([0.1, 0.7, 2.5]), generator.randint(0, 3), generator.randint(1, 9), animal, guess]
        yield [number, region, number % 4, None if number == 5 else y, None if number == 8 else p, q, *extras]


ROWS = list(scored_rows())
TYPES = {"n": "whole", "region": "text", "part": "whole", "y": "whole", "p": "double", "q": "double", "w": "double"}
TYPES |= {"copies": "whole", "price": "whole", "animal": "text", "guess": "text"}
DEGENERATE = {
    "all missing": [(1, None), (None, 0.5)],
    "all tied": [(1, 0.5), (1, 0.5), (0, 0.5), (0, 0.5)],
    "certain and wrong": [(0, 1.0), (0, 1.0), (1, 0.0), (1, 1e-200)],
    "negatives only": [(0, 0.2), (0, 0.7)],
    "one row": [(1, 0.3)],
    "perfect": [(1, 0.9), (1, 0.8), (0, 0.2), (0, 0.1)],
}
TABLES = {
    "rows": (TYPES, ROWS),
    "stacked": (
        {"n": "whole", "part": "whole", "y": "text", "name": "text", "s": "double"},
        [
            [row[0], row[2], ["ok", "Bad"][row[3] or 0], name, row[at]]
            for name, at in (("a", 4), ("b", 5))
            for row in ROWS
        ][:-3],
    ),
    "counts": (
        {"part": "whole", "s": "double", "hits": "whole", "others": "whole"},
        [[n % 2, n / 20, 3_000_000_000 * (n // 3), 1_000_000_000 * (20 - n)] for n in range(20)],
    ),
    "thresholds": (
        {"name": "text", "t": "double", "a": "whole", "b": "whole", "c": "whole", "d": "whole"},
        [
            [name, t, tp, fp, 50 - fp, 20 - tp]
            for name, points in (("a", [(19, 30), (15, 10), (5, 1)]), ("b", [(20, 25), (12, 9), (3, 2)]))
            for t, (tp, fp) in zip((0.25, 0.5, 0.75), points, strict=True)
        ],
    ),
    "isotonic": (
        {"min_score": "double", "max_score": "double", "probability": "double"},
        [[0.1, 0.3, 0.05], [0.4, 0.4, 0.5], [0.6, 0.8, 0.9]],
    ),
    "degenerate": (
        {"kind": "text", "part": "whole", "y": "whole", "p": "double", "q": "double", "w": "double"},
        [
            [kind, number % 2, y, p, p and 1 - p, 0.1]
            for kind, cases in DEGENERATE.items()
            for number, (y, p) in enumerate(cases)
        ],
    ),
    "platt": ({"region": "text", "intercept": "double", "slope": "double"}, [["north", -2.0, 4.0], [None, -1.0, 3.0]]),
}
COSTS = {"cost_fn": 5, "cost_fp": 1}
CLASSES = {"cat": "p", "dog": "q", "fox": "w", "owl": "price"}
SCENARIOS = {
    "plain": (
        "rows",
        {"score": "p", "label": "y"},
        {"threshold": 0.5, "between": "region", "fold": "part", "min_specificity": 0.8, "fit": "isotonic", **COSTS},
    ),
    "everything": (
        "rows",
        {"score": ["q", "p"], "label": "y", "group_by": "region", "weight": "w", "count": "copies", "where": "n > 1"},
        {"threshold": {"p": 0.4, "q": 0.5}, "thresholds": [0.5, 0.25, 0.4], "confidence": 0.9, "beta": 2, "bins": 4}
        | {"prevalence": 0.1, "cost_fn": "price", "cost_fp": 2, "cost_tp": -1, "strategy": "quantile", "decimals": 1}
        | {"between": "part", "fold": "part", "min_sensitivity": 0.7, "min_recall": 0.6, "interval": "wald"},
    ),
    "stacked": (
        "stacked",
        {"score": "s", "label": "y", "positive": "bad", "model": "name", "id": "n", "direction": {"b": "lower"}},
        {"threshold": 0.5, "points": 6, "fold": "part", "min_specificity": 0.5, "metric": "f1", **COSTS},
    ),
    "large counts": (
        "counts",
        {"score": "s", "positives": "hits", "negatives": "others"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "metric": "mcc"},
    ),
    "thresholds": (
        "thresholds",
        {"score": "t", "model": "name", "tp": "a", "fp": "b", "tn": "c", "fn": "d"},
        {"threshold": 0.5, "thresholds": [0.25, 0.75], "confidence": 0.95, "min_sensitivity": 0.5},
    ),
    "degenerate": (
        "degenerate",
        {"score": ["p", "q"], "label": "y", "group_by": "kind", "weight": "w"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "fold": "part", "min_specificity": 0.5, "points": 3}
        | {"prevalence": 0.2, **COSTS},
    ),
    "no rows": (
        "rows",
        {"score": ["p", "q"], "label": "y", "where": "n < 0"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "fold": "part", "min_specificity": 0.5, **COSTS},
    ),
    "predicted": ("rows", {"label": "animal", "group_by": "region", "weight": "w"}, {"predicted": "guess"}),
    "classes": ("rows", {"score": CLASSES, "label": "animal"}, {}),
    "classes by group": ("rows", {"score": CLASSES, "label": "animal", "group_by": "region"}, {}),
    "classes, none left": ("rows", {"score": CLASSES, "label": "animal", "where": "n = 8"}, {}),
    "new rows": ("rows", {"score": "p", "group_by": "region"}, {"fit": "platt", "method": "platt"}),
}


@cache
def stored(warehouse, table):
    return warehouse.table(*TABLES[table])


@cache
def yardstick():
    return Warehouse("duckdb", duckdb.connect())


def own_options(macro, scenario):
    return {name: value for name, value in SCENARIOS[scenario][2].items() if name in declaration(macro).arguments}


def run(warehouse, macro, scenario, plan):
    table, inputs, _ = SCENARIOS[scenario]
    options = own_options(macro, scenario)
    if "fit" in options:
        options["fit"] = stored(warehouse, options["fit"])
    rows = getattr(warehouse.evaluate(stored(warehouse, table), plan=plan, **inputs), macro)(**options).rows()
    return sorted(rows, key=lambda row: row["n"]) if "fit" in options else rows


def rendered(macro, scenario, dialect, source="scored", **more):
    return sqlroc.render(
        macro, source, dialect=dialect, **SCENARIOS[scenario][1], **own_options(macro, scenario), **more
    )


def accepts(macro, scenario):
    if scenario.startswith("classes") != (macro == "multiclass_auc"):
        return False
    try:
        return bool(rendered(macro, scenario, "duckdb"))
    except sqlroc.ArgumentError:
        return False


CALLS = [(macro, scenario) for macro in public_macros() for scenario in SCENARIOS if accepts(macro, scenario)]
ONE_CALL_EACH = list({macro: (macro, scenario) for macro, scenario in reversed(CALLS)}.values())


def other_plans(warehouse, scenario):
    if warehouse.dialect == "duckdb":
        return ["sort", "ranges"]
    if warehouse.dialect == "postgres":
        return ["group", "ranges"]
    return ["ranges", "group"] if warehouse.dialect in ("spark", "trino") and scenario == "plain" else ["auto"]


def test_every_macro_is_covered():
    assert {macro for macro, _ in CALLS} == set(public_macros())


def on_its_engines(call):
    """Spark and Trino take seconds over each query, so they are spared two scenarios."""
    quick = pytest.mark.engines(*set(ALL) - {"spark", "trino"})
    return pytest.param(*call, marks=[quick] if call[1] in ("degenerate", "no rows") else [])


@pytest.mark.parametrize(("macro", "scenario"), list(map(on_its_engines, CALLS)))
def test_same_results_as_duckdb(warehouse, macro, scenario):
    if macro in NEEDS_RECURSION and warehouse.dialect not in ("duckdb", "postgres"):
        with pytest.raises(sqlroc.ArgumentError, match=f"{macro} cannot run on {warehouse.dialect}"):
            run(warehouse, macro, scenario, "auto")
        return
    expected = run(yardstick(), macro, scenario, "group")
    assert expected or scenario == "no rows"
    assert all(value == value for row in expected for value in row.values()), "an undefined value must be NULL, not NaN"
    for plan in other_plans(warehouse, scenario):
        actual = run(warehouse, macro, scenario, plan)
        assert list(map(list, actual)) == list(map(list, expected))
        assert_rows(actual, expected)


@pytest.mark.parametrize(("macro", "scenario"), ONE_CALL_EACH)
def test_runs_bare_in_a_subquery_and_in_a_cte(warehouse, macro, scenario):
    if macro in NEEDS_RECURSION and warehouse.dialect not in ("duckdb", "postgres"):
        return
    options = own_options(macro, scenario)
    if "fit" in options:
        options["fit"] = stored(warehouse, options["fit"])
    table, inputs, _ = SCENARIOS[scenario]
    sql = sqlroc.render(macro, stored(warehouse, table), dialect=warehouse.dialect, **inputs, **options)
    expected = len(run(yardstick(), macro, scenario, "group"))
    nested = f"with inner_query as (select * from ({sql}) as dashboard) select count(*) as n from inner_query"
    assert warehouse.fetch(nested) == [{"n": expected}]


@pytest.mark.parametrize(("macro", "scenario"), [call for call in CALLS if call[1] in ("plain", "stacked", "no rows")])
def test_duckdb_picks_a_plan_without_python(macro, scenario):
    if "fit" in own_options(macro, scenario):
        return
    sql = rendered(macro, scenario, "duckdb", inline_table(*TABLES[SCENARIOS[scenario][0]], "duckdb"))
    assert_rows(yardstick().fetch(sql), run(yardstick(), macro, scenario, "group"))


@pytest.mark.parametrize("dialect", dialects())
def test_every_rendering_parses_as_one_select(dialect):
    everything = [
        call for call in CALLS if call[1] == "everything" and dialect in ("bigquery", "snowflake", "redshift")
    ]
    for macro, scenario in ONE_CALL_EACH + everything:
        if macro not in NEEDS_RECURSION or dialect in ("duckdb", "postgres"):
            sql = rendered(macro, scenario, dialect)
            (tree,) = sqlglot.parse(sql, dialect=dialect)
            assert isinstance(tree, sqlglot.exp.Select)
            assert not sql.endswith(";")
