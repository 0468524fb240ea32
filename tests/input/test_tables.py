"""Awkward tables, and text that must stay text."""

from datetime import date

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlroc import ArgumentError, DataError, evaluate_table, expr, render
from sqlroc.rendering.dialects import dialects, quote_name
from support.cases import CASES, counts_from, counts_of, pairs_auc

on_three_engines = pytest.mark.engines("duckdb", "sqlite", "postgres")
PIECES = [
    '"',
    "'",
    "`",
    "\\",
    ".",
    " ",
    "%",
    "%s",
    "?",
    ":a",
    "$1",
    "{{ 7*7 }}",
    "{% x %}",
    "{#",
    "--",
    "/*",
    ";",
    "\n",
    "é",
    " as ",
]
AWKWARD = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(lambda pieces: f"a{''.join(pieces)}z")
RESERVED = st.sampled_from(["order", "precision", "score", "tp", "threshold", "select", "outcome", "sqlroc_score", "r"])


@on_three_engines
@settings(max_examples=20)
@given(
    names=st.lists(AWKWARD | RESERVED, min_size=3, max_size=3, unique=True),
    group=AWKWARD.map(lambda name: f"g{name}"),
    values=st.lists(AWKWARD, min_size=4, max_size=4, unique=True),
)
def test_any_name_or_value(warehouse, names, group, values):
    first, second, label = names
    positive, negative, here, there = values
    rows = [(site, [negative, positive][y], p, -p) for site in (here, there) for _, y, p in CASES]
    table = warehouse.table({group: "text", label: "text", first: "double", second: "double"}, rows)
    evaluation = warehouse.evaluate(table, score=[first, second], label=label, positive=positive, group_by=group)
    auc = pairs_auc([p for *_, p in CASES], [y for _, y, _ in CASES])
    expected = {(site, model): value for site in (here, there) for model, value in ((first, auc), (second, 1 - auc))}
    assert {(row[group], row["model"]): row["auc"] for row in evaluation.roc_auc()} == pytest.approx(expected)
    flagged = evaluation.confusion_matrix({first: 0.7, second: -0.7})
    assert {(row["model"], row["tp"]) for row in flagged} == {(first, 3), (second, 2)}


@settings(max_examples=15)
@given(names=st.lists(AWKWARD | RESERVED, min_size=2, max_size=2, unique=True), sites=st.lists(AWKWARD, min_size=1))
def test_any_name_or_value_in_a_file_or_frame(tmp_path_factory, names, sites):
    import pandas

    score, label = names
    cases = [(site, y, p) for site, (_, y, p) in zip(sites, CASES, strict=False)]
    frame = pandas.DataFrame(cases, columns=[f"g{sites[0]}", label, score])
    path = tmp_path_factory.mktemp("awkward") / f"{sites[0].replace('/', '')}.csv"
    frame.to_csv(path, index=False)
    for source in (frame, path):
        evaluation = evaluate_table(source, score=score, label=label, group_by=frame.columns[0])
        assert counts_from(evaluation) == counts_of(cases)


@pytest.mark.parametrize("dialect", dialects())
def test_a_name_is_one_token_in_every_dialect(dialect):
    import sqlglot

    name = "a\"b`c'd; -- {{ 7*7 }}"
    assert [token.text for token in sqlglot.tokenize(quote_name(name, dialect), dialect)] == [name]


@on_three_engines
@pytest.mark.parametrize("kind", ["smallint", "bigint", "real", "double precision", "decimal(30, 10)"])
def test_every_numeric_type(warehouse, kind):
    table = warehouse.table({"y": "whole", "p": "whole"}, [(y, round(p * 1000)) for _, y, p in CASES])
    evaluation = warehouse.evaluate(expr(f"select y, cast(p as {kind}) as p from {table}"), score="p", label="y")
    assert evaluation.auc == pytest.approx(pairs_auc([p for *_, p in CASES], [y for _, y, _ in CASES]))
    assert evaluation.confusion_matrix(700).rows()[0]["tp"] == 3


@on_three_engines
def test_neighbouring_64_bit_scores(warehouse):
    table = warehouse.table({"y": "whole", "p": "whole"}, [(1, 2**62 + 1), (0, 2**62)])
    evaluation = warehouse.evaluate(table, score="p", label="y")
    assert evaluation.auc == 1
    assert evaluation.best_threshold().rows()[0]["threshold"] == 2**62 + 1
    assert evaluation.confusion_matrix(2**62 + 1).rows()[0]["fp"] == 0


@pytest.mark.engines("duckdb", "postgres")
def test_dates_as_groups(warehouse):
    days = [date(2024, 1, 9), date(2024, 2, 1)]
    table = warehouse.table({"day": "", "y": "whole", "p": "whole"}, [(day, y, y) for day in days for y in (0, 1)])
    rows = warehouse.evaluate(table, score="p", label="y", group_by="day").roc_auc()
    assert [(row["day"], row["auc"]) for row in rows] == [(day, 1) for day in days]


@on_three_engines
def test_qualified_and_mixed_case_names(warehouse):
    warehouse.execute("attach ':memory:' as \"Lab\"" if warehouse.dialect == "sqlite" else 'create schema "Lab"')
    for name in ('"Lab"."Mixed"', '"Lab".folded', '"Lab"."a.b"', '"Lab".csv', '"OnlyMixed"', "onlyfolded"):
        warehouse.execute(f'create table {name} as select 1 as "Y", 2 as p union all select 0, 1')
    for name in (
        "Lab.Mixed",
        "lab.mixed",
        "Lab.Folded",
        'Lab."a.b"',
        "Lab.csv",
        "OnlyMixed",
        "onlymixed",
        "OnlyFolded",
    ):
        assert warehouse.evaluate(name, score="P", label="y").auc == 1


def test_a_file_comes_before_a_table_of_its_name_unless_that_is_quoted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    connection = duckdb.connect().execute(
        "create schema lab; create table lab.csv as from values (1, 2), (0, 1) t(y, p)"
    )
    (tmp_path / "lab.csv").write_text("y,p\n1,1\n0,2\n")
    aucs = [evaluate_table(name, connection=connection, score="p", label="y").auc for name in ("lab.csv", 'lab."csv"')]
    assert aucs == [0, 1]
    with pytest.raises(DataError, match=r"no file other\.csv"):
        evaluate_table("other.csv", connection=connection, score="p", label="y")


@on_three_engines
@pytest.mark.parametrize("group", ["tp", "Threshold"])
def test_a_group_named_like_a_result_column(warehouse, group):
    table = warehouse.table({group: "whole", "y": "whole", "p": "whole"}, [(7, 1, 2), (7, 0, 1)])
    evaluation = warehouse.evaluate(table, score="p", label="y", group_by=group)
    assert evaluation.roc_auc().table.values == [(7, 1, 1, 0, 1.0)]
    with pytest.raises(ArgumentError, match="name of a result column"):
        evaluation.roc_curve().rows()


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite", "postgres"])
@pytest.mark.parametrize(
    "where",
    [
        "1 = 1; drop table t",
        "1 = 1) or (1 = 1",
        "a, b",
        "p > 0 union select 1",
        "drop table t",
        "p > 0 /*",
        "p > 0 as x",
        "",
        "-- a",
    ],
)
def test_a_filter_is_one_expression(dialect, where):
    with pytest.raises(ArgumentError):
        render("roc_auc", "t", score="p", label="y", where=where, dialect=dialect)
    if " as " not in where:
        with pytest.raises(ArgumentError):
            render("roc_auc", "t", score=expr(where), label="y", dialect=dialect)


@pytest.mark.parametrize(
    "query",
    [
        "select 1; select 2",
        "delete from t returning *",
        "with gone as (delete from t returning *) select * from gone",
        "select * into u from t",
        "select * from t for update",
        "copy t to 'out.csv'",
        "select 1) as a, (select 2",
    ],
)
def test_a_source_is_one_read_only_query(query):
    with pytest.raises(ArgumentError):
        render("roc_auc", expr(query), score="p", label="y", dialect="postgres")


@on_three_engines
def test_comments_and_templates_in_a_filter_are_inert(warehouse):
    table = warehouse.table({"g": "text", "y": "whole", "p": "whole"}, [("{{ 7*7 }};%?", 1, 1), ("49;%?", 0, 1)])
    [row] = warehouse.evaluate(table, score="p", label="y", where="g = '{{ 7*7 }};%?' -- ) or (1 = 1").roc_auc()
    assert (row["n_positive"], row["n_negative"]) == (1, 0)
