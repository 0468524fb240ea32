"""The manual's examples run, and Python, the command and the manual keep to the macros' signatures."""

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
from sqlroc.catalog.arguments import ARGUMENTS, INPUT_ARGUMENTS
from sqlroc.catalog.library import macro_files, own_arguments, public_macros
from sqlroc.cli.commands import macro_command
from sqlroc.installers.defaults import declared_defaults
from sqlroc.catalog.declarations import rate_macros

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
def test_every_way_in_has_the_macros_arguments(macro):
    own, method = declaration(macro).arguments, getattr(sqlroc.Evaluation, macro)
    parameters = dict(inspect.signature(method).parameters)
    del parameters["self"]
    assert list(parameters) == own
    assert method.__doc__
    for name, parameter in parameters.items():
        # None leaves the choice to evaluate_table's defaults, and then to the macro's.
        if isinstance(parameter.default, int | float | str):
            assert parameter.default == declared_defaults(macro)[name]
    assert {*own, *INPUT_ARGUMENTS} <= {option.name for option in macro_command(macro).params}
    section = (ROOT / "docs" / "macros.md").read_text().split(f"### `{macro}`")[1].split("\n#")[0]
    assert [name for name in own if f"`{name}" not in section] == []


def test_the_shared_arguments_are_declared_alike():
    declared = re.search(r"set known = \[(.*?)\]", macro_files()["read_input"].read_text(), re.DOTALL)[1]
    assert set(re.findall(r"'(\w+)'", declared)) == {*INPUT_ARGUMENTS, "problems_only", "hints"}
    assert set(INPUT_ARGUMENTS) <= set(inspect.signature(sqlroc.evaluate_table).parameters)
    manual = (ROOT / "docs" / "macros.md").read_text()
    assert [name for name in [*ARGUMENTS, *rate_macros()] if f"`{name}" not in manual] == []
