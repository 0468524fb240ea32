"""Which columns a query needs, and for what."""

import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlroc.catalog.arguments import ARGUMENTS, Kind
from sqlroc.rendering.translation import Column, Translator, UnseenNames


class Use(enum.Enum):
    SCORE = enum.auto()
    AMOUNT = enum.auto()
    LABEL = enum.auto()
    KEY = enum.auto()
    SQL = enum.auto()


def use_of(argument: str) -> Use:
    if argument in ("label", "predicted"):
        return Use.LABEL
    by_kind = {Kind.SCORES: Use.SCORE, Kind.NUMBER_COLUMN: Use.AMOUNT, Kind.NUMBER_OR_COLUMN: Use.AMOUNT}
    return by_kind.get(ARGUMENTS[argument].kind, Use.KEY)


def pieces_of_sql(arguments: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each column or expression among translated arguments, after its argument's name."""
    for argument, value in arguments.items():
        for item in items_of(value):
            if isinstance(item, Column) or (argument == "where" and item):
                yield argument, item


def items_of(value: Any) -> list[Any]:
    """An argument may be one value, a list, or a mapping by model."""
    return list(value.values()) if isinstance(value, Mapping) else value if isinstance(value, list) else [value]


def names_asked_for(arguments: Mapping[str, Any]) -> list[str]:
    """The column names in arguments that are not translated yet."""
    listener = _Listener("duckdb")
    Translator("duckdb", listener).arguments(arguments)
    return listener.names


@dataclass
class _Listener(UnseenNames):
    names: list[str] = field(default_factory=list)

    def column(self, name: str, argument: str, numeric: bool) -> Column:
        self.names.append(name)
        return super().column(name, argument, numeric)

    def notice(self, expression: str) -> None:
        from sqlroc.rendering.user_sql import columns_in

        self.names += columns_in(expression, "duckdb").names
