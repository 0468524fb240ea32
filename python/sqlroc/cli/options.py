"""Command-line options, made from the macros' declarations."""

import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

import click

from sqlroc.catalog.declarations import LISTS, NAMES, NUMBERS_OR_NAMES, Argument, Kind
from sqlroc.errors import ArgumentError
from sqlroc.markers import expr, token

_METAVARS = dict.fromkeys(NAMES, "COLUMN") | dict.fromkeys(NUMBERS_OR_NAMES, "NUMBER|COLUMN") | {Kind.PREDICATE: "SQL"}
_METAVARS |= {Kind.NUMBERS: "N,N,...", Kind.THRESHOLDS: "N,N,...", Kind.VALUES: "A,B,...", Kind.WORDS: "A,B,..."}
_COLUMN_LISTS = (Kind.SCORES, Kind.COLUMNS)
_NUMBER = r"(?i)[-+]?([\d.,_]+(e[-+]?\d+)?|inf(inity)?|nan)|null"


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def argument_options(arguments: Mapping[str, Argument], hidden: Iterable[str] = ()) -> list[click.Parameter]:
    """What a macro cannot use is `hidden` and not absent, so that it can say why."""
    options: list[click.Parameter] = []
    for name, about in arguments.items():
        if about.kind is Kind.FLAG:
            options.append(click.Option([flag_of(name)], is_flag=True, default=None, help=about.help))
            continue
        repeats = " Repeat it for several." if about.kind in _COLUMN_LISTS else " Or MODEL=VALUE, repeated."
        is_repeated = about.kind in _COLUMN_LISTS or about.per_model
        options.append(
            click.Option(
                [flag_of(name)],
                multiple=True,
                metavar=_METAVARS.get(about.kind, about.kind.name),
                help=about.help + repeats * is_repeated + " null flags nobody." * (about.kind is Kind.THRESHOLD),
                hidden=name in hidden,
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


def as_options(arguments: Mapping[str, Any], kinds: Mapping[str, Argument]) -> str:
    """Python's arguments as they are typed."""
    words = []
    for name, value in arguments.items():
        items = [f"{key}={item}" for key, item in value.items()] if isinstance(value, Mapping) else value
        if not isinstance(items, list) or kinds[name].kind not in _COLUMN_LISTS:
            items = [",".join(map(str, items)) if isinstance(items, list) else str(items)]
        words += [word for item in items for word in (flag_of(name), item)]
    return shlex.join(words)


def read_arguments(
    options: Mapping[str, Any], kinds: Mapping[str, Argument], scores_are_classes: bool = False
) -> dict[str, Any]:
    """The arguments that were given, as Python callers would pass them."""
    given = {name: options[name] for name in kinds if options[name] not in (None, (), False)}
    arguments = {name: _read(name, kinds[name], value, "levels" in given) for name, value in given.items()}
    if "score" in given and scores_are_classes:
        arguments["score"] = _pairs("score", given["score"], split_last=False)
    for option, marker in (("expressions", expr), ("tokens", token)):
        for pair in options[option]:
            name, _, text = pair.partition("=")
            name = name.strip().replace("-", "_")
            if name not in [*kinds, "source"] or not text:
                raise ArgumentError(f"{pair!r} must be NAME=TEXT, where NAME is source or an option of this command.")
            if name in arguments and kinds[name].kind in _COLUMN_LISTS:
                earlier = arguments[name]
                arguments[name] = [*(earlier if isinstance(earlier, list) else [earlier]), marker(text)]
            else:
                arguments[name] = marker(text)
    return arguments


def _read(name: str, about: Argument, given: Any, has_levels: bool) -> Any:
    def value(text: Any) -> Any:
        return [item(part) for part in text.split(",")] if about.kind in LISTS else item(text)

    def item(text: Any) -> Any:
        if about.kind in NUMBERS_OR_NAMES or (about.kind is Kind.THRESHOLDS and has_levels):
            return number_or_text(name, text)
        return _number(name, text) if about.kind in (Kind.NUMBER, Kind.NUMBERS, Kind.THRESHOLDS) else text

    if about.kind is Kind.FLAG:
        return given
    if about.kind in _COLUMN_LISTS:
        return given[0] if len(given) == 1 else list(given)
    if about.per_model and (len(given) > 1 or re.match(r"[^<>,]+=", given[0])):
        return {model: value(text) for model, text in _pairs(name, given, about.kind is not Kind.VALUES).items()}
    if len(set(given)) > 1 and about.kind not in LISTS:
        advice = " Join the conditions with and." * (about.kind is Kind.PREDICATE)
        raise ArgumentError(f"{flag_of(name)} takes one value, and is given {len(given)}.{advice}")
    return value(",".join(given) if about.kind in LISTS else given[0])


def number_or_text(name: str, text: str) -> int | float | str | None:
    return _number(name, text) if re.fullmatch(_NUMBER, text) else text


def _number(name: str, text: str) -> int | float | None:
    if text.strip().lower() == "null" and name.startswith("threshold"):
        return None
    try:
        number = int(text) if re.fullmatch(r"\s*[-+]?[\d_]+\s*", text) else float(text)
    except ValueError:
        number = float("nan")
    if number != number:
        raise ArgumentError(f"{flag_of(name)} must be a number, written with a decimal point, not {text!r}.")
    return number


def _pairs(name: str, given: Iterable[str], split_last: bool) -> dict[str, str]:
    parts = [item.rpartition("=") if split_last else item.partition("=") for item in given]
    if not all(equals for _, equals, _ in parts):
        raise ArgumentError(f"each {flag_of(name)} must be NAME=VALUE here.")
    return {key: value for key, _, value in parts}
