"""The manual's examples run, its links lead somewhere, and both front doors take the declared arguments."""

import contextlib
import inspect
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlroc
from sqlroc.catalog.declarations import declaration, input_arguments, public_macros
from sqlroc.cli.commands import macro_command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# An example, and the output shown right under it, if that is marked as such.
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n?```text output\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for language, code, shown in EXAMPLE.findall(page.read_text()):
        if language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code, namespace)
            printed = output.getvalue()
        else:
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
            printed = done.stdout
        if shown:
            assert printed.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"docs/{page.name}" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("macro", public_macros())
def test_the_command_has_the_macros_arguments(macro):
    about = declaration(macro)
    assert {*about.arguments, *about.inputs} <= {option.name for option in macro_command(macro).params}


def test_evaluate_table_has_the_input_arguments():
    assert set(input_arguments()) <= set(inspect.signature(sqlroc.evaluate_table).parameters)
