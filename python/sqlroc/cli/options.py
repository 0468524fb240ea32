"""Command-line options, made from the table of arguments."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import click

from sqlroc.catalog.arguments import ARGUMENTS, Kind
from sqlroc.errors import ArgumentError
from sqlroc.markers import expr, token

_METAVARS = {
    Kind.COLUMN: "COLUMN",
    Kind.NUMBER_COLUMN: "COLUMN",
    Kind.SCORES: "COLUMN",
    Kind.COLUMNS: "COLUMN",
    Kind.NUMBERS: "N,N,...",
    Kind.NUMBER_OR_COLUMN: "NUMBER|COLUMN",
    Kind.PREDICATE: "SQL",
    Kind.TIME: "COLUMN",
    Kind.VALUES: "A,B,...",
}
_REPEATS = {
    "score": " Repeat it; CLASS=COLUMN for multiclass-auc.",
    "group_by": " Repeat it for several.",
    "direction": " Or MODEL=VALUE, repeated.",
    "threshold": " Or MODEL=VALUE, repeated; null flags nobody.",
}


def argument_options(names: Iterable[str]) -> list[click.Parameter]:
    options: list[click.Parameter] = []
    for name in names:
        kind, text, _ = ARGUMENTS[name]
        flag = [f"--{name.replace('_', '-')}"]
        if kind is Kind.FLAG:
            options.append(click.Option(flag, is_flag=True, default=None, help=text))
        else:
            metavar = _METAVARS.get(kind, kind.name)
            options.append(
                click.Option(
                    flag,
                    multiple=name in _REPEATS or kind is Kind.COLUMNS,
                    metavar=metavar,
                    help=text + _REPEATS.get(name, ""),
                )
            )
    return [
        *options,
        click.Option(
            ["--expr", "expressions"],
            multiple=True,
            metavar="NAME=SQL",
            help="SQL in place of a name, such as score='1 - p'.",
        ),
        click.Option(
            ["--token", "tokens"],
            multiple=True,
            metavar="NAME=TEXT",
            help="With --sql: a BI tool's placeholder, such as threshold={{cutoff}}.",
        ),
    ]


def read_arguments(macro: str, options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The arguments that were given, as Python callers would pass them."""
    allowed = list(names)
    arguments = {name: _read(macro, name, options[name]) for name in allowed if options[name] not in (None, (), False)}
    for option, marker in (("expressions", expr), ("tokens", token)):
        for given in options[option]:
            name, _, text = given.partition("=")
            name = name.strip().replace("-", "_")
            if name not in [*allowed, "source"] or not text:
                raise ArgumentError(
                    f"{given!r} must be NAME=TEXT, where NAME is source or one of this command's options."
                )
            if name in ("score", "group_by") and name in arguments:
                earlier = arguments[name]
                arguments[name] = [*(earlier if isinstance(earlier, list) else [earlier]), marker(text)]
            else:
                arguments[name] = marker(text)
    return arguments


def _read(macro: str, name: str, given: Any) -> Any:
    kind = ARGUMENTS[name].kind
    if name == "score" and macro == "multiclass_auc":
        return _pairs(name, given, split_last=False)
    if kind in (Kind.SCORES, Kind.COLUMNS):
        return given[0] if len(given) == 1 else list(given)
    if kind is Kind.VALUES:
        return given.split(",")
    if name in _REPEATS:
        if len(given) > 1 or "=" in given[0]:
            return {model: _one(name, value) for model, value in _pairs(name, given, split_last=True).items()}
        given = given[0]
    return [_number(name, item) for item in given.split(",")] if kind is Kind.NUMBERS else _one(name, given)


def _one(name: str, text: Any) -> Any:
    kind = ARGUMENTS[name].kind
    if kind is Kind.NUMBER or (
        kind is Kind.NUMBER_OR_COLUMN and re.fullmatch(r"(?i)[-+]?([\d.,_]+(e[-+]?\d+)?|inf(inity)?|nan)|null", text)
    ):
        return _number(name, text)
    return text


def _number(name: str, text: str) -> int | float | None:
    if text.strip().lower() == "null" and name.startswith("threshold"):
        return None
    try:
        number = int(text) if re.fullmatch(r"\s*[-+]?[\d_]+\s*", text) else float(text)
    except ValueError:
        number = float("nan")
    if number != number:
        raise ArgumentError(f"--{name.replace('_', '-')} must be a number, written with a decimal point, not {text!r}.")
    return number


def _pairs(name: str, given: Iterable[str], split_last: bool) -> dict[str, str]:
    parts = [item.rpartition("=") if split_last else item.partition("=") for item in given]
    if not all(equals for _, equals, _ in parts):
        raise ArgumentError(f"each --{name} must be NAME=VALUE here.")
    return {key: value for key, _, value in parts}
