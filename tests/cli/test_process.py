"""What only a real process shows: pipes, signals and terminals."""

import gzip
import json
import os
import select
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import duckdb
import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

USUAL = ["--score", "score", "--label", "label"]
ENDLESS = """source=with recursive n(i) as (select 1 union all select i + 1 from n)
    select i % 2 as label, i % 7 as score from n"""


def heed_signals():
    """A test run in the background ignores these, and would hand that on."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def start(folder):
    """Starts the command with a temporary folder of its own, in which it must leave no data."""
    scratch, started = folder / "scratch", []
    scratch.mkdir()

    def start(*arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, "-m", "sqlroc", *arguments]
        environment = os.environ | {"TMPDIR": str(scratch)}
        started.append(subprocess.Popen(command, env=environment, preexec_fn=heed_signals, **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
    assert list(scratch.glob("sqlroc*")) == []


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))

    def wait_for(text):
        seen, deadline = b"", time.monotonic() + 60
        while text not in seen:
            assert select.select([screen], [], [], max(0, deadline - time.monotonic()))[0], seen
            seen += os.read(screen, 4096)
        return seen

    yield device, wait_for
    os.close(screen)
    os.close(device)


def stops_at_once(process, number=signal.SIGINT):
    process.send_signal(number)
    return process.wait(5) == 130


def test_standard_input(start, folder):
    process = start("roc-auc", "-", *USUAL, "--format", "json", stdin=subprocess.PIPE)
    out, _ = process.communicate(gzip.compress("label;score\n1;0,5\n0;0,25\n".encode("utf-16")))
    assert json.loads(out)[0]["auc"] == 1


def test_a_closed_pipe_is_quiet(start):
    source = "source=select i % 2 as label, i as score from range(20000) as t(i)"
    process = start("roc-curve", "--expr", source, *USUAL, "--format", "csv")
    assert process.stdout.readline().startswith(b"threshold,")
    process.stdout.close()
    assert process.stderr.read() == b""
    process.wait()


def test_csv_on_a_terminal_has_no_control_codes(start, folder, terminal):
    device, wait_for = terminal
    (folder / "a.csv").write_text("site,label,score\n\x1b[2Jx,1,1\n")
    start("roc-auc", "a.csv", *USUAL, "--group-by", "site", "--format", "csv", stdout=device).wait()
    assert b"\\x1b[2Jx" in wait_for(b"2Jx")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_progress_shows_and_a_signal_stops_duckdb(start, folder, terminal, number):
    device, wait_for = terminal
    source = "source=select i % 2 as label, i % 7 as score from range(20000000000) as t(i)"
    process = start("roc-curve", "--expr", source, *USUAL, "--output", "curve.csv", stderr=device)
    wait_for(b"Working" if duckdb.__version__.startswith("1.") else b"% |")
    assert stops_at_once(process, number)
    assert sorted(path.name for path in folder.iterdir()) == ["scored.csv", "scratch"]


def test_resampling_shows_its_progress(start, terminal):
    device, wait_for = terminal
    source = "source=select i % 2 as label, i % 1001 as score from range(2000) as t(i)"
    process = start("metric-table", "--expr", source, *USUAL, "--metrics", "auc", "--resamples", "20000", stderr=device)
    wait_for(b"Working" if duckdb.__version__.startswith("1.") else b"% |")
    assert stops_at_once(process)


def test_a_studys_table_fits_the_terminal(start, terminal, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    device, wait_for = terminal
    start("diagnostic-table", "scored.csv", *USUAL, "--score", "label", stdout=device).wait()
    lines = wait_for(b"ratio.").decode().splitlines()
    assert lines[0].split() == ["Marker", "score", "label"]
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_leaves_no_copy_of_piped_data(start, folder, number):
    process = start("roc-auc", "-", *USUAL, stdin=subprocess.PIPE)
    process.stdin.write(b"label,score\n" + b"1,0.5\n" * 500_000)
    process.stdin.flush()
    assert list(folder.glob("scratch/sqlroc*/*/*"))
    assert stops_at_once(process, number)


def test_ctrl_c_stops_sqlite(start, terminal):
    device, wait_for = terminal
    with closing(sqlite3.connect("lab.db")) as connection:
        connection.execute("create table unused (a)")
    process = start("roc-auc", "--expr", ENDLESS, "--db", "lab.db", *USUAL, stderr=device)
    wait_for(b"Working 00:01")
    assert stops_at_once(process)


@pytest.mark.integration
def test_ctrl_c_stops_postgres(start, terminal, postgres_url):
    import psycopg

    device, wait_for = terminal
    source = "source=select 1 as label, 1 as score from pg_sleep(600)"
    process = start("roc-auc", "--expr", source, "--db", postgres_url, *USUAL, stderr=device)
    sleeping = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        while connection.execute(sleeping).fetchone() == (0,):
            wait_for(b"Working")
        assert stops_at_once(process)
        assert connection.execute(sleeping).fetchone() == (0,)


def test_spill_files_go_to_the_temporary_folder_and_are_removed(folder):
    duckdb.sql("select i % 2 as label, hash(i) as score from range(3000000) as t(i)").write_parquet("big.parquet")
    (folder / "scratch").mkdir()
    program = """
import glob, os, sqlroc
evaluation = sqlroc.evaluate_table("big.parquet", score="score", label="label")
evaluation.runner.engine.execute("set threads = 1; set memory_limit = '16MB'")
evaluation.runner.engine.execute("create temp table t as from 'big.parquet'")
print(sum(len(files) for _, _, files in os.walk(glob.glob("scratch/sqlroc*")[0])))"""
    spilt = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"TMPDIR": f"{folder}/scratch"})
    assert int(spilt) > 0
    assert sorted(path.name for path in folder.iterdir()) == ["big.parquet", "scored.csv", "scratch"]
    assert list(folder.glob("scratch/sqlroc*")) == []
