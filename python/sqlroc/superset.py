"""The `sqlroc` of Superset's Jinja: `JINJA_CONTEXT_ADDONS = {"sqlroc": Macros("postgres")}`."""

from collections.abc import Callable
from typing import Any

from sqlroc.errors import ArgumentError
from sqlroc.markers import Expr
from sqlroc.rendering.dialects import dialect_named, quote_unseen_name
from sqlroc.rendering.inline import literal
from sqlroc.rendering.render import render

# How Superset's filters spell the values that they cannot show.
_FILTER_WORDS = {"<NULL>": None, "<empty string>": ""}


class Macros:
    """Every public macro and rate as a method that gives SQL. As in Python, a string is a name.

    A call may pass its own `dialect`, where one Superset serves several kinds of database.
    """

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect_named(dialect)

    def __getattr__(self, macro: str) -> Callable[..., str]:
        # Jinja's sandbox and `copy` probe for attributes, and must be told that there is none.
        if macro.startswith(("_", "jinja_")) or macro in ("unsafe_callable", "alters_data"):
            raise AttributeError(macro)

        def rendered(source: str | Expr | None = None, **arguments: Any) -> str:
            return render(macro, source, **{"dialect": self._dialect} | arguments)

        return rendered

    def expr(self, sql: str) -> Expr:
        """SQL in place of a name. Never build it from a viewer's input."""
        return Expr(sql)

    def one_of(self, column: str, values: Any, dialect: str | None = None) -> str:
        """A condition for `where`, from a filter's values. With none chosen, every row passes."""
        dialect = dialect_named(dialect or self._dialect)
        name = quote_unseen_name(column, dialect)
        chosen = [_FILTER_WORDS.get(value, value) if isinstance(value, str) else value for value in _listed(values)]
        constants = [literal(value, dialect) for value in chosen if value is not None]
        terms = [f"{name} in ({', '.join(constants)})"] if constants else []
        terms += [f"{name} is null"] if None in chosen else []
        return f"({' or '.join(terms) or '1 = 1'})"

    def number(self, value: Any, default: float | None = None) -> float | None:
        """The one number in a filter's values or a URL parameter. Jinja's `float` would make a typo 0."""
        values = _listed(value)
        if not values:
            return default
        try:
            (number,) = map(float, values)
        except (TypeError, ValueError):
            raise ArgumentError(f"expected one number, not {value!r}.") from None
        return number


def _listed(values: Any) -> list[Any]:
    if values is None or values == "":
        return []
    return list(values) if isinstance(values, list | tuple) else [values]
