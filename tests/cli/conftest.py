import os
import signal
import sys
from typing import NamedTuple

import pytest

from sqlroc.cli import main
from support.cases import CASES, HEADER, as_csv


class Outcome(NamedTuple):
    status: int
    out: str
    error: str


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with scored.csv in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SQLROC_DB", raising=False)
    (tmp_path / "scored.csv").write_text(as_csv([HEADER, *CASES]), "utf-8")
    return tmp_path


@pytest.fixture
def run(monkeypatch, capfd):
    """Runs the command in this process, which is quicker than starting one."""

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["sqlroc", *line.split(), *map(str, more)])
        handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)}
        stdout = os.dup(1)
        try:
            main.main()
            status = 0
        except SystemExit as end:
            status = end.code
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
            os.dup2(stdout, 1)
            os.close(stdout)
        return Outcome(status, *capfd.readouterr())

    return run
