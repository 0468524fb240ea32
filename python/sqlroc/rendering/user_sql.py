"""The checks on SQL that users pass. Import this only when there is some: sqlglot is slow to load."""

from functools import lru_cache
from typing import NamedTuple

import sqlglot
from sqlglot import TokenType, exp

from sqlroc.errors import ArgumentError

_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.NextValueFor)


@lru_cache(maxsize=256)
def checked_expression(sql: str, dialect: str, argument: str) -> tuple[str, str | None]:
    """One expression without its comments, and the name given to it with `as`."""
    text, tree = _parse_one(sql, dialect, argument)
    alias = tree.alias if isinstance(tree, exp.Alias) else None
    if not isinstance(tree.unalias(), exp.Condition | exp.Subquery | exp.Paren | exp.AtTimeZone):
        raise ArgumentError(f"{argument} must be one SQL expression, not {sql!r}.")
    if alias:
        keywords = [token for token in sqlglot.tokenize(text, dialect) if token.token_type == TokenType.ALIAS]
        if not keywords or argument == "where":
            raise ArgumentError(f"{argument} must be one SQL expression, not {sql!r}.")
        text = text[: keywords[-1].start].rstrip()
    return text, alias


def checked_query(sql: str, dialect: str, argument: str) -> str:
    """One read-only query, without its comments or closing semicolon."""
    text, tree = _parse_one(sql.strip().removesuffix(";"), dialect, argument)
    if not isinstance(tree, exp.Query):
        raise ArgumentError(f"{argument} must be one read-only SELECT, not {sql!r}.")
    return text


class Mentions(NamedTuple):
    names: tuple[str, ...]
    # In a subquery, a lambda or `a.b`, a name need not be one of the source's columns.
    are_certain: bool
    takes_all: bool


@lru_cache(maxsize=256)
def columns_in(sql: str, dialect: str) -> Mentions:
    """The column names that a checked expression mentions."""
    tree = sqlglot.parse_one(sql, dialect=dialect)
    columns = [[part.name for part in column.parts] for column in tree.find_all(exp.Column)]
    is_nested = tree.find(exp.Query, exp.Lambda, exp.Comprehension, exp.Dot) or any(len(c) > 1 for c in columns)
    return Mentions(tuple(name for column in columns for name in column), not is_nested, bool(tree.find(exp.Columns)))


def _parse_one(sql: str, dialect: str, argument: str) -> tuple[str, exp.Expression]:
    """The user's own spelling is what runs: sqlglot's would change the meaning of some functions."""
    try:
        pieces, end = [], 0
        for token in sqlglot.tokenize(sql, dialect):
            if token.token_type == TokenType.SEMICOLON:
                raise ArgumentError(f"{argument} must be one piece of SQL, with no semicolon: {sql!r}.")
            gap = sql[end : token.start]
            pieces += [" " if gap.strip() else gap, sql[max(token.start, end) : token.end + 1]]
            end = token.end + 1
        text = "".join(pieces).strip()
        tree = sqlglot.parse_one(text, dialect=dialect)
    except sqlglot.errors.SqlglotError as error:
        reason = str(error).splitlines()[0] if str(error) else "it is empty"
        raise ArgumentError(f"{argument} is not valid {dialect} SQL: {sql!r}. {reason}") from None
    if tree.find(*_WRITES):
        raise ArgumentError(f"{argument} must only read: {sql!r}.")
    assert isinstance(tree, exp.Expression)
    return text, tree
