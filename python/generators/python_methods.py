"""api/methods.py: a typed method for each public macro, with the help that `help()` shows."""

import json
import subprocess
import sys
import textwrap
from typing import Any

from sqlroc.catalog.declarations import COSTS, Argument, Declaration, Kind, declaration, public_macros
from sqlroc.catalog.examples import example_of
from sqlroc.catalog.library import macros_for

_HEAD = '''"""One method for each macro. `make generated` writes this file from their declarations."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal

from sqlroc.api.result import Result
from sqlroc.markers import UNSET, Expr, Unset

Number = float | Decimal
Name = str | Expr
Cost = Number | Name | None
Threshold = Number | Name | Mapping[str, Number | str | None] | None


class Methods(ABC):
    @abstractmethod
    def _result(self, macro: str, given: Mapping[str, Any]) -> Result: ...
'''
_TYPES = {
    Kind.AMOUNT: "Name",
    Kind.COLUMN: "Name",
    Kind.COST: "Cost",
    Kind.LABEL: "Name",
    Kind.NUMBER: "float",
    Kind.NUMBERS: "int | Iterable[int]",
    Kind.PREDICATE: "Name",
    Kind.TABLE: "Result | Name",
    Kind.THRESHOLD: "Threshold | Unset",
    Kind.THRESHOLDS: "Iterable[Number | str | None]",
    Kind.VALUE: "Any",
    Kind.WORD: "str",
    Kind.WORDS: "str | Iterable[str]",
}


def module() -> str:
    text = _HEAD + "".join(_method(declaration(macro)) for macro in public_macros())
    formatter = [sys.executable, "-m", "ruff", "format", "--line-length", "120", "-"]
    return subprocess.run(formatter, input=text, capture_output=True, check=True, encoding="utf-8").stdout


def _method(about: Declaration) -> str:
    parameters = ", ".join(["self", *(_parameter(about, name) for name in about.arguments), "**inputs: Any"])
    help_text = textwrap.indent(_help(about), " " * 8).strip()
    return f'''
    def {about.name}({parameters}) -> Result:
        """{help_text}
        """
        return self._result("{about.name}", locals())
'''


def _parameter(about: Declaration, name: str) -> str:
    """An evaluation has its own defaults for the threshold and the costs, and sees a fit's method by itself."""
    kind = _type(about.kinds[name])
    if name == "threshold":
        return f"{name}: {kind} = UNSET"
    if name in about.required and name not in COSTS:
        return f"{name}: {kind}"
    default = None if name in (*COSTS, "method") else about.arguments[name]
    may_be_none = (default is None or name in about.may_be_none) and kind not in ("Any", "Cost")
    return f"{name}: {kind}{' | None' * may_be_none} = {default!r}"


def _type(argument: Argument) -> str:
    if argument.choices:
        return f"Literal{list(argument.choices)}"
    is_whole = argument.within and "whole" in macros_for().number_rules()[argument.within][2]
    return "int" if argument.kind is Kind.NUMBER and is_whole else _TYPES[argument.kind]


def _help(about: Declaration) -> str:
    arguments = [f"{name}: {about.kinds[name].help}" for name in about.arguments]
    columns = [f"{', '.join(names.split())}: {text}" for names, _, text in about.columns]
    source, inputs, own = example_of(about)
    example = textwrap.fill(f"evaluate_table({_call(source, **inputs)})", 99, subsequent_indent=" " * 8)
    return "\n\n".join(
        [
            about.summary,
            textwrap.fill(about.notes, 108),
            _section("Arguments", [*arguments, "inputs: Any of evaluate_table's input arguments, for this call."]),
            _section("Columns", columns),
            f"Example:\n    ev = {example}\n    ev.{about.name}({_call(**own)})",
        ]
    )


def _section(title: str, entries: list[str]) -> str:
    lines = [textwrap.fill(entry, 108, initial_indent=" " * 4, subsequent_indent=" " * 8) for entry in entries]
    return "\n".join([f"{title}:", *lines])


def _call(*positional: str, **named: Any) -> str:
    return ", ".join([*map(json.dumps, positional), *(f"{name}={json.dumps(value)}" for name, value in named.items())])
