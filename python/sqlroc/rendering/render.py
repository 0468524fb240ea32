"""SQL text from a macro."""

import pickle
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sqlroc.catalog.arguments import INPUT_ARGUMENTS
from sqlroc.catalog.library import macro_files, macros_for, own_arguments, public_macros
from sqlroc.errors import ArgumentError, suggestion
from sqlroc.markers import Expr, Token
from sqlroc.rendering.dialects import dialect_named
from sqlroc.rendering.translation import Translator, UnseenNames

_COUNTS = ("tp", "fp", "tn", "fn")


def render(macro: str, source: str | Expr | Token | None = None, *, dialect: str = "duckdb", **arguments: Any) -> str:
    """One read-only SELECT with no semicolon; or, for a rate such as "precision", one expression.

    Nothing is opened or run. Strings are names, `expr` marks SQL, and `token` a BI tool's placeholder.
    """
    dialect = dialect_named(dialect)
    translator = Translator(dialect, UnseenNames(dialect), allows_tokens=True)
    if macro in rate_macros():
        _require_known(macro, arguments, [*_COUNTS, *own_arguments(macro)])
        return str(macros_for(dialect)[macro](**translator.arguments(arguments)))
    if macro not in public_macros():
        raise ArgumentError(f"unknown macro {macro!r}. {suggestion(macro, public_macros() + rate_macros())}")
    _require_known(macro, arguments, [*INPUT_ARGUMENTS, *own_arguments(macro)])
    return call_macro(macro, translator.table(source, "source"), translator.arguments(arguments), dialect)


def rate_macros() -> list[str]:
    """The expression macros: those that take the four counts."""
    rates = [name for name, path in macro_files().items() if path.stem == "rates"]
    return [name for name in rates if tuple(own_arguments(name)[:4]) == _COUNTS]


def call_macro(macro: str, source: str, arguments: Mapping[str, Any], dialect: str) -> str:
    """Calls a macro with arguments that are already translated."""
    return _rendered(pickle.dumps((macro, source, dict(arguments), dialect)))


@lru_cache(maxsize=64)
def _rendered(call: bytes) -> str:
    """Pickled, a call can be a key: its lists and the attributes of its strings all count."""
    macro, source, arguments, dialect = pickle.loads(call)
    return str(macros_for(dialect)[macro](source, **arguments)).strip()


def _require_known(macro: str, arguments: Mapping[str, Any], known: list[str]) -> None:
    for name in arguments.keys() - known:
        raise ArgumentError(f"{macro} takes no argument {name!r}. {suggestion(name, known)}")
