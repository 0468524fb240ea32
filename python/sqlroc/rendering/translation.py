"""Turns Python arguments into the SQL text and plain values that the macros take."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from sqlroc.catalog.declarations import LISTS, NAMES, NUMBERS_OR_NAMES, Kind, argument
from sqlroc.errors import ArgumentError
from sqlroc.markers import Expr, Token
from sqlroc.rendering.dialects import quote_table, quote_unseen_name


class Column(str):
    """SQL for one value per row, with its plain name and that name quoted."""

    name: str
    alias: str
    # boolean, integer, half, single, double, decimal, text, date, timestamp or instant; '' if unknown.
    type: str = ""
    # The values of an ordered score, in rising order.
    levels: list[Any] | None = None

    @classmethod
    def of(cls, sql: str, name: str, dialect: str) -> "Column":
        column = cls(sql)
        column.name, column.alias = name, quote_unseen_name(name, dialect)
        return column


class Scalar(str):
    """SQL for one value that is known only when the query runs."""

    is_scalar = True


class Level(str):
    """One of a score's levels, as plain text."""


class Table(str):
    """SQL that is fit to follow FROM."""


class Names(Protocol):
    """What a source knows about its columns."""

    def column(self, name: str, role: str, numeric: bool) -> Column: ...

    def notice(self, expression: str) -> None:
        """Hears of each checked expression, whose columns must then be there."""


@dataclass
class UnseenNames:
    """The columns of a table that is only named, not opened."""

    dialect: str

    def column(self, name: str, role: str, numeric: bool) -> Column:
        return Column.of(quote_unseen_name(name, self.dialect), name, self.dialect)

    def notice(self, expression: str) -> None:
        pass


@dataclass
class Translator:
    dialect: str
    names: Names
    allows_tokens: bool = False

    def arguments(self, given: Mapping[str, Any], has_levels: bool = False) -> dict[str, Any]:
        """Where the score `has_levels`, a threshold that is text is one of them."""
        has_levels = has_levels or given.get("levels") is not None
        return {name: self._argument(name, value, has_levels) for name, value in given.items()}

    def table(self, value: Any, name: str) -> str:
        if isinstance(value, Table):
            return value
        if isinstance(value, Token):
            return self._token(value, name)
        if isinstance(value, Expr):
            from sqlroc.rendering.user_sql import checked_query

            return f"({checked_query(value.sql, self.dialect, name)}) as sqlroc_query"
        if isinstance(value, str):
            return quote_table(value, self.dialect)
        raise ArgumentError(f"{name} must be a table's name or sqlroc.expr('select ...').")

    def _argument(self, name: str, value: Any, has_levels: bool) -> Any:
        kind = argument(name).kind
        if isinstance(value, Mapping) and (argument(name).per_model or kind is Kind.SCORES):
            return {str(key): self._items(name, item, has_levels, kind is Kind.VALUES) for key, item in value.items()}
        return None if value is None else self._items(name, value, has_levels, kind in LISTS)

    def _items(self, name: str, value: Any, has_levels: bool, may_be_list: bool) -> Any:
        if may_be_list and _is_list(value):
            return [self._item(name, item, has_levels) for item in value]
        return self._item(name, value, has_levels)

    def _item(self, name: str, value: Any, has_levels: bool) -> Any:
        kind = argument(name).kind
        if kind is Kind.TABLE:
            return self.table(value, name)
        if kind in NAMES:
            return self._column(name, value, numeric=kind in (Kind.AMOUNT, Kind.SCORES))
        if isinstance(value, Token):
            return self._token(value, name)
        if kind is Kind.PREDICATE and isinstance(value, str | Expr):
            return self._expression(name, value.sql if isinstance(value, Expr) else value)[0]
        if kind in (Kind.THRESHOLD, Kind.THRESHOLDS) and has_levels and isinstance(value, str):
            return Level(value)
        if kind in NUMBERS_OR_NAMES and (isinstance(value, str | Expr) or _is_list(value)):
            return self._column(name, value, numeric=True)
        if kind in (Kind.NUMBER, Kind.NUMBERS, Kind.THRESHOLDS, *NUMBERS_OR_NAMES):
            return _number(name, value)
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, bool if kind is Kind.FLAG else str if kind in (Kind.WORD, Kind.WORDS) else ()):
            return value
        if kind in (Kind.VALUE, Kind.VALUES) and not _is_list(value) and not isinstance(value, Expr):
            return value if isinstance(value, int | float) else str(value)
        raise ArgumentError(f"{name} cannot be {value!r}. {argument(name).help}")

    def _column(self, name: str, value: Any, numeric: bool) -> Column:
        if isinstance(value, str):
            return self.names.column(value, name, numeric)
        if isinstance(value, Token):
            return Column.of(self._token(value, name), name, self.dialect)
        if isinstance(value, Expr):
            sql, alias = self._expression(name, value.sql)
            return Column.of(f"({sql})", alias or sql, self.dialect)
        raise ArgumentError(f"{name} must be a column's name or sqlroc.expr(...), not {type(value).__name__}.")

    def _expression(self, name: str, sql: str) -> tuple[str, str | None]:
        from sqlroc.rendering.user_sql import checked_expression

        checked = checked_expression(sql, self.dialect, name)
        self.names.notice(checked[0])
        return checked

    def _token(self, value: Token, name: str) -> Scalar:
        if not self.allows_tokens:
            raise ArgumentError(f"{name} is a BI tool's placeholder, which can be rendered but not run.")
        return Scalar(value.text)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _number(name: str, value: Any) -> int | float | Decimal | None:
    if value is None or isinstance(value, Decimal):
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ArgumentError(f"{name} must be a number, not {value!r}.")
    if name.startswith("threshold") and value != value:
        # pandas gives the NULL threshold of the "flag nobody" row as NaN.
        return None
    return int(value) if isinstance(value, numbers.Integral) else float(value)
