"""Loads the Jinja macros and calls them as dbt would."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2.runtime import Macro

from sqlroc.errors import ArgumentError, suggestion

_WRONG_CHOICE = re.compile(r"must be one of (.*), not '(.*)'\.$")


def data_folder(name: str) -> Path:
    """`macros` or `fixtures`: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


@cache
def macro_files() -> dict[str, Path]:
    """The file that defines each macro, from the folder of macros."""
    folder = data_folder("macros")
    return {
        name: path.relative_to(folder)
        for path in sorted(folder.rglob("*.sql"))
        for name in re.findall(r"^{% macro (\w+)\(", path.read_text("utf-8"), re.MULTILINE)
    }


class Macros:
    """The `sqlroc` namespace for one dialect. A file is compiled when first used, to start fast."""

    def __init__(self, dialect: str) -> None:
        self._globals = {
            "sqlroc": self,
            "target": SimpleNamespace(type=dialect),
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
            "return": _return,
        }

    def __getattr__(self, name: str) -> Any:
        if name not in macro_files():
            raise AttributeError(name)
        module = _environment().get_template(macro_files()[name].as_posix()).make_module(self._globals)
        vars(self).update({key: _callable(value) for key, value in vars(module).items() if isinstance(value, Macro)})
        return vars(self)[name]

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


@cache
def macros_for(dialect: str = "duckdb") -> Macros:
    return Macros(dialect)


@cache
def _environment() -> jinja2.Environment:
    """Compiled macros are cached in the user's temporary folder: compiling doubles a small command's time."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("macros")),
        bytecode_cache=jinja2.FileSystemBytecodeCache(),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
    )


class _Returned(Exception):
    """How dbt's `return` leaves a macro with a value."""


def _return(value: Any) -> NoReturn:
    raise _Returned(value)


def _callable(macro: Macro) -> Callable[..., Any]:
    def call(*positional: Any, **named: Any) -> Any:
        try:
            return macro(*positional, **named)
        except _Returned as returned:
            return returned.args[0]

    # What takes no arguments is a constant, which no macro changes.
    is_constant = not (macro.arguments or macro.catch_varargs) or macro.name == "dialect"
    return cache(call) if is_constant else call


def _refuse(message: str) -> NoReturn:
    message = message.removeprefix("sqlroc: ")
    if choice := _WRONG_CHOICE.search(message):
        hint = suggestion(choice[2], choice[1].split(", "))
        message += f" {hint}" if hint.endswith("?") else ""
    raise ArgumentError(message)
