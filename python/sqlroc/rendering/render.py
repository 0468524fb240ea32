"""SQL text from a macro."""

import pickle
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from sqlroc.catalog.declarations import declaration, input_arguments, public_macros, rate_macros
from sqlroc.catalog.library import macros_for
from sqlroc.errors import ArgumentError, suggestion
from sqlroc.markers import Expr, Token
from sqlroc.rendering.dialects import dialect_named
from sqlroc.rendering.translation import Translator, UnseenNames


def render(macro: str, source: str | Expr | Token | None = None, *, dialect: str = "duckdb", **arguments: Any) -> str:
    """One read-only SELECT with no semicolon; or, for a rate such as "precision", one expression.

    Nothing is opened or run. Strings are names, `expr` marks SQL, and `token` a BI tool's placeholder.
    """
    dialect = dialect_named(dialect)
    translator = Translator(dialect, UnseenNames(dialect), allows_tokens=True)
    if macro in public_macros():
        require_known(macro, arguments, [*input_arguments(), *declaration(macro).arguments])
        return call_macro(macro, translator.table(source, "source"), translator.arguments(arguments), dialect)
    if macro not in rate_macros():
        raise ArgumentError(f"unknown macro {macro!r}. {suggestion(macro, public_macros() + rate_macros())}")
    require_known(macro, arguments, ["tp", "fp", "tn", "fn", *(["beta"] if macro == "f_beta" else [])])
    return str(macros_for(dialect)[macro](**translator.arguments(arguments)))


def call_macro(macro: str, source: str, arguments: Mapping[str, Any], dialect: str) -> str:
    """Calls a macro with arguments that are already translated."""
    return _rendered(pickle.dumps((macro, source, dict(arguments), dialect)))


def require_known(macro: str, arguments: Iterable[str], known: list[str]) -> None:
    for name in arguments:
        if name not in known:
            raise ArgumentError(f"{macro} takes no argument {name!r}. {suggestion(name, known)}")


@lru_cache(maxsize=64)
def _rendered(call: bytes) -> str:
    """Pickled, a call can be a key: its lists and the attributes of its strings all count."""
    macro, source, arguments, dialect = pickle.loads(call)
    return str(macros_for(dialect)[macro](source, **arguments)).strip()
