"""The scripts are current, and work as the manual says in the databases' own shells."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse

import duckdb
import pyarrow
import pytest
from installed.calling import script
from pyarrow import parquet

from support.servers import program

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "plain-sql.md").read_text("utf-8")
AUC = "select auc from sqlroc.roc_auc('fixtures/hcg.csv', score := 'hcg', label := 'pregnant')"
HCG_AUC = [(pytest.approx(0.879828125),)]


@pytest.fixture(autouse=True)
def in_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_a_script_is_under_300_kb(dialect):
    assert len(script(dialect).encode()) < 300 * 1024, "leave more out, with LEFT_OUT in generators/install/variants.py"


def test_installing_drops_what_another_version_left(installed):
    """The stale macro has the parameters of a plain call, so it would make that call ambiguous."""
    stale = {
        "duckdb": ["create macro sqlroc_internal.unpacked(number) as number"],
        "postgres": [
            "create function sqlroc_internal.unpacked(number integer) returns integer return number",
            """create function sqlroc.summary(source regclass, score text, label text) returns table (auc float8)
            language plpgsql as $$ begin perform sqlroc_internal.run(''); end $$""",
            "comment on schema sqlroc_internal is null",
        ],
    }
    for statement in [*stale[installed.dialect], script(installed.dialect)]:
        installed.connection.execute(statement)
    assert installed.rows("summary", "scored", score="label", label="label")[0]["auc"] == 1
    with pytest.raises(Exception, match="does not exist"):
        installed.fetch("select sqlroc_internal.unpacked(1)")


def test_nan_in_a_parquet_file_is_missing(installed_duckdb, tmp_path):
    """pyarrow's statistics leave NaN out."""
    path = str(tmp_path / "nan.parquet")
    parquet.write_table(pyarrow.table({"p": [0.9, 0.1, float("nan")] * 20_000, "y": [1, 0, 0] * 20_000}), path)
    for plan in ("auto", "group"):
        [row] = installed_duckdb.rows("roc_auc", path, score="p", label="y", plan=plan)
        assert (row["auc"], row["n_missing"]) == (1, 20_000)


@pytest.mark.parametrize("plan", ["sort", "group"])
def test_the_connections_default_order_changes_nothing(plan):
    """Of each four rising scores the last is positive, so the AUC is 1/2 + 1/2n for n positives."""
    with duckdb.connect() as connection:
        connection.execute(script("duckdb") + "set default_order = 'desc'; set default_null_order = 'nulls first';")
        connection.execute("create table rising as select range as p, range % 4 = 3 as y from range(100000)")
        call = f"from sqlroc.{{}}('rising', score := 'p', label := 'y', plan := '{plan}'{{}})"
        assert connection.execute("select auc " + call.format("roc_auc", "")).fetchall() == [(pytest.approx(0.50002),)]
        listed = "select tp " + call.format("roc_curve", ", thresholds := [80000, 40000]")
        assert connection.execute(listed).fetchall() == [(5000,), (15000,)]


def test_running_a_script_again_keeps_the_views_on_it(installed):
    installed.connection.execute(
        f"create view kept as {installed.sql('roc_auc', 'scored', score='level', label='label')}"
    )
    before = installed.fetch("select * from kept")
    installed.connection.execute(script(installed.dialect))
    assert installed.fetch("select * from kept") == before


def test_macros_are_saved_with_a_duckdb_file(tmp_path):
    with duckdb.connect(tmp_path / "tools.duckdb") as connection:
        connection.execute(script("duckdb"))
    with duckdb.connect(tmp_path / "tools.duckdb", read_only=True) as connection:
        assert connection.execute(AUC).fetchall() == HCG_AUC
    with duckdb.connect() as connection:
        connection.execute(f"attach '{tmp_path / 'tools.duckdb'}' (read_only)")
        connection.execute(re.search(r"`(set search_path.*?)`", MANUAL)[1])
        assert connection.execute(AUC).fetchall() == HCG_AUC


def test_a_cte_may_have_any_name(installed_duckdb):
    rows = installed_duckdb.fetch("""
        with source as (from (values (0.9, 1, 'a'), (0.1, 0, 'a')) as t (tp, score, direction))
        from sqlroc.roc_auc('source', score := 'tp', label := 'score', group_by := 'direction')""")
    assert [(row["direction"], row["auc"]) for row in rows] == [("a", 1)]


def test_a_group_named_like_a_result_column_is_refused(installed_duckdb):
    with pytest.raises(duckdb.Error, match="has the name of a result column"):
        installed_duckdb.rows("roc_curve", "scored", score="score", label="label", group_by=["threshold"])


def test_arguments_may_be_bound_parameters(installed_duckdb):
    call = "select tp from sqlroc.confusion_matrix('fixtures/hcg.csv', score := ?, label := 'pregnant', threshold := ?)"
    assert installed_duckdb.connection.execute(call, ["hcg", 40.0]).fetchall() == [(172,)]


@pytest.mark.parametrize(
    ("example", "answers"),
    [
        ("always_no", [(0.99, 0, None), (0.5, 0.01)]),
        ("campaign", [("tree_depth2", 0.882, 0.938, 0.941, 0.909), (0.9, 1, 21, 210500), (0.25, 2, 17500)]),
        ("hanley_mcneil", [(0.893, 0.031, 0.816, 0.94)]),
        (
            "pregnancy_test",
            [(40, 0.56, 0.86, 0.86, 0.169), (40, 0.56, 0.86), ("hcg", "progesterone", 0.88, 0.932, 0.001)],
        ),
        ("breast_cancer", [("logistic", "forest", 0.004, 0.148)]),
    ],
)
def test_examples(installed_duckdb, example, answers):
    with installed_duckdb.connection.cursor() as cursor:
        statements = cursor.extract_statements((ROOT / "sql" / "examples" / f"{example}.sql").read_text("utf-8"))
        rows = [row for statement in statements for row in cursor.execute(statement).fetchall()]
    rounded = {tuple(round(value, 3) if isinstance(value, float) else value for value in row) for row in rows}
    assert set(answers) <= rounded


def typed_into(shell, *sections):
    """The shell's output for the SQL in these sections of the manual."""
    texts = [MANUAL.split(f"\n## {section}\n")[1].split("\n## ")[0] for section in sections]
    return output_of(shell, "\n".join(re.findall(r"```sql\n(.*?)```", "".join(texts), re.DOTALL)))


def output_of(command, typed=""):
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def documented_options(shell):
    return re.search(rf"^{shell} (-.*)$", MANUAL, re.MULTILINE)[1].split()


@pytest.mark.integration
def test_manual_in_the_duckdb_shell():
    shell = [program("duckdb", Path(sys.executable).parent), "-bail", "-csv"]
    assert {"40,0.86,0.16875", "0.8,0.4"} <= set(typed_into(shell, "DuckDB", "Rates in your own query"))
    assert "screening,22.4,0.95,0.56875" in output_of(shell + documented_options("duckdb"))


@pytest.mark.integration
def test_manual_in_psql(postgres_url):
    psql = [program("psql"), "-X", "--csv", "-v", "ON_ERROR_STOP=1"]
    output_of([*psql, postgres_url, "-c", "create database manual"])
    psql.append(urlparse(postgres_url)._replace(path="/manual").geturl())
    assert {"40,0.86,0.16875", "0.8,0.4"} <= set(typed_into(psql, "PostgreSQL", "Rates in your own query"))
    assert "40,0.86,0.16875" in output_of(psql + documented_options("psql"))


@pytest.mark.integration
def test_postgres_functions_have_only_the_callers_privileges(installed_postgres, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as superuser:
        superuser.execute("create role analysts login")
    installed_postgres.connection.execute(re.search(r"`(grant usage.*?)`", MANUAL)[1])
    call = installed_postgres.sql("roc_auc", "scored", score="level", label="label")
    with psycopg.connect(postgres_url, user="analysts", dbname="installed", autocommit=True) as guest:
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="table scored"):
            guest.execute(call)
        installed_postgres.connection.execute("grant select on scored to analysts")
        guest.execute("set default_transaction_read_only = on")
        assert guest.execute(call).fetchall() == installed_postgres.connection.execute(call).fetchall()
