"""Loads the Jinja macros and calls them as dbt would."""

import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2.runtime import Macro

from sqlroc.errors import ArgumentError, suggestion

_INTERNAL_FOLDERS = {"core", "engines", "dbt"}
_WRONG_CHOICE = re.compile(r"must be one of (.*), not '(.*)'\.$")


def data_folder(name: str) -> Path:
    """`macros` or `fixtures`: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


@cache
def macro_files() -> dict[str, Path]:
    """The file that defines each macro."""
    return {
        name: path
        for path in sorted(data_folder("macros").rglob("*.sql"))
        for name in re.findall(r"^{% macro (\w+)\(", path.read_text("utf-8"), re.MULTILINE)
    }


def public_macros() -> list[str]:
    """The macros that give a whole query."""
    return [name for name, path in macro_files().items() if path.parent.name not in _INTERNAL_FOLDERS]


def description(macro: str) -> str:
    """A public macro's opening comment. Its first line stands alone."""
    comment = macro_files()[macro].read_text("utf-8").split("#}")[0].removeprefix("{#")
    return "\n".join(line.strip() for line in comment.strip().splitlines())


def own_arguments(macro: str) -> list[str]:
    """A macro's arguments besides the shared input ones."""
    return [name for name in macros_for("duckdb")[macro].arguments if name != "source"]


@cache
def _environment() -> jinja2.Environment:
    """Compiled macros are cached in the user's temporary folder: compiling doubles a small command's time."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("macros")),
        bytecode_cache=jinja2.FileSystemBytecodeCache(),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
    )


def _template(path: Path) -> jinja2.Template:
    return _environment().get_template(path.relative_to(data_folder("macros")).as_posix())


def _refuse(message: str) -> NoReturn:
    message = message.removeprefix("sqlroc: ")
    if choice := _WRONG_CHOICE.search(message):
        hint = suggestion(choice[2], choice[1].split(", "))
        message += f" {hint}" if hint.endswith("?") else ""
    raise ArgumentError(message)


class Macros:
    """The `sqlroc` namespace for one dialect. A file is compiled when first used, to start fast."""

    def __init__(self, dialect: str) -> None:
        self._globals = {
            "sqlroc": self,
            "target": SimpleNamespace(type=dialect),
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
        }

    def __getattr__(self, name: str) -> Any:
        if name not in macro_files():
            raise AttributeError(name)
        module = _template(macro_files()[name]).make_module(self._globals)
        vars(self).update({key: value for key, value in vars(module).items() if isinstance(value, Macro)})
        return vars(self)[name]

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


@cache
def macros_for(dialect: str) -> Macros:
    return Macros(dialect)
