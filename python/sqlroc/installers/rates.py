"""The rates as expressions over an installed function's parameters."""

from typing import NamedTuple

from sqlroc.catalog.library import macros_for, own_arguments
from sqlroc.rendering.render import rate_macros

_COUNTS = ["tp", "fp", "tn", "fn"]


class Rate(NamedTuple):
    """`forms` are its lists of parameters: all four counts, and only those that it uses."""

    name: str
    sql: str
    forms: list[list[str]]


def rates(dialect: str) -> list[Rate]:
    made = []
    for name in rate_macros():
        extra = ["beta"] if "beta" in own_arguments(name) else []
        sql = str(macros_for(dialect)[name](**{count: f'"{count}"' for count in _COUNTS + extra}))
        used = [count for count in _COUNTS if f'"{count}"' in sql]
        made.append(Rate(name, sql, [_COUNTS + extra] + ([used + extra] if used != _COUNTS else [])))
    return made
