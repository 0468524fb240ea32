"""Arguments that stand for what an installed macro is given. A hole, in backticks, is filled at the call."""

from typing import Any, Self


class Sql(str):
    """SQL with the attributes that the macros look for; see macros/sql/numbers.sql and macros/input/columns.sql."""

    def __new__(cls, sql: str, **attributes: Any) -> Self:
        made = super().__new__(cls, sql)
        vars(made).update(attributes)
        return made


def column(argument: str, **attributes: Any) -> Sql:
    """The opening stages pass on the column that an argument names under the argument's own name."""
    return Sql(f'"{argument}"' if argument == "between" else argument, name=f"`name {argument}`", **attributes)


def listed_score(place: int | str) -> Sql:
    return Sql(f"score_{place}", name=f"`name score {place}`")


def number(argument: str, **attributes: bool) -> Sql:
    return Sql(f"`{argument}`", is_scalar=True, is_exact=True, **attributes)


def numbers(argument: str) -> Sql:
    size = f"(select count(distinct item) from unnest(`numbers {argument}`) as items (item))"
    return Sql(f"`numbers {argument}`", is_array=True, reached="reached", size=size)


def text(argument: str) -> Sql:
    return Sql(f"`text {argument}`", is_scalar=True)


EVERY = Sql("coalesce(`text every`, 'day')", is_scalar=True)
