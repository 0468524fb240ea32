"""The formats, and files written."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import duckdb
import pytest

from sqlroc import two_by_two
from support.cases import CASES, pairs_auc

USUAL = "--score score --label label"
COUNTED = "--score score --positives positives --negatives negatives"
FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "'=quoted"]
SITES = [*FORMULAS, "-5", "a\rb", "\x1b[2Jz", "007"]


@pytest.fixture(params=["duckdb", "sqlite"])
def awkward(request):
    """DuckDB writes its own CSV; for other engines Python does."""
    with closing((duckdb if request.param == "duckdb" else sqlite3).connect("lab.db")) as connection:
        connection.execute('create table scored ("=site" text, label integer, score double, n double)')
        cases = [(site, label, score, 2) for site in SITES for label, score in ((1, float("inf")), (0, -0.5))]
        connection.executemany("insert into scored values (?, ?, ?, ?)", cases)
        connection.commit()
    return f"scored --db lab.db {USUAL} --count n --group-by =site"


def test_csv_hands_a_spreadsheet_no_formula(run, folder, awkward):
    assert run(f"score-counts {awkward} --output counts.csv").status == 0
    header, *rows = csv.reader(io.StringIO((folder / "counts.csv").read_bytes().decode(), newline=""))
    assert header == ["'=site", "score", "positives", "negatives"]
    sites = [f"'{site}" if site in FORMULAS else site for site in SITES]
    assert sorted(rows) == sorted([site, *rest] for site in sites for rest in (["inf", "2", "0"], ["-0.5", "0", "2"]))


def test_own_csv_reads_back(run, awkward):
    run(f"score-counts {awkward} --output counts.csv")
    again = run(f"summary counts.csv {COUNTED} --group-by =site --format json")
    assert json.loads(again.out) == json.loads(run(f"summary {awkward} --format json").out)


def test_json_is_valid_and_a_table_has_no_control_codes(run, awkward):
    rows = json.loads(run(f"roc-curve {awkward} --format json").out, parse_constant=pytest.fail)
    assert {row["threshold"] for row in rows} == {None, "Infinity", -0.5}
    assert {row["=site"] for row in rows} == set(SITES)
    table = run(f"roc-auc {awkward}").out
    assert "\\x1b[2Jz" in table
    assert table.replace("\n", "").isprintable()


def test_weighted_counts_read_back_with_their_intervals(run):
    weighted = f"scored.csv {USUAL} --expr weight=score+1"
    run(f"score-counts {weighted} --output counts.csv")
    [again] = json.loads(run(f"summary counts.csv {COUNTED} --format json").out)
    assert again == pytest.approx(json.loads(run(f"summary {weighted} --format json").out)[0])


def test_a_saved_fit_is_applied(run, awkward):
    source = awkward.replace("--label label", "").replace("--count n", "")
    run(f"score-counts {awkward} --output counts.csv")
    run(f"fit-isotonic counts.csv {COUNTED} --group-by =site --output fit.csv")
    rows = json.loads(run(f"calibrate {source} --fit fit.csv --format json").out)
    assert [row["calibrated"] for row in rows] == [row["label"] for row in rows] != []
    assert "is the input" in run(f"calibrate {source} --fit fit.csv --output fit.csv").error


@pytest.mark.parametrize(
    ("name", "style"), [("a.csv", "csv"), ("a.md", "markdown"), ("a.JSON", "json"), ("a.txt", "table")]
)
def test_the_suffix_picks_the_format(run, folder, name, style):
    assert run(f"roc-auc scored.csv {USUAL} --output {name}") == (0, "", f"Wrote {name}\n")
    printed = run(f"roc-auc scored.csv {USUAL} --format {style}").out
    assert (folder / name).read_text() == printed
    assert str(pairs_auc([p for *_, p in CASES], [y for _, y, _ in CASES])) in printed


@pytest.mark.parametrize(
    "command", ["roc-auc --format csv --output", "roc-auc --sql --output", "roc-curve --plot", "report --output"]
)
def test_the_input_is_never_written_over(run, folder, command):
    before = (folder / "scored.csv").read_bytes()
    (folder / "link.svg").symlink_to("scored.csv")
    assert "is the input" in run(f"{command} link.svg scored.csv {USUAL}").error
    assert (folder / "scored.csv").read_bytes() == before


def test_a_failed_query_leaves_the_old_output(run, folder):
    (folder / "curve.csv").write_text("old")
    assert run("roc-curve scored.csv --score score --label site --output curve.csv").status == 1
    assert {path.name: path.stat().st_size == 3 for path in folder.iterdir()} == {
        "curve.csv": True,
        "scored.csv": False,
    }


@pytest.mark.parametrize("command", ["roc-auc --format csv", "roc-auc --sql", "report"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["--expr", "source=select * from 'scored.csv'"],
        ["--expr", "source=select * from scored.csv"],
        ["--expr", "source=select * from read_csv(['sco' || 'red.csv'])"],
        ["--expr", 'source=select * from "./*.csv"'],
        ["other.txt", "--where", "score in (select score from 'link.txt')"],
        ["other.txt", "--expr", "weight=(select count(*) from read_csv('{folder}/scored.csv'))"],
        ["*.csv"],
        ["--expr", "source=select * from read_csv('{folder}')"],
        ["seen", "--db", "lab.db"],
    ],
    ids=range(9),
)
def test_nor_is_a_file_that_sql_or_a_glob_names(run, folder, command, arguments):
    before = (folder / "scored.csv").read_bytes()
    (folder / "other.txt").write_bytes(before)
    (folder / "link.txt").hardlink_to("scored.csv")
    duckdb.connect("lab.db").execute("create view seen as from 'scored.csv'").close()
    arguments = [argument.format(folder=folder) for argument in arguments]
    assert "is the input" in run(f"{command} {USUAL} --output scored.csv", *arguments).error
    assert (folder / "scored.csv").read_bytes() == before


def test_nor_is_a_file_in_a_macros_own_argument(run, folder):
    (folder / "fit.csv").write_text("intercept,slope\n0,1\n")
    for arguments in (["--expr", "fit=select * from 'fit.csv'"], ["--fit", "fit.csv", "--sql"]):
        assert "is the input" in run("calibrate scored.csv --score score --output fit.csv", *arguments).error
    cost = "cost_fn=(select slope from 'fit.csv')"
    assert "is the input" in run(f"cost-curve scored.csv {USUAL} --cost-fp 1 --output fit.csv --expr", cost).error


@pytest.mark.parametrize(
    "command",
    [
        "report --output a.docx",
        "report --output a.pdf",
        "report --output a",
        "roc-auc --format csv --output a.xlsx",
        "roc-auc --format csv --output a.json",
        "roc-auc --format csv --output a.csv.gz",
        "roc-auc --sql --output a.csv",
        "roc-curve --output a.csv --plot a.docx",
    ],
)
def test_a_name_that_promises_another_format(run, folder, command):
    assert run(f"{command} scored.csv {USUAL}").status == 1
    assert [path.name for path in folder.iterdir()] == ["scored.csv"]


@pytest.mark.parametrize("suffix", [".md", ".tex", ".csv", ".json", ".txt"])
def test_both_doors_write_the_same_file(run, folder, suffix):
    assert run(f"two-by-two --tp 9 --fp 2 --fn 1 --tn 8 --output a{suffix}").status == 0
    assert (folder / f"a{suffix}").read_bytes() == two_by_two(tp=9, fp=2, fn=1, tn=8).save(f"b{suffix}").read_bytes()


def test_a_workbook_is_saved_but_not_printed_nor_put_over_its_source(run, folder):
    assert run(f"score-counts scored.csv {USUAL} --output counts.xlsx") == (0, "", "Wrote counts.xlsx\n")
    [row] = json.loads(run(f"diagnostic-table counts.xlsx {COUNTED} --format json").out)
    assert row["auc"] == pairs_auc([p for *_, p in CASES], [y for _, y, _ in CASES])
    assert "is the input" in run(f"diagnostic-table counts.xlsx {COUNTED} --output counts.xlsx").error
    assert "Name its file" in run(f"roc-auc scored.csv {USUAL} --format xlsx").error
