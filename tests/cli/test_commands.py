"""The commands, their options and their errors."""

import gzip
import json
import re
import shlex

import duckdb
import pytest

from sqlroc.catalog.declarations import public_macros
from sqlroc.catalog.library import data_folder
from sqlroc.cli import main
from support.cases import CASES, pairs_auc

USUAL = "--score score --label label"
STUDY_COMMANDS = ["diagnostic-table", "two-by-two"]
AUC = pairs_auc([p for *_, p in CASES], [y for _, y, _ in CASES])


def rows(outcome):
    assert outcome.status == 0, outcome.error
    return json.loads(outcome.out)


@pytest.mark.parametrize("command", [*(macro.replace("_", "-") for macro in public_macros()), *STUDY_COMMANDS])
def test_each_command_has_an_example_that_runs(run, monkeypatch, command):
    monkeypatch.chdir(data_folder("fixtures"))
    assert command in main.sqlroc.list_commands(None)
    words = shlex.split(re.search(r"Example:\n +sqlroc (.*)", run(f"{command} --help").out)[1])
    outcome = run("", *words)
    assert (outcome.status, outcome.error) == (0, "")
    assert len(outcome.out.splitlines()) > 1


def test_the_help_lists_every_command(run):
    assert set(re.findall(r"^  ([a-z-]+) ", run("--help").out, re.MULTILINE)) >= set(main.sqlroc.list_commands(None))


def test_the_report_is_the_default_command(run):
    assert f"AUC {AUC:.3f}" in run(f"scored.csv {USUAL}").out
    assert run(f"scored.csv {USUAL}") == run(f"report scored.csv {USUAL}")


def test_printed_sql_runs_by_itself(run):
    assert duckdb.connect().sql(run(f"roc-auc scored.csv {USUAL} --sql").out).fetchall() == [(4, 4, 0, AUC)]


def test_sql_for_another_dialect_with_a_placeholder(run):
    sql = run(f"confusion-matrix lab.scored {USUAL} --sql --dialect bigquery --token threshold={{{{cutoff}}}}").out
    assert "`lab`.`scored`" in sql
    assert "{{cutoff}}" in sql


def test_expressions(run):
    [row] = rows(run("roc-auc scored.csv --label label --format json --expr", "score=1 - score"))
    assert row["auc"] == 1 - AUC
    [row] = rows(run(f"roc-auc {USUAL} --format json --expr", "source=select * from 'scored.csv' where label = 1"))
    assert (row["n_positive"], row["n_negative"]) == (4, 0)


def test_a_duckdb_file_is_read_and_left_as_it_was(run, folder):
    duckdb.connect("lab.duckdb").execute("create table scored as from 'scored.csv'").close()
    before = (folder / "lab.duckdb").read_bytes()
    assert rows(run(f"roc-auc scored --db lab.duckdb {USUAL} --format json"))[0]["auc"] == AUC
    assert "is the input" in run(f"roc-auc scored --db lab.duckdb {USUAL} --format csv --output lab.duckdb").error
    assert (folder / "lab.duckdb").read_bytes() == before


def test_a_database_in_the_environment_does_not_hide_files(run, monkeypatch):
    monkeypatch.setenv("SQLROC_DB", "absent.sqlite")
    assert rows(run(f"roc-auc scored.csv {USUAL} --format json"))[0]["auc"] == AUC


def test_file_options(run, folder):
    (folder / "a.csv").write_text("label:score\n1:1.200\n0:7\n")
    assert rows(run(f"roc-auc a.csv {USUAL} --delimiter : --decimal , --format json"))[0]["auc"] == 1


def test_an_empty_table_gives_nulls(run, folder):
    (folder / "a.csv").write_text("label,score\n")
    assert rows(run(f"roc-auc a.csv {USUAL} --format json")) == [
        {"n_positive": 0, "n_negative": 0, "n_missing": 0, "auc": None}
    ]
    assert "Traceback" not in (outcome := run(f"a.csv {USUAL}")).error
    assert re.search(r"(?i)\b(0|no) (cases|rows)", outcome.out + outcome.error)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scored.csv --score scor --label label", "no column 'scor'. Did you mean 'score'?"),
        ("scored.csv --score site --label label", "'site' holds 'Zürich'"),
        ("scored.csv --score score --label site --positive 7", "holds values that include"),
        (f"roc-auc scored.csv {USUAL} --expr weight=score-0.5", "negative"),
        (f"cost-curve scored.csv {USUAL} --cost-fn -1 --cost-fp 1", "cost_fn must be"),
        (f"cost-curve scored.csv {USUAL} --cost-fn 1,000 --cost-fp 1", "--cost-fn must be a number"),
        (f"roc-auc scored.csv {USUAL} --where sit=7", "Did you mean 'site'?"),
        (f"roc-auc scored.csv {USUAL} --where score>0 --where score<1", "--where takes one value"),
        (f"compare-groups scored.csv {USUAL}", "needs --between"),
        (f"confusion-matrix scored.csv {USUAL} --token threshold=:cutoff", "rendered but not run"),
        (f"roc-auc scored.csv {USUAL} --sql --dialect bigquery", "cannot read the file"),
        (f"roc-auc scored {USUAL} --sql --dialect snowflak", "Did you mean 'snowflake'?"),
        (f"roc-auc scord.csv {USUAL}", "Did you mean 'scored.csv'?"),
        (f"roc-auc scored {USUAL} --db absent.duckdb", "no database file"),
        (f"roc-auc scored.csv {USUAL} --output auc.xyz", "End it in one of"),
        (f"roc-auc scored.csv {USUAL} --output absent/auc.csv", "no such folder"),
        (f"roc-curve scored.csv {USUAL} --plot absent/roc.png", "no such folder"),
        (f"roc-auc {USUAL}", "name the source"),
    ],
)
def test_an_error_is_one_line(run, line, message):
    status, out, error = run(line)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert error.startswith("Error: ")
    assert message in error


def test_usage_errors(run):
    assert "Did you mean 'roc-auc'?" in run(f"roc-acu scored.csv {USUAL}").error
    assert "put a glob in quotes" in run(f"scored.csv other.csv {USUAL}").error
    assert run("roc-auc scored.csv --scroe p").status == 2


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "g,label,score\n1.1,1,0.9\n1.10,0,0.2\n1.1,0,NA\n1.1,0,0.1\n", ""),
        ("a.csv", "G ;Label;Score\n007;yes;85,5%\n 7;no;1%\n\n007;no;-999\n", "--missing -999"),
        ("a.csv", "Export\ng,label,score\nNA,1,<5\nNA,0,7\n", ""),
        ("a.csv.gz", "g,label,score\n1.1,1,0.9\n1.10,0,0.2\n", ""),
        ("a.json", '[{"g": "007", "label": 1, "score": 1}, {"g": "7", "label": 0, "score": 0.5}]', ""),
    ],
    ids=range(5),
)
def test_printed_sql_reads_a_file_as_the_run_does(run, folder, name, content, options):
    (folder / name).write_bytes(gzip.compress(content.encode()) if name.endswith("gz") else content.encode())
    line = f"roc-auc {name} {USUAL} --group-by g {options}"
    expected = [tuple(row.values()) for row in rows(run(f"{line} --format json"))]
    assert duckdb.connect().sql(run(f"{line} --sql").out).fetchall() == expected


def test_printed_sql_for_a_file_takes_placeholders_and_fits(run, folder):
    sql = run(f"roc-auc scored.csv {USUAL} --sql --token where={{{{filter}}}}").out
    assert duckdb.sql(sql.replace("{{filter}}", "site = '007'")).fetchall() == [(2, 1, 0, 0.5)]
    (folder / "fit.csv").write_text("site,intercept,slope\n007,0,0\n7,1000,0\n")
    connection = duckdb.connect().execute("create table scored as from 'scored.csv'")
    for source in ("scored.csv", "scored"):
        sql = run(f"calibrate {source} --score score --group-by site --fit fit.csv --sql").out
        assert {(site, p) for site, *_, p in connection.sql(sql).fetchall()} == {
            ("007", 0.5),
            ("7", 1),
            ("Zürich", None),
        }


def test_no_sql_for_a_file_that_duckdb_alone_would_misread(run, folder):
    (folder / "a.csv").write_bytes("g,label,score\nZürich,1,1\n".encode("cp1252"))
    assert "cannot read a.csv as sqlroc does" in run(f"roc-auc a.csv {USUAL} --group-by g --sql").error


def test_no_header_and_missing(run, folder):
    (folder / "a.csv").write_text("0.9,1\n0,1\n0.3,0\n-9,0\nx,0\n")
    assert "--no-header" in run("roc-auc a.csv --score 0 --label 1").error
    [row] = rows(run("roc-auc a.csv --score 0 --label 1 --no-header --missing -9 --missing x --format json"))
    assert (row["auc"], row["n_missing"]) == (0.5, 2)
